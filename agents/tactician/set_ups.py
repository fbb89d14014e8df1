"""Scoring set-ups: the actions that are neither aimed attacks nor plain moves."""

from __future__ import annotations

from typing import Any, Final

from affray.agents.evaluation.attacks import attack_sequence
from affray.agents.evaluation.profile import UNTRIED, SetUp
from affray.agents.evaluation.turn import WORTH_DOING, Turn
from affray.sim.core.options import (
    ATTACK,
    CONTROL,
    DEFEND,
    LEAVE,
    MOVE,
    RECOVER,
    SUPPORT,
    Action,
    Option,
    full_forecast,
)
from affray.sim.core.units import NOBODY

_NONE: Final[list[Action[Any]]] = []
_BETTER_THAN_A_PROBE: Final = 1.25  # how much more a set-up may be worth in a real fight
_BACK_IN_THE_FIGHT: Final = 0.1  # rounds of attacks; forecasts see only the next round
_ROUNDS_SUPPRESSION_PAYS: Final = 1.5


def score_set_ups(turn: Turn, is_in_a_fight: bool) -> None:
    """Score set-ups, best case first. Once one pays, the others get no benefit of the doubt."""
    earlier = turn.decision.declared
    declared = [option.action for option in earlier] if earlier else _NONE
    # What lost to an attack at the start of this turn will seldom win later in it.
    has_paid = len(declared) > 0 and declared[-1].tags & (ATTACK | CONTROL) != 0
    stands_its_ground = turn.decision.is_secret and turn.best_target is not None
    # Two who each guard against the other would do so until time ran out.
    must_strike = turn.best is not None and turn.view.impatience() >= 1.0
    for set_up in turn.view.profile.set_ups:
        action = set_up.action
        if must_strike and action.tags & DEFEND and action.cost > 0:
            continue
        if action.cost > turn.unit.action_points or (action.tags & CONTROL and action in declared):
            continue
        if set_up.best_case == UNTRIED:
            is_worth_a_look = turn.is_thorough or not (stands_its_ground and action.tags == MOVE)
        else:
            is_worth_a_look = turn.is_thorough or _is_promising(
                turn, set_up, is_in_a_fight, has_paid
            )
        if is_worth_a_look and turn.decision.is_usable(action):
            score = turn.score
            _score_set_up(turn, action)
            has_paid = has_paid or turn.score > score


def _is_promising(turn: Turn, set_up: SetUp, is_in_a_fight: bool, has_paid: bool) -> bool:
    """Whether a set-up's best case in the probes could beat the best choice so far."""
    unit = turn.unit
    if not (is_in_a_fight or has_paid):
        return set_up.best_case > 0.0 or turn.best is None
    hope = turn.view.weights.set_ups if has_paid else _BETTER_THAN_A_PROBE
    most = hope * set_up.best_case * turn.view.a_round
    return most + turn.worth_of(unit.action_points - set_up.action.cost) > turn.score


def _score_set_up(turn: Turn, action: Action[Any]) -> None:
    view = turn.view
    unit = turn.unit
    if action.tags & LEAVE:
        if unit.health() < view.weights.leave_below:
            turn.consider(turn.decision.options_of(action)[0], turn.score + view.own_price)
        return
    for option in _ways_to_use(turn, action):
        if option.route and action.tags & (SUPPORT | RECOVER):
            _score_walk_to_help(turn, option)
            continue
        left = unit.action_points - option.cost
        is_on_itself = option.target == NOBODY and not action.tags & (MOVE | ATTACK)
        change = _change_in_attacks(turn, option) if is_on_itself else 0.0
        if is_on_itself and view.profile.has_suppression:
            change += _change_in_suppression(turn, option)
        if is_on_itself and change <= 0.0 and _can_wait(turn, action, left):
            continue
        forecast = turn.decision.forecast(option)
        worth = view.value(option, forecast, action.tags & ATTACK != 0) + forecast.chance * change
        if action.tags & CONTROL and view.coming:
            worth *= view.chance_to_be_first(option)
        if action.tags & RECOVER:
            worth += _BACK_IN_THE_FIGHT * view.a_round
        if is_on_itself and worth > WORTH_DOING and _calls_for_recovery(turn, option):
            worth -= _BACK_IN_THE_FIGHT * view.a_round
        if worth > WORTH_DOING:
            stays = (action.tags & DEFEND or action.tags == SUPPORT) and option.cost > 0
            worth += turn.standing[left] if stays else turn.worth_of(left)
        turn.consider(option, worth)


def _score_walk_to_help(turn: Turn, option: Option) -> None:
    """Score a walk to a fallen ally or a dropped weapon by what the unit can then do there."""
    battle, view = turn.battle, turn.view
    purpose = option.action.tags & (SUPPORT | RECOVER)
    bonus = _BACK_IN_THE_FIGHT * view.a_round if purpose == RECOVER else 0.0
    preview = turn.unit.clone()
    preview.position = option.route[-1]
    preview.action_points -= option.cost
    worths: list[float] = []
    for set_up in view.profile.set_ups:
        action = set_up.action
        is_apt = action.tags & purpose and not action.tags & MOVE
        if is_apt and action.cost <= preview.action_points and action.is_available(battle, preview):
            for use in action.options(battle, preview):
                if use.target == option.target:
                    worths.append(view.value(use, full_forecast(battle, preview, use)) + bonus)
    # A weapon is worth a walk of several turns.
    worth = max(worths) if worths else bonus
    if worth > WORTH_DOING:
        turn.consider(option, worth + view.value(option, turn.decision.forecast(option)))


def _calls_for_recovery(turn: Turn, option: Option) -> bool:
    """Whether an option needs undoing, as lying down does. Unpenalised, units bob up and down."""
    preview = turn.unit.clone()
    option.action.apply_preview(turn.battle, preview, option)
    for set_up in turn.view.profile.set_ups:
        action = set_up.action
        if action.tags & RECOVER and action.is_available(turn.battle, preview):
            return not action.is_available(turn.battle, turn.unit)
    return False


def _can_wait(turn: Turn, action: Action[Any], left: int) -> bool:
    """Whether an action can wait for the attacks, which might undo it, as they do hiding."""
    is_free = action.cost == 0 and not action.tags & DEFEND  # the turn may end with the attacks
    is_urgent = is_free or turn.decision.is_secret or action.tags & RECOVER
    return turn.standing[left] > 0.0 and not is_urgent


def _ways_to_use(turn: Turn, action: Action[Any]) -> list[Option]:
    """An action's options. A hindrance is tried only on the dearest foe and the most dangerous."""
    options = turn.decision.options_of(action)
    if len(options) < 2 or not action.tags & CONTROL or options[0].target == NOBODY:
        return options
    dearest = fiercest = options[0]
    most = worst = 0.0
    for option in options:
        foe = turn.battle.units[option.target]
        price = turn.view.price(foe)
        threat = turn.view.encounter_profile.of(foe).offence * (1.0 + WORTH_DOING * price)
        if price > most:
            dearest, most = option, price
        if threat > worst:
            fiercest, worst = option, threat
    return [dearest] if dearest is fiercest else [dearest, fiercest]


def _change_in_suppression(turn: Turn, option: Option) -> float:
    """What it is worth to take up a torch against a troll, or to put it away."""
    battle, unit = turn.battle, turn.unit
    preview = unit.clone()
    option.action.apply_preview(battle, preview, option)
    change = 0.0
    for foe in turn.likeliest(turn.foes)[:1] if turn.best_target is None else [turn.best_target]:
        for suppression in battle.template_of(foe).suppressions:
            attacks = [
                each for each in turn.view.profile.attacks if each.inflicts(suppression.damage_type)
            ]
            before = any(each.is_available(battle, unit) for each in attacks)
            after = any(each.is_available(battle, preview) for each in attacks)
            change += (
                (int(after) - int(before)) * turn.view.price(foe) * suppression.worth(battle, foe)
            )
    return _ROUNDS_SUPPRESSION_PAYS * change


def _change_in_attacks(turn: Turn, option: Option) -> float:
    """What a change to the unit itself does for the rest of this turn."""
    preview = turn.unit.clone()
    preview.action_points -= option.cost
    if preview.action_points < turn.view.profile.cheapest_attack:
        return 0.0
    option.action.apply_preview(turn.battle, preview, option)
    most = 0.0
    for foe in turn.likeliest(turn.foes) if turn.best_target is None else [turn.best_target]:
        attacks = attack_sequence(turn.view, preview, foe, None)
        most = max(most, attacks[preview.action_points] if len(attacks) > 0 else 0.0)
    return most - turn.standing[preview.action_points]
