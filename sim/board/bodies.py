"""Bodies: how many cells a creature covers, and in what ways it moves.

A *position* is a body at one place and altitude. Each body has a *layer* of positions for each of
its altitudes, numbered on from the board's cells, which are the layer of a one-cell walker. So a
rule that asks the board about two positions gets an answer for the two whole bodies.
"""

from __future__ import annotations

from typing import Final, final

ON_GROUND: Final = 0
IN_REACH: Final = 1  # flying, but low enough to fight hand to hand
HIGH: Final = 2
UNDERGROUND: Final = 3
ALTITUDES: Final = ("ground", "in_reach", "high", "underground")

WAYS_OF_MOVING: Final = ("fly", "climb", "swim", "burrow", "phase")
NO_LAYER: Final = -1


@final
class Body:
    """`speeds` are in any one unit with `walk`: only their ratios to it matter."""

    def __init__(self, footprint: int, walk: int, speeds: dict[str, int]) -> None:
        self.footprint = footprint
        self.walk = walk
        self.fly = speeds.get("fly", 0)
        self.climb = speeds.get("climb", 0)
        self.swim = speeds.get("swim", 0)
        self.burrow = speeds.get("burrow", 0)
        self.phase = speeds.get("phase", 0)
        fastest = max([self.fly, self.climb, self.swim, self.burrow, self.phase])
        self.has_speeds = fastest > 0
        self.pace = walk if walk > 0 else fastest  # the speed that its movement is counted in
        # Set when its layers are added to a board.
        self.number = 0
        self.firsts = [0, NO_LAYER, NO_LAYER, NO_LAYER]  # by altitude: the layer's first position

    def key(self) -> tuple[int, int, int, int, int, int, int]:
        """A value that is equal for bodies that can share layers."""
        walk = self.walk if self.has_speeds else 0
        return self.footprint, walk, self.fly, self.climb, self.swim, self.burrow, self.phase

    def speed(self, way: str) -> int:
        speeds = [self.fly, self.climb, self.swim, self.burrow, self.phase]
        return speeds[WAYS_OF_MOVING.index(way)]

    def altitudes(self) -> list[int]:
        in_air = [IN_REACH, HIGH] if self.fly > 0 else []
        return [ON_GROUND, *in_air, *([UNDERGROUND] if self.burrow > 0 else [])]


@final
class Layer:
    def __init__(self, body: Body, altitude: int, first: int) -> None:
        self.body = body
        self.altitude = altitude
        self.first = first
        self.is_airborne = altitude in (IN_REACH, HIGH)

    def is_level_with(self, other: Layer) -> bool:
        """Whether bodies in the two layers meet, rather than pass over and under each other."""
        return self.altitude == other.altitude or max(self.altitude, other.altitude) == IN_REACH


def outline(is_hex: bool, footprint: int) -> list[tuple[int, int]]:
    """A footprint's cells, across and down from its top left one, in the measure of `Cell.x`.

    On hexes it is as round as it can be: 1, 3, 7, 12 or 19 hexes, and so on.
    """
    if not is_hex:
        return [(x, y) for y in range(footprint) for x in range(footprint)]
    left = (footprint - 1) // 2
    return [
        (2 * q + r, r)
        for r in range(footprint)
        for q in range(-left, footprint - left)
        if 0 <= q + r < footprint
    ]
