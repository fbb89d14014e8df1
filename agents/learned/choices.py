"""A decision with its options' forecasts, ready to be written as rows of features."""

from __future__ import annotations

from typing import Any, Final, final

from librt.strings import BytesWriter, write_i32_le
from librt.vecs import vec
from mypy_extensions import i32, mypyc_attr

from affray.agents.learned.columns import write_row
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.option_rows import IS_MORE, IS_OPEN, OPTION, option_row
from affray.agents.learned.situation import set_kind, situation_row
from affray.agents.learned.unit_rows import UNIT, position_of, unit_row
from affray.sim.core.decisions import TARGET, Decision
from affray.sim.core.options import ANYWHERE, Action, Forecast, Option
from affray.sim.core.units import NOBODY

_FIRST_BUDGET: Final = 16  # in half cells
_ROUNDING: Final = 1e-9
_WORD: Final = 4  # bytes


@final
@mypyc_attr(acyclic=True)
class Candidate:
    """An option with its forecast. An open one stands for the best of its `follow_ups`."""

    def __init__(self, option: Option, forecast: Forecast, follow_ups: list[Candidate]) -> None:
        self.option = option
        self.forecast = forecast
        self.follow_ups = follow_ups
        self.best: Candidate | None = None
        self._row = vec[float]()
        for each in follow_ups:
            if self.best is None or each.forecast.worth() > self.forecast.worth() + _ROUNDING:
                self.best = each
                self.forecast = each.forecast

    def row(self, context: FeatureContext) -> vec[float]:
        if len(self._row) == 0:
            if self.best is None:
                self._row = option_row(context, self.option, self.forecast)
            else:
                self._row = self.best.row(context)[:]
                self._row[IS_OPEN] = 1.0
        return self._row

    def meant(self) -> Option:
        return self.option if self.best is None else self.best.option


_NONE: Final[list[Candidate]] = []


def candidate_for(decision: Decision, option: Option) -> Candidate:
    return Candidate(option, decision.forecast(option), _NONE)


def candidates_of(decision: Decision, every_cell: bool) -> list[Candidate]:
    found: list[Candidate] = []
    options = decision.options()
    for option in options + _unlisted_moves(decision) if every_cell else options:
        if not option.is_open:
            found.append(candidate_for(decision, option))
            continue
        ways = decision.follow_ups(option)
        if every_cell and option.action.tags & ANYWHERE:
            ways = ways + _other_cells(decision, option.action, ways)
        if ways:
            follow_ups = [candidate_for(decision, way) for way in ways]
            found.append(Candidate(option, follow_ups[0].forecast, follow_ups))
    return found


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


@final
class DecisionStep:
    """One step of a decision: what to do, or after `narrowed`, whom or where."""

    def __init__(
        self, context: FeatureContext, situation: vec[float], candidates: list[Candidate]
    ) -> None:
        self.context = context
        self.kind = context.decision.kind
        self.situation = situation
        self.candidates = candidates
        self._units = b""

    def narrowed(self, candidates: list[Candidate], kind: str = TARGET) -> DecisionStep:
        step = DecisionStep(self.context, self.situation[:], candidates)
        step.kind = kind
        step._units = self._units
        set_kind(step.situation, kind)
        return step

    def unit_rows(self) -> bytes:
        if not self._units:
            writer = BytesWriter()
            for unit in self.context.battle.units:
                write_row(writer, unit_row(self.context, unit))
            self._units = writer.getvalue()
        return self._units

    def shown(self, rows: int) -> int:
        """How many candidates fit in so many rows. If not all, the last row leads to the rest."""
        return len(self.candidates) if len(self.candidates) <= rows else rows - 1

    def pack(self, units: int, rows: int) -> bytes:
        """The padded observation: the situation, units, options, their targets and the mask."""
        writer = BytesWriter()
        write_row(writer, self.situation)
        writer.write(self.unit_rows())
        _pad(writer, _WORD * len(UNIT.names) * (units - len(self.context.battle.units)))
        shown = self.candidates[: self.shown(rows)]
        for candidate in shown:
            write_row(writer, candidate.row(self.context))
        legal = min(rows, len(self.candidates))
        if legal > len(shown):
            more = OPTION.blank()
            more[IS_MORE] = 1.0
            write_row(writer, more)
        _pad(writer, _WORD * len(OPTION.names) * (rows - legal))
        for place in range(rows):
            write_i32_le(writer, i32(shown[place].meant().target if place < len(shown) else NOBODY))
        for place in range(rows):
            writer.append(1 if place < legal else 0)
        return writer.getvalue()

    def unit_cells(self) -> list[int]:
        battle = self.context.battle
        return [battle.board.cell_of(position_of(self.context, unit)) for unit in battle.units]


_zeros: Final[dict[int, bytes]] = {}


def _pad(writer: BytesWriter, size: int) -> None:
    zeros = _zeros.get(size)
    if zeros is None:
        zeros = bytes(size)
        if size < 1 << 16:
            _zeros[size] = zeros
    writer.write(zeros)


def step_for(decision: Decision, every_cell: bool = False) -> DecisionStep:
    context = FeatureContext(decision)
    return DecisionStep(context, situation_row(context), candidates_of(decision, every_cell))


def place_of(option: Option, candidates: list[Candidate]) -> int:
    """The index of the candidate that does the same, or -1: agents may choose unlisted options."""
    for place, candidate in enumerate(candidates):
        other = candidate.option
        is_same_way = other.route == option.route and (
            len(option.route) > 0 or other.detail == option.detail
        )
        if other is option or (
            other.action is option.action
            and (other.target, other.amount, other.cost, other.point)
            == (option.target, option.amount, option.cost, option.point)
            and other.is_open == option.is_open
            and is_same_way
        ):
            return place
    return -1
