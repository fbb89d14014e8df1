"""Finding the best few places for a shape that is aimed at a point."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.ability import Ability
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, HEX
from affray.sim.board.shapes import CUBE, Shape, cells_near, gap_squared
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit

_MOST_SOUGHT: Final = 8  # the nearest units round which points are tried
_WIDEST: Final = 6  # beyond this radius, only some of the points are tried
_EITHER_SIDE: Final = 2  # cells by which a cone or a line is tried off a unit
_MOST_KEPT: Final = 64


@final
class Placement:
    """A point, with the units that it should catch and the number that it should not."""

    def __init__(self, point: int, sought: list[int], others: int) -> None:
        self.point = point
        self.sought = sought
        self.others = others


@final
class Placements:
    """One ability's placements, kept until anyone moves: a turn asks for them many times."""

    def __init__(self, ability: Ability, shape: Shape, is_friendly: bool) -> None:
        self.ability = ability
        self.shape = shape
        self.is_friendly = is_friendly
        self._dice: object = None
        self._board: object = None
        self._state: list[int] = []
        self._found: dict[tuple[int, int], list[Placement]] = {}

    def ranked(self, battle: Battle, owner: Unit) -> list[Placement]:
        """Placements that differ in whom they catch, the likely best first."""
        known = [
            owner if unit.index == owner.index else unit
            for unit in battle.units
            if unit.is_active() and not unit.is_hidden_from(owner.side)
        ]
        state = [battle.round]
        for unit in known:
            state += [unit.index, -1 if unit is owner else unit.position]
        is_the_same = battle.dice is self._dice and battle.board is self._board
        if not (is_the_same and state == self._state) or len(self._found) >= _MOST_KEPT:
            self._dice, self._board, self._state = battle.dice, battle.board, state
            self._found = {}
        key = (owner.index, owner.position)
        if key not in self._found:
            self._found[key] = self._search(battle, owner, known)
        return self._found[key]

    def _search(self, battle: Battle, owner: Unit, known: list[Unit]) -> list[Placement]:
        board, ability, shape = battle.board, self.ability, self.shape
        # A cube's corner is further off than its side is long, where diagonals count for more.
        farthest = max(0, ability.reach) + shape.size * (2 if shape.kind == CUBE else 1) + 1
        near = [
            unit
            for unit in known
            if board.span(owner.position, unit.position) >> 1 <= farthest
            and ability.is_level_with(board, owner, unit)
            and (
                ability.may_affect(owner, unit) or (ability.zones and ability.can_hold(owner, unit))
            )
        ]
        sought = [unit for unit in near if (unit.side == owner.side) == self.is_friendly]
        best: dict[int, tuple[int, int, int]] = {}  # by the units caught, a bit for each
        for point in self._points(board, owner, sought):
            if not ability.can_aim_at(board, owner, point):
                continue
            start = shape.start(board, owner.position, point)
            caught = spread = 0
            for place, unit in enumerate(near):
                if shape.touches(board, owner.position, start, point, unit.position):
                    caught |= 1 << place
                    if (unit.side == owner.side) == self.is_friendly:
                        spread += gap_squared(board, point, unit.position)
            # The most central point is the likeliest to catch those who move first.
            rank = (spread, battle.tiebreak(owner.index, point), point)
            if caught not in best or rank < best[caught]:
                best[caught] = rank
        ranks: list[tuple[int, int, int, int]] = []
        found: dict[int, Placement] = {}
        for caught, (_, tiebreak, point) in best.items():
            units = [unit for place, unit in enumerate(near) if caught >> place & 1]
            wanted = [u.index for u in units if (u.side == owner.side) == self.is_friendly]
            if wanted:
                others = len(units) - len(wanted)
                found[point] = Placement(point, wanted, others)
                ranks.append((others - len(wanted), others, tiebreak, point))
        return [found[rank[3]] for rank in sorted(ranks)]

    def _points(self, board: Board, owner: Unit, sought: list[Unit]) -> list[int]:
        shape = self.shape
        if shape.kind == CUBE and self.ability.reach < 0 and sought:
            return shape.points_against(board, owner.position)
        gaps = {(int(board.span(owner.position, u.position)), u.position) for u in sought}
        positions = [position for _, position in sorted(gaps)[:_MOST_SOUGHT]]
        radius = shape.size // 2 if shape.kind == CUBE else shape.size
        points: set[int] = set()
        for position in positions:
            points.update(board.cells_of(position))
            if board.kind == AREAS:
                points.update(cells_near(board, position, min(radius, _WIDEST)))
            else:
                points.update(
                    _round(board, position, _EITHER_SIDE if shape.is_directed else radius)
                )
        if positions and board.kind != AREAS and (shape.is_directed or radius > _WIDEST):
            points.update(_round(board, owner.position, min(shape.size, _WIDEST)))
        return sorted(points)


def _round(board: Board, position: int, radius: int) -> list[int]:
    """The cells round a body, or an even scattering of them if there are very many."""
    if radius <= _WIDEST:
        return cells_near(board, position, radius)
    radius = min(radius, max(board.columns, len(board.cells) // board.columns))
    here = board.positions[position]
    column = here.x >> 1 if board.kind == HEX else here.x
    offsets = [radius * step // _WIDEST for step in range(-_WIDEST, _WIDEST + 1)]
    return [
        (here.y + down) * board.columns + column + across
        for down in offsets
        for across in offsets
        if 0 <= column + across < board.columns
        and 0 <= (here.y + down) * board.columns < len(board.cells)
    ]
