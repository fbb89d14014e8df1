"""How far the dice ran ahead of the forecasts, which training takes out of the reward."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.agents.evaluation.encounter_profile import profile_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import ACTION, REACTION, Agent, Decision
from affray.sim.core.options import ATTACK, OPPORTUNITY, Option
from affray.sim.core.units import NOBODY, Unit

KINDS: Final = 3  # of luck: in harm, in felling, and in felling a side's last unit
_TRACE: Final = 1e-6


@final
@mypyc_attr(acyclic=True)
class Bet:
    """What an attack is forecast to do to one unit, and what that is worth to the learner."""

    def __init__(self, battle: Battle, target: Unit, harm: float, finish: float) -> None:
        self.target = target
        self.power = target.staying_power()
        self.harm = harm
        self.finish = finish
        self.step = 0
        profiles = profile_of(battle.encounter)
        toughness = offence = _TRACE
        for unit in battle.units:
            if unit.side == target.side and unit.is_fighting():
                toughness += profiles.of(unit).toughness * (0.1 + unit.staying_power())
                offence += profiles.of(unit).offence
        self.harm_worth = profiles.of(target).toughness / toughness
        self.finish_worth = profiles.of(target).offence / offence
        self.is_decisive = battle.fighting[target.side] == 1 or profiles.is_protected[target.index]


@final
class Luck:
    """`KINDS` numbers for each of the learner's decisions: its luck from then until the next."""

    def __init__(self) -> None:
        self.amounts: list[float] = []
        self.side = NOBODY
        self._first = 0  # the step at which this battle began
        self._bets: list[Bet] = []

    def begin(self, side: int) -> None:
        self.side = side
        self._first = len(self.amounts)

    def step(self) -> None:
        self.amounts.extend([0.0] * KINDS)

    def expect(self, decision: Decision, option: Option) -> None:
        battle = decision.battle
        is_a_blow = option.action.tags & (ATTACK if decision.kind == ACTION else OPPORTUNITY) != 0
        if (
            not is_a_blow
            or decision.is_secret
            or option.is_open
            or len(self.amounts) == self._first
        ):
            return
        forecast = decision.forecast(option)
        if option.target != NOBODY:
            self._bet(battle, battle.units[option.target], forecast.harm, forecast.finish)
        for loss in forecast.losses or []:
            if loss.harm > 0.0:
                self._bet(battle, battle.units[loss.unit], loss.harm, loss.finish)

    def _bet(self, battle: Battle, target: Unit, harm: float, finish: float) -> None:
        if not target.is_fighting():
            return
        for earlier in self._bets:
            if earlier.target is target:
                earlier.harm += harm
                earlier.finish += (1.0 - earlier.finish) * finish
                return
        bet = Bet(battle, target, harm, finish)
        # Not a later step, whose choice, such as a parry, would then be taken for luck.
        bet.step = len(self.amounts) - KINDS
        self._bets.append(bet)

    def settle(self) -> None:
        for bet in self._bets:
            target = bet.target
            sign = -1.0 if target.side == self.side else 1.0
            left = 0.0 if target.has_fallen() else target.staying_power()
            felled = sign * ((1.0 if target.has_fallen() else 0.0) - bet.finish)
            self.amounts[bet.step] += sign * bet.harm_worth * (bet.power - left - bet.harm)
            self.amounts[bet.step + (2 if bet.is_decisive else 1)] += felled * (
                1.0 if bet.is_decisive else bet.finish_worth
            )
        self._bets.clear()


@final
class Watched(Agent):
    """Plays as another agent does, and compares each of its attacks with the forecast."""

    def __init__(self, agent: Agent, luck: Luck) -> None:
        super().__init__(agent.name, agent.version, agent.forks)
        self.takes_defaults = agent.takes_defaults
        self.agent = agent
        self.luck = luck

    def choose(self, decision: Decision) -> Option:
        if decision.kind == ACTION:
            self.luck.settle()
        option = self.agent.choose(decision)
        if decision.kind == ACTION or decision.kind == REACTION:
            self.luck.expect(decision, option)
        return option
