"""Converting walls between lines and borders of squares. A line's points are squares' corners."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil, floor

import networkx as nx

from affray.sim.spec.graphs import Border

# Just off the middle, so that a wall through a square's centre leaves it on one side.
_CENTRE = (0.50013, 0.50029)
MOST_CROSSINGS = 1_000_000
TOO_LONG = f"together they are over {MOST_CROSSINGS:,} squares long; draw fewer"


def are_too_long(lines: Iterable[Sequence[float]], columns: int, rows: int) -> bool:
    return (
        sum(
            min(columns, abs(x2 - x1)) + min(rows, abs(y2 - y1))
            for line in lines
            for (x1, y1), (x2, y2) in pairwise(zip(line[::2], line[1::2], strict=True))
        )
        > MOST_CROSSINGS
    )


def borders_along(lines: Iterable[Sequence[float]], columns: int, rows: int) -> set[Border]:
    """The borders whose squares' centres a line separates. A line is x, y, x, y and so on."""
    borders: set[Border] = set()
    for line in lines:
        for (x1, y1), (x2, y2) in pairwise(zip(line[::2], line[1::2], strict=True)):
            x1, x2, y1, y2 = x1 - _CENTRE[0], x2 - _CENTRE[0], y1 - _CENTRE[1], y2 - _CENTRE[1]
            borders |= {((x, y), (x + 1, y)) for x, y in _crossings(x1, y1, x2, y2, columns, rows)}
            borders |= {((x, y), (x, y + 1)) for y, x in _crossings(y1, x1, y2, x2, rows, columns)}
    return borders


def doors_along(lines: Iterable[Sequence[float]], columns: int, rows: int) -> list[set[Border]]:
    """The borders of each door. A line is one door, and so are lines that overlap."""
    overlaps: nx.Graph[Border] = nx.Graph()
    for line in lines:
        nx.add_path(overlaps, borders_along([line], columns, rows))
    return list(nx.connected_components(overlaps))


def _crossings(
    x1: float, y1: float, x2: float, y2: float, columns: int, rows: int
) -> Iterator[tuple[int, int]]:
    for row in range(max(0, ceil(min(y1, y2))), min(rows, ceil(max(y1, y2)))):
        column = floor(x1 + (x2 - x1) * (row - y1) / (y2 - y1))
        if 0 <= column < columns - 1:
            yield column, row


def lines_along(borders: Iterable[Border]) -> list[list[int]]:
    """The fewest straight lines that cover these borders."""
    starts: dict[tuple[int, int, bool], tuple[int, int]] = {}  # by end, and whether it is upright
    for (_, y), corner in sorted(borders):
        is_upright = y == corner[1]
        end = (corner[0] + (not is_upright), corner[1] + is_upright, is_upright)
        starts[end] = starts.pop((*corner, is_upright), corner)
    return sorted([*start, x, y] for (x, y, _), start in starts.items())
