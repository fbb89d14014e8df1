"""A cache of the destinations that were found for a unit."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit

_HEADING: Final = 5  # numbers on the unit that asks, before four on each unit


@final
@mypyc_attr(acyclic=True)
class Destination:
    def __init__(self, reason: str, route: list[int]) -> None:
        self.reason = reason
        self.route = route


@final
@mypyc_attr(acyclic=True)
class Survey:
    """Destinations that hold for any budget from the `dearest` cell's cost up to `budget`."""

    def __init__(
        self, dearest: int, budget: int, most_steps: int, found: list[Destination]
    ) -> None:
        self.dearest = dearest
        self.budget = budget
        self.most_steps = most_steps
        self.found = found


@final
class DestinationCache:
    """The latest surveys, kept until anyone moves: a turn asks for the same ones many times."""

    def __init__(self) -> None:
        self._dice: object = None
        self._board: object = None
        self._positions = vec[i64]()
        self._is_the_same = False
        self._surveys: list[Survey] = []

    def as_things_stand(self, battle: Battle, unit: Unit) -> list[Survey]:
        size = _HEADING + 4 * len(battle.units)
        self._is_the_same = battle.dice is self._dice and battle.board is self._board
        if len(self._positions) != size:
            self._positions = vec[i64]([0] * size)
            self._is_the_same = False
        # A flier that is knocked down cannot take off.
        is_down = battle.board.has_layers and battle.rules.mechanics.is_knocked_down(battle, unit)
        self._note(0, battle.round)
        self._note(1, unit.index)
        self._note(2, unit.position)
        self._note(3, unit.reach())
        self._note(4, 1 if is_down else 0)
        place: i64 = _HEADING
        for other in battle.units:
            self._note(place, other.position_known_to(unit.side))
            self._note(place + 1, 2 * other.status + (1 if other.is_hidden_from(unit.side) else 0))
            self._note(place + 2, other.side)  # these two settle whether it bars the way
            self._note(place + 3, other.size_rank)
            place += 4
        if not self._is_the_same:
            self._dice = battle.dice
            self._board = battle.board
            self._surveys = []
        return self._surveys

    def _note(self, place: i64, number: i64) -> None:
        if self._positions[place] != number:
            self._positions[place] = number
            self._is_the_same = False
