"""What a board offers: a few places worth trying round each position, room, and chokepoints.

None of it depends on units or doors, so all battles share it.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH
from affray.sim.board.cells import AREAS, HEX, NO_COVER, UNREACHABLE
from affray.sim.board.walks import Walk, Walks

_MOST_KEPT: Final = 50_000
_FARTHEST: Final = 16  # cells: a longer move is tried only so far
_FEW: Final = 12  # so many places or fewer are all tried
_MOST_FEATURES: Final = 6
_ROOM: Final = 6  # in cells
_WAY_ROUND: Final = 9  # steps: a shorter way round makes a cell no chokepoint
_ON_SQUARES: Final = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
# As `Board.across` and `Board.down` count, in which a row of hexes is three half columns' worth.
_ON_HEXES: Final = [(2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3)]


@final
class Candidates:
    """Positions, each with the length of the way there."""

    def __init__(self, found: dict[int, int]) -> None:
        self.positions = vec[i64](list(found))
        self.lengths = vec[i64](list(found.values()))


@final
class Chokepoint:
    """A cell that parts those next to it into groups, with no short way between them."""

    def __init__(self, groups: list[list[int]]) -> None:
        self.groups = groups

    def side_of(self, walk: Walk) -> int:
        """The group that a walk comes to first."""
        nearest: i64 = UNREACHABLE
        side = 0
        for number, group in enumerate(self.groups):
            for cell in group:
                if i64(walk.lengths[cell]) < nearest:
                    nearest, side = i64(walk.lengths[cell]), number
        return side


@final
class Places:
    def __init__(self, board: Board, walks: Walks) -> None:
        self._board = board.shut
        self._walks = walks
        self._candidates: dict[int, Candidates] = {}
        self._gates: dict[int, Candidates] = {}
        self._room = vec[float]([-1.0] * board.size)
        self._chokepoints: dict[int, Chokepoint | None] = {}
        self.has_walls = board.kind != AREAS and (
            board.has_thin_walls or any(ground.blocked for ground in board.layout.grounds)
        )

    def _within(self, position: int, budget: int) -> dict[int, int]:
        """The positions of one body and altitude within a walk, each with its length."""
        board = self._board
        walk = self._walks.starting_at(position)
        first = board.layer_of(position).first
        cells = (
            list(range(board.size))
            if board.kind == AREAS
            else [int(cell) for cell in board.cells_within(board.cell_of(position), budget)]
        )
        found: dict[int, int] = {}
        for cell in cells:
            length = int(board.step_span(position, cell) >> 1)
            length = length if walk is None else max(length, int(walk.lengths[cell]))
            if length <= budget and first + cell != position and board.fits(first + cell):
                found[first + cell] = length
        return found

    def candidates(self, position: int, budget: int) -> Candidates:
        """Where a move of up to so many cells might end: far in each direction, or in shelter."""
        budget = min(budget, _FARTHEST)
        key = position * (_FARTHEST + 1) + budget
        known = self._candidates.get(key)
        if known is None:
            if len(self._candidates) >= _MOST_KEPT:
                self._candidates.clear()
            known = self._candidates[key] = Candidates(self._choose(position, budget))
        return known

    def _choose(self, position: int, budget: int) -> dict[int, int]:
        board = self._board
        within = self._within(position, budget)
        chosen = within
        if len(within) > _FEW and board.kind != AREAS:
            picks = self._outermost(position, within, budget)
            picks += self._outermost(position, within, (budget + 1) // 2)
            picks += _nearest_few(
                {p: n for p, n in within.items() if self._is_shelter(position, p)}
            )
            chosen = {pick: within[pick] for pick in sorted(picks)}
        if board.body_at(position).fly > 0 and board.altitude(position) != HIGH:
            above = board.at_altitude(position, HIGH)
            if board.fits(above):
                chosen[above] = 1
        return chosen

    def _outermost(self, position: int, within: dict[int, int], budget: int) -> list[int]:
        """The furthest in each direction. All that tie are kept, so that none is favoured."""
        board = self._board
        picks: list[int] = []
        near = vec[i64]([each for each, length in within.items() if length <= budget])
        acrosses = vec[i64]([board.across(position, each) for each in near])
        downs = vec[i64]([board.down(position, each) for each in near])
        squash: i64 = 3 if board.kind == HEX else 1
        for direction in _ON_HEXES if board.kind == HEX else _ON_SQUARES:
            x, y = i64(direction[0]), i64(direction[1])
            best: list[int] = []
            most: i64 = 1
            for n in range(len(near)):
                aside = y * acrosses[n] - squash * x * downs[n]
                rank = ((x * acrosses[n] + y * downs[n]) << 16) - max(aside, -aside)
                if rank > most:
                    best, most = [], rank
                if rank == most:
                    best.append(near[n])
            picks += best
        return picks

    def _is_shelter(self, position: int, place: int) -> bool:
        board = self._board
        ground = board.ground(place)
        return (
            ground.cover > NO_COVER
            or board.positions[place].is_by_cover
            or ground.height > board.ground(position).height
        )

    def room(self, position: int) -> float:
        """The share of a unit's surroundings into which it could move: little, in a corner."""
        board = self._board
        cell = board.cell_of(position)
        if self._room[cell] < 0.0:
            if board.kind == AREAS:
                self._room[cell] = min(1.0, len(board.ways_from(cell)) / 3.0)
            else:
                most = 3 * _ROOM * (_ROOM + 1) if board.kind == HEX else 4 * _ROOM * (_ROOM + 1)
                self._room[cell] = len(self._within(cell, _ROOM)) / most
        return self._room[cell]

    def gates(self, position: int) -> Candidates:
        """The nearest chokepoints, for a unit of one cell."""
        if position not in self._gates:
            within = self._within(position, _FARTHEST // 2)
            found = {p: n for p, n in within.items() if self.chokepoint(p) is not None}
            self._gates[position] = Candidates({p: found[p] for p in _nearest_few(found)})
        return self._gates[position]

    def chokepoint(self, position: int) -> Chokepoint | None:
        if position not in self._chokepoints:
            groups = self._groups(position, 1) if position < self._board.size else []
            groups = self._groups(position, _WAY_ROUND) if len(groups) > 1 else groups
            self._chokepoints[position] = Chokepoint(groups) if len(groups) > 1 else None
        return self._chokepoints[position]

    def _groups(self, cell: int, most_steps: int) -> list[list[int]]:
        """The cells from which one could be struck, grouped if they are within so many steps."""
        board = self._board
        left = board.ways_from(cell)
        if most_steps > 1:  # a blow may go past a corner that a step cannot
            near = [int(each) for each in board.cells_within(cell, 1) if each != cell]
            left = left + [
                each
                for each in near
                if each not in left and board.fits(each) and board.reaches(each, cell, 1)
            ]
        groups: list[list[int]] = []
        while left:
            group, left = left[:1], left[1:]
            for member in group:
                reached = front = {member}
                for _ in range(most_steps):
                    front = {onward for each in front for onward in board.ways_from(each)}
                    front -= reached | {cell}
                    reached = reached | front
                    if all(each in reached for each in left):
                        break
                group += [each for each in left if each in reached]
                left = [each for each in left if each not in reached]
            groups.append(group)
        return groups


def _nearest_few(lengths: dict[int, int]) -> list[int]:
    """The few nearest positions, and any that tie with the last."""
    farthest = sorted(lengths.values())[:_MOST_FEATURES]
    return [position for position, length in lengths.items() if length <= farthest[-1]]
