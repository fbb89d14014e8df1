"""Scoring hindrances: actions that lay a foe open or hold it back, without hurting it."""

from __future__ import annotations

from typing import Final

from affray.agents.evaluation.profile import RatedAction
from affray.agents.tactician.turn import WORTH_DOING, Turn
from affray.sim.core.options import (
    Forecast,
    Option,
)

BETTER_THAN_A_PROBE: Final = 1.25  # how much more a set-up may be worth in a real fight
TRIFLING: Final = 0.03  # rounds of attacks
_ON_ANOTHER: Final = 0.7  # of the gain from laying open a foe as dear as the unit's own target
_MOST_WHO_PROFIT: Final = 3


def likeliest_hindrance(turn: Turn, set_up: RatedAction) -> list[Option]:
    """The use that the probes make most promising, if it could beat the best choice so far."""
    battle, unit, view, action = turn.battle, turn.unit, turn.view, set_up.action
    # A probe has two to profit by it.
    hope = BETTER_THAN_A_PROBE * max(1.0, min(_MOST_WHO_PROFIT, battle.fighting[unit.side]) / 2)
    least = turn.score - turn.worth_of(unit.action_points - action.cost)
    least = max(least, TRIFLING * view.a_round) / hope
    found: list[Option] = []
    for foe in turn.foes:
        probe = set_up.hindrances.get(view.encounter_profile.of(foe).number)
        if probe is None:
            continue
        estimate = worth_of_hindering(turn, Option(action, action.cost, foe.index), probe)
        option = action.aim(battle, unit, foe) if estimate > least else None
        if option is not None:
            found, least = [option], estimate
    return found


def worth_of_hindering(turn: Turn, option: Option, forecast: Forecast) -> float:
    """To lay a foe open pays in full only if the side means to attack that foe."""
    view, target = turn.view, turn.best_target
    worth = view.value(option, forecast)
    if target is None or target.index == option.target or forecast.dealt <= 0.0:
        return worth
    foe = turn.battle.units[option.target]
    share = _ON_ANOTHER * min(1.0, view.appeal(foe) / view.appeal(target))
    return worth - (1.0 - share) * view.weights.set_ups * view.price(foe) * forecast.dealt


def dearest_and_fiercest(turn: Turn, options: list[Option]) -> list[Option]:
    """Of a hindrance's options, those on the dearest foe and on the most dangerous."""
    battle, view = turn.battle, turn.view
    dearest = fiercest = options[0]
    most = worst = 0.0
    for option in options:
        foe = battle.units[option.target]
        price = view.price(foe)
        threat = view.encounter_profile.of(foe).offence * (1.0 + WORTH_DOING * price)
        if price > most:
            dearest, most = option, price
        if threat > worst:
            fiercest, worst = option, threat
    return [dearest] if dearest is fiercest else [dearest, fiercest]
