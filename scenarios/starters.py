"""A scenario to start from, on any board and in any system."""

from __future__ import annotations

from typing import Any

import networkx as nx
from pydantic import ValidationError

from affray.scenarios.boards import build_graph
from affray.scenarios.library import bestiary
from affray.scenarios.problems import Problem, explain, refuse
from affray.scenarios.schema import Board
from affray.sim.spec.errors import InputError
from affray.sim.spec.graphs import Graph, Place, walkable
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
    """A scenario of the reference party and a few foes, in the board's largest connected part."""
    book, floor = bestiary(system.name), walkable(graph)
    regions: list[set[Place]] = [set(), *map(set, nx.connected_components(floor))]
    largest = max(regions, key=len)
    region = sorted(largest)
    if not book["creatures"] or len(region) < 2:
        raise InputError(
            f"no fight can start: it takes two open cells, and a bestiary of {system.title}"
        )
    size = min(_MOST_A_SIDE, len(region) // 2)
    party = (book["party"] or list(book["creatures"]))[:size]
    foe = next((name for name in book["creatures"] if name not in party), party[0])
    steps = nx.single_source_shortest_path_length(floor, region[len(region) // 2], _STEPS_APART)
    places: list[Place] = list(steps)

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
            "foes": {"units": {foe: {"count": size, "at": written(places[-1])}}},
        },
    }
