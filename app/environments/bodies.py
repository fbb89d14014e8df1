"""The keys that observations gain in encounters with bodies, shapes, zones or harmful ground.

Other encounters lack them, so that a model trained on one sees just what it always did.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from affray.agents.learned.columns import LIMIT
from affray.agents.learned.steps import DecisionStep
from affray.agents.learned.unit_rows import position_of
from affray.api.features import FEATURES
from affray.sim.abilities.actions import AbilityAction
from affray.sim.abilities.pointed import PointedAction
from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH, IN_REACH, UNDERGROUND
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import Encounter
from affray.sim.core.options import MOVE, NO_POINT, Option
from affray.sim.core.units import Unit

Table = NDArray[np.float32]


def has_more_to_see(encounter: Encounter) -> bool:
    board = encounter.rules.board
    actions = [action for slot in encounter.slots for action in slot.template.menu]
    is_aimed = any(isinstance(each, PointedAction) for each in actions)
    return board.has_layers or board.has_harm or board.layout.can_change or is_aimed


def bodies_of(choice: DecisionStep | None, units: int) -> Table:
    table = np.zeros((units, len(FEATURES.bodies)), np.float32)
    if choice is not None:
        board = choice.context.battle.board
        for unit in choice.context.battle.units:
            if (position := position_of(choice.context, unit)) >= 0:
                table[unit.index] = body_row(board, position)
    return table


def body_row(board: Board, position: int) -> tuple[float, ...]:
    body = board.body_at(position)
    ways = [speed > 0 for speed in (body.fly, body.climb, body.swim, body.burrow)]
    return body.footprint / 4, *ways, *_place(board, position)


def places_of(choice: DecisionStep | None, rows: int) -> Table:
    table = np.zeros((rows, len(FEATURES.places)), np.float32)
    if choice is not None:
        battle, unit = choice.context.battle, choice.context.unit
        for row, candidate in enumerate(choice.candidates[: choice.shown(rows)]):
            option = candidate.meant()
            end = option.route[-1] if option.route and option.action.tags & MOVE else unit.position
            table[row] = (
                *_place(battle.board, end),
                option.point != NO_POINT,
                *_caught(battle, unit, option),
            )
    return table.clip(-LIMIT, LIMIT)


def zones_of(battle: Battle | None, cells: int) -> Table:
    table = np.zeros((cells, len(FEATURES.zones)), np.float32)
    if battle is not None:
        grounds = [cell.ground for cell in battle.board.cells]
        table[: len(grounds), 1:] = [(each.is_harmful, each.low_ceiling) for each in grounds]
        for zone in battle.zones:
            table[zone.cells, 0] = zone.definition.change is not None
    return table


def _place(board: Board, position: int) -> tuple[bool, ...]:
    altitudes = [board.altitude(position) == each for each in (IN_REACH, HIGH, UNDERGROUND)]
    return *altitudes, board.ground(position).is_harmful


def _caught(battle: Battle, unit: Unit, option: Option) -> tuple[float, float]:
    """The foes and the allies that an ability would affect, as far as is known, in fours."""
    action = option.action
    if option.is_open or not isinstance(action, AbilityAction):
        return 0.0, 0.0
    caught = action.ability.affected(battle, unit, action.aimed(battle, unit, option), option.point)
    sides = [each.side for each in caught if not each.is_hidden_from(unit.side)]
    allies = sides.count(unit.side)
    return (len(sides) - allies) / 4, allies / 4
