"""Creatures, and their state in a battle."""

from __future__ import annotations

from typing import Any, Final, cast, final

from mypy_extensions import mypyc_attr

from affray.rules.heroes3d6.weapons import AttackMode, Weapon
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ActiveEffect, EffectDef
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.options import Action, Option
from affray.sim.core.resources import NEVER, Resource, Resources
from affray.sim.core.units import NOBODY, Unit
from affray.sim.dice.notation import Formula

MUNDANE: Final = 0
LEADER: Final = 2
HEROIC: Final = 3
RANKS: Final = ("mundane", "elite", "leader", "heroic", "monster")

UNTRAINED: Final = 0
MASTER: Final = 4
SKILL_RANKS: Final = ("untrained", "proficient", "adept", "expert", "master")
SKILL_BONUSES: Final = (0, 0, 1, 2, 2)

MORTALLY_WOUNDED: Final = 3
BASE_ENDURANCE: Final = 2
BARE_TOUGHNESS: Final = 8
LOWEST_ATTRIBUTE: Final = -20

SIZES: Final = ("small", "medium", "large", "huge", "titanic")
SMALL: Final = 0
MEDIUM: Final = 1
LARGE: Final = 2
HUGE: Final = 3
TITANIC: Final = 4

ARMOUR_CLASSES: Final = ("none", "light", "medium", "heavy")
UNARMOURED: Final = 0
LIGHT_ARMOUR: Final = 1
HEAVY_ARMOUR: Final = 3

STILL: Final = 0
WALK: Final = 1
RUN: Final = 2

REGIONS_TO_FELL: Final = 3
NO_PLAN: Final[list[Option]] = []
NOBODY_YET: Final[list[int]] = []

RESOURCES: Final = Resources()  # that every unit has; each rule declares its own
STEPPING_TO: Final = RESOURCES.counter("stepping to")  # one more than the position


@final
class Sheet:
    def __init__(self, stats: dict[str, int]) -> None:
        self.might = stats["might"]
        self.cunning = stats["cunning"]
        self.wit = stats["wit"]
        self.resolve = stats["resolve"]
        self.heroism = stats["heroism"]
        self.toughness = stats["toughness"]
        self.defence_bonus = stats["defence_bonus"]
        self.defence = stats.get("defence", self.cunning + self.defence_bonus)
        usual = max(stats["least_endurance"], BASE_ENDURANCE + self.resolve)
        self.endurance = stats.get("endurance", usual) + stats["extra_endurance"]
        self.least_endurance = stats["least_endurance"] + stats["extra_endurance"]
        self.full_endurance = self.endurance  # before any drain
        self.undrained: Sheet | None = None
        self._drained: dict[str, Sheet] = {}

    def lost(self, name: str) -> int:
        """The points drained from an attribute."""
        whole = self.undrained
        return 0 if whole is None else whole.attribute(name) - self.attribute(name)

    def attribute(self, name: str) -> int:
        if name == "might" or name == "cunning":
            return self.might if name == "might" else self.cunning
        return self.wit if name == "wit" else self.resolve

    def aim_with(self, weapon: Weapon) -> int:
        """A printed total is taken to include the attribute, and so falls with it."""
        return weapon.total_aim(self.wit) - (0 if weapon.adds_wit else self.lost("wit"))

    def power_with(self, weapon: Weapon) -> int:
        return weapon.total_power(self.might) - (0 if weapon.adds_might else self.lost("might"))

    def room_to_drain(self, name: str) -> int:
        if name == "max_health":
            return self.endurance
        if name == "armour":
            return max(0, self.toughness - BARE_TOUGHNESS)
        return max(0, self.attribute(name) - LOWEST_ATTRIBUTE)

    def drained(self, name: str) -> Sheet:
        """The sheet with a point less of something. It is kept, since sheets are cache keys."""
        known = self._drained.get(name)
        if known is not None:
            return known
        less = self._drained[name] = self._copy(0)
        less.undrained = self.undrained or self
        less.full_endurance = self.full_endurance
        less.might -= int(name == "might")
        less.wit -= int(name == "wit")
        less.cunning -= int(name == "cunning")
        less.defence -= int(name == "cunning")
        less.toughness -= int(name == "armour")
        less.resolve -= int(name == "resolve")
        if name == "max_health" or (name == "resolve" and self.endurance > self.least_endurance):
            less.endurance -= 1
        return less

    def hardier(self) -> Sheet:
        """A copy of the sheet with one more Endurance."""
        return self._copy(1)

    def _copy(self, extra_endurance: int) -> Sheet:
        return Sheet(
            {
                "might": self.might,
                "cunning": self.cunning,
                "wit": self.wit,
                "resolve": self.resolve,
                "heroism": self.heroism,
                "toughness": self.toughness,
                "defence_bonus": self.defence_bonus,
                "defence": self.defence,
                "least_endurance": self.least_endurance,
                "endurance": self.endurance,
                "extra_endurance": extra_endurance,
            }
        )


@final
class Creature(UnitTemplate):
    def __init__(
        self, stats: dict[str, Formula], rank: int, skills: dict[str, int], fists: Weapon
    ) -> None:
        super().__init__(stats, RESOURCES)
        self.rank = rank
        self.skills = skills
        self.sheet = Sheet(self.fixed_stats())
        self.size = MEDIUM
        self.armour_class = UNARMOURED
        self.species: list[str] = []
        self.regions: list[str] = []
        self.vital_regions: list[int] = []
        self.can_evade = True
        self.hide_difficulties: list[int] = []  # by grade of cover
        self.usual_capacity = 0  # of an area that gives none; 0 is no limit
        self.fists = fists
        self.supplies = Resource(
            "medical supplies", refresh=NEVER, bears_on_threat=False, limits="supplies"
        )
        self.weapons: list[Weapon] = []
        self.in_every_mode: list[Weapon] = []  # the same, each followed by its modes
        self.granted_attacks: dict[str, Action[Any]] = {}  # for abilities, by the weapon's name
        self.off_hand: Weapon | None = None
        self.swaps_two_at_once = False
        self.basic_modes: list[AttackMode] = []  # by the weapon's number
        self.far_modes: list[AttackMode] = []  # the same, at any range
        self.declares_first = False  # it has a call that its allies plan by
        self.choices: dict[str, list[str]] = {}  # what each perk was taken for

    def spawn(self, battle: Battle, index: int, side: int) -> Unit:
        sheet = Sheet(self.roll_stats(battle, index)) if self.is_rolled else self.sheet
        return HeroesUnit(index, side, self, sheet)


@final
@mypyc_attr(acyclic=True)
class HeroesUnit(Unit):
    def __init__(self, index: int, side: int, creature: Creature, sheet: Sheet) -> None:
        super().__init__(index, side, creature.traits)
        self.creature = creature
        self.sheet = sheet
        self.endurance = sheet.endurance
        self.heroism = sheet.heroism
        self.wounds = 0
        self.settled_wounds = 0  # those that it had when this resolution began
        self.region_wounds = [0] * len(creature.regions) if creature.regions else NOBODY_YET
        self.is_risen = False  # by Heroism, from a Mortal Wound
        self.weapon = creature.weapons[0]  # in hand
        self.leader = NOBODY
        self.is_shaken = False  # it has cause to check for Panic
        self.struck_by = NOBODY  # whoever hurt it last
        # For the round:
        self.initiative = 0
        self.plan = NO_PLAN
        self.budget = 0  # the AP that it declared with
        self.declared_for = NOBODY  # its side as it declared, if it was fighting
        self.declared_under = 0  # its restrictions then
        self.attacks_made = 0
        self.last_target = NOBODY  # whom it attacked last
        self.gait = STILL  # the fastest so far
        self.reactions_to_keep = 0  # into the next round
        self.exploited = NOBODY_YET
        self.has_braved_terrain = False

    def clone(self) -> HeroesUnit:
        twin = HeroesUnit(self.index, self.side, self.creature, self.sheet)
        self.copy_into(twin)
        twin.endurance = self.endurance
        twin.heroism = self.heroism
        twin.wounds = self.wounds
        twin.settled_wounds = self.settled_wounds
        twin.region_wounds = self.region_wounds
        twin.is_risen = self.is_risen
        twin.weapon = self.weapon
        twin.leader = self.leader
        twin.is_shaken = self.is_shaken
        twin.struck_by = self.struck_by
        twin.initiative = self.initiative
        twin.plan = self.plan
        twin.budget = self.budget
        twin.declared_for = self.declared_for
        twin.declared_under = self.declared_under
        twin.attacks_made = self.attacks_made
        twin.last_target = self.last_target
        twin.gait = self.gait
        twin.reactions_to_keep = self.reactions_to_keep
        twin.exploited = self.exploited
        twin.has_braved_terrain = self.has_braved_terrain
        return twin

    def lethality_to_fall(self) -> int:
        if self.is_risen:
            return 1 if self.wounds == MORTALLY_WOUNDED else 0
        if self.region_wounds and self.wounds < MORTALLY_WOUNDED:
            return self.endurance + self._to_fell(self.region_wounds)
        return max(0, self.endurance + MORTALLY_WOUNDED - self.wounds)

    def _to_fell(self, wounds: list[int]) -> int:
        """The fewest further Wounds that kill a creature with body regions."""
        ways = [MORTALLY_WOUNDED + 1 - wounds[region] for region in self.creature.vital_regions]
        if len(wounds) >= REGIONS_TO_FELL:
            lacking = sorted([max(0, MORTALLY_WOUNDED - each) for each in wounds])
            ways.append(sum(lacking[:REGIONS_TO_FELL]))
        return max(0, min(ways))

    def is_felled_by_regions(self) -> bool:
        return self._to_fell(self.region_wounds) == 0

    def share_of(self, lethality: int) -> float:
        wounds = MORTALLY_WOUNDED
        if self.region_wounds:
            wounds = self._to_fell([0] * len(self.region_wounds))
        return float(lethality) / float(self.sheet.full_endurance + wounds)

    def health(self) -> float:
        return 0.0 if self.has_fallen() else self.share_of(self.lethality_to_fall())

    def reach(self) -> int:
        return self.weapon.reach

    def stat_block(self) -> object:
        return self.sheet

    def state_key(self) -> int:
        return (self.weapon.number * (RUN + 1) + self.gait) * 8 + self.settled_wounds

    def health_key(self) -> int:
        return self.lethality_to_fall()

    def resources(self) -> dict[str, int]:
        return {**super().resources(), "endurance": self.endurance, "heroism": self.heroism}

    def heal(self, points: int) -> int:
        """Regain up to so much Endurance, unless Mortally Wounded, and return how much."""
        room = self.sheet.endurance - self.endurance if self.wounds < MORTALLY_WOUNDED else 0
        gained = min(points, room)
        self.endurance += gained
        return gained

    def skill_rank(self, skill: str) -> int:
        return self.creature.skills.get(skill, UNTRAINED)

    def attribute(self, name: str) -> int:
        return self.sheet.attribute(name)

    def basic_mode(self) -> AttackMode:
        """The basic attack with the weapon in hand."""
        return self.creature.basic_modes[self.weapon.number]

    def far_mode(self) -> AttackMode:
        """The basic attack, which a shooting weapon may make at a doubled range."""
        return self.creature.far_modes[self.weapon.number]

    def close_mode(self) -> AttackMode:
        """The close-combat attack: fists, where a shooting weapon loses its bonuses (§5.3.4).

        Nothing is paid for such a blow, so neither is it made with a weapon that spends.
        """
        is_unfit = self.weapon.is_shooting or len(self.weapon.shared_cost.amounts) > 0
        return self.creature.basic_modes[0 if is_unfit else self.weapon.number]

    def holds(self, weapon: Weapon) -> bool:
        if weapon is self.weapon or weapon is self.creature.fists:
            return True
        if weapon.mode_of is not None:
            main = weapon.mode_of
            return main is self.weapon or (weapon.hands < 2 and self.holds(main))
        is_paired = weapon is self.creature.off_hand and self.weapon.hands < 2
        return is_paired and weapon.is_carried(self)

    def knows(self, perk: str) -> bool:
        return perk in self.traits.names

    def mark(self, condition: EffectDef, other: Unit, stacks: int = 1) -> None:
        """Give a clone a condition that concerns another unit."""
        effect = ActiveEffect(condition, self.index, stacks)
        effect.subject = other.index
        self.add_effect(effect)

    def has_marked(self, condition: EffectDef, other: Unit) -> bool:
        effect = self.effect(condition)
        return effect is not None and effect.subject == other.index

    def knows_of_foe(self, other: Unit) -> bool:
        """Whether another unit is a foe that is fighting, and not hidden."""
        return other.side != self.side and other.is_fighting() and not other.is_hidden()

    def is_not_dwarfed_by(self, other: HeroesUnit) -> bool:
        return other.creature.size <= self.creature.size + 1


def unit_at(battle: Battle, index: int) -> HeroesUnit:
    return cast(HeroesUnit, battle.units[index])


def units_of(battle: Battle) -> list[HeroesUnit]:
    return cast("list[HeroesUnit]", battle.units)
