"""Universal VTT maps: lines, portals and lights, in squares from the whole drawing's corner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import product
from math import ceil, dist
from typing import Annotated, Any

from pydantic import Field

from affray.scenarios import schema
from affray.scenarios.boards import build_graph
from affray.scenarios.importers.notes import ForeignModel, Found
from affray.scenarios.problems import Problem, refuse_key
from affray.scenarios.walls import TOO_LONG, are_too_long, borders_along, lines_along
from affray.sim.spec.graphs import Border, flatten

_MOST_POINTS = 200_000
_MOST_LIT = 2_000_000  # squares in reach of each light, added up
_DOOR_SNAP = 0.8  # in squares
_BRIGHT, _DIM = 0.6, 0.2
_SYMBOLS = {"full": ".", "low": "l", "dark": "d"}


class Point(ForeignModel):
    x: Annotated[float, Field(ge=-1e6, le=1e6)]
    y: Annotated[float, Field(ge=-1e6, le=1e6)]


class Resolution(ForeignModel):
    map_origin: Point = Point.model_construct(x=0, y=0)
    map_size: Point


class Portal(ForeignModel):
    bounds: list[Point] = Field(min_length=2)
    closed: bool = True  # in Dungeondraft, "Block Light". Foundry makes a window of any other
    freestanding: bool = False  # not set in a wall


class Light(ForeignModel):
    position: Point
    range: Annotated[float, Field(ge=0, le=1e6)] = 0
    intensity: float = 1
    shadows: bool = True


class Environment(ForeignModel):
    ambient_light: Annotated[str, Field(pattern=r"^#?([0-9a-fA-F]{2}){3,4}$|^$")] | None = None


class UvttMap(ForeignModel):
    resolution: Resolution
    line_of_sight: list[list[Point]] | None = None
    objects_line_of_sight: list[list[Point]] | None = None
    portals: list[Portal] | None = None
    lights: list[Light] | None = None
    environment: Environment | None = None


def board_of(content: object, source: str) -> Found:
    drawn: UvttMap = UvttMap.of(content, source)
    origin, size = drawn.resolution.map_origin, drawn.resolution.map_size
    columns, rows = ceil(size.x - 0.01), ceil(size.y - 0.01)
    if not 1 <= min(columns, rows) <= max(columns, rows) <= schema.MOST_CELLS_A_SIDE:
        text = f"it is {columns} x {rows}; export 1 to {schema.MOST_CELLS_A_SIDE} squares each way"
        raise refuse_key(source, "resolution.map_size", text)
    objects, portals = drawn.objects_line_of_sight or [], drawn.portals or []
    outlines = [*(drawn.line_of_sight or []), *objects]
    if sum(map(len, outlines)) + len(portals) > _MOST_POINTS:
        raise refuse_key(source, "line_of_sight", f"it has over {_MOST_POINTS:,} points")

    def line_of(points: list[Point]) -> list[float]:
        return [part for each in points for part in (each.x - origin.x, each.y - origin.y)]

    def crossed(points: list[Point]) -> set[Border]:
        return borders_along([line_of(points)], columns, rows)

    if are_too_long(map(line_of, outlines + [each.bounds for each in portals]), columns, rows):
        raise refuse_key(source, "line_of_sight", TOO_LONG)

    counts: Counter[str] = Counter()
    walls: set[Border] = set()
    for outline in outlines:
        walls |= (borders := crossed(outline))
        counts[
            "walls or objects are off the map, on its rim, or too small to part two squares"
        ] += not borders
    doors: list[list[float]] = []
    doorways: set[Border] = set()
    windows: set[Border] = set()
    for portal in portals:
        ends = portal.bounds[0], portal.bounds[-1]
        middle = (ends[0].x + ends[1].x) / 2 - origin.x, (ends[0].y + ends[1].y) / 2 - origin.y
        borders = crossed(portal.bounds)
        if not borders and (portal.closed or not portal.freestanding):
            borders = _nearest_wall(middle, walls)
        (doorways if portal.closed else windows).update(borders)
        if portal.closed and borders:
            # A line is one door, so one that slants is not cut into its upright and level parts.
            straight = lines_along(borders)
            doors.append([*straight[0]] if len(straight) == 1 else line_of(portal.bounds))
        what = (
            "closed doors can be opened by anyone"
            if portal.closed
            else "portals let light through, and are read as windows; "
            "list any that is a doorway in open_doors"
        )
        counts[what if borders else "doors or windows are off the map, or in no wall"] += 1
    walls -= doorways | windows
    solid = _enclosed(walls)
    walls = {border for border in walls if not solid.intersection(border)}
    board: dict[str, Any] = {"kind": "grid", "size": [columns, rows]}
    board |= {"walls": lines_along(walls), "doors": sorted(doors)}
    board["windows"] = lines_along(windows - doorways)
    board |= _drawing(solid, {}, columns, rows)
    lights = _light_levels(drawn, board, source)
    board |= _drawing(solid, lights, columns, rows)
    counts["lights are read as full to half their range, and low beyond"] += len(
        drawn.lights or []
    ) * bool(lights)
    notes = [Problem("map", f"{count:,} {text}") for text, count in counts.items() if count]
    order = ("kind", "size", "map", "legend", "walls", "doors", "windows")
    return Found({key: board[key] for key in order if board.get(key)}, notes)


def _nearest_wall(middle: tuple[float, float], walls: set[Border]) -> set[Border]:
    """The wall nearest a narrow door, which may cross no line between squares' centres."""
    near = product(*(range(int(part) - 2, int(part) + 2) for part in middle))
    ranked = [
        (dist(middle, ((x + other[0] + 1) / 2, (y + other[1] + 1) / 2)), ((x, y), other))
        for x, y in near
        for other in ((x + 1, y), (x, y + 1))
        if ((x, y), other) in walls
    ]
    return {border for distance, border in sorted(ranked)[:1] if distance <= _DOOR_SNAP}


def _enclosed(walls: Iterable[Border]) -> set[tuple[int, int]]:
    """The squares with a wall on every side, such as pillars."""
    sides = Counter(square for border in walls for square in border)
    return {square for square, count in sides.items() if count == 4}


def _drawing(
    solid: set[tuple[int, int]], lights: dict[tuple[int, int], str], columns: int, rows: int
) -> dict[str, Any]:
    if not (solid or lights):
        return {}
    lines = [
        "".join(
            "#" if (x, y) in solid else _SYMBOLS[lights.get((x, y), "full")] for x in range(columns)
        )
        for y in range(rows)
    ]
    legend = {
        _SYMBOLS[level]: {"light": level} for level in ("low", "dark") if level in lights.values()
    }
    return {"size": None, "map": "\n".join(lines), "legend": legend}


def _light_levels(drawn: UvttMap, board: dict[str, Any], source: str) -> dict[tuple[int, int], str]:
    """Each square's light, or nothing if the whole map is lit. The ambient colour is ARGB."""
    colour = ((drawn.environment and drawn.environment.ambient_light) or "ffffff")[-6:]
    red, green, blue = (part / 255 for part in bytes.fromhex(colour))
    brightness = 0.3 * red + 0.59 * green + 0.11 * blue
    if brightness >= _BRIGHT:
        return {}
    graph = build_graph(schema.Board.model_construct(**board), [])
    assert graph is not None
    flat = flatten(graph)
    columns, rows, origin = flat.columns, len(graph) // flat.columns, drawn.resolution.map_origin
    levels = dict.fromkeys(
        product(range(columns), range(rows)), "low" if brightness >= _DIM else "dark"
    )
    lights = [each for each in drawn.lights or [] if each.intensity > 0]
    if sum(min(len(levels), (2 * each.range + 3) ** 2) for each in lights) > _MOST_LIT:
        raise refuse_key(source, "lights", "there are too many to work out; export fewer")
    for light in lights:
        x, y = light.position.x - origin.x, light.position.y - origin.y
        home = min(rows - 1, max(0, int(y))) * columns + min(columns - 1, max(0, int(x)))
        across = range(max(0, int(x - light.range)), min(columns, ceil(x + light.range)))
        down = range(max(0, int(y - light.range)), min(rows, ceil(y + light.range)))
        for column, row in product(across, down):
            distance = dist((x, y), (column + 0.5, row + 0.5))
            is_dimmer = levels[column, row] != "full" and distance <= light.range
            if is_dimmer and (not light.shadows or flat.sees(home, row * columns + column)):
                levels[column, row] = "full" if 2 * distance <= light.range else "low"
    return levels
