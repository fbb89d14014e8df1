"""Distances and sight among areas, which are worked out on demand."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from affray.sim.board.cells import FULL_COVER, UNREACHABLE, Cell

MOST_CELLS_KEPT: Final = 4_000_000  # in each cache that holds something for every cell
_SKY: Final = 1 << 40  # higher than any ground


@final
class AreaDistances:
    def __init__(self, areas: list[Cell]) -> None:
        self._areas = areas
        self._known: list[list[int] | None] = [None] * len(areas)
        self._kept = 0

    def between(self, origin: i64, area: i64) -> i64:
        """The fewest borders between two areas."""
        borders = self._known[origin]
        if borders is not None:
            return borders[area]
        borders = self._known[area]
        if borders is not None:
            return borders[origin]
        if self._kept >= MOST_CELLS_KEPT:
            self._known = [None] * len(self._areas)
            self._kept = 0
        borders = self._known[origin] = self._count_borders(origin)
        self._kept += len(borders)
        return borders[area]

    def _count_borders(self, origin: int) -> list[int]:
        borders = [UNREACHABLE] * len(self._areas)
        borders[origin] = 0
        front = [origin]
        for area in front:
            for onward in self._areas[area].touching:
                if borders[onward] == UNREACHABLE:
                    borders[onward] = borders[area] + 1
                    front.append(onward)
        return borders


@final
class AreaSight:
    def __init__(self, areas: list[Cell]) -> None:
        self._areas = areas
        self._skylines: dict[int, list[int]] = {}

    def is_clear(self, origin: int, area: int) -> bool:
        """Whether some shortest way between two areas passes through none that blocks the view."""
        eye_level = max(self._areas[origin].ground.height, self._areas[area].ground.height)
        if origin in self._skylines:
            return self._skylines[origin][area] <= eye_level
        if area not in self._skylines:
            if len(self._skylines) * len(self._areas) >= MOST_CELLS_KEPT:
                self._skylines.clear()
            self._skylines[area] = self._skyline(area)
        return self._skylines[area][origin] <= eye_level

    def _skyline(self, origin: int) -> list[int]:
        """For each area, the height to see over on the lowest of the shortest ways to it."""
        heights = [_SKY] * len(self._areas)
        borders = [UNREACHABLE] * len(self._areas)
        heights[origin] = -_SKY
        borders[origin] = 0
        front = [origin]
        for area in front:
            ground = self._areas[area].ground
            own = _SKY if ground.opaque or ground.cover == FULL_COVER else ground.height
            height = -_SKY if area == origin else max(heights[area], own)
            for onward in self._areas[area].touching:
                if borders[onward] == UNREACHABLE:
                    borders[onward] = borders[area] + 1
                    front.append(onward)
                if borders[onward] > borders[area]:
                    heights[onward] = min(heights[onward], height)
        return heights
