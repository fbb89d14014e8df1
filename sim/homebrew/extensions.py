"""The base classes by which a user's system takes on more of the rules.

They stand apart from `System` and `Action` so that no name here can meet one in an older subclass.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from affray.sim.homebrew.attack_rolls import AbilityAttack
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

    def on_rise(self, table: Table, unit: Any) -> None:
        """Called when an ability raises a unit or keeps it up, just before it regains hp."""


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


class AttackRolls:
    """A further base class for a `System` whose attacks use `table.roll_to_hit`."""

    attack_rolls: ClassVar[Sequence[str]] = ()  # what an ability may roll; the first by default
    defences: ClassVar[Sequence[str]] = ()  # what it may roll against; the first by default

    def ability_attack(self, table: Table, unit: Any, target: Any, attack: AbilityAttack) -> str:
        """Roll an ability's attack with `table.roll_to_hit`: a "miss", "hit" or "critical"."""
        raise NotImplementedError

    def chance_of_ability_attack(
        self, table: Table, unit: Any, target: Any, attack: AbilityAttack
    ) -> float:
        """The chance that `ability_attack` does not miss. Change nothing."""
        raise NotImplementedError

    def chance_of_critical(self, table: Table, unit: Any, target: Any, chance: float) -> float:
        """The chance that an attack is critical, given its `chance` to hit. Change nothing."""
        raise NotImplementedError


class Morale:
    """A further base class for a `System` with a check of morale, which abilities can force."""

    def holds_morale(self, table: Table, unit: Any) -> bool:
        """Roll and log the check. Affray puts the unit to flight if it fails."""
        raise NotImplementedError

    def chance_to_hold_morale(self, table: Table, unit: Any) -> float:
        raise NotImplementedError

    def on_rally(self, table: Table, unit: Any) -> None:
        """Called when an ability is about to bring a unit back from flight."""


class Drain:
    """A further base class for a `System` whose stats abilities can drain."""

    drainable: ClassVar[Sequence[str]] = ()  # stats that its rules read from `unit.stats`

    def is_drained_to_death(self, unit: Any) -> bool:
        return False


class Concentration:
    """A further base class for a `System` with a usual way to keep concentrating when hurt."""

    concentration_save: ClassVar[str] = ""  # one of its `saves`; with none, any damage ends it

    def concentration_difficulty(self, damage: int) -> int:
        return damage


class WeaponAction(Action):
    """An attack that tells abilities more of its weapon than the name."""

    is_ranged = False
    damage_type = ""


class AreaAction(Action):
    """An action with a shape that is aimed at a point. Its `forecast` is for one unit caught."""

    shape = "burst"  # or "cube", "cone" or "line"
    size = 1  # in cells: a burst's radius, a cube's side, or the length of a cone or a line
    reach = 0  # to the point of a burst or a cube; at 0, it lies round or against the unit

    def perform(self, table: Table, unit: Any, caught: Any) -> None:
        """Play the action on the list of units that it catches, of whatever side."""
        raise NotImplementedError
