"""A row for each unit, as the deciding unit's side knows it."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec

from affray.agents.learned.columns import Columns, flag
from affray.agents.learned.context import FeatureContext
from affray.sim.board.cells import FULL_COVER
from affray.sim.core.units import ABSENT, DOWN, FLEEING, NOBODY, Unit

UNIT: Final = Columns()
_ROLE: Final = UNIT.add("is_self", "is_ally", "is_foe")
_STATUS: Final = UNIT.add("is_fighting", "is_fleeing", "is_down", "is_awaited")
_IS_HIDDEN: Final = UNIT.add("is_hidden")
_IS_DUE: Final = UNIT.add("is_due")
_IS_AT_STAKE: Final = UNIT.add("is_at_stake")
_HEALTH: Final = UNIT.add("health", "staying_power")
_PROFILE: Final = UNIT.add("potency", "toughness", "price")
_PLACE: Final = UNIT.add("x", "y", "height", "distance", "is_in_sight", "cover")
_POINTS: Final = UNIT.add("reach", "reaction_points", "counters", "is_grappling")
_THREAT: Final = UNIT.add("threat_to_self", "threat_from_self")


def position_of(context: FeatureContext, unit: Unit) -> int:
    """The position where a unit is known to be, or -1 if it is not on the board."""
    if unit.index == context.unit.index:
        unit = context.unit
    is_there = unit.is_active() or unit.status == DOWN
    return unit.position_known_to(context.unit.side) if is_there else -1


def unit_row(context: FeatureContext, unit: Unit) -> vec[float]:
    battle = context.battle
    me = context.unit
    if unit.index == me.index:
        unit = me  # as it will be, once it has done what it declared
    row = UNIT.blank()
    row[_ROLE + (2 if unit.side != me.side else 0 if unit is me else 1)] = 1.0
    row[_STATUS] = flag(unit.is_fighting())
    row[_STATUS + 1] = flag(unit.status == FLEEING)
    row[_STATUS + 2] = flag(unit.status == DOWN)
    row[_STATUS + 3] = flag(
        unit.status == ABSENT and battle.encounter.slots[unit.index].arrives > battle.round
    )
    cell = position_of(context, unit)
    if cell < 0:
        return row
    encounter_profile = context.view.encounter_profile
    row[_IS_HIDDEN] = flag(unit.is_hidden())
    row[_IS_DUE] = flag(context.due[unit.index])
    row[_IS_AT_STAKE] = flag(encounter_profile.objective_weights[unit.index] > 1.0)
    row[_HEALTH] = unit.health()
    row[_HEALTH + 1] = unit.staying_power()
    row[_PROFILE] = encounter_profile.of(unit).potency
    row[_PROFILE + 1] = 0.1 * encounter_profile.of(unit).toughness
    row[_PROFILE + 2] = context.view.price(unit)
    _locate(context, row, cell)
    if unit.is_hidden_from(me.side):
        return row
    row[_POINTS] = context.pace * unit.reach()
    row[_POINTS + 1] = 0.25 * unit.reaction_points
    row[_POINTS + 2] = 0.25 * unit.counters()
    row[_POINTS + 3] = flag(unit.grappling != NOBODY)
    if unit.side != me.side and unit.is_fighting() and me.is_fighting():
        row[_THREAT] = battle.threat(unit, me)
        row[_THREAT + 1] = battle.threat(me, unit)
    return row


def _locate(context: FeatureContext, row: vec[float], cell: int) -> None:
    board = context.battle.board
    here = context.unit.position
    corner = board.cells[-1]
    row[_PLACE] = float(board.positions[cell].x) / float(max(1, corner.x))
    row[_PLACE + 1] = float(board.positions[cell].y) / float(max(1, corner.y))
    row[_PLACE + 2] = 0.25 * board.ground(cell).height
    row[_PLACE + 3] = context.pace * board.distance(here, cell)
    row[_PLACE + 4] = flag(board.sees(here, cell))
    row[_PLACE + 5] = float(board.cover_from(here, cell)) / FULL_COVER
