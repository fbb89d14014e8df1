"""Dirty Trick, Diversion, Feint, Intimidate and Taunt (§5.4)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.opposed import Contest
from affray.rules.heroes3d6.actions.reactions import DIVERTED, risk_of_exposure
from affray.rules.heroes3d6.actions.stealth import reveal
from affray.rules.heroes3d6.conditions import FEAR, INTIMIDATED, STAGGERED, is_fearless, stagger
from affray.rules.heroes3d6.durations import afflict, for_the_round, mark
from affray.rules.heroes3d6.hooks import AIM_ROLL, ANY_ROLL, ROUND_STARTS, OpposedRoll, Roll
from affray.rules.heroes3d6.rolls import make_opposed_roll, skill_roll, thresholds, totals
from affray.rules.heroes3d6.sizes import MINDLESS
from affray.rules.heroes3d6.unit import HeroesUnit, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import REPLACE, ActiveEffect, EffectDef
from affray.sim.core.events import Event
from affray.sim.core.options import Forecast, Option
from affray.sim.core.units import Unit


class Staggering(Contest):
    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        stagger(battle, opposed.target, 1 + thresholds(opposed.margin))

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        target.add_stacks(STAGGERED, 1)


@final
class DirtyTrick(Staggering):
    def adjust(self, battle: Battle, opposed: OpposedRoll) -> None:
        opposed.edge += 1 if opposed.actor.weapon.is_small else 0


@final
class Taunt(Staggering):
    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return not target.has(MINDLESS)

    def blunder(self, battle: Battle, opposed: OpposedRoll) -> None:
        stagger(battle, opposed.actor, 1)


def _wrong_footed(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    aim.edge_bonuses += 1 if aim.is_close and owner.has_marked(FEINTING, aim.target) else 0


FEINTING: Final[EffectDef] = for_the_round(
    "feinting", AIM_ROLL.as_actor(_wrong_footed), stacking=REPLACE
)
# Only a clone has it, so that a unit declares one feint at a target and no more.
_ABOUT_TO_FEINT: Final = EffectDef("about_to_feint", stacking=REPLACE)


@final
class Feint(Contest):
    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        is_done = unit.has_marked(FEINTING, target) or unit.has_marked(_ABOUT_TO_FEINT, target)
        return target.creature.can_evade and not is_done

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        mark(battle, opposed.actor, FEINTING, opposed.target)

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        actor.mark(FEINTING, target)

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        preview.mark(_ABOUT_TO_FEINT, battle.units[option.target])


def _shake_it_off(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
    intimidation = owner.effect(INTIMIDATED)
    assert intimidation is not None
    bully = unit_at(battle, intimidation.source)
    menace = skill_roll(battle, bully, "intimidate", 0, "intimidate", owner)
    nerve = skill_roll(battle, owner, "resolve", 0, "intimidate", bully)
    menace.is_own_action = nerve.is_own_action = False
    menace.is_rerolled = True
    outer = battle.cause
    if bully.is_fighting():
        battle.cause = battle.record("effect", owner.index, "facing_its_fear")
    if not bully.is_fighting() or make_opposed_roll(battle, menace, nerve) < 0:
        battle.lift(owner, INTIMIDATED)
    battle.cause = outer


INTIMIDATED.add_handlers(ROUND_STARTS.as_actor(_shake_it_off))


@final
class Intimidate(Contest):
    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return not (target.has(FEAR) or is_fearless(battle, target))

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        bully, levels = opposed.actor.index, 1 + thresholds(opposed.margin)
        intimidation = ActiveEffect(INTIMIDATED, bully, levels)
        battle.lay(opposed.target, intimidation)
        battle.lay(opposed.target, ActiveEffect(FEAR, bully, 1, None, intimidation.serial))

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        target.set_stacks(FEAR, 1)

    def blunder(self, battle: Battle, opposed: OpposedRoll) -> None:
        afflict(battle, opposed.actor, FEAR, 1)


def _slip_away(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.edge_bonuses += 1 if roll.name == "stealth" else 0


DIVERTING: Final = EffectDef("diverting", ANY_ROLL.as_actor(_slip_away))


@final
class Diversion(Contest):
    """A Diversion, rolled against the most watchful foe within range, which diverts them all."""

    def _audience(self, battle: Battle, unit: HeroesUnit) -> list[HeroesUnit]:
        return [
            foe
            for foe in units_of(battle)
            if unit.knows_of_foe(foe)
            and battle.board.reaches(unit.position, foe.position, self.reach)
        ]

    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        watchfulness = {
            foe.index: round(totals(skill_roll(battle, foe, "awareness", 0)).mean(), 6)
            for foe in self._audience(battle, unit)
        }
        if target.index not in watchfulness or unit.has(DIVERTING):
            return False
        return watchfulness[target.index] == max(watchfulness.values())

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        afflict(battle, opposed.actor, DIVERTING, 1)
        for foe in self._audience(battle, opposed.actor):
            afflict(battle, foe, DIVERTED, 1)

    def if_won(self, battle: Battle, opposed: OpposedRoll) -> Forecast:
        forecast = Forecast()
        forecast.taken = -risk_of_exposure(battle, opposed.target, opposed.actor) / _ONE_IN
        return forecast

    def blunder(self, battle: Battle, opposed: OpposedRoll) -> None:
        reveal(battle, opposed.actor)


_ONE_IN: Final = 4  # about so few rounds give a foe a weakness to exploit

DIRTY_TRICK: Final = DirtyTrick("dirty_trick", "sleight_of_hand", ["resolve"], 1)
FEINT: Final = Feint("feint", "deceive", ["awareness"], 1)
TAUNT: Final = Taunt("taunt", "perform", ["resolve"], 3)
INTIMIDATE: Final = Intimidate("intimidate", "intimidate", ["resolve"], 3)
DIVERSION: Final = Diversion("diversion", "deceive", ["awareness"], 1)
TAUNT.blunders_expose = INTIMIDATE.blunders_expose = DIVERSION.blunders_expose = False
TAUNT.backfire = STAGGERED
INTIMIDATE.backfire = FEAR
