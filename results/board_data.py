"""A board as plain data, for drawing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx

from affray.scenarios import schema
from affray.scenarios.boards import build_graph
from affray.scenarios.problems import Problem, refuse
from affray.sim.board.bodies import outline
from affray.sim.board.cells import AREAS, DANGEROUS, FULL_LIGHT, HEX, NO_COVER, OPEN, Ground
from affray.sim.spec.graphs import Border, Graph

HEX_ROW = 3**0.5 / 2  # from one row of hexes to the next
FLOOR, WALL = "floor", "wall"


class Look(NamedTuple):
    words: str
    colour: str
    symbol: str


# A cell takes the first of these that applies. Each has a symbol, so colour is never the only cue.
LOOKS = {
    WALL: Look("wall or rock", "#4a4a4a", "#"),
    "blocked": Look("impassable", "#9aa3ab", "x"),
    "danger": Look("dangerous", "#f6c9a8", "!"),
    "water": Look("water", "#c5e3f4", "~"),
    "cover": Look("cover", "#c8e2cf", "+"),
    "screen": Look("blocks sight", "#d5cfe3", "*"),
    "rough": Look("difficult", "#e9ddb5", ":"),
    "high": Look("high ground", "#e6d3c3", "^"),
    "dim": Look("dim or dark", "#d4d6db", "'"),
    FLOOR: Look("floor", "#f7f6f2", "."),
}


class Stroke(NamedTuple):
    """How a kind of border is drawn. In text, it has a symbol for upright and one for level."""

    words: str
    colour: str
    dashes: Any  # as matplotlib takes them
    symbols: str
    weight: float = 1.0


STROKES = {
    "walls": Stroke("thin wall", "#22252a", "-", "|-"),
    "doors": Stroke("shut door", "#b07a2a", (0, (2, 0.6)), "//"),
    "open_doors": Stroke("open door", "#b07a2a", (0, (0.5, 1)), ",,"),
    "locked_doors": Stroke("locked door", "#b2182b", "-", "%%", 1.8),
    "windows": Stroke("window", "#1e9be0", (0, (1, 0.4)), "=="),
}


class FloorPlan(NamedTuple):
    """A board to draw. Cells keep the board's numbers; `centres` are in cells, y downwards."""

    kind: str
    columns: int
    names: list[str]
    looks: list[str]
    centres: list[tuple[float, float]]
    links: list[tuple[int, int]]  # between areas
    walls: Sequence[Border] = ()
    doors: Sequence[list[Border]] = ()  # shut at the start; each is the borders that open together
    open_doors: Sequence[Border] = ()
    locked_doors: Sequence[Border] = ()
    windows: Sequence[Border] = ()
    area_windows: Sequence[tuple[int, int]] = ()
    heights: Sequence[int] = ()  # above the lowest cell

    def borders(self) -> dict[str, Sequence[Border]]:
        """The borders of each kind in `STROKES` that the board has."""
        doorways = [border for door in self.doors for border in door]
        found = {kind: doorways if kind == "doors" else getattr(self, kind) for kind in STROKES}
        return {kind: borders for kind, borders in found.items() if borders}


def plan_of(graph: Graph) -> FloorPlan:
    kind = graph.graph["kind"]
    grounds = [graph.nodes[place]["ground"] for place in graph]
    lowest = min(ground.height for ground in grounds)
    looks = [_look(ground, lowest) for ground in grounds]
    heights = [ground.height - lowest for ground in grounds]
    if kind == AREAS:
        numbers = {place: number for number, place in enumerate(graph)}
        links: list[tuple[int, int]] = []
        windows: list[tuple[int, int]] = []
        for one, other, edge in graph.edges(data=True):
            (windows if "barred" in edge else links).append((numbers[one], numbers[other]))
        names = list(map(str, graph))
        return FloorPlan(
            "areas",
            len(graph),
            names,
            looks,
            _lay_out(graph),
            links,
            area_windows=windows,
            heights=heights,
        )
    places: list[Any] = list(graph)
    centres = [(x + y % 2 / 2, y * HEX_ROW) if kind == HEX else (x, y) for x, y in places]
    names = [f"{x},{y}" for x, y in places]
    borders = {key: graph.graph[key] for key in STROKES}
    borders["walls"] = sorted(set(borders["walls"]) - set(borders["locked_doors"]))
    shape = "hex" if kind == HEX else "grid"
    return FloorPlan(
        shape, graph.graph["columns"], names, looks, centres, [], heights=heights, **borders
    )


def stored_plan(scenario: Mapping[str, Any], encounter: int) -> FloorPlan:
    """A board from `run.json`. Only the board is read, so this works even if the rules changed."""
    fights = [scenario, *scenario["then"]][: encounter + 1]
    written = next(fight["board"] for fight in reversed(fights) if "board" in fight)
    problems: list[Problem] = []
    graph = build_graph(schema.Board.model_validate(written), problems)
    if graph is None:
        raise refuse("run.json", problems)
    return plan_of(graph)


def footprint_of(plan: FloorPlan, corner: int, footprint: int) -> list[int]:
    """The cells that a body covers, given its top left one."""
    row, column = divmod(corner, plan.columns)
    is_hex = plan.kind == "hex"
    return [
        (row + down) * plan.columns + column + ((across + row % 2) // 2 if is_hex else across)
        for across, down in outline(is_hex, footprint)
    ]


def cells_covered(plan: FloorPlan, bodies: Counter[tuple[str, int]]) -> Counter[str]:
    """Turn counts of bodies, each a top left cell and a footprint, into counts of cells."""
    numbers = {name: number for number, name in enumerate(plan.names)}
    counts: Counter[str] = Counter()
    for (name, footprint), count in bodies.items():
        for cell in footprint_of(plan, numbers[name], footprint):
            counts[plan.names[cell]] += count
    return counts


def fight_names(scenario: Mapping[str, Any]) -> list[str | None]:
    """The name of each fight of a day, if it has one."""
    return [fight.get("name") for fight in (scenario, *scenario["then"])]


def sides_of(scenario: Mapping[str, Any]) -> list[str]:
    fights = [scenario, *scenario["then"]]
    return list(dict.fromkeys(side for fight in fights for side in fight["sides"]))


def _look(ground: Ground, lowest: int) -> str:
    tests = {
        WALL: ground.blocked and ground.opaque,
        "blocked": ground.blocked,
        "danger": ground.terrain == DANGEROUS or ground.airless or ground.is_harmful,
        "water": ground.water,
        "cover": ground.cover > NO_COVER,
        "screen": ground.opaque,
        "rough": ground.terrain > OPEN,
        "high": ground.height > lowest,
        "dim": ground.light < FULL_LIGHT,
    }
    return next((look for look, holds in tests.items() if holds), FLOOR)


def _lay_out(graph: Graph) -> list[tuple[float, float]]:
    """Place areas in columns by their distance from one end, so that no two overlap."""
    centres: dict[object, tuple[float, float]] = {}
    column = 0
    for start in graph:
        if start in centres:
            continue
        end = list(nx.bfs_layers(graph, start))[-1][0]
        layers = list(nx.bfs_layers(graph, end))
        for layer in reversed(layers) if start in layers[-1] else layers:
            centres |= {
                area: (column, row - (len(layer) - 1) / 2) for row, area in enumerate(layer)
            }
            column += 1
    return [centres[area] for area in graph]
