"""Skill perks (§6.10)."""

from __future__ import annotations

from affray.rules.heroes3d6.actions.opposed import Contest
from affray.rules.heroes3d6.actions.reactions import forecast_reroll
from affray.rules.heroes3d6.actions.tricks import FEINT, FEINTING
from affray.rules.heroes3d6.actions.wrestling import TRIP
from affray.rules.heroes3d6.durations import mark
from affray.rules.heroes3d6.hooks import (
    ANY_ROLL,
    OPPOSED_SHAPE,
    OPPOSED_WON,
    ROLL_FAILED,
    OpposedRoll,
    Roll,
)
from affray.rules.heroes3d6.perks.registry import PerkRegistry
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, SKILLS, reroll
from affray.rules.heroes3d6.unit import HeroesUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.traits import Handler
from affray.sim.kit.reactions import SimpleReaction

SECTION = PerkRegistry("6.10")

_SAVE = SimpleReaction("last_minute_save", forecast_reroll)


def _save(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    is_botched = roll.is_skill and roll.margin <= -CRITICAL_STEP and not roll.is_rerolled
    if is_botched and _SAVE.offer(battle, owner, roll):
        reroll(battle, roll)


def _may_use(skill: str, contest: Contest) -> Handler:
    def offer(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
        if opposed.name == contest.name:
            opposed.skills = [*opposed.skills, skill]

    return OPPOSED_SHAPE.as_actor(offer)


def _upstage(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    for ally in units_of(battle) if opposed.name == FEINT.name else []:
        if ally.side == owner.side and ally.is_fighting():
            mark(battle, ally, FEINTING, opposed.target)


def _practised(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    is_chosen = roll.is_skill and roll.name in owner.creature.choices["long_practised"]
    if is_chosen and owner.skill_rank(roll.name) > 0 and owner.attribute(SKILLS[roll.name]) == 0:
        roll.bonus += 2


SECTION.passive("last_minute_save", 4, ROLL_FAILED.as_actor(_save))
SECTION.passive("tricky_trip", 2, _may_use("sleight_of_hand", TRIP))
SECTION.passive("dramatic_arts", 2, _may_use("perform", FEINT)).needs("perform: proficient")
SECTION.upgrade("virtuoso", 4, "dramatic_arts", OPPOSED_WON.as_actor(_upstage))
SECTION.passive("long_practised", 5, ANY_ROLL.as_actor(_practised)).taken_for("skill")
