"""Damage, Armoring, Vitality, Wounds and Death Calls, and forecasts of them."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.conditions import EXHAUSTED
from affray.rules.rhod.unit import CONSTITUTION, HIT_DIE, RhodUnit
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.options import Forecast
from affray.sim.core.units import DEAD
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.streams import SURVIVAL
from affray.sim.kit.log_entries import record_check, record_damage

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


def hurt(
    battle: Battle, source: RhodUnit, target: RhodUnit, rolled: int, damage_type: str, is_true: bool
) -> None:
    """Deal damage. Harm with no one behind it has the target as its `source`."""
    faces = battle.take_faces()
    if not target.is_active():
        return
    amount = after_resistance(target, rolled, damage_type, is_true)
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
    if is_killing_blow:
        battle.set_status(target, DEAD, "killing_blow")
    elif excess > 0:
        _wound(battle, target)
    announce_damage(battle, source, target, amount, damage_type)
    battle.cause = outer


def _kills_outright(target: RhodUnit, excess: int) -> bool:
    return 2 * excess >= target.sheet.vitality


def _wound(battle: Battle, target: RhodUnit) -> None:
    target.wounds += 1
    battle.record("wound", target.index, amount=target.wounds)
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


def make_death_call_if_dying(battle: Battle, unit: RhodUnit) -> None:
    if not _is_dying(unit, unit.wounds):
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
    target: RhodUnit, rolls: Distribution, damage_type: str, is_true: bool
) -> float:
    """The chance that damage brings a Death Call, which the target fails and survives."""
    safe = target.vitality + (0 if is_true else target.armoring)
    chance = 0.0
    for rolled in range(rolls.low, rolls.high + 1):
        excess = after_resistance(target, rolled, damage_type, is_true) - safe
        if excess > 0 and not _kills_outright(target, excess):
            chance += rolls.exactly(rolled)
    return chance * (DEATH_CALL_DC - 2) / 20


def next_wound_brings_a_death_call(unit: RhodUnit) -> bool:
    wounds = unit.wounds + 1
    return _is_dying(unit, wounds) and wounds < unit.sheet.constitution


def forecast_damage(
    target: RhodUnit, rolls: Distribution, damage_type: str, is_true: bool, chance: float = 1.0
) -> Forecast:
    """The harm done by damage that lands with the given chance."""
    forecast = Forecast(chance)
    sheet = target.sheet
    before = target.staying_power()
    first = rolls.low
    if not (is_true or target.creature.resistance or target.creature.vulnerability):
        # Up to what it can take without a Wound, each point is worth the same.
        safe = target.armoring + target.vitality
        points = rolls.mean_within(0, safe) - rolls.at_least(safe + 1) * float(safe)
        forecast.harm = chance * points * sheet.worth_of_a_point
        first = max(first, safe + 1)
    for rolled in range(first, rolls.high + 1):
        amount = after_resistance(target, rolled, damage_type, is_true)
        soaked = 0 if is_true else min(amount, target.armoring)
        armoring = target.armoring - soaked
        excess = amount - soaked - target.vitality
        wounds = target.wounds + 1
        survives = 1.0
        left = 0.0
        if excess <= 0:
            left = sheet.staying_power(armoring, float(-excess), target.hit_dice, target.wounds)
        elif _kills_outright(target, excess) or wounds >= sheet.constitution:
            survives = 0.0
        else:
            gain = sheet.mean_hit_die_gain(target.vitality) if target.hit_dice > 0 else 0.0
            hit_dice = max(0, target.hit_dice - 1)
            left = sheet.staying_power(armoring, target.vitality + gain, hit_dice, wounds)
            survives = 19 / 20 if _is_dying(target, wounds) else 1.0
        weight = chance * rolls.exactly(rolled)
        forecast.harm += weight * (before - survives * left)
        forecast.finish += weight * (1.0 - survives)
    return forecast
