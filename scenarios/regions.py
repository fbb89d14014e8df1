"""Keeping a fight's units and goals where they can get to each other.

A region is a part of the board that is connected, if need be through doors.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from affray.scenarios import schema
from affray.scenarios.barriers import Barriers
from affray.scenarios.boards import as_place
from affray.scenarios.forces import Group
from affray.scenarios.problems import Problem
from affray.sim.board.bodies import IN_REACH
from affray.sim.core.encounter import Encounter
from affray.sim.spec.graphs import Place

Regions = Mapping[Place, int]


def _regions_of(group: Group, regions: Regions) -> set[int]:
    return {regions[place] for place in group.places}


def trim_zones(groups: list[Group], regions: Regions) -> list[Group]:
    """Take from each zone what is sealed off from every foe, unless that is all of it."""
    sides: defaultdict[int, set[str]] = defaultdict(set)
    visitors: Counter[int] = Counter()
    for group in groups:
        for region in _regions_of(group, regions):
            sides[region].add(group.side)
            visitors[region] += 1
    room = Counter(regions[place] for group in groups for place in group.places)
    # Two zones may share a sealed cell too, so a foe counts only where it most belongs.
    homes: defaultdict[int, set[str]] = defaultdict(set)
    for group in groups:
        home = max(
            _regions_of(group, regions),
            key=lambda region: (len(sides[region]), visitors[region], room[region], -region),
        )
        homes[home].add(group.side)
    trimmed = []
    for group in groups:
        kept = {region for region in _regions_of(group, regions) if homes[region] - {group.side}}
        places = [place for place in group.places if regions[place] in kept]
        trimmed.append(group._replace(places=places or group.places))
    return trimmed


def check_room(groups: list[Group], regions: Regions, problems: list[Problem]) -> None:
    """Check that the units fit, on a board where each fills a cell."""
    taken: dict[Place, Group] = {}
    for group in groups:
        if group.is_pinned and taken.setdefault(group.places[0], group) is not group:
            text = f"{taken[group.places[0]].key} already starts there; choose another cell"
            problems.append(Problem(f"{group.key}.at", text))
    sizes = Counter(regions.values())
    spreads = [frozenset(_regions_of(group, regions)) for group in groups]
    for spread in dict.fromkeys(spreads):
        inside = [group for group, own in zip(groups, spreads, strict=True) if own <= spread]
        needed = sum(group.size for group in inside)
        room = sum(sizes[region] for region in spread)
        if needed > room:
            text = f"{needed} units start where there are {room} open cells; enlarge the board"
            problems.append(Problem(f"{max(inside, key=lambda group: group.size).key}.count", text))


def find_cut_off(groups: list[Group], regions: Regions, barriers: Barriers) -> list[Problem]:
    sides: defaultdict[int, set[str]] = defaultdict(set)
    for group in groups:
        for region in _regions_of(group, regions):
            sides[region].add(group.side)
    return [
        Problem(
            f"{group.key}.zone" if group.is_a_zone else group.key,
            "no path leads from here to any foe"
            + barriers.cause(
                _regions_of(group, regions), [at for at in sides if sides[at] - {group.side}]
            ),
        )
        for group in groups
        if any(sides[region] == {group.side} for region in _regions_of(group, regions))
    ]


def find_sealed_exits(
    board: schema.Board, groups: list[Group], regions: Regions, barriers: Barriers
) -> list[Problem]:
    """Warn of named exits that nobody can reach. Many maps are walled all round on purpose."""
    exits = [regions[as_place(place)] for place in board.exits or ()]
    peopled = {region for group in groups for region in _regions_of(group, regions)}
    return [
        Problem(
            f"board.exits.{index}",
            "no path leads here from any unit" + barriers.cause(peopled, [region]),
        )
        for index, region in enumerate(exits)
        if region not in peopled
    ]


def trim_objectives(encounter: Encounter, barriers: Barriers) -> list[Problem]:
    """Drop places that nobody can get to, which would draw agents in vain, and warn of the rest."""
    board = encounter.rules.board
    regions = board.regions()

    def regions_over(cell: int) -> set[int]:
        layers = [layer for layer in board.layout.layers if layer.altitude <= IN_REACH]
        return {regions[each] for layer in layers for each in board.positions_over(cell, layer)}

    def starts(units: Iterable[int]) -> set[int]:
        firsts = {id(ring): ring for ring in (encounter.slots[unit].rings[0] for unit in units)}
        return {regions[cell] for ring in firsts.values() for cell in ring}

    warnings = []
    counts: Counter[int] = Counter()
    for objective in encounter.objectives:
        key = f"sides.{encounter.sides[objective.side]}.objectives.{counts[objective.side]}"
        counts[objective.side] += 1
        if not objective.cells:
            continue
        members = [at for at, slot in enumerate(encounter.slots) if slot.side == objective.side]
        own, peopled = starts(objective.units or members), starts(range(len(encounter.slots)))
        in_reach = {cell for cell in objective.cells if regions_over(cell) & own}
        if not in_reach:
            cause = barriers.cause(own, {regions[cell] for cell in objective.cells})
            text = f"no path leads there for this side{cause}"
            warnings.append(Problem(f"{key}.{objective.kind}", text))
            continue
        if len(in_reach) < objective.count and not encounter.rules.router.shared:
            text = f"a path leads to only {len(in_reach)} of its cells"
            warnings.append(Problem(f"{key}.count", text))
        objective.cells = [cell for cell in objective.cells if regions_over(cell) & peopled]
    return warnings
