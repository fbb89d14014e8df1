"""Changing a scenario by dotted paths, as `--set` does."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from affray.scenarios.spaces import with_plain_spaces
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import suggest
from affray.sim.words import plain_spaces

# Tables of the user's own names, where a path through an unknown name is surely a slip.
_TABLES_OF_NAMES = ("sides", "units", "creatures", "weapons", "armours", "areas")
_PART = re.compile(r'"([^"]*)"|([^.]+)')


def paths_and_values(overrides: Mapping[str, object] | None) -> Mapping[str, object]:
    if overrides is None:
        return {}
    if not (isinstance(overrides, Mapping) and all(isinstance(key, str) for key in overrides)):
        raise InputError("overrides: map paths to values, such as {'max_rounds': 10}")
    changes: dict[str, object] = {}
    for written, value in overrides.items():
        path = plain_spaces(written)
        try:
            value = with_plain_spaces(value, path.rpartition(".")[2])
        except ValueError as error:
            raise InputError(f"cannot set {path}: {error}") from None
        for earlier in changes:
            if replaces(path, earlier):
                raise InputError(f"setting {path} would undo the setting of {earlier}; keep one")
        changes[path] = value
    return changes


def replaces(path: str, other: str) -> bool:
    """Whether `path` leads to the same value as `other`, or to a table or list that holds it."""
    outer, inner = (
        [str(int(part)) if re.fullmatch("[0-9]{1,9}", part) else part for part in parts_of(each)]
        for each in (plain_spaces(path), plain_spaces(other))
    )
    return bool(outer) and inner[: len(outer)] == outer


def parse_value(text: str) -> object:
    """A TOML value if the text is one, and otherwise the text: `3`, `true`, `[1, 2]`, `1d6`."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        text = text.strip()
    # A shell takes the quotes out of ["hardy", "tough"].
    if re.fullmatch(r"\[[^\[\]]*\]", text):
        return [parse_value(part) for part in split_list(text[1:-1])]
    return text


def split_list(text: str) -> list[str]:
    """Split text at the commas outside brackets and double quotes."""
    parts, depth, is_quoted = [""], 0, False
    for letter in text:
        is_quoted ^= letter == '"'
        depth += 0 if is_quoted else (letter in "([{") - (letter in ")]}")
        if letter == "," and depth == 0 and not is_quoted:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts]


def parts_of(path: str) -> list[str]:
    return [quoted or bare for quoted, bare in _PART.findall(path)]


def override(document: dict[str, Any], path: str, value: object) -> None:
    """Set one value in place, or raise a ValueError that says what is wrong with the path."""
    parts = parts_of(path)
    if not parts:
        raise ValueError("write a dotted path, such as sides.red.units.guard.count")
    node: Any = document
    for depth, part in enumerate(parts):
        where = ".".join(parts[:depth])
        key: str | int = part
        if isinstance(node, list):
            if not (part.isascii() and part.isdigit() and int(part) < len(node)):
                raise ValueError(
                    f"{where} is a list of {len(node)}; write a position in it, from 0"
                )
            key = int(part)
        elif not isinstance(node, dict):
            raise ValueError(f"{where} is a single value; end the path there")
        if depth == len(parts) - 1:
            node[key] = value
            return
        if isinstance(node, dict) and key not in node:
            if depth > 0 and parts[depth - 1] in _TABLES_OF_NAMES:
                raise ValueError(f"{where} has no {part!r}; {suggest(part, node)}")
            node[key] = {}
        node = node[key]
