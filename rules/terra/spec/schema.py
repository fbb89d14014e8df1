"""What a scenario file can say about a creature, and the rulings that it can switch."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from affray.rules.terra.unit import ABILITIES
from affray.sim.dice.notation import parse
from affray.sim.spec.creature_schema import CreatureBase, WeaponKeys
from affray.sim.spec.schema import Model, Name, Notation, Word, distinct_names, one_of, stat

Score = Annotated[int | str, stat(0, 100)]
Cells = Annotated[int, Field(ge=1, le=10_000)]


def _check_weapon_dice(notation: str) -> str:
    formula = parse(notation)
    if (
        formula.constant
        or not formula.terms
        or any(term.count > 1 or term.sign < 0 for term in formula.terms)
    ):
        raise ValueError(
            f'write one die, "d8", or one for each of two weapons, "d8+d6", not {notation!r}'
        )
    return notation


def _blast_radius(value: object) -> object:
    return (1 if value else None) if isinstance(value, bool) else value


class OnCritical(Model):
    kills: bool = False
    feeds: Notation | None = None
    horrifies: Notation | None = None


class Weapon(WeaponKeys):
    name: Name
    damage: Annotated[str, AfterValidator(_check_weapon_dice)]
    ability: Annotated[str, one_of("ability", ABILITIES)] = "prowess"
    harm: Annotated[str, one_of("kind of Harm", ("physical", "stress"))] = "physical"
    range: Cells | None = None
    blast: Annotated[Cells | None, BeforeValidator(_blast_radius)] = None
    impaired: bool = False
    enhanced: bool = False
    damage_type: Word | None = None
    ignores_armour: bool = False
    on_critical: OnCritical | None = None


class Creature(CreatureBase):
    pc: bool = False
    grit: Annotated[int | str, stat(0, 1000)]
    prowess: Annotated[int | str, stat(1, 100)] = 10
    insight: Score = 10
    resolve: Score = 10
    armour: Annotated[int | str, stat(0, 100)] = 0
    leader: bool = False
    detachment: bool = False
    fearless: bool = False
    weapons: Annotated[list[Weapon], distinct_names()] = []


class Rulings(Model):
    reaction_roll: bool = False
