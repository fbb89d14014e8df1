"""What a scenario file can say about a creature or a side, and the rulings that it can switch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from affray.rules.shroud.unit import SKILLS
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
)

Skill = Annotated[str, one_of("skill", SKILLS)]
Count = Annotated[int, Field(ge=0, le=1000)]
Cells = Annotated[int, Field(ge=1, le=10_000)]


class Weapon(WeaponKeys):
    name: Name
    bonus: Annotated[int, Field(ge=-20, le=20)] = 0
    damage: Notation
    range: Cells | None = None
    targets: Annotated[int, Field(ge=1, le=100)] = 1
    area: Cells | None = None
    untrained: bool = False
    uses: Count | None = None
    damage_type: Word | None = None
    afflictions: Count = 0
    wounds: Count = 0
    resist: Skill | None = None

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if self.area is not None and self.targets > 1:
            raise MistakeAt("targets", "an attack has an 'area' or several 'targets', not both")
        return self


class Remedy(Model):
    name: Name
    uses: Count
    heals: Notation = 0
    calms: Count = 0
    range: Cells = 1
    everyone: bool = False

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.heals or self.calms):
            raise ValueError(
                "give the remedy 'heals' or 'calms'; one that harms is a weapon with 'uses'"
            )
        return self


class Creature(CreatureBase):
    hp: Annotated[int | str, stat(1, 100_000), AlsoCalled("hit_points")]
    ac: Annotated[int | str, stat(1, 5), AlsoCalled("armour_class")]
    sw: Annotated[int | str, stat(1, 1000), AlsoCalled("sustainable_wounds")]
    sa: Annotated[int | str, stat(1, 1000), AlsoCalled("sustainable_afflictions")] = 3
    wt: Annotated[Annotated[int | str, stat(0, 100_000)] | None, AlsoCalled("wound_threshold")] = (
        None
    )
    fearless: bool = False
    weaknesses: list[Word] = []
    skills: dict[Skill, Annotated[int, Field(ge=1, le=5)]] = {}
    weapons: Annotated[list[Weapon], distinct_names()] = Field(min_length=1)
    remedies: Annotated[list[Remedy], distinct_names()] = []

    def words_sought(self) -> Iterator[tuple[str, str]]:
        yield from super().words_sought()
        yield from (("weaknesses", word) for word in self.weaknesses)


class Side(Model):
    heroic_points: Count = 0


class Rulings(Model):
    flee_at: Annotated[float, Field(ge=0, le=1)] = 0.25
    opportunity_attacks: bool = False
    heroic_attacks: bool = False
