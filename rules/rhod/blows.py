"""The forecast of several attacks in a row on one unit: one may kill whom another wore down."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.damage import amount_felt, chance_to_survive_a_wound, forecast_damage
from affray.rules.rhod.hooks import Blow
from affray.rules.rhod.unit import HIT_DIE, RhodUnit
from affray.sim.core.options import Forecast

_NEGLIGIBLE: Final = 1e-4  # the chance of a state that is not worth following


@final
class _Survivor:
    """A state in which a unit may be left, and the chance of it."""

    def __init__(self, unit: RhodUnit) -> None:
        self.unit = unit
        self.chance = 0.0


def forecast_blows(victim: RhodUnit, blows: list[Blow]) -> Forecast:
    """Their `harm` and `finish`. Only damage carries over from one to the next."""
    total = Forecast(0.0)
    survivors = [_Survivor(victim)]
    survivors[0].chance = 1.0
    for number, blow in enumerate(blows):
        weapon = blow.weapon
        later: list[_Survivor] = []
        for survivor in survivors:
            if survivor.chance < _NEGLIGIBLE:
                continue
            unit = survivor.unit
            hit = forecast_damage(
                unit, blow.rolls, weapon.damage_type, weapon.is_true_damage, blow.chance, weapon
            )
            total.harm += survivor.chance * hit.harm
            total.finish += survivor.chance * hit.finish
            if number + 1 < len(blows):
                _suffer(unit, blow, survivor.chance, later)
        survivors = later
    return total


def _suffer(unit: RhodUnit, blow: Blow, chance: float, later: list[_Survivor]) -> None:
    weapon, rolls = blow.weapon, blow.rolls
    _note(later, unit, unit.armoring, unit.vitality, 0, chance * (1.0 - blow.chance))
    for rolled in range(rolls.low, rolls.high + 1):
        amount = amount_felt(unit, rolled, weapon.damage_type, weapon.is_true_damage, weapon)
        soaked = 0 if weapon.is_true_damage else min(amount, unit.armoring)
        armoring = unit.armoring - soaked
        excess = amount - soaked - unit.vitality
        weight = chance * blow.chance * rolls.exactly(rolled)
        if excess <= 0:
            _note(later, unit, armoring, -excess, 0, weight)
            continue
        weight *= chance_to_survive_a_wound(unit, excess) / HIT_DIE
        for face in range(1, HIT_DIE + 1):
            gain = unit.sheet.hit_die_gain(face, unit.vitality) if unit.hit_dice > 0 else 0
            _note(later, unit, armoring, unit.vitality + gain, 1, weight)


def _note(
    survivors: list[_Survivor],
    unit: RhodUnit,
    armoring: int,
    vitality: int,
    new_wounds: int,
    chance: float,
) -> None:
    if chance <= 0.0:
        return
    wounds = unit.wounds + new_wounds
    for survivor in survivors:
        known = survivor.unit
        if known.vitality == vitality and known.armoring == armoring and known.wounds == wounds:
            survivor.chance += chance
            return
    worn = unit.clone()
    worn.armoring, worn.vitality, worn.wounds = armoring, vitality, wounds
    worn.hit_dice = max(0, unit.hit_dice - new_wounds)
    survivors.append(_Survivor(worn))
    survivors[-1].chance = chance
