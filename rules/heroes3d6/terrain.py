"""Rough and dangerous terrain (§5.7)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.combatant import Combatant
from affray.rules.heroes3d6.damage import hurt
from affray.rules.heroes3d6.hooks import Roll
from affray.rules.heroes3d6.rolls import check, skill_roll, thresholds, totals
from affray.sim.battle import Battle
from affray.sim.board import DANGEROUS, OPEN, Board

# By grade of terrain: the book's range for rough ground, and the middle of that for dangerous.
_DIFFICULTIES: Final = (0, 10, 12, 13, 14, 14)


def is_rough(board: Board, cell: int) -> bool:
    return OPEN < board.ground(cell).terrain < DANGEROUS


def is_dangerous(board: Board, cell: int) -> bool:
    return board.ground(cell).terrain == DANGEROUS


def footing_roll(battle: Battle, combatant: Combatant, cell: int) -> Roll:
    ground = battle.board.ground(cell)
    difficulty = ground.difficulty or _DIFFICULTIES[ground.terrain]
    return skill_roll(battle, combatant, "coordination", combatant.sheet.cunning, difficulty)


def brave_terrain(battle: Battle, combatant: Combatant) -> None:
    """The check of one that enters or stays in an area, if that is dangerous."""
    if not is_dangerous(battle.board, combatant.cell):
        return
    combatant.has_braved_terrain = True
    outer = battle.cause
    battle.cause = battle.record("effect", combatant.index, "dangerous_terrain")
    margin = check(battle, footing_roll(battle, combatant, combatant.cell))
    if margin < 0:
        hurt(battle, combatant, combatant, 1 + thresholds(-margin))
    battle.cause = outer


def peril(battle: Battle, combatant: Combatant) -> float:
    """The staying power that `brave_terrain` should take."""
    if not is_dangerous(battle.board, combatant.cell):
        return 0.0
    roll = footing_roll(battle, combatant, combatant.cell)
    results = totals(roll)
    loss = 0.0
    for total in range(results.low, roll.needed):
        lethality = min(1 + thresholds(roll.needed - total), combatant.lethality_to_fall())
        loss += results.exactly(total) * combatant.share_of(lethality)
    return loss
