"""The moments at which a side's morale is tested."""

from __future__ import annotations

from affray.sim.battle import Battle
from affray.sim.units import Unit


def is_half_of_side_to_fall(battle: Battle, casualty: Unit) -> bool:
    """Whether this unit's fall has just brought its side's casualties to half, rounded up."""
    if not casualty.has_fallen():
        return False
    size = 0
    fallen = 0
    for unit in battle.units:
        if unit.side == casualty.side:
            size += 1
            fallen += 1 if unit.has_fallen() else 0
    return fallen == (size + 1) // 2
