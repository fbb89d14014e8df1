"""Weighing moves, each with the attacks that could follow it."""

from __future__ import annotations

from typing import Any, Final

from librt.vecs import vec

from affray.agents.evaluation.attacks import volley
from affray.agents.evaluation.routes import distance_to_nearest, stride, way_out
from affray.agents.evaluation.turn import Turn
from affray.sim.board.board import AREAS, NO_DOOR
from affray.sim.core.battle import Battle
from affray.sim.core.options import ANYWHERE, NO_ROUTE, Action, Option
from affray.sim.core.units import Unit
from affray.sim.kit.doors import is_at_a_door, look_through

_WORTH_A_WALK: Final = 1.1  # times the attacks that it could make without one
_LONGEST_POLE: Final = 3  # in cells; whoever reaches further is a shooter
_STEPS_BACK: Final = 9
_NOBODY: Final[list[Unit]] = []


def weigh_approaches(turn: Turn) -> None:
    unit = turn.unit
    profile = turn.view.profile
    for declared in turn.decision.declared:
        if declared.action.tags & ANYWHERE and declared.detail != "advance":
            return  # it has chosen its ground for this round
    foes: list[Unit] | None = None
    for action in profile.approaches:
        leaves_an_attack = unit.action_points - action.cost >= profile.cheapest_attack
        if not (turn.decision.is_usable(action) and (leaves_an_attack or not turn.is_in_reach())):
            continue
        if foes is None:
            foes = turn.likeliest(_worth_pursuing(turn, action.cost > 0))
        for foe in foes:
            option = turn.decision.aim(action, foe)
            is_settled = option is not None and _weigh_approach(turn, action, option, foe)
            if is_settled and not turn.is_thorough:
                break


def _worth_pursuing(turn: Turn, costs_points: bool) -> list[Unit]:
    if turn.quarry is None or not costs_points:
        return turn.foes
    least = turn.standing[turn.unit.action_points] * (0.0 if turn.is_thorough else _WORTH_A_WALK)
    view = turn.view
    appeal = 0.0 if turn.is_thorough else view.appeal(turn.quarry)
    return [
        foe
        for foe in turn.foes
        if foe is not turn.quarry
        and view.appeal(foe) > appeal
        and turn.prospect(turn.unit, foe) > least
    ]


def _weigh_approach(turn: Turn, action: Action[Any], option: Option, foe: Unit) -> bool:
    """With as many more of the same as it takes. Return whether it will now move."""
    view = turn.view
    ghost = turn.unit.clone()
    worth = 0.0
    headway = 0
    battle = turn.battle
    board = battle.board
    leg: Option | None = option
    while leg is not None:
        origin = ghost.cell
        worth += _go(turn, ghost, leg)
        headway += _steps_gained(battle, leg)
        if action.cost > 0:
            can_go_on = action.cost <= ghost.action_points - view.profile.cheapest_attack
        elif board.has_doors and board.cells[ghost.cell].doors:
            # A door cuts in two what would have been one move.
            ghost.movement -= battle.router.cost_along(origin, leg.route)
            can_go_on = action.is_ready(battle, ghost)
        else:
            can_go_on = False
        leg = action.aim(battle, ghost, foe) if can_go_on else None
    attacks = volley(view, ghost, foe, None)
    if len(attacks) > 0:
        worth += turn.ground().gain(ghost, headway if turn.quarry is None else 0)
        turn.consider_with(option, worth, attacks)
    elif turn.quarry is None:
        turn.consider(option, worth + turn.ground().gain(ghost, headway))
    battle.board = board
    if len(attacks) == 0 and turn.quarry is None:
        _weigh_stopping_short(turn, option.route)
    return turn.best is not None and (turn.best.route is not NO_ROUTE or turn.best.door != NO_DOOR)


def _steps_gained(battle: Battle, option: Option) -> int:
    return len(option.route) if option.door == NO_DOOR else int(stride(battle))


def _go(turn: Turn, ghost: Unit, option: Option) -> float:
    """Take a clone along a move, and return the worth of what befalls it on the way.

    It leaves open any door that the move opens, for the caller to put `battle.board` back.
    """
    action = option.action
    if option.door != NO_DOOR:
        turn.ground()  # what it compares with must be worked out while the door is shut
        look_through(turn.battle, option)
    way = action.forecast_way(turn.battle, ghost, option)
    action.suppose(turn.battle, ghost, option)
    ghost.action_points -= option.cost
    if option.route:
        ghost.cell = option.route[-1]
    view = turn.view
    # A sure blow on the way out is no better than the one that it flees from.
    dread = max(0.0, view.weights.caution - view.weights.guard) * view.own_price * way.risk
    return view.value(option, way, True) - dread - (1.0 - way.chance) * view.a_round


def _weigh_stopping_short(turn: Turn, route: list[int]) -> None:
    ghost = turn.unit.clone()
    best = len(route)
    most = 0.0
    for steps in range(1, len(route) + 1):
        ghost.cell = route[steps - 1]
        gain = turn.ground().gain(ghost, steps)
        if gain > most and turn.battle.router.seems_free(turn.battle, ghost, ghost.cell):
            best, most = steps, gain
    if best < len(route):
        _weigh_route(turn, route[:best], turn.unit.action_points, "hold_back", 1)


def weigh_moves(turn: Turn) -> None:
    """Few turns call for more than an approach, and a look round the board is slow."""
    battle = turn.battle
    board = battle.board
    unit = turn.unit
    view = turn.view
    moves = view.profile.moves
    if not (moves and turn.decision.is_usable(moves[0])):
        return
    spare = _spare_points(turn)
    is_shooter = unit.reach() > (0 if board.kind == AREAS else _LONGEST_POLE)
    is_shy = view.wants_to_withdraw()
    is_in_peril = battle.rules.attrition(battle, unit) > 0.0
    looks_round = is_in_peril or (turn.is_thorough and turn.decision.is_secret)
    has_choice = looks_round or is_shooter or is_shy or len(battle.encounter.objectives) > 0
    can_attack = turn.worth_of(unit.action_points) > 0.0
    if (can_attack or spare < moves[0].cost) and not has_choice:
        return
    ground = turn.ground()
    for goal in ground.goals:
        _weigh_way_to_goal(turn, goal.way)
    if ground.exposure > 0.0 and ground.caution > 0.0:
        route = way_out(
            battle,
            unit,
            turn.foes,
            _STEPS_BACK if is_shy or unit.movement > 0 else 2 * max(1, spare),
        )
        _weigh_route(turn, route, max(spare, moves[0].cost), "withdraw", 0)
        if is_shy and unit.action_points > max(spare, moves[0].cost):
            _weigh_route(turn, route, unit.action_points, "withdraw", 0)
    has_features = board.has_cover or board.has_heights or board.has_odd_light
    if looks_round or (is_shooter and (has_features or ground.exposure > 0.0)):
        for move in moves:
            for option in turn.decision.options_of(move):
                _weigh_move(turn, option, 0)
    if turn.best is None and turn.quarry is None and ground.exposure == 0.0:
        for foe in turn.likeliest(turn.foes):
            cell = foe.cell_known_to(unit.side)
            route = battle.router.toward(battle, unit, cell, battle.rules.mechanics.adjacent)
            if not is_shooter or unit.action_points >= view.profile.cheapest_attack > 0:
                _weigh_route(turn, route, unit.action_points, "advance", 1)


def _weigh_way_to_goal(turn: Turn, way: list[int]) -> None:
    """Opening a door on the way is worth what the move beyond it would be."""
    battle, unit = turn.battle, turn.unit
    if not is_at_a_door(battle, unit, way):
        _weigh_route(turn, way, unit.action_points, "objective", 0)
        return
    option = turn.decision.follow(turn.view.profile.moves[0], way, unit.action_points)
    if option is not None:
        board = battle.board
        ghost = unit.clone()
        worth = _go(turn, ghost, option)
        ghost.cell = way[min(len(way), int(stride(battle))) - 1]
        turn.consider(option, worth + turn.ground().gain(ghost, 0))
        battle.board = board


def _spare_points(turn: Turn) -> int:
    """Those that it can spend without losing an attack."""
    points = turn.unit.action_points
    needed = points
    while needed > 0 and turn.worth_of(needed - 1) >= turn.worth_of(points):
        needed -= 1
    return points - needed


def _weigh_route(turn: Turn, route: list[int], points: int, reason: str, headway: int) -> None:
    """`headway` is what each of its steps gains towards a fight."""
    for move in turn.view.profile.moves:
        if route and turn.decision.is_usable(move):
            option = turn.decision.follow(move, route, points)
            if option is not None:
                option.detail = reason if option.door == NO_DOOR else option.detail
                _weigh_move(turn, option, headway * max(1, _steps_gained(turn.battle, option)))


def _weigh_move(turn: Turn, option: Option, headway: int) -> None:
    battle = turn.battle
    board = battle.board
    ghost = turn.unit.clone()
    worth = _go(turn, ghost, option)
    if headway == 0:
        reach = turn.unit.reach()
        before = max(reach, distance_to_nearest(battle, turn.unit, turn.foes))
        headway = min(0, before - max(reach, distance_to_nearest(battle, ghost, turn.foes)))
    worth += turn.ground().gain(ghost, headway)
    target: Unit | None = None
    most = 0.0
    for foe in turn.foes if ghost.action_points >= turn.view.profile.cheapest_attack else _NOBODY:
        if turn.can_attack(ghost, foe) and turn.prospect(ghost, foe) > most:
            target, most = foe, turn.prospect(ghost, foe)
    attacks = vec[float]() if target is None else volley(turn.view, ghost, target, None)
    battle.board = board
    if len(attacks) > 0:
        turn.consider_with(option, worth, attacks)
    else:
        turn.consider(option, worth)
