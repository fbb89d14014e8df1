"""Damage Checks, Endurance and Wounds (§5.3.5, §5.3.6)."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from affray.rules.heroes3d6.combatant import MORTALLY_WOUNDED, Combatant, Weapon
from affray.rules.heroes3d6.conditions import BADLY_WOUNDED, WOUNDED
from affray.rules.heroes3d6.hooks import (
    ANY_ROLL,
    DAMAGE_CHECK,
    DAMAGE_LANDING,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    FELT_WOUNDS,
    Damage,
    Roll,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, check, edge_of, thresholds, totals
from affray.sim.battle import Battle
from affray.sim.blows import FORCE, announce_injury
from affray.sim.dice import DAMAGE
from affray.sim.odds import Distribution
from affray.sim.options import Forecast
from affray.sim.units import DEAD, DOWN, NOBODY

DEAD_AT: Final = 4

_RADIX: Final = 10_000  # wider than the span of any difficulty or Lethality
_LETHALITIES: Final[dict[int, Distribution]] = {}


def damage_roll(
    battle: Battle,
    attacker: Combatant,
    target: Combatant,
    weapon: Weapon,
    all_out: int,
    penetration: int,
) -> Roll:
    roll = Roll(
        DAMAGE_CHECK, attacker, target, attacker.sheet.might + weapon.power + all_out, DAMAGE
    )
    roll.needed = target.sheet.toughness
    roll.weapon = weapon
    roll.gear = weapon.effects
    roll.penetration = penetration
    roll.edge_bonuses = penetration
    ANY_ROLL.ask(battle, roll)
    DAMAGE_ROLL.ask(battle, roll)
    roll.bonus = FORCE.between(battle, attacker, target, roll.bonus)
    return roll


def make_damage_check(battle: Battle, roll: Roll) -> bool:
    outer = battle.cause
    margin = check(battle, roll)
    if margin >= 0:
        hurt(
            battle,
            roll.actor,
            roll.target,
            roll.weapon.lethality + thresholds(margin),
            roll.weapon.damage_type,
        )
    battle.cause = outer
    return margin >= 0


def hurt(
    battle: Battle, source: Combatant, target: Combatant, lethality: int, damage_type: str = ""
) -> None:
    """Take Endurance, then add Wounds. Those are felt only once `settle_wounds` has run."""
    damage = Damage(source, target, lethality)
    if not DAMAGE_LANDING.announce(battle, damage) or damage.lethality <= 0:
        return
    absorbed = min(damage.lethality, target.endurance)
    damage.wounds = damage.lethality - absorbed
    target.endurance -= absorbed
    target.wounds = min(DEAD_AT, target.wounds + damage.wounds)
    target.damage_taken += damage.lethality
    if source is not target:
        source.damage_dealt += damage.lethality
    actor = NOBODY if source is target else source.index
    battle.cause = battle.record(
        "damage", actor, damage_type, target.index, total=lethality, amount=damage.lethality
    )
    if damage.wounds > 0:
        battle.record("wound", target.index, amount=target.wounds)
    DAMAGE_SUFFERED.announce(battle, damage)
    if target.wounds < MORTALLY_WOUNDED:
        announce_injury(battle, source, target, damage.lethality, damage_type)


def settle_wounds(battle: Battle, combatant: Combatant) -> None:
    """Let the Wounds of a resolution take effect, now that it has ended."""
    if combatant.wounds == combatant.settled_wounds:
        return
    combatant.settled_wounds = combatant.wounds
    if combatant.wounds >= MORTALLY_WOUNDED:
        is_dead = combatant.wounds >= DEAD_AT
        battle.set_status(
            combatant, DEAD if is_dead else DOWN, "wounds" if is_dead else "mortally_wounded"
        )
        return
    felt = FELT_WOUNDS.of(battle, combatant, combatant.wounds)
    if felt >= 1 and not combatant.has(WOUNDED):
        battle.impose(combatant, WOUNDED)
    if felt >= 2 and not combatant.has(BADLY_WOUNDED):
        battle.impose(combatant, BADLY_WOUNDED)


def lethalities(roll: Roll) -> Distribution:
    """The Lethality that a Damage Check deals: 0 when it fails."""
    key = int(
        (i64(edge_of(roll)) * _RADIX + roll.needed - roll.bonus) * _RADIX + roll.weapon.lethality
    )
    known = _LETHALITIES.get(key)
    if known is None:
        known = _LETHALITIES[key] = _work_out_lethalities(roll)
    return known


def _work_out_lethalities(roll: Roll) -> Distribution:
    results = totals(roll)
    lethality = roll.weapon.lethality
    chances = [0.0] * (lethality + thresholds(max(0, results.high - roll.needed)) + 1)
    left = results.at_least(roll.needed)
    chances[0] = 1.0 - left
    for level in range(len(chances) - lethality):
        better = results.at_least(roll.needed + (level + 1) * CRITICAL_STEP)
        chances[lethality + level] += left - better
        left = better
    return Distribution(0, chances)


def add_harm(forecast: Forecast, target: Combatant, dealt: Distribution, chance: float) -> None:
    """Add to a forecast the Lethality that is dealt with the given chance."""
    left = target.lethality_to_fall()
    forecast.harm += chance * dealt.mean_within(0, left) * target.share_of(1)
    if left > 0:
        forecast.finish += chance * dealt.at_least(left)


def forecast_damage_check(roll: Roll) -> Forecast:
    forecast = Forecast(totals(roll).at_least(roll.needed))
    add_harm(forecast, roll.target, lethalities(roll), 1.0)
    return forecast
