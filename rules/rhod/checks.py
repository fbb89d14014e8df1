"""Rolling a check, and the odds of one."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.hooks import CHECK_MADE, CHECK_ROLL, Check
from affray.rules.rhod.unit import ABILITIES, RhodUnit
from affray.sim.core.battle import Battle
from affray.sim.core.items import RESULT, Item
from affray.sim.core.log import NO_NUMBER
from affray.sim.dice.distribution import Distribution, pool
from affray.sim.dice.streams import CHECK
from affray.sim.kit.itemising import (
    add_item,
    credit,
    list_items,
    log_items,
)
from affray.sim.kit.log_entries import record_check

_ONE_DIE: Final = pool(1, 20, 1)
_HIGHER: Final = pool(2, 20, 1, True)
_LOWER: Final = pool(2, 20, 1, False)


def skill_check(
    battle: Battle, unit: RhodUnit, skill: str, ability: int, target: RhodUnit | None = None
) -> Check:
    """A check with its modifiers in place, to roll or to forecast."""
    check = Check(unit, target or unit, skill, ability, unit.bonus(skill, ability))
    credit_training(battle, check)
    CHECK_ROLL.ask(battle, check)
    return check


def credit_training(battle: Battle, check: Check) -> None:
    if battle.is_itemising:
        modifier = check.actor.sheet.modifiers[check.ability]
        add_item(battle, check, ABILITIES[check.ability].capitalize(), modifier)
        credit(battle, check, "proficiency")


def roll(battle: Battle, check: Check, purpose: int) -> int:
    check.natural = _roll_d20(battle, check, check.actor, purpose)
    check.total = check.natural + check.training + check.bonus
    check.faces = battle.take_faces()
    helper = check.helper
    if helper is not None:
        helped = _roll_d20(battle, check, helper, CHECK) + _helper_bonus(check, helper)
        seq = battle.record(
            "roll", helper.index, check.skill, check.actor.index, "aid", total=helped
        )
        if battle.is_itemising:
            own = Item(check.skill, helper.bonus(check.skill, check.ability))
            log_items(battle, seq, [own, Item("shared modifiers", check.bonus)])
            add_item(battle, check, "aid", max(0, helped - check.total), RESULT)
        check.total = max(check.total, helped)
    return check.total


def _roll_d20(battle: Battle, check: Check, roller: RhodUnit, purpose: int) -> int:
    face = battle.roll(roller.index, purpose, 20)
    if check.advantage == check.disadvantage:
        return face
    second = battle.roll(roller.index, purpose, 20)
    return max(face, second) if check.advantage else min(face, second)


def _helper_bonus(check: Check, helper: RhodUnit) -> int:
    return helper.bonus(check.skill, check.ability) + check.bonus


def make(battle: Battle, check: Check, needed: int = NO_NUMBER, purpose: int = CHECK) -> bool:
    """Roll and log a check, and return whether its total is at least `needed`."""
    passed = roll(battle, check, purpose) >= needed
    seq = record_check(battle, check.actor, check.skill, passed, check.total, needed, check.faces)
    list_items(battle, seq, check)
    CHECK_MADE.announce(battle, check)
    return passed


def naturals(check: Check) -> Distribution:
    if check.advantage == check.disadvantage:
        return _ONE_DIE
    return _HIGHER if check.advantage else _LOWER


def totals(check: Check) -> Distribution:
    own = naturals(check).shifted(check.training + check.bonus)
    if check.helper is None:
        return own
    return own.higher_of(naturals(check).shifted(_helper_bonus(check, check.helper)))


def chance_to_reach(check: Check, needed: int, fails_on: int = 0) -> float:
    """The chance of a total of `needed`, on a natural roll above `fails_on`."""
    faces = naturals(check)
    alone = faces.at_least(max(fails_on + 1, needed - check.training - check.bonus))
    if check.helper is None:
        return alone
    helped = faces.at_least(needed - _helper_bonus(check, check.helper))
    return alone + (faces.at_least(fails_on + 1) - alone) * helped


def chance_to_lead(check: Check, rival: Check, lead: int) -> float:
    """The chance that one check beats another by `lead` or more."""
    return totals(check).chance_to_lead(totals(rival), lead)
