"""Checks made for an ally's sake: Leadership (§4.5.4) and Triage (§5.4.17)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.prepare import gain_reactions
from affray.rules.heroes3d6.actions.simple import is_composed
from affray.rules.heroes3d6.conditions import FEAR, IMMOBILISED, INTIMIDATED, KNOCKED_DOWN, TERROR
from affray.rules.heroes3d6.damage import restore_endurance
from affray.rules.heroes3d6.forecast import worth_of_a_reaction
from affray.rules.heroes3d6.hooks import ABOUT_TO_ROLL, FELT_WOUNDS, Roll
from affray.rules.heroes3d6.roll_value import forecast_boost
from affray.rules.heroes3d6.rolls import (
    CRITICAL_STEP,
    chance_to_pass,
    check,
    skill_roll,
    thresholds,
)
from affray.rules.heroes3d6.sizes import MINDLESS
from affray.rules.heroes3d6.unit import MORTALLY_WOUNDED, HeroesUnit, unit_at
from affray.rules.heroes3d6.wounds import BADLY_WOUNDED, WOUNDED, feel_wounds
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import Stat, Value
from affray.sim.core.options import DECLINE, HEAL, SUPPORT, Forecast, Option
from affray.sim.core.traits import Trait
from affray.sim.kit.actions import ActionOnAlly, forecast_change, gain, is_fighting_ally
from affray.sim.kit.bodies import is_together
from affray.sim.kit.log_entries import lapse
from affray.sim.kit.reactions import SimpleReaction

LEADERSHIP: Final = "leadership"
INSPIRING: Final = 10
INSPIRATION_COST: Final = Stat("inspiration_cost")
_SHAKEN_OFF: Final = [KNOCKED_DOWN, TERROR, IMMOBILISED, FEAR]


def can_be_led(battle: Battle, leader: HeroesUnit, ally: HeroesUnit) -> bool:
    is_follower = is_fighting_ally(leader, ally)
    return (
        is_follower and not ally.has(MINDLESS) and battle.board.sees(leader.position, ally.position)
    )


class Help(ActionOnAlly[HeroesUnit]):
    """A Difficulty Check on an ally's behalf."""

    def __init__(self, name: str, tags: int, cost: int, skill: str = LEADERSHIP) -> None:
        super().__init__(name, tags, cost)
        self.skill = skill
        self.repeats_if_critical = False
        self.rolls_again = False  # for the repeat

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return is_composed(unit)

    def difficulty(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit) -> int:
        """The check's Difficulty, or 0 if the ally has no use for the help."""
        raise NotImplementedError

    def take_effect(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit, margin: int) -> None:
        raise NotImplementedError

    def if_passed(self, battle: Battle, ally: HeroesUnit) -> Forecast:
        raise NotImplementedError

    def can_target(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return self.difficulty(battle, unit, target) > 0

    def _roll(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit) -> Roll:
        return skill_roll(battle, unit, self.skill, self.difficulty(battle, unit, ally), self.name)

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        ally = unit_at(battle, option.target)
        if self.aim(battle, unit, ally) is None:
            return lapse(battle, unit, option, "no_need")
        battle.record_action(unit, option)
        self.apply_preview(battle, unit, option)
        roll = self._roll(battle, unit, ally)
        roll.stake = self.if_passed(battle, ally).worth()
        margin = check(battle, roll)
        if margin >= 0:
            self.take_effect(battle, unit, ally, margin)
        if margin >= CRITICAL_STEP and self.repeats_if_critical:
            others = [
                each
                for each in self.options(battle, unit)
                if each.target != ally.index or self.rolls_again
            ]
            for each in others:
                each.cost = 0
            again = choose(battle, unit, TARGET, [*others, Option(DECLINE, 0)])
            if again.action is self and self.rolls_again:
                self.perform(battle, unit, again)
            elif again.action is self:
                self.take_effect(battle, unit, unit_at(battle, again.target), 0)
        return margin >= 0

    def forecast_on(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Forecast:
        passes = Forecast(chance_to_pass(self._roll(battle, unit, target)))
        return self.if_passed(battle, target).after(passes)


def _without(battle: Battle, ally: HeroesUnit, condition: EffectDef) -> Forecast:
    preview = ally.clone()
    preview.set_stacks(condition, 0)
    return forecast_change(battle, ally.side, ally, preview)


@final
class SnapOutOfIt(Help):
    """Ridding an ally of a condition, whose Power is taken to be its stacks beyond the first."""

    def _worst(self, ally: HeroesUnit) -> list[EffectDef]:
        return [condition for condition in _SHAKEN_OFF if ally.has(condition)][:1]

    def difficulty(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit) -> int:
        for condition in (
            self._worst(ally) if ally.effects and can_be_led(battle, unit, ally) else []
        ):
            return 9 + ally.stacks(condition)
        return 0

    def take_effect(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit, margin: int) -> None:
        for condition in self._worst(ally):
            battle.lift(ally, condition)
            if condition is FEAR:
                battle.lift(ally, INTIMIDATED)

    def if_passed(self, battle: Battle, ally: HeroesUnit) -> Forecast:
        return _without(battle, ally, self._worst(ally)[0])


@final
class Enthuse(Help):
    def difficulty(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit) -> int:
        missing = ally.sheet.endurance - ally.endurance
        return 10 + missing if missing > 0 and can_be_led(battle, unit, ally) else 0

    def take_effect(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit, margin: int) -> None:
        restore_endurance(battle, unit, ally, 1 + thresholds(margin), self.name)

    def if_passed(self, battle: Battle, ally: HeroesUnit) -> Forecast:
        return gain(0.0, ally.share_of(1))


@final
class Alert(Help):
    def difficulty(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit) -> int:
        return max(1, 13 - ally.sheet.cunning) if can_be_led(battle, unit, ally) else 0

    def take_effect(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit, margin: int) -> None:
        gain_reactions(ally, 1)

    def if_passed(self, battle: Battle, ally: HeroesUnit) -> Forecast:
        return gain(worth_of_a_reaction(battle, ally) / (1 + ally.reaction_points))


def _patch_up(battle: Battle, owner: HeroesUnit, wounds: Value) -> None:
    wounds.amount -= 1


TRIAGED: Final = EffectDef("triaged", FELT_WOUNDS.as_actor(_patch_up))


@final
class Triage(Help):
    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return unit.amount(unit.creature.supplies) > 0 and is_composed(unit)

    def difficulty(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit) -> int:
        is_patient = (
            ally.index != unit.index
            and ally.is_fighting()
            and is_together(battle.board, ally.position, unit.position)
        )
        can_help = (
            ally.has(WOUNDED) and ally.settled_wounds < MORTALLY_WOUNDED and not ally.has(TRIAGED)
        )
        return 10 + ally.settled_wounds if is_patient and can_help else 0

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        preview.add_amount(preview.creature.supplies, -1)

    def take_effect(self, battle: Battle, unit: HeroesUnit, ally: HeroesUnit, margin: int) -> None:
        battle.impose(ally, TRIAGED, source=unit.index)
        feel_wounds(battle, ally)

    def if_passed(self, battle: Battle, ally: HeroesUnit) -> Forecast:
        return _without(battle, ally, BADLY_WOUNDED if ally.has(BADLY_WOUNDED) else WOUNDED)


COMMANDS: Final[list[Help]] = [
    SnapOutOfIt("snap_out_of_it", SUPPORT, 1),
    Enthuse("enthuse", SUPPORT | HEAL, 2),
    Alert("alert", SUPPORT, 1),
]
COMMANDS[0].repeats_if_critical = COMMANDS[0].rolls_again = COMMANDS[2].repeats_if_critical = True
TRIAGE: Final = Triage("triage", SUPPORT, 1, "healing")
TRIAGE.is_scarce = True


def _inspiring_roll(battle: Battle, leader: HeroesUnit) -> Roll:
    return skill_roll(battle, leader, LEADERSHIP, INSPIRING, "inspire")


def _forecast_inspiring(battle: Battle, leader: HeroesUnit, roll: Roll) -> Forecast:
    return forecast_boost(battle, roll, 0, 1).after(
        Forecast(chance_to_pass(_inspiring_roll(battle, leader)))
    )


# By their cost.
INSPIRE: Final = [
    SimpleReaction("inspire", _forecast_inspiring, 0),
    SimpleReaction("inspire", _forecast_inspiring, 1),
]


def _inspire(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.task == "inspire" or roll.is_fixed or not can_be_led(battle, owner, roll.actor):
        return
    if INSPIRE[INSPIRATION_COST.of(battle, owner, 1)].offer(battle, owner, roll, roll.actor.index):
        margin = check(battle, _inspiring_roll(battle, owner))
        roll.bonus += 1 + thresholds(margin) if margin >= 0 else 0


INSPIRES: Final = Trait(
    "inspires", ABOUT_TO_ROLL.as_anyone(_inspire).called("inspiration")
).optional()
