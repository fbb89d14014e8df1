"""Dice pools and Measures of Success."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from affray.rules.winterdawn.hooks import ACTION, ANY_TEST, FREE, Test
from affray.rules.winterdawn.unit import AGILITY, STRENGTH, Skill, Weapon, WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ACCURACY, ADVANTAGE, DISADVANTAGE
from affray.sim.core.items import DICE, POOL, RESULT, TOTAL, Item
from affray.sim.core.restrictions import NO_REACTIONS
from affray.sim.core.units import NOBODY
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution, certain
from affray.sim.dice.streams import CHECK
from affray.sim.kit.attacks import edge
from affray.sim.kit.itemising import (
    add_item,
    credit_stat,
    list_items,
)

FACES_A_MOS: Final = 4
SMALLEST_DIE: Final = 4

DIE_SIZES: Final = 21
_RADIX: Final = 2000  # wider than the span of any count of dice or malus
_ODDS: Final[dict[int, Distribution]] = {}
_RESULTS: Final[dict[int, Distribution]] = {}


def die_for(score: int) -> int:
    """The largest die that a score allows."""
    return 20 if score >= 20 else max(SMALLEST_DIE, min(12, score - score % 2))


def damage_die(unit: WinterDawnUnit, weapon: Weapon) -> int:
    base = unit.sheet.attributes[weapon.damage_attribute] if weapon.damage_attribute >= 0 else 0
    return die_for(base + weapon.damage_bonus)


def new_test(
    roller: WinterDawnUnit,
    opponent: WinterDawnUnit,
    skill: Skill,
    source: int,
    purpose: int = CHECK,
    leaning: int = 0,
) -> Test:
    """A test whose modifiers are yet to be asked."""
    test = Test(roller, opponent, skill, source, purpose)
    test.leaning = leaning
    score = 0
    for attribute in skill.attributes:
        if roller.sheet.attributes[attribute] > score:
            score = roller.sheet.attributes[attribute]
            test.is_physical = attribute in (AGILITY, STRENGTH)
    test.sides = die_for(score)
    test.bonus = test.malus = max(0, SMALLEST_DIE - score)
    if score < SMALLEST_DIE:
        test.items = [Item("low attribute", test.bonus, DICE), Item("low attribute", -test.malus)]
    return test


def ready(battle: Battle, test: Test) -> Test:
    """Ask a test's modifiers, and commit what is left of its pool."""
    ANY_TEST.ask(battle, test)
    weapon = test.weapon
    if test.is_attack and weapon is not None:
        accuracy = ACCURACY.of_attack(battle, test.actor, test.target, weapon, 0)
        if accuracy != 0:
            add_accuracy(test, accuracy)
        credit_stat(battle, test, ACCURACY, 0, DICE if accuracy >= 0 else TOTAL, weapon)
        if battle.encounter.has_abilities:
            _add_edge(battle, test, weapon)
    test.committed = available(test, 0)
    return test


def add_accuracy(test: Test, points: int) -> None:
    """Add to the sum of what abilities give an attack, which is either bonus dice or a malus."""
    before = test.accuracy
    test.accuracy += points
    test.bonus += max(0, test.accuracy) - max(0, before)
    test.malus += max(0, -test.accuracy) - max(0, -before)


def _add_edge(battle: Battle, test: Test, weapon: WeaponBase) -> None:
    """Advantage is a bonus die, and disadvantage a malus of 1."""
    lean = edge(battle, test.actor, test.target, weapon)
    test.bonus += max(0, lean)
    test.malus += max(0, -lean)
    if lean != 0 and battle.is_itemising:
        stat = ADVANTAGE if lean > 0 else DISADVANTAGE
        sources = stat.items(battle, test.actor, test.target, 0, TOTAL, weapon)
        source = sources[0].source if sources else stat.name
        add_item(battle, test, source, lean, DICE if lean > 0 else TOTAL)


def skill_test(
    battle: Battle, roller: WinterDawnUnit, skill: str, source: int, leaning: int = 0
) -> Test:
    return ready(battle, new_test(roller, roller, roller.skill(skill), source, CHECK, leaning))


def whole_pool(test: Test, strained: int) -> int:
    roller = test.actor
    if test.source == FREE:
        return min(1 + test.skill.rank, roller.spirit)
    favoured = len(roller.bleeding) - strained if test.is_physical else 0
    dice = 1 + test.skill.rank - test.shrinkage - favoured
    return max(0, min(dice, min(roller.spirit, roller.stun_limit)))


def itemise_pool(battle: Battle, test: Test) -> None:
    """Name what keeps a test's pool small, besides traits. Call it before any Spirit is paid."""
    roller = test.actor
    dice = 1 + test.skill.rank
    limits = [("spirit", roller.spirit)]
    if test.source != FREE:
        favoured = len(roller.bleeding) - test.strained if test.is_physical else 0
        dice = max(0, dice - test.shrinkage)
        limits = [("bleeding", max(0, dice - favoured)), *limits, ("stunned", roller.stun_limit)]
    for source, limit in limits:
        if limit < dice:
            add_item(battle, test, source, limit - dice, POOL)
            dice = limit


def available(test: Test, strained: int) -> int:
    """The dice left for a test. A round's tests from one source share their largest pool."""
    roller = test.actor
    pool = whole_pool(test, strained)
    if test.source == FREE or test.has_own_pool:
        return pool
    if test.source == ACTION:
        return max(0, min(pool, max(pool, roller.action_pool) - roller.action_dice))
    if roller.is_flagged(NO_REACTIONS):
        return 0
    return max(0, min(pool, max(pool, roller.reaction_pool) - roller.reaction_dice))


def has_dice(test: Test) -> bool:
    """Whether a test can be rolled at all, if need be without favouring any wound."""
    return available(test, len(test.actor.bleeding)) > 0


def roll_dice(battle: Battle, roller: int, purpose: int, dice: int, sides: int) -> int:
    mos = 0
    for _ in range(dice):
        mos += battle.roll(roller, purpose, sides) // FACES_A_MOS
    return mos


def add_dice(battle: Battle, test: Test, dice: int) -> int:
    """Roll dice, if any, as part of a test, and return their MoS."""
    added = 0
    for _ in range(dice):
        mos = battle.roll(test.actor.index, test.purpose, test.sides) // FACES_A_MOS
        added += mos
        test.every_die_scored = test.every_die_scored and mos > 0
    test.mos += added
    if battle.log is not None:
        test.faces = test.faces + battle.take_faces()
    return added


def throw(battle: Battle, test: Test) -> int:
    """Roll a test, and return its MoS less its malus, which may be below 0."""
    test.every_die_scored = True
    return add_dice(battle, test, test.dice()) - test.malus


def throw_opposed(battle: Battle, one: Test, other: Test) -> tuple[int, int]:
    """Roll two tests. Each result is at least 0, and any malus left over is dice for the other."""
    one_s = throw(battle, one)
    other_s = throw(battle, other)
    one_s_result = max(0, one_s) + add_dice(battle, one, -other_s)
    return one_s_result, max(0, other_s) + add_dice(battle, other, -one_s)


def malus_note(test: Test) -> str:
    return f"{-test.malus:+d} MoS" if test.malus != 0 else ""


def log(battle: Battle, test: Test, result: int, outcome: str = "") -> None:
    if battle.log is not None:
        name = test.skill.name
        seq = battle.record(
            "roll",
            test.actor.index,
            name,
            NOBODY,
            malus_note(test),
            outcome,
            result,
            faces=test.faces,
        )
        list_test(battle, seq, test, result)


def list_test(battle: Battle, seq: int, test: Test, result: int) -> None:
    """Log the items of a test that has been rolled."""
    if battle.is_itemising:
        if test.dice() == test.committed + test.bought:  # its bonus dice were not rolled
            test.items = [item for item in test.items or [] if item.measure != DICE]
        add_item(battle, test, "bought", test.bought, DICE)
        rest = result - test.changed_by - test.mos + test.malus
        add_item(battle, test, "no less than 0", rest, RESULT)
        list_items(battle, seq, test)


def free_test(battle: Battle, roller: WinterDawnUnit, skill: str) -> int:
    """Roll and log a free test, which is never a flawless success or a complete failure."""
    test = skill_test(battle, roller, skill, FREE)
    if battle.is_itemising:
        itemise_pool(battle, test)
    result = max(0, throw(battle, test))
    log(battle, test, result)
    return result


def mos_of(dice: int, sides: int) -> Distribution:
    odds = _ODDS.get(dice * 32 + sides)
    if odds is None:
        chances = [0.0] * (sides // FACES_A_MOS + 1)
        for face in range(1, sides + 1):
            chances[face // FACES_A_MOS] += 1 / sides
        odds = mos_of(dice - 1, sides).plus(Distribution(0, chances)) if dice > 0 else certain(0)
        _ODDS[dice * 32 + sides] = odds
    return odds


def net_odds(test: Test) -> Distribution:
    """The odds of what `throw` returns."""
    return mos_of(test.dice(), test.sides).shifted(-test.malus)


def result_odds(test: Test) -> Distribution:
    key = number_of(test)
    odds = _RESULTS.get(key)
    if odds is None:
        odds = _RESULTS[key] = net_odds(test).floored()
    return odds


def number_of(test: Test) -> int:
    """A key under which to remember the odds of a test."""
    return (test.dice() * DIE_SIZES + test.sides) * _RADIX + test.malus


def number_for(one: Test, other: Test) -> int:
    """A key under which to remember the odds between two tests."""
    key = (i64(one.dice()) * DIE_SIZES + one.sides) * _RADIX + one.malus
    return int(((key * _RADIX + other.dice()) * DIE_SIZES + other.sides) * _RADIX + other.malus)
