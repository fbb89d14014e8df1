"""Spending Heroism (§2.3.1, §5.3.6)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.simple import with_condition
from affray.rules.heroes3d6.durations import afflict
from affray.rules.heroes3d6.forecast import best_threat
from affray.rules.heroes3d6.hooks import (
    FELT_WOUNDS,
    MORTAL_WOUND,
    RESULT,
    ROUND_ENDS,
    ROUND_STARTS,
    Roll,
)
from affray.rules.heroes3d6.roll_value import worth_of_margin
from affray.rules.heroes3d6.rolls import CRITICAL_STEP
from affray.rules.heroes3d6.unit import LEADER, HeroesUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import STATUS_CHANGED, Event
from affray.sim.core.options import DECLINE, Action, Forecast, Option
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.kit.actions import gain
from affray.sim.kit.modifiers import set_to_zero
from affray.sim.kit.reactions import SimpleReaction

_ROUNDS_RISEN: Final = 2
GLORY: Final = EffectDef("moment_of_glory")  # a point that lasts a round
RISEN: Final = EffectDef("risen", FELT_WOUNDS.as_actor(set_to_zero))


def has_heroism(unit: HeroesUnit) -> bool:
    return unit.heroism > 0 or (len(unit.effects) > 0 and unit.has(GLORY))


def spend_heroism(battle: Battle, unit: HeroesUnit) -> None:
    if unit.has(GLORY):
        battle.lift(unit, GLORY)
        return
    unit.heroism -= 1
    battle.record("resource", unit.index, "heroism", total=unit.heroism, amount=-1)


def price_of_heroism(battle: Battle, unit: HeroesUnit) -> float:
    """The worth of keeping a point: a third of a round's attacks, or for the last point a half."""
    return 0.0 if unit.has(GLORY) else best_threat(battle, unit) / (2 if unit.heroism == 1 else 3)


def _raised(margin: int) -> int:
    if margin <= -CRITICAL_STEP:
        return min(-1, margin + CRITICAL_STEP)
    return 0 if margin < 0 else margin + CRITICAL_STEP


def _forecast_raising(battle: Battle, unit: HeroesUnit, roll: Roll) -> Forecast:
    forecast = worth_of_margin(battle, roll, _raised(roll.margin))
    forecast.add(worth_of_margin(battle, roll, roll.margin), -1.0)
    forecast.chance = 1.0
    forecast.dealt -= price_of_heroism(battle, unit)
    return forecast


RAISE_RESULT: Final = SimpleReaction("raise_result", _forecast_raising, 0)


def _raise_result(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    target = roll.target.index if roll.attack is not None else -1
    if (
        roll.is_own_action
        and has_heroism(owner)
        and RAISE_RESULT.offer(battle, owner, roll, target)
    ):
        spend_heroism(battle, owner)
        roll.margin = _raised(roll.margin)


def _forecast_rising(battle: Battle, unit: HeroesUnit, wound: Event[Unit]) -> Forecast:
    preview = unit.clone()
    preview.is_risen = True
    return gain(best_threat(battle, preview))


RISE: Final = SimpleReaction("rise", _forecast_rising, 0)


def _rise(battle: Battle, owner: HeroesUnit, wound: Event[Unit]) -> None:
    if has_heroism(owner) and RISE.offer(battle, owner, wound):
        spend_heroism(battle, owner)
        owner.is_risen = wound.cancelled = True
        afflict(battle, owner, RISEN, _ROUNDS_RISEN)


def _glory(battle: Battle, owner: HeroesUnit, change: Event[Unit]) -> None:
    foe = unit_at(battle, change.actor.index)
    is_feat = foe.has_fallen() and foe.side != owner.side and foe.creature.rank >= LEADER
    if is_feat and foe.struck_by == owner.index:
        afflict(battle, owner, GLORY, 1)


HEROISM: Final = Trait(
    "heroism", RESULT.as_actor(_raise_result).called("heroism"), MORTAL_WOUND.as_actor(_rise)
).optional()
EARNS_GLORY: Final = Trait("earns_glory", STATUS_CHANGED.as_anyone(_glory))


@final
class Borrow(Action[HeroesUnit]):
    def __init__(self, perk: EffectDef) -> None:
        super().__init__("borrow_perk", 0, 0)
        self.perk = perk
        self.detail = perk.name

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        forecast = with_condition(battle, unit.side, unit, self.perk)
        forecast.dealt -= price_of_heroism(battle, unit)
        return forecast


def borrowing(perks: list[EffectDef]) -> Trait:
    """A trait by which, as a round starts, a point of Heroism buys one of these perks for it."""
    ways = [Borrow(perk) for perk in perks]

    def borrow(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
        if not (has_heroism(owner) and owner.is_fighting()):
            return
        options = [Option(DECLINE, 0), *[Option(way, 0) for way in ways]]
        option = choose(battle, owner, DETAIL, options)
        if isinstance(option.action, Borrow):
            battle.record_action(owner, option)
            spend_heroism(battle, owner)
            battle.impose(owner, option.action.perk)

    def give_back(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
        for perk in perks if owner.effects else []:
            battle.lift(owner, perk)

    # Named to come first, so that a borrowed perk can still act as the round starts.
    return Trait(
        "a borrower", ROUND_STARTS.as_actor(borrow), ROUND_ENDS.as_actor(give_back)
    ).optional()
