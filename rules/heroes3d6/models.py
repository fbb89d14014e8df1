"""What a scenario file can say about a creature, and the rulings that it can switch."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from affray.rules.heroes3d6.combatant import RANKS, SKILL_RANKS
from affray.sim.abilities.models import CreatureBase
from affray.sim.schema import Model, Name, distinct_names, one_of, stat

SKILLS = (
    *("athletics", "awareness", "coordination", "healing", "mechanical", "pilot"),
    *("sleight_of_hand", "stealth", "survival", "deceive", "disguise", "insight", "intimidate"),
    *("leadership", "perform", "persuade", "animals", "arcana", "history", "plants", "religion"),
)

Attribute = Annotated[int | str, stat(-20, 20)]
Bonus = Annotated[int, Field(ge=-20, le=20)]
Level = Annotated[int, Field(ge=0, le=20)]


class Weapon(Model):
    name: Name
    aim: Bonus = 0
    power: Bonus = 0
    lethality: Annotated[int, Field(ge=1, le=100)] = 1
    range: Annotated[int, Field(ge=1, le=10_000)] | None = None
    reload: Level = 0
    burst: Level = 0
    penetration: Level = 0
    rending: Level = 0
    damage_type: Name | None = None
    proficient: bool = True


class Creature(CreatureBase):
    rank: Annotated[str, one_of("rank", RANKS)]
    might: Attribute = 0
    cunning: Attribute = 0
    wit: Attribute = 0
    resolve: Attribute = 0
    heroism: Annotated[int | str, stat(0, 100)] | None = None
    endurance: Annotated[int | str, stat(0, 1000)] | None = None
    toughness: Annotated[int | str, stat(1, 100)] = 8
    defence_bonus: Attribute = 0
    mindless: bool = False
    fearless: bool = False
    skills: dict[
        Annotated[str, one_of("skill", SKILLS)], Annotated[str, one_of("skill rank", SKILL_RANKS)]
    ] = {}
    weapons: Annotated[list[Weapon], distinct_names()] = Field(min_length=1)


class Rulings(Model):
    strict_range: bool = False
