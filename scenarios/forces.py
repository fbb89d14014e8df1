"""From a scenario's `[sides]` to the slots of an encounter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import networkx as nx

from affray.scenarios import models
from affray.scenarios.boards import as_place, check_place
from affray.scenarios.problems import Problem
from affray.sim.board import HEX, Board
from affray.sim.dice import Key
from affray.sim.encounter import Blueprint, Rules, Slot
from affray.sim.graphs import Graph, Place, cell_numbers, walkable
from affray.sim.schema import suggest

DRAW = "draw"


class Group(NamedTuple):
    """The copies of one entry under a side's `units`."""

    side: str
    name: str
    creature: str
    size: int
    place: Place

    @property
    def key(self) -> str:
        return f"sides.{self.side}.units.{self.name}"


def find_groups(
    sides: Mapping[str, models.Side],
    creatures: Mapping[str, object],
    graph: Graph | None,
    problems: list[Problem],
) -> list[Group]:
    if len(sides) < 2:
        problems.append(Problem("sides", "a fight needs at least two sides; add another"))
    if DRAW in sides:
        problems.append(
            Problem(f"sides.{DRAW}", "results use that word for no winner; rename the side")
        )
    groups = []
    for side_name, side in sides.items():
        if not any(unit.count for unit in side.units.values()):
            problems.append(
                Problem(f"sides.{side_name}.units", "a side needs at least one unit; add one")
            )
        for name, unit in side.units.items():
            group = Group(side_name, name, unit.creature or name, unit.count, as_place(unit.at))
            if group.creature not in creatures:
                problems.append(
                    Problem(
                        f"{group.key}.creature" if unit.creature else group.key,
                        f"there is no creature {group.creature!r}; "
                        f"{suggest(group.creature, creatures)}",
                    )
                )
            if graph is not None:
                check_place(graph, group.place, f"{group.key}.at", problems)
            if group.size > 0:
                groups.append(group)
    if sum(group.size for group in groups) > models.MOST_UNITS:
        problems.append(Problem("sides", f"too many units; the most is {models.MOST_UNITS:,}"))
    return groups


def check_room(groups: list[Group], graph: Graph, problems: list[Problem]) -> None:
    """On a board where each unit fills a cell."""
    taken: dict[Place, Group] = {}
    for group in groups:
        if taken.setdefault(group.place, group) is not group:
            text = f"{taken[group.place].key} already starts there; choose another cell"
            problems.append(Problem(f"{group.key}.at", text))
    for region in _regions(groups, graph):
        inside = [group for group in groups if group.place in region]
        needed = sum(group.size for group in inside)
        if needed > len(region):
            text = (
                f"{needed} units start where there are {len(region)} open cells; enlarge the board"
            )
            problems.append(Problem(f"{max(inside, key=lambda group: group.size).key}.count", text))


def find_cut_off(groups: list[Group], graph: Graph) -> list[Problem]:
    warnings = []
    for region in _regions(groups, graph):
        inside = [group for group in groups if group.place in region]
        if len({group.side for group in inside}) == 1:
            warnings += [
                Problem(group.key, "no path leads from here to any foe") for group in inside
            ]
    return warnings


def _regions(groups: list[Group], graph: Graph) -> list[set[Place]]:
    floor = walkable(graph)
    regions: list[set[Place]] = []
    for group in groups:
        if all(group.place not in region for region in regions):
            regions.append(nx.node_connected_component(floor, group.place))
    return regions


def build_slots(
    groups: list[Group],
    sides: list[str],
    blueprints: Mapping[str, Blueprint],
    graph: Graph,
    rules: Rules,
) -> list[Slot]:
    numbers = cell_numbers(graph)
    everyone = sum(group.size for group in groups)
    slots = []
    for group in groups:
        needed = 1 if group.size == 1 or rules.router.shared else everyone
        rings = _rings(rules.board, numbers[group.place], needed)
        for copy in range(group.size):
            name = group.name if group.size == 1 else f"{group.name}#{copy + 1}"
            # The key leaves the count out, so that a unit keeps its dice when others join it.
            key = Key("unit", group.side, group.name, str(copy))
            side = sides.index(group.side)
            slots.append(
                Slot(name, side, group.creature, blueprints[group.creature], key, copy, rings)
            )
    # Names are unique in a battle, so that the datasets can be joined on them.
    uses = Counter(slot.name for slot in slots)
    for slot in slots:
        if uses[slot.name] > 1:
            slot.name = f"{sides[slot.side]}.{slot.name}"
    return slots


def _rings(board: Board, centre: int, needed: int) -> list[list[int]]:
    """At least `needed` cells, grouped by the steps to them and then by straight distance."""

    def straight(cell: int) -> int:
        across = board.cells[cell].x - board.cells[centre].x
        down = board.cells[cell].y - board.cells[centre].y
        return across**2 + (3 if board.kind == HEX else 1) * down**2

    rings = [[centre]]
    seen = {centre}
    front = [centre]
    while front and len(seen) < needed:
        front = sorted({onward for cell in front for onward in board.cells[cell].neighbours} - seen)
        seen.update(front)
        rings += [list(ring) for _, ring in groupby(sorted(front, key=straight), straight)]
    return rings
