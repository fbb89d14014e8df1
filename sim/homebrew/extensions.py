"""The base classes by which a user's system takes on more of the rules.

They stand apart from `System` and `Action` so that no name here can meet one in an older subclass.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from affray.sim.homebrew.bases import Action
from affray.sim.homebrew.table import Table


class Dying:
    """A further base class for a `System` whose units can be dying, and can rise again."""

    def at_zero_hp(
        self, table: Table, unit: Any, source: Any, excess: int, damage_type: str
    ) -> str:
        """Whether a unit is "down", "dead" or still "up". `excess` is the damage left over."""
        return "down"

    def chance_to_fall(self, table: Table, unit: Any, excess: int, damage_type: str) -> float:
        """The chance that `at_zero_hp` answers "down" or "dead". Change nothing."""
        return 1.0

    def on_downed_turn(self, table: Table, unit: Any) -> None:
        """Called in place of a downed unit's turn. If the unit rises, it then takes the turn."""

    def on_downed_hurt(
        self, table: Table, unit: Any, source: Any, amount: int, damage_type: str
    ) -> None:
        """Called when a unit that was already down has taken damage."""


class TurnOrder:
    """A further base class for a `System` that has its own order of turns."""

    def on_round(self, table: Table, units: list[Any]) -> None:
        """Called when a round starts, before initiative, with the units that are in the fight."""

    def turn_order(self, table: Table, units: list[Any]) -> Sequence[Any]:
        """The round's turns, given the units by initiative. A unit listed twice has two."""
        return units

    def next_turn(self, table: Table, waiting: list[Any], last: Any) -> Any:
        """Which of the waiting units goes now. `last` had the round's latest turn, or is None."""
        return waiting[0]


class AreaAction(Action):
    """An action with a shape that is aimed at a point. Its `forecast` is for one unit caught."""

    shape = "burst"  # or "cube", "cone" or "line"
    size = 1  # in cells: a burst's radius, a cube's side, or the length of a cone or a line
    reach = 0  # to the point of a burst or a cube; at 0, it lies round or against the unit

    def perform(self, table: Table, unit: Any, caught: Any) -> None:
        """Play the action on the list of units that it catches, of whatever side."""
        raise NotImplementedError
