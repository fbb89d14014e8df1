"""Creatures, their weapons, and their state in a battle."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import mypyc_attr

from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.resources import FREE_OF_COST, NEVER, Cost, Resource, Resources
from affray.sim.core.traits import Trait, TraitSet
from affray.sim.core.units import NOBODY, Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import pool
from affray.sim.dice.notation import Formula

ABILITIES: Final = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
STRENGTH: Final = 0
DEXTERITY: Final = 1
CONSTITUTION: Final = 2
INTELLIGENCE: Final = 3
WISDOM: Final = 4
CHARISMA: Final = 5
BY_DEFENCE: Final = -1  # for a save: the better of the two that its defence allows

DEFENCES: Final = ("reflex", "fortitude", "will")
DEFENCE_ABILITIES: Final = [(DEXTERITY, INTELLIGENCE), (STRENGTH, CONSTITUTION), (WISDOM, CHARISMA)]
REFLEX: Final = 0
BASE_DEFENCE: Final = 8

DAMAGE_TYPES: Final = (
    *("bludgeoning", "piercing", "slashing", "acid", "cold", "electric"),
    *("fire", "force", "necrotic", "poison", "psychic", "radiant"),
)

MAX_HEALTH: Final = "max_health"  # among a sheet's stats, the Vitality that has been drained

HIT_DIE: Final = 6
RUNNING_FEET: Final = 10  # in a Maneuver

_MOST_WEAPONS: Final = 1 << 24  # more than a file has room for
_HIT_DIE_ODDS: Final = pool(1, HIT_DIE, 1)
_NO_LOSSES: Final[dict[str, int]] = {}
_NOBODY_YET: Final[list[int]] = []

RESOURCES: Final = Resources()  # that every unit has; each rule declares its own


@final
class Weapon(WeaponBase):
    def __init__(self, name: str, skill: str, ability: int, cost: int, damage: Formula) -> None:
        super().__init__(name, 1)
        self.skill = skill
        self.ability = ability
        self.cost = cost
        self.damage = damage
        self.is_true_damage = False
        self.adds_modifier = True  # to damage; a thrown flask does not
        self.proficiency = 0
        self.aims_by_ability = True  # or else `proficiency` is its whole bonus to hit
        self.damage_bonus = 0  # in place of the modifier
        self.defence = REFLEX
        self.hands = 1
        self.fewest_hands = 1  # in any of its modes; with none, it is always at hand
        self.number = 0  # of its first mode among its creature's weapons
        self.shots = 1  # the ammunition that one attack spends
        self.uses_ammunition = False
        self.capacity = 0
        self.unjam_dc = 0
        self.tags: TraitSet | None = None
        self.ammunition = Resource(f"{name} ammunition", refresh=NEVER, limits=name)
        self.loaded = Resource(f"{name} loaded")
        self.jammed = Resource(f"{name} jammed")
        self.shot = FREE_OF_COST

    def load(self, resources: Resources, ammunition: int) -> None:
        """Declare the weapon's ammunition among its owner's resources."""
        self.ammunition.maximum = ammunition
        self.loaded.maximum = min(self.capacity, ammunition)
        for resource in (self.ammunition, self.loaded, self.jammed):
            resources.declare(resource)
        self.share_supply_of(self)

    def share_supply_of(self, other: Weapon) -> None:
        """Be loaded, supplied and jammed together with another mode of the same weapon."""
        self.ammunition, self.loaded, self.jammed = other.ammunition, other.loaded, other.jammed
        spent = [self.ammunition, self.loaded] if self.capacity > 0 else [self.ammunition]
        self.shot = Cost([(resource, self.shots) for resource in spent])

    def does_damage(self) -> bool:
        return self.damage.highest > 0 or self.adds_modifier or self.damage_bonus > 0


def _mean_gain(modifier: int, room: int) -> float:
    return _HIT_DIE_ODDS.mean_within(-modifier, room - modifier)


@final
class Sheet:
    """The numbers that follow from a creature's scores, unless its stats give them."""

    def __init__(self, stats: dict[str, int], skills: dict[str, int]) -> None:
        self.stats = stats
        self._skills = skills
        self.undrained: Sheet | None = None
        self._losses = _NO_LOSSES
        self._drained: dict[object, Sheet] | None = None
        modifiers = [stats[ability] // 2 - 5 for ability in ABILITIES]
        self.modifiers = modifiers
        self._hardiness = modifiers[CONSTITUTION]
        self.constitution = stats["constitution"]
        self.action_points = stats.get("action_points", stats["dexterity"] // 2)
        self.initiative = stats.get(
            "initiative", modifiers[DEXTERITY] + skills.get("initiative", 0)
        )
        self.speed = stats.get("speed", RUNNING_FEET)
        self.armoring = stats["armoring"]
        tmk = stats.get("tmk", 0)
        self.vitality = stats.get("vitality", max(1, modifiers[CONSTITUTION]) * tmk)
        self.vitality = max(0, self.vitality - stats.get(MAX_HEALTH, 0))
        self.full_health = self.armoring + self.vitality
        self.hit_dice = stats.get("hit_dice", tmk // 2)
        self.defences: list[int] = []
        for index, name in enumerate(DEFENCES):
            one, other = DEFENCE_ABILITIES[index]
            usual = BASE_DEFENCE + skills.get(name, 0) + max(modifiers[one], modifiers[other])
            self.defences.append(stats.get(name, usual))
        self._margin = float(max(1, (self.vitality + 1) >> 1))
        self._hit_die_worth = _mean_gain(self._hardiness, self.vitality)
        self.worth_of_a_point = 1.0 / (
            self.armoring + self.vitality + self.hit_dice * self._hit_die_worth + self._margin
        )

    def less(self, name: str, points: int) -> Sheet:
        """The sheet with points drained from a score or MAX_HEALTH, or given back if negative."""
        whole = self.undrained or self
        losses = {**self._losses, name: self.lost(name) + points}
        key = frozenset(losses.items())
        if whole._drained is None:
            whole._drained = {}
        sheet = whole._drained.get(key)
        if sheet is None:
            scores = {each: whole.stats[each] - losses.get(each, 0) for each in ABILITIES}
            sheet = whole._drained[key] = Sheet({**whole.stats, **losses, **scores}, self._skills)
            sheet.undrained, sheet._losses = whole, losses
            # Shares stay those of the whole creature, so that a drain counts as harm.
            sheet.full_health, sheet.worth_of_a_point = whole.full_health, whole.worth_of_a_point
        return sheet

    def lost(self, name: str) -> int:
        return self._losses.get(name, 0)

    def to_hit(self, weapon: Weapon) -> int:
        return weapon.proficiency + (
            self.modifiers[weapon.ability] if weapon.aims_by_ability else 0
        )

    def damage_bonus(self, weapon: Weapon) -> int:
        return self.modifiers[weapon.ability] if weapon.adds_modifier else weapon.damage_bonus

    def hit_die_gain(self, face: int, vitality: int) -> int:
        return min(self.vitality - vitality, max(0, face + self.modifiers[CONSTITUTION]))

    def mean_hit_die_gain(self, vitality: int) -> float:
        return _mean_gain(self._hardiness, self.vitality - vitality)

    def staying_power(self, armoring: int, vitality: float, hit_dice: int, wounds: int) -> float:
        """The share left of Armoring, Vitality, Hit Dice and the margin of a killing blow."""
        margin = self._margin
        if wounds > 0:
            margin *= 1.0 - float(wounds) / float(max(wounds, self.constitution))
        points = float(armoring) + vitality + float(hit_dice) * self._hit_die_worth + margin
        return min(1.0, points * self.worth_of_a_point)


@final
class Creature(UnitTemplate):
    def __init__(self, stats: dict[str, Formula], skills: dict[str, int], stance: Trait) -> None:
        super().__init__(stats, RESOURCES)
        self.skills = skills
        self.stance = stance
        self.sheet = Sheet(self.fixed_stats(), skills)
        self.resistance: dict[str, int] = {}
        self.vulnerability: dict[str, int] = {}
        self.weapons: list[Weapon] = []
        self.first_held = NOBODY

    def best_sheet(self) -> Sheet:
        """The sheet of a unit that rolls the highest for every stat."""
        return Sheet({name: each.highest for name, each in self.stats.items()}, self.skills)

    def spawn(self, battle: Battle, index: int, side: int) -> Unit:
        sheet = Sheet(self.roll_stats(battle, index), self.skills) if self.is_rolled else self.sheet
        return RhodUnit(index, side, self, sheet)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class RhodUnit(Unit):
    def __init__(self, index: int, side: int, creature: Creature, sheet: Sheet) -> None:
        super().__init__(index, side, creature.traits)
        self.creature = creature
        self.sheet = sheet
        self.armoring = sheet.armoring
        self.vitality = sheet.vitality
        self.hit_dice = sheet.hit_dice
        self.wounds = 0
        self.stance = creature.stance
        self.held = creature.first_held  # which weapon is in its hands
        self.stride = 0  # Maneuvers already put towards a step that takes several
        self.aided_by = NOBODY
        self.engaged_by = _NOBODY_YET

    def clone(self) -> RhodUnit:
        twin = RhodUnit(self.index, self.side, self.creature, self.sheet)
        self.copy_into(twin)
        twin.armoring = self.armoring
        twin.vitality = self.vitality
        twin.hit_dice = self.hit_dice
        twin.wounds = self.wounds
        twin.stance = self.stance
        twin.held = self.held
        twin.stride = self.stride
        twin.aided_by = self.aided_by
        twin.engaged_by = self.engaged_by
        return twin

    def health(self) -> float:
        if self.has_fallen():
            return 0.0
        full = self.sheet.full_health
        return (self.armoring + self.vitality) / full if full > 0 else 1.0

    def staying_power(self) -> float:
        if self.has_fallen():
            return 0.0
        return self.sheet.staying_power(
            self.armoring, float(self.vitality), self.hit_dice, self.wounds
        )

    def reach(self) -> int:
        reach = 0
        for weapon in self.creature.weapons:
            if self.has_at_hand(weapon):
                reach = max(reach, weapon.reach)
        return reach

    def stat_block(self) -> object:
        return self.sheet

    def state_key(self) -> int:
        key = self.stride * _MOST_WEAPONS + self.held + 1
        return 2 * key + (0 if self.grappling == NOBODY else 1)

    def resources(self) -> dict[str, int]:
        own = {"armoring": self.armoring, "vitality": self.vitality, "hit_dice": self.hit_dice}
        return {**super().resources(), **own}

    def bonus(self, skill: str, ability: int) -> int:
        if ability == BY_DEFENCE:
            return self.sheet.defences[DEFENCES.index(skill)] - BASE_DEFENCE
        if skill == "initiative":
            return self.sheet.initiative
        return self.sheet.modifiers[ability] + self.creature.skills.get(skill, 0)

    def has_at_hand(self, weapon: Weapon) -> bool:
        if self.held != weapon.number:
            return weapon.fewest_hands == 0
        return weapon.hands < 2 or self.grappling == NOBODY

    def is_supplied(self, weapon: Weapon) -> bool:
        """Whether it has all that one attack spends, and needs no action to ready the weapon."""
        if weapon.uses_ammunition and (
            self.amount(weapon.jammed) > 0 or not self.can_pay(weapon.shot)
        ):
            return False
        return len(weapon.shared_cost.amounts) == 0 or self.can_pay(weapon.shared_cost)

    def can_wield(self, weapon: Weapon) -> bool:
        return self.has_at_hand(weapon) and self.is_supplied(weapon)

    def pay_for(self, weapon: Weapon) -> None:
        self.pay(weapon.shot)
        if weapon.shared_cost.amounts:
            self.pay(weapon.shared_cost)


def unit_at(battle: Battle, index: int) -> RhodUnit:
    return cast(RhodUnit, battle.units[index])


def units_of(battle: Battle) -> list[RhodUnit]:
    return cast("list[RhodUnit]", battle.units)
