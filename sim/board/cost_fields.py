"""The cost from every cell to within reach of a target, as it would be with no units in the way.

A field is the exact heuristic for a path search, so it changes no route: it only spares the search.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.guides import least_costs
from affray.sim.board.steps import Steps
from affray.sim.board.walks import MOST_TABULATED

_CELLS_A_REQUEST: Final = 32  # a search saves about as long as so many cells take to fill
_MOST_FOR_A_TARGET: Final = 12
_MOST_CELLS_KEPT: Final = 2_000_000


@final
class CostField:
    def __init__(self, opened: int, reach: int, gap: int) -> None:
        self.opened = opened
        self.reach = reach
        self.gap = gap
        self.requests: i64 = 0
        self.costs = vec[i64]()  # empty until it is filled


@final
class CostFields:
    """The fields of one board, for units of one cell. All battles share them."""

    def __init__(self, board: Board, steps: Steps) -> None:
        self._steps = steps
        self._size: i64 = board.size
        is_kept = board.size <= MOST_TABULATED and not board.has_layers
        self._by_target: list[list[CostField]] = [[] for _ in range(board.size if is_kept else 0)]
        self._kept: i64 = 0
        # The steps into each cell, laid out as `Steps` lays out those from it.
        self._first = vec[i64]()
        self._inward = vec[i64]()
        self._origins = vec[i64]()

    def request(self, board: Board, target: int, reach: int, gap: int) -> CostField | None:
        """The field for a goal, if it is filled or has been asked for often enough to fill."""
        if not 0 <= target < len(self._by_target) or board.patches:
            return None
        fields = self._by_target[target]
        for field in fields:
            if field.reach == reach and field.gap == gap and field.opened == board.opened:
                field.requests += 1
                is_due = field.requests * _CELLS_A_REQUEST >= self._size
                has_room = len(field.costs) > 0 or self._kept < _MOST_CELLS_KEPT
                return field if is_due and has_room else None
        if len(fields) < _MOST_FOR_A_TARGET:
            fields.append(CostField(board.opened, reach, gap))
        return None

    def fill(self, field: CostField, goals: list[int]) -> None:
        """Search backwards from the goals. `Steps` must be priced for the field's doors."""
        if len(self._first) == 0:
            self._reverse_steps()
        costs = self._steps.costs_opening
        prices = vec[i64]([costs[step] for step in self._inward])
        field.costs = least_costs(self._first, self._origins, prices, self._size, goals)
        self._kept += self._size

    def _reverse_steps(self) -> None:
        steps = self._steps
        into: list[list[tuple[int, int]]] = [[] for _ in range(self._size)]
        for cell in range(self._size):
            for step in range(steps.first[cell], steps.first[cell + 1]):
                into[steps.onward[step]].append((int(step), int(cell)))
        self._first = append(self._first, 0)
        for ways in into:
            for way in ways:
                self._inward = append(self._inward, way[0])
                self._origins = append(self._origins, way[1])
            self._first = append(self._first, len(self._inward))
