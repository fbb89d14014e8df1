"""Scoring attacks."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import mypyc_attr

from affray.agents.evaluation.turn import Turn
from affray.agents.evaluation.valuation import Valuation
from affray.sim.core.options import ATTACK, PREPARE, Option, full_forecast
from affray.sim.core.units import Unit

_MOST_PLANNED: Final = 4  # attacks that differ from one to the next


@final
@mypyc_attr(acyclic=True)
class FirstAttack:
    """An attack, and the worth of the turn that begins with it."""

    def __init__(self, option: Option, worth: float) -> None:
        self.option = option
        self.worth = worth


def attack_sequence(
    view: Valuation, striker: Unit, foe: Unit, firsts: list[FirstAttack] | None, depth: int = 1
) -> vec[float]:
    """For each number of the striker's points, the most that attacks on one foe are worth.

    The result is empty if no attack can be made.
    """
    battle = view.battle
    points = striker.action_points
    worths = vec[float]()
    if not striker.may_target(foe):
        return worths
    for action in view.profile.attacks:
        if action.cost > points or not action.is_available(battle, striker):
            continue
        option = action.aim(battle, striker, foe)
        if option is None:
            continue
        forecast = full_forecast(battle, striker, option)
        if forecast.chance == 0.0 and forecast.harm == 0.0:
            continue
        worth = view.value(option, forecast, True)
        cost = option.cost
        if len(worths) == 0:
            worths = vec[float]([0.0] * (points + 1))
        rest = worths
        is_more_to_come = points - cost >= view.profile.cheapest_attack and cost > 0
        if is_more_to_come and not action.is_repeatable and depth < _MOST_PLANNED:
            later = striker.clone()
            later.action_points -= cost
            action.apply_preview(battle, later, option)
            rest = attack_sequence(view, later, foe, None, depth + 1)
        elif not action.is_repeatable:
            rest = vec[float]()
        if len(rest) == 0:
            rest = vec[float]([0.0] * (points + 1))
        for spent in range(cost, points + 1):
            worths[spent] = max(worths[spent], worth + rest[spent - cost])
        if firsts is not None:
            firsts.append(FirstAttack(option, worth + rest[points - cost]))
    return worths


def score_attacks(turn: Turn) -> None:
    unit = turn.unit
    points = unit.action_points
    if points < turn.view.profile.cheapest_attack:
        return
    foes = turn.foes
    if points > 1 and not turn.view.profile.are_attacks_repeatable:
        foes = turn.likeliest([foe for foe in foes if turn.can_attack(unit, foe)])
    firsts: list[FirstAttack] = []
    for foe in foes:
        worths = attack_sequence(turn.view, unit, foe, firsts)
        if len(worths) > 0 and worths[points] > turn.standing[points]:
            turn.standing = worths
            turn.best_target = foe
    for first in firsts:
        if turn.decision.offer(first.option) is not None:
            turn.consider(first.option, first.worth)


def score_last_resorts(turn: Turn) -> None:
    for action in turn.view.profile.last_resorts:
        for foe in turn.likeliest(turn.foes) if turn.decision.is_usable(action) else []:
            option = turn.decision.aim(action, foe)
            if option is not None:
                forecast = turn.decision.forecast(option)
                turn.consider(option, turn.view.value(option, forecast, True))


def await_a_foe(turn: Turn) -> Option | None:
    """An attack prepared against the foe likeliest to come, for want of anything better."""
    ranked = [
        (-round(turn.battle.threat(foe, turn.unit) * turn.view.price(foe), 12), place)
        for place, foe in enumerate(turn.foes)
        if foe.is_fighting() and not foe.is_hidden()
    ]
    for _, place in sorted(ranked):
        option = turn.decision.find(ATTACK | PREPARE, turn.foes[place])
        if option is not None:
            turn.decision.note(option, 0.0, "in case the foe comes")
            return option
    return None
