"""Building an encounter's slots from a scenario's `[sides]`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from affray.scenarios import schema
from affray.scenarios.boards import as_place, check_place
from affray.scenarios.problems import Problem
from affray.sim.board.board import Board
from affray.sim.board.bodies import ON_GROUND, Body
from affray.sim.board.cells import HEX
from affray.sim.core.encounter import Rules, Slot, UnitTemplate
from affray.sim.core.units import NOBODY
from affray.sim.dice.notation import parse
from affray.sim.dice.streams import Key
from affray.sim.spec.ability_schema import Ability
from affray.sim.spec.creature_schema import CreatureBase, abilities_of, common
from affray.sim.spec.graphs import Graph, Place
from affray.sim.spec.schema import suggest

DRAW = "draw"
USUAL_PIECES = 8
Creature = TypeVar("Creature", bound=CreatureBase)


class Group(NamedTuple):
    """The copies of one entry of a side's `units`. If pinned, the first gets the exact cell."""

    side: str
    name: str
    creature: str
    size: int
    places: list[Place]
    is_pinned: bool
    arrives: int
    is_a_zone: bool
    altitude: str | None
    positions: Sequence[int] = ()  # of its body on those places, once the board is built

    @property
    def key(self) -> str:
        return f"sides.{self.side}.units.{self.name}"


def find_groups(
    sides: Mapping[str, schema.Side],
    creatures: Collection[str],
    fliers: Collection[str],
    graph: Graph | None,
    problems: list[Problem],
    crowded: str | None,
) -> list[Group]:
    """Check the sides and list their groups. The `crowded` side all starts round one place."""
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
            key = f"sides.{side_name}.units.{name}"
            creature = unit.creature or name
            if creature not in creatures:
                text = f"there is no creature {creature!r}; {suggest(creature, creatures)}"
                problems.append(Problem(f"{key}.creature" if unit.creature else key, text))
            places = (
                [] if graph is None else places_of(unit, creature in fliers, graph, key, problems)
            )
            is_pinned = unit.at is not None and unit.arrives is None and side_name != crowded
            if unit.count > 0:
                start = (places, is_pinned, unit.arrives or 0, unit.at is None, unit.altitude)
                groups.append(Group(side_name, name, creature, unit.count, *start))
    if sum(group.size for group in groups) > schema.MOST_UNITS:
        problems.append(Problem("sides", f"too many units; the most is {schema.MOST_UNITS:,}"))
    return groups


def places_of(
    unit: schema.Start, can_fly: bool, graph: Graph, key: str, problems: list[Problem]
) -> list[Place]:
    def is_open(place: Place) -> bool:
        ground = graph.nodes[place]["ground"]
        return not (ground.is_solid() if can_fly else ground.blocked)

    if unit.at is not None and as_place(unit.at) in graph and is_open(as_place(unit.at)):
        return [as_place(unit.at)]
    if unit.at is not None:
        check_place(graph, as_place(unit.at), f"{key}.at", problems)
        return []
    written = [as_place(place) for place in unit.zone or ()]
    corners = [place for place in written if not isinstance(place, str) and place in graph]
    if len(corners) < len(written):
        return [place for place in written if check_place(graph, place, f"{key}.zone", problems)]
    if len(corners) != 2:
        problems.append(
            Problem(f"{key}.zone", "write two opposite corners, such as [[0, 0], [3, 5]]")
        )
        return []
    (left, right), (top, bottom) = (sorted(ends) for ends in zip(*corners, strict=True))
    inside: list[Place] = [
        (column, row) for row in range(top, bottom + 1) for column in range(left, right + 1)
    ]
    inside = [place for place in inside if is_open(place)]
    if not inside:
        problems.append(Problem(f"{key}.zone", "all of it is blocked; move it"))
    return inside


def build_slots(
    groups: list[Group],
    sides: list[str],
    templates: Mapping[str, UnitTemplate],
    rules: Rules,
) -> list[Slot]:
    board = rules.board
    across = [board.body_at(group.positions[0]).footprint for group in groups]
    slots = []
    for group, own in zip(groups, across, strict=True):
        # The most positions of its body that all the units could rule out.
        taken = sum(each.size * (own + n - 1) ** 2 for each, n in zip(groups, across, strict=True))
        needed = 1 if (group.size == 1 and group.is_pinned) or rules.router.shared else taken
        rings = _rings(board, list(group.positions), needed)
        for copy in range(group.size):
            name = group.name if group.size == 1 else f"{group.name}#{copy + 1}"
            # The key leaves the count out, so that a unit keeps its dice when others join it.
            key = Key("unit", group.side, group.name, str(copy))
            turn = copy if group.is_pinned else copy + 1
            slot = Slot(
                name,
                sides.index(group.side),
                group.creature,
                templates[group.creature],
                key,
                turn,
                rings,
            )
            slot.entry = group.name
            slot.arrives = group.arrives
            slots.append(slot)
    # Names are unique in a battle, so that the datasets can be joined on them.
    uses = Counter(slot.name for slot in slots)
    for slot in slots:
        if uses[slot.name] > 1:
            slot.name = f"{sides[slot.side]}.{slot.name}"
    return slots


def creatures_in(
    groups: list[Group], creatures: Mapping[str, Creature], forms: Sequence[str] = ()
) -> dict[str, Creature]:
    """The creatures of a fight's units, with all that those could call or become."""
    found: dict[str, Creature] = {}
    names = [*(group.creature for group in groups), *forms]
    for name in names:
        if name in creatures and name not in found:
            found[name] = creatures[name]
            names += [*_called_by(creatures[name]), *forms_of(creatures[name])]
    return found


def forms_of(creature: CreatureBase) -> list[str]:
    return [e.form for ability in abilities_of(creature) for e in ability.effects if e.form]


def _called_by(creature: CreatureBase) -> Counter[str]:
    called = Counter(creature.companions())
    for ability in abilities_of(creature):
        levels = len(ability.spend or [{}])
        for effect in ability.effects:
            if effect.summon is not None:
                most = (
                    parse(effect.count or 1).highest
                    + (levels - 1) * parse(effect.upcast or 0).highest
                )
                called[effect.summon] += most * _most_uses(ability, creature)
    return called


def _most_uses(ability: Ability, creature: CreatureBase) -> int:
    """How often an ability can be used in a fight, if what it spends does not return."""
    pools = {name: each.max for name, each in (common(creature, "resources") or {}).items()}
    paid = sum(
        min(pools.get(name, 0) // n for name, n in cost.items()) for cost in ability.spend or ()
    )
    return ability.uses or paid or 1


def _every_form(name: str, creatures: Mapping[str, CreatureBase]) -> list[str]:
    names = [name]
    for each in names:
        names += [form for form in dict.fromkeys(forms_of(creatures[each])) if form not in names]
    return names


def _pieces_of(creature: CreatureBase) -> int:
    """The most further units into which a creature can split."""
    effects = [effect for ability in abilities_of(creature) for effect in ability.effects]
    return max(
        [(each.limit or max(USUAL_PIECES, each.split)) - 1 for each in effects if each.split] or [0]
    )


def reserve_summons(
    slots: list[Slot],
    creatures: Mapping[str, CreatureBase],
    templates: Mapping[str, UnitTemplate],
    bodies: Mapping[str, Body],
    board: Board,
    problems: list[Problem],
) -> None:
    """Add a slot for every unit that could be summoned, also by a summoned unit."""
    for index, summoner in enumerate(slots):
        if summoner.is_a_piece:
            continue
        forms = _every_form(summoner.creature, creatures)
        servants = sum((_called_by(creatures[form]) for form in forms), Counter[str]())
        pieces = [(form, n, True) for form in forms if (n := _pieces_of(creatures[form]))]
        callers = 1 + sum(count for _, count, _ in pieces)  # each piece has its own uses
        called = [(name, callers * count, False) for name, count in servants.items()] + pieces
        for creature, count, is_a_piece in called:
            lineage = [index]
            while slots[lineage[0]].summoner != NOBODY:
                lineage.insert(0, slots[lineage[0]].summoner)
            chain = [slots[ancestor].creature for ancestor in lineage]
            key = f"creatures.{summoner.creature}.abilities"
            if creature in chain and not is_a_piece:
                problems.append(
                    Problem(key, f"{' summons '.join([*chain, creature])}; break the cycle")
                )
                return
            if len(slots) + count > schema.MOST_UNITS:
                problems.append(
                    Problem(
                        key, f"it could summon too many; the most units is {schema.MOST_UNITS:,}"
                    )
                )
                return
            for copy in range(count):
                dice = Key(
                    "summoned", str(summoner.key.a), str(summoner.key.b), creature, str(copy)
                )
                name = f"{summoner.name}/{creature}#{copy + 1}"
                # Its position says what body it has. It is placed when it is called.
                rings = [[bodies[creature].firsts[ON_GROUND] + board.cell_of(summoner.rings[0][0])]]
                slot = Slot(name, summoner.side, creature, templates[creature], dice, copy, rings)
                slot.summoner = index
                slot.is_a_piece = is_a_piece
                slots.append(slot)
    for name, uses in Counter(slot.name for slot in slots).items():
        if uses > 1:
            problems.append(Problem("sides", f"two units would be called {name!r}; rename one"))


def _rings(board: Board, places: list[int], needed: int) -> list[list[int]]:
    """Rings of at least `needed` cells: the places, then others by steps and straight distance.

    Cells behind a door come only once the room is full.
    """

    def straight(cell: int) -> int:
        across = board.positions[cell].x - board.positions[places[0]].x
        down = board.positions[cell].y - board.positions[places[0]].y
        return across**2 + (3 if board.kind == HEX else 1) * down**2 if len(places) == 1 else 0

    rings = [places]
    seen = set(places)
    front = places
    while front and len(seen) < needed:
        front = sorted(
            {onward for cell in front for onward in board.positions[cell].neighbours} - seen
        )
        if not front and board.has_doors:
            doorways = {onward for cell in seen for onward in board.beyond_shut_doors(cell)}
            while doorways and not any(map(board.fits, doorways)):  # a big body goes right through
                seen |= doorways
                doorways = {
                    onward
                    for cell in doorways
                    for onward in board.positions[cell].neighbours + board.beyond_shut_doors(cell)
                } - seen
            front = sorted(doorways - seen)
        seen.update(front)
        fitting = sorted(filter(board.fits, front), key=straight)
        rings += [list(ring) for _, ring in groupby(fitting, straight)]
    return rings
