"""Scoring moves, each with the attacks that could follow it."""

from __future__ import annotations

from typing import Any, Final

from librt.vecs import vec

from affray.agents.evaluation.attacks import attack_sequence
from affray.agents.evaluation.routes import distance_to_nearest, stride, way_out
from affray.agents.evaluation.turn import Turn
from affray.sim.board.bodies import HIGH
from affray.sim.board.cells import AREAS, NO_DOOR
from affray.sim.core.battle import Battle
from affray.sim.core.options import ANYWHERE, NO_ROUTE, Action, Option
from affray.sim.core.units import Unit
from affray.sim.kit.doors import is_at_a_door, look_through

_WORTH_A_WALK: Final = 1.1  # times the attacks that it could make without one
_LONGEST_POLE: Final = 3  # in cells; whoever reaches further is a shooter
_STEPS_BACK: Final = 9
_NOBODY: Final[list[Unit]] = []


def score_approaches(turn: Turn) -> None:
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
            is_settled = option is not None and _score_approach(turn, action, option, foe)
            if is_settled and not turn.is_thorough:
                break


def _worth_pursuing(turn: Turn, costs_points: bool) -> list[Unit]:
    if turn.best_target is None or not costs_points:
        return turn.foes
    least = turn.standing[turn.unit.action_points] * (0.0 if turn.is_thorough else _WORTH_A_WALK)
    view = turn.view
    appeal = 0.0 if turn.is_thorough else view.appeal(turn.best_target)
    return [
        foe
        for foe in turn.foes
        if foe is not turn.best_target
        and view.appeal(foe) > appeal
        and turn.prospect(turn.unit, foe) > least
    ]


def _score_approach(turn: Turn, action: Action[Any], option: Option, foe: Unit) -> bool:
    """Score an approach, repeated as often as needed. Return whether the best option now moves."""
    view = turn.view
    preview = turn.unit.clone()
    worth = 0.0
    headway = 0
    battle = turn.battle
    board = battle.board
    leg: Option | None = option
    while leg is not None:
        origin = preview.position
        worth += _go(turn, preview, leg)
        headway += _steps_gained(battle, leg)
        if action.cost > 0:
            can_go_on = action.cost <= preview.action_points - view.profile.cheapest_attack
        elif board.has_doors and board.positions[preview.position].doors:
            # A door cuts in two what would have been one move.
            preview.movement -= battle.router.cost_along(battle, origin, leg.route)
            can_go_on = action.is_available(battle, preview)
        else:
            can_go_on = False
        leg = action.aim(battle, preview, foe) if can_go_on else None
    attacks = attack_sequence(view, preview, foe, None)
    if len(attacks) > 0:
        worth += turn.position().gain(preview, headway if turn.best_target is None else 0)
        turn.consider_with(option, worth, attacks)
    elif turn.best_target is None:
        turn.consider(option, worth + turn.position().gain(preview, headway))
    battle.board = board
    if len(attacks) == 0 and turn.best_target is None:
        _score_stopping_short(turn, option.route)
    return turn.best is not None and (turn.best.route is not NO_ROUTE or turn.best.door != NO_DOOR)


def _steps_gained(battle: Battle, option: Option) -> int:
    return len(option.route) if option.door == NO_DOOR else int(stride(battle))


def _go(turn: Turn, preview: Unit, option: Option) -> float:
    """Take a preview along a move, and return the worth of what happens to it on the way.

    Any door that the move opens stays open, so the caller must put `battle.board` back.
    """
    action = option.action
    if option.door != NO_DOOR:
        turn.position()  # what it compares with must be worked out while the door is shut
        look_through(turn.battle, option)
    way = action.forecast_way(turn.battle, preview, option)
    action.apply_preview(turn.battle, preview, option)
    preview.action_points -= option.cost
    if option.route:
        preview.position = option.route[-1]
    view = turn.view
    # A sure hit on the way out is no better than the one that it flees from.
    dread = max(0.0, view.weights.caution - view.weights.guard) * view.own_price * way.risk
    return view.value(option, way, True) - dread - (1.0 - way.chance) * view.a_round


def _score_stopping_short(turn: Turn, route: list[int]) -> None:
    preview = turn.unit.clone()
    best = len(route)
    most = 0.0
    for steps in range(1, len(route) + 1):
        preview.position = route[steps - 1]
        gain = turn.position().gain(preview, steps)
        if gain > most and turn.battle.router.seems_free(turn.battle, preview, preview.position):
            best, most = steps, gain
    if best < len(route):
        _score_route(turn, route[:best], turn.unit.action_points, "hold_back", 1)


def score_moves(turn: Turn) -> None:
    """Score moves other than approaches, but only where they may matter: a survey is slow."""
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
    can_rise = board.has_layers and _can_rise(battle, unit)
    has_choice = looks_round or is_shooter or is_shy or can_rise
    has_choice = has_choice or len(battle.encounter.objectives) > 0
    can_attack = turn.worth_of(unit.action_points) > 0.0
    if (can_attack or spare < moves[0].cost) and not has_choice:
        return
    position = turn.position()
    for goal in position.goals:
        _score_way_to_goal(turn, goal.way)
    if position.exposure > 0.0 and position.caution > 0.0:
        route = way_out(
            battle,
            unit,
            turn.foes,
            _STEPS_BACK if is_shy or unit.movement > 0 else 2 * max(1, spare),
        )
        _score_route(turn, route, max(spare, moves[0].cost), "withdraw", 0)
        if is_shy and unit.action_points > max(spare, moves[0].cost):
            _score_route(turn, route, unit.action_points, "withdraw", 0)
    if can_rise and position.exposure + position.aloft > 0.0:
        above = board.at_altitude(unit.position, HIGH)
        route = (
            [] if board.ground(above).blocked else battle.router.to_position(battle, unit, above)
        )
        _score_route(turn, route, max(spare, moves[0].cost), "fly_high", 0)
        if unit.action_points > max(spare, moves[0].cost):
            _score_route(turn, route, unit.action_points, "fly_high", 0)
    has_features = board.has_cover or board.has_heights or board.has_odd_light
    if looks_round or (is_shooter and (has_features or position.exposure > 0.0)):
        for move in moves:
            for option in turn.decision.options_of(move):
                _score_move(turn, option, 0)
    if turn.best is None and turn.best_target is None and position.exposure == 0.0:
        for foe in turn.likeliest(turn.foes):
            cell = foe.position_known_to(unit.side)
            route = battle.router.toward(battle, unit, cell, battle.rules.mechanics.adjacent)
            if not is_shooter or unit.action_points >= view.profile.cheapest_attack > 0:
                _score_route(turn, route, unit.action_points, "advance", 1)


def _can_rise(battle: Battle, unit: Unit) -> bool:
    board = battle.board
    return board.body_at(unit.position).fly > 0 and board.altitude(unit.position) != HIGH


def _score_way_to_goal(turn: Turn, way: list[int]) -> None:
    """Score a route to an objective. Opening a door is worth what the move beyond it would be."""
    battle, unit = turn.battle, turn.unit
    if not is_at_a_door(battle, unit, way):
        _score_route(turn, way, unit.action_points, "objective", 0)
        return
    option = turn.decision.follow(turn.view.profile.moves[0], way, unit.action_points)
    if option is not None:
        board = battle.board
        preview = unit.clone()
        worth = _go(turn, preview, option)
        preview.position = way[min(len(way), int(stride(battle))) - 1]
        turn.consider(option, worth + turn.position().gain(preview, 0))
        battle.board = board


def _spare_points(turn: Turn) -> int:
    """The action points that the unit can spend without losing an attack."""
    points = turn.unit.action_points
    needed = points
    while needed > 0 and turn.worth_of(needed - 1) >= turn.worth_of(points):
        needed -= 1
    return points - needed


def _score_route(turn: Turn, route: list[int], points: int, reason: str, headway: int) -> None:
    """Score each move along a route. `headway` is what each step gains towards a fight."""
    for move in turn.view.profile.moves:
        if route and turn.decision.is_usable(move):
            option = turn.decision.follow(move, route, points)
            if option is not None:
                option.detail = reason if option.door == NO_DOOR else option.detail
                _score_move(turn, option, headway * max(1, _steps_gained(turn.battle, option)))


def _score_move(turn: Turn, option: Option, headway: int) -> None:
    battle = turn.battle
    board = battle.board
    preview = turn.unit.clone()
    worth = _go(turn, preview, option)
    if headway == 0:
        reach = turn.unit.reach()
        before = max(reach, distance_to_nearest(battle, turn.unit, turn.foes))
        headway = min(0, before - max(reach, distance_to_nearest(battle, preview, turn.foes)))
    worth += turn.position().gain(preview, headway)
    target: Unit | None = None
    most = 0.0
    for foe in turn.foes if preview.action_points >= turn.view.profile.cheapest_attack else _NOBODY:
        if turn.can_attack(preview, foe) and turn.prospect(preview, foe) > most:
            target, most = foe, turn.prospect(preview, foe)
    attacks = vec[float]() if target is None else attack_sequence(turn.view, preview, target, None)
    battle.board = board
    if len(attacks) > 0:
        turn.consider_with(option, worth, attacks)
    else:
        turn.consider(option, worth)
