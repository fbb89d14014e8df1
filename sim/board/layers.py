"""Adding each body's layers to a layout: where it fits, its ground there, and its steps."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board.bodies import HIGH, IN_REACH, ON_GROUND, UNDERGROUND, Body, Layer, outline
from affray.sim.board.cells import AREAS, BLINDING, GRID, HEX, Cell, Ground
from affray.sim.board.layout import OFF_THE_MAP, Layout

_DOES_NOT_FIT: Final = -1
_ROUND_A_SQUARE: Final = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
_ROUND_A_HEX: Final = ((-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1))


def add_layers(layout: Layout, bodies: list[Body]) -> None:
    """Give bodies their layers, once the cells have their neighbours. Like bodies share."""
    known = {layout.bodies[0].key(): layout.bodies[0]}
    for body in sorted(bodies, key=Body.key):  # so that no number depends on the file's order
        if body.key() not in known:
            known[body.key()] = body
            _add_body(layout, body)
        body.number, body.firsts = known[body.key()].number, known[body.key()].firsts


def _add_body(layout: Layout, body: Body) -> None:
    if len(layout.layers) == 1:
        layout.positions = layout.cells.copy()
        layout.extents = vec[i64]([0] * layout.size)
        layout.floor_level = _commonest_height(layout.cells)
    body.number = len(layout.bodies)
    layout.bodies.append(body)
    shape = outline(layout.kind == HEX, body.footprint)
    footprints = [_cells_under(layout, corner, shape) for corner in range(layout.size)]
    borders = _doors_by_border(layout) if layout.kind == GRID and len(shape) > 1 else []
    doors_inside = [
        _doors_inside(cells, body.footprint, len(shape), borders) for cells in footprints
    ]
    if body.phase > 0:  # it opens no door, so it never stands astride one
        doors_inside = [0 if doors == 0 else _DOES_NOT_FIT for doors in doors_inside]
    floors = [_grounds_under(layout, cells) for cells in footprints]
    exits = [any(layout.cells[cell].is_exit for cell in cells) for cells in footprints]
    for altitude in body.altitudes():
        layer = Layer(body, altitude, len(layout.positions))
        body.firsts[altitude] = layer.first
        layout.layers.append(layer)
        layout.footprints += footprints
        alike: dict[tuple[tuple[int, ...], bool], Cell] = {}
        for corner, under in enumerate(layout.cells):
            is_whole = len(footprints[corner]) == len(shape)
            fits = is_whole if altitude == UNDERGROUND else doors_inside[corner] != _DOES_NOT_FIT
            position = Cell(under.name, under.x, under.y, under.ground, exits[corner])
            first = alike.setdefault((floors[corner], fits), position)
            if first is position:
                _lay_ground(layout, layer, position, floors[corner], fits)
            position.ground, position.ground_number = first.ground, first.ground_number
            layout.positions.append(position)
            layout.places = append(layout.places, layout.places[corner])
            layout.extents = append(layout.extents, body.footprint - 1)
        for corner in range(layout.size):
            _add_steps(layout, layer, corner, doors_inside)
    for corner in range(layout.size):
        _add_crossings(layout, body, corner, doors_inside[corner] == 0)
    for corner in range(layout.size if body.phase > 0 else 0):
        _add_passages(layout, body, corner, len(shape))
    layout.has_heights = layout.has_heights or (body.fly > 0 and layout.kind != AREAS)
    layout.is_all_in_sight = layout.is_all_in_sight and body.burrow == 0


def _commonest_height(cells: list[Cell]) -> int:
    counts: dict[int, int] = {0: 0}
    for cell in cells:
        if not cell.ground.blocked:
            counts[cell.ground.height] = counts.get(cell.ground.height, 0) + 1
    return max([(count, height) for height, count in counts.items()])[1]


def _cells_under(layout: Layout, corner: int, shape: list[tuple[int, int]]) -> list[int]:
    if len(shape) == 1:
        return [corner]
    x, y = layout.cells[corner].x, layout.cells[corner].y
    cells = [layout.cell_at(x + across, y + down) for across, down in shape]
    return [cell for cell in cells if cell != OFF_THE_MAP]


def _doors_by_border(layout: Layout) -> list[int]:
    """For each square, what `_doors_between` gives for the one to its right, then the one below."""
    return [
        _doors_between(layout, cell, cell + step)
        for cell in range(layout.size)
        for step in (1, layout.columns)
    ]


def _doors_inside(cells: list[int], across: int, whole: int, borders: list[int]) -> int:
    """A bit for each door that runs through a footprint, unless a wall or the map's edge does."""
    if len(cells) < whole:
        return _DOES_NOT_FIT
    doors = 0
    for place in range(whole if borders else 0):
        doors |= borders[2 * cells[place]] if place % across < across - 1 else 0
        doors |= borders[2 * cells[place] + 1] if place < whole - across else 0
    return doors  # every bit is set by a wall, as _DOES_NOT_FIT is -1


def _doors_between(layout: Layout, cell: int, onward: int) -> int:
    here = layout.cells[cell]
    return 0 if onward in here.touching else here.doors.get(onward, _DOES_NOT_FIT)


def _grounds_under(layout: Layout, cells: list[int]) -> tuple[int, ...]:
    numbers: list[int] = []
    for cell in cells:
        if layout.cells[cell].ground_number not in numbers:
            numbers.append(layout.cells[cell].ground_number)
    return tuple(numbers)


def _lay_ground(
    layout: Layout, layer: Layer, position: Cell, under: tuple[int, ...], fits: bool
) -> None:
    ground = ground_of_body(layout, layer, [layout.grounds[number] for number in under])
    if not fits:
        ground.blocked = ground.opaque = True
    layout.set_ground(position, ground, layer)


def ground_of_body(layout: Layout, layer: Layer, under: list[Ground]) -> Ground:
    """What a body stands on: the worst footing and the highest floor under any part of it.

    It is sheltered, dark, drowned or stifled only if every part is.
    """
    ground = under[0].copy()
    is_solid = False
    for each in under:
        is_solid = is_solid or each.is_solid()
        ground.blocked = ground.blocked or each.blocked
        if each.terrain > ground.terrain:
            ground.terrain, ground.difficulty = each.terrain, each.difficulty
        ground.cover = min(ground.cover, each.cover)
        is_glaring = BLINDING in (ground.light, each.light)
        ground.light = (min if is_glaring else max)(ground.light, each.light)
        ground.height = max(ground.height, each.height)
        ground.airless = ground.airless and each.airless
        ground.water = ground.water and each.water
        ground.low_ceiling = ground.low_ceiling or each.low_ceiling
        ground.is_harmful = ground.is_harmful or each.is_harmful
        ground.harms_fliers = ground.harms_fliers or each.harms_fliers
    ground.opaque = is_solid
    if layer.altitude == ON_GROUND:
        return ground
    if layer.altitude == UNDERGROUND:
        return Ground(height=layout.floor_level)
    is_high = layer.altitude == HIGH
    air = Ground(is_solid or (is_high and ground.low_ceiling), is_solid, light=ground.light)
    air.height = max(ground.height, layout.floor_level)
    air.height += layout.high if is_high and layout.kind != AREAS else 0
    air.airless = ground.airless and not ground.water
    air.is_harmful = air.harms_fliers = ground.harms_fliers and not is_high
    air.environment = ground.environment
    return air


def _add_steps(layout: Layout, layer: Layer, corner: int, doors_inside: list[int]) -> None:
    first = layer.first
    here = layout.positions[first + corner]
    touching: list[int] = []
    neighbours: list[int] = []
    for onward in _corners_beside(layout, layer, corner):
        doors = _doors_on_step(layout, layer, corner, onward, doors_inside)
        is_free = not (here.ground.blocked or layout.positions[first + onward].ground.blocked)
        if doors == 0 or not is_free:
            touching.append(first + onward)
        if doors == 0 and is_free:
            neighbours.append(first + onward)
        elif doors > 0 and is_free and not (layer.is_airborne and layer.body.phase > 0):
            here.doors = {**here.doors, first + onward: doors}
            for door in range(doors.bit_length() if corner < onward else 0):
                if doors >> door & 1:
                    layout.door_steps[door].append((first + corner, first + onward))
    here.touching = touching
    here.neighbours = touching if len(neighbours) == len(touching) else neighbours


def _corners_beside(layout: Layout, layer: Layer, corner: int) -> list[int]:
    cell = layout.cells[corner]
    if layout.kind == AREAS:
        return cell.touching if layer.altitude == UNDERGROUND else cell.neighbours
    ways = list(_ROUND_A_HEX) if layout.kind == HEX else list(_ROUND_A_SQUARE)
    beside = [layout.cell_at(cell.x + across, cell.y + down) for across, down in ways]
    return [onward for onward in beside if onward != OFF_THE_MAP]


def _doors_on_step(
    layout: Layout, layer: Layer, corner: int, onward: int, doors_inside: list[int]
) -> int:
    """A bit for each door that a step needs open, or _DOES_NOT_FIT."""
    if layout.kind != GRID or layer.altitude == UNDERGROUND:
        return 0
    across = layout.cells[onward].x - layout.cells[corner].x
    if across == 0 or layout.cells[onward].y == layout.cells[corner].y:
        if layer.body.footprint == 1:
            return _doors_between(layout, corner, onward)
        return doors_inside[corner] | doors_inside[onward]
    # A diagonal step cuts no corner: both ways round it must be open, with no door.
    if layer.body.footprint == 1 and onward not in layout.cells[corner].touching:
        return _DOES_NOT_FIT
    for beside in (corner + across, onward - across):
        if (
            layout.positions[layer.first + beside].ground.blocked
            or _doors_on_step(layout, layer, corner, beside, doors_inside) != 0
            or _doors_on_step(layout, layer, beside, onward, doors_inside) != 0
        ):
            return _DOES_NOT_FIT
    return 0


def _add_crossings(layout: Layout, body: Body, corner: int, is_clear_of_doors: bool) -> None:
    standing = body.firsts[ON_GROUND] + corner
    if body.fly > 0:
        low = body.firsts[IN_REACH] + corner
        _join(layout, standing, low)
        _join(layout, low, body.firsts[HIGH] + corner)
        start = layout.positions[standing]
        if not start.ground.blocked:  # taking off is part of a flight's first step
            start.crossings = sorted(start.crossings + layout.positions[low].neighbours)
    if body.burrow > 0 and is_clear_of_doors:
        _join(layout, standing, body.firsts[UNDERGROUND] + corner)


def _add_passages(layout: Layout, body: Body, corner: int, whole: int) -> None:
    """Add the steps by which a body phases. Each goes right through, so none ends in a wall."""
    first = body.firsts[ON_GROUND]
    here = layout.positions[first + corner]
    if here.ground.blocked:
        return
    if layout.kind == AREAS:
        ends = layout.cells[corner].touching
    else:
        ways = list(_ROUND_A_HEX) if layout.kind == HEX else list(_ROUND_A_SQUARE)
        ends = [_far_side(layout, body, corner, across, down, whole) for across, down in ways]
    passages = {
        first + end
        for end in ends
        if end not in (OFF_THE_MAP, corner)
        and first + end not in here.neighbours
        and not layout.positions[first + end].ground.blocked
    }
    if passages:
        here.crossings = sorted([*here.crossings, *passages])


def _far_side(layout: Layout, body: Body, corner: int, across: int, down: int, whole: int) -> int:
    """The first place along a line where a body is in nothing solid, or OFF_THE_MAP."""
    first, start = body.firsts[ON_GROUND], layout.cells[corner]
    # No system's speed is a smaller number than the cells that it covers in a move.
    for steps in range(1, body.phase + 1):
        end = layout.cell_at(start.x + steps * across, start.y + steps * down)
        if end == OFF_THE_MAP or len(layout.cells_of(first + end)) < whole:
            break
        if layout.positions[first + end].ground.is_solid():
            continue
        if steps == 1 and layout.kind == GRID and across != 0 and down != 0:
            for beside in (corner + across, end - across):
                ground = layout.positions[first + beside].ground
                if ground.blocked and not ground.is_solid():  # the corner of a chasm
                    return OFF_THE_MAP
        return end
    return OFF_THE_MAP


def _join(layout: Layout, one: int, other: int) -> None:
    below, above = layout.positions[one], layout.positions[other]
    if not (below.ground.blocked or above.ground.blocked):
        below.crossings = [*below.crossings, other]
        above.crossings = [*above.crossings, one]
