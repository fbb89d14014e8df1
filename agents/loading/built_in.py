"""The built-in agents by name, and their settings."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path

from affray.agents.builtin.basic import Basic
from affray.agents.builtin.random import Random
from affray.agents.builtin.search import Search
from affray.agents.evaluation.weights import Weights
from affray.agents.scripted.agent import Scripted
from affray.agents.tactician.agent import Tactician
from affray.sim.core.decisions import Agent
from affray.sim.spec.schema import suggest

DEFAULT = "tactician"
SEARCH = "search"
POLICY = "policy"  # the setting that names its guide
PRESETS = tomllib.loads((Path(__file__).parent / "presets.toml").read_text("utf-8"))
DESCRIPTIONS: dict[str, str] = {
    **{name: preset.pop("description") for name, preset in PRESETS.items()},
    SEARCH: "tries the tactician's best ideas in imagined futures; strongest, and slow",
    "basic": "walks up to the nearest foe and attacks it with its first weapon",
    "random": "picks evenly among the options of every decision",
}

_SEARCH = {"rollouts": 48, "candidates": 4, "horizon": 1}
_SLOWER_IF_GUIDED = 2  # since it always has rivals to try
_HEAVIEST = 100.0
_LIMITS = {
    **dict.fromkeys(("skill", "spread", "withdraw_below", "leave_below"), (0.0, 1.0)),
    "rollouts": (0, 1_000_000),
    "candidates": (1, 100),
    "horizon": (1, 10_000),
}


def defaults(kind: str) -> dict[str, float]:
    """Every number that can be set for a built-in agent."""
    if kind == SEARCH:
        return {**_SEARCH, **PRESETS[DEFAULT]}
    return {"skill": 1.0, **PRESETS[DEFAULT], **PRESETS[kind]} if kind in PRESETS else {}


def built_in(
    kind: str,
    changes: Mapping[str, object] | None = None,
    name: str = "",
    guide: Agent | None = None,
) -> Agent:
    """Make a built-in agent. A ValueError says what is wrong with the changes to its settings.

    `guide` is the policy that the changes name for `search`, which the caller has read.
    """
    settings = defaults(kind)
    known = [*settings, POLICY] if kind == SEARCH else [*settings]
    for key, value in (changes or {}).items():
        if key not in known:
            fix = f"only {SEARCH} takes one" if key == POLICY else suggest(key, known)
            raise ValueError(f"{kind} has no setting {key!r}; {fix}")
        if key != POLICY:
            settings[key] = _checked(key, value)
        elif guide is None:
            raise ValueError("a trained policy cannot play here; take that setting out")
    name = name or kind
    if not settings:
        agent = Basic() if kind == "basic" else Random()
        agent.name = name
        return agent
    weights = Weights({key: float(value) for key, value in settings.items()})
    if kind != SEARCH:
        return Tactician(name, weights, float(settings["skill"]))
    rollouts, candidates, horizon = (int(settings[key]) for key in _SEARCH)
    return Search(name, weights, rollouts, candidates, horizon, guide)


def search_effort(agent: Agent) -> float:
    """About how many times as long an agent takes as a plain `search`, or 1 if not known."""
    while isinstance(agent, Scripted):
        agent = agent.fallback
    if not isinstance(agent, Search):
        return 1.0
    effort = agent.rollouts * agent.horizon / (_SEARCH["rollouts"] * _SEARCH["horizon"])
    return effort if agent.guide is None else effort * _SLOWER_IF_GUIDED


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
