"""The rounds and turns of a user's system."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.homebrew.compiled.actions import ATTACK_OF_OPPORTUNITY
from affray.sim.homebrew.compiled.mechanics import HomebrewMechanics
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.bodies import pace_for
from affray.sim.kit.moves import A_MOVE, CELLS_A_MOVE, router_by_moves, run_if_fleeing
from affray.sim.kit.turns import begin_turn, next_action, schedule_turn

_TURN: Final = FIRST_OF_RULES


@final
class HomebrewRules(CachingRules):
    """The turns of a user's system, by initiative each round. `adapter` is a `SystemAdapter`."""

    def __init__(self, board: Board, mechanics: HomebrewMechanics, adapter: Any) -> None:
        super().__init__(board, router_by_moves(board), mechanics)
        self.adapter = adapter
        self.threats.remember_nothing()

    def start_round(self, battle: Battle) -> None:
        for unit in battle.units:
            if unit.is_active():
                unit.reaction_points = max(0, cast(HomebrewUnit, unit).stats["reactions"])
                schedule_turn(battle, unit, self.adapter.initiative(battle, unit), _TURN)

    def play(self, battle: Battle, entry: Entry) -> None:
        unit = cast(HomebrewUnit, battle.units[entry.unit])
        if not unit.is_active() or battle.is_surprised(unit):
            return
        turn = begin_turn(battle, unit)
        unit.action_points = max(0, unit.stats["actions"])
        speed = pace_for(battle.board, unit.position, unit.stats["speed"])
        unit.movement = max(0, speed) * A_MOVE // CELLS_A_MOVE
        if unit.movement > 0 and battle.board.kind == AREAS:  # or the slow could never leave one
            unit.movement = max(A_MOVE, unit.movement)
        signal(TURN_STARTS, battle, unit)
        while (option := next_action(battle, unit, turn)) is not None:
            option.action.perform(battle, unit, option)
        battle.cause = turn
        run_if_fleeing(battle, unit)
        unit.action_points = unit.movement = 0

    def forecast_walk(
        self, battle: Battle, unit: Unit, route: list[int], forecast: Forecast
    ) -> None:
        foes = [foe.index for foe in battle.units if foe.side != unit.side and foe.is_fighting()]
        guards = cast("list[HomebrewUnit]", battle.in_fair_order(foes))
        ATTACK_OF_OPPORTUNITY.forecast_route(
            battle, guards, cast(HomebrewUnit, unit), route, forecast
        )
        forecast.risk = min(unit.health(), forecast.risk)

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return float(self.adapter.threat(battle, attacker, target))
