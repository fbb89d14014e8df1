"""What one unit should do to another in a round: the measure behind set-ups' forecasts."""

from __future__ import annotations

from affray.rules.winterdawn.conditions import metres_between
from affray.rules.winterdawn.footwork import speed_of
from affray.rules.winterdawn.holds import may_attack
from affray.rules.winterdawn.hooks import ACTION
from affray.rules.winterdawn.melee import attack_test, forecast_attack
from affray.rules.winterdawn.positions import face, ranges_off
from affray.rules.winterdawn.ranged import forecast_shot, shot_test
from affray.rules.winterdawn.warrior import Warrior
from affray.sim.battle import Battle
from affray.sim.board import AREAS


def threat(battle: Battle, attacker: Warrior, target: Warrior) -> float:
    """With the weapon in its hand and both pools full, Spirit lost included."""
    if not (target.is_active() and may_attack(battle, attacker, target)):
        return 0.0
    striker = attacker.clone()
    victim = target.clone()
    for ghost in (striker, victim):
        ghost.refill_pools()
        ghost.is_acting = False
    weapon = striker.weapon
    if weapon.is_far():
        harm = forecast_shot(battle, shot_test(battle, striker, victim, weapon)).harm
        seen = 1.0 if battle.board.sees(striker.cell, victim.cell) else 0.5
        return harm * seen / (1 + striker.count(weapon.unloaded))
    moves = 1
    if ranges_off(battle, weapon, striker.cell, victim.cell) > 0:
        speed = speed_of(battle, striker)
        if speed == 0:
            return 0.0
        moves = max(
            1, (metres_between(battle, striker, victim) - weapon.farthest + speed - 1) // speed
        )
        striker.cell = _place_in_range(battle, striker, victim)
        face(battle, victim, striker.cell)
    blow = forecast_attack(battle, attack_test(battle, striker, victim, weapon, ACTION))
    return (blow.harm + blow.dealt) / (moves * moves)


def _place_in_range(battle: Battle, striker: Warrior, victim: Warrior) -> int:
    """A cell at the weapon's range, found by walking out from the victim."""
    board = battle.board
    cell = victim.cell
    for _ in range(0 if board.kind == AREAS else striker.weapon.farthest):
        further = [
            (board.distance(onward, striker.cell), onward)
            for onward in board.cells[cell].neighbours
            if board.distance(victim.cell, onward) > board.distance(victim.cell, cell)
        ]
        cell = min(further)[1] if further else cell
    return cell
