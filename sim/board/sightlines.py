"""Range, sight and cover between two positions as one number, kept in flat tables."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from affray.sim.board.areas import MOST_CELLS_KEPT
from affray.sim.board.board import Board
from affray.sim.board.walks import MOST_TABULATED

# A sightline's bits, from the lowest: the origin's cover, the other's cover, sight, whether no
# way joins the two on foot, and range.
COVER_BITS: Final = 3
COVER_MASK: Final = (1 << COVER_BITS) - 1
IN_SIGHT: Final = 1 << 2 * COVER_BITS
APART: Final = IN_SIGHT << 1
RANGE_SHIFT: Final = 2 * COVER_BITS + 2
FARTHEST: Final = (1 << 10) - 1  # stands for any longer range too
SIGHTLINE_BITS: Final = RANGE_SHIFT + 10


@final
class Viewpoint:
    """The sightlines from one position, each worked out when it is first asked for."""

    def __init__(self, board: Board, origin: int, blank: vec[i32]) -> None:
        self._board = board
        self._origin: i64 = origin
        self._lines = blank[:]
        self._is_bare = board.is_bare()

    def to(self, position: i64) -> i64:
        if position >= len(self._lines) or position < 0:
            return self._look(position)
        line = i64(self._lines[position])
        if line < 0:
            line = self._look(position)
            self._lines[position] = i32(line)
        return line

    def _look(self, position: i64) -> i64:
        board, origin = self._board, self._origin
        line = i64(min(FARTHEST, board.distance(origin, position))) << RANGE_SHIFT
        if self._is_bare:
            return line | IN_SIGHT
        line |= IN_SIGHT if board.sees(origin, position) else 0
        if 0 <= origin < board.size and 0 <= position < board.size:
            line |= APART if board.regions()[origin] != board.regions()[position] else 0
        line |= board.cover_from(origin, position) << COVER_BITS
        return line | board.cover_from(position, origin)


@final
class Sightlines:
    """The viewpoints of a board, for each set of open doors. All battles share them."""

    def __init__(self, board: Board) -> None:
        self._positions = len(board.positions) if len(board.positions) <= MOST_TABULATED else 0
        self._blank = vec[i32]([-1] * self._positions)
        self._board = board.shut
        self._viewpoints: list[Viewpoint | None] = [None] * self._positions
        self._by_doors = {0: self._viewpoints}
        self._patched = board.shut  # the latest board with patches, which only one battle has
        self._past_patches = self._viewpoints
        self._kept = 0

    def seen_from(self, board: Board, origin: int) -> Viewpoint:
        if not 0 <= origin < self._positions:
            return Viewpoint(board, origin, self._blank)
        if board is not self._board:
            self._turn_to(board)
        viewpoint = self._viewpoints[origin]
        if viewpoint is None:
            viewpoint = self._viewpoints[origin] = Viewpoint(board, origin, self._blank)
            self._kept += self._positions
        return viewpoint

    def _turn_to(self, board: Board) -> None:
        self._board = board
        if self._kept >= 2 * MOST_CELLS_KEPT:
            self._by_doors.clear()
            self._kept = 0
        if board.patches:
            if board is not self._patched:
                self._patched = board
                self._past_patches = [None] * self._positions
            self._viewpoints = self._past_patches
        else:
            if board.opened not in self._by_doors:
                self._by_doors[board.opened] = [None] * self._positions
                self._kept += self._positions
            self._viewpoints = self._by_doors[board.opened]
