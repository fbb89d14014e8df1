"""How a unit starts: hurt, under conditions, or with resources spent."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from affray.sim.core.resources import Resource
from affray.sim.core.units import Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle


@final
class StartingState:
    def __init__(self, health: float) -> None:
        self.health = health  # the share that it has left
        self.spent: list[tuple[Resource, int]] = []
        self.points_spent: dict[str, int] = {}  # of those that the system keeps on the unit
        self.conditions: list[tuple[str, int, int]] = []  # each with its stacks and rounds

    def wear(self, battle: Battle, unit: Unit) -> None:
        """Take what the unit has lost and spent, before it is placed."""
        for resource, amount in self.spent:
            unit.add_amount(resource, -amount)
        battle.rules.mechanics.start_worn(unit, self.health, self.points_spent)

    def afflict(self, battle: Battle, unit: Unit) -> None:
        """Lay its conditions, once it is placed."""
        mechanics = battle.rules.mechanics
        for name, stacks, rounds in self.conditions:
            if name in mechanics.conditions:
                # Before the first round, a condition must outlast that round's start.
                lasts = rounds + 1 if rounds > 0 and battle.round == 0 else rounds
                battle.impose(unit, mechanics.conditions[name], stacks, lasts)
            else:
                mechanics.start_in(battle, unit, name)
        mechanics.feel_injuries(battle, unit)


def points_lost(whole: int, health: float) -> int:
    """How many of so many points are gone at a share of health. At least one is left."""
    return max(0, whole - max(1, int(whole * health + 0.5)))
