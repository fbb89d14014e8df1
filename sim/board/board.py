"""A board as flat tables. `graphs.flatten` makes one from a networkx graph."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board.cells import (
    AREAS,
    FULL_COVER,
    FULL_LIGHT,
    GRID,
    HEX,
    NO_COVER,
    NO_DOOR,
    STEP,
    UNREACHABLE,
    Cell,
    Ground,
)
from affray.sim.board.sight import Sight

_SKY: Final = 1 << 40  # higher than any ground
_STARTS_TRIED: Final = 50
_MOST_CELLS_KEPT: Final = 4_000_000  # in each cache that holds something for every cell
_MOST_VIEWS: Final = 1_000
_Y_BITS: Final = 16
_Y: Final = 0xFFFF


@final
class Layout:
    """The parts of a board that do not depend on open doors. A door is a list of borders."""

    def __init__(
        self,
        kind: int,
        cells: list[Cell],
        columns: int,
        diagonal: int,
        walls: list[tuple[int, int]],
        doors: list[list[tuple[int, int]]],
    ) -> None:
        self.kind = kind
        self.columns = columns
        self.diagonal = diagonal if kind == GRID else STEP
        self.doors = doors
        # Unboxed, with y in the low bits: distances are the engine's most common question.
        self.places = vec[i64]([cell.x << _Y_BITS | cell.y for cell in cells])
        self.sight = Sight(kind == HEX, columns, len(cells))
        numbers: dict[Ground, int] = {}
        for index, cell in enumerate(cells):
            cell.ground_number = numbers.setdefault(cell.ground, len(numbers))
            self.sight.describe(index, cell.ground.opaque, cell.ground.height)
        self.grounds = list(numbers)
        self.has_heights = any(each.height != cells[0].ground.height for each in self.grounds)
        self.has_cover = any(each.cover != NO_COVER for each in self.grounds)
        self.has_odd_light = any(each.light != FULL_LIGHT for each in self.grounds)
        self.has_thin_walls = len(walls) > 0 or len(doors) > 0
        self.is_all_in_sight = not (self.has_heights or self.has_thin_walls) and not any(
            each.opaque or each.cover == FULL_COVER for each in self.grounds
        )
        for one, other in walls:
            self.sight.add_wall(one, other)
        for door, borders in enumerate(doors):
            for one, other in borders:
                self.sight.add_door(one, other, door)
                cells[one].doors = {**cells[one].doors, other: door}
                cells[other].doors = {**cells[other].doors, one: door}
        self.regions: list[int] = []
        self.pairs: dict[int, tuple[int, int]] = {}
        self.views: dict[int, Board] = {}  # by the doors that are open
        self.shut = Board(self, cells, 0)
        for index in range(len(cells) if self.has_cover and kind != AREAS else 0):
            if cells[index].ground.cover != NO_COVER:
                for near in self.shut.cells_within(index, 1):
                    cells[near].is_by_cover = True


@final
class Board:
    """A layout with some doors open. A board never changes: opening a door gives another.

    A shut door counts as a thin wall, except in the methods that name doors.
    """

    def __init__(self, layout: Layout, cells: list[Cell], opened: int) -> None:
        self.layout = layout
        self.cells = self.positions = cells
        self.opened = opened  # a bit for each door
        self.kind: i64 = layout.kind
        self.columns = layout.columns
        self.diagonal: i64 = layout.diagonal  # the span of a diagonal step
        self.grounds = len(layout.grounds)
        self.has_heights = layout.has_heights
        self.has_cover = layout.has_cover
        self.has_odd_light = layout.has_odd_light
        self.has_thin_walls = layout.has_thin_walls
        self.has_doors = len(layout.doors) > 0
        self._places = layout.places
        self._sight = layout.sight
        self._all_in_sight = layout.is_all_in_sight
        self._is_flat_and_open = layout.kind == AREAS or not (
            self.has_heights or self.has_thin_walls
        )
        self._borders: list[list[int] | None] = [None] * len(cells) if self.kind == AREAS else []
        self._borders_kept = 0
        self._skylines: dict[int, list[int]] = {}
        self._surroundings: dict[int, list[int]] = {}

    def __eq__(self, other: object) -> bool:
        """Boards of one layout are equal, whichever doors are open."""
        return isinstance(other, Board) and other.layout is self.layout

    def __hash__(self) -> int:
        return hash(self.layout)

    def is_open(self, door: int) -> bool:
        return self.opened >> door & 1 == 1

    def shut_door(self, cell: int, onward: int) -> int:
        """The shut door between two cells, or NO_DOOR."""
        door = self.cells[cell].doors.get(onward, NO_DOOR)
        return NO_DOOR if door == NO_DOOR or self.is_open(door) else door

    def beyond_shut_doors(self, cell: int) -> list[int]:
        """The cells that would be a step away, but for a door."""
        return [
            onward
            for onward in sorted(self.cells[cell].doors)
            if self.shut_door(cell, onward) != NO_DOOR
            and not (self.ground(onward).blocked or self.ground(cell).blocked)
        ]

    def ways_from(self, cell: int) -> list[int]:
        """The cells one step away for a unit that opens doors."""
        here = self.cells[cell]
        if not self.has_doors or not here.doors:
            return here.neighbours
        return sorted(here.neighbours + self.beyond_shut_doors(cell))

    def with_open(self, door: int) -> Board:
        layout = self.layout
        opened = self.opened | 1 << door
        if opened == self.opened:
            return self
        if opened not in layout.views:
            if len(layout.views) >= min(_MOST_VIEWS, _MOST_CELLS_KEPT // len(self.cells)):
                layout.views.clear()
            cells = self.cells.copy()
            for one, other in layout.doors[door]:
                is_a_step = not (cells[one].ground.blocked or cells[other].ground.blocked)
                cells[one] = cells[one].also_touching(other, is_a_step)
                cells[other] = cells[other].also_touching(one, is_a_step)
            layout.views[opened] = Board(layout, cells, opened)
        return layout.views[opened]

    def ground(self, cell: i64) -> Ground:
        return self.cells[cell].ground

    def span(self, origin: i64, cell: i64) -> i64:
        """The straight distance between two cells in half cells, whatever stands between."""
        if self.kind == AREAS:
            return self._span_of_areas(origin, cell)
        one = self._places[origin]
        other = self._places[cell]
        across = (one >> _Y_BITS) - (other >> _Y_BITS)
        down = (one & _Y) - (other & _Y)
        across = -across if across < 0 else across
        down = -down if down < 0 else down
        if self.kind == HEX:
            return across + down if across > down else STEP * down
        if across > down:
            return STEP * across + (self.diagonal - STEP) * down
        return STEP * down + (self.diagonal - STEP) * across

    def _span_of_areas(self, origin: i64, cell: i64) -> i64:
        borders = self._borders[origin]
        if borders is not None:
            return STEP * borders[cell]
        borders = self._borders[cell]
        if borders is not None:
            return STEP * borders[origin]
        if self._borders_kept >= _MOST_CELLS_KEPT:
            self._borders = [None] * len(self.cells)
            self._borders_kept = 0
        borders = self._borders[origin] = self.steps_to([origin])
        self._borders_kept += len(borders)
        return STEP * borders[cell]

    def distance(self, origin: i64, cell: i64) -> int:
        """Range in cells or areas. On squares and hexes, a level of height counts as a cell."""
        flat = int(self.span(origin, cell) >> 1)
        return flat if self._is_flat_and_open else self._distance_past(origin, cell, flat)

    def _distance_past(self, origin: i64, cell: i64, flat: int) -> int:
        if (
            flat == 1
            and self.has_thin_walls
            and not self._sight.is_clear(origin, cell, self.opened)
        ):
            flat = 2  # so that no rule takes two with a wall between them to be adjacent
        return max(flat, abs(self.ground(origin).height - self.ground(cell).height))

    def reaches(self, origin: int, cell: int, reach: int) -> bool:
        return self.distance(origin, cell) <= reach and self.sees(origin, cell)

    def sees(self, origin: int, cell: int) -> bool:
        return self._all_in_sight or origin == cell or self._has_a_line(origin, cell)

    def _has_a_line(self, origin: int, cell: int) -> bool:
        if self.has_cover and (
            self.ground(origin).cover == FULL_COVER or self.ground(cell).cover == FULL_COVER
        ):
            return False
        if self.kind == AREAS:
            return self._sees_across_areas(origin, cell)
        return self._sight.is_clear(origin, cell, self.opened)

    def would_reach(self, origin: int, cell: int, reach: int, door: int) -> bool:
        """Whether a cell would be in sight and in reach with one more door open."""
        climb = abs(self.ground(origin).height - self.ground(cell).height)
        distance = max(int(self.span(origin, cell) >> 1), climb)
        return distance <= reach and self._sight.is_clear(origin, cell, self.opened | 1 << door)

    def _sees_across_areas(self, origin: int, cell: int) -> bool:
        """Whether some shortest way between two areas passes through none that blocks the view."""
        eye_level = max(self.ground(origin).height, self.ground(cell).height)
        if origin in self._skylines:
            return self._skylines[origin][cell] <= eye_level
        if cell not in self._skylines:
            if len(self._skylines) * len(self.cells) >= _MOST_CELLS_KEPT:
                self._skylines.clear()
            self._skylines[cell] = self._skyline(cell)
        return self._skylines[cell][origin] <= eye_level

    def _skyline(self, origin: int) -> list[int]:
        """For each area, the height to see over on the lowest of the shortest ways to it."""
        heights = [_SKY] * len(self.cells)
        borders = [UNREACHABLE] * len(self.cells)
        heights[origin] = -_SKY
        borders[origin] = 0
        front = [origin]
        for area in front:
            ground = self.ground(area)
            own = _SKY if ground.opaque or ground.cover == FULL_COVER else ground.height
            height = -_SKY if area == origin else max(heights[area], own)
            for onward in self.cells[area].touching:
                if borders[onward] == UNREACHABLE:
                    borders[onward] = borders[area] + 1
                    front.append(onward)
                if borders[onward] > borders[area]:
                    heights[onward] = min(heights[onward], height)
        return heights

    def cover_from(self, origin: int, cell: int) -> int:
        """The cover of a unit in `cell`: that cell's own, or that of the next one on the line."""
        if origin == cell or not self.has_cover:
            return NO_COVER
        cover = self.ground(cell).cover
        if self.kind != AREAS and self.cells[cell].is_by_cover:
            for screen in self._sight.first_steps(cell, origin):
                if screen != origin:
                    cover = max(cover, self.ground(screen).cover)
        return cover

    def cells_around(self, centre: int, steps: int) -> list[int]:
        """The cells within so many steps of a centre."""
        key = steps * len(self.cells) + centre
        if key not in self._surroundings:
            cells = {centre}
            for _ in range(steps):
                cells |= {onward for cell in cells for onward in self.cells[cell].neighbours}
            self._surroundings[key] = sorted(cells)
        return self._surroundings[key]

    def cells_within(self, centre: i64, distance: i64) -> vec[i64]:
        """The squares or hexes of the box that holds all within a distance, ignoring walls."""
        columns: i64 = self.columns
        rows = len(self.cells) // columns
        column = centre % columns
        row = centre // columns
        found = vec[i64]()
        for y in range(max(0, row - distance), min(rows, row + distance + 1)):
            for x in range(max(0, column - distance), min(columns, column + distance + 1)):
                found = append(found, y * columns + x)
        return found

    def steps_to(self, places: list[int]) -> list[int]:
        """For each cell, the fewest steps to any of these, round walls and through doors."""
        steps = [UNREACHABLE] * len(self.cells)
        front = places.copy()
        for cell in places:
            steps[cell] = 0
        for cell in front:
            for onward in self.ways_from(cell):
                if steps[onward] == UNREACHABLE:
                    steps[onward] = steps[cell] + 1
                    front.append(onward)
        return steps

    def regions(self) -> list[int]:
        """For each cell, the lowest-numbered cell that can be walked to, through doors."""
        if not self.layout.regions:
            regions = self.layout.regions = [-1] * len(self.cells)
            for first in range(len(regions)):
                if regions[first] >= 0:
                    continue
                regions[first] = first
                front = [first]
                for cell in front:
                    for onward in self.ways_from(cell):
                        if regions[onward] < 0:
                            regions[onward] = first
                            front.append(onward)
        return self.layout.regions

    def cells_apart(self, distance: int) -> tuple[int, int]:
        """Two plain cells for a probe, in sight and as near `distance` apart as possible."""
        pairs = self.layout.pairs
        if distance not in pairs:
            pairs[distance] = self.layout.shut._find_cells_apart(distance)
        return pairs[distance]

    def _find_cells_apart(self, distance: int) -> tuple[int, int]:
        floor = [cell for cell in range(len(self.cells)) if not self.ground(cell).blocked]
        ranked: list[tuple[int, int, int, int]] = []
        for start in floor[:: 1 + len(floor) // _STARTS_TRIED]:
            end = start
            for step in range(distance):
                for onward in self.cells[end].neighbours:
                    if self.distance(start, onward) == step + 1 and self.sees(start, onward):
                        end = onward
            oddity = self._oddity(start, end) + self._oddity(end, start)
            ranked.append((distance - self.distance(start, end), oddity, start, end))
        return min(ranked)[2], min(ranked)[3]

    def _oddity(self, origin: int, cell: int) -> int:
        ground = self.ground(cell)
        odd_light = abs(ground.light - FULL_LIGHT)
        return self.cover_from(origin, cell) + odd_light + abs(ground.height) + ground.terrain

    def across(self, origin: i64, cell: i64) -> i64:
        return (self._places[cell] >> _Y_BITS) - (self._places[origin] >> _Y_BITS)

    def down(self, origin: i64, cell: i64) -> i64:
        return (self._places[cell] & _Y) - (self._places[origin] & _Y)

    def off_line(self, start: i64, end: i64, cell: i64) -> i64:
        """A measure of how far `cell` is from the straight line between two others."""
        cross = self.across(start, end) * self.down(start, cell)
        cross -= self.down(start, end) * self.across(start, cell)
        return -cross if cross < 0 else cross
