"""What the forecasts of stances, Shoves, Aid and changes of weapon share."""

from __future__ import annotations

from affray.rules.rhod.unit import RhodUnit
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit
from affray.sim.forecast.nearest import nearest_units


def known_foes(battle: Battle, side: int, unit: RhodUnit) -> list[Unit]:
    """A unit's nearest few fighting foes, of those that `side` knows of."""
    foes = [
        foe
        for foe in battle.units
        if foe.side != unit.side and foe.is_fighting() and not foe.is_hidden_from(side)
    ]
    return nearest_units(battle, unit, foes)


def worst_threat(battle: Battle, unit: RhodUnit, foes: list[Unit]) -> float:
    """A unit's harm in a round to the foe that it can hurt most."""
    most = 0.0
    for foe in foes:
        most = max(most, battle.threat(unit, foe))
    return most
