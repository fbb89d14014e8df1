"""Abilities and rests in Roll High or Die."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.rules.rhod.actions.grapple import GRAPPLED
from affray.rules.rhod.ailments import BLEEDING, BURNING, POISONED
from affray.rules.rhod.attack import WeaponAttack, chance_to_hit, roll_to_hit
from affray.rules.rhod.checks import chance_to_reach, make
from affray.rules.rhod.conditions import BLINDED, DAZED, EXHAUSTED
from affray.rules.rhod.damage import forecast_damage, hurt, spend_hit_die
from affray.rules.rhod.distances import FEET_A_CELL, FEET_BETWEEN_AREAS, can_make_out
from affray.rules.rhod.engaged import ENGAGED
from affray.rules.rhod.hooks import CHECK_ROLL, Attack, Check
from affray.rules.rhod.morale import morale_check
from affray.rules.rhod.stances import PRONE, STANCES, set_stance, take_stance
from affray.rules.rhod.surroundings import CRUSH_DIE, FALLING, SHORTEST_FALL, dice_on_landing
from affray.rules.rhod.unit import (
    ABILITIES,
    BY_DEFENCE,
    CONSTITUTION,
    DAMAGE_TYPES,
    DEFENCES,
    DEXTERITY,
    MAX_HEALTH,
    Creature,
    RhodUnit,
    Weapon,
)
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import HIT, MISS, Mechanics
from affray.sim.core.options import Action, Forecast
from affray.sim.core.resources import LONG_REST, NO_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.dice.distribution import Distribution, pool
from affray.sim.dice.notation import parse
from affray.sim.dice.streams import MORALE
from affray.sim.kit.itemising import (
    add_item,
    credit,
)

AILMENTS: Final = (BLEEDING, BLINDED, BURNING, DAZED, EXHAUSTED, POISONED)
LEAST_CONCENTRATION_DC: Final = 10


def _save(battle: Battle, unit: RhodUnit, defence: str) -> Check:
    """A save: the defence, with a d20 in place of its base."""
    training = unit.bonus(defence, BY_DEFENCE) - unit.stacks(EXHAUSTED)
    check = Check(unit, unit, defence, BY_DEFENCE, training)
    add_item(battle, check, defence, unit.bonus(defence, BY_DEFENCE))
    credit(battle, check, EXHAUSTED.name)
    CHECK_ROLL.ask(battle, check)
    return check


def _attack_of(battle: Battle, attacker: RhodUnit, target: RhodUnit, test: AttackTest) -> Attack:
    weapon = test.native
    if not isinstance(weapon, Weapon):
        weapon = test.native = Weapon(test.weapon.name, "attack", DEXTERITY, 0, parse(0))
        weapon.stand_in_for(test.weapon)
        weapon.aims_by_ability, weapon.proficiency = False, test.bonus
    attack = Attack(attacker, target, weapon, DEFENCES.index(test.against))
    if not can_make_out(battle, attacker, target):
        attack.disadvantage = True
        add_item(battle, attack, "blindness", 1, "disadvantage")
    return attack


@final
class RhodMechanics(Mechanics[RhodUnit]):
    def __init__(self, board: Board, morale_dc: int) -> None:
        super().__init__(board, FEET_A_CELL, FEET_BETWEEN_AREAS)
        self.conditions = {ailment.name: ailment for ailment in AILMENTS}
        self.states = ["aided", "engaged", "grappled", "hidden", *[each.name for each in STANCES]]
        self.starting_states = [each.name for each in STANCES]
        self.saves = list(DEFENCES)
        self.damage_types = list(DAMAGE_TYPES)
        self.ailments = {GRAPPLED.name: [GRAPPLED], ENGAGED.name: [ENGAGED]}
        self.drainable = [MAX_HEALTH, "armour", *ABILITIES]
        self.defences = list(DEFENCES)
        self.concentration_save = "will"
        self.has_morale = True
        self.morale_dc = morale_dc

    def most_points(self, creature: UnitTemplate, to_react: bool) -> int:
        return 1 if to_react else cast(Creature, creature).best_sheet().action_points

    def is_knocked_down(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.stance is PRONE or unit.has(GRAPPLED)

    def fall(self, battle: Battle, unit: RhodUnit, levels: int) -> None:
        unit.stride = 0
        if levels >= SHORTEST_FALL:
            battle.impose(unit, FALLING, levels)

    def forecast_fall(self, battle: Battle, unit: RhodUnit, levels: int) -> Forecast:
        dice = dice_on_landing(levels)
        if levels < SHORTEST_FALL or dice == 0:
            return Forecast()
        return forecast_damage(unit, pool(dice, CRUSH_DIE, dice), "force", True)

    def hurt(
        self,
        battle: Battle,
        source: RhodUnit,
        target: RhodUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        hurt(battle, source, target, amount, damage_type, False, weapon)

    def forecast_hurt(
        self,
        battle: Battle,
        target: RhodUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        return forecast_damage(target, amounts, damage_type, False, 1.0, weapon)

    def attack(self, battle: Battle, attacker: RhodUnit, target: RhodUnit, test: AttackTest) -> int:
        return HIT if roll_to_hit(battle, _attack_of(battle, attacker, target, test)) else MISS

    def chance_to_hit(
        self, battle: Battle, attacker: RhodUnit, target: RhodUnit, test: AttackTest
    ) -> float:
        return chance_to_hit(battle, _attack_of(battle, attacker, target, test))

    def can_attack_with(self, battle: Battle, unit: RhodUnit, attack: Action[Any]) -> bool:
        if isinstance(attack, WeaponAttack):
            return unit.is_supplied(attack.weapon)
        return attack.is_ready(battle, unit)

    def heal(self, unit: RhodUnit, amount: int) -> int:
        gain = min(amount, unit.sheet.vitality - unit.vitality)
        unit.vitality += gain
        return gain

    def set_health(self, unit: RhodUnit, share: float) -> None:
        sheet = unit.sheet
        points = sheet.full_health - points_lost(sheet.full_health, share)
        unit.vitality = min(points, sheet.vitality)
        unit.armoring = min(points - unit.vitality, sheet.armoring)

    def revive(self, battle: Battle, unit: RhodUnit) -> None:
        for name in ABILITIES:
            if unit.sheet.stats[name] == 0:
                unit.sheet = unit.sheet.less(name, -1)
        while unit.sheet.vitality == 0 and unit.sheet.lost(MAX_HEALTH) > 0:
            unit.sheet = unit.sheet.less(MAX_HEALTH, -1)
        unit.wounds = min(unit.wounds, unit.sheet.constitution - 1)
        if unit.has_fallen():  # or it would come back dying, and too Exhausted to act
            unit.wounds = min(unit.wounds, max(0, unit.sheet.modifiers[CONSTITUTION]))
            battle.lift(unit, EXHAUSTED)

    def take_form(self, unit: RhodUnit, model: RhodUnit) -> None:
        stance = model.creature.stance if unit.stance is unit.creature.stance else unit.stance
        for each in STANCES:
            unit.traits = unit.traits.minus(each)
        set_stance(unit, stance)
        unit.creature = model.creature
        unit.sheet = model.sheet
        unit.held = model.held
        unit.hit_dice = model.hit_dice
        unit.wounds = min(unit.wounds, model.sheet.constitution - 1)
        unit.stride = 0

    def drain(self, unit: RhodUnit, name: str, points: int) -> int:
        if name == "armour":
            points = min(points, unit.armoring)
            unit.armoring -= points
            return points
        points = min(points, unit.sheet.vitality if name == MAX_HEALTH else unit.sheet.stats[name])
        if points > 0:
            unit.sheet = unit.sheet.less(name, points)
            unit.vitality = min(unit.vitality, unit.sheet.vitality)
        return points

    def is_drained_to_death(self, unit: RhodUnit) -> bool:
        sheet = unit.sheet
        return (
            (sheet.vitality == 0 and sheet.lost(MAX_HEALTH) > 0)
            or unit.wounds >= sheet.constitution
            or any(sheet.stats[name] == 0 for name in ABILITIES)
        )

    def concentration_difficulty(self, damage: int) -> int:
        return max(LEAST_CONCENTRATION_DC, damage // 2)

    def holds_morale(self, battle: Battle, unit: RhodUnit) -> bool:
        return make(battle, morale_check(battle, unit), self.morale_dc, MORALE)

    def chance_to_hold_morale(self, battle: Battle, unit: RhodUnit) -> float:
        return chance_to_reach(morale_check(battle, unit), self.morale_dc)

    def save(self, battle: Battle, unit: RhodUnit, name: str, difficulty: int) -> bool:
        return make(battle, _save(battle, unit, name), difficulty)

    def chance_to_save(self, battle: Battle, unit: RhodUnit, name: str, difficulty: int) -> float:
        return chance_to_reach(_save(battle, unit, name), difficulty)

    def spendable(self, creature: UnitTemplate) -> dict[str, int]:
        return {"hit_dice": cast(Creature, creature).best_sheet().hit_dice}

    def start_worn(self, unit: RhodUnit, health: float, spent: dict[str, int]) -> None:
        lost = points_lost(unit.armoring + unit.vitality, health)
        unit.vitality -= max(0, lost - unit.armoring)
        unit.armoring = max(0, unit.armoring - lost)
        unit.hit_dice = max(0, unit.hit_dice - spent.get("hit_dice", 0))
        _load_weapons(unit)

    def start_in(self, battle: Battle, unit: RhodUnit, state: str) -> None:
        if battle.round == 0 or unit.stance.name != state:
            take_stance(battle, unit, next(each for each in STANCES if each.name == state))

    def preview_state(self, preview: RhodUnit, state: str) -> None:
        set_stance(preview, next(each for each in STANCES if each.name == state))

    def carry(self, battle: Battle, unit: RhodUnit, earlier: RhodUnit, rest: int) -> bool:
        unit.sheet = earlier.sheet
        if rest == LONG_REST:
            unit.sheet = earlier.sheet.undrained or earlier.sheet
        unit.armoring = earlier.armoring
        unit.vitality = earlier.vitality
        unit.hit_dice = earlier.hit_dice
        unit.wounds = earlier.wounds
        _load_weapons(unit)
        unit.set_stacks(
            EXHAUSTED, max(0, earlier.stacks(EXHAUSTED) - (1 if rest == LONG_REST else 0))
        )
        while rest != NO_REST and unit.hit_dice > 0 and unit.vitality < unit.sheet.vitality:
            spend_hit_die(battle, unit)
        return True


def _load_weapons(unit: RhodUnit) -> None:
    for weapon in unit.creature.weapons:
        unit.set_amount(weapon.loaded, min(weapon.capacity, unit.amount(weapon.ammunition)))
