"""Going round a foe, to strike at its flank or rear."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.winterdawn.actions.attack import forecast_closing, is_wielded
from affray.rules.winterdawn.positions import arc_of_sight, is_in_range
from affray.rules.winterdawn.unit import METRE, Weapon, WinterDawnUnit
from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH, IN_REACH, ON_GROUND
from affray.sim.core.battle import Battle
from affray.sim.core.options import APPROACH, MOVE, Forecast, Option
from affray.sim.core.units import Unit
from affray.sim.kit.bodies import at_best_speed
from affray.sim.kit.facing import FRONT
from affray.sim.kit.moves import Walk, affordable

_PLACES_TRIED: Final = 2


def _positions_around(board: Board, own: int, foe: int, reach: int) -> list[int]:
    """The positions of a unit's own body that may be within reach of a foe."""
    if max(own, foe) < board.size:
        return board.cells_around(foe, reach)
    body = board.body_at(own)
    altitude = ON_GROUND if body.fly == 0 else HIGH if board.altitude(foe) == HIGH else IN_REACH
    radius = reach + body.footprint + board.body_at(foe).footprint
    near = [
        body.firsts[altitude] + int(cell) for cell in board.cells_within(board.cell_of(foe), radius)
    ]
    return [position for position in near if board.fits(position)]


@final
class Outflank(Walk):
    """A move to the nearest place in range that is furthest round a foe, within this turn."""

    def __init__(self, weapon: Weapon) -> None:
        super().__init__("outflank", MOVE | APPROACH, 0, True)
        self.weapon = weapon
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        has_turn_left = unit.movement > 0 and unit.action_points > 0
        return has_turn_left and is_wielded(cast(WinterDawnUnit, unit), self.weapon)

    def forecast_way(self, battle: Battle, unit: Unit, option: Option) -> Forecast:
        return forecast_closing(battle, cast(WinterDawnUnit, unit), self.weapon, option)

    def aim(self, battle: Battle, unit: Unit, target: Unit) -> Option | None:
        board = battle.board
        metres = at_best_speed(board, unit.position, unit.movement) // METRE
        is_near = board.distance(unit.position, target.position) <= metres + self.weapon.farthest
        if target.side == unit.side or not (target.is_fighting() and is_near):
            return None
        foe = cast(WinterDawnUnit, target)
        is_placed = is_in_range(battle, self.weapon, unit.position, foe.position)
        present = arc_of_sight(battle, foe, unit.position) if is_placed else FRONT
        places: list[tuple[int, int, int, int]] = []
        for cell in _positions_around(board, unit.position, foe.position, self.weapon.farthest):
            distance = board.distance(unit.position, cell)
            if cell >= board.size:
                distance = max(distance, int(board.step_span(unit.position, cell) >> 1))
            if distance <= metres and is_in_range(battle, self.weapon, cell, foe.position):
                arc = arc_of_sight(battle, foe, cell)
                if arc > present and battle.router.seems_free(battle, unit, cell):
                    places.append((-arc, distance, battle.tiebreak(unit.index, cell), cell))
        for _, _, _, cell in sorted(places)[:_PLACES_TRIED]:
            route = affordable(battle, unit, battle.router.to_position(battle, unit, cell))
            if route and route[-1] == cell:
                return Option(self, 0, target.index, route)
        return None
