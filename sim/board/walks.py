"""How far it is to go from one position to each cell, round walls and whatever the units do."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from affray.sim.board.areas import MOST_CELLS_KEPT
from affray.sim.board.board import Board
from affray.sim.board.bodies import UNDERGROUND
from affray.sim.board.cells import AREAS, STEP, UNREACHABLE
from affray.sim.board.guides import NO_WAY, Guide
from affray.sim.board.steps import Steps

MOST_TABULATED: Final = 2_500  # positions, for a table of every pair


@final
class Walk:
    """The way from one position to each cell, in cells or areas. Shut doors count as open."""

    def __init__(self, lengths: vec[i32], detours: vec[i32]) -> None:
        self.lengths = lengths
        self.detours = detours  # beyond the straight line


@final
class Walks:
    """A `Walk` for each position that is asked about. All battles share them."""

    def __init__(self, board: Board, steps: Steps, area_cost: int) -> None:
        self._board = board.shut
        self._steps = steps
        self._a_cell: i64 = steps.scale * (area_cost if board.kind == AREAS else STEP)
        is_open = board.kind != AREAS and board.grounds == 1 and not board.has_thin_walls
        self._is_straight = is_open or board.size > MOST_TABULATED
        self._known: list[Walk | None] = [None] * (0 if self._is_straight else len(board.positions))
        self._kept = 0

    def starting_at(self, position: int) -> Walk | None:
        """None means that the straight line must do: the board is open, or very large."""
        if self._is_straight:
            return None
        walk = self._known[position]
        if walk is None:
            if self._kept >= MOST_CELLS_KEPT:
                self._known = [None] * len(self._known)
                self._kept = 0
            walk = self._known[position] = self._measure(position)
            self._kept += self._board.size
        return walk

    def _measure(self, origin: int) -> Walk:
        board = self._board
        body = board.body_at(origin)
        costs = Guide(self._steps, len(board.positions), [origin]).costs
        # A flier's steps are priced against its walking speed.
        fastest: i64 = max(1, max(body.pace, body.fly))
        a_cell = self._a_cell * i64(max(1, body.pace))
        lengths = vec[i32]([UNREACHABLE] * board.size)
        for altitude in body.altitudes():
            first: i64 = body.firsts[altitude]
            for corner in range(i64(0) if altitude == UNDERGROUND else board.size):
                cost = costs[first + corner]
                if cost < NO_WAY:
                    length = i32(min(i64(UNREACHABLE), cost * fastest // a_cell))
                    lengths[corner] = min(lengths[corner], length)
        if body.footprint > 1:
            lengths = self._spread_over_bodies(lengths, body.firsts[0])
        detours = lengths[:]
        for cell in range(board.size):
            if lengths[cell] < UNREACHABLE:
                detours[cell] = max(i32(0), lengths[cell] - i32(board.span(origin, cell) >> 1))
        return Walk(lengths, detours)

    def _spread_over_bodies(self, lengths: vec[i32], first: int) -> vec[i32]:
        """Lengths to the cells that a big body covers or touches, from those of its corner."""
        board = self._board
        spread = lengths[:]
        for corner in range(board.size):
            if lengths[corner] < UNREACHABLE:
                for cell in board.cells_of(first + corner):
                    spread[cell] = min(spread[cell], lengths[corner])
                    for beside in board.cells[cell].touching:
                        spread[beside] = min(spread[beside], lengths[corner] + 1)
        return spread
