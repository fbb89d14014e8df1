"""A cache of the destinations that were found for a unit."""

from __future__ import annotations

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit


@final
class Destination:
    def __init__(self, reason: str, route: list[int]) -> None:
        self.reason = reason
        self.route = route


@final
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
        self._surveys: list[Survey] = []

    def as_things_stand(self, battle: Battle, unit: Unit) -> list[Survey]:
        positions = vec[i64]([battle.round, unit.index, unit.position, unit.reach()])
        if battle.board.has_layers:  # a flier that is knocked down cannot take off
            is_down = battle.rules.mechanics.is_knocked_down(battle, unit)
            positions = append(positions, 1 if is_down else 0)
        for other in battle.units:
            positions = append(positions, other.position_known_to(unit.side))
            positions = append(
                positions, 2 * other.status + (1 if other.is_hidden_from(unit.side) else 0)
            )
        is_the_same = battle.dice is self._dice and len(positions) == len(self._positions)
        is_the_same = is_the_same and battle.board is self._board
        for place in range(len(positions) if is_the_same else 0):
            is_the_same = is_the_same and positions[place] == self._positions[place]
        if not is_the_same:
            self._dice = battle.dice
            self._board = battle.board
            self._positions = positions
            self._surveys = []
        return self._surveys
