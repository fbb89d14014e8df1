"""How the race for each objective stands, as a policy sees it."""

from __future__ import annotations

from math import log
from typing import Final

from librt.vecs import vec

from affray.agents.learned.context import FeatureContext
from affray.agents.learned.pace import pace_of
from affray.sim.core.objectives import Objective
from affray.sim.core.units import Unit

_KINDS: Final = ["hold", "reach", "kill", "protect", "survive"]
# Each column is a sum, in which the deciding side's objectives count for and its foes' against.
OBJECTIVE_COLUMNS: Final = [
    *[f"objective_{kind}" for kind in _KINDS],
    "objective_lead",
    "objective_urgency",
    "objective_urgent_lead",
    "objective_peril",
    "objective_turns",
    "objective_presence",
]
_LEAD: Final = len(_KINDS)
_SLIGHT: Final = 0.1  # rounds


def describe_objectives(context: FeatureContext, row: vec[float], first: int) -> None:
    battle = context.battle
    for objective in battle.encounter.objectives:
        sign = 1.0 if objective.side == context.unit.side else -1.0
        row[first + _KINDS.index(objective.kind)] += sign
        last = objective.deadline if objective.cells else objective.rounds or objective.deadline
        left = float(max(1, (last or battle.encounter.max_rounds) - battle.round + 1))
        turns = _turns_to_go(context, objective, True)
        if objective.kind == "hold":
            needed = turns + float(objective.rounds) * (1.0 - objective.progress(battle))
            lead = log((_turns_to_go(context, objective, False) + 1.0) / (turns + 1.0))
            row[first + _LEAD + 5] += _presence(context, objective) / needed if needed else 0.0
        elif objective.kind == "reach":
            needed = turns
            lead = log(min(left, _rounds_lasted(context, objective, True)) / (turns + 0.5))
        elif objective.kind == "kill":
            needed = _rounds_lasted(context, objective, False)
            lead = log(min(left, _rounds_lasted(context, objective, True)) / needed)
        else:
            needed = min(left, _rounds_lasted(context, objective, False))
            lead = log(_rounds_lasted(context, objective, True) / needed)
        urgency = 1.0 / max(1.0, min(left, needed))
        row[first + _LEAD] += sign * lead
        row[first + _LEAD + 1] += sign * urgency
        row[first + _LEAD + 2] += sign * lead * urgency
        row[first + _LEAD + 3] += _peril(context, objective)
        row[first + _LEAD + 4] += sign * 0.25 * turns


def _is_for(objective: Objective, unit: Unit, is_owner: bool) -> bool:
    return unit.is_fighting() and (unit.side == objective.side) == is_owner


def _rounds_lasted(context: FeatureContext, objective: Objective, is_owner: bool) -> float:
    """How long the owners or their foes would last: those at stake, if any are, or else all."""
    toughness = at_stake = offence = 0.0
    for unit in context.battle.units:
        profile = context.view.encounter_profile.of(unit)
        if _is_for(objective, unit, is_owner):
            own = profile.toughness * unit.staying_power()
            toughness += own
            at_stake += own if unit.index in objective.units else 0.0
        elif unit.is_fighting():
            offence += profile.offence
    # Foes can seldom bring all their attacks to bear on one unit.
    toughness = min(toughness, 2.0 * at_stake) if at_stake > 0.0 else toughness
    return _SLIGHT + toughness / max(1e-6, offence)


def _turns_to_go(context: FeatureContext, objective: Objective, is_owner: bool) -> float:
    """The turns of moving before the nearest unit that it draws is at the objective's place."""
    if not objective.cells:
        return 0.0
    least = 8.0
    for unit in context.battle.units:
        if _is_for(objective, unit, is_owner) and objective.draws(unit):
            steps = objective.distance(context.battle, unit.position_known_to(context.unit.side))
            least = min(least, float(steps) / pace_of(context, unit))
    return least


def _presence(context: FeatureContext, objective: Objective) -> float:
    """The staying power in the place: the deciding side's, up to 1, less its foes'."""
    own = foes = 0.0
    for unit in context.battle.units:
        position = unit.position_known_to(context.unit.side)
        if unit.is_fighting() and objective.distance(context.battle, position) == 0:
            if unit.side == context.unit.side:
                own += 0.3 + unit.staying_power()
            else:
                foes += 0.3 + unit.staying_power()
    return min(1.0, own) - min(1.0, foes)


def _peril(context: FeatureContext, objective: Objective) -> float:
    """The share of its staying power that a foe at stake could lose in a round, less an ally's."""
    battle, side = context.battle, context.unit.side
    peril = 0.0
    for index in objective.units:
        unit = battle.units[index]
        if not unit.is_fighting() or unit.is_hidden_from(side):
            continue
        harm = 0.0
        for other in battle.units:
            if other.side != unit.side and other.is_fighting() and not other.is_hidden_from(side):
                harm += battle.threat(other, unit)
        share = harm / (harm + max(0.02, unit.staying_power()))
        peril += (-2.0 if unit.side == side else 2.0) * share / float(len(objective.units))
    return peril
