"""What a scenario file can say about a creature, and the rulings that it can switch."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from affray.rules.rhod.unit import ABILITIES, DAMAGE_TYPES, DEFENCES
from affray.sim.spec.creature_schema import CreatureBase, WeaponKeys
from affray.sim.spec.schema import (
    AlsoCalled,
    MistakeAt,
    Model,
    Name,
    Notation,
    Word,
    distinct_names,
    one_of,
    stat,
    suggest,
)

WEAPON_SKILLS = (
    *("short_blunt", "long_blunt", "short_blade", "long_blade", "axe", "polearm", "flexible"),
    *("sling", "bow", "crossbow", "pistol", "rifle", "launcher", "throwing"),
)
OTHER_SKILLS = (
    *("initiative", "athletics", "acrobatics", "manipulation", "stealth", "thievery", "endurance"),
    *("appraise", "investigation", "animal_empathy", "deduction", "perception", "streetwise"),
    *("diplomacy", "deception", "disguise", "intimidation"),
    *("arcana", "bureaucracy", "culture", "engineering", "medicine", "nature"),
    *("alchemy", "artistry", "bushcraft", "cooking", "crafting", "herbalism", "jeweling"),
    *("leatherworking", "masonry", "smithing", "performance", "riding", "woodworking", "weaving"),
)
AILMENTS = ("bleeding", "blinded", "burning", "dazed", "exhausted", "poisoned")
NEEDS = ("hungry", "starving", "dehydrated")
MATERIALS = {"padded": 1, "leather": 3, "chain": 6, "plate": 8}
STYLES = {"chestplate": 4, "full_suit": 15}
SIZES = {"small": 1, "medium": 2, "large": 3}


def _tag(what: str, values: dict[str, int]) -> BeforeValidator:
    def look_up(tag: object) -> object:
        if isinstance(tag, str) and tag not in values:
            raise ValueError(
                f"unknown {what} {tag!r}; give its value as a number, or {suggest(tag, values)}"
            )
        return values[tag] if isinstance(tag, str) else tag

    return BeforeValidator(look_up)


def _short_for(key: str, kind: type) -> BeforeValidator:
    """A validator that lets a table be written as the value of its main key."""

    def expand(value: Any) -> Any:
        return {key: value} if isinstance(value, kind) else value

    return BeforeValidator(expand)


Score = Annotated[int | str, stat(1, 100)]
Count = Annotated[int, Field(ge=0, le=100_000)]
Defence = Annotated[int | str, stat(0, 1000)]
Bonus = Annotated[int, Field(ge=-1000, le=1000)]
Stacks = Annotated[int, Field(ge=0, le=100)]
DamageType = Annotated[str, one_of("damage type", DAMAGE_TYPES)]
Ailment = Annotated[str, one_of("ailment", AILMENTS)]
Protection = dict[Annotated[str, one_of("damage type", (*DAMAGE_TYPES, "true"))], Count]
Feet = Annotated[int, Field(ge=5, le=100_000)]


class Harm(Model):
    """What weapons and harmful equipment share."""

    damage: Notation | None = None
    damage_type: DamageType | None = None
    true_damage: bool = False
    range: Feet = 5
    defence: Annotated[str, one_of("defence", DEFENCES)] = "reflex"
    inflicts: dict[Ailment, Stacks] = {}
    lasts: Annotated[int, Field(ge=1, le=10_000)] | None = None


class Ammunition(Model):
    count: Count
    damage: Notation | None = None
    damage_type: DamageType | None = None


class Weapon(Harm, WeaponKeys):
    name: Name
    skill: Word | None = None
    ability: Annotated[str, one_of("ability", ABILITIES)] | None = None
    ap: Annotated[int, Field(ge=1, le=100)]
    hands: Annotated[int, Field(ge=0, le=2)] | None = None
    ammunition: Annotated[Ammunition, _short_for("count", int)] | None = None
    capacity: Annotated[int, Field(ge=1, le=100_000)] | None = None
    shots: Annotated[int, Field(ge=1, le=100_000)] | None = None
    jams_on: Annotated[int, Field(ge=0, le=20)] = 0
    unjam_dc: Annotated[int, Field(ge=0, le=100)] = 10
    to_hit: Bonus | None = None
    damage_bonus: Bonus | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for key in ("skill", "ability"):
            if self.to_hit is None and getattr(self, key) is None:
                raise MistakeAt(key, "this key is required; add it, or give the bonus as 'to_hit'")
        for key in ("damage", "damage_type"):
            given = [getattr(part, key, None) is not None for part in (self, self.ammunition)]
            if not any(given):
                raise ValueError(f"the weapon needs a {key!r}")
            if all(given):
                raise ValueError(f"give {key!r} to the weapon or to its ammunition, not both")
        if self.ammunition is None and (self.capacity or self.jams_on):
            raise ValueError(
                "'capacity' and 'jams_on' are for a weapon with 'ammunition'; add a count"
            )
        if self.shots is not None and self.ammunition is None:
            raise MistakeAt("shots", "this is the 'ammunition' that an attack spends; add a count")
        if self.capacity is not None and (self.shots or 1) > self.capacity:
            raise MistakeAt("shots", "this is more than the weapon's 'capacity'; lower it")
        return self

    @model_validator(mode="after")
    def _has_one_supply(self) -> Self:
        modes = self.in_every_mode()
        if len({(m.ammunition.count, m.capacity, m.unjam_dc) for m in modes if m.ammunition}) > 1:
            raise MistakeAt(
                "modes",
                "they share one count of 'ammunition', one 'capacity' and one 'unjam_dc'; "
                "for a mode that spends more, write 'shots'",
            )
        return self


class Step(Harm):
    verb: Name
    heals: Notation | None = None
    cures: list[Ailment] = []

    def harms(self) -> bool:
        return self.damage is not None or bool(self.inflicts)

    def tends(self) -> bool:
        return self.heals is not None or bool(self.cures)

    @model_validator(mode="after")
    def _has_one_purpose(self) -> Self:
        if self.harms() and self.tends():
            raise ValueError("a step either harms or tends; make it two steps")
        if self.damage is not None and self.damage_type is None:
            raise ValueError("the step's damage needs a 'damage_type'")
        if self.range != 5 and not self.harms():
            raise ValueError("only a step that harms has a 'range'; take it out")
        return self


class Equipment(Model):
    name: Name
    steps: list[Annotated[Step, _short_for("verb", str)]] = Field(min_length=1)
    charges: Count | None = None


class Armour(Model):
    material: Annotated[Count, _tag("material", MATERIALS)]
    style: Annotated[Count, _tag("style", STYLES)]
    size: Annotated[Count, _tag("size", SIZES)]


def _is_a_table(armour: Any) -> Any:
    if isinstance(armour, str | int):
        raise ValueError(
            "write a table of its material, style and size; "
            "a number goes in 'armoring', and a name from `affray list` in 'wears'"
        )
    return armour


Piece = Annotated[Armour, BeforeValidator(_is_a_table, Armour)]


class Creature(CreatureBase):
    strength: Score = 10
    dexterity: Score = 10
    constitution: Score = 10
    intelligence: Score = 10
    wisdom: Score = 10
    charisma: Score = 10
    tmk: Annotated[int | str, stat(0, 1000)] | None = None
    armoring: Annotated[int | str, stat(0, 100_000), AlsoCalled("arm")] = 0
    armour: list[Piece] = Field(default=[], max_length=2)
    stance: Annotated[str, one_of("stance", ("high_ready", "low_ready", "crouched", "prone"))] = (
        "high_ready"
    )
    skills: dict[Word, Annotated[int, Field(ge=0, le=8)]] = {}
    resistance: Protection = {}
    vulnerability: Protection = {}
    conditions: dict[Annotated[str, one_of("condition", AILMENTS + NEEDS)], Stacks] = {}
    traits: list[Annotated[str, one_of("trait", ("engage", "fearless"))]] = []
    weapons: Annotated[list[Weapon], distinct_names()] = []
    equipment: Annotated[list[Equipment], distinct_names()] = []
    # Numbers that otherwise follow from those above.
    vitality: Annotated[Annotated[int | str, stat(1, 100_000)] | None, AlsoCalled("vit")] = None
    hit_dice: Annotated[int | str, stat(0, 1000)] | None = None
    reflex: Annotated[Defence | None, AlsoCalled("refx")] = None
    fortitude: Annotated[Defence | None, AlsoCalled("fort")] = None
    will: Defence | None = None
    action_points: Annotated[Annotated[int | str, stat(0, 100)] | None, AlsoCalled("ap")] = None
    initiative: Annotated[int | str, stat(-1000, 1000)] | None = None
    speed: Annotated[int, Field(ge=5, le=1000, multiple_of=5)] | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.tmk is None and self.vitality is None:
            raise MistakeAt("tmk", "this key is required; add it, or give the 'vitality'")
        if self.armour and self.armoring:
            raise ValueError("give either 'armoring' or the 'armour' that it comes from, not both")
        known = [*DEFENCES, *WEAPON_SKILLS, *OTHER_SKILLS]
        for skill in self.skills:
            if skill not in known and all(mode.skill != skill for _, mode in self.every_weapon()):
                raise MistakeAt(f"skills.{skill}", f"unknown skill; {suggest(skill, known)}")
        for main, weapon in self.every_weapon():
            if weapon.skill not in (None, *known, *self.skills):
                raise MistakeAt(
                    f"weapons.{self.weapons.index(main)}.skill",
                    f"unknown skill {weapon.skill!r}; if it is your own, list it in 'skills', "
                    f"or else {suggest(weapon.skill, WEAPON_SKILLS)}",
                )
        return self


class Rulings(Model):
    melee_engages: bool = False
    diagonals: float = 5
    morale: bool = False
    morale_dc: Annotated[int, Field(ge=0, le=100)] = 10

    @model_validator(mode="after")
    def _has_known_diagonals(self) -> Self:
        if self.diagonals not in (5, 7.5, 10):
            raise MistakeAt("diagonals", "write 5, 7.5 (5 and 10 ft in turn) or 10")
        return self
