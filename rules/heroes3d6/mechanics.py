"""Abilities and rests in Heroes3D6."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.wrestling import GRAPPLED
from affray.rules.heroes3d6.conditions import (
    CONDITIONS,
    ENRAGED,
    IMMOBILISED,
    KNOCKED_DOWN,
    knock_down,
)
from affray.rules.heroes3d6.damage import add_harm, hurt, softened
from affray.rules.heroes3d6.poisons import LINGERING
from affray.rules.heroes3d6.rolls import chance_to_pass, check, resistance_roll
from affray.rules.heroes3d6.terrain import forecast_hitting_the_ground, hit_the_ground
from affray.rules.heroes3d6.unit import MORTALLY_WOUNDED, HeroesUnit
from affray.rules.heroes3d6.wounds import feel_wounds, start_wounded
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST, NO_REST, SHORT_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution

_ATTRIBUTES: Final = ["might", "cunning", "wit", "resolve"]
_MOST_LANDING_CHECKS: Final = 10


@final
class HeroesMechanics(Mechanics[HeroesUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, 1)
        self.adjacent = 0
        self.conditions = {each.name: each for each in [*CONDITIONS, ENRAGED]} | LINGERING
        self.states = ["wounded", "badly_wounded", "in_cover", "hidden", "grappled", "mounted"]
        self.saves = _ATTRIBUTES

    def most_points(self, creature: UnitTemplate, to_react: bool) -> int:
        return 2 if to_react else 3

    def is_knocked_down(self, battle: Battle, unit: HeroesUnit) -> bool:
        return unit.has(KNOCKED_DOWN) or unit.has(IMMOBILISED) or unit.has(GRAPPLED)

    def fall(self, battle: Battle, unit: HeroesUnit, levels: int) -> None:
        if not unit.has(KNOCKED_DOWN):
            knock_down(battle, unit)
        hit_the_ground(battle, unit, min(levels, _MOST_LANDING_CHECKS))

    def forecast_fall(self, battle: Battle, unit: HeroesUnit, levels: int) -> Forecast:
        return forecast_hitting_the_ground(battle, unit, min(levels, _MOST_LANDING_CHECKS))

    def hurt(
        self,
        battle: Battle,
        source: HeroesUnit,
        target: HeroesUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        hurt(battle, source, target, amount, damage_type)

    def forecast_hurt(
        self,
        battle: Battle,
        target: HeroesUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        add_harm(forecast, target, softened(battle, target, target, amounts), 1.0)
        return forecast

    def heal(self, unit: HeroesUnit, amount: int) -> int:
        return unit.heal(amount)

    def save(self, battle: Battle, unit: HeroesUnit, name: str, difficulty: int) -> bool:
        return check(battle, resistance_roll(battle, unit, name, difficulty)) >= 0

    def chance_to_save(self, battle: Battle, unit: HeroesUnit, name: str, difficulty: int) -> float:
        return chance_to_pass(resistance_roll(battle, unit, name, difficulty))

    def spendable(self, creature: UnitTemplate) -> dict[str, int]:
        return {"heroism": creature.stats["heroism"].highest}

    def start_worn(self, unit: HeroesUnit, health: float, spent: dict[str, int]) -> None:
        lost = points_lost(unit.lethality_to_fall(), health)
        start_wounded(unit, max(0, lost - unit.endurance))
        unit.endurance = max(0, unit.endurance - lost)
        unit.heroism = max(0, unit.heroism - spent.get("heroism", 0))

    def feel_injuries(self, battle: Battle, unit: HeroesUnit) -> None:
        feel_wounds(battle, unit)

    def carry(self, battle: Battle, unit: HeroesUnit, earlier: HeroesUnit, rest: int) -> bool:
        unit.sheet = earlier.sheet
        unit.endurance = earlier.endurance
        unit.wounds = unit.settled_wounds = earlier.wounds
        unit.region_wounds = earlier.region_wounds
        is_spent = earlier.heroism == 0 < unit.sheet.heroism
        unit.heroism = 1 if is_spent and rest != NO_REST else earlier.heroism
        for poison in LINGERING.values():
            unit.set_stacks(poison, earlier.stacks(poison))
        if unit.wounds >= MORTALLY_WOUNDED:
            return False
        unit.heal(unit.sheet.endurance if rest == LONG_REST else 1 if rest == SHORT_REST else 0)
        feel_wounds(battle, unit)
        return True
