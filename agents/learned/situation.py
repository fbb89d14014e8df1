"""The row that describes a decision, the fight as a whole, and the unit that decides."""

from __future__ import annotations

from math import log
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from affray.agents.learned.columns import Columns, flag
from affray.agents.learned.context import FeatureContext
from affray.sim.board.cells import AREAS
from affray.sim.core.decisions import ACTION, DETAIL, EFFECT, REACTION, TARGET
from affray.sim.core.units import Unit
from affray.sim.forecast.nearest import MOST_HEEDED

SITUATION: Final = Columns()
_KINDS: Final = [ACTION, TARGET, REACTION, EFFECT, DETAIL]
_KIND: Final = SITUATION.add(*[f"is_{kind}" for kind in _KINDS])
_IS_SECRET: Final = SITUATION.add("is_secret")
_DECLARED: Final = SITUATION.add("declared")
_IS_AREAS: Final = SITUATION.add("is_areas")
_TIME: Final = SITUATION.add("time")
_FRESHNESS: Final = SITUATION.add("freshness")
_QUIET: Final = SITUATION.add("quiet")
_LEAD: Final = SITUATION.add("offence_lead", "toughness_lead")
_OF_A_SIDE: Final = ("fighting", "health", "due", "pressure", "progress")
_OWN: Final = SITUATION.add(*[f"own_{name}" for name in _OF_A_SIDE])
_FOES: Final = SITUATION.add(*[f"foe_{name}" for name in _OF_A_SIDE])
_STAYING_POWER: Final = SITUATION.add("staying_power")
_PRICE: Final = SITUATION.add("price")
_POTENCY: Final = SITUATION.add("potency")
_POINTS: Final = SITUATION.add("action_points", "reaction_points", "movement")
_REACH: Final = SITUATION.add("reach")
_IS_HIDDEN: Final = SITUATION.add("is_hidden")
_CONDITIONS: Final = SITUATION.add("counters")
_GAP: Final = SITUATION.add("foe_gap", "ally_gap")
_ADJACENT: Final = SITUATION.add("adjacent_foes", "adjacent_allies")
_OBJECTIVE: Final = SITUATION.add("objective_gap")
_ATTACKS: Final = SITUATION.add("attacks")
_EXPOSURE: Final = SITUATION.add("exposure")
_PROSPECT: Final = SITUATION.add("prospect")


def situation_row(context: FeatureContext) -> vec[float]:
    battle = context.battle
    view = context.view
    row = SITUATION.blank()
    set_kind(row, context.decision.kind)
    row[_IS_SECRET] = flag(context.decision.is_secret)
    row[_DECLARED] = 0.25 * float(len(context.decision.declared))
    row[_IS_AREAS] = flag(battle.board.kind == AREAS)
    row[_TIME] = float(battle.round) / float(battle.encounter.max_rounds)
    row[_FRESHNESS] = 1.0 / float(max(1, battle.round))
    row[_QUIET] = 0.25 * float(max(0, battle.round - 1 - battle.last_damage_round))
    row[_LEAD] = log(view.own_offence / view.foe_offence)
    row[_LEAD + 1] = log(view.own_toughness / view.foe_toughness)
    side = context.unit.side
    _describe_side(context, row, True)
    _describe_side(context, row, False)
    for objective in battle.encounter.objectives:
        place = (_OWN if objective.side == side else _FOES) + 4
        row[place] = max(row[place], objective.progress(battle))
    _describe_unit(context, row)
    return row


def set_kind(row: vec[float], kind: str) -> None:
    place: i64 = _KIND
    for each in _KINDS:
        row[place] = flag(kind == each)
        place += 1


def _describe_side(context: FeatureContext, row: vec[float], is_own: bool) -> None:
    side = context.unit.side
    first: i64 = _OWN if is_own else _FOES
    size = 0
    seen: list[Unit] = []  # of the other side
    for each in context.battle.units:
        if (each.side == side) == is_own:
            size += 1
        elif len(seen) < MOST_HEEDED and each.is_fighting() and not each.is_hidden_from(side):
            seen.append(each)
    share = 1.0 / float(max(1, size))  # every foe may have changed sides
    for unit in context.battle.units:
        if (unit.side == side) != is_own or not unit.is_fighting():
            continue
        row[first] += share
        row[first + 1] += share * unit.staying_power()
        row[first + 2] += share * flag(context.due[unit.index])
        if not unit.is_hidden_from(side):
            most = 0.0
            for other in seen:
                most = max(most, context.battle.threat(unit, other))
            row[first + 3] += share * most


def _describe_unit(context: FeatureContext, row: vec[float]) -> None:
    unit = context.unit
    view = context.view
    foes = context.foes
    allies = context.position.allies
    row[_STAYING_POWER] = unit.staying_power()
    row[_PRICE] = view.own_price
    row[_POTENCY] = view.profile.potency
    row[_POINTS] = 0.25 * unit.action_points
    row[_POINTS + 1] = 0.25 * unit.reaction_points
    row[_POINTS + 2] = 0.5 * context.pace * unit.movement
    row[_REACH] = context.pace * unit.reach()
    row[_IS_HIDDEN] = flag(unit.is_hidden())
    row[_CONDITIONS] = 0.25 * unit.counters()
    row[_GAP] = context.gap(unit.position, foes)
    row[_GAP + 1] = context.gap(unit.position, allies)
    row[_ADJACENT] = context.adjacent(unit.position, foes)
    row[_ADJACENT + 1] = context.adjacent(unit.position, allies)
    row[_OBJECTIVE] = context.to_objective(unit.position)
    row[_ATTACKS] = context.attacks_with(unit.action_points)
    row[_EXPOSURE] = context.scale * context.position.exposure
    row[_PROSPECT] = context.scale * context.prospect
