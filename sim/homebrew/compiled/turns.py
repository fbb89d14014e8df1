"""The rounds and turns of a user's system."""

from __future__ import annotations

from typing import Any, cast, final

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.agenda import Entry
from affray.sim.core.battle import Battle
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.options import Forecast
from affray.sim.core.units import DOWN, Unit
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.homebrew.compiled.actions import ATTACK_OF_OPPORTUNITY
from affray.sim.homebrew.compiled.mechanics import HomebrewMechanics
from affray.sim.homebrew.compiled.order import (
    CHOICE,
    TURN,
    announce_round,
    choose_turn,
    has_turns,
    line_up,
)
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.bodies import pace_for
from affray.sim.kit.moves import (
    A_MOVE,
    CELLS_A_MOVE,
    pace_by_moves,
    router_by_moves,
    run_if_fleeing,
)
from affray.sim.kit.turns import begin_turn, end_turn, next_action, schedule_turn


@final
class HomebrewRules(CachingRules):
    """The turns of a user's system. `adapter` is a `SystemAdapter`."""

    def __init__(self, board: Board, mechanics: HomebrewMechanics, adapter: Any) -> None:
        super().__init__(board, router_by_moves(board), mechanics)
        self.adapter = adapter
        self.dying: Any = adapter.dying  # a `CheckedDying`, if the system has `Dying`
        self.order: Any = adapter.order  # a `CheckedOrder`, if it has `TurnOrder`
        self.threats.remember_nothing()

    def start_round(self, battle: Battle) -> None:
        if self.order is not None:
            for unit in battle.units:
                if has_turns(battle, unit):
                    _regain_reactions(unit)
            announce_round(battle, self.order)
            if battle.is_decided():
                return
        for unit in battle.units:
            if has_turns(battle, unit) or (self.order is None and _is_returning(unit)):
                if self.order is None:
                    _regain_reactions(unit)
                schedule_turn(battle, unit, self.adapter.initiative(battle, unit), TURN)
        if self.order is not None:
            line_up(battle, self.order)

    def play(self, battle: Battle, entry: Entry) -> None:
        if entry.kind == CHOICE:
            choose_turn(battle, self.order, entry.unit)
        elif entry.kind == TURN:
            if self.order is not None:
                battle.tick = entry.amount
            self._play_turn(battle, cast(HomebrewUnit, battle.units[entry.unit]))

    def _play_turn(self, battle: Battle, unit: HomebrewUnit) -> None:
        if battle.is_surprised(unit):
            return
        if unit.is_active():
            self._act(battle, unit, begin_turn(battle, unit))
        elif unit.status == DOWN and self.dying is not None and self.dying.has_downed_turns:
            turn = battle.record("turn", unit.index)
            battle.cause = turn
            self.dying.on_downed_turn(battle, unit)
            if unit.is_active():
                battle.cause = turn
                self._act(battle, unit, turn)

    def _act(self, battle: Battle, unit: HomebrewUnit, turn: int) -> None:
        unit.action_points = max(0, unit.stats["actions"])
        unit.movement = _movement_of(battle, unit)
        signal(TURN_STARTS, battle, unit)
        while (option := next_action(battle, unit, turn)) is not None:
            option.action.perform(battle, unit, option)
        battle.cause = turn
        run_if_fleeing(battle, unit)
        unit.action_points = unit.movement = 0
        end_turn(battle, unit, turn)

    def forecast_walk(
        self, battle: Battle, unit: Unit, route: list[int], forecast: Forecast
    ) -> None:
        foes = [foe.index for foe in battle.units if foe.side != unit.side and foe.is_fighting()]
        guards = cast("list[HomebrewUnit]", battle.in_fair_order(foes))
        ATTACK_OF_OPPORTUNITY.forecast_route(
            battle, guards, cast(HomebrewUnit, unit), route, forecast
        )
        forecast.risk = min(unit.health(), forecast.risk)

    def pace(self, battle: Battle, unit: Unit) -> float:
        movement = _movement_of(battle, cast(HomebrewUnit, unit))
        return pace_by_moves(battle, unit, movement * CELLS_A_MOVE // A_MOVE)

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return float(self.adapter.threat(battle, attacker, target))


def _movement_of(battle: Battle, unit: HomebrewUnit) -> int:
    speed: int = pace_for(battle.board, unit.position, unit.stats["speed"])
    movement = max(0, speed) * A_MOVE // CELLS_A_MOVE
    if movement > 0 and battle.board.kind == AREAS:  # or the slow could never leave one
        return max(A_MOVE, movement)
    return movement


def _is_returning(unit: Unit) -> bool:
    return any(effect.definition.is_a_return for effect in unit.effects)


def _regain_reactions(unit: Unit) -> None:
    unit.reaction_points = max(0, cast(HomebrewUnit, unit).stats["reactions"])
