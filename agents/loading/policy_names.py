"""The policy that an agent's name calls for, as `bot.npz` or `search(policy=bot.npz)` does."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from affray.agents.loading.built_in import POLICY, SEARCH
from affray.agents.loading.policy_file import is_policy_name
from affray.sim.spec import plugins

_IS_SEARCH = re.compile(rf"\s*{SEARCH}\s*(\(|$)")
_PATH = re.compile(
    rf"""[(,]\s*{POLICY}\s*=\s*
    (?P<path>"(\\.|[^"\\])*" | '(\\.|[^'\\])*' | (?P<bare>[^\s"',()]([^,()]*[^\s,()])?))""",
    re.VERBOSE,
)


def split_agent(name: str) -> tuple[str, dict[str, Any]]:
    """An agent's kind and settings. A path needs no quotes, which a shell would take off."""
    found = _PATH.search(name) if _IS_SEARCH.match(name) else None
    return plugins.split_settings(
        _with_policy(name, found["bare"]) if found and found["bare"] else name
    )


def policy_of(name: str) -> str | None:
    """The path of the policy that plays as this agent, or guides it."""
    if is_policy_name(name):
        return name
    try:
        kind, settings = split_agent(name)
    except ValueError:  # which making the agent reports
        return None
    return _path_in(settings) if kind == SEARCH else None


def guided_name(fallback: str, settings: Mapping[str, object]) -> str:
    """The name under which the policy of some tactics' fallback is kept."""
    path = _path_in(settings)
    return f"{SEARCH}({POLICY}={path!r})" if path and _IS_SEARCH.match(fallback) else fallback


def find_policy(path: str, home: Path) -> Path:
    """A policy that a scenario names: in its folder `home`, or else as the path stands."""
    return home / path if os.path.isfile(home / path) else Path(path)


def move_policy(name: str, move: Callable[[str], object]) -> str:
    """An agent's name, with the path of any policy changed by `move`."""
    path = policy_of(name)
    if path is None or (moved := str(move(path))) == path:
        return name
    return moved if path == name else _with_policy(name, moved)


def move_policies(table: dict[str, Any], move: Callable[[str], object]) -> None:
    """Change the path of each policy that the table of a side, a unit or some tactics names."""
    for key in ("agent", "fallback"):
        if isinstance(table.get(key), str):
            table[key] = move_policy(table[key], move)
    settings = table.get("settings")
    if "fallback" in table and isinstance(settings, dict) and (path := _path_in(settings)):
        table["settings"] = settings | {POLICY: str(move(path))}


def anchor_policies(table: dict[str, Any], scenario: Path | None) -> None:
    """Name a table's policies so that they are found once it is taken out of its scenario."""
    home = (scenario or Path()).parent
    move_policies(table, lambda path: find_policy(path, home))


def _path_in(settings: Mapping[str, object]) -> str | None:
    path = settings.get(POLICY)
    return path if isinstance(path, str) and is_policy_name(path) else None


def _with_policy(name: str, path: str) -> str:
    found = _PATH.search(name)
    return name[: found.start("path")] + repr(path) + name[found.end("path") :] if found else name
