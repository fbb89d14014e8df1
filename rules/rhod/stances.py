"""The four stances."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.distances import is_within
from affray.rules.rhod.hooks import (
    ATTACK_ROLL,
    CHECK_ROLL,
    HIGH_COVER,
    LOW_COVER,
    PACE,
    Attack,
    Check,
)
from affray.rules.rhod.unit import REFLEX, RhodUnit
from affray.sim.board.cells import STEP
from affray.sim.core.battle import Battle
from affray.sim.core.events import Value
from affray.sim.core.traits import Trait

RUN: Final = 2 * STEP
CRAWL: Final = STEP
STANDING_OVER_FEET: Final = 10  # within this, attacks on the prone have Advantage


def _high_ready_attack(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    attack.bonus += 2


def _high_ready_initiative(battle: Battle, owner: RhodUnit, check: Check) -> None:
    if check.skill == "initiative":
        check.bonus += 1


HIGH_READY: Final = Trait(
    "high_ready",
    ATTACK_ROLL.as_actor(_high_ready_attack),
    CHECK_ROLL.as_actor(_high_ready_initiative),
)


def _low_ready_reflex(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    if attack.against == REFLEX:
        attack.defence += 1


def _low_ready_checks(battle: Battle, owner: RhodUnit, check: Check) -> None:
    if check.skill == "stealth":
        check.bonus += 2
    elif check.skill == "reflex":
        check.training += 1  # part of its own defence, so no helper shares it


LOW_READY: Final = Trait(
    "low_ready",
    ATTACK_ROLL.as_target(_low_ready_reflex),
    CHECK_ROLL.as_actor(_low_ready_checks),
)


def _cannot_run(battle: Battle, owner: RhodUnit, pace: Value) -> None:
    pace.amount = min(pace.amount, CRAWL)


def _crouched_aim(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    if attack.weapon.is_ranged:
        attack.bonus += 3


def _crouched_cover(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    if attack.cover == LOW_COVER:
        attack.cover = HIGH_COVER


CROUCHED: Final = Trait(
    "crouched",
    PACE.as_actor(_cannot_run),
    ATTACK_ROLL.as_actor(_crouched_aim),
    ATTACK_ROLL.as_target(_crouched_cover),
)


def _prone_target(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    attack.cover = min(attack.cover + 1, HIGH_COVER)
    if is_within(battle, attack.actor, owner, STANDING_OVER_FEET):
        attack.advantage = True


PRONE: Final = Trait("prone", PACE.as_actor(_cannot_run), ATTACK_ROLL.as_target(_prone_target))

STANCES: Final = (HIGH_READY, LOW_READY, CROUCHED, PRONE)


def set_stance(unit: RhodUnit, stance: Trait) -> None:
    unit.traits = unit.traits.minus(unit.stance).plus(stance)
    unit.stance = stance


def take_stance(battle: Battle, unit: RhodUnit, stance: Trait) -> None:
    set_stance(unit, stance)
    battle.record("stance", unit.index, stance.name)
