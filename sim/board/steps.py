"""Every step of a board with its cost to one system, as flat tables for path searches."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, NO_DOOR, STEP, UNREACHABLE

BARRED: Final = 1 << 40
_FINE: Final = 120  # parts of a half cell, where speeds differ
# In half cells: how much further a unit would go to keep out of harm, and for each cell of it.
_ROUND_HARM: Final = 10 * STEP
_THROUGH_HARM: Final = STEP

StepCost = Callable[[Board, int, int], int]


@final
class Steps:
    """A board's steps, doors included. A cell's run from `first[cell]` to `first[cell + 1]`.

    A cost is what a step takes of a unit's walking, in half cells times `scale`: a step flown at
    twice the walking speed costs half. `area_cost` is that of a walk to an open, level area.

    Where movement `is_by_moves`, a speed is the cells in a move, and no unit can save up for a
    step. One move then always covers an area, or a change of altitude.
    """

    def __init__(
        self, board: Board, step_cost: StepCost, door_detour: int, area_cost: int, is_by_moves: bool
    ) -> None:
        self._is_by_moves = is_by_moves
        bodies = board.layout.bodies
        self.scale: i64 = _FINE if any(body.has_speeds for body in bodies) else 1
        self._step_cost = step_cost
        self._area_cost = area_cost
        self._door_detour: i64 = door_detour * self.scale
        self._board = shut = board.shut
        self.first = vec[i64]([0])
        self.onward = vec[i64]()
        self.costs = vec[i64]()
        # By body: no step costs less for each half cell of its span.
        self.cheapest = vec[i64]([UNREACHABLE] * len(bodies))
        for layer in board.layout.layers:
            for cell in range(layer.first, layer.first + board.layout.size):
                for onward in shut.ways_from(cell):
                    self._add(cell, onward, layer.body.number)
                self.first = append(self.first, len(self.onward))
        can_change = board.layout.can_change
        for body in bodies:
            if can_change and body.swim > 0:  # a flood may make any step cheaper
                self.cheapest[body.number] = 0
            elif body.phase > 0 and body.walk > 0:  # as walking through a door, once it is open
                self.cheapest[body.number] = min(self.cheapest[body.number], self.scale)
        has_phasing = any(body.phase > 0 for body in bodies)
        self.unpatched_costs = self.costs[:] if can_change or has_phasing else self.costs
        # A search pays one of these two. In the first, a shut door or harm is a detour; in the
        # second, a shut door is a wall.
        self.has_detours = board.has_doors or board.has_harm or can_change or self.scale > 1
        self.costs_opening = self.costs[:] if self.has_detours else self.costs
        self.costs_walking = self.costs[:] if self.has_detours else self.costs
        for cell in range(len(shut.positions) if board.has_harm or self.scale > 1 else 0):
            self._price_ways_from(cell, False)
        for door in range(len(board.layout.doors)):
            self._price_door(door)
        self.price_for(board)

    def _add(self, cell: int, onward: int, body: int) -> None:
        board = self._board
        cost: i64 = self._cost(cell, onward)
        if cost < BARRED:
            self.onward = append(self.onward, onward)
            self.costs = append(self.costs, cost)
            span = board.step_span(cell, onward)
            if span > 0:
                self.cheapest[body] = min(self.cheapest[body], cost // span)

    def _cost(self, cell: int, onward: int) -> int:
        board = self._board
        way = board.way_of_moving(cell, onward)
        if not way:
            can_walk = cell < board.size or board.body_at(cell).walk > 0 or self.scale == 1
            return self._step_cost(board, cell, onward) * self.scale if can_walk else BARRED
        body = board.body_at(cell)
        span = int(board.step_span(cell, onward))
        levels = abs(board.ground(cell).height - board.ground(onward).height)
        if board.kind == AREAS:
            is_soaring = board.distance(cell, onward) > 0 and span == 0 and way == "fly"
            levels = board.layout.high if is_soaring else levels
            span = self._area_cost if span > 0 else 0
        levels = 0 if way == "burrow" else levels
        pace, speed = body.pace, body.speed(way)
        if self._is_by_moves and board.kind == AREAS:
            an_area = self._area_cost // STEP
            pace, speed, levels = max(pace, an_area), max(speed, an_area), min(levels, an_area)
        elif self._is_by_moves and (span == 0 or way == "phase"):
            levels = min(levels, speed)
        cost = max(1, max(span, STEP * max(1, levels)) * _FINE * pace // speed)
        if way in ("climb", "swim") and body.walk > 0:  # never slower than one without the speed
            return min(cost, self._step_cost(board, cell, onward) * _FINE)
        return cost

    def price_for(self, board: Board) -> None:
        """Update the costs to the doors and the patches of this board."""
        earlier, self._board = self._board, board
        if earlier.patches is not board.patches:
            for cell in earlier.patched + board.patched:
                self._price_ways_from(cell, True)
        changed = board.opened ^ earlier.opened
        while changed != 0:
            door = changed.bit_length() - 1
            self._price_door(door)
            changed ^= 1 << door

    def _price_door(self, door: int) -> None:
        for one, other in self._board.layout.door_steps[door]:
            # One that phases through a shut door walks through an open one.
            phases = self._board.body_at(one).phase > 0
            self._price_ways_from(one, phases)
            self._price_ways_from(other, phases)

    def _price_ways_from(self, cell: int, has_new_ground: bool) -> None:
        board = self._board
        ways = board.ways_from(cell)
        for step in range(self.first[cell], self.first[cell + 1]):
            onward = self.onward[step]
            if has_new_ground:
                cost = self._cost(cell, onward)
                self.costs[step] = cost if cost < BARRED else self.unpatched_costs[step]
            if onward not in ways:
                self.costs_opening[step] = self.costs_walking[step] = BARRED
                continue
            is_shut = board.shut_door(cell, onward) != NO_DOOR
            self.costs_walking[step] = i64(BARRED) if is_shut else self.costs[step]
            detour = self._detour(cell, onward) + (self._door_detour if is_shut else i64(0))
            self.costs_opening[step] = self.costs[step] + detour

    def _detour(self, cell: int, onward: int) -> i64:
        board = self._board
        # The least that there is, so that nobody changes altitude for nothing.
        detour = 1 if board.altitude(cell) != board.altitude(onward) else 0
        if board.ground(onward).is_harmful:
            detour += (_THROUGH_HARM if board.ground(cell).is_harmful else _ROUND_HARM) * self.scale
        return detour
