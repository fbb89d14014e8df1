"""Morale, and the reaction roll."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.conditions import CURIOUS, WARY
from affray.rules.terra.hooks import HARMED
from affray.rules.terra.rolls import FAILURE, chance_to_save, make, save_roll
from affray.rules.terra.unit import RESOLVE, RESOURCES, TerraUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.events import Event
from affray.sim.core.restrictions import FEARLESS
from affray.sim.core.traits import Trait
from affray.sim.core.units import ABSENT, FLEEING, NOBODY, SURRENDERED, Unit
from affray.sim.dice.streams import MORALE
from affray.sim.kit.morale import side_size

_TESTED_ALONE: Final = RESOURCES.counter("tested alone")
_COUNTED: Final = RESOURCES.counter("counted as a casualty")
_SAVES_OWED: Final = RESOURCES.counter("morale saves owed")
# By the roll of 2d6, from 2.
_REACTIONS: Final = ("hostile", *["wary"] * 3, *["curious"] * 3, *["kind"] * 3, "helpful")


def _steadying_resolve(battle: Battle, unit: TerraUnit) -> int:
    for ally in units_of(battle):
        if ally.side == unit.side and ally.creature.is_leader and ally.is_fighting():
            return ally.abilities[RESOLVE]
    return unit.abilities[RESOLVE]


def _saves(battle: Battle, unit: TerraUnit, resolve: int) -> bool:
    return make(battle, save_roll(battle, unit, resolve, MORALE), RESOLVE, "morale") != FAILURE


def _test_morale(battle: Battle, unit: TerraUnit, resolve: int) -> None:
    if not (unit.is_flagged(FEARLESS) or _saves(battle, unit, resolve)):
        battle.set_status(unit, FLEEING, "morale")


def holds_morale(battle: Battle, unit: TerraUnit) -> bool:
    return _saves(battle, unit, _steadying_resolve(battle, unit))


def chance_to_hold_morale(battle: Battle, unit: TerraUnit) -> float:
    return chance_to_save(battle, unit, _steadying_resolve(battle, unit))


def forgive_saves(unit: TerraUnit) -> None:
    unit.set_amount(_SAVES_OWED, 0)


def _starting_number(battle: Battle, side: int) -> int:
    """The size of a side at the start, or if all are reinforcements, of its first wave."""
    slots = battle.encounter.slots
    rounds = [
        max(1, slots[unit.index].arrives)
        for unit in battle.units
        if slots[unit.index].side == side
        and unit.status != ABSENT
        and slots[unit.index].summoner == NOBODY
    ]
    return rounds.count(min(rounds))


def _count_casualty(battle: Battle, casualty: Unit) -> None:
    casualty.set_amount(_COUNTED, 1)
    side = [unit for unit in battle.units if unit.side == casualty.side]
    number = len([unit for unit in side if unit.amount(_COUNTED) > 0])
    if number == 1 or number == (_starting_number(battle, casualty.side) + 1) // 2:
        for unit in side:
            if unit.is_fighting() and unit.has(HAS_MORALE):
                unit.add_amount(_SAVES_OWED, 1)


def settle_morale(battle: Battle) -> None:
    """Test morale after a phase. A side saves as one, wherever its leader is listed."""
    if battle.is_decided():
        return
    for unit in battle.units:
        if unit.has_fallen() and unit.amount(_COUNTED) == 0:
            _count_casualty(battle, unit)
    while True:
        owing = [
            unit for unit in units_of(battle) if unit.amount(_SAVES_OWED) > 0 and unit.is_fighting()
        ]
        if not owing:
            return
        resolves = [_steadying_resolve(battle, unit) for unit in owing]
        for place, unit in enumerate(owing):
            unit.add_amount(_SAVES_OWED, -1)
            _test_morale(battle, unit, resolves[place])


def _falter_alone(battle: Battle, owner: TerraUnit, harm: Event[Unit]) -> None:
    if owner.grit > 0 or not owner.is_fighting() or owner.amount(_TESTED_ALONE) > 0:
        return
    if side_size(battle, owner.side) == 1:
        owner.set_amount(_TESTED_ALONE, 1)
        _test_morale(battle, owner, owner.abilities[RESOLVE])


HAS_MORALE: Final = Trait("morale", HARMED.as_actor(_falter_alone))
DAUNTLESS: Final = Trait("fearless")
DAUNTLESS.flags = FEARLESS


def roll_reaction(battle: Battle, side: int) -> None:
    total = battle.roll_pool(battle.side_owner(side), MORALE, 2, 6, 2, True)
    reaction = _REACTIONS[total - 2]
    outer = battle.cause
    battle.cause = battle.record(
        "roll",
        NOBODY,
        "reaction",
        detail=battle.encounter.sides[side],
        outcome=reaction,
        total=total,
    )
    for unit in battle.units:
        if not unit.is_fighting():
            continue
        if unit.side == side and reaction in ("kind", "helpful"):
            battle.set_status(unit, SURRENDERED, reaction)
        elif unit.side == side and reaction != "hostile":
            battle.impose(unit, WARY if reaction == "wary" else CURIOUS, 1, 1)
    battle.cause = outer
