"""The Attack action, and its forecast."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.checks import chance_to_reach, credit_training, roll
from affray.rules.rhod.conditions import EXHAUSTED
from affray.rules.rhod.damage import (
    chance_to_be_exhausted,
    forecast_damage,
    hurt,
    next_wound_brings_a_death_call,
)
from affray.rules.rhod.distances import can_target
from affray.rules.rhod.hooks import (
    ATTACK_ROLL,
    CHECK_MADE,
    FORECAST_HIT,
    HIGH_COVER,
    HIT,
    LOW_COVER,
    Attack,
    Blow,
    ForecastEvent,
)
from affray.rules.rhod.unit import ABILITIES, RhodUnit, Weapon
from affray.sim.board.cells import HEAVY_COVER, SOFT_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import (
    ACCURACY,
    DAMAGE_BONUS,
    RollEvent,
    announce_hit,
    announce_miss,
)
from affray.sim.core.items import TOTAL, Item
from affray.sim.core.options import Forecast, Option
from affray.sim.dice import streams
from affray.sim.forecast.scoring import score_change, score_finish
from affray.sim.kit.attacks import (
    credit_edge,
    credit_review,
    has_advantage,
    has_disadvantage,
    open_review,
    review_attack,
    set_aside,
    start_attack,
)
from affray.sim.kit.itemising import (
    credit,
    credit_stat,
    expect_damage,
    list_items,
)
from affray.sim.kit.log_entries import record_attack, settle_attack
from affray.sim.kit.weapons import AttackAction

PENALTY_A_COVER_LEVEL: Final = 3


def _modify(battle: Battle, attack: Attack) -> None:
    if attack.weapon.is_ranged:
        grade = battle.board.cover_from(attack.actor.position, attack.target.position)
        if grade >= SOFT_COVER:
            attack.cover = HIGH_COVER if grade >= HEAVY_COVER else LOW_COVER
    if battle.is_itemising:
        if attack.weapon.aims_by_ability:
            credit_training(battle, attack)
        credit(battle, attack, attack.weapon.name)
    ATTACK_ROLL.ask(battle, attack)
    if battle.is_itemising:
        credit_stat(battle, attack, ACCURACY, attack.bonus, TOTAL, attack.weapon)
    attack.bonus = ACCURACY.of_attack(
        battle, attack.actor, attack.target, attack.weapon, attack.bonus
    )
    if battle.encounter.has_abilities:
        _add_edge(battle, attack)
    if attack.weapon.is_ranged:
        attack.bonus -= PENALTY_A_COVER_LEVEL * attack.cover
        credit(battle, attack, "low cover" if attack.cover == LOW_COVER else "high cover")


def _add_edge(battle: Battle, attack: Attack) -> None:
    attacker, target, weapon = attack.actor, attack.target, attack.weapon
    credit_edge(battle, attack, weapon)
    attack.advantage = attack.advantage or has_advantage(battle, attacker, target, weapon)
    attack.disadvantage = attack.disadvantage or has_disadvantage(battle, attacker, target, weapon)


def _damage_bonus(battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon) -> int:
    if not weapon.does_damage():
        return 0
    return DAMAGE_BONUS.of_attack(
        battle, attacker, target, weapon, attacker.sheet.damage_bonus(weapon)
    )


def _itemise_damage(battle: Battle, attack: Attack, rolled: int) -> None:
    weapon = attack.weapon
    bonus = attack.actor.sheet.damage_bonus(weapon)
    items = [
        Item(weapon.name, weapon.damage.constant),
        Item(
            ABILITIES[weapon.ability].capitalize() if weapon.adds_modifier else weapon.name, bonus
        ),
        *DAMAGE_BONUS.items(battle, attack.actor, attack.target, bonus, TOTAL, weapon),
    ]
    expect_damage(battle, attack.target, rolled, items)


def _roll_under_review(battle: Battle, attack: Attack, review: RollEvent) -> None:
    """Roll until no ability calls for another roll. A misfire is past their help."""
    items = attack.items
    while True:
        roll(battle, attack, streams.ATTACK)
        if attack.natural <= attack.fails_on:
            return
        change = review_attack(battle, review, attack.total - attack.defence)
        if not review.is_rolled_again:
            credit_review(battle, attack, change)
            attack.total += change
            return
        set_aside(battle, attack.actor, attack.total, attack.faces)
        attack.items = items


def roll_to_hit(battle: Battle, attack: Attack) -> bool:
    """Roll and log an attack, as the cause of what follows."""
    attacker = attack.actor
    seq = record_attack(battle, attacker, attack.weapon.name, attack.target)
    _modify(battle, attack)
    attacker.pay_for(attack.weapon)
    has_abilities = battle.encounter.has_abilities
    review = open_review(battle, attacker, attack.target, attack.weapon) if has_abilities else None
    if review is None:
        roll(battle, attack, streams.ATTACK)
    else:
        _roll_under_review(battle, attack, review)
    hit = attack.total >= attack.defence and attack.natural > attack.fails_on
    settle_attack(battle, seq, attacker, hit, attack.total, attack.defence, attack.faces)
    if battle.is_itemising:
        list_items(battle, seq, attack)
    if attack.gear is not None or CHECK_MADE.is_heard(battle, attacker, attack.target):
        CHECK_MADE.announce(battle, attack)
    return hit


def strike(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon, defence: int
) -> bool:
    if battle.encounter.has_abilities:
        target = start_attack(battle, attacker, target, weapon)
        if not (attacker.is_active() and target.is_active()):
            return False
    attack = Attack(attacker, target, weapon, defence)
    if not roll_to_hit(battle, attack):
        announce_miss(battle, attacker, target, weapon)
        return False
    before = target.damage_taken
    if weapon.does_damage():
        rolled = battle.roll_formula(attacker.index, streams.DAMAGE, weapon.damage)
        rolled += _damage_bonus(battle, attacker, target, weapon)
        if battle.is_itemising:
            _itemise_damage(battle, attack, rolled)
        hurt(battle, attacker, target, rolled, weapon.damage_type, weapon.is_true_damage, weapon)
    dealt = target.damage_taken - before
    if attack.gear is not None or HIT.is_heard(battle, attacker, target):
        HIT.announce(battle, attack)
    announce_hit(battle, attacker, target, weapon, dealt)
    return True


def chance_to_hit(battle: Battle, attack: Attack) -> float:
    _modify(battle, attack)
    return chance_to_reach(attack, attack.defence, attack.fails_on)


def forecast_strike(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon, defence: int
) -> Forecast:
    """The chance to hit, and what the damage does."""
    chance = chance_to_hit(battle, Attack(attacker, target, weapon, defence))
    rolls = weapon.damage.distribution().shifted(_damage_bonus(battle, attacker, target, weapon))
    return forecast_damage(target, rolls, weapon.damage_type, weapon.is_true_damage, chance, weapon)


def expected_blow(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon, defence: int
) -> Blow:
    chance = chance_to_hit(battle, Attack(attacker, target, weapon, defence))
    rolls = weapon.damage.distribution().shifted(_damage_bonus(battle, attacker, target, weapon))
    return Blow(weapon, chance, rolls)


def _score_death_call(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon, forecast: Forecast
) -> None:
    """Add to a forecast the Exhausted that a Wound may bring, which soon ends a fight."""
    rolls = weapon.damage.distribution().shifted(_damage_bonus(battle, attacker, target, weapon))
    chance = chance_to_be_exhausted(
        target, rolls, weapon.damage_type, weapon.is_true_damage, weapon
    )
    if chance > 0.0:
        preview = target.clone()
        preview.add_stacks(EXHAUSTED, 1)
        score_change(battle, attacker.side, target, preview, forecast.chance * chance, forecast)


def forecast_attack(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon, defence: int
) -> Forecast:
    """`forecast_strike`, and what the target's fall or its new conditions are worth."""
    forecast = forecast_strike(battle, attacker, target, weapon, defence)
    score_finish(battle, attacker.side, target, forecast)
    if next_wound_brings_a_death_call(target):
        _score_death_call(battle, attacker, target, weapon, forecast)
    if weapon.tags is None and not FORECAST_HIT.is_heard(battle, attacker, target):
        return forecast
    event = ForecastEvent(attacker, target.clone(), forecast)
    event.weapon = weapon
    event.gear = weapon.tags
    FORECAST_HIT.ask(battle, event)
    if not event.target.is_like(target):
        chance = forecast.chance - forecast.finish
        score_change(battle, attacker.side, target, event.target, chance, forecast)
    return forecast


@final
class WeaponAttack(AttackAction[RhodUnit, Weapon]):
    def __init__(self, weapon: Weapon, is_first: bool) -> None:
        super().__init__(weapon, is_first, weapon.cost)
        self.is_repeatable = weapon.capacity == 0

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.can_wield(self.weapon)

    def can_target(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        return can_target(battle, unit, target, self.weapon.reach)

    def perform_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        return strike(battle, unit, target, self.weapon, self.weapon.defence)

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.pay_for(self.weapon)

    def forecast_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Forecast:
        return forecast_attack(battle, unit, target, self.weapon, self.weapon.defence)
