"""First aid, and shrugging off wounds."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.dice_allocation import attempt
from affray.rules.winterdawn.hooks import ACTION, Injury, Test
from affray.rules.winterdawn.injuries import injure, mark_ailments
from affray.rules.winterdawn.opportunity import after_provoking, provoke
from affray.rules.winterdawn.pools import mos_of, result_odds, skill_test
from affray.rules.winterdawn.unit import BLUDGEONING, WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.options import SUPPORT, Action, Forecast, Option
from affray.sim.core.units import DOWN
from affray.sim.kit.actions import ActionOnAlly, forecast_change
from affray.sim.kit.moves import is_beside


def _dressing(battle: Battle, healer: WinterDawnUnit, patient: WinterDawnUnit) -> Test:
    """The test to dress the worst wound, against its level, with the better of two skills."""
    aid = skill_test(battle, healer, "first_aid", ACTION)
    medicine = skill_test(battle, healer, "medicine", ACTION)
    test = medicine if result_odds(medicine).mean() > result_odds(aid).mean() else aid
    test.difficulty = patient.bleeding[-1]
    return test


@final
class FirstAid(ActionOnAlly[WinterDawnUnit]):
    def can_target(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        if not target.bleeding or not (target.is_active() or target.status == DOWN):
            return False
        return is_beside(battle, unit, target) and _dressing(battle, unit, target).committed > 0

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        provoke(battle, unit)
        if not (unit.is_fighting() and target.bleeding):
            return False
        test = _dressing(battle, unit, target)
        if attempt(battle, test) < test.difficulty:
            return False
        target.bleeding = target.bleeding[:-1]
        mark_ailments(battle, target)
        battle.record(
            "condition", target.index, "bleeding", outcome="lost", amount=len(target.bleeding)
        )
        return True

    def forecast_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Forecast:
        test = _dressing(battle, unit, target)
        chance = result_odds(test).at_least(test.difficulty)
        preview = target.clone()
        preview.bleeding = target.bleeding[:-1]
        forecast = forecast_change(battle, unit.side, target, preview, chance)
        return after_provoking(battle, unit, forecast)


def _gritting(battle: Battle, unit: WinterDawnUnit) -> Test:
    test = skill_test(battle, unit, "resist_pain", ACTION)
    test.difficulty = sum(unit.ticks)
    return test


@final
class ShrugOff(Action[WinterDawnUnit]):
    """Shrugging off a box of a line that has only minor injuries. `amount` is the line."""

    def options(self, battle: Battle, unit: WinterDawnUnit) -> list[Option]:
        lines = [
            unit.ticks.index(ticked)
            for ticked in sorted(set(unit.ticks))
            if 0 < ticked <= unit.creature.minor and unit.boxes_to_heal() > 0
        ]
        return [
            Option(self, self.cost, amount=line)
            for line in lines
            if _gritting(battle, unit).committed > 0
        ]

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        test = _gritting(battle, unit)
        if attempt(battle, test) >= test.difficulty:
            unit.ticks = [
                ticked - (1 if line == option.amount else 0)
                for line, ticked in enumerate(unit.ticks)
            ]
            battle.record("heal", unit.index, self.name, unit.index, amount=1)
            return True
        if test.mos == 0:
            injure(battle, Injury(unit, unit, 1, BLUDGEONING), can_spare=False)
        return False

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        test = _gritting(battle, unit)
        forecast = Forecast(result_odds(test).at_least(test.difficulty))
        forecast.taken = -forecast.chance * unit.share_of(1)
        forecast.risk = mos_of(test.dice(), test.sides).exactly(0) * unit.share_of(1)
        return forecast


FIRST_AID_ACTIONS: Final = (FirstAid("first_aid", SUPPORT, 1), ShrugOff("shrug_off", SUPPORT, 1))
