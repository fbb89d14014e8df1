"""Forking a battle at a decision, for search."""

from __future__ import annotations

from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.history import ForkScript, History
from affray.sim.core.options import Option
from affray.sim.dice.streams import Dice, Key


def fork(decision: Decision, option: Option, agents: list[Agent], future: int) -> Battle:
    """A battle in which `option` is chosen, knowing only what the deciding side knows.

    `agents` play it, one for each unit, and make the enemy's secret choices anew. Hidden foes are
    where they were last seen. Forks with the same `future` share their dice. `run` plays it out.
    """
    parent = decision.battle
    twin = _from_snapshot(decision, option, agents)
    side = decision.unit.side
    redecided = [unit for unit in _history(parent).undisclosed if parent.units[unit].side != side]
    # The parent's seed plays no part, so nothing can be learnt of its dice.
    owners = parent.dice.owners
    twin.agent_rng = Dice(Key("forked agents"), future, owners)
    twin.fork_script = ForkScript(
        _choices(parent, option, redecided),
        redecided,
        side,
        Dice(Key("forked dice"), future, owners),
    )
    return twin


def exact_fork(decision: Decision, option: Option, agents: list[Agent]) -> Battle:
    """A fork with the parent's own dice and secrets: what would really have happened."""
    parent = decision.battle
    twin = _from_snapshot(decision, option, agents)
    twin.agent_rng = parent.agent_rng.clone()
    twin.fork_script = ForkScript(_choices(parent, option, []), [], decision.unit.side, None)
    return twin


def _history(battle: Battle) -> History:
    if battle.history is None:
        raise ValueError("this battle keeps no snapshots: make the agent with forks=True")
    return battle.history


def _from_snapshot(decision: Decision, option: Option, agents: list[Agent]) -> Battle:
    if not decision.has_offered(option):
        raise ValueError(f"{option!r} is not an option of this decision")
    if any(agent.forks for agent in agents):
        raise ValueError("the agents of a fork cannot fork it again")
    twin = _history(decision.battle).snapshot.clone()
    twin.agents = agents
    return twin


def _choices(parent: Battle, last: Option, redecided: list[int]) -> list[Option]:
    options = [last]
    for choice in reversed(_history(parent).choices):
        if not (choice.is_secret and choice.unit in redecided):
            options.append(choice.option)
    return options
