"""Reloading, drawing, and picking a weapon up."""

from __future__ import annotations

from typing import final

from affray.rules.winterdawn.opportunity import after_provoking, provoke
from affray.rules.winterdawn.unit import Weapon, WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.options import MOVE, PREPARE, RECOVER, Forecast, Option
from affray.sim.core.units import NOBODY, Unit
from affray.sim.kit.moves import Walk, touch
from affray.sim.kit.weapons import WeaponHandling


class ProvokingAction(WeaponHandling[WinterDawnUnit, Weapon]):
    """Weapon handling that provokes attacks of opportunity."""

    def attempt(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        provoke(battle, unit)
        return unit.is_fighting()

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        return after_provoking(battle, unit, super().forecast(battle, unit, option))


@final
class Reload(ProvokingAction):
    def __init__(self, weapon: Weapon) -> None:
        super().__init__("reload", RECOVER, 1, weapon)

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return unit.weapon is self.weapon and not self.weapon.is_loaded(unit)

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.add_amount(self.weapon.unloaded, -1)


@final
class PickUp(ProvokingAction):
    def __init__(self, weapon: Weapon, is_first: bool) -> None:
        super().__init__("pick_up", RECOVER if is_first else PREPARE, 1, weapon)

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        cell = self.weapon.lies_in(unit)
        is_of_use = cell >= 0 and unit.can_pay(self.weapon.shared_cost)
        return is_of_use and battle.board.reaches(unit.position, cell, touch(battle.board))

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.set_amount(self.weapon.dropped, 0)
        preview.weapon = self.weapon


@final
class Fetch(Walk):
    """A walk to where a weapon lies."""

    def __init__(self, weapon: Weapon, is_first: bool) -> None:
        super().__init__("fetch", MOVE | RECOVER if is_first else MOVE, 0)
        self.weapon = weapon
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        is_lost = unit.movement > 0 and not self.weapon.is_carried(unit)
        return is_lost and unit.can_pay(self.weapon.shared_cost)

    def options(self, battle: Battle, unit: Unit) -> list[Option]:
        cell = self.weapon.lies_in(unit)
        route = battle.router.toward(battle, unit, cell, touch(battle.board))
        option = self.plan(battle, unit, route, NOBODY)
        return [] if option is None else [option]


@final
class Draw(WeaponHandling[WinterDawnUnit, Weapon]):
    """Drawing a weapon, which is free. Sheathing is not, so the weapon in hand is dropped."""

    def __init__(self, weapon: Weapon, is_last_resort: bool = False) -> None:
        super().__init__("draw", RECOVER if is_last_resort else PREPARE, 0, weapon)
        self.is_last_resort = is_last_resort  # for when the weapon in hand has nothing to spend

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        if self.is_last_resort and unit.can_pay(unit.weapon.shared_cost):
            return False
        return unit.can_draw and unit.weapon is not self.weapon and self.weapon.is_carried(unit)

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        if preview.weapon.hands > 0:
            preview.set_amount(preview.weapon.dropped, battle.board.cell_of(preview.position) + 1)
        preview.weapon = self.weapon
        preview.can_draw = False
