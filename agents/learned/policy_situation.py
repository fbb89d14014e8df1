"""What a policy sees of the situation, beyond the columns that environments have."""

from __future__ import annotations

from math import log
from typing import Final

from librt.vecs import vec

from affray.agents.learned.advice import Advice
from affray.agents.learned.columns import Columns, flag
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.pace import is_shooter, pace_of, turns_to_reach
from affray.agents.learned.policy_objectives import OBJECTIVE_COLUMNS, describe_objectives
from affray.agents.learned.situation import SITUATION, situation_row
from affray.sim.abilities.concentration import is_concentrating
from affray.sim.core.options import ATTACK, MOVE, PASS
from affray.sim.core.units import Unit
from affray.sim.forecast.nearest import MOST_HEEDED

POLICY_SITUATION: Final = Columns()
POLICY_SITUATION.add(*SITUATION.names)
ADVISED: Final = POLICY_SITUATION.add("advice_is_pass", "advice_is_attack", "advice_is_move")
_ADVICE_SCORE: Final = POLICY_SITUATION.add("advice_score", "advice_gain")
_LEAD: Final = POLICY_SITUATION.add("strength_lead", "number_lead", "fire_lead", "threat_lead")
_OF_A_SIDE: Final = (
    "count",
    "vigour",
    "fire",
    "in_contact",
    "threat",
    "threat_due",
    "weakest",
    "reactions",
)
_OWN: Final = POLICY_SITUATION.add(*[f"own_{name}" for name in _OF_A_SIDE])
_FOES: Final = POLICY_SITUATION.add(*[f"foe_{name}" for name in _OF_A_SIDE])
_OBJECTIVES: Final = POLICY_SITUATION.add(*OBJECTIVE_COLUMNS)
_DECLARED: Final = POLICY_SITUATION.add("declared_harm")
_UNIT: Final = POLICY_SITUATION.add("is_shooter", "is_concentrating", "is_at_stake", "toughness")
_PACE: Final = POLICY_SITUATION.add("pace_lead", "turns_to_foe", "turns_from_foe")
_SLIGHT: Final = 0.02
_SOME_THREAT: Final = 0.2


def policy_situation(context: FeatureContext, advice: Advice) -> vec[float]:
    battle, unit, view = context.battle, context.unit, context.view
    row = POLICY_SITUATION.extended(situation_row(context))
    tags = advice.choice.action.tags
    row[ADVISED] = flag(tags & PASS != 0)
    row[ADVISED + 1] = flag(tags & ATTACK != 0)
    row[ADVISED + 2] = flag(tags & MOVE != 0)
    row[_ADVICE_SCORE] = 0.5 * context.scale * advice.score
    row[_ADVICE_SCORE + 1] = advice.score
    own = [each for each in battle.units if each.side == unit.side and each.is_fighting()]
    foes = [each for each in battle.units if each.side != unit.side and each.is_fighting()]
    row[_LEAD] = log(view.odds)
    row[_LEAD + 1] = log(float(max(1, len(own))) / float(max(1, len(foes))))
    row[_LEAD + 2] = log(
        (view.own_fire / view.foe_toughness + _SLIGHT)
        / (view.foe_fire / view.own_toughness + _SLIGHT)
    )
    _describe_side(context, row, _OWN, own, foes)
    _describe_side(context, row, _FOES, foes, own)
    row[_LEAD + 3] = log((row[_OWN + 4] + _SOME_THREAT) / (row[_FOES + 4] + _SOME_THREAT))
    describe_objectives(context, row, _OBJECTIVES)
    for declaration in context.decision.coming:
        target = battle.units[declaration.option.target]
        row[_DECLARED] += view.price(target) * declaration.forecast(battle).harm
    row[_UNIT] = flag(is_shooter(context, unit))
    row[_UNIT + 1] = flag(is_concentrating(unit))
    row[_UNIT + 2] = flag(view.encounter_profile.objective_weights[unit.index] > 1.0)
    row[_UNIT + 3] = 0.1 * view.profile.toughness
    foe = context.nearest(unit.position, context.foes)
    if foe is not None:
        row[_PACE] = log(pace_of(context, unit) / pace_of(context, foe))
        distance = context.distance(unit.position, foe)
        row[_PACE + 1] = turns_to_reach(context, unit, distance)
        row[_PACE + 2] = turns_to_reach(context, foe, distance)
    return row


def _describe_side(
    context: FeatureContext, row: vec[float], first: int, units: list[Unit], others: list[Unit]
) -> None:
    battle, view, side = context.battle, context.view, context.unit.side
    seen = [each for each in others if not each.is_hidden_from(side)][:MOST_HEEDED]
    is_own = first == _OWN
    offence = view.own_offence if is_own else view.foe_offence
    row[first] = 0.25 * len(units)
    row[first + 2] = (view.own_fire if is_own else view.foe_fire) / offence
    row[first + 6] = 1.0
    for unit in units:
        row[first + 6] = min(row[first + 6], unit.staying_power())
        share = view.encounter_profile.of(unit).offence / offence
        if unit.is_hidden_from(side):
            row[first + 1] += share
            continue
        row[first + 1] += share * battle.rules.vigour(battle, unit)
        row[first + 7] += 0.5 * share * unit.reaction_points
        most = 0.0
        is_in_contact = False
        for other in seen:
            harm = min(other.staying_power(), battle.threat(unit, other))
            most = max(most, view.price(other) * harm)
            if not is_in_contact:
                is_in_contact = battle.board.distance(unit.position, other.position) <= unit.reach()
        row[first + 3] += share * flag(is_in_contact)
        row[first + 4] += most
        row[first + 5] += most * flag(context.due[unit.index])
