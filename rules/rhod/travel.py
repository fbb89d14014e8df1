"""Covering a route in Maneuvers."""

from __future__ import annotations

from typing import Any, Final

from affray.rules.rhod.actions.stealth import reveal
from affray.rules.rhod.distances import FEET_A_CELL, FEET_BETWEEN_AREAS
from affray.rules.rhod.hooks import (
    FORESEEN_MANEUVER,
    FORESEEN_MOVE,
    MANEUVER_STARTS,
    PACE,
    Foresight,
)
from affray.rules.rhod.stances import RUN
from affray.rules.rhod.unit import Fighter, fighter_at
from affray.sim.board.board import AREAS, ROUGH, STEP, Board
from affray.sim.core.battle import Battle
from affray.sim.core.events import signal
from affray.sim.core.options import Action, Forecast, Option, weigh_change
from affray.sim.core.router import before_doors
from affray.sim.core.units import NOBODY
from affray.sim.kit.doors import is_at_a_door, opening

_BETWEEN_AREAS: Final = FEET_BETWEEN_AREAS // FEET_A_CELL * STEP


def step_cost(board: Board, cell: int, onward: int) -> int:
    """In half cells of running. Each level climbed, up or down, takes as long as a Maneuver."""
    cost = _BETWEEN_AREAS if board.kind == AREAS else board.span(cell, onward)
    if board.ground(onward).terrain >= ROUGH:
        cost *= 2
    climb = RUN * _levels(board, cell, onward)
    return cost + climb if board.kind == AREAS else climb or cost


def _levels(board: Board, cell: int, onward: int) -> int:
    return abs(board.ground(cell).height - board.ground(onward).height)


def pace_of(battle: Battle, fighter: Fighter) -> int:
    return PACE.of(battle, fighter, RUN)


def start_maneuver(battle: Battle, fighter: Fighter) -> bool:
    """Announce a Maneuver, and return whether the unit can go on with it."""
    return (
        signal(MANEUVER_STARTS, battle, fighter)
        and fighter.is_active()
        and not battle.is_decided()
        and pace_of(battle, fighter) > 0
    )


def _maneuvers_before_each_step(battle: Battle, fighter: Fighter, route: list[int]) -> list[int]:
    board = battle.board
    pace = pace_of(battle, fighter)
    needs: list[int] = []
    cell = fighter.cell
    left = board.diagonal & 1  # alternating diagonals round down
    for onward in route:
        need = _levels(board, cell, onward) if board.has_heights and board.kind != AREAS else 0
        if need > 0:
            left = board.diagonal & 1
        else:
            left -= battle.router.cost(cell, onward)
            while left < 0:
                left += pace
                need += 1
        needs.append(need if needs else max(1, need - fighter.stride))
        cell = onward
    return needs


def plan(
    battle: Battle, fighter: Fighter, action: Action[Any], route: list[int], target: int = NOBODY
) -> Option | None:
    """As much of a route as the unit can pay for, or None if that gains nothing.

    It stops at a shut door, and opens one that it stands at.
    """
    if is_at_a_door(battle, fighter, route):
        return opening(battle, fighter, route, target)
    route = before_doors(battle.board, fighter.cell, route)
    needs = _maneuvers_before_each_step(battle, fighter, route)
    steps = 0
    cost = 0
    while steps < len(route) and cost + needs[steps] <= fighter.action_points:
        cost += needs[steps]
        steps += 1
    walked = battle.router.shortened(battle, fighter, route, steps)
    if len(walked) < steps:
        for step in range(len(walked), steps):
            cost -= needs[step]
    elif steps < len(route) and needs[steps] > 1:
        cost = fighter.action_points  # what is left goes towards the long step
    return Option(action, cost, target, walked) if cost > 0 else None


def travel(battle: Battle, fighter: Fighter, option: Option) -> bool:
    """Follow a planned route, and return whether the unit got to its end."""
    needs = _maneuvers_before_each_step(battle, fighter, option.route)
    left = option.cost
    foothold = fighter.cell
    for step, cell in enumerate(option.route):
        left -= needs[step]
        origin = fighter.cell
        able = _start_maneuvers(battle, fighter, needs[step])
        holder = battle.router.holder(battle, fighter, cell)
        if able and holder is not None and holder.side != fighter.side:
            reveal(battle, fighter_at(battle, holder.index))
            able = False
        if not able:
            fighter.action_points += left  # for the Maneuvers that it never began
            if fighter.is_active() and fighter.cell == origin and origin != foothold:
                battle.move(fighter, foothold, "step_back")
            return False
        fighter.stride = 0
        battle.move(fighter, cell, "maneuver")
        if holder is None:
            foothold = cell
    if not _start_maneuvers(battle, fighter, left):
        return False
    fighter.stride += left
    return True


def _starting_here(battle: Battle, maneuvers: int) -> int:
    """How many of one step's Maneuvers start where it stands: leaving an area, only the first."""
    return min(1, maneuvers) if battle.board.kind == AREAS else maneuvers


def _start_maneuvers(battle: Battle, fighter: Fighter, count: int) -> bool:
    """Whether it can go on: a blow that knocks it out of its space spoils the route."""
    origin = fighter.cell
    for _ in range(_starting_here(battle, count)):
        if not start_maneuver(battle, fighter) or fighter.cell != origin:
            return False
    return True


def foresee_maneuvers(battle: Battle, ghost: Fighter, count: int, forecast: Forecast) -> None:
    for _ in range(_starting_here(battle, count)):
        if FORESEEN_MANEUVER.is_heard(battle, ghost, ghost):
            FORESEEN_MANEUVER.ask(battle, Foresight(ghost, ghost, forecast))


def foresee_way(battle: Battle, ghost: Fighter, option: Option) -> Forecast:
    """Take a clone along a planned route."""
    forecast = Forecast()
    needs = _maneuvers_before_each_step(battle, ghost, option.route)
    left = option.cost
    for step, cell in enumerate(option.route):
        left -= needs[step]
        foresee_maneuvers(battle, ghost, needs[step], forecast)
        ghost.cell = cell
        ghost.stride = 0
        if FORESEEN_MOVE.is_heard(battle, ghost, ghost):
            FORESEEN_MOVE.ask(battle, Foresight(ghost, ghost, forecast))
    foresee_maneuvers(battle, ghost, left, forecast)
    ghost.stride += left
    forecast.risk = min(forecast.risk, ghost.staying_power())
    return forecast


class Travel(Action[Fighter]):
    """Maneuvers along its option's route."""

    def perform(self, battle: Battle, unit: Fighter, option: Option) -> bool:
        battle.record_action(unit, option)
        return travel(battle, unit, option)

    def suppose(self, battle: Battle, ghost: Fighter, option: Option) -> None:
        if ghost.engaged_by or ghost.stride > 0 or not option.route:
            foresee_way(battle, ghost, option)

    def forecast_way(self, battle: Battle, unit: Fighter, option: Option) -> Forecast:
        if not FORESEEN_MANEUVER.is_heard(battle, unit, unit):
            return Forecast()
        return foresee_way(battle, unit.clone(), option)

    def forecast(self, battle: Battle, unit: Fighter, option: Option) -> Forecast:
        ghost = unit.clone()
        forecast = foresee_way(battle, ghost, option)
        weigh_change(battle, unit.side, unit, ghost, forecast.chance, forecast)
        return forecast
