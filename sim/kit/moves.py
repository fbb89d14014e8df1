"""Moving: the base of every move, and walking on an allowance of movement for the turn."""

from __future__ import annotations

from typing import Final, TypeVar, cast, final

from mypy_extensions import i64, mypyc_attr

from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH
from affray.sim.board.cells import AREAS, ROUGH, STEP
from affray.sim.core.battle import Battle
from affray.sim.core.events import MOVED, Event, Stat, Trigger
from affray.sim.core.flight import drop_fliers
from affray.sim.core.options import (
    ANYWHERE,
    APPROACH,
    BASIC,
    MOVE,
    SUPPORT,
    Action,
    Forecast,
    Option,
)
from affray.sim.core.placement import room_near
from affray.sim.core.restrictions import NO_MOVING, SHUNS_SOURCE
from affray.sim.core.router import Router, before_doors
from affray.sim.core.units import DOWN, FLED, FLEEING, NOBODY, Unit
from affray.sim.core.zones import forecast_crossing
from affray.sim.forecast.destinations import can_step_back, destinations
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.bodies import Blast, at_best_speed, is_airborne, is_out_of_reach
from affray.sim.kit.doors import is_at_a_door, opening

# For systems whose books give no distances: a move is this many cells, or one area.
CELLS_A_MOVE: Final = 6
A_MOVE: Final = CELLS_A_MOVE * STEP
OFF_THE_BOARD: Final = -1
# For the `idle_ground` of a system whose terrain is only open or rough.
FINER_TERRAIN: Final = (
    "water",
    "a capacity",
    "an environment",
    "minor terrain",
    "the danger of terrain",
    "a terrain's difficulty",
)

U = TypeVar("U", bound=Unit)


@final
@mypyc_attr(free_list_len=1)
class Step(Event[Unit]):
    def __init__(self, mover: Unit, origin: int, destination: int, is_first: bool) -> None:
        super().__init__(mover, mover)
        self.origin = origin
        self.destination = destination
        self.is_first = is_first


STEPPING: Final[Trigger[Step]] = Trigger("stepping")
STEPPED: Final[Trigger[Step]] = Trigger("stepped")
SLOWNESS: Final = Stat("slowness")  # what each step's cost is multiplied by


def _step_cost(board: Board, cell: int, onward: int) -> int:
    if board.kind == AREAS:
        return A_MOVE
    climb = levels_between(board, cell, onward)
    return STEP * max(climb, 2 if board.ground(onward).terrain >= ROUGH else 1)


def router_by_moves(board: Board) -> Router:
    """A router for which rough terrain or worse costs double, and areas are a move apart."""
    return Router(board, _step_cost, board.kind == AREAS, area_cost=A_MOVE)


def range_by_moves(board: Board, cells: int) -> int:
    """A range in cells, on this board. Among areas, a cell's reach is the same area."""
    return cells // CELLS_A_MOVE if board.kind == AREAS else cells


def pace_by_moves(battle: Battle, unit: Unit, cells: int) -> float:
    """`Rules.pace`, for a unit that walks so many cells in a turn unless it is slowed."""
    board = battle.board
    pace = float(at_best_speed(board, unit.position, cells)) / SLOWNESS.of(battle, unit, 1)
    return pace / CELLS_A_MOVE if board.kind == AREAS else pace


def touch(board: Board) -> int:
    """The distance of a unit close enough to touch."""
    return 0 if board.kind == AREAS else 1


def is_beside(battle: Battle, unit: Unit, other: Unit) -> bool:
    return battle.board.reaches(unit.position, other.position, touch(battle.board))


def levels_between(board: Board, cell: int, onward: int) -> int:
    return abs(board.ground(cell).height - board.ground(onward).height)


def drop_to(battle: Battle, unit: Unit, cell: int) -> int:
    """How many levels a cell lies below a unit; negative if the cell is higher.

    Nothing is a drop to a unit in the air, and nothing is in the way of a high one.
    """
    board = battle.board
    drop = board.ground(unit.position).height - board.ground(cell).height
    if is_airborne(board, unit.position):
        return 0 if board.altitude(unit.position) == HIGH else min(0, drop)
    return drop


def caught_in(battle: Battle, attacker: U, target: U, radius: int, is_thrown: bool) -> list[U]:
    """The target of a blast, then the others within its radius, fallen or not, but the attacker.

    Only a blast that `is_thrown` or shot catches allies, and units out of the attacker's sight.
    """
    board = battle.board
    blast = Blast(battle, attacker, target)
    others = [
        unit.index
        for unit in battle.units
        if unit.index not in (attacker.index, target.index)
        and (unit.is_active() or unit.status == DOWN)
        and blast.reaches(unit.position, radius)
        and (
            is_thrown
            or (unit.side != attacker.side and board.sees(attacker.position, unit.position))
        )
    ]
    return [target, *cast("list[U]", battle.in_fair_order(others))]


def affordable(battle: Battle, unit: Unit, route: list[int]) -> list[int]:
    """As much of a route as the unit's movement covers, up to any shut door."""
    route = before_doors(battle.board, unit.position, route)
    left = unit.movement // SLOWNESS.of(battle, unit, 1) * battle.router.scale
    cell = unit.position
    steps = 0
    for onward in route:
        left -= battle.router.cost(battle, cell, onward)
        if left < 0 or (
            unit.is_flagged(SHUNS_SOURCE) and _nears_source(battle, unit, onward, cell)
        ):
            break
        cell = onward
        steps += 1
    return battle.router.shortened(battle, unit, route, steps)


def _nears_source(battle: Battle, unit: Unit, onward: int, cell: int) -> bool:
    """Whether a step brings a unit nearer to one that it shuns."""
    board = battle.board
    for effect in unit.effects:
        if effect.definition.flags & SHUNS_SOURCE != 0 and effect.source != NOBODY:
            source = battle.units[effect.source]
            is_nearer = board.span(source.position, onward) < board.span(source.position, cell)
            if is_nearer and source.is_active():
                return True
    return False


def _announce(
    trigger: Trigger[Step], battle: Battle, unit: Unit, origin: int, cell: int, is_first: bool
) -> bool:
    """Announce a step, and return whether the unit is still as and where it was."""
    if not trigger.is_heard(battle, unit, unit):
        return True
    status = unit.status
    place = unit.position
    stands = trigger.announce(battle, Step(unit, origin, cell, is_first))
    drop_fliers(battle)
    is_free = unit.status == status and not unit.is_flagged(NO_MOVING)
    return stands and is_free and unit.position == place and not battle.is_decided()


def walk(battle: Battle, unit: Unit, route: list[int]) -> bool:
    """Spend movement on a route, and return whether the unit got to its end or won on the way."""
    status = unit.status
    router = battle.router
    overpaid: i64 = 0  # in rounding the steps so far up to half cells
    is_first = True
    has_zones = battle.encounter.has_zones
    unheard: i64 = 0
    if not MOVED.is_heard(battle, unit, unit):
        unheard = min(STEPPING.steps_unheard(battle, unit), STEPPED.steps_unheard(battle, unit))
    for cell in before_doors(battle.board, unit.position, route):
        origin = unit.position
        unheard -= 1
        if unheard < 0 and not _announce(STEPPING, battle, unit, origin, cell, is_first):
            break
        if has_zones and not battle.board.is_a_step(origin, cell):  # a trap has raised a wall
            break
        exact: i64 = router.cost(battle, origin, cell) * SLOWNESS.of(battle, unit, 1) - overpaid
        cost = router.half_cells(exact)
        if cost > unit.movement:
            break
        barring = router.barring(battle, unit, cell)
        if barring is not None:
            if is_first:
                unit.movement -= cost  # or, where moving is free, it could try for ever
            break
        unit.movement -= cost
        overpaid = cost * router.scale - exact
        battle.move(unit, cell, battle.board.way_of_moving(origin, cell) or "move")
        if unit.status != status or unit.position != cell or unit.is_flagged(NO_MOVING):
            # The ground has felled, moved or caught it.
            break
        if unheard < 0 and not _announce(STEPPED, battle, unit, origin, cell, is_first):
            break
        is_first = False
    if unit.is_active() and battle.router.holder(battle, unit, unit.position) is not None:
        battle.move(unit, room_near(battle, unit, unit.position), "step_aside")
    has_won = unit.is_fighting() and battle.is_decided()
    return has_won or (unit.status == status and (not route or unit.position == route[-1]))


def _open_way_out(battle: Battle, unit: Unit) -> bool:
    route = battle.router.to_exit(battle, unit)
    option = opening(battle, unit, route) if is_at_a_door(battle, unit, route) else None
    if option is None or battle.is_decided():
        return False
    unit.action_points -= option.cost
    return option.action.perform(battle, unit, option)


def run_if_fleeing(battle: Battle, unit: Unit) -> None:
    """Spend a fleeing unit's movement on reaching an exit, and on leaving by it."""
    if unit.status != FLEEING or battle.is_decided() or unit.is_flagged(NO_MOVING):
        return
    battle.cause = battle.record("action", unit.index, "flee")
    while True:
        has_arrived = walk(
            battle, unit, affordable(battle, unit, battle.router.to_exit(battle, unit))
        )
        if not (battle.board.has_doors and has_arrived and _open_way_out(battle, unit)):
            break
    can_leave = (
        unit.is_active() and unit.movement > 0 and battle.board.positions[unit.position].is_exit
    )
    if can_leave and _announce(STEPPING, battle, unit, unit.position, OFF_THE_BOARD, True):
        battle.set_status(unit, FLED, "escaped")


def _can_go_on(battle: Battle, unit: Unit) -> bool:
    """Whether a unit has movement left, or stands at a door, which takes none to open."""
    board = battle.board
    return unit.movement > 0 or (board.has_doors and len(board.positions[unit.position].doors) > 0)


class Movement(Action[U]):
    """The base of every action that follows a route. A system prices a route in `plan`."""

    def plan(self, battle: Battle, unit: U, route: list[int], target: int) -> Option | None:
        """The option for as much of a route as the unit can pay for, up to any shut door."""
        raise NotImplementedError

    def head_along(
        self, battle: Battle, unit: U, route: list[int], target: int = NOBODY
    ) -> Option | None:
        """The option that makes headway on a route: a move, or opening the door that bars it."""
        if is_at_a_door(battle, unit, route):
            return opening(battle, unit, route, target)
        return self.plan(battle, unit, route, target) if route else None

    def forecast(self, battle: Battle, unit: U, option: Option) -> Forecast:
        forecast = self.forecast_way(battle, unit, option)
        preview = cast("U", unit.clone())
        self.apply_preview(battle, preview, option)
        preview.position = option.route[-1]
        score_change(battle, unit.side, unit, preview, forecast.chance, forecast)
        return forecast


class Walk(Movement[Unit]):
    """A move that is paid for with the turn's allowance of movement."""

    def plan(self, battle: Battle, unit: Unit, route: list[int], target: int) -> Option | None:
        walked = affordable(battle, unit, route)
        return Option(self, 0, target, walked) if walked else None

    def perform(self, battle: Battle, unit: Unit, option: Option) -> bool:
        battle.record_action(unit, option)
        return walk(battle, unit, option.route)

    def forecast_way(self, battle: Battle, unit: Unit, option: Option) -> Forecast:
        forecast = Forecast()
        battle.rules.forecast_walk(battle, unit, option.route, forecast)
        forecast_crossing(battle, unit, option.route, forecast)
        return forecast


class Approach(Walk):
    """A move, before acting, until a foe is from `gap` to `reach` away."""

    def __init__(self, detail: str, is_basic: bool, reach: int, gap: int = 0) -> None:
        super().__init__(
            "approach", MOVE | APPROACH | BASIC if is_basic else MOVE | APPROACH, 0, True
        )
        self.detail = detail
        self.reach = reach
        self.gap = gap

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        return unit.action_points > 0 and _can_go_on(battle, unit)

    def is_sought(self, unit: Unit, target: Unit) -> bool:
        return target.side != unit.side and target.is_active()

    def aim(self, battle: Battle, unit: Unit, target: Unit) -> Option | None:
        if not self.is_sought(unit, target):
            return None
        reach = self.reach_for(battle, unit, target)
        route = battle.router.toward(battle, unit, target.position, reach, self.gap)
        option = self.head_along(battle, unit, route, target.index)
        if self.gap == 0 or option is None or not option.route:
            return option
        # With the way back barred, a route may lead on past the target and stop nearer to it.
        board = battle.board
        distance = board.distance(option.route[-1], target.position)
        is_too_near = distance < self.gap and before_doors(board, unit.position, route) is route
        return (
            None
            if is_too_near and distance <= board.distance(unit.position, target.position)
            else option
        )

    def reach_for(self, battle: Battle, unit: Unit, target: Unit) -> int:
        return self.reach


@final
class ReachTheFallen(Approach):
    def __init__(self, board: Board) -> None:
        super().__init__("", False, touch(board))
        self.name = "reach_ally"
        self.tags = MOVE | SUPPORT

    def is_sought(self, unit: Unit, target: Unit) -> bool:
        return target.side == unit.side and target.status == DOWN


@final
class Move(Walk):
    def __init__(self) -> None:
        super().__init__("move", MOVE | ANYWHERE, 0, True)

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        return unit.movement > 0

    def _budget(self, battle: Battle, unit: Unit) -> int:
        return unit.movement // SLOWNESS.of(battle, unit, 1)

    def has_options(self, battle: Battle, unit: Unit) -> bool:
        is_free = not unit.is_flagged(SHUNS_SOURCE)
        if is_free and can_step_back(battle, unit, self._budget(battle, unit)):
            return True
        return len(self.options(battle, unit)) > 0

    def options(self, battle: Battle, unit: Unit) -> list[Option]:
        found = destinations(battle, unit, self._budget(battle, unit))
        if unit.is_flagged(SHUNS_SOURCE):
            found = [each for each in found if affordable(battle, unit, each.route) is each.route]
        return [Option(self, 0, route=each.route, detail=each.reason) for each in found]

    def along(self, battle: Battle, unit: Unit, route: list[int]) -> Option | None:
        return self.head_along(battle, unit, route)


MOVE_ACTION: Final = Move()


def closing_in(battle: Battle, attacker: Unit, target: Unit, reach: int, move: int) -> float:
    """How much of a round's attack counts against a target: all if one `move` brings it in reach.

    Beyond that it fades rather than vanishes, so that a long approach is still worth something.
    """
    board = battle.board
    if is_out_of_reach(battle, attacker, target, reach):
        return 0.0
    move = at_best_speed(board, attacker.position, move)
    gap = board.distance(attacker.position, target.position) - reach
    moves = max(1, (gap + move - 1) // move)
    return 1.0 / (moves * moves)
