"""Trying out a move, or several in a row, on a clone."""

from __future__ import annotations

from typing import Any, final

from mypy_extensions import mypyc_attr

from affray.agents.evaluation.valuation import SPENT_AHEAD, Valuation
from affray.sim.abilities.lasting import score_letting_go
from affray.sim.board.cells import NO_DOOR
from affray.sim.core.decisions import Decision
from affray.sim.core.options import NO_ROUTE, Action, Option
from affray.sim.core.units import Unit
from affray.sim.kit.doors import look_through


@final
@mypyc_attr(acyclic=True)
class Trip:
    """One action, repeated to reach a foe or to follow a route.

    Any door that it opens stays open, so its maker must put `battle.board` back.
    """

    def __init__(self, action: Action[Any], first: Option, unit: Unit) -> None:
        self.action = action
        self.first = first
        self.preview = unit.clone()  # the unit at the end
        self.worth = 0.0  # of what happens on the way
        self.risk = 0.0
        self.chance = 1.0  # that it gets to the end
        self.legs = 0
        self.steps = 0
        self.ends_at_a_door = False  # which it has just opened
        self.foe: Unit | None = None
        self.route = NO_ROUTE

    def take(self, view: Valuation, leg: Option) -> None:
        battle, preview, action = view.battle, self.preview, leg.action
        look_through(battle, leg)
        way = action.forecast_way(battle, preview, leg)
        if leg.route and battle.encounter.has_restrictions:
            score_letting_go(battle, preview, leg.route[-1], way)
        reactions = preview.reaction_points
        action.apply_preview(battle, preview, leg)
        preview.action_points -= leg.cost
        if leg.route:
            if leg.cost == 0 and battle.board.has_doors:  # one may cut a move in two
                preview.movement -= battle.router.cost_along(battle, preview.position, leg.route)
            preview.position = leg.route[-1]
        self.chance *= way.chance
        self.legs += 1
        self.steps += max(1, len(leg.route)) if leg.door == NO_DOOR else 0
        self.ends_at_a_door = leg.door != NO_DOOR
        if preview.reaction_points < reactions:
            self.worth -= SPENT_AHEAD * view.a_reaction()
        self.risk += way.risk
        self.worth += view.value(leg, way, True) - (1.0 - way.chance) * view.a_round

    def can_go_on(self, view: Valuation, reserved: int) -> bool:
        battle, preview, action = view.battle, self.preview, self.action
        board = battle.board
        if action.cost > 0:
            is_able = action.cost <= preview.action_points - reserved
        else:
            is_able = board.has_doors and len(board.positions[preview.position].doors) > 0
        return is_able and action.is_available(battle, preview)

    def next_leg(self, decision: Decision, taken: Option) -> Option | None:
        """What follows a leg that was taken as planned."""
        self.legs -= 1
        if self.legs == 0 or not decision.is_usable(self.action):
            return None
        if self.foe is not None:
            return decision.aim(self.action, self.foe)
        self.route = self.route[len(taken.route) :]
        leg = decision.follow(self.action, self.route, decision.unit.action_points)
        if leg is not None and leg.door == NO_DOOR:
            leg.detail = self.first.detail
        return leg


def approach(view: Valuation, action: Action[Any], foe: Unit) -> Trip | None:
    """An approach, repeated for as long as that leaves the points for an attack."""
    battle = view.battle
    leg = action.aim(battle, view.unit, foe)
    if leg is None:
        return None
    trip = Trip(action, leg, view.unit)
    trip.foe = foe
    while leg is not None:
        trip.take(view, leg)
        goes_on = trip.can_go_on(view, view.profile.cheapest_attack)
        leg = action.aim(battle, trip.preview, foe) if goes_on else None
    return trip


def along(
    view: Valuation, unit: Unit, move: Action[Any], route: list[int], points: int, reason: str
) -> Trip | None:
    """As much of a route as a move, repeated, covers for so many of a unit's action points."""
    battle = view.battle
    reserved = max(0, unit.action_points - points)
    if reserved > 0 and move.cost > 0:
        unit = unit.clone()
        unit.action_points = points
    else:
        reserved = 0
    leg = move.along(battle, unit, route) if route and move.cost <= points else None
    if leg is None:
        return None
    if leg.door == NO_DOOR:
        leg.detail = reason
    trip = Trip(move, leg, unit)
    trip.route = route
    while leg is not None:
        trip.take(view, leg)
        route = route[len(leg.route) :]
        goes_on = len(route) > 0 and trip.can_go_on(view, 0)
        leg = move.along(battle, trip.preview, route) if goes_on else None
    trip.preview.action_points += reserved
    return trip
