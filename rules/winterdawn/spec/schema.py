"""What a scenario file can say about a creature or a side, and the rulings that it can switch."""

from __future__ import annotations

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from affray.rules.winterdawn.spec.skills import OTHER_NAMES, SKILLS
from affray.rules.winterdawn.unit import (
    ATTRIBUTES,
    DAMAGE_TYPES,
    MAGIC,
    MELEE,
    OTHER_ATTRIBUTES,
    OTHER_TYPES,
    RANGE,
)
from affray.sim.dice.notation import plain_dice
from affray.sim.dice.spelling import compact
from affray.sim.spec.creature_schema import CreatureBase, WeaponKeys
from affray.sim.spec.effect_schema import Words
from affray.sim.spec.schema import (
    AlsoCalled,
    MistakeAt,
    Model,
    Name,
    distinct_names,
    one_of,
    stat,
    suggest,
)

BANDS = ("close", "medium", "long", "far")
SIZES = ("micro", "mini", "medium", "large", "huge", "colossal")
BULKS = ("small", "medium", "large")
COURAGE = ("complete_lack", "lack", "balanced", "excess", "complete_excess")

_ATTRIBUTE = "|".join([*ATTRIBUTES, *OTHER_ATTRIBUTES])
_DAMAGE = re.compile(rf"({_ATTRIBUTE})([+-]\d{{1,2}})?|(?:1?d)?(\d{{1,2}})", re.ASCII)
_INJURIES = re.compile(r"\((\d{1,3})\+(\d{1,3})\)[*x](\d{1,3})", re.ASCII)


def split_damage(damage: int | str) -> tuple[str | None, int]:
    """Split damage into an attribute, if any, and a number, whose sum caps the die's sides."""
    found = _DAMAGE.fullmatch(plain_dice(damage))
    if found is None:
        raise ValueError(
            f'write an attribute and a bonus, "strength+4", or a die, "d20", not {damage!r}'
        )
    return OTHER_ATTRIBUTES.get(found[1], found[1]), int(found[2] or found[3] or 0)


def split_damage_type(written: str) -> tuple[str, int]:
    """A type and the MoS that come off its damage roll, as in "piercing-1"."""
    name, _, malus = compact(written).partition("-")
    known = (*DAMAGE_TYPES, *OTHER_TYPES)
    if name not in known or not (malus or "0").isdecimal():
        raise ValueError(f"unknown damage type {written!r}; {suggest(name, known)}")
    return OTHER_TYPES.get(name, name), int(malus or 0)


def _check_damage(damage: int | str) -> int | str:
    split_damage(damage)
    return damage


def _check_damage_type(written: str) -> str:
    split_damage_type(written)
    return written


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Score = Annotated[int | str, stat(1, 100)]
Count = Annotated[int, Field(ge=0, le=30)]
Metres = Annotated[int, Field(ge=1, le=10_000)]
Protection = Annotated[float, Field(ge=0, le=100, multiple_of=0.5)]
Size = Annotated[str, one_of("size", SIZES)]


class Weapon(WeaponKeys):
    name: Name
    skill: Annotated[str, one_of("weapon skill", MELEE + RANGE)]
    attribute: (
        Annotated[str, one_of("attribute", ("agility", "strength"), power="strength")] | None
    ) = None
    range: Annotated[
        list[Annotated[str, one_of("range", BANDS)]], Field(min_length=1), BeforeValidator(_listed)
    ]
    increment: Metres | None = None
    damage: Annotated[int | str, PlainValidator(_check_damage, json_schema_input_type=int | str)]
    damage_type: Annotated[
        list[Annotated[str, AfterValidator(_check_damage_type)]],
        Field(min_length=1),
        BeforeValidator(_listed),
    ]
    hands: Annotated[int, Field(ge=0, le=2)] | None = None
    bulk: Annotated[str, one_of("bulk", BULKS)] | None = None
    reload: Count = 0
    malus: Count | None = None

    @model_validator(mode="after")
    def _has_one_kind_of_range(self) -> Self:
        is_far = "far" in self.range
        if is_far and len(self.range) > 1:
            raise MistakeAt("range", "a weapon is for far range or for melee; list it as two")
        if set(self.range) == {"close", "long"}:
            raise MistakeAt("range", "its ranges must adjoin; add 'medium'")
        if is_far != (self.increment is not None):
            raise MistakeAt(
                "increment", "give one, in metres, to a far range weapon and to no other"
            )
        if self.reload and not is_far:
            raise MistakeAt("reload", "only a far range weapon reloads; take it out")
        return self


class Armour(Model):
    piercing: Protection = 0
    cutting: Protection = 0
    bludgeoning: Protection = 0
    burning: Annotated[Protection | None, AlsoCalled("fire")] = None
    freezing: Protection | None = None
    poison: Protection | None = None
    decay: Protection | None = None

    def halves(self) -> list[int]:
        return [round(2 * (getattr(self, name) or 0)) for name in DAMAGE_TYPES]


class Injuries(Model):
    lines: Annotated[int, Field(ge=1, le=100)] = 3
    minor: Count = 3
    major: Annotated[int, Field(ge=1, le=30)] = 1


def _as_injuries(written: object) -> object:
    """Read the book's "(minor+major)*lines"."""
    if not isinstance(written, str):
        return written
    found = _INJURIES.fullmatch(compact(written))
    if found is None:
        raise ValueError(f'write minor and major boxes and lines, as in "(3+1)*3", not {written!r}')
    return dict(zip(("minor", "major", "lines"), map(int, found.groups()), strict=True))


class Mount(Model):
    speed: Metres = 18
    strength: Annotated[int, Field(ge=4, le=100), AlsoCalled("power")] = 12
    running: Count = 2
    size: Size = "large"
    trained: bool = True


class Spell(Model):
    name: Annotated[str, one_of("spell", ("fireball",))]
    skill: Annotated[str, one_of("magic skill", MAGIC)]
    damage: Annotated[int, Field(ge=4, le=20)] = 8
    tags: Words | None = None


class Creature(CreatureBase):
    agility: Score = 6
    constitution: Score = 6
    strength: Annotated[Score, AlsoCalled("power")] = 6
    erudition: Score = 6
    persona: Score = 6
    wisdom: Annotated[Score, AlsoCalled("sagacity")] = 6
    skills: dict[Annotated[str, one_of("skill", SKILLS, **OTHER_NAMES)], Count] = {}
    speed: Annotated[int, Field(ge=0, le=1000)] = 9
    size: Size = "medium"
    injuries: Annotated[
        Injuries, BeforeValidator(_as_injuries, json_schema_input_type=Injuries | str)
    ] = Field(default_factory=Injuries)
    armour: Annotated[list[Armour], BeforeValidator(_listed)] = []
    natural_armour: Armour = Field(default_factory=Armour)
    shield: Count = 0
    shield_wall: bool = False
    courage: Annotated[str, one_of("step of courage", COURAGE)] = "balanced"
    mount: Mount | None = None
    weapons: Annotated[list[Weapon], distinct_names()] = []
    off_hand: str | None = None
    spells: Annotated[list[Spell], distinct_names()] = []
    spirit: Annotated[int | str, stat(1, 1000)] | None = None

    @model_validator(mode="after")
    def _has_what_it_uses(self) -> Self:
        if self.mount is not None and self.other_speeds():
            raise MistakeAt("speeds", "a rider moves as its mount does; take out this or 'mount'")
        others = [weapon.name for weapon in self.weapons[1:] if "far" not in weapon.range]
        if self.off_hand is not None and self.off_hand not in others:
            raise MistakeAt(
                "off_hand", f"name a melee weapon after its first; {suggest(self.off_hand, others)}"
            )
        if self.off_hand is not None and self.shield:
            raise MistakeAt("off_hand", "that hand holds a shield; take one of the two out")
        if (self.shield or self.off_hand) and self.weapons and self.weapons[0].hands == 2:
            raise MistakeAt("weapons.0.hands", "its other hand is full; write 1, or free that hand")
        modes = (self.weapons[0].modes or ()) if self.weapons else ()
        for place, mode in enumerate(modes if self.shield or self.off_hand else ()):
            if mode.get("hands") == 2:
                raise MistakeAt(
                    f"weapons.0.modes.{place}.hands", "its other hand is full; free that hand"
                )
        if self.shield_wall and not self.shield:
            raise MistakeAt("shield_wall", "this needs a 'shield'; add one")
        return self


class Rulings(Model):
    spirit_breaks: bool = True
    ally_falls: bool = True
    virtues: bool = True
