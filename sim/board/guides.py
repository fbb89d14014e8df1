"""Long routes across large boards, where a search for each move would take too long.

A guide holds the cost from every cell to a patch of the board. It leaves out units and the state
of doors, so all battles can share it, and it serves for as long as a target stays in its patch.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.frontier import CELL_BITS, Frontier
from affray.sim.board.steps import Steps

NO_WAY: Final = 1 << 40
_PATCH: Final = 16  # cells on a side
_MOST_CELLS_KEPT: Final = 16_000_000
_EXITS: Final = -1


def least_costs(
    first: vec[i64], onwards: vec[i64], prices: vec[i64], size: int, ends: list[int]
) -> vec[i64]:
    """Dijkstra's search from some cells to all, along steps that are laid out as in `Steps`."""
    costs = vec[i64]([NO_WAY] * size)
    frontier = Frontier()
    for end in ends:
        costs[end] = 0
        frontier.push(end)
    while not frontier.is_empty():
        entry = frontier.pop()
        cell = entry & ((1 << CELL_BITS) - 1)
        so_far = entry >> CELL_BITS
        if so_far > costs[cell]:
            continue
        for step in range(first[cell], first[cell + 1]):
            onward = onwards[step]
            cost = so_far + prices[step]
            if cost < costs[onward]:
                costs[onward] = cost
                frontier.push(cost << CELL_BITS | onward)
    return costs


@final
class Guide:
    def __init__(self, steps: Steps, size: int, ends: list[int]) -> None:
        self.costs = least_costs(steps.first, steps.onward, steps.unpatched_costs, size, ends)


@final
class Guides:
    def __init__(self, board: Board, steps: Steps) -> None:
        self._board = board.shut
        self._steps = steps
        self._guides: dict[tuple[int, int], Guide] = {}  # by patch, and the region it is seen from
        self._patches: dict[int, list[int]] = {}
        self._nearest_cells: dict[tuple[int, int], int] = {}

    def to_exits(self) -> Guide:
        guide = self._guides.get((_EXITS, _EXITS))
        if guide is None:
            exits = [index for index, cell in enumerate(self._board.cells) if cell.is_exit]
            guide = self._keep((_EXITS, _EXITS), exits)
        return guide

    def towards(self, start: int, target: int, reach: int) -> Guide | None:
        """A guide to the target's patch or, if that is cut off, to where one might shoot in."""
        regions = self._board.regions()
        patch = self._patch_of(target)
        key = (patch[0], regions[start])
        if regions[start] != regions[target]:
            patch = [self._nearest_in_region(regions[start], patch[0])]
            if self._board.span(patch[0], target) >> 1 > reach + 2 * _PATCH:
                return None
        guide = self._guides.get(key)
        return self._keep(key, patch) if guide is None else guide

    def _keep(self, key: tuple[int, int], ends: list[int]) -> Guide:
        size = len(self._board.cells)
        if len(self._guides) * size >= _MOST_CELLS_KEPT:
            del self._guides[next(iter(self._guides))]
        guide = self._guides[key] = Guide(self._steps, size, ends)
        return guide

    def _patch_of(self, target: int) -> list[int]:
        """The cells that a target can walk to without leaving its square of the board."""
        if target not in self._patches:
            patch = [target]
            self._patches[target] = patch
            for cell in patch:
                for onward in self._board.ways_from(cell):
                    if onward not in self._patches and self._square(onward) == self._square(cell):
                        self._patches[onward] = patch
                        patch.append(onward)
            patch.sort()
        return self._patches[target]

    def _square(self, cell: int) -> int:
        columns = self._board.columns
        return cell // columns // _PATCH * columns + cell % columns // _PATCH

    def _nearest_in_region(self, region: int, cell: int) -> int:
        """The cell of a region that is nearest to one outside it."""
        if (region, cell) not in self._nearest_cells:
            least: i64 = NO_WAY
            for other, its_region in enumerate(self._board.regions()):
                if its_region == region and self._board.span(other, cell) < least:
                    least = self._board.span(other, cell)
                    self._nearest_cells[region, cell] = other
        return self._nearest_cells[region, cell]
