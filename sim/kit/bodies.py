"""What rules ask about big bodies and fliers. Each answer is quick for one-cell walkers."""

from __future__ import annotations

from typing import final

from mypy_extensions import mypyc_attr

from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH, IN_REACH
from affray.sim.board.cells import AREAS
from affray.sim.board.sightlines import APART, RANGE_SHIFT
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit
from affray.sim.forecast.caching_rules import caches_of


def is_together(board: Board, one: int, other: int) -> bool:
    """Whether two positions share a cell or area and a height, in sight of each other."""
    return one == other or (
        board.has_layers and one >= 0 and other >= 0 and board.reaches(one, other, 0)
    )


def is_airborne(board: Board, position: int) -> bool:
    return position >= board.size and board.layer_of(position).is_airborne


def is_out_of_reach(battle: Battle, unit: Unit, target: Unit, reach: int) -> bool:
    """Whether a target flies too high for a unit, or is across a gap that no way leads over."""
    board = battle.board
    line = caches_of(battle).threats.sightlines.seen_from(board, unit.position).to(target.position)
    if line & APART != 0 and reach <= battle.rules.mechanics.adjacent < line >> RANGE_SHIFT:
        return True
    return board.has_layers and board.is_above_reach(unit.position, target.position, reach)


def level_of(board: Board, position: int) -> int:
    """The height of a body's lowest part. Among areas, the ground leaves out that of flight."""
    is_soaring = position >= board.size and board.kind == AREAS and board.altitude(position) == HIGH
    return board.ground(position).height + (board.layout.high if is_soaring else 0)


def at_best_speed(board: Board, position: int, distance: int) -> int:
    """How far a body goes over open ground, flying if that is faster, for a `distance` walked."""
    if position < board.size:
        return distance
    body = board.body_at(position)
    return distance * body.fly // body.pace if body.fly > body.pace else distance


def pace_for(board: Board, position: int, speed: int) -> int:
    """The speed that a unit's movement is counted in: its best, if its body cannot walk."""
    if speed > 0 or position < board.size or board.body_at(position).walk > 0:
        return speed
    return board.body_at(position).pace


def nearest_cell(battle: Battle, unit: Unit, position: int) -> int:
    """The cell of a body that is nearest to a unit, and of those the most directly ahead."""
    board = battle.board
    if position < board.size:
        return position
    ranked = [
        (
            int(board.span(unit.position, cell)),
            int(board.off_line(unit.position, position, cell)),
            battle.tiebreak(unit.index, cell),
            cell,
        )
        for cell in board.cells_of(position)
    ]
    return min(ranked)[3]


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Blast:
    """A blast on a target. It spreads from the cell that it strikes, not from the whole body."""

    def __init__(self, battle: Battle, attacker: Unit, target: Unit) -> None:
        self.board = battle.board
        self.position = target.position  # which gives the blast its altitude
        self.cell = nearest_cell(battle, attacker, target.position)

    def distance(self, position: int) -> int:
        distance = self.board.distance(self.position, position)
        if self.cell == self.position:
            return distance
        return max(distance, int(self.board.span(self.cell, position) >> 1))

    def sees(self, position: int) -> bool:
        is_low = self.board.altitude(self.position) <= IN_REACH and position != self.position
        return self.board.sees(self.cell if is_low else self.position, position)

    def reaches(self, position: int, radius: int) -> bool:
        return self.board.reaches(self.position, position, radius) and (
            self.cell == self.position
            or (self.distance(position) <= radius and self.sees(position))
        )
