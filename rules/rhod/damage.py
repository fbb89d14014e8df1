"""Damage, Armoring, Vitality, Wounds and Death Calls, and forecasts of them."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.conditions import EXHAUSTED
from affray.rules.rhod.unit import CONSTITUTION, HIT_DIE, RhodUnit
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.items import TAKEN, Item
from affray.sim.core.options import Forecast
from affray.sim.core.units import DEAD
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.streams import SURVIVAL
from affray.sim.kit.itemising import log_more_items
from affray.sim.kit.log_entries import record_check, record_damage
from affray.sim.kit.resistance import absorb, changes_damage, felt

TRUE: Final = "true"
DEATH_CALL_DC: Final = 10


def after_resistance(target: RhodUnit, amount: int, damage_type: str, is_true: bool) -> int:
    if amount <= 0:
        return 0
    resistance = target.creature.resistance
    vulnerability = target.creature.vulnerability
    if len(resistance) > 0:
        amount -= resistance.get(TRUE, 0) + resistance.get(damage_type, 0)
    if len(vulnerability) > 0:
        amount += vulnerability.get(damage_type, 0) + (vulnerability.get(TRUE, 0) if is_true else 0)
    return max(0, amount)


def amount_felt(
    target: RhodUnit, rolled: int, damage_type: str, is_true: bool, weapon: WeaponBase | None
) -> int:
    """The damage that would come off a unit's Armoring and Vitality."""
    amount = after_resistance(target, rolled, damage_type, is_true)
    return felt(target, amount, damage_type, weapon) if changes_damage(target) else amount


def _itemise_resistance(
    battle: Battle, target: RhodUnit, rolled: int, damage_type: str, is_true: bool
) -> None:
    """Add the target's own Resistance and Vulnerability to the modifiers of the latest damage."""
    known = target.creature.vulnerability
    added = known.get(damage_type, 0) + (known.get(TRUE, 0) if is_true else 0)
    stopped = rolled + added - after_resistance(target, rolled, damage_type, is_true)
    if rolled > 0 and (added > 0 or stopped > 0):
        items = [Item("resistance", -stopped, TAKEN), Item("vulnerability", added, TAKEN)]
        log_more_items(battle, battle.cause, items)


def hurt(
    battle: Battle,
    source: RhodUnit,
    target: RhodUnit,
    rolled: int,
    damage_type: str,
    is_true: bool,
    weapon: WeaponBase | None = None,
) -> None:
    """Deal damage. Harm with no one behind it has the target as its `source`."""
    faces = battle.take_faces()
    if not target.is_active():
        return
    amount = after_resistance(target, rolled, damage_type, is_true)
    amount = absorb(battle, source, target, amount, damage_type, weapon)
    soaked = 0 if is_true else min(amount, target.armoring)
    target.armoring -= soaked
    excess = amount - soaked - target.vitality
    is_killing_blow = excess > 0 and _kills_outright(target, excess)
    if excess <= 0:
        target.vitality = -excess
    elif is_killing_blow:
        target.vitality = 0
    note = TRUE if is_true else ""
    outer = record_damage(battle, source, target, damage_type, rolled, amount, faces, note)
    if battle.is_itemising:
        _itemise_resistance(battle, target, rolled, damage_type, is_true)
    if is_killing_blow:
        battle.set_status(target, DEAD, "killing_blow")
    elif excess > 0:
        _wound(battle, target)
    announce_damage(battle, source, target, amount, damage_type, weapon)
    battle.cause = outer


def _kills_outright(target: RhodUnit, excess: int) -> bool:
    return 2 * excess >= target.sheet.vitality


def _wound(battle: Battle, target: RhodUnit) -> None:
    target.wounds += 1
    battle.record("wound", target.index, detail="beyond_vitality", amount=target.wounds)
    if target.wounds >= target.sheet.constitution:
        battle.set_status(target, DEAD, "wounds")
        return
    if target.hit_dice > 0:
        spend_hit_die(battle, target)
    make_death_call_if_dying(battle, target)


def spend_hit_die(battle: Battle, unit: RhodUnit) -> None:
    unit.hit_dice -= 1
    gain = unit.sheet.hit_die_gain(battle.roll(unit.index, SURVIVAL, HIT_DIE), unit.vitality)
    unit.vitality += gain
    battle.record("heal", unit.index, "hit_die", unit.index, amount=gain)


def _is_dying(unit: RhodUnit, wounds: int) -> bool:
    return wounds > 0 and wounds > unit.sheet.modifiers[CONSTITUTION]


def is_dying(unit: RhodUnit) -> bool:
    return _is_dying(unit, unit.wounds)


def make_death_call_if_dying(battle: Battle, unit: RhodUnit) -> None:
    if not is_dying(unit):
        return
    face = battle.roll(unit.index, SURVIVAL, 20)
    outer = battle.cause
    is_passed = face >= DEATH_CALL_DC
    battle.cause = record_check(battle, unit, "death_call", is_passed, face, DEATH_CALL_DC)
    if face == 1:
        battle.set_status(unit, DEAD, "death_call")
    elif not is_passed:
        battle.impose(unit, EXHAUSTED)
    battle.cause = outer


def chance_to_be_exhausted(
    target: RhodUnit, rolls: Distribution, damage_type: str, is_true: bool, weapon: WeaponBase
) -> float:
    """The chance that damage brings a Death Call, which the target fails and survives."""
    safe = target.vitality + (0 if is_true else target.armoring)
    chance = 0.0
    for rolled in range(rolls.low, rolls.high + 1):
        excess = amount_felt(target, rolled, damage_type, is_true, weapon) - safe
        if excess > 0 and not _kills_outright(target, excess):
            chance += rolls.exactly(rolled)
    return chance * (DEATH_CALL_DC - 2) / 20


def next_wound_brings_a_death_call(unit: RhodUnit) -> bool:
    wounds = unit.wounds + 1
    return _is_dying(unit, wounds) and wounds < unit.sheet.constitution


def chance_to_survive_a_wound(target: RhodUnit, excess: int) -> float:
    """For damage that is `excess` more than the target's Armoring and Vitality."""
    wounds = target.wounds + 1
    if _kills_outright(target, excess) or wounds >= target.sheet.constitution:
        return 0.0
    return 19 / 20 if _is_dying(target, wounds) else 1.0


def forecast_damage(
    target: RhodUnit,
    rolls: Distribution,
    damage_type: str,
    is_true: bool,
    chance: float = 1.0,
    weapon: WeaponBase | None = None,
) -> Forecast:
    """The harm done by damage that lands with the given chance."""
    forecast = Forecast(chance)
    sheet = target.sheet
    before = target.staying_power()
    first = rolls.low
    creature = target.creature
    if not (is_true or creature.resistance or creature.vulnerability or changes_damage(target)):
        # Up to what it can take without a Wound, each point is worth the same.
        safe = target.armoring + target.vitality
        points = rolls.mean_within(0, safe) - rolls.at_least(safe + 1) * float(safe)
        forecast.harm = chance * points * sheet.worth_of_a_point
        first = max(first, safe + 1)
    for rolled in range(first, rolls.high + 1):
        amount = amount_felt(target, rolled, damage_type, is_true, weapon)
        soaked = 0 if is_true else min(amount, target.armoring)
        armoring = target.armoring - soaked
        excess = amount - soaked - target.vitality
        survives = 1.0 if excess <= 0 else chance_to_survive_a_wound(target, excess)
        left = 0.0
        if excess <= 0:
            left = sheet.staying_power(armoring, float(-excess), target.hit_dice, target.wounds)
        elif survives > 0.0:
            gain = sheet.mean_hit_die_gain(target.vitality) if target.hit_dice > 0 else 0.0
            hit_dice = max(0, target.hit_dice - 1)
            left = sheet.staying_power(
                armoring, target.vitality + gain, hit_dice, target.wounds + 1
            )
        weight = chance * rolls.exactly(rolled)
        forecast.harm += weight * (before - survives * left)
        forecast.finish += weight * (1.0 - survives)
    return forecast
