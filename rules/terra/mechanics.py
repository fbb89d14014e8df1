"""Abilities and rests in Terra."""

from __future__ import annotations

from typing import final

from affray.rules.terra.actions.manoeuvres import gains_by_new_grit, roll_grit
from affray.rules.terra.conditions import FROZEN, OUTMANOEUVRED
from affray.rules.terra.damage import add_harm, harm
from affray.rules.terra.rolls import FAILURE, chance_to_save, save
from affray.rules.terra.unit import ABILITIES, INSIGHT, PROWESS, TerraUnit
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST, NO_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.moves import CELLS_A_MOVE


def _harmed_ability(damage_type: str) -> int:
    return INSIGHT if damage_type == "stress" else PROWESS


@final
class TerraMechanics(Mechanics[TerraUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, CELLS_A_MOVE)
        self.conditions = {condition.name: condition for condition in (FROZEN, OUTMANOEUVRED)}
        self.saves = list(ABILITIES)
        self.saves_need_difficulty = False

    def is_knocked_down(self, battle: Battle, unit: TerraUnit) -> bool:
        return unit.has(FROZEN)

    def hurt(
        self,
        battle: Battle,
        source: TerraUnit,
        target: TerraUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        harm(battle, source, target, amount, _harmed_ability(damage_type), damage_type)

    def forecast_hurt(
        self,
        battle: Battle,
        target: TerraUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        for amount in range(amounts.low, amounts.high + 1):
            add_harm(
                battle,
                forecast,
                target,
                amount,
                _harmed_ability(damage_type),
                amounts.exactly(amount),
            )
        return forecast

    def heal(self, unit: TerraUnit, amount: int) -> int:
        gain = max(0, min(amount, unit.sheet.grit - unit.grit))
        unit.grit += gain
        return gain

    def save(self, battle: Battle, unit: TerraUnit, name: str, difficulty: int) -> bool:
        return save(battle, unit, ABILITIES.index(name), "") != FAILURE

    def chance_to_save(self, battle: Battle, unit: TerraUnit, name: str, difficulty: int) -> float:
        return chance_to_save(battle, unit, unit.abilities[ABILITIES.index(name)])

    def start_worn(self, unit: TerraUnit, health: float, spent: dict[str, int]) -> None:
        lost = points_lost(unit.grit + unit.abilities[PROWESS], health)
        unit.lose(PROWESS, max(0, lost - unit.grit))
        unit.grit = max(0, unit.grit - lost)

    def carry(self, battle: Battle, unit: TerraUnit, earlier: TerraUnit, rest: int) -> bool:
        unit.sheet = earlier.sheet
        unit.grit = earlier.grit
        unit.abilities = earlier.abilities
        if rest == NO_REST:
            return not earlier.has_fallen()
        if gains_by_new_grit(unit):
            roll_grit(battle, unit)
        lost = [
            full - left for full, left in zip(unit.sheet.abilities, unit.abilities, strict=True)
        ]
        if rest == LONG_REST and max(lost) > 0:
            unit.lose(lost.index(max(lost)), -1)
        return True
