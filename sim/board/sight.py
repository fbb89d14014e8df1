"""Lines of sight on squares and hexes, in whole numbers so that every machine agrees."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

_SQUARE: Final = 100
# Where in a square a line may start or end: the centre, or just inside a corner.
_POINTS: Final = ((50, 50), (1, 1), (99, 1), (1, 99), (99, 99))
# What is on a square's borders. A door's bit is the wall's, shifted.
_TO_THE_RIGHT: Final = 1
_BELOW: Final = 2
_DOOR_SHIFT: Final = 2
_FINE: Final = 1000
_MOST_REMEMBERED: Final = 500_009
_MOST_PAST_DOORS: Final = 100_000

_BLOCKED: Final = 0
_CLEAR: Final = 1
_PAST_A_DOOR: Final = 2  # blocked while all doors are shut, and clear once all are open
_ALL_DOORS: Final = -1


@final
class Sight:
    """Lines of sight. A cell blocks a line if it is opaque, or higher than both ends.

    Which doors are open is part of each question, as a bit for each, so battles share one cache.
    """

    def __init__(self, hexes: bool, columns: int, size: int) -> None:
        self._hexes = hexes
        self._columns: i64 = columns
        self._size: i64 = size
        self._opaque = vec[i64]([0] * size)
        self._heights = vec[i64]([0] * size)
        self._borders = vec[i64]([0] * size)  # which of a square's borders have a wall or a door
        self._doors: dict[int, int] = {}  # by `_border_key`
        self._opened = 0  # for the line that is being followed
        self._met_a_door = False
        # Each line that is known, times 4, plus its verdict.
        self._known = vec[i64]([-1] * min(size * size, _MOST_REMEMBERED))
        self._past_doors: dict[tuple[int, int], bool] = {}

    def describe(self, cell: int, opaque: bool, height: int) -> None:
        self._opaque[cell] = 1 if opaque else 0
        self._heights[cell] = height

    def add_wall(self, one: int, other: int) -> None:
        self._borders[min(one, other)] |= self._border(one, other)

    def add_door(self, one: int, other: int, door: int) -> None:
        self._borders[min(one, other)] |= self._border(one, other) << _DOOR_SHIFT
        self._doors[self._border_key(one, other)] = door

    def _border(self, one: i64, other: i64) -> i64:
        is_below = one - other == self._columns or other - one == self._columns
        return i64(_BELOW) if is_below else i64(_TO_THE_RIGHT)

    def _border_key(self, one: i64, other: i64) -> i64:
        return 4 * (one if one < other else other) + self._border(one, other)

    def _is_walled(self, one: i64, other: i64) -> bool:
        borders = self._borders[one if one < other else other]
        if borders == 0:
            return False
        border = self._border(one, other)
        if borders & (border << _DOOR_SHIFT) == 0:
            return borders & border != 0
        self._met_a_door = True
        return self._opened >> self._doors[self._border_key(one, other)] & 1 == 0

    def is_clear(self, one: i64, other: i64, opened: int) -> bool:
        start, end = (one, other) if one < other else (other, one)
        line = start * self._size + end
        place = line if line < _MOST_REMEMBERED else line % _MOST_REMEMBERED
        if self._known[place] >> 2 != line:
            self._known[place] = 4 * line + self._judge(start, end)
        verdict = self._known[place] & 3
        if verdict != _PAST_A_DOOR or opened == 0:
            return verdict == _CLEAR
        return self._is_clear_past_doors(start, end, opened)

    def is_clear_among(self, one: i64, other: i64, opened: int, opaque: vec[i64]) -> bool:
        """Like `is_clear`, with other cells opaque. The answer is not kept."""
        usual, self._opaque = self._opaque, opaque
        is_clear = self._look(min(one, other), max(one, other), opened)
        self._opaque = usual
        return is_clear

    def _judge(self, start: i64, end: i64) -> i64:
        self._met_a_door = False
        if self._look(start, end, 0):
            return _CLEAR
        if self._met_a_door and self._look(start, end, _ALL_DOORS):
            return _PAST_A_DOOR
        return _BLOCKED

    def _is_clear_past_doors(self, start: i64, end: i64, opened: int) -> bool:
        key = (int(start * self._size + end), opened)
        if key not in self._past_doors:
            if len(self._past_doors) >= _MOST_PAST_DOORS:
                self._past_doors.clear()
            self._past_doors[key] = self._look(start, end, opened)
        return self._past_doors[key]

    def _look(self, start: i64, end: i64, opened: int) -> bool:
        self._opened = opened
        return self._hexes_clear(start, end) if self._hexes else self._squares_clear(start, end)

    def first_steps(self, start: i64, end: i64) -> list[int]:
        """The cells beside `start` that the line from its centre to `end`'s passes through.

        A line through a corner, or along an edge, counts as passing through the cells on each side.
        """
        cells: list[int] = []
        if self._hexes:
            cells = [self._hex_on_line(start, end, 1, 1), self._hex_on_line(start, end, 1, -1)]
            return [cell for cell in cells if cell >= 0]
        across = end % self._columns - start % self._columns
        down = end // self._columns - start // self._columns
        sideways = _sign(across)
        onward = _sign(down) * self._columns
        across, down = _abs(across), _abs(down)
        if across >= down:
            cells.append(start + sideways)
        if down >= across:
            cells.append(start + onward)
        if 3 * across >= down and 3 * down >= across:
            cells.append(start + sideways + onward)
        return cells

    def _blocks(self, cell: i64, start: i64, end: i64) -> bool:
        if cell == start or cell == end:
            return False
        if cell < 0 or self._opaque[cell] != 0:
            return True
        height = self._heights[cell]
        return height > self._heights[start] and height > self._heights[end]

    def _squares_clear(self, start: i64, end: i64) -> bool:
        for start_x, start_y in _POINTS:
            for end_x, end_y in _POINTS:
                if self._square_line_clear(start, start_x, start_y, end, end_x, end_y):
                    return True
        return False

    def _square_line_clear(
        self, start: i64, start_x: i64, start_y: i64, end: i64, end_x: i64, end_y: i64
    ) -> bool:
        across = (end % self._columns - start % self._columns) * _SQUARE + end_x - start_x
        down = (end // self._columns - start // self._columns) * _SQUARE + end_y - start_y
        sideways = _sign(across)
        onward = _sign(down) * self._columns
        to_side = _SQUARE - start_x if across > 0 else start_x
        to_row = _SQUARE - start_y if down > 0 else start_y
        across, down = _abs(across), _abs(down)
        cell = start
        while cell != end:
            lead = to_side * down - to_row * across
            # A line through a corner may graze one wall, but not slip between two.
            if lead == 0:
                beyond = cell + sideways + onward
                is_open = self._passes(cell, cell + sideways, beyond, start, end) or self._passes(
                    cell, cell + onward, beyond, start, end
                )
            else:
                is_open = not self._is_walled(cell, cell + (sideways if lead < 0 else onward))
            if not is_open:
                return False
            if lead <= 0:
                cell += sideways
                to_side += _SQUARE
            if lead >= 0:
                cell += onward
                to_row += _SQUARE
            if self._blocks(cell, start, end):
                return False
        return True

    def _passes(self, cell: i64, beside: i64, beyond: i64, start: i64, end: i64) -> bool:
        return not (
            self._blocks(beside, start, end)
            or self._is_walled(cell, beside)
            or self._is_walled(beside, beyond)
        )

    def _hexes_clear(self, start: i64, end: i64) -> bool:
        # A line along a border between hexes is clear if either side of it is.
        return self._hex_line_clear(start, end, 1) or self._hex_line_clear(start, end, -1)

    def _hex_line_clear(self, start: i64, end: i64, nudge: i64) -> bool:
        for step in range(i64(1), self._hex_distance(start, end)):
            if self._blocks(self._hex_on_line(start, end, step, nudge), start, end):
                return False
        return True

    def _axial(self, cell: i64) -> tuple[i64, i64]:
        row = cell // self._columns
        return cell % self._columns - row // 2, row

    def _hex_distance(self, start: i64, end: i64) -> i64:
        start_q, start_r = self._axial(start)
        end_q, end_r = self._axial(end)
        q = end_q - start_q
        r = end_r - start_r
        return (_abs(q) + _abs(r) + _abs(q + r)) // 2

    def _hex_on_line(self, start: i64, end: i64, step: i64, nudge: i64) -> i64:
        """The hex `step` hexes along the line, or -1 if it is off the board."""
        start_q, start_r = self._axial(start)
        end_q, end_r = self._axial(end)
        steps = self._hex_distance(start, end)
        whole = steps * _FINE
        exact_q = (start_q * steps + (end_q - start_q) * step) * _FINE + nudge
        exact_r = (start_r * steps + (end_r - start_r) * step) * _FINE + 2 * nudge
        exact_s = -exact_q - exact_r
        q = (2 * exact_q + whole) // (2 * whole)
        r = (2 * exact_r + whole) // (2 * whole)
        s = (2 * exact_s + whole) // (2 * whole)
        error_q = _abs(q * whole - exact_q)
        error_r = _abs(r * whole - exact_r)
        error_s = _abs(s * whole - exact_s)
        if error_q > error_r and error_q > error_s:
            q = -r - s
        elif error_r > error_s:
            r = -q - s
        column = q + r // 2
        cell = r * self._columns + column
        return cell if 0 <= column < self._columns and 0 <= cell < self._size else i64(-1)


def _sign(number: i64) -> i64:
    return i64(1) if number > 0 else i64(-1) if number < 0 else i64(0)


def _abs(number: i64) -> i64:
    return -number if number < 0 else number
