"""Inspiring allies, and intimidating and taunting foes."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.attack import leads, spirit_share
from affray.rules.winterdawn.conditions import TAUNTED, increments_passed
from affray.rules.winterdawn.dice_allocation import FOR_A_TEST, attempt, commit, settle
from affray.rules.winterdawn.hooks import ACTION, FREE, Test
from affray.rules.winterdawn.pools import (
    log,
    new_test,
    ready,
    result_odds,
    skill_test,
    throw_opposed,
)
from affray.rules.winterdawn.spirit import SPIRIT_A_MOS, change_spirit
from affray.rules.winterdawn.unit import WinterDawnUnit, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.options import CONTROL, SUPPORT, Action, Forecast, Option
from affray.sim.core.restrictions import FEARLESS
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.actions import ActionOnFoe, forecast_change, gain, is_fighting_ally
from affray.sim.kit.itemising import (
    credit,
)

VOICE_INCREMENT: Final = 5


@final
class Hearten(Action[WinterDawnUnit]):
    def options(self, battle: Battle, unit: WinterDawnUnit) -> list[Option]:
        """One option for each ally who lacks Spirit, the lowest first."""
        allies = [ally for ally in units_of(battle) if is_fighting_ally(unit, ally)]
        low = [(ally.spirit, ally.index) for ally in allies if ally.spirit < ally.sheet.spirit]
        return [Option(self, 0, index) for _, index in sorted(low)]

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        return gain(spared=1 / (1 + unit_at(battle, option.target).spirit))


HEARTEN: Final = Hearten("hearten", SUPPORT, 0)


def _speech(battle: Battle, unit: WinterDawnUnit) -> Test:
    return skill_test(battle, unit, "oratory_poetry", ACTION)


@final
class Inspire(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return len(HEARTEN.options(battle, unit)) > 0 and _speech(battle, unit).committed > 0

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        mos = attempt(battle, _speech(battle, unit))
        for _ in range(SPIRIT_A_MOS * mos):
            listeners = HEARTEN.options(battle, unit)
            if listeners:
                change_spirit(
                    battle,
                    unit_at(battle, choose(battle, unit, TARGET, listeners).target),
                    1,
                    "inspired",
                )
        return mos > 0

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        results = result_odds(_speech(battle, unit))
        forecast = Forecast(results.at_least(1))
        allies = [unit_at(battle, each.target) for each in HEARTEN.options(battle, unit)]
        lacking = sum([ally.sheet.spirit - ally.spirit for ally in allies])
        forecast.taken = (
            -min(float(lacking), SPIRIT_A_MOS * results.mean()) / allies[0].sheet.spirit
        )
        return forecast


class Insult(ActionOnFoe[WinterDawnUnit]):
    """Insult and intimidation, against a free test of the skill `resisted_by`."""

    def __init__(self, name: str, resisted_by: str) -> None:
        super().__init__(name, CONTROL, 1)
        self.resisted_by = resisted_by

    def _test(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Test:
        test = new_test(unit, target, unit.skill("insult_intimidation"), ACTION)
        test.malus += increments_passed(battle, unit, target, VOICE_INCREMENT)
        credit(battle, test, "range")
        return ready(battle, test)

    def can_target(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        if not (target.is_fighting() and battle.board.sees(unit.position, target.position)):
            return False
        if self.is_lost_on(target):
            return False
        test = self._test(battle, unit, target)
        return test.committed > 0 and result_odds(test).high > 0

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        test = self._test(battle, unit, target)
        commit(battle, test, FOR_A_TEST)
        resistance = skill_test(battle, target, self.resisted_by, FREE)
        result, resisted = throw_opposed(battle, test, resistance)
        log(battle, test, result)
        log(battle, resistance, resisted)
        hits = result - resisted
        settle(battle, test, hits > 0)
        if hits > 0:
            self.take_effect(battle, unit, target, hits)
        return hits > 0

    def is_lost_on(self, target: WinterDawnUnit) -> bool:
        raise NotImplementedError

    def hits(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Distribution:
        return leads(
            self._test(battle, unit, target), skill_test(battle, target, self.resisted_by, FREE)
        )

    def take_effect(
        self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit, hits: int
    ) -> None:
        raise NotImplementedError


@final
class Intimidate(Insult):
    def is_lost_on(self, target: WinterDawnUnit) -> bool:
        return target.is_flagged(FEARLESS)

    def take_effect(
        self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit, hits: int
    ) -> None:
        change_spirit(battle, target, -SPIRIT_A_MOS * hits, "intimidated")

    def forecast_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Forecast:
        hits = self.hits(battle, unit, target)
        forecast = Forecast(hits.at_least(1))
        for count in range(1, hits.high + 1):
            forecast.dealt += hits.exactly(count) * spirit_share(target, SPIRIT_A_MOS * count)
        return forecast


@final
class Taunt(Insult):
    def is_lost_on(self, target: WinterDawnUnit) -> bool:
        return target.is_immune_to(TAUNTED)

    def take_effect(
        self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit, hits: int
    ) -> None:
        battle.lift(target, TAUNTED)
        target.taunter = unit.index
        battle.impose(target, TAUNTED, hits)

    def forecast_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Forecast:
        chance = self.hits(battle, unit, target).at_least(1)
        preview = target.clone()
        preview.taunter = unit.index
        preview.set_stacks(TAUNTED, 1)
        return forecast_change(battle, unit.side, target, preview, chance)


SOCIAL_ACTIONS: Final = (
    Inspire("inspire", SUPPORT, 1),
    Intimidate("intimidate", "ego"),
    Taunt("taunt", "detect_motive"),
)
