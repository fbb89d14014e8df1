"""Whether forecasts match what happens when their options are played."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from typing import Any

from affray.conformance.watching import play, require, watching
from affray.conformance.zones import foreseeable
from affray.scenarios.loading import load
from affray.sim.abilities.actions import AbilityAction
from affray.sim.core.decisions import ACTION, EFFECT, Decision, FunctionAgent
from affray.sim.core.options import MOVE, OPPORTUNITY, PASS, Forecast, Option
from affray.sim.core.placement import forget_hidden_foes
from affray.sim.dice.streams import Dice, Key

_MOST_TRIALS = 1200  # of each action
_TRIALS_AT_A_TIME = 12


def _as_forecasts_assume(decision: Decision) -> Option:
    if decision.kind == EFFECT:
        return max(decision.options(), key=lambda option: decision.forecast(option).worth())
    return decision.find(OPPORTUNITY) or decision.options()[0]


def try_out(decision: Decision, option: Option, number: int) -> dict[str, float]:
    """Play an option at once on fresh dice."""
    trial = decision.battle.clone()
    trial.agents = [FunctionAgent("plain", _as_forecasts_assume)] * len(trial.units)
    trial.dice = Dice(Key("trial"), number, trial.encounter.owners)
    forget_hidden_foes(trial, decision.unit.side)
    unit = trial.units[decision.unit.index] = decision.unit.clone()
    unit.action_points -= option.cost
    target = trial.units[option.target]
    own, foe_s = unit.staying_power(), target.staying_power()
    had_fallen = target.has_fallen()
    success = option.action.perform(trial, unit, option)
    trial.rules.settle(trial)
    is_move = option.action.tags & MOVE
    is_foe = option.target >= 0 and target.side != unit.side and not is_move
    lost = own - unit.staying_power()
    return {
        "chance": float(success),
        "harm": foe_s - target.staying_power() if is_foe else 0,
        "finish": float(is_foe and target.has_fallen() and not had_fallen),
        "risk": lost if is_move else max(0, lost),
    }


def _expected(decision: Decision, option: Option, forecast: Forecast) -> dict[str, float]:
    """The figures of `try_out` that a forecast answers for."""
    own = [loss.harm for loss in forecast.losses or [] if loss.unit == decision.unit.index]
    figures = {"chance": forecast.chance, "harm": forecast.harm}
    figures["risk"] = forecast.risk + max(0.0, sum(own))
    action = option.action
    # The chance that an ability's repeats add up to a fall is only a rough estimate.
    if not (isinstance(action, AbilityAction) and action.ability.repeats > 1):
        figures["finish"] = forecast.finish
    return figures


def forecasts_match_frequencies(documents: Iterable[dict[str, Any]]) -> None:
    errors: defaultdict[tuple[str, str], list[float]] = defaultdict(list)

    def inspect(decision: Decision, chosen: Option) -> None:
        has_hidden = any(unit.is_hidden() for unit in decision.battle.units)
        for listed in decision.options() if decision.kind == ACTION else ():
            option = decision.follow_ups(listed)[0]
            tags, tried = option.action.tags, errors[option.name, "chance"]
            if tags & PASS or (tags & MOVE and has_hidden) or len(tried) >= _MOST_TRIALS:
                continue
            forecast = decision.forecast(option)
            is_sure = forecast.chance in (0, 1) and forecast.risk == forecast.harm == 0
            for _ in range(1 if is_sure else _TRIALS_AT_A_TIME):
                found = try_out(decision, option, len(tried))
                for figure, value in _expected(decision, option, forecast).items():
                    errors[option.name, figure].append(found[figure] - value)

    for document in documents:
        play(load(foreseeable(document) | {"max_rounds": 3}).encounter, watching(inspect))
    require(
        any(any(misses) for (_, figure), misses in errors.items() if figure == "harm"),
        "no attack was tried",
    )
    for (name, figure), misses in errors.items():
        # Two observations' worth of slack covers outcomes too rare to have been seen.
        allowed = 4 * sqrt(sum(miss**2 for miss in misses)) + 2
        mean = sum(misses) / max(1, len(misses))
        text = f"in {len(misses)} trials, the {figure} of {name} is {mean:+.3f} off its forecast"
        require(abs(sum(misses)) <= allowed, text)
