"""Every step of a board with its cost to one system, as flat tables for path searches."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, STEP, UNREACHABLE

_BARRED: Final = 1 << 40


@final
class Steps:
    """A board's steps, doors included. A cell's run from `first[cell]` to `first[cell + 1]`."""

    def __init__(
        self, board: Board, step_cost: Callable[[int, int], int], door_detour: int
    ) -> None:
        self.first = vec[i64]([0])
        self.onward = vec[i64]()
        self.costs = vec[i64]()
        self.cheapest: i64 = UNREACHABLE  # no step costs less for each half cell of its span
        for cell in range(len(board.cells)):
            for onward in board.ways_from(cell):
                cost: i64 = step_cost(cell, onward)
                self.onward = append(self.onward, onward)
                self.costs = append(self.costs, cost)
                span = i64(STEP) if board.kind == AREAS else board.span(cell, onward)
                self.cheapest = min(self.cheapest, cost // span)
            self.first = append(self.first, len(self.onward))
        # A search pays one of these two: a shut door is a detour in one, and a wall in the other.
        self.costs_opening = self.costs[:] if board.has_doors else self.costs
        self.costs_walking = self.costs[:] if board.has_doors else self.costs
        self._door_detour: i64 = door_detour
        self._opened = board.opened
        for door in range(len(board.layout.doors)):
            self._price_door(board, door)

    def price_doors(self, board: Board) -> None:
        """Update the cost of each doorway to its state on this board."""
        changed = board.opened ^ self._opened
        self._opened = board.opened
        while changed != 0:
            door = changed.bit_length() - 1
            self._price_door(board, door)
            changed ^= 1 << door

    def _price_door(self, board: Board, door: int) -> None:
        is_open = board.is_open(door)
        for one, other in board.layout.doors[door]:
            self._price_doorway(one, other, is_open)
            self._price_doorway(other, one, is_open)

    def _price_doorway(self, cell: i64, onward: i64, is_open: bool) -> None:
        for step in range(self.first[cell], self.first[cell + 1]):
            if self.onward[step] == onward:
                cost = self.costs[step]
                self.costs_opening[step] = cost if is_open else cost + self._door_detour
                self.costs_walking[step] = cost if is_open else i64(_BARRED)
