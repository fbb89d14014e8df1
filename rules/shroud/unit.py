"""Creatures, their weapons, and their state in a battle."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import mypyc_attr

from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.resources import FREE_OF_COST
from affray.sim.core.traits import TraitSet
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.notation import Formula

CORE_SKILLS: Final = ("observation", "fortitude", "willpower")
SKILLS: Final = (
    *CORE_SKILLS,
    *("acrobatics", "athletics", "deception", "deductive_reasoning", "diplomacy", "forbidden_lore"),
    *("historical_knowledge", "intimidation", "natural_knowledge", "religious_lore"),
    *("situational_awareness", "stealth", "thievery"),
)
AVERAGE_CORE_SKILL: Final = 3
UNLISTED_SKILL: Final = 5


@final
class Weapon(WeaponBase):
    def __init__(self, name: str, bonus: int, damage: Formula, reach: int) -> None:
        super().__init__(name, reach)
        self.bonus = bonus
        self.damage = damage
        self.targets = 1
        self.radius = -1  # of an area attack
        self.tags: TraitSet | None = None
        self.spends = FREE_OF_COST  # unless it has limited uses

    def is_scarce(self) -> bool:
        return self.spends is not FREE_OF_COST or len(self.shared_cost.amounts) > 0


@final
class Sheet:
    def __init__(self, stats: dict[str, int], undrained: Sheet | None = None) -> None:
        self.hp = stats["hp"]
        self.ac = stats["ac"]
        self.sw = stats["sw"]
        self.sa = stats["sa"]
        self.wt = stats.get("wt", -1)
        self.stats = stats
        self.undrained = undrained
        self._with_less_armour: Sheet | None = None

    def with_less_armour(self) -> Sheet:
        if self._with_less_armour is None:
            self._with_less_armour = Sheet(
                {**self.stats, "ac": self.ac - 1}, self.undrained or self
            )
        return self._with_less_armour

    def is_monster(self) -> bool:
        return self.wt >= 0

    def staying_power(self, hp: int, wounds: int) -> float:
        """The share of HP left, and for a monster, of Wounds too."""
        if wounds >= self.sw:
            return 0.0
        return hp / self.hp * (1.0 - wounds / self.sw if self.is_monster() else 1.0)


@final
class Creature(UnitTemplate):
    def __init__(self, stats: dict[str, Formula], skills: dict[str, int]) -> None:
        super().__init__(stats)
        self.skills = skills
        self.is_fearless = False
        self.weaknesses: list[str] = []
        self.sheet = Sheet(self.fixed_stats())
        self.weapons: list[Weapon] = []
        self.melee_weapons: list[Weapon] = []  # those with no limit on their uses

    def spawn(self, battle: Battle, index: int, side: int) -> Unit:
        sheet = Sheet(self.roll_stats(battle, index)) if self.is_rolled else self.sheet
        return ShroudUnit(index, side, self, sheet)


@final
@mypyc_attr(acyclic=True)
class ShroudUnit(Unit):
    def __init__(self, index: int, side: int, creature: Creature, sheet: Sheet) -> None:
        super().__init__(index, side, creature.traits)
        self.creature = creature
        self.sheet = sheet
        self.hp = sheet.hp
        self.most_hp = sheet.hp  # less, after a long rest with Wounds
        self.wounds = 0
        self.falls = 0  # the times that it has been knocked out in this fight
        self.afflictions = 0
        self.group = 0
        self.damage_this_turn = 0
        self.has_acted = False  # in the group's turn that is under way

    def clone(self) -> ShroudUnit:
        twin = ShroudUnit(self.index, self.side, self.creature, self.sheet)
        self.copy_into(twin)
        twin.hp = self.hp
        twin.most_hp = self.most_hp
        twin.wounds = self.wounds
        twin.falls = self.falls
        twin.afflictions = self.afflictions
        twin.group = self.group
        twin.damage_this_turn = self.damage_this_turn
        twin.has_acted = self.has_acted
        return twin

    def health(self) -> float:
        return 0.0 if self.has_fallen() else self.hp / self.sheet.hp

    def staying_power(self) -> float:
        return 0.0 if self.has_fallen() else self.sheet.staying_power(self.hp, self.wounds)

    def reach(self) -> int:
        reach = 0
        for weapon in self.creature.weapons:
            if self.can_use(weapon):
                reach = max(reach, weapon.reach)
        return reach

    def stat_block(self) -> object:
        return self.sheet

    def state_key(self) -> int:
        return int(self.is_insane())

    def health_key(self) -> int:
        sheet = self.sheet
        towards_a_wound = min(self.damage_this_turn, sheet.wt + 1)
        return (self.wounds * (sheet.wt + 2) + towards_a_wound) * (sheet.hp + 1) + self.hp

    def resources(self) -> dict[str, int]:
        return {**super().resources(), "hp": self.hp, "afflictions": self.afflictions}

    def heal(self, amount: int) -> int:
        """Regain up to so many HP, and return how many."""
        gain = max(0, min(amount, self.most_hp - self.hp))
        self.hp += gain
        return gain

    def wounds_from(self, damage_type: str) -> int:
        return 1 if damage_type in self.creature.weaknesses else 0

    def is_insane(self) -> bool:
        return self.afflictions >= self.sheet.sa

    def skill(self, name: str) -> int:
        """The number that a d6 must exceed to pass a check of the skill."""
        return self.creature.skills.get(
            name, AVERAGE_CORE_SKILL if name in CORE_SKILLS else UNLISTED_SKILL
        )

    def can_use(self, weapon: Weapon) -> bool:
        return self.can_pay(weapon.spends) and self.can_pay(weapon.shared_cost)

    def pay_for(self, weapon: Weapon) -> None:
        self.pay(weapon.spends)
        self.pay(weapon.shared_cost)


def unit_at(battle: Battle, index: int) -> ShroudUnit:
    return cast(ShroudUnit, battle.units[index])


def units_of(battle: Battle) -> list[ShroudUnit]:
    return cast("list[ShroudUnit]", battle.units)
