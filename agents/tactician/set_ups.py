"""Scoring set-ups: the actions that are neither aimed attacks nor plain moves."""

from __future__ import annotations

from typing import Any, Final

from librt.vecs import vec

from affray.agents.evaluation.attacks import NO_ATTACKS, attack_sequence
from affray.agents.evaluation.profile import UNTRIED, RatedAction
from affray.agents.evaluation.valuation import SPENT_AHEAD
from affray.agents.tactician.attacks import by_appeal
from affray.agents.tactician.temper import impatience
from affray.agents.tactician.turn import WORTH_DOING, Turn
from affray.sim.board.cells import FULL_LIGHT, NO_COVER
from affray.sim.core.options import (
    ATTACK,
    CONTROL,
    DEFEND,
    LEAVE,
    MOVE,
    PREPARE,
    RECOVER,
    SUPPORT,
    Action,
    Forecast,
    Option,
    full_forecast,
)
from affray.sim.core.units import NOBODY, Unit

_BETTER_THAN_A_PROBE: Final = 1.25  # how much more a set-up may be worth in a real fight
_ON_ANOTHER: Final = 0.7  # of the gain from laying open a foe as dear as the unit's own target
_MOST_WHO_PROFIT: Final = 3
_BACK_IN_THE_FIGHT: Final = 0.1  # rounds of attacks; forecasts see only the next round
_TRIFLING: Final = 0.03  # rounds of attacks
_TRIFLING_IN_A_PROBE: Final = 0.08
_ROUNDS_SUPPRESSION_PAYS: Final = 1.5
_UNKNOWN: Final = 1e9
_NO_USE: Final = -1e9


def score_set_ups(turn: Turn, is_in_a_fight: bool) -> None:
    """Score set-ups, best case first. Once one pays, the others get no benefit of the doubt."""
    decision, view = turn.decision, turn.view
    points = turn.unit.action_points
    set_ups = view.profile.set_ups
    if len(turn.bounds) == 0:
        turn.bounds = vec[float]([_UNKNOWN] * len(set_ups))
    has_paid = turn.last is not None and turn.last.action.tags & (ATTACK | CONTROL) != 0
    stands_its_ground = decision.is_secret and turn.best_target is not None
    best = turn.best
    # A defence is better judged where the move ends.
    moves_first = best is not None and best.action.tags & MOVE != 0 and best.cost == 0
    moves_first = moves_first and turn.attacks is NO_ATTACKS
    for place, set_up in enumerate(set_ups):
        action = set_up.action
        if action.cost > points:
            continue
        if action.tags & LEAVE:
            _score_leaving(turn, action)
            continue
        if not turn.is_thorough:
            if turn.bounds[place] + turn.worth_of(points - action.cost) <= turn.score:
                continue
            if (stands_its_ground and action.tags == MOVE) or (
                moves_first and action.tags & DEFEND
            ):
                continue
            if set_up.best_case != UNTRIED and not _is_promising(
                turn, set_up, is_in_a_fight, has_paid
            ):
                continue
        if not turn.is_thorough and _waits_for_a_move(turn, set_up):
            continue
        if not decision.is_usable(action) or _is_repeated(turn, action):
            continue
        # Two who each guard against the other would do so until time ran out.
        if (
            action.tags & DEFEND
            and action.cost > 0
            and best is not None
            and impatience(view) >= 1.0
        ):
            continue
        score = turn.score
        is_estimated = (
            len(set_up.hindrances) > 0 and set_up.best_case != UNTRIED and not turn.is_thorough
        )
        worth = _score_set_up(
            turn,
            action,
            _likeliest_hindrance(turn, set_up) if is_estimated else _ways_to_use(turn, set_up),
        )
        if turn.score > score:
            has_paid = True
        else:
            turn.bounds[place] = worth


def _waits_for_a_move(turn: Turn, set_up: RatedAction) -> bool:
    """Whether it is a boost for an ally, which the move that the unit has in mind might end."""
    action, trip = set_up.action, turn.trip
    is_a_boost = action.tags == SUPPORT and action.asks_further and set_up.best_case != UNTRIED
    return is_a_boost and trip is not None and turn.best is trip.first


def _is_repeated(turn: Turn, action: Action[Any]) -> bool:
    """Whether a hindrance was declared already this round."""
    for declared in turn.decision.declared:
        if declared.action is action and action.tags & CONTROL:
            return True
    return False


def _score_leaving(turn: Turn, action: Action[Any]) -> None:
    view = turn.view
    if turn.unit.health() < view.weights.leave_below and turn.decision.is_usable(action):
        turn.consider(action.options(turn.battle, turn.unit)[0], turn.score + view.own_price)


def _is_promising(turn: Turn, set_up: RatedAction, is_in_a_fight: bool, has_paid: bool) -> bool:
    """Whether a set-up's best case in the probes could beat the best choice so far."""
    action = set_up.action
    if set_up.best_case < _TRIFLING_IN_A_PROBE and action.tags != PREPARE:
        return False
    if not (is_in_a_fight or has_paid):
        return set_up.best_case > 0.0 or turn.best is None
    hope = turn.view.weights.set_ups if has_paid else _BETTER_THAN_A_PROBE
    most = hope * set_up.best_case * turn.view.a_round
    return most + turn.worth_of(turn.unit.action_points - action.cost) > turn.score


def _likeliest_hindrance(turn: Turn, set_up: RatedAction) -> list[Option]:
    """The use that the probes make most promising, if it could beat the best choice so far."""
    battle, unit, view, action = turn.battle, turn.unit, turn.view, set_up.action
    # A probe has two to profit by it.
    hope = _BETTER_THAN_A_PROBE * max(1.0, min(_MOST_WHO_PROFIT, battle.fighting[unit.side]) / 2)
    least = turn.score - turn.worth_of(unit.action_points - action.cost)
    least = max(least, _TRIFLING * view.a_round) / hope
    found: list[Option] = []
    for foe in turn.foes:
        probe = set_up.hindrances.get(view.encounter_profile.of(foe).number)
        if probe is None:
            continue
        estimate = _worth_of_hindering(turn, Option(action, action.cost, foe.index), probe)
        option = action.aim(battle, unit, foe) if estimate > least else None
        if option is not None:
            found, least = [option], estimate
    return found


def _score_set_up(turn: Turn, action: Action[Any], options: list[Option]) -> float:
    """Return the most that any use of it is worth, or that it might be later in the turn."""
    view = turn.view
    most = _NO_USE
    earlier = _NO_USE
    for option in options:
        left = turn.unit.action_points - option.cost
        if option.route and action.tags & RECOVER:
            _score_walk_to_recover(turn, option)
            most = _UNKNOWN
            continue
        is_on_itself = option.target == NOBODY and not action.tags & (MOVE | ATTACK)
        worth = _worth_on_itself(turn, option) if is_on_itself else _worth_on_another(turn, option)
        most = max(most, worth)
        if option.amount > 0 and worth < earlier and not turn.is_thorough:
            break  # still more of it would be worse again
        earlier = worth
        if worth == _UNKNOWN:
            continue
        if worth > (WORTH_DOING if action.tags & (RECOVER | PREPARE) else _TRIFLING * view.a_round):
            # A change to the unit itself may not be the same after a move, nor the move after it.
            is_own_change = is_on_itself and not action.tags & RECOVER
            stays = (is_own_change or action.tags == SUPPORT) and option.cost > 0
            turn.consider(
                option, worth + (turn.standing.worth(left) if stays else turn.worth_of(left))
            )
        elif worth != _NO_USE:
            turn.consider(option, min(0.0, worth))
    return most


def _worth_of_hindering(turn: Turn, option: Option, forecast: Forecast) -> float:
    """To lay a foe open pays in full only if the side means to attack that foe."""
    view, target = turn.view, turn.best_target
    worth = view.value(option, forecast)
    if target is None or target.index == option.target or forecast.dealt <= 0.0:
        return worth
    foe = turn.battle.units[option.target]
    share = _ON_ANOTHER * min(1.0, view.appeal(foe) / view.appeal(target))
    return worth - (1.0 - share) * view.weights.set_ups * view.price(foe) * forecast.dealt


def _worth_on_another(turn: Turn, option: Option) -> float:
    view, tags = turn.view, option.action.tags
    forecast = turn.decision.forecast(option)
    if tags & CONTROL and option.target != NOBODY:
        first = view.chance_to_be_first(option) if view.coming else 1.0
        return first * _worth_of_hindering(turn, option, forecast)
    worth = view.value(option, forecast, tags & ATTACK != 0)
    return worth + (_BACK_IN_THE_FIGHT * view.a_round if tags & RECOVER else 0.0)


def _worth_on_itself(turn: Turn, option: Option) -> float:
    battle, unit, view, action = turn.battle, turn.unit, turn.view, option.action
    preview = unit.clone()
    preview.action_points -= option.cost
    action.apply_preview(battle, preview, option)
    if _undoes_an_action(turn, preview) or _hides_in_plain_sight(turn, preview):
        return _NO_USE
    change = _change_in_attacks(turn, preview)
    if view.profile.has_suppression:
        change += _change_in_suppression(turn, preview)
    if change <= 0.0 and _can_wait(turn, action, preview.action_points):
        return _UNKNOWN
    forecast = turn.decision.forecast(option)
    worth = view.value(option, forecast) + forecast.chance * change
    if preview.reaction_points < unit.reaction_points:
        worth -= SPENT_AHEAD * view.a_reaction()
    if action.tags & RECOVER:
        worth += _BACK_IN_THE_FIGHT * view.a_round
    if worth > WORTH_DOING:
        worth -= _cost_of_recovery(turn, preview)
    return worth


def _undoes_an_action(turn: Turn, preview: Unit) -> bool:
    """Whether the unit would be as it was before some earlier set-up, with no attack between."""
    if not turn.states:
        return False
    key, unit = preview.state_key(), turn.unit
    if key == unit.state_key() and preview.traits is unit.traits:
        return False
    return any(key == earlier and preview.traits is traits for earlier, traits in turn.states)


def _hides_in_plain_sight(turn: Turn, preview: Unit) -> bool:
    """Some books allow a try at it, but no table would."""
    board = turn.battle.board
    if not preview.is_hidden() or turn.unit.is_hidden():
        return False
    ground = board.ground(preview.position)
    return ground.light >= FULL_LIGHT and any(
        foe.is_fighting()
        and not foe.is_hidden()
        and board.sees(foe.position, preview.position)
        and max(ground.cover, board.cover_from(foe.position, preview.position)) == NO_COVER
        for foe in turn.foes
    )


def _score_walk_to_recover(turn: Turn, option: Option) -> None:
    """Score a walk to a dropped weapon by what the unit can then do there."""
    battle, view = turn.battle, turn.view
    preview = turn.unit.clone()
    preview.position = option.route[-1]
    preview.action_points -= option.cost
    worths: list[float] = []
    for set_up in view.profile.set_ups:
        action = set_up.action
        is_apt = action.tags & RECOVER and not action.tags & MOVE
        if is_apt and action.cost <= preview.action_points and action.is_available(battle, preview):
            for use in action.options(battle, preview):
                worths.append(view.value(use, full_forecast(battle, preview, use)))
    # A weapon is worth a walk of several turns.
    worth = max(worths or [0.0]) + _BACK_IN_THE_FIGHT * view.a_round
    for goal in turn.position().goals if battle.encounter.objectives else []:
        worth += goal.worth(battle, preview.position) - goal.worth(battle, turn.unit.position)
    if worth > WORTH_DOING:
        turn.consider(option, worth + view.value(option, turn.decision.forecast(option)))


def _cost_of_recovery(turn: Turn, preview: Unit) -> float:
    """What it will cost to undo a change, as standing does lying down."""
    battle, view = turn.battle, turn.view
    for set_up in view.profile.set_ups:
        action = set_up.action
        is_needed = action.tags & RECOVER and action.is_available(battle, preview)
        if is_needed and not action.is_available(battle, turn.unit):
            share = float(action.cost) / float(view.profile.points) if action.cost > 0 else 0.5
            return (_BACK_IN_THE_FIGHT + share) * view.a_round
    return 0.0


def _can_wait(turn: Turn, action: Action[Any], left: int) -> bool:
    """Whether an action can wait for the attacks, which might undo it, as they do hiding."""
    is_free = action.cost == 0 and not action.tags & DEFEND  # the turn may end with the attacks
    is_urgent = is_free or turn.decision.is_secret or action.tags & RECOVER
    return turn.worth_of(left) > 0.0 and not is_urgent


def _ways_to_use(turn: Turn, set_up: RatedAction) -> list[Option]:
    """An action's options. A hindrance is tried only on the dearest foe and the most dangerous."""
    battle, unit, view, action = turn.battle, turn.unit, turn.view, set_up.action
    options = action.options(battle, unit)
    if set_up.pays and not (turn.is_thorough or battle.board.positions[unit.position].is_by_cover):
        return [option for option in options if set_up.pays.get(option.detail, True)]
    if len(options) < 2 or not action.tags & CONTROL or options[0].target == NOBODY:
        return options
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


def _likeliest(turn: Turn) -> list[Unit]:
    return by_appeal(turn) if turn.best_target is None else [turn.best_target]


def _change_in_suppression(turn: Turn, preview: Unit) -> float:
    """What it is worth to take up a torch against a troll, or to put it away."""
    battle, unit = turn.battle, turn.unit
    change = 0.0
    for foe in _likeliest(turn)[:1]:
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


def _change_in_attacks(turn: Turn, preview: Unit) -> float:
    """What a change to the unit itself does for the rest of this turn."""
    unit, points = turn.unit, preview.action_points
    if points < turn.view.profile.cheapest_attack:
        return 0.0
    is_the_same = preview.is_like(unit) and preview.traits is unit.traits
    if is_the_same and preview.state_key() == unit.state_key() and not preview.is_hidden():
        return 0.0
    most = 0.0
    for foe in _likeliest(turn):
        most = attack_sequence(turn.view, preview, foe, False).worth(points)
        if most > 0.0:
            break
    return most - turn.standing.worth(points)
