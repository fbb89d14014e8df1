"""Walk and Run (§5.3.3), standing up, and flight."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.attack import range_against
from affray.rules.heroes3d6.combatant import NO_PLAN, Combatant, combatant_at
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN
from affray.rules.heroes3d6.cover import IN_COVER
from affray.rules.heroes3d6.hooks import EXPOSED, FORESEEN_EXPOSURE, Foresight
from affray.rules.heroes3d6.rolls import chance_to_pass, check
from affray.rules.heroes3d6.terrain import (
    brave_terrain,
    footing_roll,
    is_dangerous,
    is_rough,
    peril,
)
from affray.sim.battle import Battle
from affray.sim.board import STEP, Board
from affray.sim.destinations import destinations
from affray.sim.events import signal
from affray.sim.options import (
    ANYWHERE,
    APPROACH,
    MOVE,
    PLAIN,
    RECOVER,
    STAND,
    Action,
    Forecast,
    Option,
    weigh_change,
)
from affray.sim.units import FLED

WALK: Final = 1
RUN: Final = 2


def step_cost(board: Board, cell: int, onward: int) -> int:
    return STEP * cost_of(board, cell, [onward])


def cost_of(board: Board, start: int, route: list[int]) -> int:
    """The AP for one move, with the extra one for dangerous terrain anywhere along it."""
    for cell in route:
        if is_dangerous(board, cell):
            return 2
    return 2 if is_dangerous(board, start) else 1


def _stumbling_point(board: Board, start: int, route: list[int]) -> int:
    """The first rough area that a Run touches, or -1."""
    if is_rough(board, start):
        return start
    for cell in route:
        if is_rough(board, cell):
            return cell
    return -1


def _stumbles(battle: Battle, runner: Combatant) -> bool:
    outer = battle.cause
    falls = check(battle, footing_roll(battle, runner, runner.cell)) < 0
    if falls:
        battle.impose(runner, KNOCKED_DOWN)
        runner.plan = NO_PLAN
    battle.cause = outer
    return falls


def travel(battle: Battle, combatant: Combatant, route: list[int], gait: int) -> bool:
    """Walk or Run a route, and return whether the unit got there on its feet."""
    rough = _stumbling_point(battle.board, combatant.cell, route) if gait == RUN else -1
    if combatant.cell == rough and _stumbles(battle, combatant):
        return False
    for cell in route:
        if gait == RUN:
            signal(EXPOSED, battle, combatant)
        battle.move(combatant, cell, "run" if gait == RUN else "walk")
        brave_terrain(battle, combatant)
        if cell == rough and _stumbles(battle, combatant):
            return False
    return True


def _forecast_way(battle: Battle, combatant: Combatant, route: list[int], gait: int) -> Forecast:
    forecast = Forecast()
    ghost = combatant.clone()
    rough = _stumbling_point(battle.board, combatant.cell, route) if gait == RUN else -1
    if ghost.cell == rough:
        _foresee_stumbling(battle, combatant, ghost, forecast)
    for cell in route:
        step = Forecast()
        if gait == RUN:
            FORESEEN_EXPOSURE.ask(battle, Foresight(ghost, step))
        _arrive(ghost, cell)
        forecast.risk += forecast.chance * (step.risk + peril(battle, ghost))
        if cell == rough:
            _foresee_stumbling(battle, combatant, ghost, forecast)
    forecast.risk = min(forecast.risk, combatant.staying_power())
    return forecast


def _foresee_stumbling(
    battle: Battle, combatant: Combatant, ghost: Combatant, forecast: Forecast
) -> None:
    forecast.chance = chance_to_pass(footing_roll(battle, ghost, ghost.cell))
    fallen = ghost.clone()
    fallen.set_stacks(KNOCKED_DOWN, 1)
    weigh_change(battle, combatant.side, combatant, fallen, 1.0 - forecast.chance, forecast)


def _arrive(ghost: Combatant, cell: int) -> None:
    ghost.cell = cell
    if ghost.has(IN_COVER):
        ghost.set_stacks(IN_COVER, 0)


def _lapse(battle: Battle, combatant: Combatant, option: Option, reason: str) -> bool:
    battle.record("lapse", combatant.index, option.action.name, option.target, reason)
    return False


class Travel(Action[Combatant]):
    """A Walk or a Run."""

    def __init__(self, name: str, tags: int, gait: int) -> None:
        super().__init__(name, tags, 1, True)
        self.gait = gait

    def is_ready(self, battle: Battle, unit: Combatant) -> bool:
        return not unit.has(KNOCKED_DOWN)

    def suppose(self, battle: Battle, ghost: Combatant, option: Option) -> None:
        _arrive(ghost, option.route[-1])

    def forecast_way(self, battle: Battle, unit: Combatant, option: Option) -> Forecast:
        return _forecast_way(battle, unit, option.route, self.gait)

    def forecast(self, battle: Battle, unit: Combatant, option: Option) -> Forecast:
        forecast = self.forecast_way(battle, unit, option)
        ghost = unit.clone()
        self.suppose(battle, ghost, option)
        weigh_change(battle, unit.side, unit, ghost, forecast.chance, forecast)
        return forecast


@final
class Approach(Travel):
    """One move towards a foe, wherever that stands when it resolves. It stops once in range."""

    def __init__(self, gait: int) -> None:
        tags = MOVE | APPROACH | PLAIN if gait == WALK else MOVE | APPROACH
        super().__init__("approach", tags, gait)
        self.detail = "walk" if gait == WALK else "run"

    def _route(self, battle: Battle, unit: Combatant, target: Combatant) -> list[int]:
        return battle.router.toward(battle, unit, target.cell, range_against(battle, unit, target))[
            : self.gait
        ]

    def aim(self, battle: Battle, unit: Combatant, target: Combatant) -> Option | None:
        if target.side == unit.side or not target.is_active():
            return None
        route = self._route(battle, unit, target)
        cost = cost_of(battle.board, unit.cell, route)
        return (
            Option(self, cost, target.index, route)
            if route and cost <= unit.action_points
            else None
        )

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        route = self._route(battle, unit, combatant_at(battle, option.target))
        if not route:
            return _lapse(battle, unit, option, "no_need")
        if cost_of(battle.board, unit.cell, route) > option.cost:
            return _lapse(battle, unit, option, "dangerous_terrain")
        battle.record_action(unit, option)
        return travel(battle, unit, route, self.gait)


@final
class Move(Travel):
    """One move to a set place."""

    def __init__(self, gait: int) -> None:
        super().__init__("walk" if gait == WALK else "run", MOVE | ANYWHERE, gait)

    def along(self, battle: Battle, unit: Combatant, route: list[int]) -> Option | None:
        cost = cost_of(battle.board, unit.cell, route[: self.gait])
        return Option(self, cost, route=route[: self.gait]) if cost <= unit.action_points else None

    def options(self, battle: Battle, unit: Combatant) -> list[Option]:
        options: list[Option] = []
        for destination in destinations(
            battle, unit, STEP * self.gait * min(2, unit.action_points), self.gait
        ):
            cost = cost_of(battle.board, unit.cell, destination.route)
            if cost <= unit.action_points:
                options.append(
                    Option(self, cost, route=destination.route, detail=destination.reason)
                )
        return options

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        if option.route[0] not in battle.board.cells[unit.cell].neighbours:
            return _lapse(battle, unit, option, "out_of_place")
        if cost_of(battle.board, unit.cell, option.route) > option.cost:
            return _lapse(battle, unit, option, "dangerous_terrain")
        battle.record_action(unit, option)
        return travel(battle, unit, option.route, self.gait)


@final
class StandUp(Action[Combatant]):
    def __init__(self) -> None:
        super().__init__("stand", MOVE | STAND | RECOVER, 1)

    def is_ready(self, battle: Battle, unit: Combatant) -> bool:
        return unit.has(KNOCKED_DOWN)

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        battle.record_action(unit, option)
        battle.lift(unit, KNOCKED_DOWN)
        return True

    def suppose(self, battle: Battle, ghost: Combatant, option: Option) -> None:
        ghost.set_stacks(KNOCKED_DOWN, 0)


STAND_UP: Final = StandUp()


@final
class Flee(Action[Combatant]):
    """The whole round of a unit that panicked: up, and Running for the nearest way out."""

    def __init__(self) -> None:
        super().__init__("flee", MOVE, 1)

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        battle.record_action(unit, option)
        points = option.cost
        if unit.has(KNOCKED_DOWN):
            battle.lift(unit, KNOCKED_DOWN)
            points -= 1
        while True:
            route = battle.router.to_exit(battle, unit)[:RUN]
            points -= cost_of(battle.board, unit.cell, route)
            if points < 0:
                return False
            if battle.board.cells[unit.cell].is_exit:
                signal(EXPOSED, battle, unit)
                battle.set_status(unit, FLED, "escaped")
                return True
            if not (route and travel(battle, unit, route, RUN)):
                return False


FLEE: Final = Flee()
MOVES: Final = (Approach(WALK), Approach(RUN), Move(WALK), Move(RUN), STAND_UP)
