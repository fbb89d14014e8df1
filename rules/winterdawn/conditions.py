"""Prone, taunted, mounted and the like, and the modifiers of cover, size and high ground."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.hooks import (
    ACTION,
    ANY_TEST,
    CONTROL_COST,
    HEIGHT,
    SPEED,
    Test,
)
from affray.rules.winterdawn.unit import METRES_BETWEEN_AREAS, WinterDawnUnit
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import TURN_ENDS, Event, Value
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.kit.bodies import level_of
from affray.sim.kit.itemising import (
    credit,
)
from affray.sim.kit.modifiers import add_one
from affray.sim.kit.moves import SLOWNESS


def metres_between(battle: Battle, one: Unit, other: Unit) -> int:
    distance = battle.board.distance(one.position, other.position)
    return distance * METRES_BETWEEN_AREAS if battle.board.kind == AREAS else distance


def increments_passed(battle: Battle, one: Unit, other: Unit, increment: int) -> int:
    return max(0, metres_between(battle, one, other) - 1) // increment


def _fight_lying(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.weapon is None:
        return
    if test.skill.name == "crossbows_firearms":
        test.bonus += 1
    elif test.weapon.is_far() or not test.target.has(PRONE):
        test.malus += 2


def _lie_low(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.weapon is not None and test.weapon.is_far():
        test.malus += 1 + increments_passed(battle, test.actor, owner, test.weapon.increment)


def _crawl(battle: Battle, owner: WinterDawnUnit, slowness: Value) -> None:
    slowness.amount *= 2


PRONE: Final[EffectDef] = EffectDef(
    "prone",
    ANY_TEST.as_actor(_fight_lying),
    ANY_TEST.as_target(_lie_low),
    SLOWNESS.as_actor(_crawl),
)


def slowness_of(battle: Battle, unit: WinterDawnUnit) -> int:
    """By how much abilities multiply the cost of a unit's steps."""
    if not battle.encounter.has_abilities:
        return 1
    return max(1, SLOWNESS.of(battle, unit, 1) // (2 if unit.has(PRONE) else 1))


def _weave(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.weapon is not None and test.weapon.is_far():
        test.malus += owner.stacks(ROLLING)


# A stack for each metre of this round's dodge roll.
ROLLING: Final[EffectDef] = EffectDef("rolling", ANY_TEST.as_target(_weave), stacking=ADD)


def _fume(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.source == ACTION and test.target.index != owner.taunter:
        test.shrinkage += owner.stacks(TAUNTED)


def _calm_down(battle: Battle, owner: WinterDawnUnit, turn: Event[Unit]) -> None:
    battle.lift(owner, TAUNTED, 1)


TAUNTED: Final[EffectDef] = EffectDef(
    "taunted", ANY_TEST.as_actor(_fume), TURN_ENDS.as_actor(_calm_down), stacking=ADD
)


def _ride(battle: Battle, owner: WinterDawnUnit, speed: Value) -> None:
    if owner.creature.mount is not None and speed.amount > 0:
        speed.amount = owner.creature.mount.speed


def _out_of_reach(battle: Battle, owner: WinterDawnUnit, cost: Value) -> None:
    cost.amount += 0 if cost.actor.has(MOUNTED) else 1


MOUNTED: Final[EffectDef] = EffectDef(
    "mounted",
    SPEED.as_actor(_ride),
    HEIGHT.as_actor(add_one),
    CONTROL_COST.as_target(_out_of_reach),
)


def _height(battle: Battle, unit: WinterDawnUnit) -> int:
    return HEIGHT.of(battle, unit, level_of(battle.board, unit.position))


def _lie_of_the_land(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.weapon is not None and test.target.index != owner.index:
        test.malus += battle.board.cover_from(owner.position, test.target.position)
        credit(battle, test, "cover")
        test.bonus += (
            1 if test.is_attack and _height(battle, owner) > _height(battle, test.target) else 0
        )


# For boards with cover or heights, and for riders.
SURROUNDINGS: Final = Trait(
    "surroundings", ANY_TEST.as_actor(_lie_of_the_land).called("high ground")
)


def _loom(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.weapon is not None and test.weapon.is_far():
        test.malus -= min(2, owner.creature.size)


ODD_SIZED: Final = Trait("odd_sized", ANY_TEST.as_target(_loom).called("target's size"))
