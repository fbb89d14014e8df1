"""Abilities and rests in Shroud."""

from __future__ import annotations

from typing import final

from affray.rules.shroud.attack import chance_to_hit, roll_to_hit
from affray.rules.shroud.checks import chance_to_pass, skill_check
from affray.rules.shroud.conditions import DISTRACTED
from affray.rules.shroud.damage import DYING, forecast_damage, hurt, share_of_its_life
from affray.rules.shroud.unit import SKILLS, ShroudUnit, Weapon
from affray.sim.abilities.saves import chance_to_save, make_save
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import HIT, MISS, Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.units import DOWN
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.notation import parse
from affray.sim.dice.streams import ATTACK, SURVIVAL
from affray.sim.kit.moves import CELLS_A_MOVE
from affray.sim.kit.resistance import felt_odds


@final
class ShroudMechanics(Mechanics[ShroudUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, CELLS_A_MOVE)
        self.conditions = {DISTRACTED.name: DISTRACTED}
        self.saves = list(SKILLS)
        self.saves_need_difficulty = False
        self.blasts_harm_the_down = True
        self.ailments = {DYING.name: [DYING]}
        self.drainable = ["max_health", "armour", "sanity"]
        self.concentration_save = "willpower"
        self.has_morale = True

    def hurt(
        self,
        battle: Battle,
        source: ShroudUnit,
        target: ShroudUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        hurt(battle, source, target, amount, target.wounds_from(damage_type), damage_type, weapon)

    def forecast_hurt(
        self,
        battle: Battle,
        target: ShroudUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        amounts = felt_odds(target, amounts, damage_type, weapon)
        if target.status == DOWN:
            forecast = Forecast()
            forecast.harm = amounts.at_least(1) * share_of_its_life(target)
            return forecast
        return forecast_damage(target, amounts, target.wounds_from(damage_type), 1.0)

    def heal(self, unit: ShroudUnit, amount: int) -> int:
        return unit.heal(amount)

    def attack(
        self, battle: Battle, attacker: ShroudUnit, target: ShroudUnit, test: AttackTest
    ) -> int:
        face = battle.roll(attacker.index, ATTACK, 6)
        attack = roll_to_hit(battle, attacker, target, _weapon_of(test), face, battle.take_faces())
        return HIT if attack.is_hit else MISS

    def chance_to_hit(
        self, battle: Battle, attacker: ShroudUnit, target: ShroudUnit, test: AttackTest
    ) -> float:
        return chance_to_hit(battle, attacker, target, _weapon_of(test))

    def set_health(self, unit: ShroudUnit, share: float) -> None:
        unit.hp = min(unit.most_hp, unit.sheet.hp - points_lost(unit.sheet.hp, share))

    def revive(self, battle: Battle, unit: ShroudUnit) -> None:
        battle.lift(unit, DYING)
        unit.wounds = min(unit.wounds, unit.sheet.sw - 1)
        unit.most_hp = max(1, unit.most_hp)

    def take_form(self, unit: ShroudUnit, model: ShroudUnit) -> None:
        unit.creature = model.creature
        unit.sheet = model.sheet
        unit.most_hp = model.most_hp
        # Wounds that a frailer form could not hold come back with the form that took them.
        unit.wounds = min(max(unit.wounds, model.wounds), model.sheet.sw - 1)

    def drain(self, unit: ShroudUnit, name: str, points: int) -> int:
        if name == "sanity":
            unit.afflictions += points
        elif name == "armour":
            points = min(points, unit.sheet.ac - 1)
            for _ in range(points):
                unit.sheet = unit.sheet.with_less_armour()
        else:
            points = min(points, unit.most_hp)
            unit.most_hp -= points
            unit.hp = min(unit.hp, unit.most_hp)
        return points

    def is_drained_to_death(self, unit: ShroudUnit) -> bool:
        return unit.most_hp == 0

    def holds_morale(self, battle: Battle, unit: ShroudUnit) -> bool:
        return unit.creature.is_fearless or make_save(battle, unit, "willpower", 0, unit)

    def chance_to_hold_morale(self, battle: Battle, unit: ShroudUnit) -> float:
        if unit.creature.is_fearless:
            return 1.0
        return chance_to_save(battle, unit, "willpower", 0, unit)

    def save(self, battle: Battle, unit: ShroudUnit, name: str, difficulty: int) -> bool:
        if unit.status == DOWN:
            return False
        return skill_check(battle, unit, name, 1 / unit.sheet.sw, difficulty)  # about a Wound

    def chance_to_save(self, battle: Battle, unit: ShroudUnit, name: str, difficulty: int) -> float:
        return 0.0 if unit.status == DOWN else chance_to_pass(unit, name, difficulty)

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
        unit.sheet = unit.sheet.undrained or unit.sheet
        untreated = battle.roll_pool(unit.index, SURVIVAL, unit.wounds, 6, unit.wounds, True)
        unit.hp = unit.most_hp = max(1, unit.sheet.hp - untreated)
        unit.afflictions = max(0, unit.afflictions - 1)
        battle.record(
            "resource", unit.index, "hp", detail="rest", total=unit.hp, amount=unit.hp - earlier.hp
        )
        return True


def _weapon_of(test: AttackTest) -> Weapon:
    weapon = test.native
    if not isinstance(weapon, Weapon):
        weapon = test.native = Weapon(test.weapon.name, test.bonus, parse(0), test.weapon.reach)
        weapon.stand_in_for(test.weapon)
    return weapon
