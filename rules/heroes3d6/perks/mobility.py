"""Mobility perks (§6.9)."""

from __future__ import annotations

from affray.rules.heroes3d6.actions.movement import Approach, Move
from affray.rules.heroes3d6.hooks import (
    ANY_ROLL,
    DEFENCE_ROLL,
    JOURNEY_SHAPE,
    RUN_RANGE,
    SETTING_OFF,
    STRIKE_ENDED,
    Attack,
    Journey,
    Roll,
)
from affray.rules.heroes3d6.perks.registry import PerkRegistry, free_action, keeping_rp_for
from affray.rules.heroes3d6.travel import forecast_journey, shape_journey
from affray.rules.heroes3d6.unit import LIGHT_ARMOUR, RESOURCES, RUN, HeroesUnit
from affray.sim.core.battle import Battle
from affray.sim.core.events import Value
from affray.sim.core.options import ANYWHERE, ATTACK, MOVE, Forecast
from affray.sim.kit.actions import gain
from affray.sim.kit.reactions import SimpleReaction

SECTION = PerkRegistry("6.9")


def _tumble(journey: Journey) -> None:
    journey.provokes = False
    if journey.actor.knows("elegance"):
        journey.at_home_in = [journey.actor.position, *journey.route]


def _forecast_tumbling(battle: Battle, unit: HeroesUnit, journey: Journey) -> Forecast:
    usual = forecast_journey(battle, journey)
    nimble = shape_journey(battle, unit, journey.gait, journey.route)
    _tumble(nimble)
    return gain(0.0, forecast_journey(battle, nimble).worth() - usual.worth())


_TUMBLE = SimpleReaction("acrobatic_movement", _forecast_tumbling)


def _set_off_nimbly(battle: Battle, owner: HeroesUnit, journey: Journey) -> None:
    if journey.gait == RUN and journey.provokes and _TUMBLE.offer(battle, owner, journey):
        _tumble(journey)


def _leap(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.needed -= 2 if roll.task == "jump" else 0


SECTION.active(
    "acrobatic_movement", 3, SETTING_OFF.as_actor(_set_off_nimbly), ANY_ROLL.as_actor(_leap)
)
SECTION.upgrade("elegance", 2, "acrobatic_movement")


_DARTING = RESOURCES.counter("darting")


def _unprovoked(battle: Battle, owner: HeroesUnit, journey: Journey) -> None:
    journey.provokes = journey.provokes and owner.amount(_DARTING) == 0


_DART = free_action("hit_and_run", [Move("run", MOVE, RUN)])


def _dart_away(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    """Offer a Run after the last declared attack only, since leaving would waste the others."""
    if attack.margin >= 0 and not any(each.action.tags & ATTACK for each in owner.plan):
        owner.set_amount(_DARTING, 1)
        _DART(battle, owner, None)
        owner.set_amount(_DARTING, 0)


def _weave(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    defence.edge_bonuses += owner.gait == RUN


def _sprint(battle: Battle, owner: HeroesUnit, areas: Value) -> None:
    areas.amount += owner.creature.armour_class <= LIGHT_ARMOUR


SECTION.active(
    "hit_and_run", 3, STRIKE_ENDED.as_actor(_dart_away), JOURNEY_SHAPE.as_actor(_unprovoked)
)
SECTION.passive("moving_target", 3, DEFENCE_ROLL.as_actor(_weave))
SECTION.passive("nimble", 3, RUN_RANGE.as_actor(_sprint))
SECTION.passive("quick_off_the_mark", 3, keeping_rp_for("quick_off_the_mark")).grants(
    lambda creature: [
        Approach(RUN, "quick_off_the_mark"),
        Move("quick_off_the_mark", MOVE | ANYWHERE, RUN, "quick_off_the_mark"),
    ]
)
