"""Taking one move: its cost, the ground on the way, and what it provokes (§5.3.3, §5.5, §5.7)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.actions.cover import IN_COVER
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN, MOUNTED, knock_down
from affray.rules.heroes3d6.hooks import (
    EXPOSED,
    FORECAST_EXPOSURE,
    JOURNEY_SHAPE,
    RUN_RANGE,
    SETTING_OFF,
    WALK_RANGE,
    ForecastEvent,
    Journey,
    Roll,
)
from affray.rules.heroes3d6.rolls import (
    CRITICAL_STEP,
    chance_to_pass,
    check,
    resistance_roll,
    skill_roll,
    thresholds,
    totals,
)
from affray.rules.heroes3d6.sizes import has_room
from affray.rules.heroes3d6.terrain import (
    brave_terrain,
    footing_roll,
    is_dangerous,
    is_rough,
    land_badly,
    peril,
    risk_of_landing_badly,
)
from affray.rules.heroes3d6.unit import (
    MORTALLY_WOUNDED,
    NO_PLAN,
    RUN,
    STEPPING_TO,
    WALK,
    HeroesUnit,
)
from affray.sim.board.board import Board
from affray.sim.board.cells import OPEN, STEP
from affray.sim.core.battle import Battle
from affray.sim.core.events import signal
from affray.sim.core.flight import drop_fliers
from affray.sim.core.options import MOVE, Forecast
from affray.sim.core.restrictions import DEFEATED, NO_MOVING
from affray.sim.core.router import before_doors
from affray.sim.core.units import DEAD
from affray.sim.core.zones import forecast_crossing
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.moves import SLOWNESS, levels_between

_CLIMB: Final = 11
_SWIM: Final = 7
_DROWNING: Final = 9  # and 1 for each threshold of Critical Failure
_RIDE: Final = (0, 8, 10, 11, 12, 13)  # by grade of terrain


def step_cost(board: Board, cell: int, onward: int) -> int:
    if cell >= board.size and board.body_at(cell).fly > 0 and _feat(board, cell, onward):
        return STEP * (2 + levels_between(board, cell, onward))  # so that it flies instead
    return STEP * (2 if is_dangerous(board, cell) or is_dangerous(board, onward) else 1)


def pace(battle: Battle, unit: HeroesUnit, gait: int) -> int:
    """The areas in one move."""
    if unit.is_flagged(NO_MOVING):
        return 0
    return max(0, (RUN_RANGE if gait == RUN else WALK_RANGE).of(battle, unit, gait))


def most_steps(battle: Battle, unit: HeroesUnit, gait: int) -> int:
    """The areas in one move at the best of a unit's speeds. A Crawl is no faster for them."""
    areas = pace(battle, unit, gait)
    if unit.position < battle.board.size or unit.has(KNOCKED_DOWN):
        return areas
    body = battle.board.body_at(unit.position)
    return areas * max([1, body.fly, body.climb, body.swim, body.burrow, body.phase])


def _steps_at_its_speeds(battle: Battle, unit: HeroesUnit, gait: int, route: list[int]) -> int:
    """The steps of a route in one move, where a step at a speed of N takes an Nth of a Walk."""
    board = battle.board
    body = board.body_at(unit.position)
    a_walk = max(1, body.fly) * max(1, body.climb) * max(1, body.swim) * max(1, body.burrow)
    a_walk *= max(1, body.phase)
    left = pace(battle, unit, gait) * a_walk
    most = min(len(route), most_steps(battle, unit, gait))
    cell = unit.position
    for step in range(most):
        way = board.way_of_moving(cell, route[step])
        levels = levels_between(board, cell, route[step]) if way in ("fly", "climb") else 1
        left -= a_walk // body.speed(way) * max(1, levels) if way else a_walk
        if left < 0:
            return max(1, step)  # as for a climb, one step is never more than a move
        cell = route[step]
    return most


def shape_journey(battle: Battle, unit: HeroesUnit, gait: int, route: list[int]) -> Journey:
    journey = Journey(unit, gait, route)
    journey.provokes = gait == RUN or unit.has(KNOCKED_DOWN)
    JOURNEY_SHAPE.ask(battle, journey)
    slowness = SLOWNESS.of(battle, unit, 1)
    while slowness > 1:  # a Walk cannot be halved, so each halving costs an AP, as Slowed does
        journey.extra_cost += 1
        slowness //= 2
    return journey


def extra_cost_of_moving(battle: Battle, unit: HeroesUnit) -> int:
    return shape_journey(battle, unit, WALK, []).extra_cost


def cost_of(battle: Battle, unit: HeroesUnit, gait: int, route: list[int]) -> int:
    """The AP for one move, with the extra one for dangerous terrain anywhere along it."""
    board = battle.board
    is_perilous = is_dangerous(board, unit.position)
    for cell in route:
        is_perilous = is_perilous or is_dangerous(board, cell)
    if not (JOURNEY_SHAPE.is_heard(battle, unit, unit) or SLOWNESS.is_heard(battle, unit, unit)):
        return 2 if is_perilous else 1
    journey = shape_journey(battle, unit, gait, route)
    perils = [cell for cell in [unit.position, *route] if is_dangerous(board, cell)]
    is_perilous = any(cell not in journey.at_home_in for cell in perils)
    return (2 if is_perilous else 1) + journey.extra_cost


def within_a_move(battle: Battle, unit: HeroesUnit, gait: int, route: list[int]) -> list[int]:
    """As much of a route as one move covers: up to any climb or swim, and short of a full area."""
    route = before_doors(battle.board, unit.position, route)
    if unit.position < battle.board.size:
        steps = min(len(route), pace(battle, unit, gait))
    else:
        steps = _steps_at_its_speeds(battle, unit, gait, route)
    cell = unit.position
    for step in range(steps):
        if _feat(battle.board, cell, route[step]):
            steps = max(1, step)
            break
        cell = route[step]
    while steps > 0 and not has_room(battle, unit, route[steps - 1]):
        steps -= 1
    return route if steps == len(route) else route[:steps]


def _feat(board: Board, cell: int, onward: int) -> str:
    """The check that a step calls for, if any. A step at one of the body's speeds needs none."""
    ground = board.ground(onward)
    way = board.way_of_moving(cell, onward)
    if way:
        return "swim" if way == "climb" and ground.water else ""
    return "swim" if ground.water else "climb" if ground.height > board.ground(cell).height else ""


def leaves_its_mount(battle: Battle, unit: HeroesUnit, route: list[int]) -> bool:
    """Whether a route has a climb, for which a rider must leave the mount."""
    if not unit.has(MOUNTED):
        return False
    cell = unit.position
    for onward in route:
        if _feat(battle.board, cell, onward) == "climb":
            return True
        cell = onward
    return False


def _feat_roll(battle: Battle, unit: HeroesUnit, onward: int) -> Roll | None:
    feat = _feat(battle.board, unit.position, onward)
    if not feat:
        return None
    difficulty = battle.board.ground(onward).difficulty or (_SWIM if feat == "swim" else _CLIMB)
    return skill_roll(battle, unit, "athletics", difficulty, feat)


def _trodden(board: Board, start: int, route: list[int]) -> list[int]:
    """The start of a route and its positions, less those where the body is not on its feet."""
    way = [start, *route]
    if start < board.size or not route:
        return way
    return [
        position
        for place, position in enumerate(way)
        if not board.way_of_moving(way[max(1, place) - 1], way[max(1, place)])
    ]


def _stumbling_point(battle: Battle, mover: HeroesUnit, journey: Journey) -> int:
    """The first area that calls for a check: rough for a Run, and for a rider any but open."""
    is_riding = mover.has(MOUNTED)
    if (journey.gait != RUN and not is_riding) or mover.is_immune_to(KNOCKED_DOWN):
        return -1
    for cell in _trodden(battle.board, mover.position, journey.route):
        is_uneven = (
            battle.board.ground(cell).terrain != OPEN if is_riding else is_rough(battle.board, cell)
        )
        if is_uneven and cell not in journey.at_home_in:
            return cell
    return -1


def _balance_roll(battle: Battle, mover: HeroesUnit) -> Roll:
    if not mover.has(MOUNTED):
        return footing_roll(battle, mover, mover.position)
    return skill_roll(
        battle, mover, "pilot", _RIDE[battle.board.ground(mover.position).terrain], "ride"
    )


def _stumbles(battle: Battle, mover: HeroesUnit) -> bool:
    outer = battle.cause
    roll = _balance_roll(battle, mover)
    margin = check(battle, roll)
    if margin < 0:
        knock_down(battle, mover)
        mover.plan = NO_PLAN
        if roll.task == "ride":
            land_badly(battle, mover, margin)
    battle.cause = outer
    return margin < 0


def _breath_roll(battle: Battle, swimmer: HeroesUnit, failures: int) -> Roll:
    roll = resistance_roll(battle, swimmer, "resolve", _DROWNING + failures)
    roll.stake = swimmer.health()
    return roll


def _go_under(battle: Battle, swimmer: HeroesUnit, failures: int) -> None:
    if check(battle, _breath_roll(battle, swimmer, failures)) < 0:
        swimmer.plan = NO_PLAN
        battle.set_status(swimmer, DEAD, "drowned")


def _chance_to_drown(battle: Battle, swim: Roll) -> float:
    results = totals(swim)
    chance = 0.0
    for total in range(results.low, swim.needed - CRITICAL_STEP + 1):
        breath = _breath_roll(battle, swim.actor, thresholds(swim.needed - total))
        chance += results.exactly(total) * (1.0 - chance_to_pass(breath))
    return chance


def _expose(battle: Battle, mover: HeroesUnit, onward: int) -> bool:
    """Let foes Exploit a step, and return whether the mover is still where it was."""
    origin = mover.position
    if not battle.board.has_layers:
        signal(EXPOSED, battle, mover)
        return not (battle.encounter.has_abilities and _is_stopped(mover, origin))
    mover.set_amount(STEPPING_TO, onward + 1)
    signal(EXPOSED, battle, mover)
    mover.set_amount(STEPPING_TO, 0)
    drop_fliers(battle)
    return mover.position == origin and not (
        battle.encounter.has_abilities and _is_stopped(mover, origin)
    )


def _is_stopped(mover: HeroesUnit, expected: int) -> bool:
    """Whether an ability has moved a unit off its route, held it or slain it."""
    is_held = mover.is_flagged(NO_MOVING | DEFEATED)
    return mover.position != expected or is_held or mover.status == DEAD


def travel(battle: Battle, journey: Journey) -> bool:
    """Take a move, and return whether the unit got to the end of its route without falling."""
    mover = journey.actor
    SETTING_OFF.announce(battle, journey)
    mover.gait = max(mover.gait, journey.gait)
    if leaves_its_mount(battle, mover, journey.route):
        battle.lift(mover, MOUNTED)
    uneven = _stumbling_point(battle, mover, journey)
    if mover.position == uneven and _stumbles(battle, mover):
        return False
    manner = "crawl" if mover.has(KNOCKED_DOWN) else "run" if journey.gait == RUN else "walk"
    outer = battle.cause
    has_zones = battle.encounter.has_zones
    for cell in journey.route:
        if has_zones and not battle.board.is_a_step(mover.position, cell):  # a wall has risen
            return False
        feat = _feat_roll(battle, mover, cell)
        if feat is not None and check(battle, feat) < 0:
            if feat.margin <= -CRITICAL_STEP and feat.task == "climb":
                knock_down(battle, mover)
            elif feat.margin <= -CRITICAL_STEP:
                _go_under(battle, mover, thresholds(-feat.margin))
            return False
        battle.cause = outer
        if journey.provokes and not _expose(battle, mover, cell):
            return False
        way = battle.board.way_of_moving(mover.position, cell) or manner
        wounds = mover.wounds
        battle.move(mover, cell, way if feat is None else feat.task)
        if has_zones and (mover.position != cell or wounds < MORTALLY_WOUNDED <= mover.wounds):
            mover.plan = [each for each in mover.plan if not each.action.tags & MOVE]
            return False
        if battle.encounter.has_abilities and _is_stopped(mover, cell):
            return False
        if cell in journey.at_home_in:
            mover.has_braved_terrain = True
        else:
            brave_terrain(battle, mover)
        if cell == uneven and _stumbles(battle, mover):
            return False
    return True


def forecast_journey(battle: Battle, journey: Journey) -> Forecast:
    mover = journey.actor
    forecast = Forecast()
    preview = mover.clone()
    step = Forecast()
    exposure = ForecastEvent(preview, preview, step)
    if leaves_its_mount(battle, preview, journey.route):
        preview.set_stacks(MOUNTED, 0)
    uneven = _stumbling_point(battle, preview, journey)
    if preview.position == uneven:
        _forecast_stumbling(battle, mover, preview, forecast)
    for cell in journey.route:
        feat = _feat_roll(battle, preview, cell)
        if feat is not None:
            if feat.task == "swim":
                forecast.risk += forecast.chance * _chance_to_drown(battle, feat) * mover.health()
            forecast.chance *= chance_to_pass(feat)
        step.risk = 0.0
        if journey.provokes:
            if battle.board.has_layers:
                preview.set_amount(STEPPING_TO, cell + 1)
            FORECAST_EXPOSURE.ask(battle, exposure)
        arrive(preview, cell, journey.gait)
        danger = 0.0 if cell in journey.at_home_in else peril(battle, preview)
        forecast.risk += forecast.chance * (step.risk + danger)
        if cell == uneven:
            _forecast_stumbling(battle, mover, preview, forecast)
    forecast.risk = min(forecast.risk, mover.staying_power())
    forecast_crossing(battle, mover, journey.route, forecast)
    return forecast


def _forecast_stumbling(
    battle: Battle, mover: HeroesUnit, preview: HeroesUnit, forecast: Forecast
) -> None:
    roll = _balance_roll(battle, preview)
    keeps_up = chance_to_pass(roll)
    if roll.task == "ride":
        forecast.risk += forecast.chance * risk_of_landing_badly(battle, roll)
    fallen = preview.clone()
    fallen.set_stacks(KNOCKED_DOWN, 1)
    score_change(battle, mover.side, mover, fallen, forecast.chance * (1.0 - keeps_up), forecast)
    forecast.chance *= keeps_up


def arrive(preview: HeroesUnit, cell: int, gait: int) -> None:
    preview.position = cell
    preview.gait = max(preview.gait, gait)
    if preview.effects and preview.has(IN_COVER):
        preview.set_stacks(IN_COVER, 0)
