"""What abilities and days of encounters need of a system, in its own terms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, Generic, TypeVar

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.effects import EffectDef
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.dice.distribution import Distribution, pool
from affray.sim.dice.streams import DAMAGE

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle
    from affray.sim.core.encounter import UnitTemplate

U = TypeVar("U", bound=Unit)
_MOST_FALLING_DICE: Final = 20


class Mechanics(Generic[U]):
    def __init__(self, board: Board, a_cell: int, an_area: int) -> None:
        """`a_cell` and `an_area` are those distances in the system's unit of range."""
        self.scale = an_area if board.kind == AREAS else a_cell
        self.is_on_cells = board.kind != AREAS
        self.adjacent = 0 if board.kind == AREAS else 1
        self.conditions: dict[str, EffectDef] = {}
        self.states: list[str] = []  # further conditions, which `has` may ask about
        self.starting_states: list[str] = []  # those in which a unit may start
        self.saves: list[str] = []
        self.saves_need_difficulty = True
        self.blasts_harm_the_down = False  # whether bursts and cones damage downed units
        self.damage_types: list[str] = []  # none listed: any word will do

    def cells(self, distance: int) -> int:
        return distance // self.scale

    def most_points(self, creature: UnitTemplate, to_react: bool) -> int:
        """The most points that a creature can have to spend on one action or reaction."""
        return 1

    def stops_a_push(self, battle: Battle, unit: U, cell: int, onward: int) -> bool:
        """Whether the terrain keeps a unit from being pushed into a neighbouring cell."""
        return False

    def is_knocked_down(self, battle: Battle, unit: U) -> bool:
        """Whether a unit is prone or the like, and so cannot fly."""
        return False

    def fall(self, battle: Battle, unit: U, levels: int) -> None:
        """Harm a flier that has fallen so far: by default, 1d6 for every two levels."""
        dice = min(_MOST_FALLING_DICE, levels // 2)
        if dice > 0:
            rolled = battle.roll_pool(unit.index, DAMAGE, dice, 6, dice, True)
            self.hurt(battle, unit, unit, rolled, "")

    def forecast_fall(self, battle: Battle, unit: U, levels: int) -> Forecast:
        dice = min(_MOST_FALLING_DICE, levels // 2)
        return self.forecast_hurt(battle, unit, pool(dice, 6, dice), "") if dice else Forecast()

    def hurt(self, battle: Battle, source: U, target: U, amount: int, damage_type: str) -> None:
        """Deal damage that needs no attack roll. The dice just rolled are logged with it."""
        raise NotImplementedError

    def forecast_hurt(
        self, battle: Battle, target: U, amounts: Distribution, damage_type: str
    ) -> Forecast:
        raise NotImplementedError

    def heal(self, unit: U, amount: int) -> int:
        """Restore up to so many points, silently, and return how many."""
        raise NotImplementedError

    def save(self, battle: Battle, unit: U, name: str, difficulty: int) -> bool:
        raise NotImplementedError

    def chance_to_save(self, battle: Battle, unit: U, name: str, difficulty: int) -> float:
        raise NotImplementedError

    def carry(self, battle: Battle, unit: U, earlier: U, rest: int) -> bool:
        """Make a fresh unit its `earlier` self after a rest. Return whether it can fight.

        Its resources have been carried already.
        """
        raise NotImplementedError

    def spendable(self, creature: UnitTemplate) -> dict[str, int]:
        """The most that a creature can have spent of each number that is not a `Resource`."""
        return {}

    def start_worn(self, unit: U, health: float, spent: dict[str, int]) -> None:
        """Leave a fresh unit a share of its `health`, lost as to damage, and spend its numbers."""
        raise NotImplementedError

    def start_in(self, battle: Battle, unit: U, state: str) -> None:
        """Put a unit in one of the `starting_states`."""

    def feel_injuries(self, battle: Battle, unit: U) -> None:
        """Lay the conditions that follow from how hurt a unit starts."""
