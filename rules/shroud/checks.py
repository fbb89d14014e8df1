"""Skill checks, and Heroic Points."""

from __future__ import annotations

from typing import Final

from affray.rules.shroud.hooks import CHECK_FAILED, Check
from affray.rules.shroud.unit import CORE_SKILLS, ShroudUnit
from affray.sim.abilities import modifiers
from affray.sim.abilities.saves import SAVE_FAILED, chance_to_save, make_save
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import offer_reaction
from affray.sim.core.options import Forecast
from affray.sim.core.resources import NEVER, Resource, Resources, one_of_each
from affray.sim.core.traits import Trait
from affray.sim.dice.streams import CHECK
from affray.sim.kit.actions import gain
from affray.sim.kit.log_entries import record_check
from affray.sim.kit.reactions import SimpleReaction

POOL: Final = Resources()
A_HEROIC_POINT: Final = one_of_each(POOL.declare(Resource("heroic_points", refresh=NEVER)))


def _is_doomed(unit: ShroudUnit, skill: str) -> bool:
    return unit.is_insane() and skill in CORE_SKILLS


def skill_check(
    battle: Battle, unit: ShroudUnit, skill: str, stake: float, penalty: int = 0
) -> bool:
    if _is_doomed(unit, skill):
        battle.record("roll", unit.index, skill, detail="insane", outcome="failure")
        return False
    face = battle.roll(unit.index, CHECK, 6)
    check = Check(unit, stake)
    needed = unit.skill(skill) + 1 + penalty
    check.is_passed = face >= needed
    record_check(battle, unit, skill, check.is_passed, face, needed)
    if not check.is_passed:
        CHECK_FAILED.announce(battle, check)
    return check.is_passed


def chance_to_pass(unit: ShroudUnit, skill: str, penalty: int = 0) -> float:
    return 0.0 if _is_doomed(unit, skill) else min(6, max(0, 6 - unit.skill(skill) - penalty)) / 6


def _has_changed_saves(battle: Battle, unit: ShroudUnit, source: ShroudUnit) -> bool:
    return battle.encounter.has_abilities and (
        modifiers.SAVE_BONUS.is_heard(battle, unit, source)
        or modifiers.SAVE_ADVANTAGE.is_heard(battle, unit, source)
        or modifiers.SAVE_DISADVANTAGE.is_heard(battle, unit, source)
        or modifiers.SAVE_DICE_ADDED.is_heard(battle, unit, source)
        or SAVE_FAILED.is_heard(battle, unit, source)
    )


def resists(battle: Battle, unit: ShroudUnit, skill: str, source: ShroudUnit, stake: float) -> bool:
    """A check against what a weapon inflicts, which abilities take for a save."""
    if _has_changed_saves(battle, unit, source):
        return make_save(battle, unit, skill, 0, source)
    return skill_check(battle, unit, skill, stake)


def chance_to_resist(battle: Battle, unit: ShroudUnit, skill: str, source: ShroudUnit) -> float:
    if _has_changed_saves(battle, unit, source):
        return chance_to_save(battle, unit, skill, 0, source)
    return chance_to_pass(unit, skill)


def _forecast_passing(battle: Battle, unit: ShroudUnit, event: Check) -> Forecast:
    return gain(spared=event.stake)


HEROIC_CHECK: Final = SimpleReaction("heroic_point", _forecast_passing, 0)
HEROIC_CHECK.is_scarce = True


def has_heroic_point(battle: Battle, unit: ShroudUnit) -> bool:
    return A_HEROIC_POINT.is_met_by(battle.pools[unit.side])


def _twist_fate(battle: Battle, owner: ShroudUnit, check: Check) -> None:
    if has_heroic_point(battle, owner) and offer_reaction(battle, owner, HEROIC_CHECK, check):
        battle.spend(owner.side, A_HEROIC_POINT)
        check.is_passed = True


HEROIC: Final = Trait("heroic", CHECK_FAILED.as_actor(_twist_fate))
