"""Damage Checks and Endurance (§5.3.5)."""

from __future__ import annotations

from typing import Final, cast

from mypy_extensions import i64

from affray.rules.heroes3d6.durations import add_edge
from affray.rules.heroes3d6.hooks import (
    ANY_ROLL,
    DAMAGE_CHECK,
    DAMAGE_LANDING,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    LETHALITY,
    Attack,
    Damage,
    Roll,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, check, edge_of, thresholds, totals
from affray.rules.heroes3d6.unit import MORTALLY_WOUNDED, HeroesUnit
from affray.rules.heroes3d6.wounds import add_wounds
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import DAMAGE_BONUS, announce_damage
from affray.sim.core.items import AGAINST, TOTAL
from affray.sim.core.options import Forecast
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.streams import DAMAGE
from affray.sim.kit.itemising import (
    add_item,
    credit,
    credit_stat,
)
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.resistance import (
    TEMPORARY_HEALTH,
    absorb,
    changes_damage,
    felt_odds,
    without_temporary_health,
)

PENETRATION_FLOOR: Final = 11

_RADIX: Final = 10_000  # wider than the span of any difficulty or Lethality
_LETHALITIES: Final[dict[int, Distribution]] = {}


def damage_roll(battle: Battle, attack: Attack, penetrating_hits: int) -> Roll:
    attacker = attack.actor
    target = attack.target
    power = attacker.sheet.power_with(attack.weapon) + attack.mode.all_out
    roll = Roll(DAMAGE_CHECK, attacker, target, power, DAMAGE)
    roll.attack = attack
    roll.gear = attack.gear
    roll.is_close = attack.is_close
    roll.lethality = attack.weapon.lethality
    roll.penetration = attack.penetration
    if battle.is_itemising:
        might = attacker.sheet.power_with(attack.weapon) - attack.weapon.power
        add_item(battle, roll, "Might" if attack.weapon.adds_might else "drained Might", might)
        add_item(battle, roll, attack.weapon.name, attack.weapon.power)
    credit(battle, roll, "all-out")
    roll.penetrating_hits = roll.edge_bonuses = penetrating_hits
    credit(battle, roll, "penetrating hit")
    roll.needed = target.sheet.toughness
    if attack.damage_edge != 0:
        add_edge(roll, attack.damage_edge)
        credit(battle, roll, "reaction")
    ANY_ROLL.ask(battle, roll)
    DAMAGE_ROLL.ask(battle, roll)
    credit_stat(battle, roll, DAMAGE_BONUS, roll.bonus, TOTAL, attack.mode.seen_as)
    roll.bonus = DAMAGE_BONUS.of_attack(battle, attacker, target, attack.mode.seen_as, roll.bonus)
    if roll.needed > PENETRATION_FLOOR:
        needed = max(PENETRATION_FLOOR, roll.needed - roll.penetration)
        add_item(battle, roll, "penetration", needed - roll.needed, AGAINST)
        roll.needed = needed
    return roll


def bare_damage_roll(battle: Battle, source: HeroesUnit, target: HeroesUnit, power: int) -> Roll:
    """The Damage Check of a collision, with no weapon behind it."""
    roll = Roll(DAMAGE_CHECK, source, target, power, DAMAGE)
    credit(battle, roll, "Power")
    roll.lethality = 1
    roll.needed = target.sheet.toughness
    roll.is_own_action = False
    roll.is_rerolled = True  # it is nobody's to try again
    ANY_ROLL.ask(battle, roll)
    DAMAGE_ROLL.ask(battle, roll)
    return roll


def criticals(roll: Roll, margin: int) -> int:
    """The Lethality that a Damage Check adds by passing with this margin."""
    return 0 if roll.target.is_flagged(NO_CRITICALS) else thresholds(margin)


def weapon_of(roll: Roll) -> WeaponBase | None:
    return None if roll.attack is None else roll.attack.mode.seen_as


def make_damage_check(battle: Battle, roll: Roll) -> bool:
    outer = battle.cause
    margin = check(battle, roll)
    if margin >= 0:
        damage = Damage(roll.actor, roll.target, roll.lethality + criticals(roll, margin))
        damage.criticals = criticals(roll, margin)
        attack = damage.attack = roll.attack
        if attack is not None:
            damage.gear = attack.gear
            attack.is_critical = attack.is_critical or damage.criticals > 0
        damage_type = "" if attack is None else attack.weapon.damage_type
        dealt = _land(battle, damage, damage_type, weapon_of(roll))
        if attack is not None:
            attack.damage += dealt
    battle.cause = outer
    return margin >= 0


def hurt(
    battle: Battle,
    source: HeroesUnit,
    target: HeroesUnit,
    lethality: int,
    damage_type: str = "",
    weapon: WeaponBase | None = None,
) -> None:
    outer = battle.cause
    _land(battle, Damage(source, target, lethality), damage_type, weapon)
    battle.cause = outer


def _land(battle: Battle, damage: Damage, damage_type: str, weapon: WeaponBase | None) -> int:
    """Take Endurance, then add Wounds. Those are felt only once `settle_wounds` has run."""
    source = damage.actor
    target = damage.target
    rolled = damage.lethality
    if not DAMAGE_LANDING.announce(battle, damage) or damage.lethality <= 0:
        return 0
    lethality = LETHALITY.between(battle, source, target, damage.lethality)
    lethality = damage.lethality = absorb(battle, source, target, lethality, damage_type, weapon)
    if lethality == 0:
        record_damage(battle, source, target, damage_type, rolled, 0)
        return 0
    damage.absorbed = 0 if target.is_risen else min(lethality, target.endurance)
    damage.wounds = lethality - damage.absorbed
    target.endurance -= damage.absorbed
    if damage.wounds > 0:
        add_wounds(battle, source, target, damage.wounds)
    if source is not target:
        target.struck_by = source.index
    record_damage(battle, source, target, damage_type, rolled, lethality)
    if damage.wounds > 0:
        battle.record("wound", target.index, detail="beyond_endurance", amount=target.wounds)
    DAMAGE_SUFFERED.announce(battle, damage)
    if target.wounds < MORTALLY_WOUNDED:
        announce_damage(battle, source, target, lethality, damage_type, weapon)
    return lethality


def lethalities(battle: Battle, roll: Roll) -> Distribution:
    """The Lethality that a Damage Check deals: 0 when it fails."""
    key = int((i64(edge_of(roll)) * _RADIX + roll.needed - roll.bonus) * _RADIX + roll.lethality)
    known = _LETHALITIES.get(key)
    if known is None:
        known = _LETHALITIES[key] = _compute_lethalities(roll)
    if roll.target.is_flagged(NO_CRITICALS):
        passes = known.at_least(1)
        known = Distribution(0, [1.0 - passes, *[0.0] * (roll.lethality - 1), passes])
    return felt_from(battle, roll, known)


def total_lethalities(battle: Battle, roll: Roll, checks: int) -> Distribution:
    """The Lethality of one or more like Damage Checks, which temporary health stops only once."""
    if checks == 1:
        return lethalities(battle, roll)
    target = roll.target
    spare = target.stacks(TEMPORARY_HEALTH) if changes_damage(target) else 0
    if spare > 0:
        roll.target = cast(HeroesUnit, without_temporary_health(target))
    each = lethalities(battle, roll)
    roll.target = target
    dealt = each
    for _ in range(checks - 1):
        dealt = dealt.plus(each)
    return dealt.shifted(-spare) if spare > 0 else dealt


def felt_from(battle: Battle, roll: Roll, dealt: Distribution) -> Distribution:
    weapon = weapon_of(roll)
    damage_type = "" if weapon is None else weapon.damage_type
    return softened(battle, roll.actor, roll.target, dealt, damage_type, weapon)


def softened(
    battle: Battle,
    source: HeroesUnit,
    target: HeroesUnit,
    dealt: Distribution,
    damage_type: str = "",
    weapon: WeaponBase | None = None,
) -> Distribution:
    if LETHALITY.is_heard(battle, source, target):
        dealt = _softened_by_traits(battle, source, target, dealt)
    return felt_odds(target, dealt, damage_type, weapon)


def _softened_by_traits(
    battle: Battle, source: HeroesUnit, target: HeroesUnit, dealt: Distribution
) -> Distribution:
    chances = [0.0] * (max(0, dealt.high) + 1)
    for lethality in range(dealt.low, dealt.high + 1):
        felt = LETHALITY.between(battle, source, target, lethality) if lethality > 0 else 0
        chances[felt] += dealt.exactly(lethality)
    return Distribution(0, chances)


def _compute_lethalities(roll: Roll) -> Distribution:
    results = totals(roll)
    chances = [0.0] * (roll.lethality + thresholds(max(0, results.high - roll.needed)) + 1)
    left = results.at_least(roll.needed)
    chances[0] = 1.0 - left
    for level in range(len(chances) - roll.lethality):
        better = results.at_least(roll.needed + (level + 1) * CRITICAL_STEP)
        chances[roll.lethality + level] += left - better
        left = better
    return Distribution(0, chances)


def add_harm(forecast: Forecast, target: HeroesUnit, dealt: Distribution, chance: float) -> None:
    """Add to a forecast the Lethality that is dealt with the given chance."""
    left = target.lethality_to_fall()
    forecast.harm += chance * dealt.mean_within(0, left) * target.share_of(1)
    if left > 0:
        forecast.finish += chance * dealt.at_least(left)


def forecast_damage_check(battle: Battle, roll: Roll) -> Forecast:
    forecast = Forecast(totals(roll).at_least(roll.needed))
    add_harm(forecast, roll.target, lethalities(battle, roll), 1.0)
    return forecast


def restore_endurance(
    battle: Battle, source: HeroesUnit, unit: HeroesUnit, points: int, name: str
) -> None:
    gain = unit.heal(points)
    if gain > 0:
        battle.record("heal", source.index, name, unit.index, amount=gain)
