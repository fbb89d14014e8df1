"""The bases of actions that are aimed at one unit, and the forecasts that most actions need."""

from __future__ import annotations

from typing import TypeVar, cast

from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast, Option, TargetedAction
from affray.sim.core.units import DOWN, Unit
from affray.sim.forecast.scoring import score_change

U = TypeVar("U", bound=Unit)


class ActionOnUnit(TargetedAction[U]):
    """An action that is logged, then done to one unit. Subclass `ActionOnFoe` or `ActionOnAlly`."""

    def can_target(self, battle: Battle, unit: U, target: U) -> bool:
        """Whether a unit of the right side is a legal target."""
        raise NotImplementedError

    def perform_on(self, battle: Battle, unit: U, target: U) -> bool:
        raise NotImplementedError

    def forecast_on(self, battle: Battle, unit: U, target: U) -> Forecast:
        return Forecast()

    def perform(self, battle: Battle, unit: U, option: Option) -> bool:
        battle.record_action(unit, option)
        return self.perform_on(battle, unit, cast("U", battle.units[option.target]))

    def forecast(self, battle: Battle, unit: U, option: Option) -> Forecast:
        return self.forecast_on(battle, unit, cast("U", battle.units[option.target]))


class ActionOnFoe(ActionOnUnit[U]):
    def aim(self, battle: Battle, unit: U, target: U) -> Option | None:
        is_legal = target.side != unit.side and self.can_target(battle, unit, target)
        return Option(self, self.cost, target.index) if is_legal else None


class ActionOnAlly(ActionOnUnit[U]):
    """An action on a unit of the user's own side, which may be the user."""

    def aim(self, battle: Battle, unit: U, target: U) -> Option | None:
        is_legal = target.side == unit.side and self.can_target(battle, unit, target)
        return Option(self, self.cost, target.index) if is_legal else None


def is_fighting_ally(unit: Unit, other: Unit) -> bool:
    """Whether another unit is on the same side, and fighting."""
    return other.side == unit.side and other.index != unit.index and other.is_fighting()


def forecast_change(
    battle: Battle, side: int, before: Unit, after: Unit, chance: float = 1.0
) -> Forecast:
    """The forecast, for a side, of an action that may make a unit like its changed clone."""
    forecast = Forecast(chance)
    score_change(battle, side, before, after, chance, forecast)
    return forecast


def gain(dealt: float = 0.0, spared: float = 0.0) -> Forecast:
    """The forecast of something certain, by which a side deals more harm or is spared some."""
    forecast = Forecast()
    forecast.dealt = dealt
    forecast.taken = -spared
    return forecast


def is_anyone_down(battle: Battle) -> bool:
    """Until someone is, an action on the fallen need not look for a target."""
    for unit in battle.units:
        if unit.status == DOWN:
            return True
    return False
