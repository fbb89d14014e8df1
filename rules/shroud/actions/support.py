"""Distracting a foe, aiding or striking the fallen, and abilities that heal."""

from __future__ import annotations

from typing import Final, final

from affray.rules.shroud.checks import chance_to_pass, skill_check
from affray.rules.shroud.conditions import DISTRACTED
from affray.rules.shroud.damage import (
    DYING,
    afflict,
    can_wound,
    dies_within_a_round,
    share_of_its_life,
    wound_the_unconscious,
)
from affray.rules.shroud.unit import ShroudUnit, Weapon, units_of
from affray.sim.abilities.actions import AbilityAction
from affray.sim.abilities.amounts import Amount
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.health import Healing, can_be_revived
from affray.sim.core.battle import Battle
from affray.sim.core.options import CONTROL, HEAL, SUPPORT, Forecast
from affray.sim.core.resources import FREE_OF_COST
from affray.sim.core.units import DOWN, FIGHTING
from affray.sim.dice.notation import Formula
from affray.sim.dice.streams import CHECK
from affray.sim.forecast.scoring import score_condition
from affray.sim.kit.actions import ActionOnAlly, ActionOnFoe, forecast_change, gain, is_anyone_down
from affray.sim.kit.healing import score_healing
from affray.sim.kit.moves import CELLS_A_MOVE, is_beside, range_by_moves

_EARLY_AID: Final = 0.02  # as staying power: better than standing idle


def _distracting_skill(unit: ShroudUnit) -> str:
    return "intimidation" if unit.skill("intimidation") < unit.skill("deception") else "deception"


@final
class Distract(ActionOnFoe[ShroudUnit]):
    def can_target(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        if not target.is_fighting() or target.has(DISTRACTED):
            return False
        reach = range_by_moves(battle.board, CELLS_A_MOVE)
        return battle.board.reaches(unit.position, target.position, reach)

    def perform_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        if not skill_check(battle, unit, _distracting_skill(unit), 0.0):
            return False
        battle.impose(target, DISTRACTED, 1, 1, unit.index)
        return True

    def forecast_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Forecast:
        forecast = Forecast(chance_to_pass(unit, _distracting_skill(unit)))
        score_condition(battle, unit.side, target, DISTRACTED, forecast)
        # It has worn off by the time that the unit, and those before it in its group, attack.
        preview = target.clone()
        preview.add_stacks(DISTRACTED, 1)
        for ally in units_of(battle):
            if (ally.index == unit.index or ally.has_acted) and ally.is_fighting():
                gained = battle.threat(ally, preview) - battle.threat(ally, target)
                forecast.dealt -= forecast.chance * gained
        return forecast


@final
class Aid(ActionOnAlly[ShroudUnit]):
    def is_ready(self, battle: Battle, unit: ShroudUnit) -> bool:
        return is_anyone_down(battle)

    def can_target(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        return target.status == DOWN and target.has(DYING) and is_beside(battle, unit, target)

    def perform_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        battle.lift(target, DYING)
        return True

    def forecast_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Forecast:
        """A life counts in full only at the last chance to aid. Until then the fight is first."""
        return gain(spared=1.0 if dies_within_a_round(battle, target) else _EARLY_AID)


@final
class UseRemedy(ActionOnAlly[ShroudUnit]):
    """An ability that restores HP or removes Afflictions: for one ally, or for all in its range."""

    def __init__(self, name: str, heals: Formula, calms: int, reach: int, is_for_all: bool) -> None:
        super().__init__("remedy", SUPPORT | HEAL if heals.highest > 0 else SUPPORT, 1)
        self.detail = name
        self.heals = heals
        self.healing = Healing(name, Amount(heals), revives=True)
        self.healing.amount.stream = CHECK
        self.healing.reason = "healed"
        self.calms = calms
        self.reach = reach
        self.is_for_all = is_for_all
        self.spends = FREE_OF_COST
        self.is_scarce = True

    def aiming_range(self) -> int:
        return self.reach

    def is_ready(self, battle: Battle, unit: ShroudUnit) -> bool:
        return unit.can_pay(self.spends)

    def _patients(self, battle: Battle, unit: ShroudUnit) -> list[ShroudUnit]:
        allies = [ally for ally in units_of(battle) if ally.side == unit.side]
        return [
            ally
            for ally in allies
            if (ally.is_active() or can_be_revived(ally))
            and unit.may_target(ally)
            and (
                (self.heals.highest > 0 and ally.hp < ally.most_hp)
                or (self.calms > 0 and ally.afflictions > 0)
            )
            and battle.board.reaches(unit.position, ally.position, self.reach)
        ]

    def can_target(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        patients = self._patients(battle, unit)
        # For all, one option is enough.
        offered = patients[:1] if self.is_for_all else patients
        return any(each.index == target.index for each in offered)

    def perform_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        unit.pay(self.spends)
        for patient in self._patients(battle, unit) if self.is_for_all else [target]:
            if self.heals.highest > 0:
                self.healing.apply(EvalContext(battle, unit, patient), patient)
            if self.calms > 0 and patient.afflictions > 0:
                afflict(battle, patient, -self.calms)
        return True

    def forecast_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Forecast:
        forecast = Forecast()
        rolls = self.heals.distribution()
        for patient in self._patients(battle, unit) if self.is_for_all else [target]:
            preview = patient.clone()
            preview.afflictions = max(0, preview.afflictions - self.calms)
            if patient.status == DOWN and rolls.high > 0:
                preview.status = FIGHTING
            forecast.dealt += forecast_change(battle, unit.side, patient, preview).dealt
            score_healing(battle, unit.side, patient, preview, rolls, forecast)
        return forecast


@final
class FinishOff(ActionOnFoe[ShroudUnit]):
    """An attack on an unconscious foe, which needs no roll and gives a Wound."""

    def is_ready(self, battle: Battle, unit: ShroudUnit) -> bool:
        return is_anyone_down(battle)

    def _weapon(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Weapon | None:
        """A weapon that reaches the target and catches nobody else; a limited one if need be."""
        found: Weapon | None = None
        for weapon in unit.creature.weapons:
            is_fit = unit.can_use(weapon) and not (weapon.is_ranged and weapon.radius >= 0)
            is_better = found is None or (found.is_scarce() and not weapon.is_scarce())
            if (
                is_fit
                and can_wound(target, weapon)
                and is_better
                and battle.board.reaches(unit.position, target.position, weapon.reach)
            ):
                found = weapon
        return found

    def can_target(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        return target.status == DOWN and self._weapon(battle, unit, target) is not None

    def perform_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        weapon = self._weapon(battle, unit, target)
        if weapon is not None:
            unit.pay_for(weapon)
        wound_the_unconscious(battle, target)
        return True

    def forecast_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Forecast:
        """Finishing a foe off changes the fight only if the foe could be healed."""
        forecast = Forecast()
        if can_be_revived(target) and _has_a_healer(battle, target.side):
            risen = target.clone()
            risen.status = FIGHTING
            forecast.taken = -share_of_its_life(target) * battle.threat(risen, unit)
        return forecast


def _has_a_healer(battle: Battle, side: int) -> bool:
    for ally in units_of(battle):
        for action in ally.creature.menu if ally.side == side and ally.is_fighting() else []:
            revives = isinstance(action, UseRemedy) or (
                isinstance(action, AbilityAction) and action.ability.reaches_the_down
            )
            if revives and action.tags & HEAL != 0 and action.is_ready(battle, ally):
                return True
    return False


FINISH_OFF: Final = FinishOff("finish_off", CONTROL, 1)
DISTRACT: Final = Distract("distract", CONTROL, 1)
AID: Final = Aid("aid", SUPPORT, 1)
