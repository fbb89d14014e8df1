"""Boards as networkx graphs, and their flattening into the tables that a battle uses.

A node is `(column, row)` or an area's name, and carries its `ground` and whether it is an `exit`.
An edge is `barred` if nobody steps along it. A wall between two squares leaves no edge, and a
door does.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import networkx as nx

from affray.sim.board import AREAS, GRID, HEX, STEP, Board, Cell, Ground, Layout

Place: TypeAlias = tuple[int, int] | str
Border: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # the left or upper square first
if TYPE_CHECKING:
    Graph: TypeAlias = nx.Graph[Place]
else:
    Graph = nx.Graph


def cell_graph(
    kind: int, rows: Sequence[Sequence[Ground]], exits: Collection[Place] | None = None
) -> Graph:
    """Squares, or hexes with odd rows shifted right. Without `exits`, the whole edge is one."""
    width, height = len(rows[0]), len(rows)
    graph = Graph(kind=kind, columns=width, walls=[], doors=[])
    for row in range(height):
        for column in range(width):
            on_edge = column in (0, width - 1) or row in (0, height - 1)
            is_exit = on_edge if exits is None else (column, row) in exits
            graph.add_node((column, row), ground=rows[row][column], exit=is_exit)
    for row in range(height):
        for column in range(width):
            for x, y in _later_neighbours(kind, column, row):
                if 0 <= x < width and y < height:
                    # Nobody steps diagonally round the corner of a wall.
                    corner = kind == GRID and (rows[row][x].blocked or rows[y][column].blocked)
                    graph.add_edge((column, row), (x, y), barred=corner)
    return graph


def divide(graph: Graph, walls: Collection[Border], doors: Sequence[Collection[Border]]) -> None:
    """Both stop diagonal steps past their ends. Each door is the borders that open together."""
    doorways = {border for door in doors for border in door}
    graph.graph |= {"walls": sorted(set(walls) - doorways), "doors": sorted(map(sorted, doors))}
    graph.remove_edges_from(graph.graph["walls"])
    for (x, y), (other_x, other_y) in [*walls, *doorways]:
        across, down = other_y - y, other_x - x  # along the border
        for way in (1, -1):
            graph.remove_edges_from(
                [
                    ((x, y), (other_x + way * across, other_y + way * down)),
                    ((x + way * across, y + way * down), (other_x, other_y)),
                ]
            )


def _later_neighbours(kind: int, column: int, row: int) -> Iterator[tuple[int, int]]:
    yield column + 1, row
    yield column, row + 1
    if kind == GRID or row % 2 == 0:
        yield column - 1, row + 1
    if kind == GRID or row % 2 == 1:
        yield column + 1, row + 1


def area_graph(
    areas: Mapping[str, Ground],
    links: Sequence[tuple[str, str]],
    exits: Collection[Place] | None = None,
) -> Graph:
    """Named areas. Without `exits`, every area is one."""
    graph = Graph(kind=AREAS, columns=len(areas), walls=[], doors=[])
    for name, ground in areas.items():
        graph.add_node(name, ground=ground, exit=exits is None or name in exits)
    graph.add_edges_from(links, barred=False)
    return graph


def cell_numbers(graph: Graph) -> dict[Place, int]:
    return {place: number for number, place in enumerate(graph)}


def walkable(graph: Graph) -> Graph:
    """A view of the cells that can be stood in, and of the steps between them."""
    view: Graph = nx.subgraph_view(
        graph,
        filter_node=lambda place: not graph.nodes[place]["ground"].blocked,
        filter_edge=lambda one, other: not graph.edges[one, other]["barred"],
    )
    return view


def flatten(graph: Graph, diagonal: int = STEP) -> Board:
    """Make the tables. `diagonal` is the span of a diagonal step, in half cells."""
    kind = graph.graph["kind"]
    numbers = cell_numbers(graph)
    cells = []
    for place, details in graph.nodes(data=True):
        if isinstance(place, str):
            name, x, y = place, 0, 0
        else:
            column, y = place
            name, x = f"{column},{y}", 2 * column + y % 2 if kind == HEX else column
        cells.append(Cell(name, x, y, details["ground"], details["exit"]))
    walls = [(numbers[one], numbers[other]) for one, other in graph.graph["walls"]]
    doors = [
        [(numbers[one], numbers[other]) for one, other in door] for door in graph.graph["doors"]
    ]
    board = Layout(kind, cells, graph.graph["columns"], diagonal, walls, doors).shut
    for cell, (_, adjacent) in zip(cells, graph.adjacency(), strict=True):
        edges = {numbers[other]: edge for other, edge in adjacent.items()}
        for beyond in cell.doors:
            del edges[beyond]
        cell.touching = sorted(edges)
        cell.neighbours = [
            other
            for other in cell.touching
            if not (edges[other]["barred"] or cells[other].ground.blocked or cell.ground.blocked)
        ]
    return board
