"""Reloading, and changing weapons (§5.4.3)."""

from __future__ import annotations

from typing import final

from affray.rules.heroes3d6.combatant import Combatant, Weapon
from affray.sim.battle import Battle
from affray.sim.options import PREPARE, RECOVER, Action, Option


class SureAction(Action[Combatant]):
    """An action that needs no roll, and does just what `suppose` says."""

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        battle.record_action(unit, option)
        self.suppose(battle, unit, option)
        return True


@final
class Reload(SureAction):
    """One AP of a weapon's reload, which may run over several rounds."""

    def __init__(self, weapon: Weapon) -> None:
        super().__init__("reload", RECOVER, 1)
        self.weapon = weapon
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: Combatant) -> bool:
        return unit.weapon is self.weapon and unit.count(self.weapon.unloaded) > 0

    def suppose(self, battle: Battle, ghost: Combatant, option: Option) -> None:
        ghost.set_count(self.weapon.unloaded, ghost.count(self.weapon.unloaded) - 1)


@final
class ChangeWeapon(SureAction):
    def __init__(self, weapon: Weapon) -> None:
        super().__init__("change_weapon", PREPARE, 1)
        self.weapon = weapon
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: Combatant) -> bool:
        return unit.weapon is not self.weapon

    def suppose(self, battle: Battle, ghost: Combatant, option: Option) -> None:
        ghost.weapon = self.weapon
