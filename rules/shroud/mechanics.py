"""Abilities and rests in Shroud."""

from __future__ import annotations

from typing import final

from affray.rules.shroud.checks import chance_to_pass, skill_check
from affray.rules.shroud.conditions import DISTRACTED
from affray.rules.shroud.damage import forecast_damage, hurt, share_of_its_life
from affray.rules.shroud.unit import SKILLS, ShroudUnit
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.units import DOWN
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.streams import SURVIVAL
from affray.sim.kit.moves import CELLS_A_MOVE


@final
class ShroudMechanics(Mechanics[ShroudUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, CELLS_A_MOVE)
        self.conditions = {DISTRACTED.name: DISTRACTED}
        self.saves = list(SKILLS)
        self.saves_need_difficulty = False
        self.blasts_harm_the_down = True

    def hurt(
        self,
        battle: Battle,
        source: ShroudUnit,
        target: ShroudUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        hurt(battle, source, target, amount, target.wounds_from(damage_type), damage_type)

    def forecast_hurt(
        self,
        battle: Battle,
        target: ShroudUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        if target.status == DOWN:
            forecast = Forecast()
            forecast.harm = amounts.at_least(1) * share_of_its_life(target)
            return forecast
        return forecast_damage(target, amounts, target.wounds_from(damage_type), 1.0)

    def heal(self, unit: ShroudUnit, amount: int) -> int:
        return unit.heal(amount)

    def save(self, battle: Battle, unit: ShroudUnit, name: str, difficulty: int) -> bool:
        if unit.status == DOWN:
            return False
        return skill_check(battle, unit, name, 1 / unit.sheet.sw)  # about a Wound

    def chance_to_save(self, battle: Battle, unit: ShroudUnit, name: str, difficulty: int) -> float:
        return 0.0 if unit.status == DOWN else chance_to_pass(unit, name)

    def start_worn(self, unit: ShroudUnit, health: float, spent: dict[str, int]) -> None:
        unit.hp -= points_lost(unit.hp, health)

    def carry(self, battle: Battle, unit: ShroudUnit, earlier: ShroudUnit, rest: int) -> bool:
        unit.sheet = earlier.sheet
        unit.wounds = earlier.wounds
        unit.hp = earlier.hp
        unit.most_hp = earlier.most_hp
        unit.afflictions = earlier.afflictions
        if rest != LONG_REST:
            return unit.hp > 0
        untreated = battle.roll_pool(unit.index, SURVIVAL, unit.wounds, 6, unit.wounds, True)
        unit.hp = unit.most_hp = max(1, unit.sheet.hp - untreated)
        unit.afflictions = max(0, unit.afflictions - 1)
        battle.record(
            "resource", unit.index, "hp", detail="rest", total=unit.hp, amount=unit.hp - earlier.hp
        )
        return True
