"""A save that an ability calls for, with all that other abilities do to it."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.amounts import Amount
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.modifiers import (
    SAVE_ADVANTAGE,
    SAVE_BONUS,
    SAVE_DICE_ADDED,
    SAVE_DISADVANTAGE,
    added_dice,
)
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import RollEvent
from affray.sim.core.events import Trigger
from affray.sim.core.units import Unit

SAVE_FAILED: Final[Trigger[RollEvent]] = Trigger("save_failed")


@final
class Save:
    def __init__(self, roll: str, difficulty: Amount) -> None:
        self.roll = roll
        self.difficulty = difficulty

    def is_made(self, context: EvalContext, unit: Unit) -> bool:
        return make_save(
            context.battle, unit, self.roll, self.difficulty.typical(context), context.own
        )

    def chance(self, context: EvalContext, unit: Unit) -> float:
        return chance_to_save(
            context.battle, unit, self.roll, self.difficulty.typical(context), context.own
        )


def _edge(battle: Battle, unit: Unit, source: Unit) -> int:
    ahead = SAVE_ADVANTAGE.between(battle, unit, source, 0) > 0
    return int(ahead) - int(SAVE_DISADVANTAGE.between(battle, unit, source, 0) > 0)


def _roll(battle: Battle, event: RollEvent, roll: str, difficulty: int) -> bool:
    unit, mechanics = event.actor, battle.rules.mechanics
    event.margin = SAVE_BONUS.between(battle, unit, event.target, 0)
    SAVE_DICE_ADDED.announce(battle, event)
    cause = battle.cause
    is_made = mechanics.save(battle, unit, roll, difficulty - event.margin)
    edge = _edge(battle, unit, event.target)
    if edge != 0 and is_made == (edge < 0) and unit.is_active():
        battle.cause = cause
        battle.record(
            "effect", unit.index, "rolls_again", detail="advantage" if edge > 0 else "disadvantage"
        )
        return mechanics.save(battle, unit, roll, difficulty - event.margin)
    return is_made


def make_save(battle: Battle, unit: Unit, roll: str, difficulty: int, source: Unit) -> bool:
    event = RollEvent(unit, source, None)
    while not _roll(battle, event, roll, difficulty):
        event.margin = -1
        event.is_rolled_again = False
        if SAVE_FAILED.is_heard(battle, unit, source):
            SAVE_FAILED.announce(battle, event)
        if not event.is_rolled_again:
            return event.margin >= 0
    return True


def chance_to_save(battle: Battle, unit: Unit, roll: str, difficulty: int, source: Unit) -> float:
    """The chance of a save, before any ability answers its failure."""
    difficulty -= SAVE_BONUS.between(battle, unit, source, 0)
    edge = _edge(battle, unit, source)
    dice = added_dice(unit, "saves")
    total = 0.0
    for rolled in range(dice.low, dice.high + 1):
        once = battle.rules.mechanics.chance_to_save(battle, unit, roll, difficulty - rolled)
        total += dice.exactly(rolled) * (once + edge * once * (1.0 - once))
    return total
