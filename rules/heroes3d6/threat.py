"""What one unit should do to another in a round: the measure behind set-ups' forecasts."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.attack import forecast_strike, is_in_range, range_against
from affray.rules.heroes3d6.combatant import Combatant
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN
from affray.rules.heroes3d6.hooks import ACTION_POINTS
from affray.sim.battle import Battle

BASE_ACTION_POINTS: Final = 3


def action_points(battle: Battle, combatant: Combatant) -> int:
    return max(1, ACTION_POINTS.of(battle, combatant, BASE_ACTION_POINTS))


def threat(battle: Battle, attacker: Combatant, target: Combatant) -> float:
    """With the weapon in its hand, after standing up and Walking into range."""
    ghost = attacker.clone()
    points = action_points(battle, attacker) - attacker.count(attacker.weapon.unloaded)
    if ghost.has(KNOCKED_DOWN):
        ghost.set_stacks(KNOCKED_DOWN, 0)
        points -= 1
    if not is_in_range(battle, ghost, target):
        reach = range_against(battle, ghost, target)
        points -= max(1, battle.board.distance(ghost.cell, target.cell) - reach)
        if reach == 0:
            ghost.cell = target.cell
    harm = 0.0
    ghost.attacks_made = 0
    while points > 0:
        harm += forecast_strike(battle, ghost, target, 0).harm
        ghost.attacks_made += 1
        points -= 1 + ghost.weapon.reload
    return min(harm, target.staying_power())
