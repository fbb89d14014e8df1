"""A decision with its options' forecasts, ready to be written as rows of features."""

from __future__ import annotations

from typing import Any, Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import mypyc_attr

from affray.agents.evaluation.attacks import Strike
from affray.agents.learned.columns import write_row
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.option_rows import IS_OPEN, option_row
from affray.sim.core.decisions import Decision
from affray.sim.core.options import ANYWHERE, Action, Forecast, Option

_FIRST_BUDGET: Final = 16  # in half cells
_ROUNDING: Final = 1e-9
_NO_STRIKES: Final[list[Strike]] = []
_NO_FORECAST: Final = Forecast(0.0)


@final
@mypyc_attr(acyclic=True)
class Candidate:
    """An option with its forecast. An open one stands for the best of its `follow_ups`.

    One that `is_pending` has yet to find them, and stands for the `best` that is known, if any.
    """

    def __init__(self, option: Option, forecast: Forecast, follow_ups: list[Candidate]) -> None:
        self.option = option
        self.forecast = forecast
        self.follow_ups = follow_ups
        self.best: Candidate | None = None
        self.is_pending = False
        self._row = vec[float]()
        for each in follow_ups:
            self.consider(each)

    def consider(self, follow_up: Candidate) -> None:
        if self.best is None or follow_up.forecast.worth() > self.forecast.worth() + _ROUNDING:
            self.best = follow_up
            self.forecast = follow_up.forecast

    def row(self, context: FeatureContext) -> vec[float]:
        if len(self._row) == 0:
            if self.best is None:
                self._row = option_row(context, self.option, self.forecast)
            else:
                self._row = self.best.row(context)[:]
            if self.is_pending or self.best is not None:
                self._row[IS_OPEN] = 1.0
        return self._row

    def write_to(self, writer: BytesWriter, context: FeatureContext) -> None:
        """Write the row, and free it while it is still in the processor's cache."""
        write_row(writer, self.row(context))
        self._row = vec[float]()

    def meant(self) -> Option:
        return self.option if self.best is None else self.best.option


_NONE: Final[list[Candidate]] = []


def candidate_for(decision: Decision, option: Option) -> Candidate:
    return Candidate(option, decision.forecast(option), _NONE)


def candidates_of(
    decision: Decision, every_cell: bool, known: list[Strike] = _NO_STRIKES, is_lazy: bool = False
) -> list[Candidate]:
    """The `known` attacks are not forecast again. If it `is_lazy`, open options are pending."""
    found: list[Candidate] = []
    for option in decision.options():
        if not option.is_open:
            found.append(candidate_for(decision, option))
        elif is_lazy:
            found.append(_pending(option, known))
        else:
            _add_with_follow_ups(found, decision, option, every_cell, known)
    if every_cell:
        for option in _unlisted_moves(decision):  # only their follow-ups tell if they are legal
            _add_with_follow_ups(found, decision, option, True, known)
    return found


def _pending(option: Option, known: list[Strike]) -> Candidate:
    candidate = Candidate(option, _NO_FORECAST, _NONE)
    candidate.is_pending = True
    for strike in known:
        if strike.option.action is option.action:
            candidate.consider(Candidate(strike.option, strike.forecast, _NONE))
    return candidate


def _add_with_follow_ups(
    found: list[Candidate],
    decision: Decision,
    option: Option,
    every_cell: bool,
    known: list[Strike],
) -> None:
    ways = ways_of(decision, option, every_cell)
    if ways:
        follow_ups = [recalled(decision, way, known) for way in ways]
        found.append(Candidate(option, follow_ups[0].forecast, follow_ups))


def ways_of(decision: Decision, option: Option, every_cell: bool) -> list[Option]:
    """An open option's follow-ups, which may include a move to every cell."""
    ways = decision.follow_ups(option)
    if every_cell and option.action.tags & ANYWHERE:
        return ways + _other_cells(decision, option.action, ways)
    return ways


def recalled(decision: Decision, option: Option, known: list[Strike]) -> Candidate:
    """`candidate_for`, with the forecast of a known attack if it is the same."""
    for strike in known:
        other = strike.option
        if _does_the_same(other, option) and other.detail == option.detail:
            return Candidate(option, strike.forecast, _NONE)
    return candidate_for(decision, option)


def _unlisted_moves(decision: Decision) -> list[Option]:
    """The moves with no destination that matters, which may still reach other cells."""
    listed = [option.action for option in decision.options()]
    found: list[Option] = []
    for action in decision.menu:
        if action.tags & ANYWHERE and action not in listed and decision.is_usable(action):
            found.append(Option(action, action.cost))
            found[-1].is_open = True
    return found


def _other_cells(decision: Decision, move: Action[Any], listed: list[Option]) -> list[Option]:
    """Options for a move's unlisted cells, by a search that widens until well past its range."""
    battle = decision.battle
    unit = decision.unit
    router = battle.router
    taken = {option.route[-1] for option in listed if option.route}
    budget = _FIRST_BUDGET
    for onward in battle.board.positions[unit.position].neighbours:
        budget = max(budget, 2 * router.cost_along(battle, unit.position, [onward]))
    while True:
        ranked = sorted(
            [(int(router.spent(cell)), int(cell)) for cell in router.survey(battle, unit, budget)]
        )
        costs = [cost for cost, _ in ranked]
        cells = [cell for _, cell in ranked]
        routes = [router.surveyed_route(battle, unit, cell) for cell in cells]
        found: list[Option] = []
        farthest = 0
        for place, route in enumerate(routes):
            option = move.along(battle, unit, route)
            if option is not None and option.route and option.route[-1] == cells[place]:
                farthest = costs[place]
                if cells[place] not in taken:
                    found.append(option)
        if 2 * farthest <= budget:
            break
        budget *= 2
    for each in found:
        decision.offer(each)
    return found


def place_of(option: Option, candidates: list[Candidate]) -> int:
    """The index of the candidate that does the same, or -1: agents may choose unlisted options."""
    for place, candidate in enumerate(candidates):
        if candidate.option is option or _does_the_same(candidate.option, option):
            return place
    return -1


def _does_the_same(one: Option, other: Option) -> bool:
    return (
        one.action is other.action
        and one.target == other.target
        and one.amount == other.amount
        and one.cost == other.cost
        and one.point == other.point
        and one.is_open == other.is_open
        and one.route == other.route
        and (len(one.route) > 0 or one.detail == other.detail)
    )
