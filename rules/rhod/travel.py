"""Covering a route in Maneuvers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from affray.rules.rhod.actions.stealth import reveal
from affray.rules.rhod.blows import forecast_blows
from affray.rules.rhod.distances import FEET_A_CELL, FEET_BETWEEN_AREAS
from affray.rules.rhod.hooks import (
    FORECAST_MANEUVER,
    FORECAST_MOVE,
    MANEUVER_STARTS,
    PACE,
    ForecastEvent,
)
from affray.rules.rhod.stances import RUN
from affray.rules.rhod.unit import RhodUnit, unit_at
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, ROUGH, STEP, UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.events import signal
from affray.sim.core.flight import drop_fliers
from affray.sim.core.options import Forecast, Option
from affray.sim.core.placement import room_near
from affray.sim.core.restrictions import NO_MOVING
from affray.sim.core.router import before_doors
from affray.sim.core.units import Unit
from affray.sim.core.zones import forecast_crossing
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.moves import SLOWNESS, Movement, levels_between
from affray.sim.kit.reactions import score_attack_suffered

BETWEEN_AREAS: Final = FEET_BETWEEN_AREAS // FEET_A_CELL * STEP


def step_cost(board: Board, cell: int, onward: int) -> int:
    """A step's cost in half cells of running. Each level up or down takes a whole Maneuver."""
    cost = BETWEEN_AREAS if board.kind == AREAS else board.step_span(cell, onward)
    if board.ground(onward).terrain >= ROUGH:
        cost *= 2
    climb = RUN * levels_between(board, cell, onward)
    return cost + climb if board.kind == AREAS else climb or cost


def pace_of(battle: Battle, unit: RhodUnit) -> int:
    pace = PACE.of(battle, unit, i64(unit.sheet.speed) // FEET_A_CELL * STEP)
    if pace == 0 or not battle.encounter.has_abilities:
        return pace
    return 0 if unit.is_flagged(NO_MOVING) else max(1, pace // SLOWNESS.of(battle, unit, 1))


def start_maneuver(battle: Battle, unit: RhodUnit) -> bool:
    """Announce a Maneuver, and return whether the unit can go on with it."""
    stands = signal(MANEUVER_STARTS, battle, unit)
    drop_fliers(battle)
    return stands and unit.is_active() and not battle.is_decided() and pace_of(battle, unit) > 0


def _maneuvers_before_each_step(
    battle: Battle, unit: RhodUnit, route: list[int], points: int = UNREACHABLE
) -> list[int]:
    """The list ends with the first step that `points` do not pay for."""
    board = battle.board
    scale = battle.router.scale
    pace = pace_of(battle, unit) * scale
    needs: list[int] = []
    cell = unit.position
    slack = (board.diagonal & 1) * scale  # alternating diagonals round down
    left = slack
    for onward in route:
        is_sheer = (
            board.has_heights and board.kind != AREAS and not board.way_of_moving(cell, onward)
        )
        need = levels_between(board, cell, onward) if is_sheer else 0
        if need > 0:
            left = slack
        else:
            left -= battle.router.cost(battle, cell, onward)
            while left < 0:
                left += pace
                need += 1
        needs.append(need if needs else max(1, need - unit.stride))
        points -= needs[-1]
        if points < 0:
            break
        cell = onward
    return needs


def travel(battle: Battle, unit: RhodUnit, option: Option) -> bool:
    """Follow a planned route, and return whether the unit got to its end."""
    needs = _maneuvers_before_each_step(battle, unit, option.route)
    left = option.cost
    foothold = unit.position
    has_zones = battle.encounter.has_zones
    pace = pace_of(battle, unit) if battle.encounter.has_abilities else 0
    for step, cell in enumerate(option.route):
        left -= needs[step]
        origin = unit.position
        able = _start_maneuvers(battle, unit, needs[step])
        able = able and not (has_zones and not battle.board.is_a_step(origin, cell))
        able = able and (pace == 0 or pace_of(battle, unit) >= pace)  # or it was slowed on the way
        holder = battle.router.holder(battle, unit, cell)
        if able and holder is not None and _is_stopped(battle, unit, cell, holder, option):
            reveal(battle, unit_at(battle, holder.index))
            able = False
        if not able:
            unit.action_points += left  # for the Maneuvers that it never began
            if unit.is_active() and unit.position == origin and origin != foothold:
                back = room_near(battle, unit, foothold) if has_zones else foothold
                battle.move(unit, back, "step_back")
            return False
        unit.stride = 0
        battle.move(unit, cell, battle.board.way_of_moving(origin, cell) or "maneuver")
        if has_zones and not (unit.is_active() and unit.position == cell):
            return False
        if holder is None:
            foothold = cell
    if not _start_maneuvers(battle, unit, left):
        return False
    unit.stride += left
    return True


def _is_stopped(battle: Battle, unit: RhodUnit, cell: int, holder: Unit, option: Option) -> bool:
    """Whether a hidden foe is in the way. One at another altitude matters only at the end."""
    if battle.router.barring(battle, unit, cell) is holder:
        return True
    return cell == option.route[-1] and holder.side != unit.side


def _starting_here(battle: Battle, maneuvers: int) -> int:
    """How many of a step's Maneuvers start where the unit stands: among areas, only the first."""
    return min(1, maneuvers) if battle.board.kind == AREAS else maneuvers


def _start_maneuvers(battle: Battle, unit: RhodUnit, count: int) -> bool:
    """Start Maneuvers, and return whether the unit can go on: being knocked away spoils a route."""
    origin = unit.position
    for _ in range(_starting_here(battle, count)):
        if not start_maneuver(battle, unit) or unit.position != origin:
            return False
    return True


def _start_in_a_forecast(battle: Battle, event: ForecastEvent, count: int) -> None:
    for _ in range(_starting_here(battle, count)):
        if FORECAST_MANEUVER.is_heard(battle, event.actor, event.actor):
            FORECAST_MANEUVER.ask(battle, event)


def _score_blows(event: ForecastEvent) -> None:
    if event.blows is not None:
        score_attack_suffered(forecast_blows(event.actor, event.blows), event.forecast)


def forecast_maneuver(battle: Battle, preview: RhodUnit) -> Forecast:
    """What one Maneuver on the spot provokes."""
    forecast = Forecast()
    if FORECAST_MANEUVER.is_heard(battle, preview, preview):
        event = ForecastEvent(preview, preview, forecast)
        FORECAST_MANEUVER.ask(battle, event)
        _score_blows(event)
    return forecast


def forecast_way(battle: Battle, preview: RhodUnit, option: Option) -> Forecast:
    """Take a clone along a planned route."""
    event = _take_along(battle, preview, option)
    _score_blows(event)
    forecast = event.forecast
    forecast.risk = min(forecast.risk, preview.staying_power())
    forecast_crossing(battle, preview, option.route, forecast)
    return forecast


def _take_along(battle: Battle, preview: RhodUnit, option: Option) -> ForecastEvent:
    event = ForecastEvent(preview, preview, Forecast())
    needs = _maneuvers_before_each_step(battle, preview, option.route)
    left = option.cost
    for step, cell in enumerate(option.route):
        left -= needs[step]
        _start_in_a_forecast(battle, event, needs[step])
        preview.position = cell
        preview.stride = 0
        if FORECAST_MOVE.is_heard(battle, preview, preview):
            FORECAST_MOVE.ask(battle, event)
    _start_in_a_forecast(battle, event, left)
    preview.stride += left
    return event


class Travel(Movement[RhodUnit]):
    """An action that follows its option's route, Maneuver by Maneuver."""

    def plan(self, battle: Battle, unit: RhodUnit, route: list[int], target: int) -> Option | None:
        route = before_doors(battle.board, unit.position, route)
        needs = _maneuvers_before_each_step(battle, unit, route, unit.action_points)
        steps = 0
        cost = 0
        while steps < len(route) and cost + needs[steps] <= unit.action_points:
            cost += needs[steps]
            steps += 1
        walked = battle.router.shortened(battle, unit, route, steps)
        if len(walked) < steps:
            for step in range(len(walked), steps):
                cost -= needs[step]
        elif steps < len(route) and needs[steps] > 1:
            cost = unit.action_points  # what is left goes towards the long step
        return Option(self, cost, target, walked) if cost > 0 else None

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        return travel(battle, unit, option)

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        if preview.engaged_by or preview.stride > 0 or not option.route:
            _take_along(battle, preview, option)

    def forecast_way(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        if not (battle.zones or FORECAST_MANEUVER.is_heard(battle, unit, unit)):
            return Forecast()
        return forecast_way(battle, unit.clone(), option)

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        preview = unit.clone()
        forecast = forecast_way(battle, preview, option)
        score_change(battle, unit.side, unit, preview, forecast.chance, forecast)
        return forecast
