"""Creatures, their weapons, and their state in a battle."""

from __future__ import annotations

from typing import Any, Final, cast, final

from mypy_extensions import mypyc_attr

from affray.sim.board.cells import STEP
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.options import Action
from affray.sim.core.resources import Resources
from affray.sim.core.units import NOBODY, Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.notation import Formula
from affray.sim.kit.weapons import HeldWeapon

ATTRIBUTES: Final = ("agility", "constitution", "strength", "erudition", "persona", "wisdom")
AGILITY: Final = 0
CONSTITUTION: Final = 1
STRENGTH: Final = 2
ERUDITION: Final = 3
PERSONA: Final = 4
WISDOM: Final = 5

# The book has other words for these.
OTHER_ATTRIBUTES: Final = {"power": "strength", "pow": "strength", "sagacity": "wisdom"}
OTHER_TYPES: Final = {"fire": "burning", "poisonous": "poison"}

DAMAGE_TYPES: Final = (
    "piercing",
    "cutting",
    "bludgeoning",
    "burning",
    "freezing",
    "poison",
    "decay",
)
PIERCING: Final = 0
CUTTING: Final = 1
BLUDGEONING: Final = 2
BURNING: Final = 3
ARMOURED_TYPES: Final = 7

MELEE: Final = (
    "one_handed_swords",
    "two_handed_swords",
    "axes_clubs_maces",
    "brawling",
    "polearms",
)
RANGE: Final = ("bows", "crossbows_firearms", "javelins_spears", "slings", "thrown")
MAGIC: Final = ("fire", "evocation", "chaos_magic", "retribution")

BRAWLING: Final = "brawling"
LONG_RANGE: Final = 3
METRE: Final = STEP  # of movement
METRES_BETWEEN_AREAS: Final = 9
NO_LIMIT: Final = 1000

NONE_YET: Final[list[int]] = []

RESOURCES: Final = Resources()  # that every unit has; each rule declares its own


@final
class Skill:
    """A rank, its group's included, and the attributes of which the better serves."""

    def __init__(self, name: str, rank: int, attributes: list[int]) -> None:
        self.name = name
        self.rank = rank
        self.attributes = attributes


@final
class Weapon(HeldWeapon):
    def __init__(self, name: str, skill: Skill) -> None:
        super().__init__(name, 1)  # the reach of a far range weapon is two increments
        self.skill = skill
        self.nearest = 1  # its range of attack, in metres
        self.farthest = 1
        self.increment = 0  # of a far range weapon
        self.damage_attribute = NOBODY
        self.damage_bonus = 0
        self.damage_types = [BLUDGEONING]
        self.damage_maluses = [0]
        self.malus = 0  # MoS off its attacks
        self.modes: list[Weapon] = []  # its other modes; a unit only ever holds the first

    def add_mode(self, mode: Weapon) -> None:
        mode.unloaded, mode.dropped, mode.number = self.unloaded, self.dropped, self.number
        self.modes.append(mode)

    def is_one_with(self, other: Weapon) -> bool:
        """Whether two weapons are the same, or modes of the same."""
        return self.dropped is other.dropped

    def inflicts(self, damage_type: str) -> bool:
        return any(DAMAGE_TYPES[each] == damage_type for each in self.damage_types)

    def is_far(self) -> bool:
        return self.increment > 0


@final
class Spell:
    def __init__(self, skill: Skill, sides: int) -> None:
        self.skill = skill
        self.sides = sides  # of its damage dice
        self.weapon = WeaponBase("fireball", 0)  # for abilities and resistances to ask about
        self.weapon.damage_type = DAMAGE_TYPES[BURNING]
        self.weapon.is_ranged = True


@final
class Mount:
    def __init__(self, speed: int, strength: int, running: int, size: int) -> None:
        self.speed = speed
        self.strength = strength
        self.running = running
        self.size = size


@final
class Sheet:
    def __init__(self, stats: dict[str, int]) -> None:
        self.attributes = [stats[attribute] for attribute in ATTRIBUTES]
        self.spirit = stats.get(
            "spirit", stats["constitution"] + stats["persona"] + stats["wisdom"]
        )
        self.armour_drained = 0  # MoS, against every type
        self.undrained: Sheet | None = None
        self._drained: dict[str, Sheet] | None = None

    def drained_to(self, attributes: list[int], spirit: int, armour_drained: int) -> Sheet:
        """The sheet with these numbers. Sheets are keys of caches, so each is made once."""
        whole = self.undrained or self
        if whole._drained is None:
            whole._drained = {}
        key = f"{attributes} {spirit} {armour_drained}"
        sheet = whole._drained.get(key)
        if sheet is None:
            stats = {name: attributes[place] for place, name in enumerate(ATTRIBUTES)}
            sheet = whole._drained[key] = Sheet(stats)
            sheet.spirit = spirit
            sheet.armour_drained = armour_drained
            sheet.undrained = whole
        return sheet


@final
class Creature(UnitTemplate):
    def __init__(self, stats: dict[str, Formula], skills: dict[str, Skill]) -> None:
        super().__init__(stats, RESOURCES)
        self.skills = skills
        self.largest_pool = 1 + max([skill.rank for skill in skills.values()])
        self.sheet = Sheet(self.fixed_stats())
        self.fists = Weapon("fists", skills[BRAWLING])
        self.fists.damage_attribute = STRENGTH
        self.fists.hands = 0
        self.fists.damage_type = DAMAGE_TYPES[BLUDGEONING]
        self.fists.declare(self.resources)
        self.weapons: list[Weapon] = []
        self.granted_attacks: dict[str, Action[Any]] = {}  # for abilities, by the weapon's name
        self.spells: list[Spell] = []
        self.off_hand: Weapon | None = None
        self.speed = 9
        self.size = 0  # in steps from a person's
        self.minor = 3
        self.major = 1
        self.unhurt = [0, 0, 0]  # the boxes ticked on each line
        # In half points by damage type: piece after piece, and the creature's own.
        self.armour = NONE_YET
        self.natural_armour = [0] * ARMOURED_TYPES
        self.shield = 0
        self.forms_shield_walls = False
        self.mount: Mount | None = None

    def spawn(self, battle: Battle, index: int, side: int) -> Unit:
        sheet = Sheet(self.roll_stats(battle, index)) if self.is_rolled else self.sheet
        return WinterDawnUnit(index, side, self, sheet)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class WinterDawnUnit(Unit):
    def __init__(self, index: int, side: int, creature: Creature, sheet: Sheet) -> None:
        super().__init__(index, side, creature.traits)
        self.creature = creature
        self.sheet = sheet
        self.spirit = sheet.spirit
        self.initiative = 0
        self.facing = 0
        self.weapon = creature.weapons[0] if creature.weapons else creature.fists
        self.armour = creature.armour
        self.armour_lost = 0  # points sacrificed
        self.ticks = creature.unhurt
        self.boxes_drained = 0  # of those that are ticked, how many cannot be healed
        self.bleeding = NONE_YET  # each wound's level, the mildest first
        self.bleeds_out_in = 0  # a round
        self.stun_limit = NO_LIMIT
        self.next_stun_limit = NO_LIMIT
        self.taunter = NOBODY
        # For the round: the dice spent from each pool, and the largest pool drawn on.
        self.action_dice = 0
        self.action_pool = 0
        self.reaction_dice = 0
        self.reaction_pool = 0
        self.has_rolled_an_action = False
        self.has_raised_shield = False
        self.attackers = NONE_YET
        self.is_in_stance = False  # the defensive one, until its next turn
        self.is_acting = False
        self.can_hold = False  # whether it may yet delay or split this turn
        self.is_in_second_action = False  # of a split turn
        self.can_draw = False
        self.can_follow_up = False  # with the weapon in its other hand

    def clone(self) -> WinterDawnUnit:
        twin = WinterDawnUnit(self.index, self.side, self.creature, self.sheet)
        self.copy_into(twin)
        twin.spirit = self.spirit
        twin.initiative = self.initiative
        twin.facing = self.facing
        twin.weapon = self.weapon
        twin.armour = self.armour
        twin.armour_lost = self.armour_lost
        twin.ticks = self.ticks
        twin.boxes_drained = self.boxes_drained
        twin.bleeding = self.bleeding
        twin.bleeds_out_in = self.bleeds_out_in
        twin.is_in_second_action = self.is_in_second_action
        twin.stun_limit = self.stun_limit
        twin.next_stun_limit = self.next_stun_limit
        twin.taunter = self.taunter
        twin.action_dice = self.action_dice
        twin.action_pool = self.action_pool
        twin.reaction_dice = self.reaction_dice
        twin.reaction_pool = self.reaction_pool
        twin.has_rolled_an_action = self.has_rolled_an_action
        twin.is_in_stance = self.is_in_stance
        twin.has_raised_shield = self.has_raised_shield
        twin.attackers = self.attackers
        twin.is_acting = self.is_acting
        twin.can_hold = self.can_hold
        twin.can_draw = self.can_draw
        twin.can_follow_up = self.can_follow_up
        return twin

    def refill_pools(self) -> None:
        self.action_dice = self.action_pool = self.reaction_dice = self.reaction_pool = 0
        self.reaction_points = 1  # its attack of opportunity
        self.has_rolled_an_action = self.has_raised_shield = False
        self.attackers = NONE_YET

    def note_attacker(self, attacker: WinterDawnUnit) -> None:
        """Among areas, the order of a round's attackers gives them the flank and the rear."""
        if attacker.index not in self.attackers:
            self.attackers = [*self.attackers, attacker.index]

    def line_length(self) -> int:
        return self.creature.minor + self.creature.major

    def boxes(self) -> int:
        return len(self.ticks) * self.line_length()

    def share_of(self, boxes: int) -> float:
        return float(boxes) / float(len(self.ticks) * self.line_length())

    def health(self) -> float:
        return (
            0.0
            if self.has_fallen()
            else self.share_of(len(self.ticks) * self.line_length() - self.boxes_ticked())
        )

    def reach(self) -> int:
        return self.weapon.reach

    def guarded_reach(self) -> int:
        return -1 if self.weapon.is_far() else self.weapon.farthest

    def stat_block(self) -> object:
        return self.sheet

    def state_key(self) -> int:
        pool = self.creature.largest_pool
        state_key = len(self.bleeding) * (pool + 1) + min(self.stun_limit, pool)
        state_key = state_key * (pool + 2) + min(self.spirit, pool + 1)
        state_key = state_key * NO_LIMIT + self.armour_lost
        return state_key * (len(self.creature.weapons) + 1) + self.weapon.number

    def boxes_ticked(self) -> int:
        boxes = 0
        for ticked in self.ticks:
            boxes += ticked
        return boxes

    def boxes_to_heal(self) -> int:
        return self.boxes_ticked() - self.boxes_drained

    def fewest_ticks(self) -> int:
        fewest = self.ticks[0]
        for ticked in self.ticks:
            fewest = min(fewest, ticked)
        return fewest

    def resources(self) -> dict[str, int]:
        own = {
            "spirit": self.spirit,
            "boxes": self.line_length() - max(self.ticks),
            "armour": min([0, *self.armour]),
        }
        return {**super().resources(), **own}

    def skill(self, name: str) -> Skill:
        return self.creature.skills[name]

    def melee_weapon(self) -> Weapon:
        return self.creature.fists if self.weapon.is_far() else self.weapon

    def protection(self, damage_type: int) -> int:
        halves = self.creature.natural_armour[damage_type]
        for position in range(damage_type, len(self.armour), ARMOURED_TYPES):
            halves += self.armour[position]
        return max(0, halves // 2 - self.sheet.armour_drained)


def unit_at(battle: Battle, index: int) -> WinterDawnUnit:
    return cast(WinterDawnUnit, battle.units[index])


def units_of(battle: Battle) -> list[WinterDawnUnit]:
    return cast("list[WinterDawnUnit]", battle.units)
