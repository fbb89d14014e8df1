"""Morale, and the reaction roll."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.character import RESOLVE, Character, character_at
from affray.rules.terra.conditions import CURIOUS, WARY
from affray.rules.terra.hooks import HARMED
from affray.rules.terra.rolls import FAILURE, make, save_roll
from affray.sim.battle import Battle
from affray.sim.dice import MORALE
from affray.sim.events import STATUS_CHANGED, Event
from affray.sim.morale import casualty_number, is_half_of_side_to_fall, side_size
from affray.sim.traits import Trait
from affray.sim.units import FLEEING, NOBODY, SURRENDERED, Unit

_TESTED_ALONE: Final = "tested alone"
# By the roll of 2d6, from 2.
_REACTIONS: Final = ("hostile", *["wary"] * 3, *["curious"] * 3, *["kind"] * 3, "helpful")


def _test_morale(battle: Battle, character: Character) -> None:
    resolve = character.abilities[RESOLVE]
    for unit in battle.units:
        ally = character_at(battle, unit.index)
        if ally.side == character.side and ally.creature.is_leader and ally.is_fighting():
            resolve = ally.abilities[RESOLVE]
            break
    if make(battle, save_roll(battle, character, resolve, MORALE), RESOLVE, "morale") == FAILURE:
        battle.set_status(character, FLEEING, "morale")


def _see_casualty(battle: Battle, owner: Character, change: Event[Unit]) -> None:
    casualty = change.actor
    if casualty.side != owner.side or not owner.is_fighting():
        return
    if casualty_number(battle, casualty) == 1 or is_half_of_side_to_fall(battle, casualty):
        _test_morale(battle, owner)


def _falter_alone(battle: Battle, owner: Character, harm: Event[Unit]) -> None:
    if owner.grit > 0 or not owner.is_fighting() or owner.count(_TESTED_ALONE) > 0:
        return
    if side_size(battle, owner.side) == 1:
        owner.set_count(_TESTED_ALONE, 1)
        _test_morale(battle, owner)


HAS_MORALE: Final = Trait(
    "morale", STATUS_CHANGED.as_anyone(_see_casualty), HARMED.as_actor(_falter_alone)
)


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
        if unit.side == side and reaction in ("kind", "helpful"):
            battle.set_status(unit, SURRENDERED, reaction)
        elif unit.side == side and reaction != "hostile":
            battle.impose(unit, WARY if reaction == "wary" else CURIOUS, 1, 2)
    battle.cause = outer
