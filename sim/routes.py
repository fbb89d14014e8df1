"""Cheapest paths round walls and units.

Among equally cheap paths, each step goes to the cell nearest the straight line to the goal, and
then by lot. A route lists the cells stepped into, and leaves out the start.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board import STEP, UNREACHABLE, Board
from affray.sim.heap import Heap
from affray.sim.units import Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle

_FREE: Final = 0
_ALLY: Final = 1
_FOE: Final = 2

_IN_REACH: Final = 0
_ANY_EXIT: Final = 1
_THAT_CELL: Final = 2
_NOWHERE: Final = 3

_CELL_BITS: Final = 20


@final
class Waypoint:
    """A cell's steps with their costs, and what the latest search noted about it."""

    def __init__(self, cell: int) -> None:
        self.cell: i64 = cell
        self.onward: list[Waypoint] = []
        self.cells = vec[i64]()  # of those onward
        self.costs = vec[i64]()
        self.shunned = False
        self.holder = _FREE
        self.spent: i64 = 0
        # A note holds only if its stamp is the current one, so nothing needs clearing.
        self.held_stamp = 0
        self.spent_stamp = 0
        self.dead_end_stamp = 0


@final
class Router:
    """Finds routes for one system on one board. It keeps scratch notes: use one per thread.

    `step_cost` must be at least the step's span. Where cells are not `shared`, a unit passes
    through its allies but not its foes, and stops only in a free cell.
    """

    def __init__(self, board: Board, step_cost: Callable[[int, int], int], shared: bool) -> None:
        self.board = board
        self.shared = shared
        self._points = [Waypoint(cell) for cell in range(len(board.cells))]
        self._cheapest: i64 = UNREACHABLE  # no step costs less for each half cell of its span
        for point in self._points:
            for onward in board.cells[point.cell].neighbours:
                cost = step_cost(point.cell, onward)
                point.onward.append(self._points[onward])
                point.cells = append(point.cells, onward)
                point.costs = append(point.costs, cost)
                self._cheapest = min(self._cheapest, cost // board.span(point.cell, onward))
        self._heap = Heap()
        self._stamp = 0
        self._held_stamp = 0
        self._spent_stamp = 0
        self._goal = _NOWHERE
        self._target: i64 = 0
        self._reach = 0
        self._gap = 0
        self._slack: i64 = 0

    def shun(self, cell: int) -> None:
        """Never end an approach in this cell."""
        self._points[cell].shunned = True

    def cost(self, cell: int, onward: int) -> int:
        point = self._points[cell]
        for index in range(len(point.cells)):
            if point.cells[index] == onward:
                return point.costs[index]
        raise ValueError(f"no step leads from cell {cell} to cell {onward}")

    def can_strike(self, cell: int, target: int, reach: int, gap: int = 0) -> bool:
        return (
            self.board.reaches(cell, target, reach)
            and not self._points[cell].shunned
            and (gap == 0 or self.board.distance(cell, target) >= gap)
        )

    def toward(
        self, battle: Battle, unit: Unit, target: int, reach: int, gap: int = 0
    ) -> list[int]:
        """To the nearest free cell in sight of the cell `target`, from `gap` to `reach` away.

        If units bar every way, the route is the part of the usual one that lies open.
        """
        if self.can_strike(unit.cell, target, reach, gap):
            return []
        self._note_units(battle, unit)
        self._aim(_IN_REACH, target, reach)
        self._gap = gap
        # Most ways are as cheap as the straight line, and need no search.
        route = self._trace(battle, unit, self._estimate(unit.cell), False)
        return route if route else self._search_and_trace(battle, unit)

    def to_exit(self, battle: Battle, unit: Unit) -> list[int]:
        if self.board.cells[unit.cell].is_exit:
            return []
        self._note_units(battle, unit)
        self._aim(_ANY_EXIT, unit.cell, 0)
        return self._search_and_trace(battle, unit)

    def survey(self, battle: Battle, unit: Unit, budget: int) -> list[int]:
        """The free cells within `budget`, cheapest first. See `spent` and `surveyed_route`."""
        self._note_units(battle, unit)
        self._aim(_NOWHERE, unit.cell, 0)
        reached: list[int] = []
        self._search(unit.cell, budget, reached)
        return [cell for cell in reached if cell != unit.cell and self._holder(cell) == _FREE]

    def spent(self, cell: int) -> int:
        return self._points[cell].spent

    def surveyed_route(self, battle: Battle, unit: Unit, cell: int) -> list[int]:
        self._aim(_THAT_CELL, cell, 0)
        return self._trace(battle, unit, self.spent(cell), True)

    def shortened(self, battle: Battle, unit: Unit, route: list[int], steps: int) -> list[int]:
        """The first `steps` of a route, less any at their end that it cannot stop in."""
        while steps > 0 and not self.seems_free(battle, unit, route[steps - 1]):
            steps -= 1
        return route if steps == len(route) else route[:steps]

    def seems_free(self, battle: Battle, unit: Unit, cell: int) -> bool:
        """Whether the unit can stop in a cell, as far as its side knows."""
        holder = self.holder(battle, unit, cell)
        return holder is None or holder.is_hidden_from(unit.side)

    def holder(self, battle: Battle, unit: Unit, cell: int) -> Unit | None:
        """The other unit that fills a cell, hidden or not."""
        if not self.shared:
            for other in battle.units:
                if other.cell == cell and other.index != unit.index and other.is_active():
                    return other
        return None

    def _next_stamp(self) -> int:
        self._stamp += 1
        return self._stamp

    def _note_units(self, battle: Battle, unit: Unit) -> None:
        self._held_stamp = self._next_stamp()
        if self.shared:
            return
        for other in battle.units:
            if (
                other.index != unit.index
                and other.is_active()
                and not other.is_hidden_from(unit.side)
            ):
                point = self._points[other.cell]
                point.holder = _ALLY if other.side == unit.side else _FOE
                point.held_stamp = self._held_stamp

    def _holder(self, cell: i64) -> int:
        point = self._points[cell]
        return point.holder if point.held_stamp == self._held_stamp else _FREE

    def _aim(self, goal: int, target: int, reach: int) -> None:
        self._goal = goal
        self._target = target
        self._reach = reach
        self._slack = STEP * reach + (self.board.diagonal & 1 if reach > 0 else 0)

    def _estimate(self, cell: i64) -> i64:
        """A cost that no way from here to the goal undercuts."""
        if self._goal == _ANY_EXIT or self._goal == _NOWHERE:
            return 0
        gap = self.board.span(self._target, cell) - self._slack
        return self._cheapest * gap if gap > 0 else 0

    def _is_goal(self, cell: int) -> bool:
        if self._goal == _NOWHERE or self._holder(cell) != _FREE:
            return False
        if self._goal == _IN_REACH:
            return self.can_strike(cell, self._target, self._reach, self._gap)
        return self.board.cells[cell].is_exit if self._goal == _ANY_EXIT else cell == self._target

    def _search_and_trace(self, battle: Battle, unit: Unit) -> list[int]:
        route = self._cheapest_route(battle, unit)
        if route or self.shared:
            return route
        held_stamp = self._held_stamp
        self._held_stamp = self._next_stamp()
        route = self._cheapest_route(battle, unit)
        self._held_stamp = held_stamp
        steps = 0
        while steps < len(route) and self._holder(route[steps]) != _FOE:
            steps += 1
        return self.shortened(battle, unit, route, steps)

    def _cheapest_route(self, battle: Battle, unit: Unit) -> list[int]:
        reached: list[int] = []
        best = self._search(unit.cell, UNREACHABLE, reached)
        if best == UNREACHABLE:
            return []
        if self._goal == _ANY_EXIT:
            self._target = self._nearest_exit(battle, unit, reached)
        return self._trace(battle, unit, best, True)

    def _nearest_exit(self, battle: Battle, unit: Unit, reached: list[int]) -> int:
        """Of the cheapest exits, the one straight ahead."""
        start = self.board.cells[unit.cell]
        ranked: list[tuple[int, int, int]] = []
        for cell in reached:
            if self._is_goal(cell):
                end = self.board.cells[cell]
                crooked = abs(end.x - start.x) + abs(end.y - start.y)
                ranked.append((crooked, battle.lot(unit.index, cell), cell))
        return min(ranked)[2]

    def _search(self, start: int, budget: int, reached: list[int]) -> int:
        """A*: note the cost of every cell on a cheapest way to a goal, and return that way's."""
        stamp = self._spent_stamp = self._next_stamp()
        self._points[start].spent = 0
        self._points[start].spent_stamp = stamp
        best: i64 = UNREACHABLE
        most: i64 = budget
        heap = self._heap
        heap.clear()
        heap.push(self._estimate(start) << _CELL_BITS | start)
        while heap.size > 0:
            entry = heap.pop()
            if entry >> _CELL_BITS > best:
                break
            point = self._points[entry & ((1 << _CELL_BITS) - 1)]
            if entry >> _CELL_BITS > point.spent + self._estimate(point.cell):
                continue
            reached.append(point.cell)
            if self._is_goal(point.cell):
                best = point.spent
                continue
            costs = point.costs
            for index, onward in enumerate(point.onward):
                spent = point.spent + costs[index]
                if spent > most or (onward.spent_stamp == stamp and onward.spent <= spent):
                    continue
                if self._holder(onward.cell) != _FOE:
                    onward.spent = spent
                    onward.spent_stamp = stamp
                    heap.push((spent + self._estimate(onward.cell)) << _CELL_BITS | onward.cell)
        return best

    def _trace(self, battle: Battle, unit: Unit, total: int, searched: bool) -> list[int]:
        """Walk the preferred way that costs `total`, backing out of dead ends; empty if none."""
        stamp = self._next_stamp()
        route: list[int] = []
        point = self._points[unit.cell]
        point.spent = 0
        while True:
            onward = self._best_step(battle, unit, point, total, searched, stamp)
            if onward is not None:
                route.append(onward.cell)
                if onward.spent == total and self._is_goal(onward.cell):
                    return route
                point = onward
            elif route:
                point.dead_end_stamp = stamp
                route.pop()
                point = self._points[route[-1] if route else unit.cell]
            else:
                return route

    def _best_step(
        self, battle: Battle, unit: Unit, point: Waypoint, total: int, searched: bool, stamp: int
    ) -> Waypoint | None:
        best: Waypoint | None = None
        best_spent: i64 = 0
        best_off_line: i64 = 0
        for index, onward in enumerate(point.onward):
            spent = point.spent + point.costs[index]
            if onward.dead_end_stamp == stamp or spent + self._estimate(onward.cell) > total:
                continue
            if searched and (onward.spent_stamp != self._spent_stamp or onward.spent != spent):
                continue
            if self._holder(onward.cell) == _FOE:
                continue
            off_line = self.board.off_line(unit.cell, self._target, onward.cell)
            if (
                best is None
                or off_line < best_off_line
                or (
                    off_line == best_off_line
                    and battle.lot(unit.index, onward.cell) < battle.lot(unit.index, best.cell)
                )
            ):
                best = onward
                best_spent = spent
                best_off_line = off_line
        if best is not None:
            best.spent = best_spent
        return best
