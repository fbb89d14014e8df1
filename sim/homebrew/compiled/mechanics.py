"""Damage, healing, saves and rests in a user's system."""

from __future__ import annotations

from typing import Any, final

from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.effects import EffectDef
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.units import DOWN
from affray.sim.dice.distribution import Distribution
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.moves import CELLS_A_MOVE


@final
class HomebrewMechanics(Mechanics[HomebrewUnit]):
    def __init__(self, board: Board, system: Any, table: Any) -> None:
        super().__init__(board, 1, CELLS_A_MOVE)
        self.system = system
        self.table = table
        self.knocking_down: list[EffectDef] = []

    def is_knocked_down(self, battle: Battle, unit: HomebrewUnit) -> bool:
        return any(unit.has(condition) for condition in self.knocking_down)

    def most_points(self, creature: Any, to_react: bool) -> int:
        stat = creature.stats.get("reactions" if to_react else "actions")
        return 1 if stat is None else int(stat.highest)

    def _taken(self, battle: Battle, target: HomebrewUnit, amount: int, damage_type: str) -> int:
        table = self.table(battle)
        return max(0, int(self.system.damage_taken(table, target, max(0, amount), damage_type)))

    def hurt(
        self,
        battle: Battle,
        source: HomebrewUnit,
        target: HomebrewUnit,
        amount: int,
        damage_type: str,
    ) -> None:
        if not target.is_active():
            return
        taken = self._taken(battle, target, amount, damage_type)
        target.hp = max(0, target.hp - taken)
        outer = record_damage(battle, source, target, damage_type, amount, taken)
        if target.hp == 0:
            battle.set_status(target, DOWN, "no_hp")
        announce_damage(battle, source, target, taken, damage_type)
        battle.cause = outer

    def forecast_hurt(
        self, battle: Battle, target: HomebrewUnit, amounts: Distribution, damage_type: str
    ) -> Forecast:
        forecast = Forecast()
        for amount in range(amounts.low, amounts.high + 1):
            taken = min(target.hp, self._taken(battle, target, amount, damage_type))
            forecast.harm += amounts.exactly(amount) * taken / target.full_hp
            forecast.finish += amounts.exactly(amount) if taken == target.hp else 0.0
        return forecast

    def heal(self, unit: HomebrewUnit, amount: int) -> int:
        gain = min(amount, unit.full_hp - unit.hp) if unit.is_active() else 0
        unit.hp += gain
        return gain

    def save(self, battle: Battle, unit: HomebrewUnit, name: str, difficulty: int) -> bool:
        return bool(self.system.save(self.table(battle), unit, name, difficulty))

    def chance_to_save(
        self, battle: Battle, unit: HomebrewUnit, name: str, difficulty: int
    ) -> float:
        return float(self.system.chance_to_save(self.table(battle), unit, name, difficulty))

    def start_worn(self, unit: HomebrewUnit, health: float, spent: dict[str, int]) -> None:
        unit.hp -= points_lost(unit.hp, health)

    def carry(self, battle: Battle, unit: HomebrewUnit, earlier: HomebrewUnit, rest: int) -> bool:
        unit.stats = earlier.stats
        unit.full_hp = earlier.full_hp
        unit.hp = earlier.full_hp if rest == LONG_REST else earlier.hp
        return unit.hp > 0
