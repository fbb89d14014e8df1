"""Where abilities step into an attack: before its dice, after them, and on its outcome."""

from __future__ import annotations

from affray.rules.winterdawn.hooks import Exchange, Test
from affray.rules.winterdawn.pools import (
    add_accuracy,
    available,
    new_test,
    ready,
    throw,
    throw_opposed,
)
from affray.rules.winterdawn.positions import is_in_range
from affray.rules.winterdawn.unit import WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import (
    ATTACK_ROLLED,
    DICE_ADDED,
    ON_TARGETED,
    RollEvent,
    announce_hit,
    announce_miss,
)
from affray.sim.core.items import DICE, Item
from affray.sim.core.log import NO_FACES
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.kit.attacks import credit_review, open_review, set_aside, start_attack
from affray.sim.kit.itemising import add_item


def _modifiers(battle: Battle, attack: Test, target: WinterDawnUnit) -> Test:
    """A test with only what traits would add to an attack on this target."""
    test = new_test(attack.actor, target, attack.skill, attack.source, attack.purpose)
    test.leaning = attack.leaning
    test.weapon = attack.weapon
    test.is_attack = True
    return ready(battle, test)


def declare(battle: Battle, attack: Test) -> bool:
    """Let abilities hinder an attack or take it for an ally. Return whether it goes ahead."""
    attacker, aimed, weapon = attack.actor, attack.target, attack.weapon
    if weapon is None or not ON_TARGETED.is_heard(battle, attacker, aimed):
        return True
    cause = battle.cause
    before = _modifiers(battle, attack, aimed)
    target = attack.target = start_attack(battle, attacker, aimed, weapon)
    battle.cause = cause
    after = _modifiers(battle, attack, target)
    attack.bonus += after.bonus - before.bonus
    attack.malus += after.malus - before.malus
    attack.shrinkage = after.shrinkage
    attack.accuracy = after.accuracy
    attack.committed = available(attack, 0)
    undone = [Item(item.source, -item.amount, item.measure) for item in before.items or []]
    attack.items = (attack.items or []) + undone + (after.items or [])
    attack.reaches_regardless = target is not aimed and is_in_range(
        battle, weapon, attacker.position, aimed.position
    )
    return attacker.is_fighting() and target.is_active()


def roll_added_dice(battle: Battle, attack: Test) -> RollEvent | None:
    """Add the dice of abilities to an attack's accuracy, and return its review, if it has one."""
    assert attack.weapon is not None
    review = open_review(battle, attack.actor, attack.target, attack.weapon)
    if review is not None:
        bonus, malus = attack.bonus, attack.malus
        DICE_ADDED.announce(battle, review)
        add_accuracy(attack, review.margin)
        add_item(battle, attack, "abilities", attack.bonus - bonus, DICE)
        add_item(battle, attack, "abilities", malus - attack.malus)
    return review


def _throw_both(battle: Battle, attack: Test, defence: Test, is_melee: bool) -> tuple[int, int]:
    if is_melee:
        return throw_opposed(battle, attack, defence)
    result = max(0, throw(battle, attack))
    return result, max(0, throw(battle, defence))


def throw_attack(
    battle: Battle, attack: Test, defence: Test, review: RollEvent | None, is_melee: bool
) -> tuple[int, int]:
    """The results of an attack and its defence. Abilities may add MoS, or have both roll again."""
    result, against = _throw_both(battle, attack, defence, is_melee)
    cause = battle.cause
    while review is not None:
        margin = review.margin = result - against - 1
        review.is_rolled_again = False
        ATTACK_ROLLED.announce(battle, review)
        battle.cause = cause
        if not review.is_rolled_again:
            attack.changed_by = max(-result, review.margin - margin)
            credit_review(battle, attack, attack.changed_by)
            return result + attack.changed_by, against
        set_aside(battle, attack.actor, result, attack.faces)
        attack.mos = defence.mos = 0
        attack.faces = defence.faces = NO_FACES
        result, against = _throw_both(battle, attack, defence, is_melee)
    return result, against


def is_critical(attack: Test) -> bool:
    """Whether an attack that hit is a critical hit, which here is a flawless success."""
    is_flawless = attack.is_whole_pool and attack.every_die_scored
    return is_flawless and not attack.target.is_flagged(NO_CRITICALS)


def announce_outcome(battle: Battle, attack: Test, hit: Exchange | None) -> None:
    attacker, target = attack.actor, attack.target
    if hit is None:
        announce_miss(battle, attacker, target, attack.weapon)
    else:
        announce_hit(
            battle, attacker, target, hit.weapon, hit.dealt, is_critical(attack), hit.damage_type
        )
