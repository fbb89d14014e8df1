"""The observation space of some encounters, and observations in it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy import ndarray
from numpy.typing import NDArray

from affray.agents.learned.columns import LIMIT
from affray.agents.learned.steps import DecisionStep
from affray.api.features import FEATURES
from affray.environments.bodies import bodies_of, has_more_to_see, places_of, zones_of
from affray.runner.options import whole_number
from affray.scenarios.loading import Scenario
from affray.scenarios.schema import MOST_AREAS, MOST_CELLS_A_SIDE, MOST_UNITS
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, BLINDING, DANGEROUS, FULL_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import Encounter
from affray.sim.core.options import Option
from affray.sim.spec.errors import InputError

Observation: TypeAlias = dict[str, NDArray[Any]]
_FEWEST_ROWS = 16
_SPARE_ROWS = 4  # a few actions list an option for each way to take them
_FLOAT, _INT = np.dtype("<f4"), np.dtype("<i4")


def _rows_for(encounter: Encounter, every_cell: bool) -> int:
    board = encounter.rules.board
    longest_menu = max(len(slot.template.menu) for slot in encounter.slots)
    places = len(board.cells) if every_cell or board.kind == AREAS else 0
    return max(_FEWEST_ROWS, longest_menu + _SPARE_ROWS, len(encounter.slots), places)


def _links_in(board: Board) -> int:
    return max(1, *(len(board.ways_from(cell)) for cell in range(len(board.cells))))


class Limits(NamedTuple):
    """The sizes of observations, where they are fixed before the scenarios are known."""

    max_units: int = 40
    max_options: int = 32
    max_cells: int = 1024
    max_links: int = 8


_LOWEST = Limits(2, 2, 1, 1)
_HIGHEST = Limits(MOST_UNITS, 10_000, MOST_CELLS_A_SIDE**2, MOST_AREAS)


def limits_from(given: Sequence[int | None], has_board: bool) -> Limits | None:
    """The limits, with defaults for those that are not given, or None if none is."""
    checked = {
        name: whole_number(name, value, getattr(_LOWEST, name), getattr(_HIGHEST, name))
        for name, value in zip(Limits._fields, given, strict=True)
        if value is not None
    }
    for name in ("max_cells", "max_links"):
        if name in checked and not has_board:
            raise InputError(f"{name}: observations have no cells without board=True; add that")
    return Limits(**checked) if checked else None


class ObservationLayout:
    """The sizes of an observation's arrays: the `limits`, or else enough for all the encounters."""

    def __init__(
        self,
        encounters: Sequence[Encounter],
        every_cell: bool,
        has_board: bool,
        limits: Limits | None = None,
    ) -> None:
        boards = [each.rules.board for each in encounters]
        self.units, self.rows, self.cells, self.links = limits or (
            max(len(each.slots) for each in encounters),
            max(_rows_for(each, every_cell) for each in encounters),
            max(len(board.cells) for board in boards),
            max(map(_links_in, boards)),
        )
        self.has_board = has_board
        self._has_more = limits is not None or any(map(has_more_to_see, encounters))
        self.has_extras = has_board or self._has_more
        self._boards: dict[Board, Observation] = {}
        self._blank = self._tabulate(None if limits else boards[0]) if has_board else {}
        self._fields: list[tuple[str, tuple[int, ...], np.dtype[Any], int]] = []
        self.size = 0  # of the arrays that `DecisionStep.pack` writes, in bytes
        for name, shape, kind in (
            ("situation", (len(FEATURES.situation),), _FLOAT),
            ("units", (self.units, len(FEATURES.units)), _FLOAT),
            ("options", (self.rows, len(FEATURES.options)), _FLOAT),
            ("targets", (self.rows,), _INT),
            ("action_mask", (self.rows,), np.dtype(np.int8)),
        ):
            self._fields.append((name, shape, kind, self.size))
            self.size += prod(shape) * kind.itemsize

    def __deepcopy__(self, memo: object) -> ObservationLayout:
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_boards": {}}

    def renewed(self) -> ObservationLayout:
        """The same layout, which keeps no earlier board alive."""
        return copy(self)

    def check(self, scenario: Scenario) -> None:
        for encounter in scenario.encounters:
            board = encounter.rules.board
            needs = [("units", "units, with any that may be summoned", len(encounter.slots))]
            if self.has_board:
                needs += [("cells", "cells", len(board.cells))]
                needs += [("links", "ways out of one cell", _links_in(board))]
            for name, words, count in needs:
                if count > (most := getattr(self, name)):
                    raise InputError(
                        f"{scenario.source}: it has {count:,} {words}, and observations have room "
                        f"for {most:,}; make the environment with max_{name}={count} or more"
                    )

    def record(self) -> np.dtype[Any]:
        """A structured type for one observation, which starts with the packed arrays."""
        fields = {name: ((kind, shape), start) for name, shape, kind, start in self._fields}
        end = self.size + -self.size % _FLOAT.itemsize
        for name, array in self.extras(None).items():
            fields[name] = (array.dtype, array.shape), end
            end += array.nbytes
        formats, offsets = zip(*fields.values(), strict=True)
        parts = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": end}
        return np.dtype(parts)  # type: ignore[call-overload,no-any-return]

    def space(self) -> spaces.Space[Any]:
        boxes: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(-LIMIT, LIMIT, shape, np.float32)
            for name, shape, kind, _ in self._fields
            if kind == _FLOAT
        }
        boxes["targets"] = spaces.Box(-1, self.units - 1, (self.rows,), np.int32)
        boxes["action_mask"] = spaces.Box(0, 1, (self.rows,), np.int8)
        if self.has_board:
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
        lengths |= {"zones": self.cells} if self._has_more and self.has_board else {}
        for name, rows in lengths.items():
            columns = len(getattr(FEATURES, name))
            boxes[name] = spaces.Box(-LIMIT, LIMIT, (rows, columns), np.float32)
        return spaces.Dict(boxes)

    def observe(self, choice: DecisionStep | None) -> Observation:
        """The observation of a decision. It is blank for a player who has been in no fight."""
        if choice is None:
            seen = self.unpack(bytes(self.size))
            seen["targets"][:] = -1
        else:
            seen = self.unpack(choice.pack(self.units, self.rows))
        return seen | self.extras(choice) if self.has_extras else seen

    def unpack(self, packed: bytes) -> Observation:
        content = bytearray(packed)
        seen: Observation = {}
        for name, shape, kind, start in self._fields:
            seen[name] = ndarray(shape, kind, content, start)
        return seen

    def extras(self, choice: DecisionStep | None) -> Observation:
        """The arrays that only some environments have."""
        seen: Observation = {}
        if self._has_more:
            seen = {"bodies": bodies_of(choice, self.units), "places": places_of(choice, self.rows)}
        return seen | self._board(choice) if self.has_board else seen

    def tables_of(self, battle: Battle) -> Observation:
        """A battle's `cells` and `links`, which the caller must not change."""
        if battle.board.patches:
            return self._tabulate(battle.board)
        board = battle.rules.board
        if board not in self._boards:
            self._boards[board] = self._tabulate(board)
        return self._boards[board]

    def _board(self, choice: DecisionStep | None) -> Observation:
        tables = self._blank if choice is None else self.tables_of(choice.context.battle)
        seen = {name: table.copy() for name, table in tables.items()}
        if self._has_more:
            seen["zones"] = zones_of(None if choice is None else choice.context.battle, self.cells)
        cells, ends = [], []
        if choice is not None:
            cells = choice.unit_cells()
            shown = choice.candidates[: choice.shown(self.rows)]
            ends = [_destination(choice.context.battle.board, each.meant()) for each in shown]
        return seen | {
            "unit_cells": _padded(cells, self.units),
            "destinations": _padded(ends, self.rows),
        }

    def _tabulate(self, board: Board | None) -> Observation:
        cells = np.zeros((self.cells, len(FEATURES.cells)), np.float32)
        links = np.full((self.cells, self.links), -1, np.int32)
        if board is None:
            return {"cells": cells, "links": links}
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
