"""The command line that would repeat a call."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from affray.agents.loading import custom
from affray.results.folder import RunFolder
from affray.results.shell import shell_line
from affray.scenarios.overrides import parse_value
from affray.scenarios.toml_layout import write_value
from affray.sim.spec import plugins

_SCENARIO = "scenario-{}.json"
_FLAGS = {
    "battles": "-n",
    "overrides": "--set",
    "overrides_a": "--set-a",
    "overrides_b": "--set-b",
    "agents": "--agent",
    "entrants": "--agents",
}


class CommandLine:
    """A command, with flags named as in Python. A None is left out, and a mapping repeats."""

    def __init__(self, command: str, scenarios: object, **flags: object) -> None:
        self.command = command
        is_list = isinstance(scenarios, Sequence) and not isinstance(scenarios, str)
        self.scenarios: list[Any] = list(scenarios) if is_list else [scenarios]  # type: ignore[call-overload]
        self.flags = flags

    def write_scenarios(self, folder: RunFolder) -> None:
        """Save in the folder each scenario that was passed as a mapping, so that it has a path."""
        for number, scenario in enumerate(self.scenarios, 1):
            if isinstance(scenario, Mapping):
                text = json.dumps(dict(scenario), indent=2, default=lambda each: each.tolist())
                folder.write({_SCENARIO.format(number): text.encode()})

    def line(self, folder: RunFolder) -> str:
        words = ["affray", self.command]
        for number, scenario in enumerate(self.scenarios, 1):
            if isinstance(scenario, Mapping):
                words.append(folder.storage.address(_SCENARIO.format(number)))
            elif scenario is not None:
                words.append(os.fspath(scenario))
        for name, value in self.flags.items():
            flag = _FLAGS.get(name, f"--{name}")
            words += (
                [flag]
                if value is True
                else [word for text in _written(name, value) for word in (flag, text)]
            )
        words += [word for name in plugins.given_modules() for word in ("--plugin", name)]
        return shell_line(words)


def _written(name: str, value: Any) -> list[str]:
    if value is None or isinstance(value, bool) or (name, value) == ("log", "summary"):
        return []
    if name == "agents":
        return [f"{role}={_agent(agent)}" for role, agent in value.items()]
    if name == "expert":
        return [_agent(value)]
    if name == "vary":
        return [f"{path}={_values(values)}" for path, values in value.items()]
    if name == "target":
        return [f"{figure}={wanted}" for figure, wanted in value.items()]
    if isinstance(value, Mapping):
        return [f"{path}={_bare(each)}" for path, each in value.items()]
    return [",".join(map(_agent, value)) if isinstance(value, list) else str(value)]


def _agent(agent: object) -> str:
    if isinstance(agent, type):
        return f"{agent.__module__}:{agent.__qualname__}"
    return str(os.fspath(agent)) if isinstance(agent, str | os.PathLike) else custom.name_of(agent)


def _bare(value: object) -> str:
    is_plain = isinstance(value, str) and parse_value(value) == value
    has_marks = any(mark in str(value) for mark in (",", "..", '"'))
    return str(value) if is_plain and value and not has_marks else write_value(value)


def _values(values: list[Any]) -> str:
    are_whole = len(values) > 2 and all(type(value) is int for value in values)
    if are_whole and values == list(range(values[0], values[0] + len(values))):
        return f"{values[0]}..{values[-1]}"
    return ",".join(map(_bare, values))
