"""Feet on each kind of board, and who can see and reach whom."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.hooks import SIGHT
from affray.rules.rhod.unit import Fighter
from affray.sim.board.board import AREAS, Board
from affray.sim.core.battle import Battle

FEET_A_CELL: Final = 5
FEET_BETWEEN_AREAS: Final = 30


def cells_in(board: Board, feet: int) -> int:
    return feet // (FEET_BETWEEN_AREAS if board.kind == AREAS else FEET_A_CELL)


def is_within(battle: Battle, one: Fighter, other: Fighter, feet: int) -> bool:
    return battle.board.distance(one.cell, other.cell) <= cells_in(battle.board, feet)


def can_see(battle: Battle, fighter: Fighter) -> bool:
    return SIGHT.of(battle, fighter, 1) > 0


def can_target(battle: Battle, fighter: Fighter, target: Fighter, reach: int) -> bool:
    """Whether another unit, friend or foe, is within `reach` cells and line of sight."""
    return (
        target.is_active()
        and not target.is_hidden_from(fighter.side)
        and battle.board.reaches(fighter.cell, target.cell, reach)
        and can_see(battle, fighter)
    )


def can_touch(battle: Battle, fighter: Fighter, target: Fighter) -> bool:
    return can_target(battle, fighter, target, cells_in(battle.board, FEET_A_CELL))
