"""Attacks: on one foe, on several, and on an area."""

from __future__ import annotations

from typing import Final, final

from affray.rules.shroud.checks import A_HEROIC_POINT, has_heroic_point
from affray.rules.shroud.damage import (
    can_wound,
    forecast_damage,
    hurt,
    share_of_its_life,
    wound_the_unconscious,
)
from affray.rules.shroud.hooks import ATTACK_MISSED, ATTACK_ROLL, HIT, Attack
from affray.rules.shroud.unit import ShroudUnit, Weapon, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ACCURACY, DAMAGE_BONUS, announce_hit, announce_miss
from affray.sim.core.decisions import TARGET, choose, offer_reaction
from affray.sim.core.items import AGAINST, TOTAL, Item
from affray.sim.core.options import ATTACK, DECLINE, Action, Forecast, Option
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.traits import Trait
from affray.sim.core.units import DOWN
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice import streams
from affray.sim.forecast.scoring import score_bystander, score_finish
from affray.sim.kit.attacks import (
    credit_edge,
    credit_review,
    edge,
    open_review,
    review_attack,
    set_aside,
    start_attack,
)
from affray.sim.kit.itemising import (
    add_item,
    credit,
    credit_stat,
    itemise_damage,
    list_items,
)
from affray.sim.kit.log_entries import record_attack, settle_attack
from affray.sim.kit.moves import caught_in
from affray.sim.kit.reactions import SimpleReaction
from affray.sim.kit.resistance import felt_odds
from affray.sim.kit.weapons import AttackAction

LOWEST_AC: Final = 1
HIGHEST_AC: Final = 5


def _prepare(battle: Battle, attacker: ShroudUnit, target: ShroudUnit, weapon: Weapon) -> Attack:
    attack = Attack(attacker, target, weapon)
    credit(battle, attack, weapon.name)
    ATTACK_ROLL.ask(battle, attack)
    credit_stat(battle, attack, ACCURACY, attack.bonus, TOTAL, weapon)
    attack.bonus = ACCURACY.of_attack(battle, attacker, target, weapon, attack.bonus)
    attack.edge = edge(battle, attacker, target, weapon)
    credit_edge(battle, attack, weapon)
    ac = min(HIGHEST_AC, max(LOWEST_AC, attack.ac))
    add_item(battle, attack, "limit of AC", ac - attack.ac, AGAINST)
    attack.ac = ac
    return attack


def _with_edge(
    battle: Battle, attack: Attack, face: int, faces: list[int]
) -> tuple[int, list[int]]:
    """The die that counts, and all that were rolled. Advantage is the better of two."""
    if attack.edge == 0:
        return face, faces
    second = battle.roll(attack.actor.index, streams.ATTACK, 6)
    return max(face, second) if attack.edge > 0 else min(face, second), faces + battle.take_faces()


def roll_to_hit(
    battle: Battle,
    attacker: ShroudUnit,
    target: ShroudUnit,
    weapon: Weapon,
    face: int,
    faces: list[int],
) -> Attack:
    """Log an attack with a die that is already rolled, as the cause of what follows."""
    attack = _prepare(battle, attacker, target, weapon)
    seq = record_attack(battle, attacker, weapon.name, target)
    face, faces = _with_edge(battle, attack, face, faces)
    total = face + attack.bonus
    review = open_review(battle, attacker, target, weapon)
    while review is not None:
        change = review_attack(battle, review, total - attack.ac - 1)
        if not review.is_rolled_again:
            credit_review(battle, attack, change)
            total += change
            break
        set_aside(battle, attacker, total, faces)
        face = battle.roll(attacker.index, streams.ATTACK, 6)
        face, faces = _with_edge(battle, attack, face, battle.take_faces())
        total = face + attack.bonus
    attack.is_hit = total > attack.ac
    if not attack.is_hit:
        ATTACK_MISSED.announce(battle, attack)
    settle_attack(battle, seq, attacker, attack.is_hit, total, attack.ac + 1, faces)
    list_items(battle, seq, attack)
    return attack


def strike(battle: Battle, attacker: ShroudUnit, targets: list[ShroudUnit], weapon: Weapon) -> bool:
    """Attack all the targets with one roll, and return whether the first was hit."""
    face = battle.roll(attacker.index, streams.ATTACK, 6)
    faces = battle.take_faces()
    outer = battle.cause
    hits_first = False
    for aimed in targets:
        if aimed.status == DOWN and can_wound(aimed, weapon):
            battle.cause = battle.record("effect", aimed.index, "caught_where_it_lies")
            wound_the_unconscious(battle, aimed)
            battle.cause = outer
        if not aimed.is_active():
            continue
        target = aimed if weapon.radius >= 0 else start_attack(battle, attacker, aimed, weapon)
        if weapon.radius < 0 and not (target.is_active() and attacker.is_active()):
            continue  # an ability has felled one of them before the blow
        attack = roll_to_hit(battle, attacker, target, weapon, face, faces)
        if attack.is_hit:
            hits_first = hits_first or aimed is targets[0]
            _land(battle, attack)
        else:
            announce_miss(battle, attacker, target, weapon)
        battle.cause = outer
    return hits_first


def _land(battle: Battle, attack: Attack) -> None:
    attacker, target, weapon = attack.actor, attack.target, attack.weapon
    rolled = battle.roll_formula(attacker.index, streams.DAMAGE, weapon.damage)
    if battle.is_itemising:
        fixed = Item(weapon.name, weapon.damage.constant)
        itemise_damage(battle, attacker, target, rolled, [fixed], weapon)
    rolled = DAMAGE_BONUS.of_attack(battle, attacker, target, weapon, rolled)
    before = target.damage_taken
    hurt(battle, attacker, target, rolled, attack.wounds, weapon.damage_type, weapon)
    dealt = target.damage_taken - before
    HIT.announce(battle, attack)
    announce_hit(battle, attacker, target, weapon, dealt)


def _chance_of(attack: Attack) -> float:
    once = min(6, max(0, 6 - attack.ac + attack.bonus)) / 6
    return once if attack.edge == 0 else once + attack.edge * once * (1.0 - once)


def chance_to_hit(
    battle: Battle, attacker: ShroudUnit, target: ShroudUnit, weapon: Weapon
) -> float:
    return _chance_of(_prepare(battle, attacker, target, weapon))


def forecast_strike(
    battle: Battle, attacker: ShroudUnit, target: ShroudUnit, weapon: Weapon
) -> Forecast:
    attack = _prepare(battle, attacker, target, weapon)
    chance = _chance_of(attack)
    bonus = DAMAGE_BONUS.of_attack(battle, attacker, target, weapon, 0)
    rolls = felt_odds(
        target, weapon.damage.distribution().shifted(bonus), weapon.damage_type, weapon
    )
    forecast = forecast_damage(target, rolls, attack.wounds, chance)
    forecast.dealt = (chance - forecast.finish) * attack.side_effects
    return forecast


def forecast_attack(
    battle: Battle, attacker: ShroudUnit, target: ShroudUnit, weapon: Weapon
) -> Forecast:
    forecast = forecast_strike(battle, attacker, target, weapon)
    score_finish(battle, attacker.side, target, forecast)
    return forecast


def can_strike(battle: Battle, attacker: ShroudUnit, target: ShroudUnit, weapon: Weapon) -> bool:
    return target.is_active() and battle.board.reaches(
        attacker.position, target.position, weapon.reach
    )


@final
class FurtherAttack(Action[ShroudUnit]):
    def __init__(self, weapon: Weapon) -> None:
        super().__init__("further_attack", ATTACK, 0)
        self.weapon = weapon

    def weapon_used(self) -> WeaponBase | None:
        return self.weapon

    def forecast(self, battle: Battle, unit: ShroudUnit, option: Option) -> Forecast:
        return forecast_attack(battle, unit, unit_at(battle, option.target), self.weapon)


@final
class WeaponAttack(AttackAction[ShroudUnit, Weapon]):
    def __init__(self, weapon: Weapon, is_first: bool) -> None:
        super().__init__(weapon, is_first)
        self.is_scarce = weapon.is_scarce()
        self.further = FurtherAttack(weapon)

    def is_ready(self, battle: Battle, unit: ShroudUnit) -> bool:
        return unit.can_use(self.weapon)

    def _caught(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> list[ShroudUnit]:
        radius, is_thrown = self.weapon.radius, self.weapon.is_ranged
        if radius < 0:
            return [target]
        caught = caught_in(battle, unit, target, radius, is_thrown)
        if battle.encounter.has_restrictions:
            return [
                each for each in caught if each.is_exposed_to(unit) and unit.is_exposed_to(each)
            ]
        return caught

    def _other_foes(self, battle: Battle, unit: ShroudUnit, struck: list[int]) -> list[Option]:
        foes = [
            foe.index
            for foe in units_of(battle)
            if foe.index not in struck and self.aim(battle, unit, foe) and unit.may_target(foe)
        ]
        ranked = [
            (foe.status, battle.board.distance(unit.position, foe.position), place, foe.index)
            for place, foe in enumerate(battle.in_fair_order(foes))
        ]
        return [Option(self.further, 0, index) for _, _, _, index in sorted(ranked)]

    def perform_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> bool:
        unit.pay_for(self.weapon)
        hit = strike(battle, unit, self._caught(battle, unit, target), self.weapon)
        struck = [target.index]
        while len(struck) < self.weapon.targets and unit.is_fighting() and not battle.is_decided():
            if unit.is_flagged(NO_ACTIONS):
                break
            further = choose(
                battle, unit, TARGET, [*self._other_foes(battle, unit, struck), Option(DECLINE, 0)]
            )
            if further.action is DECLINE:
                break
            struck.append(further.target)
            strike(battle, unit, [unit_at(battle, further.target)], self.weapon)
        return hit

    def forecast_on(self, battle: Battle, unit: ShroudUnit, target: ShroudUnit) -> Forecast:
        forecast = forecast_attack(battle, unit, target, self.weapon)
        if self.weapon.radius < 0 and self.weapon.targets == 1:
            return forecast
        others = self._caught(battle, unit, target)[1:]
        if self.weapon.targets > 1:
            further = self._other_foes(battle, unit, [target.index])[: self.weapon.targets - 1]
            others += [unit_at(battle, each.target) for each in further]
        for other in others:
            if other.is_active():
                hit = forecast_strike(battle, unit, other, self.weapon)
                score_bystander(unit.side, other, hit, forecast)
            elif other.side == unit.side and can_wound(other, self.weapon):
                forecast.taken += share_of_its_life(other)
        return forecast


def _forecast_landing(battle: Battle, unit: ShroudUnit, event: Attack) -> Forecast:
    weapon = event.weapon
    rolls = felt_odds(event.target, weapon.damage.distribution(), weapon.damage_type, weapon)
    return forecast_damage(event.target, rolls, event.wounds, 1.0)


HEROIC_HIT: Final = SimpleReaction("heroic_point", _forecast_landing, 0, ATTACK)
HEROIC_HIT.is_scarce = True


def _land_anyway(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    if owner.is_insane() or attack.target.side == owner.side or not has_heroic_point(battle, owner):
        return
    if offer_reaction(battle, owner, HEROIC_HIT, attack, attack.target.index):
        battle.spend(owner.side, A_HEROIC_POINT)
        attack.is_hit = True


HEROIC_ATTACKS: Final = Trait("heroic_attacks", ATTACK_MISSED.as_actor(_land_anyway))
