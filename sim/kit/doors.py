"""Opening doors. A move stops at a shut one, and opening it is an action of its own."""

from __future__ import annotations

from typing import Final, final

from affray.sim.board.cells import NO_DOOR
from affray.sim.core.battle import Battle
from affray.sim.core.options import APPROACH, BASIC, MOVE, Action, Forecast, Option
from affray.sim.core.units import NOBODY, Unit
from affray.sim.forecast.scoring import score_board
from affray.sim.kit.log_entries import lapse

_DIRECTIONS: Final = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


@final
class OpenDoor(Action[Unit]):
    """Opening a door. The board is the battle's, so `look_through` serves as the preview."""

    def __init__(self, tags: int) -> None:
        super().__init__("open_door", tags, 0)

    def details(self) -> list[str]:
        return list(_DIRECTIONS.values())

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        return len(battle.board.positions[unit.position].doors) > 0

    def options(self, battle: Battle, unit: Unit) -> list[Option]:
        found = [
            self.towards(battle, unit, onward, NOBODY)
            for onward in battle.board.beyond_shut_doors(unit.position)
        ]
        return [option for option in found if option is not None]

    def towards(self, battle: Battle, unit: Unit, onward: int, target: int) -> Option | None:
        board = battle.board
        door = board.shut_door(unit.position, onward)
        if door == NO_DOOR or battle.rules.door_cost > max(0, unit.action_points):
            return None
        here, there = board.positions[unit.position], board.positions[onward]
        way = (there.x - here.x, there.y - here.y)
        option = Option(self, battle.rules.door_cost, target, detail=_DIRECTIONS[way])
        option.door = door
        return option

    def perform(self, battle: Battle, unit: Unit, option: Option) -> bool:
        """Open the door, unless since declaring the unit has moved or the door has been opened."""
        for onward in battle.board.beyond_shut_doors(unit.position):
            if battle.board.shut_door(unit.position, onward) == option.door:
                open_door(battle, unit, onward)
                return True
        is_open = battle.board.is_open(option.door)
        return lapse(battle, unit, option, "no_need" if is_open else "out_of_place")

    def forecast(self, battle: Battle, unit: Unit, option: Option) -> Forecast:
        forecast = Forecast()
        score_board(battle, unit, battle.board.with_open(option.door), forecast)
        return forecast


OPEN_DOOR: Final = OpenDoor(MOVE)
_OPEN_TO_APPROACH: Final = OpenDoor(MOVE | APPROACH | BASIC)


def is_at_a_door(battle: Battle, unit: Unit, route: list[int]) -> bool:
    """Whether a shut door bars a route's first step."""
    board = battle.board
    return (
        board.has_doors and len(route) > 0 and board.shut_door(unit.position, route[0]) != NO_DOOR
    )


def opening(battle: Battle, unit: Unit, route: list[int], target: int = NOBODY) -> Option | None:
    """The option to open the door that bars a route towards `target`, if the unit can pay."""
    action = OPEN_DOOR if target == NOBODY else _OPEN_TO_APPROACH
    return action.towards(battle, unit, route[0], target)


def open_door(battle: Battle, unit: Unit, onward: int) -> None:
    """Open the door between a unit and a cell. The caller has paid."""
    board = battle.board
    door = board.shut_door(unit.position, onward)
    battle.board = board.with_open(door)
    # The log knows a door by the two cells on either side of it.
    near, far = unit.position, onward
    if board.body_at(near).footprint > 1:
        near, far = board.layout.doors[door][0]
    cost = battle.rules.door_cost
    battle.record("door", unit.index, "open", amount=cost, from_cell=near, to_cell=far)


def look_through(battle: Battle, option: Option) -> None:
    """Suppose that an option has opened its door. The caller must put `battle.board` back."""
    if option.door != NO_DOOR:
        battle.board = battle.board.with_open(option.door)
