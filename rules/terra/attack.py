"""Attacks: declared first, then rolled together, with only the highest die counting on a target."""

from __future__ import annotations

from typing import Final, final

from affray.rules.terra.damage import add_harm, chance_of_critical_harm, harm, harm_felt
from affray.rules.terra.hooks import ANY_ROLL, ATTACK_ROLL, CRITICAL_HARM, Roll
from affray.rules.terra.rolls import FAILURE, results, throw, throw_under_review
from affray.rules.terra.unit import ABILITIES, NO_ATTACKS, TerraUnit, Weapon, unit_at, units_of
from affray.sim.abilities.endings import reach_moment
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import (
    ACCURACY,
    ADVANTAGE,
    DAMAGE_BONUS,
    DISADVANTAGE,
    announce_hit,
    announce_miss,
)
from affray.sim.core.items import AGAINST, TOTAL, Item, sum_of
from affray.sim.core.options import Forecast, Option
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.units import DEAD, NOBODY
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution, certain
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.attacks import has_advantage, has_disadvantage, open_review, start_attack
from affray.sim.kit.itemising import (
    add_item,
    credit_stat,
    expect_damage,
    list_items,
)
from affray.sim.kit.log_entries import record_attack, settle_attack
from affray.sim.kit.moves import caught_in, touch
from affray.sim.kit.weapons import AttackAction

_NO_DICE: Final = certain(FAILURE)


def attack_roll(battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon) -> Roll:
    score = attacker.abilities[weapon.ability]
    roll = Roll(attacker, target, weapon.dice, score + weapon.bonus, streams.ATTACK)
    roll.weapon = weapon
    roll.gear = weapon.qualities
    if battle.is_itemising:
        add_item(battle, roll, ABILITIES[weapon.ability].capitalize(), score, AGAINST)
        add_item(battle, roll, weapon.name, weapon.bonus, AGAINST)
    ANY_ROLL.ask(battle, roll)
    ATTACK_ROLL.ask(battle, roll)
    credit_stat(battle, roll, ACCURACY, roll.limit, AGAINST, weapon)
    roll.limit = max(0, ACCURACY.of_attack(battle, attacker, target, weapon, roll.limit))
    if battle.encounter.has_abilities:
        credit_stat(battle, roll, ADVANTAGE, 0, "enhanced", weapon)
        credit_stat(battle, roll, DISADVANTAGE, 0, "impaired", weapon)
        roll.is_enhanced = roll.is_enhanced or has_advantage(battle, attacker, target, weapon)
        roll.is_impaired = roll.is_impaired or has_disadvantage(battle, attacker, target, weapon)
    return roll


def _blast_radius(battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon) -> int:
    if weapon.radius < 0 and attacker.creature.is_detachment and not target.creature.is_detachment:
        return touch(battle.board)
    return weapon.radius


def _caught(
    battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon
) -> list[TerraUnit]:
    """The units that an attack rolls against: the target, and any caught in a blast."""
    radius = _blast_radius(battle, attacker, target, weapon)
    if radius < 0:
        return [target]
    caught = caught_in(battle, attacker, target, radius, weapon.radius >= 0 and weapon.is_ranged)
    if not battle.encounter.has_restrictions:
        return caught
    return [
        each for each in caught if each.is_exposed_to(attacker) and attacker.is_exposed_to(each)
    ]


def _declared_targets(battle: Battle, attacker: TerraUnit) -> list[TerraUnit]:
    """The units that a declared attack rolls against; none if it can no longer be made."""
    if attacker.aimed_at == NOBODY:
        return []
    target = unit_at(battle, attacker.aimed_at)
    if not battle.board.reaches(attacker.position, target.position, attacker.aimed_with.reach):
        return []
    if battle.encounter.has_abilities and not (
        _may_attack(attacker, target) and attacker.can_pay(attacker.aimed_with.shared_cost)
    ):
        return []
    return _caught(battle, attacker, target, attacker.aimed_with)


def _may_attack(attacker: TerraUnit, target: TerraUnit) -> bool:
    is_able = not attacker.is_flagged(NO_ACTIONS)
    return is_able and target.side != attacker.side and attacker.may_target(target)


def resolve_attacks(battle: Battle, attackers: list[TerraUnit]) -> list[Roll]:
    """Roll what the attackers declared, and return the roll that counted on each target hit."""
    best: list[Roll] = []
    for attacker in attackers:
        targets = _declared_targets(battle, attacker)
        attacker.aimed_at = NOBODY
        if targets and attacker.is_fighting():
            attacker.pay(attacker.aimed_with.shared_cost)
            _roll_against(battle, attacker, targets, attacker.aimed_with, best)
    _land(battle, best)
    return best


def resolve_volley(battle: Battle, attacker: TerraUnit) -> int:
    """Roll together the attacks that an ability has declared, and return the Harm that they do."""
    volley = attacker.volley
    attacker.volley = NO_ATTACKS
    best: list[Roll] = []
    for index, weapon in volley:
        target = unit_at(battle, index)
        if _may_attack(attacker, target):
            _roll_against(battle, attacker, _caught(battle, attacker, target, weapon), weapon, best)
    return _land(battle, best)


def _roll_against(
    battle: Battle, attacker: TerraUnit, targets: list[TerraUnit], weapon: Weapon, best: list[Roll]
) -> None:
    """Roll one attack, and keep in `best` the highest success on each target."""
    outer = battle.cause
    has_abilities = battle.encounter.has_abilities
    if has_abilities and targets and _blast_radius(battle, attacker, targets[0], weapon) < 0:
        targets = [start_attack(battle, attacker, targets[0], weapon)]
    for target in targets:
        if not attacker.is_fighting():
            break
        roll = attack_roll(battle, attacker, target, weapon)
        for held in best:
            if held.target is target:
                roll.to_beat = held.face
        if roll_to_hit(battle, roll, weapon):
            roll.cause = battle.cause
            _keep_highest(battle, best, roll)
        elif not roll.cancelled:
            announce_miss(battle, attacker, target, weapon)
        battle.cause = outer


def _land(battle: Battle, rolls: list[Roll]) -> int:
    """Deal the Harm of the rolls that count, and return how much that was."""
    outer = battle.cause
    total = 0
    for roll in rolls:
        battle.cause = roll.cause
        attacker, target, weapon = roll.actor, roll.target, roll.weapon
        assert weapon is not None
        amount = _harm_of(
            target, weapon, DAMAGE_BONUS.of_attack(battle, attacker, target, weapon, roll.face)
        )
        if battle.is_itemising:
            _itemise_harm(battle, roll, weapon, amount)
        dealt = 0
        is_critical = False
        if target.status != DEAD:
            dealt = harm_felt(target, amount, weapon.harms, weapon.damage_type, weapon)
            is_critical = harm(
                battle, attacker, target, amount, weapon.harms, weapon.damage_type, weapon
            )
        if is_critical:
            CRITICAL_HARM.announce(battle, roll)
        announce_hit(battle, attacker, target, weapon, dealt, is_critical)
        total += dealt
    battle.cause = outer
    return total


def _itemise_harm(battle: Battle, roll: Roll, weapon: Weapon, amount: int) -> None:
    items = DAMAGE_BONUS.items(battle, roll.actor, roll.target, roll.face, TOTAL, weapon)
    armour = roll.face + sum_of(items, TOTAL) - amount
    if items or armour != 0:
        items = [
            Item("attack die", roll.face),
            *items,
            Item("armour" if armour > 0 else "no less than 0", -armour),
        ]
        expect_damage(battle, roll.target, amount, items)


def roll_to_hit(battle: Battle, roll: Roll, weapon: Weapon) -> bool:
    """Roll and log an attack, as the cause of what follows."""
    attacker = roll.actor
    seq = record_attack(battle, attacker, weapon.name, roll.target)
    review = open_review(battle, attacker, roll.target, weapon)
    result = throw(battle, roll) if review is None else throw_under_review(battle, roll, review)
    settle_attack(battle, seq, attacker, result != FAILURE, roll.face, roll.limit, roll.faces)
    list_items(battle, seq, roll)
    return result != FAILURE


def _keep_highest(battle: Battle, best: list[Roll], roll: Roll) -> None:
    for position, held in enumerate(best):
        if held.target is roll.target:
            idle = roll
            if roll.face > held.face:
                best[position], idle = roll, held
            if battle.encounter.has_abilities:  # it is neither a hit nor a miss, but was an attack
                reach_moment(battle, idle.actor, "attack")
            return
    best.append(roll)


def _armour_against(target: TerraUnit, weapon: Weapon) -> int:
    return 0 if weapon.ignores_armour else target.sheet.armour


def _harm_of(target: TerraUnit, weapon: Weapon, face: int) -> int:
    return max(0, face - _armour_against(target, weapon))


def _felt(target: TerraUnit, weapon: Weapon, face: int) -> int:
    amount = _harm_of(target, weapon, face)
    return harm_felt(target, amount, weapon.harms, weapon.damage_type, weapon)


def chance_of_critical(
    battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon
) -> float:
    """The chance of critical harm that an attack adds to those of its attacker's volley."""
    earlier = _volley_on(battle, attacker, target)
    faces = earlier.higher_of(results(attack_roll(battle, attacker, target, weapon)))
    damage_bonus = DAMAGE_BONUS.of_attack(battle, attacker, target, weapon, 0)
    chance = 0.0
    for face in range(1, faces.high + 1):
        amount = _felt(target, weapon, face + damage_bonus)
        fails = chance_of_critical_harm(battle, target, amount, weapon.harms)
        chance += (faces.exactly(face) - earlier.exactly(face)) * fails
    return max(0.0, chance)


def forecast_dice(
    battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon, faces: Distribution
) -> Forecast:
    forecast = Forecast(faces.at_least(1))
    damage_bonus = DAMAGE_BONUS.of_attack(battle, attacker, target, weapon, 0)
    for face in range(1, faces.high + 1):
        add_harm(
            battle,
            forecast,
            target,
            _felt(target, weapon, face + damage_bonus),
            weapon.harms,
            faces.exactly(face),
        )
    return forecast


def forecast_strike(
    battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon
) -> Forecast:
    return forecast_dice(
        battle, attacker, target, weapon, results(attack_roll(battle, attacker, target, weapon))
    )


def declared_on(battle: Battle, target: TerraUnit) -> Distribution:
    """The odds of the highest success among the attacks on a target that are yet to be rolled."""
    highest = _NO_DICE
    for ally in units_of(battle):
        if ally.aimed_at == NOBODY:
            continue
        is_a_blast = ally.aimed_with.radius >= 0 or ally.creature.is_detachment
        if (is_a_blast or ally.aimed_at == target.index) and target in _declared_targets(
            battle, ally
        ):
            faces = results(attack_roll(battle, ally, target, ally.aimed_with))
            highest = faces if highest is _NO_DICE else highest.higher_of(faces)
    return highest


def _volley_on(battle: Battle, attacker: TerraUnit, target: TerraUnit) -> Distribution:
    """The odds of the highest success on a target among the attacks of a unit's volley so far."""
    highest = _NO_DICE
    for index, weapon in attacker.volley:
        if index == target.index:
            highest = highest.higher_of(results(attack_roll(battle, attacker, target, weapon)))
    return highest


def _forecast_further(battle: Battle, roll: Roll, weapon: Weapon) -> Forecast:
    """What one more attack adds to a volley. Its `finish` assumes that the rest fail."""
    earlier = _volley_on(battle, roll.actor, roll.target)
    without = forecast_dice(battle, roll.actor, roll.target, weapon, earlier)
    forecast = forecast_dice(
        battle, roll.actor, roll.target, weapon, earlier.higher_of(results(roll))
    )
    forecast.add(without, -1.0)
    stands = 1.0 - without.finish
    forecast.finish = min(1.0, max(0.0, forecast.finish) / stands) if stands > 0.0 else 0.0
    return forecast


def forecast_gain(
    battle: Battle, roll: Roll, faces: Distribution, others: Distribution
) -> Forecast:
    """What an attack's `faces` add to `others`, since only the highest die counts."""
    assert roll.weapon is not None
    target, weapon = roll.target, roll.weapon
    damage_bonus = DAMAGE_BONUS.of_attack(battle, roll.actor, target, weapon, 0)
    gain = Forecast()
    own, theirs = faces.exactly(FAILURE), others.exactly(FAILURE)  # the chances of a lower face
    for face in range(1, faces.high + 1):
        lower = own * theirs
        own += faces.exactly(face)
        theirs += others.exactly(face)
        added = own * theirs - lower - others.exactly(face)
        felt = _felt(target, weapon, face + damage_bonus)
        add_harm(battle, gain, target, felt, weapon.harms, added)
    return gain


def _score_blast(battle: Battle, roll: Roll, forecast: Forecast) -> None:
    """Add to a forecast the roll against a unit other than its target."""
    bystander = roll.target
    is_ally = bystander.side == roll.actor.side
    faces = results(roll)
    if bystander.is_active():
        gain = forecast_gain(battle, roll, faces, declared_on(battle, bystander))
        forecast.add_loss_of(bystander, roll.actor.side, gain.worth())
    elif is_ally:  # any Harm kills the critically harmed
        assert roll.weapon is not None
        forecast.taken += faces.at_least(1 + _armour_against(bystander, roll.weapon))


@final
class WeaponAttack(AttackAction[TerraUnit, Weapon]):
    def is_ready(self, battle: Battle, unit: TerraUnit) -> bool:
        return unit.can_pay(self.weapon.shared_cost)

    def apply_preview(self, battle: Battle, preview: TerraUnit, option: Option) -> None:
        preview.aimed_at = option.target
        preview.aimed_with = self.weapon
        preview.movement = 0  # declaring it ends the turn

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        """Make the attack as the only one of its phase."""
        self.apply_preview(battle, unit, option)
        return any(roll.target.index == option.target for roll in resolve_attacks(battle, [unit]))

    def forecast_on(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> Forecast:
        """Forecast the attack alone in `harm`. What allies' dice make idle comes off `dealt`."""
        roll = attack_roll(battle, unit, target, self.weapon)
        if unit.volley:
            forecast = added = _forecast_further(battle, roll, self.weapon)
        else:
            faces = results(roll)
            forecast = added = forecast_dice(battle, unit, target, self.weapon, faces)
            others = declared_on(battle, target)
            if others.high > FAILURE:
                added = forecast_gain(battle, roll, faces, others)
                forecast.dealt = added.worth() - forecast.harm
        score_finish(battle, unit.side, target, added)
        forecast.taken = added.taken
        if _blast_radius(battle, unit, target, self.weapon) >= 0:
            for bystander in _caught(battle, unit, target, self.weapon)[1:]:
                _score_blast(battle, attack_roll(battle, unit, bystander, self.weapon), forecast)
        return forecast
