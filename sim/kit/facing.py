"""Which way a unit faces: one of eight ways on squares, or one of six corners on hexes."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.cells import HEX
from affray.sim.core.battle import Battle
from affray.sim.core.log import NO_FACES
from affray.sim.core.units import Unit

FRONT: Final = 0
FLANK: Final = 1
REAR: Final = 2

# By facing, a way across and then down.
_ON_SQUARES: Final = vec[i64]([1, 0, 1, 1, 0, 1, -1, 1, -1, 0, -1, -1, 0, -1, 1, -1])
_ON_HEXES: Final = vec[i64]([3, 1, 0, 2, -3, 1, -3, -1, 0, -2, 3, -1])


def alignment(board: Board, origin: int, aim: int, cell: int) -> float:
    """The squared cosine between the ways to two cells, negative past a right angle."""
    return _along(board, origin, board.across(origin, aim), board.down(origin, aim), cell)


def _with_facing(board: Board, origin: i64, facing: i64, cell: i64) -> float:
    ways = _ON_HEXES if board.kind == HEX else _ON_SQUARES
    return _along(board, origin, ways[2 * facing], ways[2 * facing + 1], cell)


def _along(board: Board, origin: i64, ahead_x: i64, ahead_y: i64, cell: i64) -> float:
    x = board.across(origin, cell)
    y = board.down(origin, cell)
    squash = i64(3) if board.kind == HEX else i64(1)  # a row of hexes is root 3 half columns tall
    dot = x * ahead_x + squash * y * ahead_y
    lengths = (x * x + squash * y * y) * (ahead_x * ahead_x + squash * ahead_y * ahead_y)
    return 1.0 if lengths == 0 else float(dot * dot if dot > 0 else -dot * dot) / float(lengths)


def arc(board: Board, origin: int, facing: int, cell: int) -> int:
    """The arc that a cell is in: the front up to 60 degrees either way, the flanks up to 120."""
    squared_cosine = _with_facing(board, origin, facing, cell)
    return FRONT if squared_cosine >= 0.25 else FLANK if squared_cosine >= -0.25 else REAR


def facing_towards(battle: Battle, unit: Unit, cell: int) -> int:
    """The facing that points most nearly at a cell; of two, either at random."""
    best = 0
    most = -2.0
    for facing in range(6 if battle.board.kind == HEX else 8):
        squared_cosine = _with_facing(battle.board, unit.position, facing, cell)
        if squared_cosine > most or (
            squared_cosine == most
            and battle.tiebreak(unit.index, facing) < battle.tiebreak(unit.index, best)
        ):
            best = facing
            most = squared_cosine
    return best


def record_facing(battle: Battle, unit: Unit, facing: int) -> None:
    """Log a facing in degrees, clockwise from the way along a row."""
    degrees = 30 + 60 * facing if battle.board.kind == HEX else 45 * facing
    battle.record("facing", unit.index, amount=degrees, faces=NO_FACES)
