"""The roll of an ability that must hit, and the chance that any attack is a critical hit."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.actions.ranged import (
    TO_SHOOT,
    dodge_test,
    forecast_shot,
    roll_shot,
    shot_test,
)
from affray.rules.winterdawn.attack import attack_test, defence_test, grant_pool, guard_of, leads
from affray.rules.winterdawn.dice_allocation import commit
from affray.rules.winterdawn.hooks import ACTION, DARING, Test
from affray.rules.winterdawn.interruptions import is_critical
from affray.rules.winterdawn.pools import (
    FACES_A_MOS,
    mos_of,
    net_odds,
    new_test,
    ready,
    result_odds,
)
from affray.rules.winterdawn.positions import face
from affray.rules.winterdawn.unit import MAGIC, MELEE, RANGE, Skill, Weapon, WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.items import DICE, TOTAL
from affray.sim.core.mechanics import CRITICAL, HIT, MISS
from affray.sim.core.weapons import AttackTest
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution, certain
from affray.sim.kit.itemising import add_item

ROLLS: Final = ["best", *MELEE, *RANGE, *MAGIC]
DEFENCES: Final = ["reflex", "melee"]

_ANY_DISTANCE: Final = 1_000_000
_GUESSED_DIE: Final = 12  # of an ability's damage, for those who choose their dice


def _skill(unit: WinterDawnUnit, roll: str) -> Skill:
    if roll != ROLLS[0]:
        return unit.skill(roll)
    skills = [unit.skill(name) for name in ROLLS[1:]]
    tests = [new_test(unit, unit, skill, ACTION) for skill in skills]
    means = [mos_of(1 + t.skill.rank + t.bonus, t.sides).mean() - t.malus for t in tests]
    return skills[means.index(max(means))]


def _weapon_of(written: AttackTest, skill: Skill) -> Weapon:
    weapon = written.native
    if not isinstance(weapon, Weapon):
        weapon = written.native = Weapon(written.weapon.name, skill)
        weapon.stand_in_for(written.weapon)
        weapon.increment = _ANY_DISTANCE if weapon.is_ranged else 0
        weapon.damage_bonus = _GUESSED_DIE
    return weapon


def ability_test(
    battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit, written: AttackTest
) -> Test:
    skill = _skill(attacker, written.roll)
    test = new_test(attacker, target, skill, ACTION, streams.ATTACK, DARING)
    test.weapon = _weapon_of(written, skill)
    test.is_attack = True
    test.is_parried = written.against == "melee"
    test.bonus += max(0, written.bonus)
    test.malus += max(0, -written.bonus)
    add_item(battle, test, written.weapon.name, written.bonus, DICE if written.bonus > 0 else TOTAL)
    return grant_pool(ready(battle, test))


def roll_to_hit(battle: Battle, test: Test) -> int:
    assert test.weapon is not None
    if not commit(battle, test, TO_SHOOT):
        battle.record("lapse", test.actor.index, test.weapon.name, test.target.index, "no_dice")
        return MISS
    if test.actor.is_acting:
        face(battle, test.actor, test.target.position)
    if roll_shot(battle, test, test.weapon) == 0:
        return MISS
    return CRITICAL if is_critical(test) else HIT


def _all_scoring(dice: int, sides: int) -> tuple[float, Distribution]:
    """The chance that each of so many dice gives a MoS, and the odds of their sum if so."""
    one = mos_of(1, sides)
    scores = one.at_least(1)
    each = Distribution(
        1, [one.exactly(mos) / scores for mos in range(1, sides // FACES_A_MOS + 1)]
    )
    chance, total = 1.0, certain(0)
    for _ in range(dice):
        chance, total = chance * scores, total.plus(each)
    return chance, total


def share_of_flawless_shots(battle: Battle, shot: Test) -> float:
    """The share of a range attack's hits that are flawless."""
    hits = forecast_shot(battle, shot).chance
    chance, mos = _all_scoring(shot.dice(), shot.sides)
    dodges = result_odds(dodge_test(battle, shot.target, shot))
    return (
        chance * mos.plus(dodges.negated()).at_least(shot.malus + 1) / hits if hits > 0.0 else 0.0
    )


def _share_of_flawless_blows(battle: Battle, attack: Test) -> float:
    defence = defence_test(battle, attack)
    needed = guard_of(attack.target) + 1
    hits = leads(attack, defence).at_least(needed)
    chance, mos = _all_scoring(attack.dice(), attack.sides)
    defences = net_odds(defence)
    flawless = 0.0
    for against in range(defences.low, defences.high + 1):
        chance_of_more, more = _all_scoring(max(0, -against), attack.sides)
        for rolled in range(mos.low, mos.high + 1):
            net = rolled - attack.malus
            extra = more.plus(mos_of(max(0, -net), defence.sides).negated())
            wins = extra.at_least(needed + max(0, against) - max(0, net))
            flawless += defences.exactly(against) * mos.exactly(rolled) * chance_of_more * wins
    return chance * flawless / hits if hits > 0.0 else 0.0


def share_of_criticals(
    battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit, weapon: Weapon
) -> float:
    """The share of a weapon's hits that are critical, if it is rolled with the whole pool."""
    if weapon.is_far():
        shot = grant_pool(shot_test(battle, attacker, target, weapon))
        return share_of_flawless_shots(battle, shot)
    attack = grant_pool(attack_test(battle, attacker, target, weapon, ACTION))
    return _share_of_flawless_blows(battle, attack)
