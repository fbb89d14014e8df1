"""The built-in agents by name, and their settings."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path

from affray.agents.builtin.basic import Basic
from affray.agents.builtin.random import Random
from affray.agents.builtin.search import Search
from affray.agents.evaluation.weights import Weights
from affray.agents.tactician.agent import Tactician
from affray.sim.core.decisions import Agent
from affray.sim.spec.schema import suggest

DEFAULT = "tactician"
PRESETS = tomllib.loads((Path(__file__).parent / "presets.toml").read_text("utf-8"))
DESCRIPTIONS: dict[str, str] = {
    **{name: preset.pop("description") for name, preset in PRESETS.items()},
    "search": "tries the tactician's best ideas in imagined futures; strongest, and slow",
    "basic": "walks up to the nearest foe and attacks it with its first weapon",
    "random": "picks evenly among the options of every decision",
}

_SEARCH = {"rollouts": 48, "candidates": 4, "horizon": 1}
_HEAVIEST = 100.0
_LIMITS = {
    **dict.fromkeys(("skill", "spread", "withdraw_below", "leave_below"), (0.0, 1.0)),
    "rollouts": (0, 1_000_000),
    "candidates": (1, 100),
    "horizon": (1, 10_000),
}


def defaults(kind: str) -> dict[str, float]:
    """Every setting that a built-in agent has."""
    if kind == "search":
        return {**_SEARCH, **PRESETS[DEFAULT]}
    return {"skill": 1.0, **PRESETS[DEFAULT], **PRESETS[kind]} if kind in PRESETS else {}


def built_in(kind: str, changes: Mapping[str, object] | None = None, name: str = "") -> Agent:
    """Make a built-in agent. A ValueError says what is wrong with the changes to its settings."""
    settings = defaults(kind)
    for key, value in (changes or {}).items():
        if key not in settings:
            raise ValueError(f"{kind} has no setting {key!r}; {suggest(key, settings)}")
        settings[key] = _checked(key, value)
    name = name or kind
    if not settings:
        agent = Basic() if kind == "basic" else Random()
        agent.name = name
        return agent
    weights = Weights({key: float(value) for key, value in settings.items()})
    if kind != "search":
        return Tactician(name, weights, float(settings["skill"]))
    return Search(name, weights, *(int(settings[key]) for key in _SEARCH))


def _checked(key: str, value: object) -> float:
    lowest, highest = _LIMITS.get(key, (0.0, _HEAVIEST))
    is_whole = isinstance(lowest, int)
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or (is_whole and not isinstance(value, int))
        or not lowest <= value <= highest
    ):
        what = "a whole number" if is_whole else "a number"
        raise ValueError(f"{key} is {what} from {lowest:,.0f} to {highest:,.0f}, not {value!r}")
    return value
