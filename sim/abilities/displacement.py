"""Effects that move a unit: pushes, pulls, teleports and swaps. None of them provokes anything."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.effects import Effect
from affray.sim.abilities.expressions import EvalContext
from affray.sim.board.board import Board
from affray.sim.board.shapes import cells_near, gap_squared
from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.placement import is_free_for, room_near
from affray.sim.core.restrictions import IMMOVABLE, SWALLOWED
from affray.sim.core.units import Unit
from affray.sim.core.zones import forecast_pushing

_FAR_ENOUGH: Final = 12  # cells from the nearest foe


@final
class Push(Effect):
    """Moves a unit straight away from the owner, or towards it, until it is blocked."""

    def __init__(self, cells: int, is_a_pull: bool) -> None:
        super().__init__()
        self.cells = cells
        self.is_a_pull = is_a_pull

    def _route(self, context: EvalContext, target: Unit) -> list[int]:
        battle = context.battle
        board = battle.board
        origin = context.centre if context.centre >= 0 else context.own.position
        route: list[int] = []
        cell = target.position
        for _ in range(0 if target.is_flagged(IMMOVABLE | SWALLOWED) else self.cells):
            further = [
                (
                    board.off_line(origin, target.position, onward),
                    battle.tiebreak(target.index, onward),
                    onward,
                )
                for onward in board.positions[cell].touching
                if (
                    _is_further(board, origin, onward, cell)
                    if self.is_a_pull
                    else _is_further(board, origin, cell, onward)
                )
            ]
            onward = min(further)[2] if further else cell
            if (
                onward not in board.positions[cell].neighbours
                or battle.router.holder(battle, target, onward) is not None
                or battle.rules.mechanics.stops_a_push(battle, target, cell, onward)
            ):
                break
            cell = onward
            route.append(cell)
        return route

    def apply(self, context: EvalContext, target: Unit) -> None:
        battle = context.battle
        for cell in self._route(context, target):
            origin = target.position
            if battle.encounter.has_zones and not (
                target.is_active() and cell in battle.board.positions[origin].neighbours
            ):
                break  # a zone or a trap has felled it, moved it or walled it in
            if battle.router.holder(battle, target, cell) is not None:
                break  # one whom it carries has been set down there
            battle.move(target, cell, "pulled" if self.is_a_pull else "pushed")

    def apply_preview(self, context: EvalContext, preview: Unit) -> None:
        preview.position = [preview.position, *self._route(context, preview)][-1]

    def forecast(self, context: EvalContext, target: Unit, forecast: Forecast) -> None:
        if context.battle.zones:
            forecast_pushing(context.battle, target, self._route(context, target), forecast)
        change = Forecast()
        super().forecast(context, target, change)
        # Attacks that no longer reach a pushed foe fall on another, or when it comes back.
        if target.side == context.own.side or change.dealt > change.taken:
            forecast.dealt += change.dealt
            forecast.taken += change.taken


def _is_further(board: Board, origin: int, position: int, onward: int) -> bool:
    if board.has_layers and board.span(origin, position) == 0:  # a body over a burst's centre
        return gap_squared(board, origin, onward) > gap_squared(board, origin, position)
    return board.span(origin, onward) > board.span(origin, position)


@final
class Teleport(Effect):
    """Sets a unit down in a free place in sight: far from its foes, or by the ability's target."""

    def __init__(self, cells: int, is_to_target: bool) -> None:
        super().__init__()
        self.cells = cells
        self.is_to_target = is_to_target
        self.is_own = is_to_target

    def _destination(self, context: EvalContext, unit: Unit) -> int:
        battle = context.battle
        board = battle.board
        if unit.is_flagged(SWALLOWED) or (
            unit.is_flagged(IMMOVABLE) and unit.side != context.own.side
        ):
            return unit.position
        foes = [
            u for u in battle.units if u.side != unit.side and u.is_fighting() and not u.is_hidden()
        ]
        first = unit.position - board.cell_of(unit.position)
        ranks = [(self._rank(context, unit.position, foes), 0, 0, unit.position)]
        for cell in cells_near(board, unit.position, self.cells):
            position = first + cell
            if (
                not board.reaches(unit.position, position, self.cells)
                or board.ground(position).blocked
            ):
                continue
            if is_free_for(battle, unit, position) and not board.ground(position).is_harmful:
                gap = int(board.span(unit.position, position))
                rank = self._rank(context, position, foes)
                ranks.append((rank, gap, battle.tiebreak(unit.index, position), position))
        return min(ranks)[3]

    def _rank(self, context: EvalContext, position: int, foes: list[Unit]) -> int:
        board = context.battle.board
        if self.is_to_target:
            is_seen = board.sees(position, context.target.position)
            return board.distance(position, context.target.position) + (
                0 if is_seen else _FAR_ENOUGH
            )
        return -min([_FAR_ENOUGH] + [board.distance(position, foe.position) for foe in foes])

    def apply(self, context: EvalContext, target: Unit) -> None:
        destination = self._destination(context, target)
        if destination != target.position:
            context.battle.move(target, destination, "teleported")

    def apply_preview(self, context: EvalContext, preview: Unit) -> None:
        preview.position = self._destination(context, preview)


@final
class Swap(Effect):
    """The owner and its target change places, or come as near to it as their bodies allow."""

    def _can_swap(self, owner: Unit, target: Unit) -> bool:
        resists = target.is_flagged(IMMOVABLE) and target.side != owner.side
        is_inside = owner.is_flagged(SWALLOWED) or target.is_flagged(SWALLOWED)
        return owner.is_active() and owner.index != target.index and not (resists or is_inside)

    def apply(self, context: EvalContext, target: Unit) -> None:
        battle, owner = context.battle, context.own
        if not self._can_swap(owner, target):
            return
        here, there = owner.position, target.position
        owner.position = target.position = -1
        owner.position = own = room_near(battle, owner, there)
        target.position = other = room_near(battle, target, here)
        if not (_has_room(battle, owner, own) and _has_room(battle, target, other)):
            owner.position, target.position = here, there
            return
        battle.announce_move(owner, here, "teleported")
        if target.position == other:
            battle.announce_move(target, there, "teleported")

    def forecast(self, context: EvalContext, target: Unit, forecast: Forecast) -> None:
        if self._can_swap(context.own, target):
            super().forecast(context, target, forecast)
            mirrored = EvalContext(context.battle, context.own, target)
            mirrored.centre = target.position
            super().forecast(mirrored, context.own, forecast)

    def apply_preview(self, context: EvalContext, preview: Unit) -> None:
        board = context.battle.board
        there = context.centre if preview.index == context.own.index else context.own.position
        preview.position += board.cell_of(there) - board.cell_of(preview.position)


def _has_room(battle: Battle, unit: Unit, position: int) -> bool:
    return is_free_for(battle, unit, position) and not battle.board.ground(position).blocked
