"""Users' own systems, traits and agents: those installed as entry points, and those registered."""

from __future__ import annotations

import ast
import importlib
import os
import re
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from affray.sim.spec.errors import InputError

SYSTEMS, TRAITS, AGENTS = "affray.systems", "affray.traits", "affray.agents"
TO_ADD = "(--plugin MODULE adds your own)"
_CALL = re.compile(r"([^()]*)(\(.*\))?\s*", re.DOTALL)
_LONGEST = 2000
_OURS = ("affray.", "importlib", "contextlib", "pydantic")  # whose frames a user need not see

_registered: dict[tuple[str, str], type] = {}
_allowed: dict[str, None] = {}  # modules whose classes a file may name
_given: dict[str | type, None] = {}


def name_of(kind: type) -> str:
    """A plugin class's own `name`, or else its class name in snake case."""
    name = vars(kind).get("name")
    return (
        name
        if isinstance(name, str)
        else re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()
    )


def register(plugin: str | os.PathLike[str] | ModuleType | type) -> None:
    """Let scenarios use a `System`, `Trait` or `Agent` class by its name, or all those of a module.

    A module may be given by its path, or by its name, which is looked for in the working folder
    too. Scenario files may then name its classes as `module:Class`.
    """
    if isinstance(plugin, type) and hasattr(plugin, "plugin_kind"):
        _enter(plugin)
        _give(plugin)
        return
    if not isinstance(plugin, str | os.PathLike | ModuleType):
        raise InputError(
            f"cannot register {plugin!r:.100}; give a module, or a subclass of affray.Agent, "
            "affray.homebrew.Trait or affray.homebrew.System"
        )
    try:
        module = plugin if isinstance(plugin, ModuleType) else _open(os.fspath(plugin))
    except ValueError as error:
        raise InputError(f"--plugin: {error}") from None
    kinds = [
        kind
        for kind in vars(module).values()
        if isinstance(kind, type)
        and hasattr(kind, "plugin_kind")
        and not kind.__module__.startswith("affray.")
    ]
    for kind in kinds:
        _enter(kind)
    _allowed[module.__name__] = None
    # A worker cannot import a notebook, so it is sent the classes.
    named = module.__name__ if isinstance(plugin, ModuleType) else os.fspath(plugin)
    for each in kinds if module.__name__ == "__main__" else [named]:
        _give(each)


def _enter(kind: Any) -> None:
    """Register a class. It replaces a namesake only from its own module, as in a notebook."""
    key = kind.plugin_kind, name_of(kind)
    homes = {each.__module__ for each in (kind, _registered.get(key, kind))}
    if len(homes - {"__mp_main__"}) > 1:
        raise InputError(
            f"{' and '.join(sorted(homes))} both have a {key[1]!r}; give one another `name`"
        )
    _given.pop(_registered.get(key, kind), None)
    _registered[key] = kind


def may_name_classes_of(module: str) -> bool:
    return module in _allowed


def _give(plugin: str | type) -> None:
    _given.pop(plugin, None)
    _given[plugin] = None


def _open(written: str) -> ModuleType:
    """Import a module by its name, or by the path of its file."""
    path = Path(written if written.endswith(".py") else f"{written}.py")
    if not os.path.isfile(path):
        if written.endswith(".py") or os.path.dirname(written):
            raise ValueError(f"there is no file {str(path)!r}; check the path")
        return _import(written)
    module = _import(path.stem, os.path.abspath(path.parent))
    found = getattr(module, "__file__", None)
    if not (found and os.path.isfile(found) and path.samefile(found)):
        raise ValueError(
            f"Python already has another {path.stem!r} ({found or 'built in'}); rename {path}"
        )
    return module


def allow(path: str) -> None:
    """Trust the module of a `module:Class` that the user has named, and not just a file."""
    _allowed[path.partition(":")[0].strip()] = None


def state() -> tuple[list[str | type], list[str]]:
    """What is registered and allowed, for `adopt` in another process."""
    return list(_given), list(_allowed)


def adopt(given: Iterable[str | type], allowed: Iterable[str]) -> None:
    for plugin in given:
        if isinstance(plugin, type) or plugin not in _given:
            register(plugin)
    _allowed.update(dict.fromkeys(allowed))


def given_modules() -> list[str]:
    return [each for each in _given if isinstance(each, str)]


@cache
def _installed(group: str) -> dict[str, EntryPoint]:
    return {each.name: each for each in entry_points(group=group)}


def names(group: str) -> list[str]:
    return sorted({*_installed(group), *(name for kind, name in _registered if kind == group)})


def find(group: str, name: str) -> type | None:
    """Find a plugin by name or as `module:Class`. A ValueError says why it cannot be loaded."""
    found: Any = _registered.get((group, name))
    if found is None and name in _installed(group):
        try:
            found = _installed(group)[name].load()
        except Exception as error:
            cause = f"{describe_error(error)}{user_traceback(error)}"
            raise ValueError(f"the plugin {name!r} failed to load: {cause}") from None
    elif found is None and ":" in name:
        module, _, attributes = name.partition(":")
        if not all(part.isidentifier() for part in f"{module}.{attributes}".split(".")):
            raise ValueError(f"cannot read {name!r:.100}; name a class as module:Class")
        if module not in _allowed:
            raise ValueError(
                f"{name!r} is Python code, which a file cannot run by itself; "
                f"if you trust it, add --plugin {module}, or call affray.register({module!r})"
            )
        found = _import(module)
        for attribute in attributes.split("."):
            found = getattr(found, attribute, False)
    if found is not None and not isinstance(found, type):
        raise ValueError(f"{name!r} is not a class; name one, as module:Class")
    return found


def _import(module: str, folder: str = "") -> ModuleType:
    folder = folder or os.getcwd()
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        importlib.invalidate_caches()
        return importlib.import_module(module)
    except Exception as error:
        is_missing = isinstance(error, ModuleNotFoundError) and not user_traceback(error)
        rest = (
            f"; put {module}.py in this folder, or install it"
            if is_missing
            else user_traceback(error)
        )
        raise ValueError(f"cannot load {module!r}: {describe_error(error)}{rest}") from None


def split_settings(call: str) -> tuple[str, dict[str, Any]]:
    """Split `name(key=value)` into the name and its settings, whose values are literals."""
    found = _CALL.fullmatch(call) if len(call) <= _LONGEST and call.isprintable() else None
    try:
        node = ast.parse(f"name{found[2] or '()'}", mode="eval").body if found else None
        if (
            found
            and isinstance(node, ast.Call)
            and isinstance(node.func, ast.Name)
            and not node.args
        ):
            settings = {str(each.arg): ast.literal_eval(each.value) for each in node.keywords}
            if len(settings) == len(node.keywords):
                return found[1].strip(), settings
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    raise ValueError(
        f"cannot read {call!r:.100}; give each setting once, like this: tactician(skill=0.5)"
    )


def instantiate(kind: type, settings: dict[str, Any]) -> Any:
    try:
        return kind(**settings)
    except Exception as error:
        raise ValueError(
            f"cannot make a {kind.__name__}: {describe_error(error)}; check its settings"
        ) from None


def describe_error(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def user_traceback(error: Exception) -> str:
    """The last few lines of users' own code that led to an error."""
    lines = [
        f"\n  at {frame.f_code.co_filename}, line {line}, in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "affray.").startswith(_OURS)
    ]
    return "".join(lines[-5:])
