"""What the actions that are one Opposed Roll have in common (§5.4)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.actions.reactions import offer_to_exploit, risk_of_exposure
from affray.rules.heroes3d6.actions.simple import is_composed
from affray.rules.heroes3d6.attack import itemise_aim
from affray.rules.heroes3d6.durations import add_edge
from affray.rules.heroes3d6.hooks import (
    AIM,
    AIM_ROLL,
    ANY_ROLL,
    FORECAST_OPPOSED_ROLL,
    OPPOSED_ENDED,
    OPPOSED_SHAPE,
    OPPOSED_WON,
    OpposedRoll,
    Roll,
)
from affray.rules.heroes3d6.rolls import (
    CRITICAL_STEP,
    make_opposed_roll,
    margins,
    skill_roll,
    totals,
)
from affray.rules.heroes3d6.unit import HeroesUnit, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.options import CONTROL, Forecast, Option
from affray.sim.dice.streams import CHECK
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.actions import ActionOnFoe
from affray.sim.kit.itemising import (
    credit,
)
from affray.sim.kit.log_entries import lapse

_NOBODY_ELSE: Final[list[HeroesUnit]] = []


def _roll_of(
    battle: Battle, roller: HeroesUnit, opponent: HeroesUnit, skill: str, opposed: OpposedRoll
) -> Roll:
    task = opposed.name
    if skill != AIM:
        return skill_roll(battle, roller, skill, 0, task, opponent)
    # It takes a perk to Disarm with a shooting weapon (§6.11.18).
    mode = (
        roller.close_mode()
        if roller is opposed.actor and not opposed.is_shot
        else roller.basic_mode()
    )
    roll = Roll(AIM, roller, opponent, roller.sheet.aim_with(mode.weapon), CHECK)
    itemise_aim(battle, roll, mode.weapon)
    roll.task = task
    roll.gear = mode.gear
    roll.is_close = mode.is_close
    ANY_ROLL.ask(battle, roll)
    AIM_ROLL.ask(battle, roll)
    return roll


def _best_roll(
    battle: Battle,
    roller: HeroesUnit,
    opponent: HeroesUnit,
    skills: list[str],
    opposed: OpposedRoll,
) -> Roll:
    best = _roll_of(battle, roller, opponent, skills[0], opposed)
    for skill in skills[1:]:
        roll = _roll_of(battle, roller, opponent, skill, opposed)
        if totals(roll).mean() > totals(best).mean():
            best = roll
    return best


def rolls_of(battle: Battle, opposed: OpposedRoll) -> tuple[Roll, Roll]:
    attempt = _best_roll(battle, opposed.actor, opposed.target, opposed.skills, opposed)
    attempt.bonus += opposed.bonus
    add_edge(attempt, opposed.edge)
    credit(battle, attempt, opposed.name)
    resistance = _best_roll(battle, opposed.target, opposed.actor, opposed.resisted_by, opposed)
    resistance.is_own_action = False
    add_edge(resistance, opposed.resistance_edge)
    credit(battle, resistance, opposed.name)
    return attempt, resistance


class Contest(ActionOnFoe[HeroesUnit]):
    """An action that is one Opposed Roll. A Critical Failure calls `blunder`."""

    def __init__(self, name: str, skill: str, resisted_by: list[str], reach: int) -> None:
        super().__init__(name, CONTROL, 1)
        self.skill = skill
        self.resisted_by = resisted_by
        self.reach = reach
        self.is_joint = False  # allies who declare it on one target make a single roll
        self.blunders_expose = True
        self.rounds = 1.0  # for which a success tells
        self.backfire: EffectDef | None = None  # what its own `blunder` gives the actor

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return is_composed(unit)

    def shape(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> OpposedRoll:
        opposed = OpposedRoll(self.name, unit, target, self.skill, self.resisted_by)
        opposed.reach = self.reach
        self.adjust(battle, opposed)
        OPPOSED_SHAPE.ask(battle, opposed)
        return opposed

    def adjust(self, battle: Battle, opposed: OpposedRoll) -> None:
        """Make the action's own changes to an Opposed Roll."""

    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return True

    def can_target(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        if not (unit.knows_of_foe(target) and unit.may_target(target)):
            return False
        return self.applies(battle, unit, target) and battle.board.reaches(
            unit.position, target.position, self.shape(battle, unit, target).reach
        )

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        raise NotImplementedError

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        """Change clones of the two as an ordinary success would."""

    def _exposes(self, battle: Battle, opposed: OpposedRoll) -> bool:
        reach = max(1, opposed.target.close_mode().weapon.reach)
        return (
            self.blunders_expose
            and battle.board.distance(opposed.actor.position, opposed.target.position) <= reach
        )

    def blunder(self, battle: Battle, opposed: OpposedRoll) -> None:
        if self._exposes(battle, opposed):
            offer_to_exploit(battle, opposed.target, opposed.actor)

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        target = unit_at(battle, option.target)
        if not self.can_target(battle, unit, target):
            is_needed = target.is_fighting() and self.applies(battle, unit, target)
            reason = "out_of_range" if is_needed else "no_need"
            return lapse(battle, unit, option, reason)
        battle.record_action(unit, option)
        helpers = self._enlist(battle, unit, target) if self.is_joint else _NOBODY_ELSE
        for helper in helpers:
            if self._strength(battle, helper, target) > self._strength(battle, unit, target):
                unit = helper
        opposed = self.shape(battle, unit, target)
        opposed.edge += len(helpers)
        others = [
            other
            for other in (units_of(battle) if opposed.more_targets > 0 else _NOBODY_ELSE)
            if other is not target and self.can_target(battle, unit, other)
        ]
        has_won = self.play(battle, opposed)
        for other in others[: opposed.more_targets]:
            self.play(battle, self.shape(battle, unit, other))
        return has_won

    def _strength(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> float:
        return totals(rolls_of(battle, self.shape(battle, unit, target))[0]).mean()

    def _enlist(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> list[HeroesUnit]:
        helpers: list[HeroesUnit] = []
        for ally in units_of(battle):
            same = [
                each for each in ally.plan if each.action is self and each.target == target.index
            ]
            if (
                same
                and ally.side == unit.side
                and ally is not unit
                and self.is_allowed(ally)
                and self.can_target(battle, ally, target)
            ):
                ally.plan = [each for each in ally.plan if each is not same[0]]
                helpers.append(ally)
        return helpers

    def play(self, battle: Battle, opposed: OpposedRoll) -> bool:
        outer = battle.cause
        attempt, resistance = rolls_of(battle, opposed)
        attempt.stake = resistance.stake = self.if_won(battle, opposed).worth()
        opposed.margin = make_opposed_roll(battle, attempt, resistance)
        if opposed.margin >= 0 and OPPOSED_WON.announce(battle, opposed):
            self.take_effect(battle, opposed)
        elif opposed.margin <= -CRITICAL_STEP:
            self.blunder(battle, opposed)
        opposed.cancelled = False
        OPPOSED_ENDED.announce(battle, opposed)
        battle.cause = outer
        return opposed.margin >= 0

    def if_won(self, battle: Battle, opposed: OpposedRoll) -> Forecast:
        forecast = Forecast()
        actor = opposed.actor.clone()
        target = opposed.target.clone()
        self.preview_success(battle, actor, target)
        FORECAST_OPPOSED_ROLL.ask(
            battle, OpposedRoll(self.name, actor, target, self.skill, self.resisted_by)
        )
        if not actor.is_like(opposed.actor) or actor.position != opposed.actor.position:
            score_change(battle, actor.side, opposed.actor, actor, 1.0, forecast)
        if not target.is_like(opposed.target) or target.position != opposed.target.position:
            score_change(battle, actor.side, opposed.target, target, 1.0, forecast)
        return forecast

    def forecast_opposed_roll(self, battle: Battle, opposed: OpposedRoll) -> Forecast:
        attempt, resistance = rolls_of(battle, opposed)
        odds = margins(attempt, resistance)
        forecast = self.if_won(battle, opposed).after(Forecast(odds.at_least(0)))
        forecast.dealt *= self.rounds
        forecast.taken *= self.rounds
        blunders = 1.0 - odds.at_least(1 - CRITICAL_STEP)
        if self._exposes(battle, opposed):
            forecast.risk += blunders * risk_of_exposure(battle, opposed.target, opposed.actor)
        if self.backfire is not None:
            actor = opposed.actor.clone()
            actor.add_stacks(self.backfire, 1)
            score_change(battle, actor.side, opposed.actor, actor, blunders, forecast)
        return forecast

    def forecast_on(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Forecast:
        return self.forecast_opposed_roll(battle, self.shape(battle, unit, target))
