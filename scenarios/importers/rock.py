"""Finding the rock of an imported map: what lies outside a dungeon's walls, and inside pillars.

A map says only where its walls are. A part is a set of cells that no wall divides: doors and
windows join parts, and so does blocked ground that can be seen over.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, cast

import networkx as nx

from affray.scenarios import schema
from affray.scenarios.boards import rows_of
from affray.scenarios.problems import Problem
from affray.sim.spec.graphs import Border, Graph

Square = tuple[int, int]
Part = frozenset[Square]

_SMALLEST_ROOM = 4  # in cells
_LARGEST_PILLAR = 9
_MOST_NAMED = 4
_DUNGEON_SHARE = 0.1  # of the map; a smaller part without doors may be a boulder in a field


class Survey(NamedTuple):
    outside: list[Part]
    pillars: list[Part]
    sealed: list[Part]  # floor that is walled off from the largest part

    @property
    def rock(self) -> list[Part]:
        return self.outside + self.pillars


def survey(graph: Graph) -> Survey:
    solid = {
        cast(Square, place)
        for place, details in graph.nodes(data=True)
        if details["ground"].blocked and details["ground"].opaque
    }
    walls: set[Border] = set(graph.graph["walls"]) - set(graph.graph["locked_doors"])
    if not (solid or walls):
        return Survey([], [], [])
    openings: list[Border] = [
        *(border for door in graph.graph["doors"] for border in door),
        *(border for key in schema.OPENINGS if key != "doors" for border in graph.graph[key]),
    ]
    parts = _parts(graph, solid, openings)
    right, bottom = cast(Square, max(graph))
    corners = {(0, 0), (right, 0), (0, bottom), (right, bottom)}
    by_openings = {end for border in openings for end in border}
    plain = [part for part in parts if part.isdisjoint(by_openings)]
    inner = [part for part in plain if part.isdisjoint(corners)]
    least = max(_LARGEST_PILLAR + 1, _DUNGEON_SHARE * len(graph))
    has_dungeon = len(plain) < len(parts) or any(len(part) >= least for part in inner)
    outside = [part for part in plain if has_dungeon and not part.isdisjoint(corners)]
    if outside:
        # Rock and rooms alternate, so what lies one wall in from the outside is a room.
        rooms = _one_wall_from(outside, graph, solid, walls)
        largest = max((part for part in parts if part not in outside), key=len)
        pillars = [
            part
            for part in inner
            if part != largest and (len(part) < _SMALLEST_ROOM or part.isdisjoint(rooms))
        ]
    else:
        by_walls = {end for border in walls for end in border}
        most = min(_LARGEST_PILLAR, _DUNGEON_SHARE * len(graph))
        pillars = [part for part in inner if len(part) <= most and not part.isdisjoint(by_walls)]
    rock = {*outside, *pillars}
    floor = sorted((part for part in parts if part not in rock), key=len, reverse=True)
    return Survey(outside, pillars, floor[1:])


def _parts(graph: Graph, solid: set[Square], openings: list[Border]) -> list[Part]:
    joined: nx.Graph[Any] = nx.Graph()
    joined.add_nodes_from(place for place in graph if place not in solid)
    steps = [(one, other) for one, other, edge in graph.edges(data=True) if "barred" not in edge]
    joined.add_edges_from(ends for ends in [*steps, *openings] if solid.isdisjoint(ends))
    return [frozenset(part) for part in nx.connected_components(joined)]


def _one_wall_from(
    parts: list[Part], graph: Graph, solid: set[Square], walls: set[Border]
) -> set[Square]:
    """The cells that only a wall, thin or of any thickness, parts from these."""
    beyond: dict[Square, list[Square]] = {}
    for one, other in walls:
        beyond.setdefault(one, []).append(other)
        beyond.setdefault(other, []).append(one)
    front = [cell for part in parts for cell in part]
    seen = set(front)
    for cell in front:
        for onward in cast(list[Square], [*graph[cell], *beyond.get(cell, ())]):
            if onward not in seen:
                seen.add(onward)
                front += [onward] * (onward in solid)
    return seen


def with_rock(
    written: dict[str, Any], board: schema.Board, rock: Collection[Part]
) -> dict[str, Any]:
    """The board with these parts as `#`. Their walls stay, so a user can make them floor again."""
    if not rock:
        return written
    cells = {cell for part in rock for cell in part}
    drawn = "\n".join(
        "".join("#" if (x, y) in cells else symbol for x, symbol in enumerate(row))
        for y, row in enumerate(rows_of(board))
    )
    rest = {key: value for key, value in written.items() if key not in ("size", "map")}
    return {"kind": board.kind, "map": drawn} | rest


def notes_on(found: Survey) -> list[Problem]:
    texts = [
        (found.outside, "made rock, as outside the walls with no door or window to them"),
        (found.pillars, "made rock, as walled in on every side"),
        (found.sealed, "left as floor, though walled off from the rest"),
    ]
    return [Problem("map", f"{text}: {_described(parts)}") for parts, text in texts if parts]


def _described(parts: Iterable[Part]) -> str:
    parts = sorted(parts, key=lambda part: (-len(part), min(part)))
    count = sum(map(len, parts))
    examples = ", ".join(str(list(min(part))) for part in parts[:_MOST_NAMED])
    more = " and elsewhere" * (len(parts) > _MOST_NAMED)
    return f"{count:,} cell{'s' * (count > 1)}, from {examples}{more}"
