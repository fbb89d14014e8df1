"""Ways for a side to win or lose other than by a wipe."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from affray.sim.board import UNREACHABLE
from affray.sim.units import ABSENT, FLED, Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle

KINDS: Final = ("hold", "reach", "kill", "protect", "survive")
OPEN: Final = 0
WON: Final = 1
LOST: Final = 2


@final
class Objective:
    """`units` are those who must reach the place, be killed or be protected."""

    def __init__(self, kind: str, side: int, cells: list[int], units: list[int]) -> None:
        self.kind = kind
        self.side = side
        self.cells = cells
        self.units = units
        self.count = 1  # of units that must reach the place
        self.rounds = 0  # to hold, protect or survive
        self.deadline = 0
        self.held = f"rounds held {cells}"  # its counter in the side's pool

    def distance(self, battle: Battle, cell: int) -> int:
        """From a cell to its place, or to the nearest of its units; 0 if it has neither."""
        places = self.cells or [
            battle.units[index].cell_known_to(self.side)
            for index in self.units
            if battle.units[index].is_active()
        ]
        nearest = UNREACHABLE
        for place in places:
            nearest = min(nearest, battle.board.distance(cell, place))
        return nearest if places else 0

    def progress(self, battle: Battle) -> float:
        """From 0 at the start to 1 when it is won."""
        units = [battle.units[index] for index in self.units]
        if self.kind == "hold":
            return battle.pools[self.side].get(self.held, 0) / self.rounds
        if self.kind == "reach":
            return min(1.0, len([unit for unit in units if self._is_there(unit)]) / self.count)
        if self.kind == "kill":
            left = 0.0
            for unit in units:
                left += unit.health()
            return 1.0 - left / len(units)
        return max(0, battle.round - 1) / self.rounds if self.rounds > 0 else 0.0

    def _is_there(self, unit: Unit) -> bool:
        return unit.is_fighting() and unit.cell in self.cells

    def end_round(self, battle: Battle) -> None:
        if self.kind == "hold":
            sides = {unit.side for unit in battle.units if self._is_there(unit)}
            is_held = len(sides) == 1 and self.side in sides
            battle.set_pool(
                self.side,
                self.held,
                battle.pools[self.side].get(self.held, 0) + 1 if is_held else 0,
            )

    def verdict(self, battle: Battle, is_round_over: bool) -> int:
        units = [battle.units[index] for index in self.units]
        if self.kind == "kill" and all(unit.has_fallen() for unit in units):
            return WON
        if self.kind in ("hold", "reach") and self.progress(battle) >= 1.0:
            return WON
        if self.kind == "kill" and any(unit.status == FLED for unit in units):
            return LOST
        if self.kind == "protect" and any(unit.has_fallen() for unit in units):
            return LOST
        if (
            self.kind == "reach"
            and len([unit for unit in units if unit.is_fighting() or unit.status == ABSENT])
            < self.count
        ):
            return LOST
        if not is_round_over:
            return OPEN
        if self.kind in ("protect", "survive") and battle.round == self.rounds:
            return WON
        return LOST if battle.round == self.deadline else OPEN
