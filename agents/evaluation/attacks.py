"""Scoring the attacks that a unit could make on one foe in the rest of its turn."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from affray.agents.evaluation.profile import UNTRIED
from affray.agents.evaluation.valuation import Valuation
from affray.sim.core.options import Action, Forecast, Option, full_forecast
from affray.sim.core.units import Unit

# Of the worth of a free hindrance. It should follow the choice of a target, not make it.
_IN_PASSING: Final = 0.15
_MOST_PLANNED: Final = 4  # attacks that differ from one to the next
_OUTCLASSED: Final = 0.45  # of a legal attack's worth in the probes


@final
@mypyc_attr(acyclic=True)
class Strike:
    """An attack that could come first, and what could follow it. `rest` is None if it repeats."""

    def __init__(
        self, option: Option, worth: float, forecast: Forecast, rest: Sequence | None
    ) -> None:
        self.option = option
        self.worth = worth
        self.forecast = forecast
        self.finish = forecast.finish
        self.rest = rest


@final
@mypyc_attr(acyclic=True)
class Sequence:
    """The attacks on one foe. `worths` has the most that they bring, by action points."""

    def __init__(self, points: int) -> None:
        self.worths = vec[float]([0.0] * (points + 1))
        self.strikes: list[Strike] = []

    def worth(self, points: i64) -> float:
        most = len(self.worths) - 1
        return self.worths[points if points < most else most]

    def after(self, strike: Strike) -> Sequence:
        return self if strike.rest is None else strike.rest

    def starting_with(self, strike: Strike, points: int) -> float:
        return strike.worth + self.after(strike).worth(points - strike.option.cost)

    def add(self, strike: Strike) -> None:
        self.strikes.append(strike)
        for points in range(strike.option.cost, len(self.worths)):
            self.worths[points] = max(self.worths[points], self.starting_with(strike, points))


NO_ATTACKS: Final = Sequence(0)


def attack_sequence(
    view: Valuation, striker: Unit, foe: Unit, tries_all: bool, depth: int = 1
) -> Sequence:
    """Unless it `tries_all`, it passes over attacks that a legal one outclassed in the probes."""
    battle = view.battle
    points = striker.action_points
    sequence = NO_ATTACKS
    if not striker.may_target(foe):
        return sequence
    least = 0.0
    for rated in view.matchup(foe).attacks:
        action = rated.action
        if action.cost > points or (rated.best_case < least and rated.best_case != UNTRIED):
            continue
        option = action.aim(battle, striker, foe) if action.is_available(battle, striker) else None
        if option is None:
            continue
        forecast = full_forecast(battle, striker, option)
        if forecast.chance == 0.0 and forecast.harm == 0.0:
            continue
        worth = view.value(option, forecast, True)
        if worth > 0.0 and not tries_all:
            least = max(least, _OUTCLASSED * rated.best_case)
        if sequence is NO_ATTACKS:
            sequence = Sequence(points)
        rest: Sequence | None = None
        if option.cost == 0 and (depth > 1 or forecast.harm > 0.0):
            rest = None if action.is_repeatable else NO_ATTACKS
        elif not action.is_repeatable:
            rest = _what_follows(view, striker, foe, action, option, tries_all, depth)
        if option.cost == 0 and forecast.harm == 0.0:
            worth = worth_in_passing(worth, depth == 1)
        sequence.add(Strike(option, worth, forecast, rest))
    return sequence


def worth_in_passing(worth: float, is_first: bool) -> float:
    """That of a free hindrance, which had better come before the attacks."""
    return _IN_PASSING * worth * (1.001 if is_first else 1.0)


def _what_follows(
    view: Valuation,
    striker: Unit,
    foe: Unit,
    action: Action[Any],
    option: Option,
    tries_all: bool,
    depth: int,
) -> Sequence:
    left = striker.action_points - option.cost
    if left < view.profile.cheapest_attack or depth == _MOST_PLANNED:
        return NO_ATTACKS
    later = striker.clone()
    later.action_points = left
    action.apply_preview(view.battle, later, option)
    return attack_sequence(view, later, foe, tries_all, depth + 1)
