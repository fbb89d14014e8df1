"""Whom an ability affects: its range, its shape and its kind of target."""

from __future__ import annotations

from typing import Final

from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH, UNDERGROUND
from affray.sim.board.cells import AREAS
from affray.sim.board.shapes import (
    BURST,
    Shape,
    cells_near,
    lies_against,
    nearest_cell,
    point_against,
)
from affray.sim.core.battle import Battle
from affray.sim.core.options import NO_POINT
from affray.sim.core.units import DOWN, Unit
from affray.sim.kit.facing import alignment

_CONE_ALIGNMENT: Final = 0.75  # 30 degrees either way


def _is_ahead(board: Board, owner: Unit, aimed: Unit, cell: int) -> bool:
    if board.kind == AREAS or owner.position in (aimed.position, cell):
        return cell == aimed.position
    return alignment(board, owner.position, aimed.position, cell) >= _CONE_ALIGNMENT


class Targeting:
    def __init__(self, targets: str) -> None:
        self.targets = targets
        # In cells or areas; -1 where it has none.
        self.reach = -1
        self.burst = -1
        self.cone = -1
        self.shape: Shape | None = None
        self.is_pointed = False  # aimed at a point
        self.is_masked = False  # its shape alone says whom it catches, and sight does not
        self.reaches_the_down = False

    def aiming_range(self) -> int:
        """How far off a unit may be to be aimed at, or -1."""
        shape = self.shape
        if self.reach >= 0 or shape is None or shape.kind == BURST:
            return self.reach
        return shape.size

    def can_aim_at(self, board: Board, owner: Unit, point: int) -> bool:
        shape = self.shape
        if shape is None or board.altitude(owner.position) == UNDERGROUND:
            return False
        if shape.is_directed:
            return board.kind != AREAS or board.span(owner.position, point) >> 1 <= shape.size
        if board.ground(point).is_solid():
            return False
        if self.reach >= 0:
            return board.reaches(owner.position, point, self.reach)
        return lies_against(board, shape, owner.position, point)

    def point_for(self, board: Board, owner: Unit, aimed: Unit) -> int:
        """The point of a shape that is aimed at a unit."""
        shape = self.shape
        if shape is None or shape.kind == BURST:
            return aimed.position if self.reach >= 0 else owner.position
        if shape.is_directed:
            return nearest_cell(board, aimed.position, owner.position)
        if self.reach >= 0:
            return nearest_cell(board, aimed.position, aimed.position)
        return point_against(board, shape, owner.position, aimed.position)

    def can_hold(self, owner: Unit, unit: Unit) -> bool:
        """Whether a unit could be in the area. Its owner is only in one placed at a range."""
        return unit.index != owner.index or (self.is_pointed and self.reach >= 0)

    def may_affect(self, owner: Unit, unit: Unit) -> bool:
        """Whether a unit is of a side that the ability affects in its area."""
        spared = "foes" if unit.side == owner.side else "allies"
        return self.targets != spared and self.can_hold(owner, unit)

    def is_level_with(self, board: Board, owner: Unit, unit: Unit) -> bool:
        """Whether a unit is neither underground, nor too far above or below for the shape."""
        if not board.has_layers or self.shape is None:
            return True
        own, other = board.altitude(owner.position), board.altitude(unit.position)
        if UNDERGROUND in (own, other):
            return False
        if (own == HIGH) == (other == HIGH):
            return True
        return board.distance(owner.position, unit.position) <= max(0, self.reach) + self.shape.size

    def covers(
        self, battle: Battle, owner: Unit, aimed: Unit, unit: Unit, point: int = NO_POINT
    ) -> bool:
        """Whether the ability affects a unit. `aimed` is its target or trigger's other party."""
        if self.targets == "self":
            return unit.index == owner.index and (unit.is_active() or self.reaches_the_down)
        if not (unit.is_active() or (unit.status == DOWN and self.reaches_the_down)):
            return False
        if not (unit.is_exposed_to(owner) and owner.is_exposed_to(unit)):
            return False
        if self.targets in ("other", "foe", "ally"):
            is_in_reach = self.reach < 0 or battle.board.reaches(
                owner.position, unit.position, self.reach
            )
            return (
                unit.index == aimed.index
                and is_in_reach
                and (self.targets == "ally" or unit.index != owner.index)
            )
        if not self.may_affect(owner, unit):
            return False
        board = battle.board
        if self.is_masked:
            return self._is_in_shape(board, owner, aimed, unit, point)
        if self.cone < 0:
            return board.reaches(self._middle(owner, aimed), unit.position, self.burst)
        if not board.reaches(owner.position, unit.position, self.cone):
            return False
        if board.has_layers and max(owner.position, aimed.position, unit.position) >= board.size:
            return self._is_in_shape(board, owner, aimed, unit, point)
        return _is_ahead(board, owner, aimed, unit.position)

    def _middle(self, owner: Unit, aimed: Unit) -> int:
        return aimed.position if self.reach >= 0 else owner.position

    def cells_in_sight(self, board: Board, owner: Unit, aimed: Unit) -> list[int]:
        """The cells in which a burst or a cone that is not masked would catch a walker."""
        middle = self._middle(owner, aimed) if self.cone < 0 else owner.position
        size = self.burst if self.cone < 0 else self.cone
        near = [
            cell
            for cell in cells_near(board, middle, size)
            if board.reaches(middle, cell, size) and not board.ground(cell).is_solid()
        ]
        shape = self.shape
        if shape is None or self.cone < 0:
            return near
        if max(owner.position, aimed.position) >= board.size:
            held = shape.cells(board, owner.position, self.point_for(board, owner, aimed))
            return [cell for cell in held if cell in near]
        return [cell for cell in near if _is_ahead(board, owner, aimed, cell)]

    def _is_in_shape(self, board: Board, owner: Unit, aimed: Unit, unit: Unit, point: int) -> bool:
        shape = self.shape
        unit = owner if unit.index == owner.index else unit  # the owner may be a preview
        point = self.point_for(board, owner, aimed) if point == NO_POINT else point
        if shape is None or point == NO_POINT or not self.is_level_with(board, owner, unit):
            return False
        start = shape.start(board, owner.position, point)
        return shape.touches(board, owner.position, start, point, unit.position)

    def affected(
        self, battle: Battle, owner: Unit, aimed: Unit, point: int = NO_POINT
    ) -> list[Unit]:
        return battle.in_fair_order(
            [unit.index for unit in battle.units if self.covers(battle, owner, aimed, unit, point)]
        )

    def cells(self, battle: Battle, owner: Unit, aimed: Unit, point: int) -> list[int]:
        point = self.point_for(battle.board, owner, aimed) if point == NO_POINT else point
        if self.shape is None or point == NO_POINT:
            return []
        return self.shape.cells(battle.board, owner.position, point)

    def centre(self, point: int) -> int:
        """The point, if the ability's pushes are away from there."""
        return point if self.reach >= 0 else NO_POINT
