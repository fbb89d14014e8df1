"""Abilities and rests in Roll High or Die."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.rhod.actions.grapple import GRAPPLED
from affray.rules.rhod.ailments import BLEEDING, BURNING, POISONED
from affray.rules.rhod.checks import chance_to_reach, make
from affray.rules.rhod.conditions import BLINDED, DAZED, EXHAUSTED
from affray.rules.rhod.damage import forecast_damage, hurt, spend_hit_die
from affray.rules.rhod.distances import FEET_A_CELL, FEET_BETWEEN_AREAS
from affray.rules.rhod.hooks import CHECK_ROLL, Check
from affray.rules.rhod.stances import PRONE, STANCES, take_stance
from affray.rules.rhod.surroundings import CRUSH_DIE, FALLING, SHORTEST_FALL, dice_on_landing
from affray.rules.rhod.unit import BY_DEFENCE, DAMAGE_TYPES, DEFENCES, Creature, RhodUnit
from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST, NO_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution, pool
from affray.sim.kit.itemising import (
    add_item,
    credit,
)

AILMENTS: Final = (BLEEDING, BLINDED, BURNING, DAZED, EXHAUSTED, POISONED)


def _save(battle: Battle, unit: RhodUnit, defence: str) -> Check:
    """A save: the defence, with a d20 in place of its base."""
    training = unit.bonus(defence, BY_DEFENCE) - unit.stacks(EXHAUSTED)
    check = Check(unit, unit, defence, BY_DEFENCE, training)
    add_item(battle, check, defence, unit.bonus(defence, BY_DEFENCE))
    credit(battle, check, EXHAUSTED.name)
    CHECK_ROLL.ask(battle, check)
    return check


@final
class RhodMechanics(Mechanics[RhodUnit]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, FEET_A_CELL, FEET_BETWEEN_AREAS)
        self.conditions = {ailment.name: ailment for ailment in AILMENTS}
        self.states = ["aided", "engaged", "grappled", "hidden", *[each.name for each in STANCES]]
        self.starting_states = [each.name for each in STANCES]
        self.saves = list(DEFENCES)
        self.damage_types = list(DAMAGE_TYPES)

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
        hurt(battle, source, target, amount, damage_type, False)

    def forecast_hurt(
        self,
        battle: Battle,
        target: RhodUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        return forecast_damage(target, amounts, damage_type, False)

    def heal(self, unit: RhodUnit, amount: int) -> int:
        gain = min(amount, unit.sheet.vitality - unit.vitality)
        unit.vitality += gain
        return gain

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
        take_stance(battle, unit, next(each for each in STANCES if each.name == state))

    def carry(self, battle: Battle, unit: RhodUnit, earlier: RhodUnit, rest: int) -> bool:
        unit.sheet = earlier.sheet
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
