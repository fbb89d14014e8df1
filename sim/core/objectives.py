"""Ways for a side to win or lose other than by a wipe."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from affray.sim.board.bodies import IN_REACH
from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.units import ABSENT, FLED, Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle

KINDS: Final = ("hold", "reach", "kill", "protect", "survive")
OPEN: Final = 0
WON: Final = 1
LOST: Final = 2


def _may_come(unit: Unit) -> bool:
    return unit.is_fighting() or unit.status == ABSENT or (unit.has_fallen() and not unit.is_gone())


@final
class Objective:
    """One side's objective. `units` must reach the place, be killed or be protected."""

    def __init__(self, kind: str, side: int, cells: list[int], units: list[int]) -> None:
        self.kind = kind
        self.side = side
        self.cells = cells
        self.units = units
        self.count = 1  # of units that must reach the place
        self.rounds = 0  # to hold, protect or survive
        self.deadline = 0
        self._steps: list[int] = []

    def distance(self, battle: Battle, cell: int) -> int:
        """The steps from a cell to the objective's place, the range to its nearest unit, or 0."""
        if self.cells:
            self._steps = self._steps or battle.board.steps_to(self.cells)
            return self._steps[cell]
        nearest = UNREACHABLE
        for index in self.units:
            unit = battle.units[index]
            if unit.is_active():
                nearest = min(
                    nearest, battle.board.distance(cell, unit.position_known_to(self.side))
                )
        return 0 if nearest == UNREACHABLE else nearest

    def draws(self, unit: Unit) -> bool:
        """Whether a unit has cause to go to the objective's place or units."""
        if self.kind == "hold":
            return True
        if self.side != unit.side:
            return False
        if self.kind == "protect":
            return unit.index not in self.units
        return self.kind == "reach" and unit.index in self.units

    def way(self, battle: Battle, unit: Unit) -> list[int]:
        """A route to the objective's nearest free cell, or to the side of its nearest unit."""
        router = battle.router
        places = [cell for cell in self.cells if router.seems_free(battle, unit, cell)]
        reach = 0 if places else battle.rules.mechanics.adjacent
        units = [battle.units[index] for index in self.units]
        places = places or self.cells or [each.position for each in units if each.is_active()]
        ranked = [
            (battle.board.distance(unit.position, cell), battle.tiebreak(unit.index, cell), cell)
            for cell in places
        ]
        return router.toward(battle, unit, min(ranked)[2], reach) if ranked else []

    def progress(self, battle: Battle) -> float:
        """The objective's progress, from 0 at the start to 1 when it is won."""
        units = [battle.units[index] for index in self.units]
        if self.kind == "hold":
            return self._rounds_held(battle) / self.rounds
        if self.kind == "reach":
            return min(
                1.0, len([unit for unit in units if self._has_reached(battle, unit)]) / self.count
            )
        if self.kind == "kill":
            left = 0.0
            for unit in units:
                left += unit.health()
            return 1.0 - left / len(units)
        return max(0, battle.round - 1) / self.rounds if self.rounds > 0 else 0.0

    def _rounds_held(self, battle: Battle) -> int:
        held = battle.rounds_held
        return held[battle.encounter.objectives.index(self)] if held else 0

    def _is_there(self, battle: Battle, unit: Unit) -> bool:
        """Whether any part of a unit is in the place, and not high above it or under it."""
        board = battle.board
        if not unit.is_fighting() or board.altitude(unit.position) > IN_REACH:
            return False
        return any(cell in self.cells for cell in board.cells_of(unit.position))

    def _has_reached(self, battle: Battle, unit: Unit) -> bool:
        is_a_thrall = unit.side != battle.encounter.slots[unit.index].side
        return not is_a_thrall and self._is_there(battle, unit)

    def end_round(self, battle: Battle) -> None:
        if self.kind == "hold":
            sides = {unit.side for unit in battle.units if self._is_there(battle, unit)}
            is_held = len(sides) == 1 and self.side in sides
            objectives = battle.encounter.objectives
            held = battle.rounds_held.copy() or [0] * len(objectives)
            held[objectives.index(self)] = self._rounds_held(battle) + 1 if is_held else 0
            battle.rounds_held = held

    def verdict(self, battle: Battle, is_round_over: bool) -> int:
        units = [battle.units[index] for index in self.units]
        if self.kind == "kill" and all(unit.is_gone() for unit in units):
            return WON
        if self.kind in ("hold", "reach") and self.progress(battle) >= 1.0:
            return WON
        if self.kind == "kill" and any(unit.status == FLED for unit in units):
            return LOST
        if self.kind == "protect" and any(unit.is_gone() for unit in units):
            return LOST
        if self.kind == "reach" and len([unit for unit in units if _may_come(unit)]) < self.count:
            return LOST
        if not is_round_over:
            return OPEN
        if self.kind in ("protect", "survive") and battle.round == self.rounds:
            return WON
        return LOST if battle.round == self.deadline else OPEN
