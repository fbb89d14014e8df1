"""The harm that one unit should do to another in a round, by which other actions are valued."""

from __future__ import annotations

from affray.rules.shroud.attack import forecast_strike
from affray.rules.shroud.unit import ShroudUnit
from affray.sim.core.battle import Battle
from affray.sim.kit.moves import CELLS_A_MOVE, closing_in, range_by_moves


def threat(battle: Battle, attacker: ShroudUnit, target: ShroudUnit) -> float:
    move = range_by_moves(battle.board, CELLS_A_MOVE)
    best = 0.0
    for weapon in attacker.creature.weapons:
        if attacker.can_use(weapon) and not attacker.is_insane():
            harm = forecast_strike(battle, attacker, target, weapon).harm
            best = max(best, harm * closing_in(battle, attacker, target, weapon.reach, move))
    return best
