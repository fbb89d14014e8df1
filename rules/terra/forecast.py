"""The harm that one unit should do to another in a round, by which other actions are valued."""

from __future__ import annotations

from affray.rules.terra.attack import forecast_strike
from affray.rules.terra.unit import TerraUnit
from affray.sim.core.battle import Battle
from affray.sim.kit.moves import CELLS_A_MOVE, SLOWNESS, closing_in, range_by_moves


def threat(battle: Battle, attacker: TerraUnit, target: TerraUnit) -> float:
    move = range_by_moves(battle.board, CELLS_A_MOVE)
    move = max(1, move // SLOWNESS.of(battle, attacker, 1))
    best = 0.0
    for weapon in attacker.creature.weapons:
        if not attacker.can_pay(weapon.shared_cost):
            continue
        harm = forecast_strike(battle, attacker, target, weapon).harm
        best = max(best, harm * closing_in(battle, attacker, target, weapon.reach, move))
    return best
