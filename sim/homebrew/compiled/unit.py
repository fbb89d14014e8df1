"""The units of a system written in plain Python, which cannot subclass compiled ones."""

from __future__ import annotations

from types import MappingProxyType
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.notation import Formula
from affray.sim.kit.moves import CELLS_A_MOVE

USUAL_STATS: Final = {"actions": 1, "reactions": 1, "speed": CELLS_A_MOVE}


@final
class HomebrewTemplate(UnitTemplate):
    def __init__(self, stats: dict[str, Formula], creature: Any) -> None:
        super().__init__(stats)
        self.creature = creature
        self.reach = 0
        self.opportunity: Any = None  # the `ActionAdapter` of its attack of opportunity, if any
        self.weapons: list[WeaponBase] = []  # with those that no attack of its menu uses

    def every_weapon(self) -> list[WeaponBase]:
        return self.weapons

    def spawn(self, battle: Battle, index: int, side: int) -> Unit:
        stats = MappingProxyType(USUAL_STATS | self.roll_stats(battle, index))
        return HomebrewUnit(index, side, self, stats)


@final
@mypyc_attr(acyclic=True)
class HomebrewUnit(Unit):
    def __init__(self, index: int, side: int, template: HomebrewTemplate, stats: Any) -> None:
        super().__init__(index, side, template.traits)
        self.template = template
        self.creature = template.creature
        self.stats = stats
        self.full_hp: int = max(1, stats["hp"])
        self.hp = self.full_hp
        self.drained_hp = 0  # what it cannot regain until a long rest
        self.undrained_stats = stats

    def clone(self) -> HomebrewUnit:
        twin = HomebrewUnit(self.index, self.side, self.template, self.stats)
        self.copy_into(twin)
        twin.hp = self.hp
        twin.drained_hp = self.drained_hp
        twin.undrained_stats = self.undrained_stats
        return twin

    def most_hp(self) -> int:
        return self.full_hp - self.drained_hp

    def health(self) -> float:
        return 0.0 if self.has_fallen() else self.hp / self.full_hp

    def staying_power(self) -> float:
        """One that is still up at 0 hp takes a blow to fell, as it would at 1."""
        return 1.0 / self.full_hp if self.hp == 0 and self.is_active() else self.health()

    def reach(self) -> int:
        return self.template.reach

    def stat_block(self) -> object:
        return self.index

    def resources(self) -> dict[str, int]:
        return {**super().resources(), "hp": self.hp}
