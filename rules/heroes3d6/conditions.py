"""Conditions (§5.12.1), and rage (§5.10.2)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.damage import hurt
from affray.rules.heroes3d6.durations import SPENT_BY_DEFENDING, afflict, for_one_roll
from affray.rules.heroes3d6.hooks import (
    ACTION_POINTS,
    AIM,
    AIM_ROLL,
    ANY_ROLL,
    ATTRITION,
    DAMAGE_CHECK,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    DEFENCE,
    DEFENCE_ROLL,
    JOURNEY_SHAPE,
    LETHALITY,
    NERVE,
    RESULT,
    ROLLED,
    RUN_RANGE,
    SETTING_OFF,
    WALK_RANGE,
    Damage,
    Journey,
    Roll,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.rules.heroes3d6.wounds import edge_penalty, lose_a_point
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, REPLACE, EffectDef
from affray.sim.core.events import REACTIONS, TURN_STARTS, Event, Value
from affray.sim.core.restrictions import FEARLESS
from affray.sim.core.traits import Handler
from affray.sim.core.units import Unit
from affray.sim.dice.streams import CHECK
from affray.sim.kit.modifiers import add_one, set_to_zero
from affray.sim.kit.resistance import felt
from affray.sim.kit.senses import has_blindsight_of


def deny(battle: Battle, owner: HeroesUnit, value: Value) -> None:
    value.amount = -1000  # so that no bonus undoes it


def edge_bonus(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.edge_bonuses += 1


def _wasting(name: str, damage_type: str) -> EffectDef:
    def waste(battle: Battle, owner: HeroesUnit, turn: Event[Unit]) -> None:
        battle.cause = battle.record("effect", owner.index, name)
        hurt(battle, owner, owner, 1, damage_type)

    def foresee(battle: Battle, owner: HeroesUnit, lethality: Value) -> None:
        lethality.amount += felt(owner, 1, damage_type, None)

    return EffectDef(name, TURN_STARTS.as_actor(waste), ATTRITION.as_actor(foresee))


BLEEDING: Final = _wasting("bleeding", "")
BURNING: Final = _wasting("burning", "fire")


def _grope(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.name in (AIM, DEFENCE) and not has_blindsight_of(battle, owner, roll.target):
        roll.edge_penalties += 2


def _stray(battle: Battle, owner: HeroesUnit, journey: Journey) -> None:
    route: list[int] = []
    cell = owner.position
    board = battle.board
    for intended in journey.route:
        ways = board.positions[cell].neighbours
        altitude = board.altitude(intended)
        if altitude != board.altitude(cell):  # it can still tell up from down
            ways = [
                way for way in board.positions[cell].crossings if board.altitude(way) == altitude
            ]
        if not ways:
            break
        cell = ways[battle.roll(owner.index, CHECK, len(ways)) - 1]
        route.append(cell)
    journey.route = route


BLIND: Final = EffectDef("blind", ANY_ROLL.as_actor(_grope), SETTING_OFF.as_actor(_stray))


def _sap_luck(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.margin >= CRITICAL_STEP:
        roll.margin = max(roll.margin - CRITICAL_STEP, 1)


CURSED: Final = EffectDef("cursed", RESULT.as_actor(_sap_luck))


DAZED: Final = EffectDef("dazed", REACTIONS.as_actor(set_to_zero))


def _tremble(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if (roll.is_skill or roll.name == AIM) and not is_fearless(battle, owner):
        roll.edge_penalties += max(1, owner.stacks(INTIMIDATED))


def is_fearless(battle: Battle, unit: HeroesUnit) -> bool:
    return unit.is_flagged(FEARLESS) or NERVE.of(battle, unit, 0) > 0


FEAR: Final = EffectDef("fear", ANY_ROLL.as_actor(_tremble))
# Its stacks are the levels of Edge- of the Fear that ends with it. `tricks` gives it its handler.
INTIMIDATED: Final = EffectDef("intimidated", stacking=REPLACE)
TERROR: Final = EffectDef("terror")


def _harden(battle: Battle, owner: HeroesUnit, lethality: Value) -> None:
    lethality.amount = min(1, lethality.amount)


def _wear_off(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    battle.lift(owner, HARDENED, 1)


HARDENED: Final[EffectDef] = EffectDef(
    "hardened", LETHALITY.as_target(_harden), DAMAGE_SUFFERED.as_target(_wear_off), stacking=ADD
)


def _pinned(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    defence.edge_penalties += 0 if owner.has(IMMOBILISED) else 1  # the two do not stack


def held_fast(is_grapple: bool) -> list[Handler]:
    return [
        WALK_RANGE.as_actor(deny),
        RUN_RANGE.as_actor(deny),
        DEFENCE_ROLL.as_actor(_pinned if is_grapple else edge_penalty),
    ]


IMMOBILISED: Final[EffectDef] = EffectDef("immobilised", *held_fast(False))


def _clumsy_in_close_combat(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    aim.edge_penalties += 1 if aim.is_close else 0


def _vulnerable_in_close_combat(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    damage.edge_bonuses += 1 if damage.is_close else 0


KNOCKED_DOWN: Final = EffectDef(
    "knocked_down",
    DEFENCE_ROLL.as_actor(edge_penalty),
    AIM_ROLL.as_actor(_clumsy_in_close_combat),
    DAMAGE_ROLL.as_target(_vulnerable_in_close_combat),
)


def _hobble(battle: Battle, owner: HeroesUnit, journey: Journey) -> None:
    journey.extra_cost += 1


SLOWED: Final = EffectDef("slowed", JOURNEY_SHAPE.as_actor(_hobble))
STAGGERED: Final = for_one_roll("staggered", "", -1)
# It ends once the unit has declared with the point that it lost.
STUNNED: Final = EffectDef("stunned", ACTION_POINTS.as_actor(lose_a_point))


def _close_up(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.name == DAMAGE_CHECK and roll.actor is not owner:
        battle.lift(owner, VULNERABLE)


VULNERABLE: Final[EffectDef] = EffectDef(
    "vulnerable", DAMAGE_ROLL.as_target(edge_bonus), ROLLED.as_target(_close_up)
)
SPENT_BY_DEFENDING.update((HARDENED, VULNERABLE))
ENRAGED: Final = EffectDef(
    "enraged",
    DEFENCE_ROLL.as_actor(edge_penalty),
    DAMAGE_ROLL.as_actor(edge_bonus),
    NERVE.as_actor(add_one),
)


def stagger(battle: Battle, unit: HeroesUnit, rolls: int) -> None:
    if rolls > 0 and unit.is_active():
        battle.impose(unit, STAGGERED, rolls)


MOUNTED: Final = EffectDef("mounted", RUN_RANGE.as_actor(add_one))


def knock_down(battle: Battle, unit: HeroesUnit) -> None:
    if not unit.is_immune_to(KNOCKED_DOWN):
        battle.lift(unit, MOUNTED)
    afflict(battle, unit, KNOCKED_DOWN)


CONDITIONS: Final = [
    *(BLEEDING, BLIND, BURNING, CURSED, DAZED, FEAR, HARDENED, IMMOBILISED, KNOCKED_DOWN),
    *(SLOWED, STAGGERED, STUNNED, TERROR, VULNERABLE),
]
