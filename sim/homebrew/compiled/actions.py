"""Compiled actions that ask plain Python what to do."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.sim.core.battle import Battle
from affray.sim.core.options import ATTACK, Action, Forecast, Option
from affray.sim.core.units import DOWN, NOBODY
from affray.sim.core.weapons import WeaponBase
from affray.sim.forecast.scoring import score_finish
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.reactions import PartingAttack


class ActionAdapter(Action[HomebrewUnit]):
    """The engine's action for a user's `CheckedAction`. `table` makes a `Table` of a battle."""

    def __init__(self, checked: Any, table: Any, tags: int, reach: int) -> None:
        super().__init__(checked.name, tags, checked.cost, checked.targets != "self")
        self.checked = checked
        self.table = table
        self.reach = reach
        self.detail = checked.detail
        self.is_for_foes: bool = checked.targets in ("foe", "downed foe")
        self.is_for_the_downed: bool = checked.targets in ("downed foe", "downed ally")
        self.weapon: WeaponBase | None = None

    def weapon_used(self) -> WeaponBase | None:
        return self.weapon if self.tags & ATTACK else None

    def inflicts(self, damage_type: str) -> bool:
        weapon = self.weapon
        return weapon is not None and weapon.inflicts(damage_type)

    def aiming_range(self) -> int:
        return self.reach

    def is_ready(self, battle: Battle, unit: HomebrewUnit) -> bool:
        if self.weapon is not None and not unit.can_pay(self.weapon.shared_cost):
            return False
        return bool(self.checked.is_ready(self.table(battle), unit))

    def aim(self, battle: Battle, unit: HomebrewUnit, target: HomebrewUnit) -> Option | None:
        is_legal = (
            self.asks_further
            and (target.side != unit.side) == self.is_for_foes
            and (target.status == DOWN if self.is_for_the_downed else target.is_active())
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
