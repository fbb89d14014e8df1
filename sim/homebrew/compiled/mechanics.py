"""Damage, falling, healing, saves and rests in a user's system."""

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
from affray.sim.core.units import DOWN, FIGHTING
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.homebrew.compiled.dying import A_BLOW, A_DOWNED_ALLY
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.moves import CELLS_A_MOVE


@final
class HomebrewMechanics(Mechanics[HomebrewUnit]):
    def __init__(self, board: Board, system: Any, table: Any) -> None:
        """`system` is a `SystemAdapter`, and `table` makes a `Table` of a battle."""
        super().__init__(board, 1, CELLS_A_MOVE)
        self.system = system
        self.table = table
        self.dying: Any = system.dying  # a `CheckedDying`, if the system has `Dying`
        self.blasts_harm_the_down = system.dying is not None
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
        weapon: WeaponBase | None = None,
    ) -> None:
        is_downed = self._is_downed(target)
        if not (target.is_active() or is_downed):
            return
        taken = self._taken(battle, target, amount, damage_type)
        excess = taken - target.hp
        target.hp = max(0, -excess)
        outer = record_damage(battle, source, target, damage_type, amount, taken)
        if not is_downed:
            if target.hp == 0 and (taken > 0 or self.dying is None):
                self._meet_fate(battle, source, target, excess, damage_type)
            announce_damage(battle, source, target, taken, damage_type)
        elif taken > 0:
            self.dying.on_downed_hurt(battle, target, source, taken, damage_type)
        battle.cause = outer

    def _is_downed(self, unit: HomebrewUnit) -> bool:
        return unit.status == DOWN and self.dying is not None

    def _meet_fate(
        self,
        battle: Battle,
        source: HomebrewUnit,
        unit: HomebrewUnit,
        excess: int,
        damage_type: str,
    ) -> None:
        status = DOWN
        if self.dying is not None:
            cause = battle.cause
            status = int(self.dying.at_zero_hp(battle, unit, source, excess, damage_type))
            battle.cause = cause
        if status != FIGHTING:
            unit.hp = 0
            battle.set_status(unit, status, "no_hp")
        elif unit.is_active():
            battle.record("effect", unit.index, "still_standing")

    def forecast_hurt(
        self,
        battle: Battle,
        target: HomebrewUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        """For the downed, `harm` is what their own side stands to lose by it."""
        forecast = Forecast()
        left = max(1, target.hp) if target.is_active() else target.hp
        for amount in range(amounts.low, amounts.high + 1):
            odds = amounts.exactly(amount)
            taken = self._taken(battle, target, amount, damage_type)
            if self._is_downed(target):
                forecast.harm += odds * A_BLOW * A_DOWNED_ALLY if taken > 0 else 0.0
            elif taken < left:
                forecast.harm += odds * taken / target.full_hp
            elif self.dying is None:
                forecast.harm += odds * left / target.full_hp
                forecast.finish += odds
            elif target.is_active():
                excess = taken - target.hp
                falls = float(
                    self.dying.chance_to_fall(self.table(battle), target, excess, damage_type)
                )
                forecast.harm += odds * (left - 1 + falls) / target.full_hp
                forecast.finish += odds * falls
                if left == 1:  # or agents would not strike one that several blows must fell
                    forecast.dealt += (
                        odds * (1.0 - falls) * A_BLOW * min(1.0, taken / target.full_hp)
                    )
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
        return unit.hp > 0 or (self.dying is not None and not earlier.has_fallen())
