"""Attacks: declared first, then rolled together, with only the highest die counting on a target."""

from __future__ import annotations

from typing import Final, final

from affray.rules.terra.damage import add_harm, harm
from affray.rules.terra.hooks import ANY_ROLL, ATTACK_ROLL, CRITICAL_HARM, Roll
from affray.rules.terra.rolls import FAILURE, results, throw
from affray.rules.terra.unit import ABILITIES, TerraUnit, Weapon, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ACCURACY, DAMAGE_BONUS, announce_hit
from affray.sim.core.items import AGAINST, TOTAL, Item, sum_of
from affray.sim.core.options import Forecast, Option
from affray.sim.core.units import DEAD, NOBODY
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution, certain
from affray.sim.forecast.scoring import score_finish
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
    roll = Roll(attacker, target, weapon.dice, attacker.abilities[weapon.ability], streams.ATTACK)
    roll.weapon = weapon
    roll.gear = weapon.qualities
    if battle.is_itemising:
        add_item(battle, roll, ABILITIES[weapon.ability].capitalize(), roll.limit, AGAINST)
    ANY_ROLL.ask(battle, roll)
    ATTACK_ROLL.ask(battle, roll)
    credit_stat(battle, roll, ACCURACY, roll.limit, AGAINST)
    roll.limit = max(0, ACCURACY.between(battle, attacker, target, roll.limit))
    return roll


def _caught(
    battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon
) -> list[TerraUnit]:
    """The units that an attack rolls against: the target, and any caught in a blast."""
    radius = weapon.radius
    if radius < 0 and attacker.creature.is_detachment and not target.creature.is_detachment:
        radius = touch(battle.board)
    if radius < 0:
        return [target]
    return caught_in(battle, attacker, target, radius, weapon.radius >= 0 and weapon.is_ranged)


def _declared_targets(battle: Battle, attacker: TerraUnit) -> list[TerraUnit]:
    """The units that a declared attack rolls against; none if the target is now out of reach."""
    if attacker.aimed_at == NOBODY:
        return []
    target = unit_at(battle, attacker.aimed_at)
    if not battle.board.reaches(attacker.position, target.position, attacker.aimed_with.reach):
        return []
    return _caught(battle, attacker, target, attacker.aimed_with)


def resolve_attacks(battle: Battle, attackers: list[TerraUnit]) -> list[Roll]:
    """Roll what the attackers declared, and return the roll that counted on each target hit."""
    outer = battle.cause
    best: list[Roll] = []
    causes: list[int] = []
    for attacker in attackers:
        targets = _declared_targets(battle, attacker)
        attacker.aimed_at = NOBODY
        for target in targets:
            if not attacker.is_fighting():
                break
            battle.cause = outer
            roll = attack_roll(battle, attacker, target, attacker.aimed_with)
            for held in best:
                if held.target is target:
                    roll.to_beat = held.face
            if _roll_to_hit(battle, roll):
                _keep_highest(best, causes, roll, battle.cause)
    for roll, cause in zip(best, causes, strict=False):
        battle.cause = cause
        assert roll.weapon is not None
        amount = _harm_of(
            roll.target,
            roll.weapon,
            DAMAGE_BONUS.between(battle, roll.actor, roll.target, roll.face),
        )
        if battle.is_itemising:
            _itemise_harm(battle, roll, roll.weapon, amount)
        if roll.target.status != DEAD and harm(
            battle, roll.actor, roll.target, amount, roll.weapon.harms, roll.weapon.damage_type
        ):
            CRITICAL_HARM.announce(battle, roll)
        announce_hit(battle, roll.actor, roll.target)
    battle.cause = outer
    return best


def _itemise_harm(battle: Battle, roll: Roll, weapon: Weapon, amount: int) -> None:
    items = DAMAGE_BONUS.items(battle, roll.actor, roll.target, roll.face, TOTAL)
    armour = roll.face + sum_of(items, TOTAL) - amount
    if items or armour != 0:
        items = [
            Item("attack die", roll.face),
            *items,
            Item("armour" if armour > 0 else "no less than 0", -armour),
        ]
        expect_damage(battle, roll.target, amount, items)


def _roll_to_hit(battle: Battle, roll: Roll) -> bool:
    attacker = roll.actor
    seq = record_attack(battle, attacker, attacker.aimed_with.name, roll.target)
    is_hit = throw(battle, roll) != FAILURE
    settle_attack(battle, seq, attacker, is_hit, roll.face, roll.limit, roll.faces)
    list_items(battle, seq, roll)
    return is_hit


def _keep_highest(best: list[Roll], causes: list[int], roll: Roll, cause: int) -> None:
    for position, held in enumerate(best):
        if held.target is roll.target:
            if roll.face > held.face:
                best[position] = roll
                causes[position] = cause
            return
    best.append(roll)
    causes.append(cause)


def _armour_against(target: TerraUnit, weapon: Weapon) -> int:
    return 0 if weapon.ignores_armour else target.sheet.armour


def _harm_of(target: TerraUnit, weapon: Weapon, face: int) -> int:
    return max(0, face - _armour_against(target, weapon))


def forecast_dice(
    battle: Battle, attacker: TerraUnit, target: TerraUnit, weapon: Weapon, faces: Distribution
) -> Forecast:
    forecast = Forecast(faces.at_least(1))
    damage_bonus = DAMAGE_BONUS.between(battle, attacker, target, 0)
    for face in range(1, faces.high + 1):
        add_harm(
            battle,
            forecast,
            target,
            _harm_of(target, weapon, face + damage_bonus),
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
        if ally.aimed_at != NOBODY and target in _declared_targets(battle, ally):
            highest = highest.higher_of(results(attack_roll(battle, ally, target, ally.aimed_with)))
    return highest


def forecast_gain(battle: Battle, roll: Roll, faces: Distribution, others: Distribution) -> float:
    """What an attack's `faces` are worth over `others`, since only the highest die counts."""
    assert roll.weapon is not None
    if others.high == FAILURE:
        return forecast_dice(battle, roll.actor, roll.target, roll.weapon, faces).worth()
    together = forecast_dice(battle, roll.actor, roll.target, roll.weapon, others.higher_of(faces))
    without = forecast_dice(battle, roll.actor, roll.target, roll.weapon, others)
    return together.worth() - without.worth()


def _score_blast(battle: Battle, roll: Roll, forecast: Forecast) -> None:
    """Add to a forecast the roll against a unit other than its target."""
    bystander = roll.target
    is_ally = bystander.side == roll.actor.side
    faces = results(roll)
    if bystander.is_active():
        gain = forecast_gain(battle, roll, faces, declared_on(battle, bystander))
        if is_ally:
            forecast.taken += gain
        else:
            forecast.dealt += gain
    elif is_ally:  # any Harm kills the critically harmed
        assert roll.weapon is not None
        forecast.taken += faces.at_least(1 + _armour_against(bystander, roll.weapon))


@final
class WeaponAttack(AttackAction[TerraUnit, Weapon]):
    def apply_preview(self, battle: Battle, preview: TerraUnit, option: Option) -> None:
        preview.aimed_at = option.target
        preview.aimed_with = self.weapon

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        """Make the attack as the only one of its phase."""
        self.apply_preview(battle, unit, option)
        return any(roll.target.index == option.target for roll in resolve_attacks(battle, [unit]))

    def forecast_on(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> Forecast:
        """Forecast the attack alone in `harm`. What allies' dice make idle comes off `dealt`."""
        roll = attack_roll(battle, unit, target, self.weapon)
        forecast = forecast_dice(battle, unit, target, self.weapon, results(roll))
        others = declared_on(battle, target)
        if others.high > FAILURE:
            forecast.dealt = forecast_gain(battle, roll, results(roll), others) - forecast.harm
        score_finish(battle, unit.side, target, forecast)
        for bystander in _caught(battle, unit, target, self.weapon)[1:]:
            _score_blast(battle, attack_roll(battle, unit, bystander, self.weapon), forecast)
        return forecast
