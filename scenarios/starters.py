"""A scenario to start from, on any board and in any system."""

from __future__ import annotations

from itertools import product
from math import dist
from statistics import fmean
from typing import Any

import networkx as nx
from pydantic import ValidationError

from affray.scenarios.boards import build_graph
from affray.scenarios.library import bestiary
from affray.scenarios.problems import Problem, explain, refuse
from affray.scenarios.schema import Board
from affray.sim.spec.errors import InputError
from affray.sim.spec.graphs import Border, Graph, Place, walkable
from affray.sim.spec.schema import AnySystem

_STEPS_APART = 10
_MOST_A_SIDE = 4


def check_board(board: dict[str, Any], source: str) -> Graph:
    problems: list[Problem] = []
    try:
        graph = build_graph(Board.model_validate(board), problems)
    except ValidationError as error:
        raise refuse(source, explain(error, Board)) from None
    if graph is None or problems:
        raise refuse(source, problems)
    return graph


def starter(system: AnySystem, board: dict[str, Any], graph: Graph) -> dict[str, Any]:
    """A scenario of the reference party and a few foes, with a path between them."""
    book = bestiary(system.name)
    floor = walkable(graph)
    doorways = [
        *(border for door in graph.graph["doors"] for border in door),
        *graph.graph["open_doors"],
    ]
    doorways = [border for border in doorways if floor.has_edge(*border)]
    by_doors = {end for border in doorways for end in border}
    regions: list[set[Place]] = [set(), *map(set, nx.connected_components(floor))]
    region = max(
        regions,
        key=lambda each: (len(each) >= 2 * _MOST_A_SIDE and bool(each & by_doors), len(each)),
    )
    if not book["creatures"] or len(region) < 2:
        raise InputError(
            f"no fight can start: it takes two open cells, and a bestiary of {system.title}"
        )
    size = min(_MOST_A_SIDE, len(region) // 2)
    party = (book["party"] or list(book["creatures"]))[:size]
    foe = next((name for name in book["creatures"] if name not in party), party[0])
    rooms = _rooms(graph, floor, region, doorways, size)
    places, lair = _starts(floor, rooms, size)

    def written(place: Place) -> object:
        return place if isinstance(place, str) else list(place)

    return {
        "system": system.name,
        "board": board,
        "sides": {
            "party": {
                "units": {
                    name: {"at": written(at)} for name, at in zip(party, places, strict=False)
                }
            },
            "foes": {"units": {foe: {"count": size, "at": written(lair)}}},
        },
    }


def _rooms(
    graph: Graph, floor: Graph, region: set[Place], doorways: list[Border], size: int
) -> list[set[Place]]:
    """The rooms of a region that can hold a side, largest first, and indoors if both sides fit."""
    shut = Graph(floor.subgraph(region))
    shut.remove_edges_from(doorways)
    rooms = [set(room) for room in nx.connected_components(shut) if len(room) >= size]
    rooms.sort(key=lambda room: (-len(room), min(room)))
    last = max(graph)
    corners = set() if isinstance(last, str) else set(product((0, last[0]), (0, last[1])))
    inner = [room for room in rooms if room.isdisjoint(corners)]
    # A map that is cropped to its walls has rooms in its corners, but only a yard has three.
    indoors = [room for room in rooms if len(room & corners) < 3]
    choices = (inner if len(inner) > 1 else [], indoors, rooms, [region])
    return next(each for each in choices if sum(len(room) // size for room in each) >= 2)


def _starts(floor: Graph, rooms: list[set[Place]], size: int) -> tuple[list[Place], Place]:
    """The party's cells, and the cell round which its foes start: in another room, if any."""
    if len(rooms) == 1:
        home = sorted(rooms[0])
        inside = floor.subgraph(home)
        places = list(
            nx.single_source_shortest_path_length(inside, home[len(home) // 2], _STEPS_APART)
        )
        return places[:size], places[-1]
    lair = _middle(rooms[0])
    steps = nx.single_source_shortest_path_length(floor, lair)
    start = min(map(_middle, rooms[1:]), key=lambda place: abs(steps[place] - _STEPS_APART))
    room = next(room for room in rooms if start in room)
    return list(nx.bfs_tree(floor.subgraph(room), start))[:size], lair


def _middle(room: set[Place]) -> Place:
    squares = sorted(place for place in room if not isinstance(place, str))
    centre = [fmean(axis) for axis in zip(*squares, strict=True)]
    return min(squares, key=lambda square: dist(square, centre))
