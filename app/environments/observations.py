"""The observation space of some encounters, and observations in it."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from affray.agents.learned.choices import DecisionStep
from affray.agents.learned.columns import LIMIT
from affray.api.features import FEATURES
from affray.environments.bodies import bodies_of, has_more_to_see, places_of, zones_of
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, BLINDING, DANGEROUS, FULL_COVER
from affray.sim.core.encounter import Encounter
from affray.sim.core.options import Option

Observation: TypeAlias = dict[str, NDArray[Any]]
_FEWEST_ROWS = 16
_SPARE_ROWS = 4  # a few actions list an option for each way to take them
_FLOAT, _INT = np.dtype("<f4"), np.dtype("<i4")


def _rows_for(encounter: Encounter, every_cell: bool) -> int:
    board = encounter.rules.board
    longest_menu = max(len(slot.template.menu) for slot in encounter.slots)
    places = len(board.cells) if every_cell or board.kind == AREAS else 0
    return max(_FEWEST_ROWS, longest_menu + _SPARE_ROWS, len(encounter.slots), places)


class ObservationLayout:
    """The sizes of an observation's arrays, large enough for all the encounters."""

    def __init__(self, encounters: Sequence[Encounter], every_cell: bool, has_board: bool) -> None:
        boards = [each.rules.board for each in encounters]
        self.units = max(len(each.slots) for each in encounters)
        self.rows = max(_rows_for(each, every_cell) for each in encounters)
        self.cells = max(len(board.cells) for board in boards)
        self.links = max(
            1, *(len(each.ways_from(n)) for each in boards for n in range(len(each.cells)))
        )
        self._boards = {board: self._tabulate(board) for board in boards} if has_board else {}
        self._has_more = any(map(has_more_to_see, encounters))
        self._fields: list[tuple[str, tuple[int, ...], np.dtype[Any], int]] = []
        self._size = 0
        for name, shape, kind in (
            ("situation", (len(FEATURES.situation),), _FLOAT),
            ("units", (self.units, len(FEATURES.units)), _FLOAT),
            ("options", (self.rows, len(FEATURES.options)), _FLOAT),
            ("targets", (self.rows,), _INT),
            ("action_mask", (self.rows,), np.dtype(np.int8)),
        ):
            self._fields.append((name, shape, kind, self._size))
            self._size += prod(shape) * kind.itemsize

    def space(self) -> spaces.Space[Any]:
        boxes: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(-LIMIT, LIMIT, shape, np.float32)
            for name, shape, kind, _ in self._fields
            if kind == _FLOAT
        }
        boxes["targets"] = spaces.Box(-1, self.units - 1, (self.rows,), np.int32)
        boxes["action_mask"] = spaces.Box(0, 1, (self.rows,), np.int8)
        if self._boards:
            boxes["cells"] = spaces.Box(
                -LIMIT, LIMIT, (self.cells, len(FEATURES.cells)), np.float32
            )
            pointers = {
                "links": (self.cells, self.links),
                "unit_cells": (self.units,),
                "destinations": (self.rows,),
            }
            for name, size in pointers.items():
                boxes[name] = spaces.Box(-1, self.cells - 1, size, np.int32)
        lengths = {"bodies": self.units, "places": self.rows} if self._has_more else {}
        lengths |= {"zones": self.cells} if self._has_more and self._boards else {}
        for name, rows in lengths.items():
            columns = len(getattr(FEATURES, name))
            boxes[name] = spaces.Box(-LIMIT, LIMIT, (rows, columns), np.float32)
        return spaces.Dict(boxes)

    def observe(self, choice: DecisionStep | None) -> Observation:
        """The observation of a decision. It is blank for a player who has been in no fight."""
        content = bytearray(self._size if choice is None else choice.pack(self.units, self.rows))
        seen: Observation = {
            name: np.ndarray(shape, kind, content, start)
            for name, shape, kind, start in self._fields
        }
        if choice is None:
            seen["targets"][:] = -1
        if self._has_more:
            seen |= {
                "bodies": bodies_of(choice, self.units),
                "places": places_of(choice, self.rows),
            }
        return seen | self._board(choice) if self._boards else seen

    def _board(self, choice: DecisionStep | None) -> Observation:
        board = next(iter(self._boards)) if choice is None else choice.context.battle.board
        tables = self._tabulate(board) if board.patches else self._boards[board]
        seen = {name: table.copy() for name, table in tables.items()}
        if self._has_more:
            seen["zones"] = zones_of(None if choice is None else choice.context.battle, self.cells)
        cells, ends = [], []
        if choice is not None:
            cells = choice.unit_cells()
            shown = choice.candidates[: choice.shown(self.rows)]
            ends = [_destination(board, each.meant()) for each in shown]
        return seen | {
            "unit_cells": _padded(cells, self.units),
            "destinations": _padded(ends, self.rows),
        }

    def _tabulate(self, board: Board) -> Observation:
        cells = np.zeros((self.cells, len(FEATURES.cells)), np.float32)
        links = np.full((self.cells, self.links), -1, np.int32)
        corner = board.cells[-1]
        for number, cell in enumerate(board.cells):
            ground = cell.ground
            cells[number] = (
                *(True, ground.blocked, ground.opaque, cell.is_exit, ground.water, ground.airless),
                *(ground.terrain / DANGEROUS, ground.cover / FULL_COVER, ground.light / BLINDING),
                *(ground.height / 4, cell.x / max(1, corner.x), cell.y / max(1, corner.y)),
            )
            ways = board.ways_from(number)
            links[number, : len(ways)] = ways
        return {"cells": cells.clip(-LIMIT, LIMIT), "links": links}


def _destination(board: Board, option: Option) -> int:
    return board.cell_of(option.route[-1]) if option.route else option.point


def _padded(numbers: list[int], size: int) -> NDArray[np.int32]:
    return np.array(numbers + [-1] * (size - len(numbers)), np.int32)
