"""Scoring a walk to an ally, by what the unit could do for it there."""

from __future__ import annotations

from typing import Any, Final

from affray.agents.evaluation.attacks import NO_ATTACKS
from affray.agents.tactician.moves import gain_of
from affray.agents.tactician.trips import Trip, along, approach
from affray.agents.tactician.turn import Turn
from affray.sim.core.options import HEAL, Action, full_forecast
from affray.sim.core.units import DOWN, Unit
from affray.sim.forecast.nearest import nearest_units

_WORTH_A_WALK: Final = 0.1  # of a round's attacks


def score_walks_to_help(turn: Turn) -> None:
    battle, unit, view = turn.battle, turn.unit, turn.view
    if not (view.profile.moves and turn.decision.is_usable(view.profile.moves[0])):
        return
    best: Unit | None = None
    means: Action[Any] | None = None
    # With an attack to make or just made, the help must be worth more than one.
    is_busy = turn.best_target is not None or turn.has_attacked()
    most = (1.0 if is_busy else _WORTH_A_WALK) * view.a_round
    for action in view.profile.help:
        # The books' own ways to help are worth a walk only for the fallen.
        is_for_anyone = action.tags & HEAL != 0 or action.aiming_range() >= 0
        if not is_for_anyone and view.worth_of_a_life() <= most:
            continue
        if not action.is_available(battle, unit):
            continue
        patients = [
            ally
            for ally in battle.units
            if ally.side == unit.side
            and (ally.status == DOWN or (is_for_anyone and ally.is_fighting()))
            and ally.index != unit.index
        ]
        for ally in nearest_units(battle, unit, patients):
            worth = _worth_at_its_side(turn, action, ally)
            if worth > most:
                best, means, most = ally, action, worth
    if best is not None and means is not None:
        _score_walk(turn, means, best, most)


def _worth_at_its_side(turn: Turn, action: Action[Any], ally: Unit) -> float:
    """What an action would do for an ally that it does not reach from here."""
    battle, unit = turn.battle, turn.unit
    if (action.tags & HEAL and ally.health() == 1.0) or action.aim(battle, unit, ally) is not None:
        return 0.0
    preview = unit.clone()
    preview.position = ally.position
    option = action.aim(battle, preview, ally)
    return (
        0.0 if option is None else turn.view.value(option, full_forecast(battle, preview, option))
    )


def _score_walk(turn: Turn, action: Action[Any], ally: Unit, worth: float) -> None:
    battle, unit, view = turn.battle, turn.unit, turn.view
    board = battle.board
    position = turn.position()
    reach = max(action.aiming_range(), battle.rules.mechanics.adjacent)
    is_own_way = ally.status == DOWN and reach == battle.rules.mechanics.adjacent
    trip: Trip | None = None
    for way in view.profile.ways_to_the_fallen if is_own_way else []:
        trip = approach(view, way, ally) if turn.decision.is_usable(way) else None
    if trip is None:
        route = battle.router.toward(battle, unit, ally.position, reach)
        trip = along(view, unit, view.profile.moves[0], route, unit.action_points, "help")
    if trip is not None:
        end = trip.preview
        gain = gain_of(turn, trip, False)
        if action.cost <= end.action_points and action.aim(battle, end, ally) is not None:
            turn.consider_trip(trip, gain + worth, NO_ATTACKS)
        else:  # on a later turn
            turns = (
                1.0 + max(0, board.distance(end.position, ally.position) - reach) / position.stride
            )
            share = min(1.0, trip.steps / position.stride + (1.0 if turns == 1.0 else 0.0))
            turn.consider_trip(
                trip, gain + view.weights.set_ups * share * worth / turns, NO_ATTACKS
            )
    battle.board = board
