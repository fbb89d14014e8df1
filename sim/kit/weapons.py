"""Weapons, and the bases of the actions that attack with, reload and swap them."""

from __future__ import annotations

from typing import Generic, TypeVar, cast

from affray.sim.core.battle import Battle
from affray.sim.core.options import ATTACK, BASIC, Action, Option
from affray.sim.core.resources import Resource, Resources
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.kit.actions import ActionOnFoe


class HeldWeapon(WeaponBase):
    """A weapon that can be dropped, and that takes `reload` actions to load after each shot."""

    def __init__(self, name: str, reach: int) -> None:
        super().__init__(name, reach)
        self.number = 0  # among its creature's weapons, after the fists
        self.hands = 1
        self.reload = 0
        self.unloaded = Resource(f"{name} reload")  # the actions still to spend on loading
        self.dropped = Resource(f"{name} dropped")  # one more than the cell where it lies

    def declare(self, resources: Resources) -> None:
        resources.declare(self.unloaded)
        resources.declare(self.dropped)

    def is_loaded(self, owner: Unit) -> bool:
        return owner.amount(self.unloaded) == 0

    def fire(self, owner: Unit) -> None:
        if self.reload > 0:
            owner.set_amount(self.unloaded, self.reload)

    def is_carried(self, owner: Unit) -> bool:
        return owner.amount(self.dropped) == 0

    def lies_in(self, owner: Unit) -> int:
        """The cell where the weapon was dropped, or -1."""
        return owner.amount(self.dropped) - 1


U = TypeVar("U", bound=Unit)
W = TypeVar("W", bound=WeaponBase)


class AttackAction(ActionOnFoe[U], Generic[U, W]):
    """An attack with one weapon on a foe in reach and in sight. `perform_on` logs the attack."""

    def __init__(self, weapon: W, is_basic: bool, cost: int = 1, name: str = "attack") -> None:
        super().__init__(name, ATTACK | BASIC if is_basic else ATTACK, cost)
        self.weapon = weapon
        self.detail = weapon.name

    def inflicts(self, damage_type: str) -> bool:
        return self.weapon.inflicts(damage_type)

    def weapon_used(self) -> WeaponBase | None:
        return self.weapon

    def can_target(self, battle: Battle, unit: U, target: U) -> bool:
        reach = self.weapon.reach
        return target.is_active() and battle.board.reaches(unit.position, target.position, reach)

    def perform(self, battle: Battle, unit: U, option: Option) -> bool:
        return self.perform_on(battle, unit, cast("U", battle.units[option.target]))


class WeaponHandling(Action[U], Generic[U, W]):
    """Reloading, drawing or the like: an action that does just what `apply_preview` says."""

    def __init__(self, name: str, tags: int, cost: int, weapon: W) -> None:
        super().__init__(name, tags, cost)
        self.weapon = weapon
        self.detail = weapon.name

    def attempt(self, battle: Battle, unit: U) -> bool:
        """Play any roll or attack that could spoil the action, and return whether none did."""
        return True

    def perform(self, battle: Battle, unit: U, option: Option) -> bool:
        battle.record_action(unit, option)
        has_succeeded = self.attempt(battle, unit)
        if has_succeeded:
            self.apply_preview(battle, unit, option)
        return has_succeeded
