"""Light, high ground, suffocation and falling. Units carry these only on boards that have them."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.ailments import expected_loss, suffer
from affray.rules.rhod.hooks import ATTACK_ROLL, ATTRITION, CHECK_ROLL, PACE, SIGHT, Attack, Check
from affray.rules.rhod.unit import CONSTITUTION, RESOURCES, RhodUnit
from affray.sim.board.cells import BLINDING, DARK, LOW_LIGHT
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import MOVED, TURN_STARTS, Event, Value
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.kit.bodies import level_of
from affray.sim.kit.modifiers import set_to_zero
from affray.sim.kit.senses import sees_in_the_dark

CRUSH_DIE: Final = 6
LEVELS_FALLEN_A_ROUND: Final = 3
SHORTEST_FALL: Final = 2  # anyone can jump down one level

_EASIER_IN_GLOOM: Final = ("stealth", "thievery", "intimidation")
_HARDER_IN_GLOOM: Final = ("manipulation", "perception", "investigation")
_BREATHLESS: Final = RESOURCES.counter("rounds without air")
_ROUNDS_FALLING: Final = RESOURCES.counter("rounds falling")


def _gloom(battle: Battle, owner: RhodUnit, check: Check) -> None:
    if battle.board.ground(owner.position).light <= LOW_LIGHT:
        check.advantage = check.advantage or check.skill in _EASIER_IN_GLOOM
        if check.skill in _HARDER_IN_GLOOM and not sees_in_the_dark(battle, owner, check.target):
            check.disadvantage = True


def _darkness(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    is_dark = battle.board.ground(owner.position).light == DARK
    if is_dark and not sees_in_the_dark(battle, attack.actor, owner):
        attack.disadvantage = True


def _glare(battle: Battle, owner: RhodUnit, sight: Value) -> None:
    if battle.board.ground(owner.position).light == BLINDING:
        sight.amount = 0


LIGHTING: Final = Trait(
    "lighting",
    CHECK_ROLL.as_actor(_gloom).called("gloom"),
    ATTACK_ROLL.as_target(_darkness).called("darkness"),
    SIGHT.as_actor(_glare),
)


def _level(battle: Battle, unit: RhodUnit) -> int:
    return level_of(battle.board, unit.position) + unit.stacks(FALLING)


def _from_above(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    # The bottom of its space must be above the top of the target's, which is as tall as it is wide.
    tall = battle.board.body_at(attack.target.position).footprint
    if _level(battle, owner) > _level(battle, attack.target) + tall:
        attack.bonus += 5


HIGH_GROUND: Final = Trait("high_ground", ATTACK_ROLL.as_actor(_from_above))


def _rounds_suffocating(unit: RhodUnit, rounds_without_air: int) -> int:
    return rounds_without_air - max(1, 5 * unit.sheet.modifiers[CONSTITUTION])


def _hold_breath(battle: Battle, owner: RhodUnit, turn: Event[Unit]) -> None:
    if battle.board.ground(owner.position).airless:
        owner.add_amount(_BREATHLESS, 1)
        dice = _rounds_suffocating(owner, owner.amount(_BREATHLESS))
        if dice > 0:
            suffer(battle, owner, "suffocating", dice, 10, "necrotic", True)


def _catch_breath(battle: Battle, owner: RhodUnit, move: Event[Unit]) -> None:
    if not battle.board.ground(owner.position).airless:
        owner.set_amount(_BREATHLESS, 0)


def _forecast_suffocating(battle: Battle, owner: RhodUnit, loss: Value) -> None:
    dice = _rounds_suffocating(owner, owner.amount(_BREATHLESS) + 1)
    if dice > 0 and battle.board.ground(owner.position).airless:
        loss.amount += expected_loss(owner, dice, 10, "necrotic", True)


BREATH: Final = Trait(
    "breath",
    TURN_STARTS.as_actor(_hold_breath),
    MOVED.as_actor(_catch_breath),
    ATTRITION.as_actor(_forecast_suffocating),
)


def _next_plunge(unit: RhodUnit) -> int:
    return LEVELS_FALLEN_A_ROUND * (unit.amount(_ROUNDS_FALLING) + 1)


def dice_on_landing(levels: int) -> int:
    """The dice of damage that a whole fall ends with: one for each level that it is cut short."""
    plunge = 0
    while levels > 0:
        plunge += LEVELS_FALLEN_A_ROUND
        levels -= plunge
    return -levels


def _fall(battle: Battle, owner: RhodUnit, turn: Event[Unit]) -> None:
    plunge = _next_plunge(owner)
    stopped = plunge - owner.stacks(FALLING)
    owner.set_amount(_ROUNDS_FALLING, owner.amount(_ROUNDS_FALLING) + 1 if stopped < 0 else 0)
    battle.lift(owner, FALLING, plunge)
    if stopped > 0:
        suffer(battle, owner, "crushed", stopped, CRUSH_DIE, "force", True)


def _forecast_landing(battle: Battle, owner: RhodUnit, loss: Value) -> None:
    stopped = _next_plunge(owner) - owner.stacks(FALLING)
    if stopped > 0:
        loss.amount += expected_loss(owner, stopped, CRUSH_DIE, "force", True)


# Its stacks are the levels, of 5 ft each, still to fall.
FALLING: Final[EffectDef] = EffectDef(
    "falling",
    TURN_STARTS.as_actor(_fall),
    PACE.as_actor(set_to_zero),
    ATTRITION.as_actor(_forecast_landing),
    stacking=ADD,
)
