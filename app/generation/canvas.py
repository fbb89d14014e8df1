"""A map of squares or hexes that is being drawn."""

from __future__ import annotations

from itertools import product

from affray.runner.lineup import Document

FLOOR, WALL, CHASM = ".", "#", "_"
BRUSH, RUBBLE, ROUGH, HILL, WATER = "b", "c", "r", "^", "~"
_LEGEND: dict[str, Document] = {
    CHASM: {"blocked": True},
    BRUSH: {"cover": "soft"},
    RUBBLE: {"cover": "medium"},
    ROUGH: {"terrain": "rough"},
    HILL: {"height": 2},
    WATER: {"water": True},
}


class Canvas:
    """On a mirror's canvas, all is drawn twice: as given, and turned half round the centre.

    Half a turn suits hexes as well as squares, provided that the rows are even in number.
    """

    def __init__(self, kind: str, columns: int, rows: int, is_mirror: bool) -> None:
        self.kind = kind
        self.columns = columns
        self.rows = rows
        self.is_mirror = is_mirror
        self.cells = dict.fromkeys(product(range(columns), range(rows)), FLOOR)
        self._lines: dict[str, list[list[int]]] = {}

    def turned(self, x: int, y: int, width: int = 1) -> list[int]:
        """Where the top left cell of a square of that width is, after half a turn."""
        return [self.columns - width - x, self.rows - width - y]

    def fill(self, symbol: str, x: int, y: int, width: int = 1, height: int = 1) -> None:
        for cell in product(range(x, x + width), range(y, y + height)):
            if cell in self.cells:
                self.cells[cell] = symbol
                if self.is_mirror:
                    column, row = self.turned(*cell)
                    self.cells[column, row] = symbol

    def line(self, key: str, x: int, y: int, to_x: int, to_y: int) -> None:
        """Add one of the board's `walls`, `doors` or `windows`, from corner to corner."""
        twin = [*self.turned(to_x, to_y, 0), *self.turned(x, y, 0)]
        for line in [[x, y, to_x, to_y], twin][: 1 + self.is_mirror]:
            if (x, y) != (to_x, to_y) and line not in self._lines.get(key, ()):
                self._lines.setdefault(key, []).append(line)

    def board(self) -> Document:
        used = set(self.cells.values())
        if used == {FLOOR}:
            return {"kind": self.kind, "size": [self.columns, self.rows], **self._lines}
        space = " " if self.kind == "hex" else ""
        rows = (
            space * (y % 2) + space.join(self.cells[x, y] for x in range(self.columns))
            for y in range(self.rows)
        )
        legend = {symbol: ground for symbol, ground in _LEGEND.items() if symbol in used}
        drawn = {"kind": self.kind, "map": "\n".join(rows) + "\n"}
        return drawn | ({"legend": legend} if legend else {}) | self._lines
