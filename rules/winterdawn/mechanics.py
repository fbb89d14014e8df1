"""Abilities and rests in WinterDawn."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.rules.winterdawn.ability_attacks import (
    DEFENCES,
    ROLLS,
    ability_test,
    roll_to_hit,
    share_of_criticals,
    share_of_flawless_shots,
)
from affray.rules.winterdawn.actions.control import fall
from affray.rules.winterdawn.actions.ranged import forecast_opening, forecast_shot
from affray.rules.winterdawn.conditions import PRONE, TAUNTED
from affray.rules.winterdawn.drain import DRAINABLE, drain, is_drained_to_death, undo_a_fatal_drain
from affray.rules.winterdawn.holds import CHOKED, GRAPPLED, PINNED, UNCONSCIOUS
from affray.rules.winterdawn.hooks import FREE, Injury
from affray.rules.winterdawn.injuries import (
    BLEEDING,
    INCAPACITATED,
    STUNNED,
    add_harm,
    injure,
    mark_ailments,
)
from affray.rules.winterdawn.pools import free_test, result_odds, skill_test
from affray.rules.winterdawn.positions import is_a_face
from affray.rules.winterdawn.spirit import change_spirit
from affray.rules.winterdawn.unit import (
    BLUDGEONING,
    DAMAGE_TYPES,
    METRES_BETWEEN_AREAS,
    NONE_YET,
    OTHER_TYPES,
    Creature,
    Weapon,
    WinterDawnUnit,
)
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Action, Forecast
from affray.sim.core.resources import LONG_REST, NO_REST
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.dice.distribution import Distribution, certain

_MOS_TO_HOLD_MORALE: Final = 1
_SAVES: Final = [
    "reflex",
    "acrobatics",
    "ego",
    "resist_cold",
    "resist_fatigue",
    "resist_heat",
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
        self.other_spellings = OTHER_TYPES
        self.ailments = {
            each.name: [each] for each in (BLEEDING, GRAPPLED, PINNED, CHOKED, TAUNTED)
        }
        self.ailments["stun"] = [STUNNED]
        self.drainable = DRAINABLE
        self.attack_rolls = ROLLS
        self.defences = DEFENCES
        self.has_criticals = True
        self.concentration_save = "resist_pain"
        self.has_morale = True
        # The roll of each ability that `chance_to_hit` has been asked about, by its weapon.
        self._rolls: dict[WeaponBase, AttackTest] = {}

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
        injury = Injury(source, target, amount, _type_called(damage_type), weapon)
        injure(battle, injury, amount, False)

    def forecast_hurt(
        self,
        battle: Battle,
        target: WinterDawnUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        add_harm(forecast, target, amounts, 1.0, 0, _type_called(damage_type), weapon)
        return forecast

    def attack(
        self, battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit, test: AttackTest
    ) -> int:
        return roll_to_hit(battle, ability_test(battle, attacker, target, test))

    def chance_to_hit(
        self, battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit, test: AttackTest
    ) -> float:
        self._rolls[test.weapon] = test
        shot = ability_test(battle, attacker, target, test)
        return forecast_shot(battle, shot).chance

    def forecast_opening(
        self, battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit, test: AttackTest
    ) -> Forecast:
        return forecast_opening(battle, ability_test(battle, attacker, target, test))

    def chance_of_critical(
        self,
        battle: Battle,
        attacker: WinterDawnUnit,
        target: WinterDawnUnit,
        weapon: WeaponBase | None,
        attack: Forecast,
    ) -> float:
        if weapon is None or target.is_flagged(NO_CRITICALS):
            return 0.0
        if isinstance(weapon, Weapon):
            return attack.chance * share_of_criticals(battle, attacker, target, weapon)
        test = self._rolls.get(weapon)
        if test is None:
            return 0.0
        shot = ability_test(battle, attacker, target, test)
        return attack.chance * share_of_flawless_shots(battle, shot)

    def attack_with(self, creature: UnitTemplate, weapon: str) -> Action[Any] | None:
        return cast(Creature, creature).granted_attacks.get(weapon)

    def heal(self, unit: WinterDawnUnit, amount: int) -> int:
        """Heal box by box, from the fullest line."""
        ticks = unit.ticks.copy()
        gain = min(amount, unit.boxes_to_heal())
        for _ in range(gain):
            ticks[ticks.index(max(ticks))] -= 1
        unit.ticks = ticks
        return gain

    def set_health(self, unit: WinterDawnUnit, share: float) -> None:
        """Spread the ticks evenly over the lines."""
        lines = len(unit.ticks)
        lost = max(unit.boxes_drained, points_lost(unit.boxes(), share))
        unit.ticks = [(lost + lines - 1 - line) // lines for line in range(lines)]

    def revive(self, battle: Battle, unit: WinterDawnUnit) -> None:
        unit.set_stacks(INCAPACITATED, 0)
        battle.lift(unit, UNCONSCIOUS)
        battle.lift(unit, CHOKED)
        if unit.bleeding:
            battle.record("condition", unit.index, BLEEDING.name, outcome="lost", amount=0)
        unit.bleeding = NONE_YET
        unit.bleeds_out_in = 0
        mark_ailments(battle, unit)
        undo_a_fatal_drain(unit)
        self.rally(battle, unit)

    def take_form(self, unit: WinterDawnUnit, model: WinterDawnUnit) -> None:
        """It keeps its share of Spirit, rounded up."""
        unit.spirit = -(-unit.spirit * model.sheet.spirit // unit.sheet.spirit)
        unit.creature = model.creature
        unit.sheet = model.sheet
        unit.weapon = model.weapon if model.weapon.is_carried(unit) else model.creature.fists
        unit.armour = model.armour
        unit.armour_lost = model.armour_lost
        unit.ticks = model.ticks
        unit.boxes_drained = model.boxes_drained

    def drain(self, unit: WinterDawnUnit, name: str, points: int) -> int:
        return drain(unit, name, points)

    def is_drained_to_death(self, unit: WinterDawnUnit) -> bool:
        return is_drained_to_death(unit)

    def concentration_difficulty(self, damage: int) -> int:
        return (damage + 1) // 2

    def holds_morale(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return self.save(battle, unit, "ego", _MOS_TO_HOLD_MORALE)

    def chance_to_hold_morale(self, battle: Battle, unit: WinterDawnUnit) -> float:
        return self.chance_to_save(battle, unit, "ego", _MOS_TO_HOLD_MORALE)

    def rally(self, battle: Battle, unit: WinterDawnUnit) -> None:
        """Give it Spirit enough to roll its largest pool."""
        change_spirit(battle, unit, max(0, unit.creature.largest_pool - unit.spirit), "rallied")

    def save(self, battle: Battle, unit: WinterDawnUnit, name: str, difficulty: int) -> bool:
        return free_test(battle, unit, name) >= difficulty

    def chance_to_save(
        self, battle: Battle, unit: WinterDawnUnit, name: str, difficulty: int
    ) -> float:
        return result_odds(skill_test(battle, unit, name, FREE)).at_least(difficulty)

    def spendable(self, creature: UnitTemplate) -> dict[str, int]:
        return {"spirit": cast(Creature, creature).sheet.spirit - 1}

    def start_worn(self, unit: WinterDawnUnit, health: float, spent: dict[str, int]) -> None:
        """The wounds are bound, and do not bleed."""
        self.set_health(unit, health)
        unit.spirit -= min(spent.get("spirit", 0), max(0, unit.spirit - 1))

    def carry(
        self, battle: Battle, unit: WinterDawnUnit, earlier: WinterDawnUnit, rest: int
    ) -> bool:
        is_long = rest == LONG_REST
        unit.sheet = (earlier.sheet.undrained or earlier.sheet) if is_long else earlier.sheet
        unit.boxes_drained = 0 if is_long else earlier.boxes_drained
        unit.ticks = earlier.ticks
        unit.armour = earlier.armour
        unit.armour_lost = earlier.armour_lost
        unit.spirit = min(unit.sheet.spirit, earlier.spirit * (2 if is_long else 1))
        if rest == NO_REST:
            unit.bleeding = earlier.bleeding
        unit.set_stacks(INCAPACITATED, earlier.stacks(INCAPACITATED))
        return not unit.has(INCAPACITATED)


def _type_called(word: str) -> int:
    return DAMAGE_TYPES.index(word) if word else BLUDGEONING
