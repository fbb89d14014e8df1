"""What a policy sees of each option, beyond the columns that environments have."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec

from affray.agents.learned.advice import Advice
from affray.agents.learned.choices import Candidate
from affray.agents.learned.columns import Columns, flag
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.pace import is_shooter, pace_of, turns_to_reach
from affray.sim.abilities.actions import AbilityAction
from affray.sim.abilities.concentration import is_concentrating
from affray.sim.board.bodies import HIGH
from affray.sim.core.options import MOVE, NO_POINT, Forecast, Option
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.units import NOBODY, Unit

POLICY_OPTION: Final = Columns()
POLICY_OPTION.add(*OPTION.names)
IS_ADVISED: Final = POLICY_OPTION.add("is_advised")
_SCORE: Final = POLICY_OPTION.add("is_scored", "shortfall")
_LIKENESS: Final = POLICY_OPTION.add("is_advised_action", "is_advised_target", "gap_to_advised")
ADVICE_ENDS: Final = len(POLICY_OPTION.names)
_ABILITY: Final = POLICY_OPTION.add("is_ability", "level", "is_concentration", "ends_concentration")
_SHAPE: Final = POLICY_OPTION.add("is_at_a_point", "is_zone", "foes_caught", "allies_caught")
_LOSSES: Final = POLICY_OPTION.add("area_harm_worth", "friendly_fire_worth", "healing_worth")
_TARGET: Final = POLICY_OPTION.add(
    *[
        f"target_{name}"
        for name in (
            "share_lost",
            "offence",
            "is_shooter",
            "is_disabled",
            "is_concentrating",
            "is_at_stake",
            "reaction_points",
            "adjacent_allies",
        )
    ]
)
_PLACE: Final = POLICY_OPTION.add(
    "ends_flying_high", "ends_in_harm", "adjacent_allies", "turns_to_foe", "turns_from_foe"
)
_OBJECTIVE: Final = POLICY_OPTION.add("objective_entered", "objective_turns_change")
_LEAST_POWER: Final = 0.02


def policy_row(
    context: FeatureContext, advice: Advice, candidate: Candidate, score: float | None
) -> vec[float]:
    """The row of an option, with the adviser's score for it if there is one."""
    option = candidate.option
    row = POLICY_OPTION.extended(candidate.row(context))
    _compare(context, row, option, advice, score)
    action = option.action
    if isinstance(action, AbilityAction):
        ability = action.ability
        row[_ABILITY] = 1.0
        row[_ABILITY + 1] = 0.25 * ability.level * flag(action.is_scarce)
        if ability.concentration is not None:
            row[_ABILITY + 2] = 1.0
            row[_ABILITY + 3] = flag(is_concentrating(context.unit))
        row[_SHAPE] = flag(option.point != NO_POINT)
        row[_SHAPE + 1] = flag(len(ability.zones) > 0)
    _describe_losses(context, row, candidate.forecast)
    if option.target != NOBODY and context.battle.units[option.target].side != context.unit.side:
        _describe_foe(context, row, context.battle.units[option.target], candidate.forecast)
    if option.route and action.tags & MOVE:
        _describe_place(context, row, option.route[-1])
    return row


def _end_of(context: FeatureContext, option: Option) -> int:
    is_a_move = len(option.route) > 0 and option.action.tags & MOVE != 0
    return option.route[-1] if is_a_move else context.unit.position


def _compare(
    context: FeatureContext, row: vec[float], option: Option, advice: Advice, score: float | None
) -> None:
    choice = advice.choice
    row[IS_ADVISED] = flag(option is choice)
    if score is not None:
        row[_SCORE] = 1.0
        shortfall = context.scale * max(0.0, advice.score - score)
        row[_SCORE + 1] = 2.0 * shortfall / (0.25 + shortfall)  # small ones matter most
    row[_LIKENESS] = flag(option.action is choice.action)
    row[_LIKENESS + 1] = flag(option.target != NOBODY and option.target == choice.target)
    end, advised = _end_of(context, option), _end_of(context, choice)
    if end != advised:
        row[_LIKENESS + 2] = 2.0 * context.pace * context.battle.board.distance(end, advised)


def _describe_losses(context: FeatureContext, row: vec[float], forecast: Forecast) -> None:
    losses = forecast.losses
    if losses is None:
        return
    for loss in losses:
        worth = context.scale * context.view.price(context.battle.units[loss.unit]) * loss.harm
        if not loss.is_ally:
            row[_SHAPE + 2] += 0.25
            row[_LOSSES] += 0.5 * worth
        elif loss.harm > 0.0:
            row[_SHAPE + 3] += 0.25
            row[_LOSSES + 1] += 0.5 * worth
        else:
            row[_LOSSES + 2] -= 0.5 * worth


def _describe_foe(context: FeatureContext, row: vec[float], foe: Unit, forecast: Forecast) -> None:
    view = context.view
    row[_TARGET] = min(1.0, forecast.harm / max(_LEAST_POWER, foe.staying_power()))
    row[_TARGET + 1] = min(1.0, view.encounter_profile.of(foe).offence / view.foe_offence)
    row[_TARGET + 5] = flag(view.encounter_profile.objective_weights[foe.index] > 1.0)
    if foe.is_active() and not foe.is_hidden():
        row[_TARGET + 2] = flag(is_shooter(context, foe))
        row[_TARGET + 3] = flag(foe.is_flagged(NO_ACTIONS))
        row[_TARGET + 4] = flag(is_concentrating(foe))
        row[_TARGET + 6] = 0.5 * foe.reaction_points
        row[_TARGET + 7] = 2.0 * context.adjacent(foe.position, context.position.allies)


def _describe_place(context: FeatureContext, row: vec[float], position: int) -> None:
    board = context.battle.board
    row[_PLACE] = flag(board.altitude(position) == HIGH)
    row[_PLACE + 1] = flag(board.ground(position).is_harmful)
    row[_PLACE + 2] = context.adjacent(position, context.position.allies)
    foe = context.nearest(position, context.foes)
    if foe is not None:
        distance = context.distance(position, foe)
        row[_PLACE + 3] = turns_to_reach(context, context.unit, distance)
        row[_PLACE + 4] = turns_to_reach(context, foe, distance)
    for objective in context.battle.encounter.objectives:
        if objective.cells:
            before = objective.distance(context.battle, context.unit.position)
            after = objective.distance(context.battle, position)
            if objective.draws(context.unit):
                row[_OBJECTIVE] = flag(after == 0) - flag(before == 0)
            row[_OBJECTIVE + 1] = float(after - before) / pace_of(context, context.unit)
