"""What users subclass. They are plain Python, so they pickle, and compiled code only calls them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from affray.sim.core.options import Forecast
from affray.sim.homebrew.table import Dice, Table
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.spec.plugins import SYSTEMS, TRAITS
from affray.sim.spec.schema import Model


class Shared:
    """The base of objects that serve every unit and battle, and so must remember nothing."""

    _is_in_play = False

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_in_play:
            raise AttributeError(
                f"every unit and battle shares this object, so it cannot keep `{name}`; "
                "use unit.set_count"
            )
        super().__setattr__(name, value)


def put_in_play(shared: Shared) -> None:
    object.__setattr__(shared, "_is_in_play", True)


class Trait(Shared):
    """A house rule or a condition. Override what it changes.

    Units share it, so it keeps no state: use `unit.count` and `unit.set_count`. The first four
    methods are also asked by forecasts, of imagined units, and must change nothing.
    """

    plugin_kind: ClassVar[str] = TRAITS
    version = 1  # raise it when it changes, so that no run is resumed across the change
    knocks_down = False  # for a system's condition: whether a flier that has it falls

    def accuracy(self, table: Table, unit: Any, target: Any) -> int:
        """The points added to the unit's attacks, in the system's own terms."""
        return 0

    def defence(self, table: Table, unit: Any, attacker: Any) -> int:
        """The points taken from attacks on the unit."""
        return 0

    def damage(self, table: Table, unit: Any, target: Any) -> int:
        """The points added to the damage of the unit's attacks."""
        return 0

    def resistance(self, table: Table, unit: Any, attacker: Any) -> int:
        """The points taken from the damage of attacks on the unit."""
        return 0

    def on_turn(self, table: Table, unit: Any) -> None:
        """Called when the unit's turn starts."""

    def on_hit(self, table: Table, unit: Any, target: Any) -> None:
        """Called when the unit has hit."""

    def on_hurt(self, table: Table, unit: Any, source: Any, amount: int, damage_type: str) -> None:
        """Called when the unit has taken damage. If nobody dealt it, the source is the unit."""

    def on_fall(self, table: Table, unit: Any, fallen: Any) -> None:
        """Called when any unit, this one included, has gone down or died."""


class Action(Shared):
    """Something that a unit of your own system can do."""

    name: str
    detail = ""  # tells it from others of its name: the weapon, say
    kind = "attack"  # or "control", "support", "heal", "defend" or "prepare"
    targets = "foe"  # or "ally" (itself included), "self", "downed foe" or "downed ally"
    reach = 1  # in cells; 6 are an area
    cost = 1  # in actions

    def is_ready(self, table: Table, unit: Any) -> bool:
        return True

    def can_target(self, table: Table, unit: Any, target: Any) -> bool:
        """Whether the action suits a target, which is known to be in reach and in sight."""
        return True

    def perform(self, table: Table, unit: Any, target: Any) -> bool | None:
        """Play the action. Return False if the action failed."""
        raise NotImplementedError

    def forecast(self, table: Table, unit: Any, target: Any) -> Forecast:
        """The expected result, from the same numbers as `perform`. Agents choose by this."""
        raise NotImplementedError


class System(Shared):
    """A rule system of your own. Raise `version` whenever a seed would give other battles."""

    plugin_kind: ClassVar[str] = SYSTEMS
    title = ""
    author = ""
    version = 1
    creature: ClassVar[type[CreatureBase]]
    rulings: ClassVar[type[Model]] = Model
    conditions: ClassVar[Sequence[type[Trait]]] = ()
    saves: ClassVar[Sequence[str]] = ()
    bestiary = ""  # TOML, as in a bestiary file, with a reference `party`

    def __init__(self, rulings: Any) -> None:
        self.switches = rulings

    def stats(self, creature: Any) -> Mapping[str, Dice]:
        """A creature's stats, which are rolled for each unit into `unit.stats`.

        `hp` is required. `actions` and `reactions` a round default to 1, and `speed` to 6 cells.
        """
        raise NotImplementedError

    def actions(self, creature: Any) -> Sequence[Action]:
        """A creature's actions, the basic attack first. Moving and ending the turn are added."""
        raise NotImplementedError

    def traits(self, creature: Any) -> Sequence[Trait]:
        return ()

    def opportunity(self, creature: Any) -> Action | None:
        """The attack that a creature may make, as a reaction, on a foe that leaves its reach."""
        return None

    def initiative(self, table: Table, unit: Any) -> int:
        """A unit's initiative, asked each round. The highest acts first; ties go at random."""
        return 0

    def damage_taken(self, table: Table, unit: Any, amount: int, damage_type: str) -> int:
        """The damage left after armour and the like. Forecasts ask too, so change nothing."""
        return amount

    def save(self, table: Table, unit: Any, name: str, difficulty: int) -> bool:
        """Roll one of the system's `saves`, which abilities may call for."""
        raise NotImplementedError

    def chance_to_save(self, table: Table, unit: Any, name: str, difficulty: int) -> float:
        raise NotImplementedError
