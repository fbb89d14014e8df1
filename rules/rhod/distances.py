"""Feet on each kind of board, and who can see and reach whom."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.hooks import SIGHT
from affray.rules.rhod.unit import RhodUnit
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.kit.senses import has_blindsight_of

FEET_A_CELL: Final = 5
FEET_BETWEEN_AREAS: Final = 30


def cells_in(board: Board, feet: int) -> int:
    return feet // (FEET_BETWEEN_AREAS if board.kind == AREAS else FEET_A_CELL)


def is_within(battle: Battle, one: RhodUnit, other: RhodUnit, feet: int) -> bool:
    return battle.board.distance(one.position, other.position) <= cells_in(battle.board, feet)


def can_see(battle: Battle, unit: RhodUnit) -> bool:
    return SIGHT.of(battle, unit, 1) > 0


def can_make_out(battle: Battle, unit: RhodUnit, other: RhodUnit) -> bool:
    return can_see(battle, unit) or has_blindsight_of(battle, unit, other)


def can_target(battle: Battle, unit: RhodUnit, target: RhodUnit, reach: int) -> bool:
    """Whether another unit, friend or foe, is within `reach` cells and line of sight."""
    return (
        target.is_active()
        and not target.is_hidden_from(unit.side)
        and battle.board.reaches(unit.position, target.position, reach)
        and can_make_out(battle, unit, target)
    )


def can_touch(battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
    return can_target(battle, unit, target, cells_in(battle.board, FEET_A_CELL))
