"""What a scenario file can say about a creature, and the rulings that it can switch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from affray.rules.heroes3d6.perks import PERKS
from affray.rules.heroes3d6.poisons import POISONS
from affray.rules.heroes3d6.rolls import SKILLS
from affray.rules.heroes3d6.unit import (
    ARMOUR_CLASSES,
    HUGE,
    RANKS,
    REGIONS_TO_FELL,
    SIZES,
    SKILL_RANKS,
)
from affray.sim.spec.creature_schema import CreatureBase, WeaponKeys
from affray.sim.spec.schema import (
    MistakeAt,
    Model,
    Name,
    Word,
    distinct_names,
    one_of,
    stat,
    suggest,
)
from affray.sim.words import plain_word

WEAPON_RANKS = ("untrained", "proficient", "adept", "expert")
_CHOICES = {"skill": list(SKILLS), "poison": POISONS}

Attribute = Annotated[int | str, stat(-20, 20)]
Bonus = Annotated[int, Field(ge=-20, le=20)]
Total = Annotated[int, Field(ge=-40, le=40)]
Level = Annotated[int, Field(ge=0, le=20)]


def split_perk(written: str) -> tuple[str, str]:
    """Split a perk as written into its name, and what the perk is taken for."""
    name, _, choice = written.partition(":")
    name = plain_word(name)
    return name, choice.strip() if name == "pack_animal" else plain_word(choice)


def _check_perk(written: str) -> str:
    name, choice = split_perk(written)
    if name not in PERKS:
        raise ValueError(f"unknown perk {name!r}; {suggest(name, PERKS)}")
    wanted = PERKS[name].choice
    if bool(wanted) != bool(choice):
        raise ValueError(
            f"write it as '{name}: {wanted.upper()}'" if wanted else f"write just {name!r}"
        )
    if wanted in _CHOICES and choice not in _CHOICES[wanted]:
        raise ValueError(f"unknown {wanted} {choice!r}; {suggest(choice, _CHOICES[wanted])}")
    return f"{name}: {choice}" if choice else name


Perk = Annotated[str, AfterValidator(_check_perk)]


class Poison(Model):
    kind: Annotated[str, one_of("poison", POISONS)]
    concentration: Annotated[int, Field(ge=1, le=4)] = 1


class Weapon(WeaponKeys):
    name: Name
    kind: Word | None = None
    aim: Bonus = 0
    power: Bonus = 0
    lethality: Annotated[int, Field(ge=1, le=100)] | None = None
    range: Annotated[int, Field(ge=1, le=10_000)] | None = None
    reload: Level = 0
    hands: Annotated[int, Field(ge=0, le=2)] | None = None
    blast: Level | None = None
    burst: Level = 0
    cleave: Level = 0
    cumbersome: bool = False
    penetration: Level = 0
    reach: Level = 0
    rending: Level = 0
    small: bool = False
    throw: Level = 0
    poison: Poison | None = None
    damage_type: Word | None = None
    proficient: bool = True
    total_aim: Total | None = None
    total_power: Total | None = None

    def weapon_class(self) -> str:
        return self.kind or plain_word(self.name)

    @model_validator(mode="after")
    def _is_of_one_sort(self) -> Self:
        for key in ("reach", "throw"):
            if self.range is not None and getattr(self, key):
                raise MistakeAt(key, "a weapon with a 'range' shoots; take one of them out")
        if self.small and self.reach:
            raise MistakeAt("reach", "a small weapon has none; take one of them out")
        return self


class Region(Model):
    name: Name
    vital: bool = False


class Creature(CreatureBase):
    rank: Annotated[str, one_of("rank", RANKS)]
    might: Attribute = 0
    cunning: Attribute = 0
    wit: Attribute = 0
    resolve: Attribute = 0
    heroism: Annotated[int | str, stat(0, 100)] | None = None
    endurance: Annotated[int | str, stat(0, 1000)] | None = None
    toughness: Annotated[int | str, stat(1, 100)] = 8
    armour_class: Annotated[str, one_of("armour class", ARMOUR_CLASSES)] | None = None
    defence_bonus: Attribute = 0
    laden: bool = False
    size: Annotated[str, one_of("size", SIZES)] = "medium"
    regions: Annotated[list[Region], distinct_names()] = []
    evades: bool = True
    species: list[Word] = []
    mindless: bool = False
    fearless: bool = False
    mounted: bool = False
    supplies: Level = 0
    skills: dict[
        Annotated[str, one_of("skill", SKILLS)], Annotated[str, one_of("skill rank", SKILL_RANKS)]
    ] = {}
    weapon_skills: dict[Word, Annotated[str, one_of("weapon rank", WEAPON_RANKS)]] = {}
    two_weapon_fighting: bool = False
    languages: list[Name] = []
    instruments: list[Name] = []
    perks: list[Perk] = []
    borrows: list[Perk] | None = None
    weapons: Annotated[list[Weapon], distinct_names()] = Field(min_length=1)
    off_hand: str | None = None
    defence: Annotated[int | str, stat(-40, 40)] | None = None

    def companions(self) -> list[str]:
        return [choice for name, choice in map(split_perk, self.perks) if name == "pack_animal"]

    def words_sought(self) -> Iterator[tuple[str, str]]:
        yield from super().words_sought()
        yield from (("weapon_skills", word) for word in self.weapon_skills)
        for name, choice in map(split_perk, self.perks):
            if choice and name != "pack_animal" and PERKS[name].choice not in _CHOICES:
                yield "perks", choice

    def words_borne(self) -> set[str]:
        classes = {mode.kind or main.weapon_class() for main, mode in self.every_weapon()}
        return super().words_borne() | classes | set(self.species)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.mounted and self.other_speeds():
            raise MistakeAt("speeds", "a rider moves as its mount does; take out this or 'mounted'")
        later = [weapon.name for weapon in self.weapons[1:]]
        if self.off_hand is not None and self.off_hand not in later:
            raise MistakeAt(
                "off_hand", f"name a weapon after the first; {suggest(self.off_hand, later)}"
            )
        if self.regions and SIZES.index(self.size) < HUGE:
            raise MistakeAt("regions", "only a huge or titanic creature has them; give its 'size'")
        is_mortal = (
            any(region.vital for region in self.regions) or len(self.regions) >= REGIONS_TO_FELL
        )
        if self.regions and not is_mortal:
            raise MistakeAt("regions", "it could not be killed; list three, or make one vital")
        for name, _ in map(split_perk, self.borrows or []):
            if name in ("hardy", "brute_force", "pack_animal"):
                raise MistakeAt("borrows", f"{name!r} cannot be had for one round; take it out")
        return self


class Rulings(Model):
    strict_range: bool = False
    hide_difficulties: Annotated[str, one_of("source", ("table", "text"))] = "table"
    capacity: Annotated[int, Field(ge=0, le=2000)] = 0
