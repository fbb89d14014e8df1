"""Cheapest paths round walls and units.

Among equally cheap paths, each step goes to the cell nearest the straight line to the goal, and
then at random. A route lists the positions stepped into, and leaves out the start. They are all of
the mover's own body, so a "cell" here is any position: see `bodies`.

A route may lead through shut doors, so a move takes only `before_doors` of it. One that ends with
such a step may mean no more than that the door must be opened.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.bodies import IN_REACH
from affray.sim.board.cells import AREAS, NO_DOOR, STEP, UNREACHABLE
from affray.sim.board.cost_fields import CostField, CostFields
from affray.sim.board.frontier import CELL_BITS, Frontier
from affray.sim.board.guides import NO_WAY, Guide, Guides
from affray.sim.board.steps import BARRED, StepCost, Steps
from affray.sim.board.walks import Walks
from affray.sim.core.units import Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle

_FREE: Final = 0
_ALLY: Final = 1
_FOE: Final = 2

_IN_REACH: Final = 0
_ANY_EXIT: Final = 1
_THAT_CELL: Final = 2
_NOWHERE: Final = 3

_NO_CELL: Final = -1
_NEAR: Final = 3  # in cells: the most reach for which it pays to list the goals
_POCKET: Final = 24  # in cells: a larger room is not worth checking for a way in
# On a board of more cells than a search may look at, a goal that is far off is left to a guide.
_MOST_SEARCHED: Final = 10_000
_FAR: Final = 32 * STEP
_ASIDE: Final = 12 * STEP
_MOST_DEAD_ENDS: Final = 500
_MOST_GUIDED: Final = 100  # steps
_NOBODY: Final[list[Unit]] = []


@final
class Router:
    """Finds routes for one system on one board. It keeps scratch notes: use one per thread.

    `step_cost` must be at least the step's span. Where cells are not `shared`, a unit passes
    through its allies but not its foes, and stops only in a free cell. `door_detour` is how much
    further a unit would go to be spared the price of opening a door. Among areas, `area_cost` is
    the cost of a step on open, level ground. See `Steps` for `is_by_moves`.
    """

    def __init__(
        self,
        board: Board,
        step_cost: StepCost,
        shared: bool,
        door_detour: int = 0,
        area_cost: int = STEP,
        is_by_moves: bool = True,
    ) -> None:
        self.board = board  # as in the battle that asked last
        self.shared = shared
        steps = self._steps = Steps(board, step_cost, door_detour, area_cost, is_by_moves)
        self.scale: i64 = steps.scale  # the parts of a half cell in which `cost` counts
        self.walks = Walks(board, steps, area_cost)
        self._first = steps.first
        self._onward = steps.onward
        self._costs = steps.costs
        self._cheapest: i64 = steps.cheapest[0]  # for the body that is being routed
        self._endless: i64 = UNREACHABLE * steps.scale
        self._has_harm = board.has_harm
        self._paying = steps.costs  # what the search under way pays for each step
        is_large = board.kind != AREAS and len(board.cells) > _MOST_SEARCHED
        self._all_guides = Guides(board, steps) if is_large else None
        self._guides = self._all_guides  # if they serve the body that is being routed
        self._fields = CostFields(board, steps)
        self._field: CostField | None = None  # for the goal that is being sought
        self._has_given_up = False
        self.is_unfinished = False  # the latest route only starts on a long way to its goal
        blank = vec[i64]([0] * len(board.positions))
        self._avoided = blank[:]
        # A note on a cell holds only if its stamp is the current one, so nothing needs clearing.
        self._holders = blank[:]  # the stamp, plus who holds it
        self._spent = blank[:]
        self._spent_stamps = blank[:]
        self._marks = blank[:]
        self._reached = blank[:]  # by the latest search, cheapest first
        self._reached_count: i64 = 0
        self._frontier = Frontier()
        self._stamp: i64 = 0
        self._held_stamp: i64 = 0
        self._spent_stamp: i64 = 0
        self._goal: i64 = _NOWHERE
        self._target: i64 = 0
        self._reach = 0
        self._gap = 0
        self._slack: i64 = 0

    def _adopt(self, board: Board) -> None:
        self.board = board
        self._steps.price_for(board)

    def avoid(self, cell: int) -> None:
        """Never end an approach in this cell."""
        self._avoided[cell] = 1

    def cost(self, battle: Battle, cell: i64, onward: i64) -> int:
        """A step's cost, in half cells times `scale`."""
        if battle.board is not self.board:
            self._adopt(battle.board)
        for step in range(self._first[cell], self._first[cell + 1]):
            if self._onward[step] == onward:
                return self._costs[step]
        raise ValueError(f"no step leads from cell {cell} to cell {onward}")

    def cost_along(self, battle: Battle, start: int, route: list[int]) -> int:
        """A route's cost in half cells, rounded up."""
        total = 0
        for steps, onward in enumerate(route):
            total += self.cost(battle, route[steps - 1] if steps > 0 else start, onward)
        return self.half_cells(total)

    def half_cells(self, cost: i64) -> i64:
        """A sum of steps' costs in half cells, rounded up."""
        return cost if self.scale == 1 else (cost + self.scale - 1) // self.scale

    def can_strike(self, cell: int, target: int, reach: int, gap: int = 0) -> bool:
        return (
            self.board.reaches(cell, target, reach)
            and self._avoided[cell] == 0
            and (gap == 0 or gap <= self.board.distance(cell, target))
        )

    def toward(
        self, battle: Battle, unit: Unit, target: int, reach: int, gap: int = 0
    ) -> list[int]:
        """A route to the nearest free cell that sees `target` from `gap` to `reach` away.

        If units bar every way, the route is the part of the usual one that lies open. A body that
        is too big for any way goes as near as it can.
        """
        if battle.board is not self.board:
            self._adopt(battle.board)
        self.is_unfinished = False
        if self.can_strike(unit.position, target, reach, gap):
            return []
        self._note_units(battle, unit)
        self._aim(_IN_REACH, target, reach)
        self._gap = gap
        if self.board.has_doors and self._past_door_to_target(unit.position) != _NO_CELL:
            return [self._past_door_to_target(unit.position)]
        self._take_field()
        # Most ways are as cheap as the estimate, and need no search.
        route = self._trace(battle, unit, self._estimate(unit.position), False)
        route = route if route else self._find_route(battle, unit)
        if route or unit.position < self.board.size or gap > 0:
            return route
        return self._as_near_as_it_fits(battle, unit) if self._is_big(unit) else route

    def _take_field(self) -> None:
        field = self._fields.request(self.board, self._target, self._reach, self._gap)
        if field is not None and len(field.costs) == 0:
            cells = range(int(self.board.size))
            goals = [c for c in cells if self._estimate(c) == 0 and self._is_in_reach(c)]
            self._fields.fill(field, goals)
        self._field = field

    def _is_big(self, unit: Unit) -> bool:
        return self.board.body_at(unit.position).footprint > 1

    def _as_near_as_it_fits(self, battle: Battle, unit: Unit) -> list[int]:
        board, target = self.board, self._target
        ranked = [(board.span(unit.position, target), i64(-1), 0, i64(unit.position))]
        for cell in self.survey(battle, unit, UNREACHABLE):
            if board.altitude(cell) <= IN_REACH:
                luck = battle.tiebreak(unit.index, cell)
                ranked.append((board.span(cell, target), self._spent[cell], luck, cell))
        nearest = min(ranked)[3]
        return [] if nearest == unit.position else self.surveyed_route(battle, unit, nearest)

    def to_position(self, battle: Battle, unit: Unit, position: int) -> list[int]:
        """A route to just that position of the unit's own body, rather than to cover a cell."""
        if position < battle.board.size or position == unit.position:
            return self.toward(battle, unit, position, 0)
        self._note_units(battle, unit)
        self._aim(_THAT_CELL, position, 0)
        return self._cheapest_route(battle, unit, self._endless)

    def _past_door_to_target(self, cell: int) -> int:
        """The cell beyond a shut door that alone hides a target in reach, if there is one.

        The `gap` is left out: one who is too near opens the door, and then backs away.
        """
        board = self.board
        if (
            board.positions[cell].doors
            and self._avoided[cell] == 0
            and not board.sees(cell, self._target)
        ):
            for onward in board.beyond_shut_doors(cell):
                door = board.shut_door(cell, onward)
                if board.would_reach(cell, self._target, self._reach, door):
                    return onward
        return _NO_CELL

    def to_exit(self, battle: Battle, unit: Unit) -> list[int]:
        if self.board.positions[unit.position].is_exit:
            return []
        self._note_units(battle, unit)
        self._aim(_ANY_EXIT, unit.position, 0)
        return self._find_route(battle, unit)

    def survey(self, battle: Battle, unit: Unit, budget: int) -> vec[i64]:
        """The free cells within `budget`, cheapest first, with no door opened on the way.

        See `spent` and `surveyed_route`.
        """
        self._note_units(battle, unit)
        self._aim(_NOWHERE, unit.position, 0)
        self._search(unit.position, budget * self.scale)
        cells = self._reached[1 : self._reached_count]
        count: i64 = 0
        for cell in cells:
            if self._holder(cell) == _FREE:
                cells[count] = cell
                count += 1
        return cells[:count]

    def first_steps(self, battle: Battle, unit: Unit, budget: int) -> vec[i64]:
        """The cells of a `survey` that a single step reaches, without its search."""
        self._note_units(battle, unit)
        self._aim(_NOWHERE, unit.position, 0)
        first, last = self._first[unit.position], self._first[unit.position + 1]
        cells = vec[i64](capacity=last - first)
        most: i64 = budget * self.scale
        for step in range(first, last):
            if self._paying[step] <= most and self._holder(self._onward[step]) == _FREE:
                cells = append(cells, self._onward[step])
        return cells

    def spent(self, cell: i64) -> i64:
        """The cost of a surveyed cell in half cells, rounded up."""
        return self.half_cells(self._spent[cell])

    def surveyed_route(self, battle: Battle, unit: Unit, cell: int) -> list[int]:
        self._aim(_THAT_CELL, cell, 0)
        return self._trace(battle, unit, self._spent[cell], True)

    def shortened(self, battle: Battle, unit: Unit, route: list[int], steps: int) -> list[int]:
        """The first `steps` of a route, less any at the end that the unit cannot stop in."""
        while steps > 0 and not self.seems_free(battle, unit, route[steps - 1]):
            steps -= 1
        return route if steps == len(route) else route[:steps]

    def seems_free(self, battle: Battle, unit: Unit, cell: int) -> bool:
        """Whether the unit can stop in a cell, as far as its side knows."""
        holder = self.holder(battle, unit, cell)
        return holder is None or holder.is_hidden_from(unit.side)

    def holder(self, battle: Battle, unit: Unit, cell: int) -> Unit | None:
        """Another unit that keeps one from stopping in a position, hidden or not."""
        if self.shared:
            return None
        if battle.board.has_layers:
            return _overlapping(battle, unit, cell)
        for other in battle.units:
            if other.position == cell and other.index != unit.index and other.is_active():
                return other
        return None

    def barring(self, battle: Battle, unit: Unit, cell: int) -> Unit | None:
        """The foe that keeps a unit from passing through a position, hidden or not."""
        holder = self.holder(battle, unit, cell)
        return holder if holder is not None and _bars(battle.board, unit, cell, holder) else None

    def _next_stamp(self) -> i64:
        self._stamp += _FOE + 1
        return self._stamp

    def _note_units(self, battle: Battle, unit: Unit) -> None:
        if battle.board is not self.board:
            self._adopt(battle.board)
        self._held_stamp = self._next_stamp()
        if self.board.has_layers:
            self._note_bodies(battle, unit)
            return
        if self.shared:
            return
        for other in battle.units:
            if (
                other.index != unit.index
                and other.is_active()
                and not other.is_hidden_from(unit.side)
            ):
                holder = _FOE if _stands_against(unit, other) else _ALLY
                self._holders[other.position] = self._held_stamp + holder

    def _note_bodies(self, battle: Battle, unit: Unit) -> None:
        board = self.board
        body = board.body_at(unit.position)
        self._cheapest = self._steps.cheapest[body.number]
        self._guides = self._all_guides if body.number == 0 else None
        layers = [board.layer_of(first) for first in body.firsts if first >= 0]
        for other in _NOBODY if self.shared else battle.units:
            if other.index == unit.index or not other.is_active():
                continue
            if other.is_hidden_from(unit.side) or other.position < 0:
                continue
            for layer in layers:
                holder = _FOE if _bars(board, unit, layer.first, other) else _ALLY
                for cell in board.cells_of(other.position):
                    for corner in board.layout.corners_over(cell, layer.body.footprint):
                        position = layer.first + corner
                        if self._holder(position) < holder:
                            self._holders[position] = self._held_stamp + holder
        is_down = body.fly > 0 and battle.rules.mechanics.is_knocked_down(battle, unit)
        if is_down and board.altitude(unit.position) < IN_REACH:
            for position in range(body.firsts[IN_REACH], body.firsts[IN_REACH] + board.size):
                self._holders[position] = self._held_stamp + _FOE

    def _holder(self, cell: i64) -> i64:
        holder = self._holders[cell] - self._held_stamp
        return holder if 0 < holder <= _FOE else i64(_FREE)

    def _aim(self, goal: int, target: int, reach: int) -> None:
        self._goal = goal
        self._field = None
        self._target = target
        self._reach = reach
        if self._steps.has_detours:
            steps = self._steps
            self._paying = steps.costs_opening if goal <= _ANY_EXIT else steps.costs_walking
        self._slack = STEP * reach + (self.board.diagonal & 1 if reach > 0 else i64(0))

    def _estimate(self, cell: i64) -> i64:
        """A lower bound on the cost from a cell to the goal."""
        if self._field is not None:
            return self._field.costs[cell]
        if self._goal == _ANY_EXIT or self._goal == _NOWHERE:
            return 0
        gap = self.board.span(self._target, cell) - self._slack
        return self._cheapest * gap if gap > 0 else i64(0)

    def _is_goal(self, cell: i64) -> bool:
        if self._goal == _NOWHERE or self._holder(cell) != _FREE:
            return False
        if self._goal == _IN_REACH:
            return self._is_in_reach(cell)
        return (
            self.board.positions[cell].is_exit if self._goal == _ANY_EXIT else cell == self._target
        )

    def _is_in_reach(self, cell: i64) -> bool:
        if self._field is not None:
            return self._field.costs[cell] == 0
        return self.can_strike(cell, self._target, self._reach, self._gap) or (
            self.board.has_doors and self._past_door_to_target(cell) != _NO_CELL
        )

    def _find_route(self, battle: Battle, unit: Unit) -> list[int]:
        guides = self._guides
        if guides is None:
            return self._search_and_trace(battle, unit)
        guide = (
            guides.to_exits()
            if self._goal == _ANY_EXIT
            else guides.towards(unit.position, self.board.cell_of(self._target), self._reach)
        )
        if guide is None or guide.costs[unit.position] == NO_WAY:
            return []
        if guide.costs[unit.position] <= _FAR * self._cheapest:
            self._has_given_up = False
            route = self._search_and_trace(battle, unit)
            if route or not self._has_given_up:
                return route
        elif self._reach > 1 and self._estimate(unit.position) <= _FAR * self._cheapest:
            # A shot may be near at hand, across what it would take long to walk round.
            budget = self._estimate(unit.position) + _ASIDE * self._cheapest
            route = self._cheapest_route(battle, unit, budget)
            if route:
                return route
        return self._as_far_as_is_open(battle, unit, self._follow(battle, unit, guide))

    def _follow(self, battle: Battle, unit: Unit, guide: Guide) -> list[int]:
        route: list[int] = []
        cell: i64 = unit.position
        while guide.costs[cell] > 0 and (self._goal == _ANY_EXIT or len(route) < _MOST_GUIDED):
            cell = self._guided_step(battle, unit, cell, guide)
            if cell == _NO_CELL:  # a guide knows nothing of walls that were raised in the battle
                return route
            route.append(cell)
            if self._is_goal(cell):
                return self._with_last_door(route) if self.board.has_doors else route
        self.is_unfinished = len(route) > 0
        return route

    def _guided_step(self, battle: Battle, unit: Unit, cell: i64, guide: Guide) -> i64:
        best: i64 = _NO_CELL
        least: i64 = 0
        for step in range(self._first[cell], self._first[cell + 1]):
            onward = self._onward[step]
            if guide.costs[onward] >= guide.costs[cell] or self._paying[step] >= BARRED:
                continue
            cost = guide.costs[onward] + self._paying[step]
            cost += i64(NO_WAY) if self._holder(onward) == _FOE else i64(0)
            if (
                best == _NO_CELL
                or cost < least
                or (cost == least and _wins_tiebreak(battle, unit, onward, best))
            ):
                best = onward
                least = cost
        return best

    def _search_and_trace(self, battle: Battle, unit: Unit) -> list[int]:
        is_walled_in = self._is_walled_in(unit.position)
        route = [] if is_walled_in else self._cheapest_route(battle, unit, self._endless)
        if route or self.shared:
            return route
        held_stamp = self._held_stamp
        self._held_stamp = self._next_stamp()
        if self._goal == _IN_REACH:
            route = self._trace(battle, unit, self._estimate(unit.position), False)
        route = route if route else self._cheapest_route(battle, unit, self._endless)
        self._held_stamp = held_stamp
        return self._as_far_as_is_open(battle, unit, route)

    def _as_far_as_is_open(self, battle: Battle, unit: Unit, route: list[int]) -> list[int]:
        steps = 0
        while steps < len(route) and self._holder(route[steps]) != _FOE:
            steps += 1
        to_door = len(before_doors(self.board, unit.position, route))
        if to_door <= steps and to_door < len(route):
            return route[: to_door + 1]
        return self.shortened(battle, unit, route, steps)

    def _is_walled_in(self, start: i64) -> bool:
        """Whether foes enclose every goal cell. A search would flood the board to find out."""
        if self._goal != _IN_REACH or self._reach > _NEAR or self.shared:
            return False
        if self.board.has_layers:
            return False
        stamp = self._next_stamp()
        pocket = self._reached
        size: i64 = 0
        for cell in self.board.cells_within(self._target, self._reach):
            if self._is_goal(cell):
                self._marks[cell] = stamp
                pocket[size] = cell
                size += 1
        place: i64 = 0
        while place < size <= _POCKET:
            for step in range(self._first[pocket[place]], self._first[pocket[place] + 1]):
                onward = self._onward[step]
                if onward == start:
                    return False
                if self._marks[onward] != stamp and self._holder(onward) != _FOE:
                    self._marks[onward] = stamp
                    pocket[size] = onward
                    size += 1
            place += 1
        return place == size

    def _cheapest_route(self, battle: Battle, unit: Unit, budget: int) -> list[int]:
        best = self._search(unit.position, budget)
        if best == self._endless:
            return []
        if self._goal == _ANY_EXIT:
            self._target = self._nearest_exit(battle, unit)
        return self._trace(battle, unit, best, True)

    def _nearest_exit(self, battle: Battle, unit: Unit) -> int:
        """The most direct of the cheapest exits."""
        start = self.board.positions[unit.position]
        ranked: list[tuple[int, int, int]] = []
        for cell in self._reached[: self._reached_count]:
            if self._is_goal(cell):
                end = self.board.positions[cell]
                crooked = abs(end.x - start.x) + abs(end.y - start.y)
                ranked.append((crooked, battle.tiebreak(unit.index, cell), int(cell)))
        return min(ranked)[2]

    def _search(self, start: i64, budget: i64) -> i64:
        """A*: note the cost of every cell on a cheapest way to a goal, and return that way's."""
        stamp = self._spent_stamp = self._next_stamp()
        spents, stamps, onwards, costs = self._spent, self._spent_stamps, self._onward, self._paying
        spents[start] = 0
        stamps[start] = stamp
        best = self._endless
        most = i64(-1) if self._guides is None or self._goal == _NOWHERE else i64(_MOST_SEARCHED)
        self._reached_count = 0
        frontier = self._frontier
        frontier.clear()
        frontier.push(self._estimate(start) << CELL_BITS | start)
        while not frontier.is_empty():
            entry = frontier.pop()
            cell = entry & ((1 << CELL_BITS) - 1)
            if entry >> CELL_BITS > best:
                break
            so_far = spents[cell]
            estimate = self._estimate(cell)
            if entry >> CELL_BITS > so_far + estimate:
                continue
            if self._marks[cell] != stamp:
                self._marks[cell] = stamp
                self._reached[self._reached_count] = cell
                self._reached_count += 1
                if self._reached_count == most:
                    self._has_given_up = True
                    return best
            if estimate == 0 and self._is_goal(cell):
                best = so_far
                continue
            for step in range(self._first[cell], self._first[cell + 1]):
                onward = onwards[step]
                spent = so_far + costs[step]
                if spent > budget or (stamps[onward] == stamp and spents[onward] <= spent):
                    continue
                if self._holder(onward) != _FOE:
                    spents[onward] = spent
                    stamps[onward] = stamp
                    frontier.push((spent + self._estimate(onward)) << CELL_BITS | onward)
        return best

    def _trace(self, battle: Battle, unit: Unit, total: i64, searched: bool) -> list[int]:
        """Walk the preferred way that costs `total`, backing out of dead ends; empty if none."""
        dead_end = self._next_stamp()
        route: list[int] = []
        if total >= self._endless:
            return route
        cell: i64 = unit.position
        self._spent[cell] = 0
        # Without a search behind it, a trace could try all of a large board before it fails.
        patience = (
            i64(len(self._marks)) if searched or self._guides is None else i64(_MOST_DEAD_ENDS)
        )
        while True:
            onward = self._best_step(battle, unit, cell, total, searched, dead_end)
            if onward != _NO_CELL:
                route.append(onward)
                if self._spent[onward] == total and self._is_goal(onward):
                    return self._with_last_door(route) if self.board.has_doors else route
                cell = onward
            elif patience == 0:
                return []
            elif route:
                patience -= 1
                self._marks[cell] = dead_end
                route.pop()
                cell = route[-1] if route else unit.position
            else:
                return route

    def _with_last_door(self, route: list[int]) -> list[int]:
        end = route[-1]
        if self._goal != _IN_REACH or self.can_strike(end, self._target, self._reach, self._gap):
            return route
        return [*route, self._past_door_to_target(end)]

    def _best_step(
        self, battle: Battle, unit: Unit, cell: i64, total: i64, searched: bool, dead_end: i64
    ) -> i64:
        best: i64 = _NO_CELL
        best_spent: i64 = 0
        best_off_line: i64 = 0
        so_far = self._spent[cell]
        board, target, start = self.board, self._target, i64(unit.position)
        for step in range(self._first[cell], self._first[cell + 1]):
            onward = self._onward[step]
            spent = so_far + self._paying[step]
            if searched and (
                self._spent[onward] != spent or self._spent_stamps[onward] != self._spent_stamp
            ):
                continue
            if spent + self._estimate(onward) > total:
                continue
            if self._marks[onward] == dead_end or self._holder(onward) == _FOE:
                continue
            off_line = board.off_line(start, target, onward)
            if self._has_harm and board.ground(onward).is_harmful:
                off_line += BARRED
            if (
                best == _NO_CELL
                or off_line < best_off_line
                or (off_line == best_off_line and _wins_tiebreak(battle, unit, onward, best))
            ):
                best = onward
                best_spent = spent
                best_off_line = off_line
        if best != _NO_CELL:
            self._spent[best] = best_spent
        return best


def before_doors(board: Board, start: int, route: list[int]) -> list[int]:
    """The part of a route that comes before its first shut door."""
    if board.has_doors:
        cell = start
        for steps, onward in enumerate(route):
            if board.shut_door(cell, onward) != NO_DOOR:
                return route[:steps]
            cell = onward
    return route


def _stands_against(unit: Unit, other: Unit) -> bool:
    return other.side != unit.side and -2 < other.size_rank - unit.size_rank < 2


def _bars(board: Board, unit: Unit, position: int, other: Unit) -> bool:
    """Whether a unit in a position cannot pass another that it would overlap."""
    return _stands_against(unit, other) and (
        not board.has_layers
        or board.layer_of(position).is_level_with(board.layer_of(other.position))
    )


def _overlapping(battle: Battle, unit: Unit, position: int) -> Unit | None:
    """Of the units that a body would overlap: one that bars it, else one seen, else any."""
    found: Unit | None = None
    rank = -1
    for other in battle.units:
        is_other = other.index != unit.index and other.is_active()
        if is_other and battle.board.overlap(position, other.position):
            own = 2 * int(_bars(battle.board, unit, position, other))
            own += 0 if other.is_hidden_from(unit.side) else 1
            if own > rank:
                found, rank = other, own
    return found


def _wins_tiebreak(battle: Battle, unit: Unit, cell: int, other: int) -> bool:
    return battle.tiebreak(unit.index, cell) < battle.tiebreak(unit.index, other)
