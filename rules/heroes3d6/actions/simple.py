"""Actions that are made from a few functions, as most of the book's are."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from affray.rules.heroes3d6.conditions import ENRAGED
from affray.rules.heroes3d6.hooks import EXPOSED, FORECAST_EXPOSURE, ForecastEvent
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import REACTIONS, signal
from affray.sim.core.options import Action, Forecast, Option
from affray.sim.core.restrictions import NO_REACTIONS
from affray.sim.kit.actions import forecast_change


def is_composed(unit: HeroesUnit) -> bool:
    """Whether a unit is not enraged. The enraged only close in and go for the kill."""
    return not (unit.effects and unit.has(ENRAGED))


def can_pay_an_rp(battle: Battle, unit: HeroesUnit) -> bool:
    """Whether a unit can pay an RP for a declared action, which may use one that is set aside."""
    if unit.is_flagged(NO_REACTIONS):
        return False
    return unit.reaction_points > 0 and REACTIONS.of(battle, unit, 1 + len(unit.plan)) > 0


@final
class SimpleAction(Action[HeroesUnit]):
    """An action with no target. `change` must work on a clone too."""

    def __init__(
        self,
        name: str,
        tags: int,
        cost: int,
        can: Callable[[Battle, HeroesUnit], bool],
        change: Callable[[Battle, HeroesUnit], None],
    ) -> None:
        super().__init__(name, tags, cost)
        self.can = can
        self.change = change
        self.exposes = False
        self.needs_composure = True
        self.comes_first = False  # before even the moves of its resolution
        # Once it is declared: the change, by its caller, to a clone of an ally that has yet to.
        self.preview_for_ally: Callable[[Battle, HeroesUnit, HeroesUnit], None] | None = None
        # What it does beyond the unit itself, and the chance that this succeeds.
        self.attempt: Callable[[Battle, HeroesUnit], bool] | None = None
        self.odds: Callable[[Battle, HeroesUnit], float] | None = None
        self.further_worth: Callable[[Battle, HeroesUnit], float] | None = None
        self.expected_rounds: Callable[[Battle, HeroesUnit], float] | None = None  # if not one

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return (is_composed(unit) or not self.needs_composure) and self.can(battle, unit)

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        if self.exposes:
            signal(EXPOSED, battle, unit)
        watches = unit.traits.watches
        self.change(battle, unit)
        if unit.traits.watches != watches:
            battle.note_watchers()
        return self.attempt is None or self.attempt(battle, unit)

    def chance(self, battle: Battle, unit: HeroesUnit, option: Option) -> float:
        return 1.0 if self.odds is None else self.odds(battle, unit)

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        self.change(battle, preview)

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        forecast = super().forecast(battle, unit, option)
        if self.expected_rounds is not None:
            forecast.taken *= self.expected_rounds(battle, unit)
        if self.exposes:
            FORECAST_EXPOSURE.ask(battle, ForecastEvent(unit, unit, forecast))
        if self.further_worth is not None:
            forecast.dealt += self.further_worth(battle, unit)
        return forecast


def with_condition(
    battle: Battle,
    side: int,
    unit: HeroesUnit,
    condition: EffectDef,
    stacks: int = 1,
    marked: HeroesUnit | None = None,
) -> Forecast:
    """What it is worth to a side that a unit gains a condition."""
    preview = unit.clone()
    if marked is None:
        preview.add_stacks(condition, stacks)
    else:
        preview.mark(condition, marked, stacks)
    return forecast_change(battle, side, unit, preview)
