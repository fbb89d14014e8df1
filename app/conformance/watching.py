"""Playing a battle while inspecting each decision, and comparing battles."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from affray.agents.loading.built_in import built_in
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Agent, Decision, FunctionAgent
from affray.sim.core.encounter import Encounter
from affray.sim.core.log import Log
from affray.sim.core.options import Option
from affray.sim.play.batch import Batch

RANDOM = built_in("random")


def require(holds: object, what: str) -> None:
    if not holds:
        raise AssertionError(what)


def play(encounter: Encounter, agent: Agent, seed: int = 0, number: int = 0) -> Battle:
    """One logged battle, with one agent for everyone."""
    battle = Batch(encounter, [agent] * len(encounter.slots), seed).begin(number, True)
    battle.run()
    return battle


def watching(
    inspect: Callable[[Decision, Option], None], forks: bool = False, agent: Agent = RANDOM
) -> Agent:
    """An agent that plays as `agent` does, and shows each choice to `inspect` first."""

    def choose(decision: Decision) -> Option:
        option = agent.choose(decision)
        inspect(decision, option)
        return option

    return FunctionAgent("watching", choose, forks)


def fields(thing: object) -> dict[str, Any]:
    """An object's public attributes, whether or not its class is compiled."""
    values = {name: getattr(thing, name) for name in dir(thing) if not name.startswith("_")}
    return {name: value for name, value in values.items() if not callable(value)}


def story(battle: Battle) -> list[dict[str, Any]]:
    assert battle.log is not None
    return [fields(row) for row in battle.log.rows]


def story_of_a_day(day: list[Batch], number: int) -> list[list[dict[str, Any]]]:
    """The logged events of each fight of a day, for as long as the party wins."""
    stories = []
    battle = None
    for batch in day:
        batch.log = Log()
        battle = batch.begin(number, True, battle)
        battle.run()
        stories.append(story(battle))
        if battle.winner != batch.encounter.party:
            break
    return stories


def state(battle: Battle) -> object:
    """All that can be compared between battles: each unit's numbers, and how it ended."""
    units = [
        (
            {
                name: each
                for name, each in fields(unit).items()
                if isinstance(each, int | str | dict)
            },
            [(each.definition, each.source, each.stacks, each.subject) for each in unit.effects],
            (unit.stock.amounts, unit.stock.own_counts, unit.hurt_by),
        )
        for unit in battle.units
    ]
    zones = [(zone.definition, zone.cells, zone.owner) for zone in battle.zones]
    return battle.round, battle.end, battle.winner, units, zones, battle.struck, battle.hazard_uses
