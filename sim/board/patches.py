"""Changes to the ground for part of a battle, such as a zone makes."""

from __future__ import annotations

from typing import Final, final

from affray.sim.board.cells import AREAS, FULL_LIGHT, GRID, OPEN, Cell, Ground
from affray.sim.board.layers import ground_of_body
from affray.sim.board.layout import Layout

SAME_LIGHT: Final = -1


@final
class GroundChange:
    """What a patch does to each of its cells. Of two terrains, the worse holds."""

    def __init__(self) -> None:
        self.terrain = OPEN
        self.light = SAME_LIGHT
        self.opaque = False
        self.wall = False
        self.water = False
        self.airless = False
        self.is_harmful = False
        self.harms_fliers = False

    def applied_to(self, before: Ground) -> Ground:
        ground = before.copy()
        ground.terrain = max(ground.terrain, self.terrain)
        ground.light = ground.light if self.light == SAME_LIGHT else self.light
        # Fog over a chasm must not turn it into a wall.
        ground.opaque = ground.opaque or self.wall or (self.opaque and not ground.blocked)
        ground.blocked = ground.blocked or self.wall
        ground.water = ground.water or self.water
        ground.airless = ground.airless or self.airless
        ground.is_harmful = ground.is_harmful or self.is_harmful
        ground.harms_fliers = ground.harms_fliers or self.harms_fliers
        return ground


@final
class Patch:
    def __init__(self, cells: list[int], change: GroundChange) -> None:
        self.cells = cells
        self.change = change


def allow_changes(layout: Layout, changes: list[GroundChange]) -> None:
    """Declare the changes that patches may make, so that rules and caches are ready for them."""
    for change in changes:
        layout.can_change = True
        layout.has_odd_light = layout.has_odd_light or change.light not in (SAME_LIGHT, FULL_LIGHT)
        layout.has_harm = layout.has_harm or change.is_harmful
        layout.has_airless = layout.has_airless or change.airless


def lay_patches(layout: Layout, positions: list[Cell], patches: list[Patch]) -> list[int]:
    """Replace the positions that patches alter, and return those whose steps may differ."""
    altered: set[int] = set()
    for patch in patches:
        for cell in patch.cells:
            positions[cell] = positions[cell].copy()
            ground = patch.change.applied_to(positions[cell].ground)
            layout.set_ground(positions[cell], ground, layout.layers[0])
            altered.add(cell)
    cells = sorted(altered)
    for layer in layout.layers[1:]:
        corners = {c for cell in cells for c in layout.corners_over(cell, layer.body.footprint)}
        for position in sorted([layer.first + corner for corner in corners]):
            if not positions[position].ground.blocked:
                under = [positions[cell].ground for cell in layout.cells_of(position)]
                positions[position] = positions[position].copy()
                layout.set_ground(positions[position], ground_of_body(layout, layer, under), layer)
                altered.add(position)
    near = _with_those_beside(layout, sorted(altered))
    if any(patch.change.wall for patch in patches):
        for position in near:
            _cut_steps(layout, positions, position)
    return near


def _with_those_beside(layout: Layout, altered: list[int]) -> list[int]:
    near: set[int] = set()
    for position in altered:
        near.update(layout.positions[position].crossings)  # one that phases comes from afar
        corner = position % layout.size
        corners = [corner, *layout.cells[corner].touching]
        if layout.kind != AREAS:
            corners = [int(cell) for cell in layout.cells_within(corner, 1)]
        for first in layout.layer_of(position).body.firsts:
            near.update([first + each for each in corners if first >= 0])
    return sorted(near)


def _cut_steps(layout: Layout, positions: list[Cell], position: int) -> None:
    here = positions[position] = positions[position].copy()
    here.neighbours = [o for o in here.neighbours if _is_open(layout, positions, position, o)]
    layer = layout.layer_of(position)
    here.crossings = [
        onward
        for onward in here.crossings
        if not positions[onward].ground.blocked
        and (layout.layer_of(onward) is layer or _is_open(layout, positions, position, onward))
    ]


def _is_open(layout: Layout, positions: list[Cell], position: int, onward: int) -> bool:
    if positions[onward].ground.blocked:
        return False
    across = positions[onward].x - positions[position].x
    down = (positions[onward].y - positions[position].y) * layout.columns
    if layout.kind != GRID or across == 0 or down == 0:
        return True
    return not (
        positions[onward - across].ground.blocked or positions[onward - down].ground.blocked
    )
