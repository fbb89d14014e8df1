"""Abilities and rests in Terra."""

from __future__ import annotations

from typing import final

from affray.rules.terra.actions.manoeuvres import gains_by_new_grit, roll_grit
from affray.rules.terra.attack import (
    WeaponAttack,
    attack_roll,
    chance_of_critical,
    resolve_volley,
    roll_to_hit,
)
from affray.rules.terra.conditions import FROZEN, OBSESSED, OUTMANOEUVRED, SCARRED, STABLE
from affray.rules.terra.damage import add_harm, harm, harm_felt
from affray.rules.terra.morale import chance_to_hold_morale, forgive_saves, holds_morale
from affray.rules.terra.rolls import FAILURE, chance_to_save, make, results, save_roll
from affray.rules.terra.unit import ABILITIES, INSIGHT, PROWESS, RESOLVE, TerraUnit, Weapon
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import HIT, MISS, Mechanics
from affray.sim.core.options import Forecast, Option
from affray.sim.core.resources import LONG_REST, NO_REST
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.moves import CELLS_A_MOVE


def _harmed_ability(damage_type: str) -> int:
    return INSIGHT if damage_type == "stress" else PROWESS


def _weapon_of(test: AttackTest) -> Weapon:
    """An ability's roll to hit is a d20 at or under one of its owner's abilities."""
    weapon = test.native
    if not isinstance(weapon, Weapon):
        weapon = test.native = Weapon(test.weapon.name, [20], test.weapon.reach)
        weapon.stand_in_for(test.weapon)
        weapon.ability, weapon.bonus = ABILITIES.index(test.roll), test.bonus
    return weapon


def _drain_ability(unit: TerraUnit, ability: int, points: int) -> int:
    points = min(points, unit.abilities[ability])
    unit.sheet = unit.sheet.less(ABILITIES[ability], points)
    unit.lose(ability, points)
    return points


def _undo_drains(unit: TerraUnit) -> None:
    whole = unit.sheet.undrained or unit.sheet
    for ability in range(len(ABILITIES)):
        unit.lose(ability, unit.sheet.abilities[ability] - whole.abilities[ability])
    unit.sheet = whole


@final
class TerraMechanics(Mechanics[TerraUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, CELLS_A_MOVE)
        self.conditions = {condition.name: condition for condition in (FROZEN, OUTMANOEUVRED)}
        self.saves = list(ABILITIES)
        self.saves_need_difficulty = False
        self.ailments = {each.name: [each] for each in (OBSESSED, SCARRED)}
        self.drainable = ["max_health", "armour", *ABILITIES]
        self.attack_rolls = list(ABILITIES)
        self.has_criticals = self.criticals_fell = True
        self.pools_attacks = True
        self.concentration_save = "resolve"
        self.has_morale = True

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
        harm(battle, source, target, amount, _harmed_ability(damage_type), damage_type, weapon)

    def forecast_hurt(
        self,
        battle: Battle,
        target: TerraUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        ability = _harmed_ability(damage_type)
        for rolled in range(amounts.low, amounts.high + 1):
            amount = harm_felt(target, rolled, ability, damage_type, weapon)
            add_harm(battle, forecast, target, amount, ability, amounts.exactly(rolled))
        return forecast

    def attack(
        self, battle: Battle, attacker: TerraUnit, target: TerraUnit, test: AttackTest
    ) -> int:
        weapon = _weapon_of(test)
        roll = attack_roll(battle, attacker, target, weapon)
        roll.allows_effort = False
        return HIT if roll_to_hit(battle, roll, weapon) else MISS

    def chance_to_hit(
        self, battle: Battle, attacker: TerraUnit, target: TerraUnit, test: AttackTest
    ) -> float:
        return results(attack_roll(battle, attacker, target, _weapon_of(test))).at_least(1)

    def chance_of_critical(
        self,
        battle: Battle,
        attacker: TerraUnit,
        target: TerraUnit,
        weapon: WeaponBase | None,
        attack: Forecast,
    ) -> float:
        if isinstance(weapon, Weapon):
            return chance_of_critical(battle, attacker, target, weapon)
        return 0.0 if target.is_flagged(NO_CRITICALS) else attack.finish

    def criticals_taken(self, unit: TerraUnit) -> int:
        return unit.criticals

    def declare_attack(self, unit: TerraUnit, option: Option) -> None:
        attack = option.action
        assert isinstance(attack, WeaponAttack)
        unit.pay(attack.weapon.shared_cost)
        unit.volley = [*unit.volley, (option.target, attack.weapon)]

    def land_attacks(self, battle: Battle, unit: TerraUnit) -> int:
        return resolve_volley(battle, unit)

    def heal(self, unit: TerraUnit, amount: int) -> int:
        gain = max(0, min(amount, unit.sheet.grit - unit.grit))
        unit.grit += gain
        return gain

    def set_health(self, unit: TerraUnit, share: float) -> None:
        sheet = unit.sheet
        if share == 0.0 and unit.abilities[PROWESS] > 0:  # getting up costs no Prowess
            unit.grit = min(1, sheet.grit)
            return
        points = sheet.full_health - points_lost(sheet.full_health, share)
        prowess = min(points, sheet.abilities[PROWESS])
        unit.lose(PROWESS, unit.abilities[PROWESS] - prowess)
        unit.grit = min(points - prowess, sheet.grit)

    def revive(self, battle: Battle, unit: TerraUnit) -> None:
        battle.lift(unit, STABLE)
        if unit.sheet.abilities[PROWESS] == 0:
            unit.sheet = unit.sheet.less(ABILITIES[PROWESS], -1)

    def take_form(self, unit: TerraUnit, model: TerraUnit) -> None:
        abilities = model.sheet.abilities.copy()
        for ability in (INSIGHT, RESOLVE):
            lost = unit.sheet.abilities[ability] - unit.abilities[ability]
            abilities[ability] = max(0, abilities[ability] - lost)
        unit.creature, unit.sheet, unit.abilities = model.creature, model.sheet, abilities

    def drain(self, unit: TerraUnit, name: str, points: int) -> int:
        if name in ABILITIES:
            return _drain_ability(unit, ABILITIES.index(name), points)
        if name == "armour":
            points = min(points, unit.sheet.armour)
            unit.sheet = unit.sheet.less(name, points)
            return points
        grit = min(points, unit.sheet.grit)
        unit.sheet = unit.sheet.less("grit", grit)
        unit.grit = min(unit.grit, unit.sheet.grit) if points > 0 else unit.grit
        return grit + _drain_ability(unit, PROWESS, points - grit)

    def is_drained_to_death(self, unit: TerraUnit) -> bool:
        return unit.abilities[PROWESS] == 0

    def holds_morale(self, battle: Battle, unit: TerraUnit) -> bool:
        return holds_morale(battle, unit)

    def chance_to_hold_morale(self, battle: Battle, unit: TerraUnit) -> float:
        return chance_to_hold_morale(battle, unit)

    def rally(self, battle: Battle, unit: TerraUnit) -> None:
        forgive_saves(unit)

    def save(self, battle: Battle, unit: TerraUnit, name: str, difficulty: int) -> bool:
        ability = ABILITIES.index(name)
        roll = save_roll(battle, unit, max(0, unit.abilities[ability] - difficulty))
        return make(battle, roll, ability, "") != FAILURE

    def chance_to_save(self, battle: Battle, unit: TerraUnit, name: str, difficulty: int) -> float:
        return chance_to_save(
            battle, unit, max(0, unit.abilities[ABILITIES.index(name)] - difficulty)
        )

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
        if rest == LONG_REST:
            _undo_drains(unit)
        if gains_by_new_grit(unit):
            roll_grit(battle, unit)
        lost = [
            full - left for full, left in zip(unit.sheet.abilities, unit.abilities, strict=True)
        ]
        if rest == LONG_REST and max(lost) > 0:
            unit.lose(lost.index(max(lost)), -1)
        return True
