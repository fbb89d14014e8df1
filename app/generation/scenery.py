"""Scenery for a map of cells. Whatever blocks a step lies between the two sides' fronts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from affray.generation.canvas import BRUSH, CHASM, FLOOR, HILL, ROUGH, RUBBLE, WALL, WATER, Canvas
from affray.generation.survey import Vocabulary


@dataclass(frozen=True)
class Painter:
    canvas: Canvas
    between: range  # the columns that part the sides
    footprint: int  # of the largest creature
    terms: Vocabulary
    rng: Random

    def paint(self) -> str:
        """Draw a setting that there is room for, and return what it is called."""
        room = len(self.between)
        settings: list[tuple[str, Callable[[], None], float]] = [
            ("on open ground", lambda: None, 1.5),
            ("among cover and rough ground", self._scrub, 3),
            ("on a hillside", self._hills, 1.5 * ("high ground" not in self.terms.idle_ground)),
            ("among pillars", self._pillars, 2 * (room > 0)),
            ("in rooms", self._rooms, 5 * (room > 1)),
            ("in a corridor", self._corridor, 2.5 * (room > 1)),
            ("at a crossing", self._crossing, 2 * (room > 0)),
        ]
        name, draw, _ = self.rng.choices(settings, [weight for *_, weight in settings])[0]
        draw()
        return name

    def _width(self) -> int:
        """Of an opening that everyone fits through."""
        if self.footprint > 1:
            return self.footprint + (self.canvas.kind == "hex")
        return 1 if self.terms.shares_cells else self.rng.choice([1, 1, 2])

    def _scatter(self, symbol: str, share: float, largest: int) -> None:
        """Cover about that share of the floor with patches."""
        canvas, rng = self.canvas, self.rng
        largest = 1 if self.terms.shares_cells else largest
        patch = (1 + canvas.is_mirror) * ((1 + largest) / 2) ** 2
        for _ in range(max(1, round(share * len(canvas.cells) / patch))):
            left, top = rng.choice(list(canvas.cells))
            width, height = rng.randint(1, largest), rng.randint(1, largest)
            for x in range(left, left + width):
                for y in range(top, top + height):
                    if canvas.cells.get((x, y)) == FLOOR:
                        canvas.fill(symbol, x, y)

    def _scrub(self) -> None:
        self._scatter(ROUGH, self.rng.uniform(0.05, 0.2), 4)
        self._scatter(BRUSH, 0.05, 2)
        self._scatter(RUBBLE, 0.04, 1)
        for x in self.between[:: 2 + self.footprint]:
            self.canvas.fill(WALL, x, self.rng.randrange(self.canvas.rows))

    def _hills(self) -> None:
        self._scatter(HILL, 0.25, 6)
        self._scatter(BRUSH, 0.04, 2)

    def _pillars(self) -> None:
        canvas = self.canvas
        step = self._width() + (1 if self.terms.shares_cells else 2)
        last = (canvas.columns - 1) // 2 if canvas.is_mirror else canvas.columns
        for x in self.between[len(self.between) > 2 :: step]:
            # Its twin is in the same column, or too near it for a way between them.
            is_central = canvas.is_mirror and canvas.columns - 1 - 2 * x < step
            for y in range(
                1, (canvas.rows - step) // 2 + 1 if is_central else canvas.rows - 1, step
            ):
                if x <= last:
                    canvas.fill(WALL, x, y)

    def _rooms(self) -> None:
        canvas, rng, between = self.canvas, self.rng, self.between
        inset = rng.randint(0, max(0, len(between) // 2 - self.footprint - 1))
        west, east = between[inset], between[-1 - inset]
        is_grid = canvas.kind == "grid"
        self._wall(west)
        if not canvas.is_mirror and east - west > self.footprint + 1 and rng.random() < 0.7:
            self._wall(east + is_grid)
        if is_grid and east - west > self.footprint + 2 and rng.random() < 0.6:
            length, y = east + 1 - west, canvas.rows // 2
            margin = (length - self._width()) // 2
            canvas.line("walls", west, y, east + 1, y)
            canvas.line("doors", west + margin, y, east + 1 - margin, y)
        self._scatter(RUBBLE, 0.03, 1)

    def _wall(self, x: int) -> None:
        """A wall across the map with one or two ways through. Only squares can have doors."""
        canvas, rng, half = self.canvas, self.rng, self.canvas.rows // 2
        width = min(half, self._width())
        tops = [first + rng.randint(0, half - width) for first in (0, half)]
        tops = sorted(rng.sample(tops, rng.randint(1, 2)))
        for top, bottom in zip([0, *(y + width for y in tops)], [*tops, canvas.rows], strict=True):
            if canvas.kind == "hex":
                canvas.fill(WALL, x, top, 1, bottom - top)
                continue
            canvas.line("walls", x, top, x, bottom)
            if bottom - top > 4 and rng.random() < 0.15:
                canvas.line("windows", x, top + 2, x, top + 3)
        for top in tops:
            if canvas.kind == "grid" and rng.random() < 0.7:
                canvas.line("doors", x, top, x, top + width)

    def _corridor(self) -> None:
        canvas, rng, between = self.canvas, self.rng, self.between
        width = self._width() + (not self.terms.shares_cells and rng.random() < 0.4)
        west, length = between[0], len(between)
        canvas.fill(WALL, west, 0, length, canvas.rows)
        middle, bend = (canvas.rows - width) // 2, (length - width) // 2
        top = middle
        if bend > 0 and rng.random() < 0.5:
            top = rng.randint(0, max(0, middle))
        bottom = canvas.rows - width - top if bend > 0 else top
        canvas.fill(FLOOR, west, top, length - max(0, bend), width)
        canvas.fill(FLOOR, west + bend, top, width * (bend > 0), bottom + width - top)
        canvas.fill(FLOOR, west + max(0, bend), bottom, length - max(0, bend), width)
        if top > 1 and rng.random() < 0.3:
            canvas.fill(FLOOR, west, 0, length, 1)
        is_walled_in = all(
            canvas.cells.get((west, y), WALL) == WALL for y in (top - 1, top + width)
        )
        if canvas.kind == "grid" and is_walled_in and rng.random() < 0.4:
            canvas.line("doors", west, top, west, top + width)

    def _crossing(self) -> None:
        canvas, rng, between = self.canvas, self.rng, self.between
        inset = (len(between) - 1) // 2
        west, length = between[inset], len(between) - 2 * inset
        river = ROUGH if "water" in self.terms.idle_ground else WATER
        canvas.fill(rng.choice([CHASM, river]), west, 0, length, canvas.rows)
        for _ in range(1 if canvas.is_mirror else rng.randint(1, 2)):
            width = self._width()
            canvas.fill(FLOOR, west, rng.randint(0, canvas.rows - width), length, width)
        self._scatter(BRUSH, 0.04, 2)
