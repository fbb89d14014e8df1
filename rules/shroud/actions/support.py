"""Distracting a foe, aiding or striking the fallen, and abilities that heal."""

from __future__ import annotations

from typing import Final, final

from affray.rules.shroud.checks import chance_to_pass, skill_check
from affray.rules.shroud.damage import (
    DYING,
    afflict,
    dies_within_a_round,
    share_of_its_life,
    wound_the_unconscious,
)
from affray.rules.shroud.hooks import ATTACK_ROLL, Attack
from affray.rules.shroud.unit import ShroudUnit, Weapon, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.options import CONTROL, HEAL, SUPPORT, Forecast, Option, TargetedAction
from affray.sim.core.resources import FREE_OF_COST
from affray.sim.core.units import DOWN, FIGHTING
from affray.sim.dice.notation import Formula
from affray.sim.dice.streams import CHECK
from affray.sim.forecast.scoring import score_change, score_condition
from affray.sim.kit.moves import CELLS_A_MOVE, range_by_moves, touch

_EARLY_AID: Final = 0.02  # as staying power: better than standing idle


def _off_guard(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    attack.ac -= 1


def _off_target(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    attack.bonus -= 1


DISTRACTED: Final = EffectDef(
    "distracted", ATTACK_ROLL.as_target(_off_guard), ATTACK_ROLL.as_actor(_off_target)
)


def _distracting_skill(unit: ShroudUnit) -> str:
    return "intimidation" if unit.skill("intimidation") < unit.skill("deception") else "deception"


@final
class Distract(TargetedAction[ShroudUnit]):
    def __init__(self) -> None:
        super().__init__("distract", CONTROL, 1)

    def aim(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Option | None:
        if target.side == unit.side or not target.is_fighting() or target.has(DISTRACTED):
            return None
        is_near = battle.board.reaches(
            unit.cell, target.cell, range_by_moves(battle.board, CELLS_A_MOVE)
        )
        return Option(self, self.cost, target.index) if is_near else None

    def perform(self, battle: Battle, unit: ShroudUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        if not skill_check(battle, unit, _distracting_skill(unit), 0.0):
            return False
        battle.impose(battle.units[option.target], DISTRACTED, 1, 1, unit.index)
        return True

    def forecast(self, battle: Battle, unit: ShroudUnit, option: Option) -> Forecast:
        forecast = Forecast(chance_to_pass(unit, _distracting_skill(unit)))
        target = battle.units[option.target]
        score_condition(battle, unit.side, target, DISTRACTED, forecast)
        # It has worn off by the time that the unit, and those before it in its group, attack.
        preview = target.clone()
        preview.add_stacks(DISTRACTED, 1)
        for ally in units_of(battle):
            if (ally.index == unit.index or ally.has_acted) and ally.is_fighting():
                gain = battle.threat(ally, preview) - battle.threat(ally, target)
                forecast.dealt -= forecast.chance * gain
        return forecast


@final
class Aid(TargetedAction[ShroudUnit]):
    def __init__(self) -> None:
        super().__init__("aid", SUPPORT, 1)

    def aim(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Option | None:
        if target.side != unit.side or target.status != DOWN or not target.has(DYING):
            return None
        is_near = battle.board.reaches(unit.cell, target.cell, touch(battle.board))
        return Option(self, self.cost, target.index) if is_near else None

    def perform(self, battle: Battle, unit: ShroudUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        battle.lift(battle.units[option.target], DYING)
        return True

    def forecast(self, battle: Battle, unit: ShroudUnit, option: Option) -> Forecast:
        """A life counts in full at the last chance to save it. Until then the fight comes first."""
        forecast = Forecast()
        is_urgent = dies_within_a_round(battle, unit_at(battle, option.target))
        forecast.taken = -1.0 if is_urgent else -_EARLY_AID
        return forecast


@final
class UseRemedy(TargetedAction[ShroudUnit]):
    """An ability that restores HP or removes Afflictions: for one ally, or for all in its range."""

    def __init__(self, name: str, heals: Formula, calms: int, reach: int, is_for_all: bool) -> None:
        super().__init__("remedy", SUPPORT | HEAL if heals.highest > 0 else SUPPORT, 1)
        self.detail = name
        self.heals = heals
        self.calms = calms
        self.reach = reach
        self.is_for_all = is_for_all
        self.spends = FREE_OF_COST
        self.is_scarce = True

    def is_ready(self, battle: Battle, unit: ShroudUnit) -> bool:
        return unit.can_pay(self.spends)

    def _patients(self, battle: Battle, unit: ShroudUnit) -> list[ShroudUnit]:
        allies = [ally for ally in units_of(battle) if ally.side == unit.side]
        return [
            ally
            for ally in allies
            if (ally.is_active() or ally.status == DOWN)
            and (
                (self.heals.highest > 0 and ally.hp < ally.most_hp)
                or (self.calms > 0 and ally.afflictions > 0)
            )
            and battle.board.reaches(unit.cell, ally.cell, self.reach)
        ]

    def aim(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Option | None:
        patients = self._patients(battle, unit)
        # For all, one option is enough.
        is_patient = any(
            each.index == target.index for each in (patients[:1] if self.is_for_all else patients)
        )
        return Option(self, self.cost, target.index) if is_patient else None

    def _treated(self, battle: Battle, unit: ShroudUnit, option: Option) -> list[ShroudUnit]:
        return self._patients(battle, unit) if self.is_for_all else [unit_at(battle, option.target)]

    def perform(self, battle: Battle, unit: ShroudUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        unit.pay(self.spends)
        for patient in self._treated(battle, unit, option):
            if self.heals.highest > 0:
                self._heal(battle, unit, patient)
            if self.calms > 0 and patient.afflictions > 0:
                afflict(battle, patient, -self.calms)
        return True

    def _heal(self, battle: Battle, healer: ShroudUnit, patient: ShroudUnit) -> None:
        rolled = battle.roll_formula(healer.index, CHECK, self.heals)
        faces = battle.take_faces()
        gain = patient.heal(rolled)
        if patient.status == DOWN and gain > 0:
            battle.lift(patient, DYING)
            battle.restore(patient, "healed")
        battle.record(
            "heal", healer.index, self.detail, patient.index, total=rolled, amount=gain, faces=faces
        )

    def forecast(self, battle: Battle, unit: ShroudUnit, option: Option) -> Forecast:
        forecast = Forecast()
        rolls = self.heals.distribution()
        for patient in self._treated(battle, unit, option):
            preview = patient.clone()
            preview.afflictions = max(0, preview.afflictions - self.calms)
            if patient.status == DOWN and rolls.high > 0:
                preview.status = FIGHTING
            change = Forecast()
            score_change(battle, unit.side, patient, preview, 1.0, change)
            forecast.dealt += change.dealt
            for rolled in range(rolls.low, rolls.high + 1):
                preview.hp = patient.hp
                preview.heal(rolled)
                forecast.taken -= rolls.exactly(rolled) * (
                    preview.staying_power() - patient.staying_power()
                )
        return forecast


@final
class FinishOff(TargetedAction[ShroudUnit]):
    """A blow at an unconscious foe, which needs no roll and gives it a Wound."""

    def __init__(self) -> None:
        super().__init__("finish_off", CONTROL, 1)

    def _weapon(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Weapon | None:
        """One that reaches it, and catches nobody else; a limited one only if it must be."""
        found: Weapon | None = None
        for weapon in unit.creature.weapons:
            is_fit = unit.can_use(weapon) and not (weapon.is_ranged and weapon.radius >= 0)
            is_better = found is None or (found.is_scarce() and not weapon.is_scarce())
            if is_fit and is_better and battle.board.reaches(unit.cell, target.cell, weapon.reach):
                found = weapon
        return found

    def aim(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Option | None:
        if target.side == unit.side or target.status != DOWN:
            return None
        weapon = self._weapon(battle, unit, target)
        return None if weapon is None else Option(self, self.cost, target.index)

    def perform(self, battle: Battle, unit: ShroudUnit, option: Option) -> bool:
        target = unit_at(battle, option.target)
        weapon = self._weapon(battle, unit, target)
        if weapon is not None:
            unit.pay(weapon.spends)
        battle.record_action(unit, option)
        wound_the_unconscious(battle, target)
        return True

    def forecast(self, battle: Battle, unit: ShroudUnit, option: Option) -> Forecast:
        """It changes the fight only if the foe could be healed back into it."""
        forecast = Forecast()
        target = unit_at(battle, option.target)
        if _has_a_healer(battle, target.side):
            risen = target.clone()
            risen.status = FIGHTING
            forecast.taken = -share_of_its_life(target) * battle.threat(risen, unit)
        return forecast


def _has_a_healer(battle: Battle, side: int) -> bool:
    for ally in units_of(battle):
        for action in ally.creature.menu if ally.side == side and ally.is_fighting() else []:
            if (
                isinstance(action, UseRemedy)
                and action.tags & HEAL
                and action.is_ready(battle, ally)
            ):
                return True
    return False


FINISH_OFF: Final = FinishOff()
DISTRACT: Final = Distract()
AID: Final = Aid()
