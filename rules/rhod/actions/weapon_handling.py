"""Reload, Unjam, and the Interacts that change weapons."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.actions.prospects import known_foes, worst_threat
from affray.rules.rhod.checks import chance_to_reach, make, skill_check
from affray.rules.rhod.engaged import release_those_out_of_reach
from affray.rules.rhod.hooks import Check
from affray.rules.rhod.unit import DEXTERITY, RhodUnit, Weapon
from affray.sim.core.battle import Battle
from affray.sim.core.options import PREPARE, RECOVER, Forecast, Option
from affray.sim.core.units import NOBODY
from affray.sim.kit.actions import gain
from affray.sim.kit.weapons import WeaponHandling

RELOAD_COST: Final = 2
UNJAM_COST: Final = 2
SWAP_COST: Final = 2  # one Interact to pack a weapon and one to unpack another


@final
class Reload(WeaponHandling[RhodUnit, Weapon]):
    """A weapon that is empty must be reloaded; one that is partly loaded may be topped up."""

    def __init__(self, weapon: Weapon, when_empty: bool) -> None:
        super().__init__("reload", RECOVER if when_empty else PREPARE, RELOAD_COST, weapon)
        self.when_empty = when_empty

    def _full_load(self, unit: RhodUnit) -> int:
        return min(self.weapon.capacity, unit.amount(self.weapon.ammunition))

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        loaded = unit.amount(self.weapon.loaded)
        return (
            (loaded < self.weapon.shots) == self.when_empty
            and loaded < self._full_load(unit)
            and unit.has_at_hand(self.weapon)
        )

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.set_amount(self.weapon.loaded, self._full_load(preview))


def _manipulation(battle: Battle, unit: RhodUnit) -> Check:
    return skill_check(battle, unit, "manipulation", DEXTERITY)


def chance_to_unjam(battle: Battle, unit: RhodUnit, weapon: Weapon) -> float:
    return chance_to_reach(_manipulation(battle, unit), weapon.unjam_dc)


@final
class Unjam(WeaponHandling[RhodUnit, Weapon]):
    def __init__(self, weapon: Weapon) -> None:
        super().__init__("unjam", RECOVER, UNJAM_COST, weapon)

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.amount(self.weapon.jammed) > 0 and unit.has_at_hand(self.weapon)

    def attempt(self, battle: Battle, unit: RhodUnit) -> bool:
        return make(battle, _manipulation(battle, unit), self.weapon.unjam_dc)

    def chance(self, battle: Battle, unit: RhodUnit, option: Option) -> float:
        return chance_to_unjam(battle, unit, self.weapon)

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.set_amount(self.weapon.jammed, 0)


@final
class SwapWeapon(WeaponHandling[RhodUnit, Weapon]):
    def __init__(self, weapon: Weapon, index: int) -> None:
        super().__init__("swap_weapon", PREPARE, SWAP_COST, weapon)
        self.index = index

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.held != self.index and (
            self.weapon.fewest_hands < 2 or unit.grappling == NOBODY
        )

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        super().perform(battle, unit, option)
        release_those_out_of_reach(battle, unit)
        return True

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.held = self.index

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        preview = unit.clone()
        self.apply_preview(battle, preview, option)
        foes = known_foes(battle, unit.side, unit)
        # A threat reckons the way to a foe as straight, which flatters a blade behind a wall.
        if preview.reach() < unit.reach():
            foes = [foe for foe in foes if battle.board.sees(unit.position, foe.position)]
        return gain(worst_threat(battle, preview, foes) - worst_threat(battle, unit, foes))
