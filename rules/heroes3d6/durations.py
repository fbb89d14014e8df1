"""Giving a unit a condition, and how long that lasts (§5.1.7)."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.rules.heroes3d6.hooks import (
    AIM,
    ANY_ROLL,
    DAMAGE_CHECK,
    DEFENCE,
    ROLLED,
    ROUND_ENDS,
    Roll,
)
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, STRONGEST, ActiveEffect, EffectDef, Expiry, with_change
from affray.sim.core.events import Event
from affray.sim.core.traits import Handler
from affray.sim.core.units import NOBODY, Unit

# The conditions of which an attack uses up a stack, so that forecasts can follow.
SPENT_BY_ATTACKING: Final[set[EffectDef]] = set()
SPENT_BY_DEFENDING: Final[set[EffectDef]] = set()
SPENT_AT_ONCE: Final[set[EffectDef]] = set()  # those of them that go with all their stacks


@final
@mypyc_attr(acyclic=True)
class Timer(Expiry):
    """An effect's duration. A round has passed once every side has had a resolution."""

    def __init__(self, rounds: int, waiting_for: list[int] | None) -> None:
        super().__init__(0)
        self.rounds = rounds
        self.waiting_for = waiting_for  # None until the resolution that began it is over


def afflict(
    battle: Battle,
    unit: HeroesUnit,
    condition: EffectDef,
    rounds: int = 0,
    source: int = NOBODY,
    stacks: int = 1,
    subject: int = NOBODY,
) -> None:
    """Lay a condition that does not add up: for so many rounds, or until something ends it."""
    if unit.is_active():
        is_news = unit.stacks(condition) < stacks
        effect = ActiveEffect(condition, source, stacks, Timer(rounds, None) if rounds else None)
        effect.subject = subject
        battle.lay(unit, effect, is_news)


def pile_on(battle: Battle, unit: HeroesUnit, condition: EffectDef, rounds: int = 0) -> None:
    """Lay one more stack of a condition, which runs out by itself if given so many rounds."""
    if unit.is_active():
        battle.lay(
            unit, ActiveEffect(condition, NOBODY, 1, Timer(rounds, None) if rounds else None)
        )


def mark(battle: Battle, unit: HeroesUnit, condition: EffectDef, subject: Unit) -> None:
    """Lay a condition that concerns one other unit."""
    afflict(battle, unit, condition, subject=subject.index)


def pass_time(battle: Battle, sides: list[int]) -> None:
    """Count down the timers, now that these sides have had their resolution."""
    for unit in battle.units:
        for effect in unit.effects:
            timer = effect.expiry
            if not isinstance(timer, Timer):
                continue
            everyone = [side for side in range(len(battle.fighting)) if battle.fighting[side] > 0]
            waiting = everyone
            if timer.waiting_for is not None:
                waiting = [
                    side for side in timer.waiting_for if side in everyone and side not in sides
                ]
            rounds = timer.rounds if waiting else timer.rounds - 1
            if rounds > 0:
                later = Timer(rounds, waiting or everyone)
                effects = with_change(unit.effects, effect, effect.stacks, later)
                unit.set_effects(effects, effect.definition)
            else:
                battle.wear_off(unit, effect.serial)


def for_one_roll(name: str, roll_name: str, edge: int, bonus: int = 0) -> EffectDef:
    """A condition whose stacks each change the next roll of that name, or with none, of any."""
    condition = EffectDef(name, stacking=ADD)

    def change(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
        if roll_name in ("", roll.name):
            add_edge(roll, edge * (owner.stacks(condition) if condition in SPENT_AT_ONCE else 1))
            roll.bonus += bonus

    def use_up(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
        if roll_name in ("", roll.name):
            battle.lift(owner, condition, 0 if condition in SPENT_AT_ONCE else 1)

    if roll_name in ("", AIM, DAMAGE_CHECK):
        SPENT_BY_ATTACKING.add(condition)
    if roll_name in ("", DEFENCE):
        SPENT_BY_DEFENDING.add(condition)
    condition.add_handlers(ANY_ROLL.as_actor(change), ROLLED.as_actor(use_up))
    return condition


def adding_up(name: str, roll_name: str, edge: int) -> EffectDef:
    """A condition whose stacks all change the owner's next roll of that name together."""
    condition = for_one_roll(name, roll_name, edge)
    SPENT_AT_ONCE.add(condition)
    return condition


def add_edge(roll: Roll, edge: int) -> None:
    roll.edge_bonuses += max(0, edge)
    roll.edge_penalties += max(0, -edge)


def for_the_round(name: str, *handlers: Handler, stacking: int = STRONGEST) -> EffectDef:
    """A condition that ends with the round."""
    condition = EffectDef(name, *handlers, stacking=stacking)

    def expire(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
        battle.lift(owner, condition)

    condition.add_handlers(ROUND_ENDS.as_actor(expire))
    return condition
