"""Creatures, their weapons, and their state in a battle."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import mypyc_attr

from affray.sim.battle import Battle
from affray.sim.encounter import Blueprint
from affray.sim.notation import Formula
from affray.sim.options import Option
from affray.sim.traits import TraitSet
from affray.sim.units import NOBODY, Unit

MUNDANE: Final = 0
ELITE: Final = 1
LEADER: Final = 2
HEROIC: Final = 3
RANKS: Final = ("mundane", "elite", "leader", "heroic", "monster")

UNTRAINED: Final = 0
MASTER: Final = 4
SKILL_RANKS: Final = ("untrained", "proficient", "adept", "expert", "master")
SKILL_BONUSES: Final = (0, 0, 1, 2, 2)

MORTALLY_WOUNDED: Final = 3
BASE_ENDURANCE: Final = 2

NO_PLAN: Final[list[Option]] = []
NOBODY_YET: Final[list[int]] = []


@final
class Weapon:
    def __init__(self, name: str) -> None:
        self.name = name
        self.number = 0  # among its creature's
        self.aim = 0
        self.power = 0
        self.lethality = 1
        self.reach = 0
        self.is_shooting = False
        self.reload = 0
        self.damage_type = ""
        self.effects: TraitSet | None = None
        self.unloaded = f"{name} reload"  # its counter on the unit: the AP still to spend


UNARMED: Final = Weapon("unarmed")


@final
@mypyc_attr(acyclic=True)
class Sheet:
    def __init__(self, stats: dict[str, int]) -> None:
        self.might = stats["might"]
        self.cunning = stats["cunning"]
        self.wit = stats["wit"]
        self.resolve = stats["resolve"]
        self.heroism = stats["heroism"]
        self.toughness = stats["toughness"]
        self.defence = self.cunning + stats["defence_bonus"]
        self.endurance = stats.get("endurance", max(0, BASE_ENDURANCE + self.resolve))


@final
class Creature(Blueprint):
    def __init__(self, stats: dict[str, Formula], rank: int, skills: dict[str, int]) -> None:
        super().__init__(stats)
        self.rank = rank
        self.skills = skills
        self.sheet = Sheet(self.fixed_stats())
        self.weapons: list[Weapon] = []

    def spawn(self, battle: Battle, index: int, side: int) -> Unit:
        sheet = Sheet(self.roll_stats(battle, index)) if self.is_rolled else self.sheet
        return Combatant(index, side, self, sheet)


@final
@mypyc_attr(acyclic=True)
class Combatant(Unit):
    def __init__(self, index: int, side: int, creature: Creature, sheet: Sheet) -> None:
        super().__init__(index, side, creature.traits)
        self.creature = creature
        self.sheet = sheet
        self.endurance = sheet.endurance
        self.wounds = 0
        self.settled_wounds = 0  # those that it had when this resolution began
        self.weapon = creature.weapons[0]  # in hand
        self.leader = NOBODY
        self.is_shaken = False  # it has cause to check for Panic
        # For the round:
        self.initiative = 0
        self.plan = NO_PLAN
        self.attacks_made = 0
        self.exploited = NOBODY_YET
        self.has_braved_terrain = False

    def clone(self) -> Combatant:
        twin = Combatant(self.index, self.side, self.creature, self.sheet)
        self.copy_into(twin)
        twin.endurance = self.endurance
        twin.wounds = self.wounds
        twin.settled_wounds = self.settled_wounds
        twin.weapon = self.weapon
        twin.leader = self.leader
        twin.is_shaken = self.is_shaken
        twin.initiative = self.initiative
        twin.plan = self.plan
        twin.attacks_made = self.attacks_made
        twin.exploited = self.exploited
        twin.has_braved_terrain = self.has_braved_terrain
        return twin

    def lethality_to_fall(self) -> int:
        return max(0, self.endurance + MORTALLY_WOUNDED - self.wounds)

    def share_of(self, lethality: int) -> float:
        return float(lethality) / float(self.sheet.endurance + MORTALLY_WOUNDED)

    def health(self) -> float:
        return self.share_of(self.lethality_to_fall())

    def reach(self) -> int:
        return self.weapon.reach

    def numbers(self) -> object:
        return self.sheet

    def bearing(self) -> int:
        return self.weapon.number

    def vigour(self) -> int:
        return self.lethality_to_fall()

    def resources(self) -> dict[str, int]:
        return {**super().resources(), "endurance": self.endurance}

    def skill_rank(self, skill: str) -> int:
        return self.creature.skills.get(skill, UNTRAINED)


def combatant_at(battle: Battle, index: int) -> Combatant:
    return cast(Combatant, battle.units[index])
