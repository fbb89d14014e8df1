"""Cells and their ground, with the grades and measures that all systems share."""

from __future__ import annotations

from typing import Final, final

GRID: Final = 0
HEX: Final = 1
AREAS: Final = 2

# Grades shared by all systems; each system says what a grade means in its rules.
OPEN: Final = 0
MINOR: Final = 1
ROUGH: Final = 2
SEVERE: Final = 3
EXTREME: Final = 4
DANGEROUS: Final = 5

NO_COVER: Final = 0
SOFT_COVER: Final = 1
MEDIUM_COVER: Final = 2
HEAVY_COVER: Final = 3
FULL_COVER: Final = 4

DARK: Final = 0
LOW_LIGHT: Final = 1
FULL_LIGHT: Final = 2
BLINDING: Final = 3

# Spans are in half cells, so that a diagonal step can count as one and a half.
STEP: Final = 2
UNREACHABLE: Final = 1_000_000
NO_DOOR: Final = -1
_NO_DOORS: Final[dict[int, int]] = {}
_NONE: Final[list[int]] = []


@final
class Ground:
    """A cell's terrain, cover, light and height. Cells that are alike share one."""

    def __init__(
        self,
        blocked: bool = False,
        opaque: bool = False,
        terrain: int = OPEN,
        difficulty: int = 0,
        cover: int = NO_COVER,
        light: int = FULL_LIGHT,
        height: int = 0,
        airless: bool = False,
        water: bool = False,
        capacity: int = 0,
        environment: str = "",
        low_ceiling: bool = False,
    ) -> None:
        self.blocked = blocked
        self.opaque = opaque
        self.terrain = terrain
        self.difficulty = difficulty  # of the terrain's check; 0 leaves it to the system
        self.cover = cover
        self.light = light
        self.height = height
        self.airless = airless
        self.water = water
        self.capacity = capacity  # of people; 0 leaves it to the system
        self.environment = environment
        self.low_ceiling = low_ceiling
        # Routes go round harm, which is dealt by whatever marks the ground with it.
        self.is_harmful = False
        self.harms_fliers = False

    def copy(self) -> Ground:
        twin = Ground(self.blocked, self.opaque, self.terrain, self.difficulty, self.cover)
        twin.light = self.light
        twin.height = self.height
        twin.airless = self.airless
        twin.water = self.water
        twin.capacity = self.capacity
        twin.environment = self.environment
        twin.low_ceiling = self.low_ceiling
        twin.is_harmful = self.is_harmful
        twin.harms_fliers = self.harms_fliers
        return twin

    def key(self) -> object:
        """A value that is equal for grounds that are alike."""
        return (
            (self.blocked, self.opaque, self.terrain, self.difficulty, self.cover, self.light),
            (self.height, self.airless, self.water, self.capacity, self.environment),
            (self.low_ceiling, self.is_harmful, self.harms_fliers),
        )

    def is_solid(self) -> bool:
        """Whether it is a wall. Other blocked ground, such as a chasm, can be flown over."""
        return self.blocked and self.opaque


@final
class Cell:
    """A square, hex or area, or a position in a layer. On hexes `x` counts half columns."""

    def __init__(self, name: str, x: int, y: int, ground: Ground, is_exit: bool) -> None:
        self.name = name
        self.x = x
        self.y = y
        self.ground = ground
        self.ground_number = 0  # among the board's kinds of ground
        self.is_by_cover = False
        self.is_exit = is_exit
        self.neighbours = _NONE  # one step away, at the same altitude
        self.touching = _NONE  # the neighbours, and the blocked cells beside it
        self.crossings = _NONE  # one step away, at another altitude or through something solid
        self.doors = _NO_DOORS  # by the cell beyond: a bit for each door, open or shut, on the way

    def copy(self) -> Cell:
        twin = Cell(self.name, self.x, self.y, self.ground, self.is_exit)
        twin.ground_number = self.ground_number
        twin.is_by_cover = self.is_by_cover
        twin.neighbours = self.neighbours
        twin.touching = self.touching
        twin.crossings = self.crossings
        twin.doors = self.doors
        return twin

    def also_touching(self, other: int, is_a_step: bool) -> Cell:
        twin = self.copy()
        twin.neighbours = sorted([*self.neighbours, other]) if is_a_step else self.neighbours
        twin.touching = sorted([*self.touching, other])
        return twin
