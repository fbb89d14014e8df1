"""The optional morale check, and flight."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.actions.grapple import ESCAPE
from affray.rules.rhod.actions.maneuvers import CHANGE_STANCE, is_upright
from affray.rules.rhod.checks import make, skill_check
from affray.rules.rhod.hooks import Check
from affray.rules.rhod.stances import LOW_READY
from affray.rules.rhod.travel import Travel, pace_of, start_maneuver
from affray.rules.rhod.unit import CHARISMA, WISDOM, RhodUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.events import STATUS_CHANGED, Event
from affray.sim.core.options import MOVE, Option, is_permitted
from affray.sim.core.restrictions import FEARLESS
from affray.sim.core.traits import Trait
from affray.sim.core.units import FLED, FLEEING, Unit
from affray.sim.dice.streams import MORALE
from affray.sim.kit.grapples import grapplers_of
from affray.sim.kit.morale import is_half_of_side_to_fall

FLEE: Final = Travel("flee", MOVE, 1)


DAUNTLESS: Final = Trait("fearless")
DAUNTLESS.flags = FEARLESS


def morale_check(battle: Battle, unit: RhodUnit) -> Check:
    modifiers = unit.sheet.modifiers
    ability = WISDOM if modifiers[WISDOM] >= modifiers[CHARISMA] else CHARISMA
    return skill_check(battle, unit, "will", ability)


def morale(difficulty: int) -> Trait:
    def waver(battle: Battle, owner: RhodUnit, change: Event[Unit]) -> None:
        if (
            owner.is_fighting()
            and change.actor.side == owner.side
            and is_half_of_side_to_fall(battle, change.actor)
            and not owner.is_flagged(FEARLESS)
            and not make(battle, morale_check(battle, owner), difficulty, MORALE)
        ):
            battle.set_status(owner, FLEEING, "morale")

    return Trait("morale", STATUS_CHANGED.as_anyone(waver))


def flee(battle: Battle, unit: RhodUnit) -> None:
    """Spend a turn breaking free, getting up and running for the nearest exit."""
    cause = battle.cause
    while unit.status == FLEEING and not battle.is_decided():
        option = _next_in_flight(battle, unit)
        if option is None or option.cost > unit.action_points:
            return
        if option.action is not CHANGE_STANCE and not is_permitted(battle, unit, option):
            return
        unit.action_points -= option.cost
        battle.cause = cause
        if option.action is not FLEE or not battle.board.positions[unit.position].is_exit:
            option.action.perform(battle, unit, option)
            continue
        battle.record_action(unit, option)
        if start_maneuver(battle, unit):
            battle.set_status(unit, FLED, "escaped")


def _next_in_flight(battle: Battle, unit: RhodUnit) -> Option | None:
    grapplers = grapplers_of(battle, unit)
    if grapplers:
        return ESCAPE.aim(battle, unit, unit_at(battle, grapplers[0].index))
    if pace_of(battle, unit) == 0:
        return None
    if battle.board.positions[unit.position].is_exit:
        return Option(FLEE, 1)
    if not is_upright(unit):
        return Option(CHANGE_STANCE, 1, detail=LOW_READY.name)
    return FLEE.head_along(battle, unit, battle.router.to_exit(battle, unit))
