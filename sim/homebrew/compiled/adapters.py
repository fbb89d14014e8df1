"""Compiled actions, mechanics and turns that ask plain Python what to do."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import ATTACK, Action, Forecast, Option
from affray.sim.core.resources import LONG_REST
from affray.sim.core.starts import points_lost
from affray.sim.core.units import DOWN, NOBODY, Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.forecast.scoring import score_finish
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.bodies import pace_for
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.moves import A_MOVE, CELLS_A_MOVE, router_by_moves, run_if_fleeing
from affray.sim.kit.reactions import PartingAttack
from affray.sim.kit.turns import begin_turn, next_action, schedule_turn

_TURN: Final = FIRST_OF_RULES


@final
class ActionAdapter(Action[HomebrewUnit]):
    """The engine's action for a user's `CheckedAction`. `table` makes a `Table` of a battle."""

    def __init__(self, checked: Any, table: Any, tags: int, reach: int) -> None:
        super().__init__(checked.name, tags, checked.cost, checked.targets != "self")
        self.checked = checked
        self.table = table
        self.reach = reach
        self.detail = checked.detail
        self._is_for_foes: bool = checked.targets == "foe"

    def is_ready(self, battle: Battle, unit: HomebrewUnit) -> bool:
        return bool(self.checked.is_ready(self.table(battle), unit))

    def aim(self, battle: Battle, unit: HomebrewUnit, target: HomebrewUnit) -> Option | None:
        is_legal = (
            self.asks_further
            and (target.side != unit.side) == self._is_for_foes
            and target.is_active()
            and battle.board.reaches(unit.position, target.position, self.reach)
            and self.checked.can_target(self.table(battle), unit, target)
        )
        return Option(self, self.cost, target.index) if is_legal else None

    def perform(self, battle: Battle, unit: HomebrewUnit, option: Option) -> bool:
        if not self.tags & ATTACK:
            battle.record_action(unit, option)
        target = unit if option.target == NOBODY else battle.units[option.target]
        return self.checked.perform(self.table(battle), unit, target) is not False

    def forecast(self, battle: Battle, unit: HomebrewUnit, option: Option) -> Forecast:
        target = unit if option.target == NOBODY else battle.units[option.target]
        forecast: Forecast = self.checked.forecast(self.table(battle), unit, target)
        score_finish(battle, unit.side, target, forecast)
        return forecast


@final
class OpportunityAdapter(PartingAttack[HomebrewUnit]):
    """The attack of opportunity that a user's system gives a creature."""

    def reach(self, guard: HomebrewUnit) -> int:
        action: ActionAdapter | None = guard.template.opportunity
        return -1 if action is None else action.reach

    def can_attack(
        self, battle: Battle, guard: HomebrewUnit, mover: HomebrewUnit, origin: int
    ) -> bool:
        action: ActionAdapter = guard.template.opportunity
        return action.is_ready(battle, guard) and action.aim(battle, guard, mover) is not None

    def attack(self, battle: Battle, guard: HomebrewUnit, mover: HomebrewUnit) -> None:
        action: ActionAdapter = guard.template.opportunity
        action.checked.perform(action.table(battle), guard, mover)

    def forecast_attack(self, battle: Battle, guard: HomebrewUnit, mover: HomebrewUnit) -> Forecast:
        action: ActionAdapter = guard.template.opportunity
        return cast(Forecast, action.checked.forecast(action.table(battle), guard, mover))


ATTACK_OF_OPPORTUNITY: Final = OpportunityAdapter()


@final
class HomebrewMechanics(Mechanics[HomebrewUnit]):
    def __init__(self, board: Board, system: Any, table: Any) -> None:
        super().__init__(board, 1, CELLS_A_MOVE)
        self.system = system
        self.table = table
        self.knocking_down: list[EffectDef] = []

    def is_knocked_down(self, battle: Battle, unit: HomebrewUnit) -> bool:
        return any(unit.has(condition) for condition in self.knocking_down)

    def most_points(self, creature: Any, to_react: bool) -> int:
        stat = creature.stats.get("reactions" if to_react else "actions")
        return 1 if stat is None else int(stat.highest)

    def _taken(self, battle: Battle, target: HomebrewUnit, amount: int, damage_type: str) -> int:
        table = self.table(battle)
        return max(0, int(self.system.damage_taken(table, target, max(0, amount), damage_type)))

    def hurt(
        self,
        battle: Battle,
        source: HomebrewUnit,
        target: HomebrewUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        if not target.is_active():
            return
        taken = self._taken(battle, target, amount, damage_type)
        target.hp = max(0, target.hp - taken)
        outer = record_damage(battle, source, target, damage_type, amount, taken)
        if target.hp == 0:
            battle.set_status(target, DOWN, "no_hp")
        announce_damage(battle, source, target, taken, damage_type)
        battle.cause = outer

    def forecast_hurt(
        self,
        battle: Battle,
        target: HomebrewUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        forecast = Forecast()
        for amount in range(amounts.low, amounts.high + 1):
            taken = min(target.hp, self._taken(battle, target, amount, damage_type))
            forecast.harm += amounts.exactly(amount) * taken / target.full_hp
            forecast.finish += amounts.exactly(amount) if taken == target.hp else 0.0
        return forecast

    def heal(self, unit: HomebrewUnit, amount: int) -> int:
        gain = min(amount, unit.full_hp - unit.hp) if unit.is_active() else 0
        unit.hp += gain
        return gain

    def save(self, battle: Battle, unit: HomebrewUnit, name: str, difficulty: int) -> bool:
        return bool(self.system.save(self.table(battle), unit, name, difficulty))

    def chance_to_save(
        self, battle: Battle, unit: HomebrewUnit, name: str, difficulty: int
    ) -> float:
        return float(self.system.chance_to_save(self.table(battle), unit, name, difficulty))

    def start_worn(self, unit: HomebrewUnit, health: float, spent: dict[str, int]) -> None:
        unit.hp -= points_lost(unit.hp, health)

    def carry(self, battle: Battle, unit: HomebrewUnit, earlier: HomebrewUnit, rest: int) -> bool:
        unit.stats = earlier.stats
        unit.full_hp = earlier.full_hp
        unit.hp = earlier.full_hp if rest == LONG_REST else earlier.hp
        return unit.hp > 0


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
