"""The ailments that hurt a unit at the start of each of its turns."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.damage import forecast_damage, hurt
from affray.rules.rhod.hooks import ATTRITION, ATTRITION_SCALE
from affray.rules.rhod.unit import RhodUnit
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import TURN_STARTS, Event, Value
from affray.sim.core.units import Unit
from affray.sim.dice.distribution import pool
from affray.sim.dice.streams import SURVIVAL


def suffer(
    battle: Battle, unit: RhodUnit, cause: str, dice: int, sides: int, kind: str, is_true: bool
) -> None:
    """Take damage that no unit deals. A die of one side is not rolled."""
    if unit.is_active():
        battle.cause = battle.record("effect", unit.index, cause)
        rolled = (
            dice if sides == 1 else battle.roll_pool(unit.index, SURVIVAL, dice, sides, dice, True)
        )
        hurt(battle, unit, unit, rolled, kind, is_true)


def expected_loss(unit: RhodUnit, dice: int, sides: int, kind: str, is_true: bool) -> int:
    """What `suffer` should take, as ATTRITION counts it."""
    harm = forecast_damage(unit, pool(dice, sides, dice), kind, is_true).harm
    return round(harm * ATTRITION_SCALE)


def _ailment(name: str, sides: int, damage_type: str, is_true: bool) -> EffectDef:
    ailment = EffectDef(name, stacking=ADD)

    def tick(battle: Battle, owner: RhodUnit, turn: Event[Unit]) -> None:
        suffer(battle, owner, name, owner.stacks(ailment), sides, damage_type, is_true)

    def forecaster(battle: Battle, owner: RhodUnit, loss: Value) -> None:
        loss.amount += expected_loss(owner, owner.stacks(ailment), sides, damage_type, is_true)

    ailment.add_handlers(TURN_STARTS.as_actor(tick), ATTRITION.as_actor(forecaster))
    return ailment


BLEEDING: Final = _ailment("bleeding", 1, "", True)
BURNING: Final = _ailment("burning", 4, "fire", False)
POISONED: Final = _ailment("poisoned", 4, "poison", False)
