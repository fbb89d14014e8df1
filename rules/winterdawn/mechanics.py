"""Abilities and rests in WinterDawn."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.winterdawn.actions.control import fall
from affray.rules.winterdawn.conditions import PRONE
from affray.rules.winterdawn.holds import GRAPPLED
from affray.rules.winterdawn.hooks import FREE, Injury
from affray.rules.winterdawn.injuries import INCAPACITATED, add_harm, injure
from affray.rules.winterdawn.pools import free_test, result_odds, skill_test
from affray.rules.winterdawn.positions import is_a_face
from affray.rules.winterdawn.unit import (
    BLUDGEONING,
    DAMAGE_TYPES,
    METRES_BETWEEN_AREAS,
    Creature,
    WinterDawnUnit,
)
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST, NO_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution, certain

_SAVES: Final = [
    "reflex",
    "acrobatics",
    "ego",
    "resist_fatigue",
    "resist_pain",
    "resist_poison",
    "resist_shock",
]


@final
class WinterDawnMechanics(Mechanics[WinterDawnUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, METRES_BETWEEN_AREAS)
        self.conditions = {PRONE.name: PRONE}
        self.states = [
            "choked",
            "grappled",
            "grappling",
            "mounted",
            "on_guard",
            "pinned",
            "taunted",
        ]
        self.saves = _SAVES
        self.damage_types = list(DAMAGE_TYPES)

    def stops_a_push(self, battle: Battle, unit: WinterDawnUnit, cell: int, onward: int) -> bool:
        return is_a_face(battle.board, cell, onward)

    def is_knocked_down(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return unit.has(PRONE) or unit.has(GRAPPLED)

    def fall(self, battle: Battle, unit: WinterDawnUnit, levels: int) -> None:
        unit.movement = 0
        fall(battle, unit, unit, levels - 1)

    def forecast_fall(self, battle: Battle, unit: WinterDawnUnit, levels: int) -> Forecast:
        return self.forecast_hurt(battle, unit, certain(levels - 1), "")

    def hurt(
        self,
        battle: Battle,
        source: WinterDawnUnit,
        target: WinterDawnUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        kind = DAMAGE_TYPES.index(damage_type) if damage_type else BLUDGEONING
        injure(battle, Injury(source, target, amount, kind), amount, False)

    def forecast_hurt(
        self,
        battle: Battle,
        target: WinterDawnUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        add_harm(forecast, target, amounts, 1.0)
        return forecast

    def heal(self, unit: WinterDawnUnit, amount: int) -> int:
        """Heal box by box, from the fullest line."""
        ticks = unit.ticks.copy()
        gain = min(amount, sum(ticks))
        for _ in range(gain):
            ticks[ticks.index(max(ticks))] -= 1
        unit.ticks = ticks
        return gain

    def save(self, battle: Battle, unit: WinterDawnUnit, name: str, difficulty: int) -> bool:
        return free_test(battle, unit, name) >= difficulty

    def chance_to_save(
        self, battle: Battle, unit: WinterDawnUnit, name: str, difficulty: int
    ) -> float:
        return result_odds(skill_test(battle, unit, name, FREE)).at_least(difficulty)

    def spendable(self, creature: UnitTemplate) -> dict[str, int]:
        return {"spirit": cast(Creature, creature).sheet.spirit - 1}

    def start_worn(self, unit: WinterDawnUnit, health: float, spent: dict[str, int]) -> None:
        """Spread the ticks evenly over the lines. The wounds are bound, and do not bleed."""
        lines = len(unit.ticks)
        lost = points_lost(lines * unit.line_length(), health)
        unit.ticks = [(lost + lines - 1 - line) // lines for line in range(lines)]
        unit.spirit -= min(spent.get("spirit", 0), max(0, unit.spirit - 1))

    def carry(
        self, battle: Battle, unit: WinterDawnUnit, earlier: WinterDawnUnit, rest: int
    ) -> bool:
        unit.sheet = earlier.sheet
        unit.ticks = earlier.ticks
        unit.armour = earlier.armour
        unit.armour_lost = earlier.armour_lost
        unit.spirit = min(unit.sheet.spirit, earlier.spirit * (2 if rest == LONG_REST else 1))
        if rest == NO_REST:
            unit.bleeding = earlier.bleeding
        unit.set_stacks(INCAPACITATED, earlier.stacks(INCAPACITATED))
        return not unit.has(INCAPACITATED)
