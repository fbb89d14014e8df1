"""Boards of squares or hexes, with red's ranks on the left and blue's on the right."""

from __future__ import annotations

from math import ceil
from random import Random

from affray.generation.canvas import CHASM, WALL, WATER, Canvas
from affray.generation.fields import RED, Place
from affray.generation.scenery import Painter
from affray.generation.survey import Vocabulary
from affray.generation.teams import Squad, Team
from affray.runner.lineup import Document

# The columns between the fronts. Where units share cells, a cell is as large as a room.
_BETWEEN = {"contact": (0, 0), "near": (2, 5), "usual": (6, 11), "far": (14, 20)}
_BETWEEN_SHARED = {"contact": (0, 0), "near": (1, 1), "usual": (2, 3), "far": (4, 5)}
_CELLS_A_MOVE = 6


class CellField:
    def __init__(
        self, kind: str, gap: str, footprint: int, is_mirror: bool, terms: Vocabulary, rng: Random
    ) -> None:
        self._is_shared = is_shared = terms.shares_cells
        between = rng.randint(*(_BETWEEN_SHARED if is_shared else _BETWEEN)[gap])
        self._rank = footprint if is_shared else max(2, footprint)  # its depth
        depth = 2 * self._rank + (rng.randint(0, 1) if is_shared else rng.randint(2, 3))
        rows = 2 * ((rng.randint(2, 3) if is_shared else rng.randint(5, 7)) + footprint - 1)
        self._front = depth - 1
        self._canvas = Canvas(kind, 2 * depth + between, rows, is_mirror)
        # How far down each side stands, as a share of the rows that it leaves empty.
        is_square_on = is_mirror or gap == "contact"
        self._leans = [0.5 if is_square_on else rng.uniform(0.15, 0.85) for _ in range(2)]
        self.moves_apart = ceil((between + 1) / (2 if is_shared else _CELLS_A_MOVE))
        painter = Painter(self._canvas, range(depth, depth + between), footprint, terms, rng)
        self.setting = painter.paint()

    def board(self) -> Document:
        return self._canvas.board()

    def starts(self, team: Team, side: int) -> list[Document]:
        squads = team.squads
        has_front = any(not (each.fighter.stands_back or each.arrives) for each in squads)
        behind = self._front - self._rank - (not self._is_shared)
        ranks: dict[int, list[int]] = {}
        for place, squad in enumerate(squads):
            edge = behind if has_front and squad.fighter.stands_back else self._front
            ranks.setdefault(squad.fighter.footprint - 1 if squad.arrives else edge, []).append(
                place
            )
        starts = {}
        for edge, places in ranks.items():
            places = places[1::2][::-1] + places[::2]  # the first in the middle
            heights = [self._height(squads[place]) for place in places]
            spare = self._canvas.rows - sum(heights)
            space = int(not self._is_shared and spare >= len(places))
            top = max(0, round((spare - space * (len(places) - 1)) * self._leans[side]))
            for place, height in zip(places, heights, strict=True):
                top = min(top, self._canvas.rows - height)
                starts[place] = self._start(squads[place], edge, top, height, side)
                top += height + space
        return [starts[place] for place in range(len(squads))]

    def _height(self, squad: Squad) -> int:
        abreast = ceil(squad.size / 4) if self._is_shared else min(squad.size, 2 + squad.size // 2)
        return min(self._canvas.rows, abreast * squad.fighter.footprint)

    def _start(self, squad: Squad, edge: int, top: int, height: int, side: int) -> Document:
        width = squad.fighter.footprint
        if width > 1 or height == 1:
            at = [edge + 1 - width, top]
            return {"at": at if side == RED else self._canvas.turned(at[0], top, width)}
        corners = [(max(0, edge - (not self._is_shared)), top), (edge, top + height - 1)]
        if side == RED:
            return {"zone": [list(each) for each in corners]}
        return {"zone": [self._canvas.turned(*each) for each in reversed(corners)]}

    def _nearest(self, column: float, count: int) -> list[Place]:
        canvas = self._canvas
        free = [cell for cell, each in canvas.cells.items() if each not in (WALL, CHASM, WATER)]
        free.sort(key=lambda cell: 2 * abs(cell[0] - column) + abs(cell[1] - (canvas.rows - 1) / 2))
        return [list(cell) for cell in sorted(free[:count])]

    def middle(self) -> list[Place]:
        columns = self._canvas.columns
        return self._nearest((columns - 1) / 2, 2 if self._is_shared else 4)

    def rear(self, side: int) -> list[Place]:
        return self._nearest(
            0 if side == RED else self._canvas.columns - 1, 2 if self._is_shared else 4
        )
