"""Abilities and rests in Heroes3D6."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.rules.heroes3d6.ability_attacks import make_attack, margins_of, mode_for
from affray.rules.heroes3d6.actions.attack import WeaponAttack
from affray.rules.heroes3d6.actions.wrestling import GRAPPLED
from affray.rules.heroes3d6.attack import chance_of_critical_hit, shape_attack
from affray.rules.heroes3d6.conditions import (
    BLEEDING,
    BURNING,
    CONDITIONS,
    ENRAGED,
    IMMOBILISED,
    INTIMIDATED,
    KNOCKED_DOWN,
    knock_down,
)
from affray.rules.heroes3d6.damage import add_harm, hurt, softened
from affray.rules.heroes3d6.heroism import RISEN
from affray.rules.heroes3d6.panic import chance_to_hold_its_nerve, holds_its_nerve
from affray.rules.heroes3d6.poisons import DEATH_DEALER, LINGERING, POISON_EFFECTS
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, chance_to_pass, check, resistance_roll
from affray.rules.heroes3d6.terrain import forecast_hitting_the_ground, hit_the_ground
from affray.rules.heroes3d6.unit import MORTALLY_WOUNDED, Creature, HeroesUnit
from affray.rules.heroes3d6.weapons import AttackMode
from affray.rules.heroes3d6.wounds import feel_wounds, set_health, start_wounded
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Action, Forecast
from affray.sim.core.resources import LONG_REST, NO_REST, SHORT_REST
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.dice.distribution import Distribution

_ATTRIBUTES: Final = ["might", "cunning", "wit", "resolve"]
_MOST_LANDING_CHECKS: Final = 10
_CONCENTRATION: Final = 9  # and 1 for each point of Lethality


@final
class HeroesMechanics(Mechanics[HeroesUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, 1, 1)
        self.adjacent = 0
        self.conditions = {each.name: each for each in [*CONDITIONS, ENRAGED]} | LINGERING
        self.states = ["wounded", "badly_wounded", "in_cover", "hidden", "grappled", "mounted"]
        self.saves = _ATTRIBUTES
        self.ailments = {
            "grappled": [GRAPPLED],
            "fear": [INTIMIDATED],
            "poison": list(POISON_EFFECTS.values()),
            DEATH_DEALER: [POISON_EFFECTS[DEATH_DEALER]],
        }
        self.drainable = ["max_health", "armour", *_ATTRIBUTES]
        self.attack_rolls = ["wit", "might", "cunning", "resolve"]
        self.defences = ["defence"]
        self.has_criticals = self.has_morale = True
        self.concentration_save = "resolve"
        self._ability_modes: dict[WeaponBase, AttackMode] = {}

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
        hurt(battle, source, target, amount, damage_type, weapon)

    def forecast_hurt(
        self,
        battle: Battle,
        target: HeroesUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        felt = softened(battle, target, target, amounts, damage_type, weapon)
        add_harm(forecast, target, felt, 1.0)
        return forecast

    def _mode_for(self, test: AttackTest) -> AttackMode:
        mode = self._ability_modes.get(test.weapon)
        if mode is None:
            mode = self._ability_modes[test.weapon] = mode_for(test)
        return mode

    def attack(
        self, battle: Battle, attacker: HeroesUnit, target: HeroesUnit, test: AttackTest
    ) -> int:
        return make_attack(battle, attacker, target, self._mode_for(test))

    def chance_to_hit(
        self, battle: Battle, attacker: HeroesUnit, target: HeroesUnit, test: AttackTest
    ) -> float:
        attack = shape_attack(battle, attacker, target, self._mode_for(test))
        return margins_of(battle, attack).at_least(0)

    def chance_of_critical(
        self,
        battle: Battle,
        attacker: HeroesUnit,
        target: HeroesUnit,
        weapon: WeaponBase | None,
        attack: Forecast,
    ) -> float:
        """A special attack's hits are taken to be critical as often as a plain one's."""
        if weapon is None or target.is_flagged(NO_CRITICALS):
            return 0.0
        own = self._ability_modes.get(weapon)  # its `chance_to_hit` has been asked
        plain = attacker.creature.granted_attacks.get(weapon.name)
        mode = plain.mode if own is None and isinstance(plain, WeaponAttack) else own
        if mode is None:
            return 0.0
        shaped = shape_attack(battle, attacker, target, mode)
        odds = margins_of(battle, shaped)
        hits = odds.at_least(0)
        critical = (
            chance_of_critical_hit(battle, shaped, odds)
            if own is None
            else odds.at_least(CRITICAL_STEP)
        )
        return attack.chance * critical / hits if hits > 0.0 else 0.0

    def attack_with(self, creature: UnitTemplate, weapon: str) -> Action[Any] | None:
        return cast(Creature, creature).granted_attacks.get(weapon)

    def set_health(self, unit: HeroesUnit, share: float) -> None:
        set_health(unit, share)

    def revive(self, battle: Battle, unit: HeroesUnit) -> None:
        unit.wounds = unit.settled_wounds = min(unit.wounds, MORTALLY_WOUNDED - 1)
        unit.is_risen = unit.is_shaken = False
        battle.lift(unit, RISEN)
        if unit.has_fallen():
            battle.lift(unit, BLEEDING)
            battle.lift(unit, BURNING)

    def take_form(self, unit: HeroesUnit, model: HeroesUnit) -> None:
        unit.creature = model.creature
        unit.sheet = model.sheet
        unit.weapon = model.weapon

    def drain(self, unit: HeroesUnit, name: str, points: int) -> int:
        points = min(points, unit.sheet.room_to_drain(name))
        for _ in range(points):
            unit.sheet = unit.sheet.drained(name)
        unit.endurance = min(unit.endurance, unit.sheet.endurance)
        return points

    def concentration_difficulty(self, damage: int) -> int:
        return _CONCENTRATION + damage

    def holds_morale(self, battle: Battle, unit: HeroesUnit) -> bool:
        return holds_its_nerve(battle, unit)

    def chance_to_hold_morale(self, battle: Battle, unit: HeroesUnit) -> float:
        return chance_to_hold_its_nerve(battle, unit)

    def rally(self, battle: Battle, unit: HeroesUnit) -> None:
        unit.is_shaken = False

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
        if rest == LONG_REST:
            unit.sheet = earlier.sheet.undrained or earlier.sheet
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
