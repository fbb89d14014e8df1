"""Where a Tiled map's cells are: in its picture, and on our board."""

from __future__ import annotations

from collections.abc import Callable
from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray

from affray.scenarios.importers.tiled_layers import Shape, TiledMap

Place = tuple[int, int]
_BOX: NDArray[np.float64] = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def _shift(drawn: TiledMap, line: int) -> int:
    return int((line % 2 == 1) == (drawn.staggerindex == "odd"))


def centre_of(drawn: TiledMap, place: Place) -> tuple[float, float]:
    """A cell's centre, in the pixels by which objects are placed."""
    (x, y), width, height = place, drawn.tilewidth, drawn.tileheight
    if drawn.orientation in ("orthogonal", "isometric"):
        across = width if drawn.orientation == "orthogonal" else height
        return (x + 0.5) * across, (y + 0.5) * height
    side = drawn.hexsidelength * (drawn.orientation == "hexagonal")
    if drawn.staggeraxis == "x":
        return x * (width + side) / 2 + width / 2, (y + 0.5 + _shift(drawn, x) / 2) * height
    return (x + 0.5 + _shift(drawn, y) / 2) * width, y * (height + side) / 2 + height / 2


def placing(drawn: TiledMap, corner: Place, size: Place) -> tuple[Callable[[Place], Place], str]:
    """A function from Tiled's places to ours, and its description if they differ."""
    is_turned = drawn.staggeraxis == "x" and drawn.orientation in ("hexagonal", "staggered")
    left, top = corner[::-1] if is_turned else corner
    across = size[1] if is_turned else size[0]
    if drawn.orientation == "hexagonal":
        top -= _shift(drawn, top)  # our first row is never the shifted one

    def place(cell: Place) -> Place:
        x, y = cell[::-1] if is_turned else cell
        if drawn.orientation != "staggered":
            return x - left, y - top
        along, down = 2 * (x - left) + _shift(drawn, y), y - top
        along += _shift(drawn, top)
        return (along + down) // 2, (down - along) // 2 + across

    if drawn.orientation == "staggered":
        return place, "its diamonds are turned an eighth into squares; see `affray check --show`"
    x, y = ("y", "x") if is_turned else ("x", "y")
    ours = ", ".join(
        f"{name} {'-' if by > 0 else '+'} {abs(by)}" if by else name
        for name, by in ((x, left), (y, top))
    )
    return place, "" if ours == "x, y" else f"Tiled's cell [x, y] is [{ours}] here"


def _footprint(drawn: TiledMap, shape: Shape, alignment: str) -> NDArray[np.float64]:
    """The corners of a tile object, from the point that its tileset aligns it by."""
    is_isometric = drawn.orientation == "isometric"
    if alignment == "unspecified":
        alignment = "bottom" if is_isometric else "bottomleft"
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    if not is_isometric:
        return (_BOX - (across, down)) * (shape.width, shape.height)
    # Its picture stands upright, on a diamond as wide as itself.
    side = shape.width * drawn.tileheight / drawn.tilewidth
    right, below = (0.5 - across) * side, (1 - down) * shape.height
    return (_BOX - 1) * side + (below + right, below - right)


def outline_of(drawn: TiledMap, shape: Shape, alignment: str) -> NDArray[np.float64]:
    """A shape's corners, in pixels."""
    box = _BOX
    if shape.ellipse:
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        box = (1 + np.stack([np.cos(angles), np.sin(angles)], 1)) / 2
    corners = (
        _footprint(drawn, shape, alignment) if shape.gid else box * (shape.width, shape.height)
    )
    if shape.polygon or shape.polyline:
        corners = np.array([(each.x, each.y) for each in shape.polygon or shape.polyline])
    turn = radians(shape.rotation)
    turned: NDArray[np.float64] = corners @ [[cos(turn), sin(turn)], [-sin(turn), cos(turn)]]
    turned += (shape.x, shape.y)
    return turned
