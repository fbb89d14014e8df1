"""The moments at which a side's morale is tested."""

from __future__ import annotations

from affray.sim.core.battle import Battle
from affray.sim.core.units import ABSENT, Unit


def side_size(battle: Battle, side: int) -> int:
    return len([unit for unit in battle.units if unit.side == side and unit.status != ABSENT])


def casualty_number(battle: Battle, unit: Unit) -> int:
    """Which casualty of its side a unit is, counted from 1; 0 if it has not fallen."""
    if not unit.has_fallen():
        return 0
    return len([other for other in battle.units if other.side == unit.side and other.has_fallen()])


def is_half_of_side_to_fall(battle: Battle, casualty: Unit) -> bool:
    """Whether this unit's fall has just brought its side's casualties to half, rounded up."""
    return casualty_number(battle, casualty) == (side_size(battle, casualty.side) + 1) // 2
