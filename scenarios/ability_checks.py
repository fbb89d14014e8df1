"""Mistakes in a creature's written abilities, which only its system can show."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from affray.scenarios.problems import Problem
from affray.sim.abilities.expressions import parse_condition
from affray.sim.board.shapes import LARGEST_SHAPE
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.spec import ability_schema
from affray.sim.spec.schema import suggest


def find_mistakes(
    creatures: Mapping[str, ability_schema.CreatureBase],
    known: Collection[str],
    mechanics: Mechanics[Any],
) -> list[Problem]:
    """Find the words in abilities that the system does not know."""
    abilities = [ability.name for creature in creatures.values() for ability in creature.abilities]
    strays = [
        Problem(
            f"creatures.{name}",
            f"there is no creature {other!r} to come with it; {suggest(other, known)}",
        )
        for name, creature in creatures.items()
        for other in creature.companions()
        if other not in known
    ]
    return strays + [
        Problem(f"creatures.{name}.abilities.{index}.{key}", text)
        for name, creature in creatures.items()
        for index, ability in enumerate(creature.abilities)
        for key, text in _mistakes(ability, mechanics, known, abilities)
    ]


def _mistakes(
    ability: ability_schema.Ability,
    mechanics: Mechanics[Any],
    creatures: Collection[str],
    abilities: list[str],
) -> Iterator[tuple[str, str]]:
    words: list[tuple[str, str, str | None, Collection[str]]] = []
    types = mechanics.damage_types
    yield from mistakes_in_effects(ability.effects, ability.save, mechanics, creatures)
    has_a_mask = ability.aim == "point" or any(effect.zone for effect in ability.effects)
    for shape in ability.shapes():
        if has_a_mask or shape in ("line", "cube"):
            yield from mistakes_in_size(shape, getattr(ability, shape), mechanics)
    if ability.when is not None:
        condition = parse_condition(ability.when)
        words += [
            ("when", "condition", word, [*mechanics.conditions, *mechanics.states, *abilities])
            for word in condition.words("has")
        ]
        asked = condition.words("hurt_by") + condition.words("damage_type") if types else []
        words += [("when", "damage type", word, types) for word in asked]
    if ability.name in (*mechanics.conditions, *mechanics.states):
        yield "name", "the system has a condition of that name; choose another"
    for key, what, word, known in words:
        if word is not None and word not in known:
            yield key, f"unknown {what} {word!r}; {suggest(word, known)}"


def mistakes_in_size(shape: str, size: int, mechanics: Mechanics[Any]) -> Iterator[tuple[str, str]]:
    if mechanics.cells(size) > LARGEST_SHAPE:
        yield shape, f"this is too large; the most is {LARGEST_SHAPE * mechanics.scale}"


def mistakes_in_effects(
    effects: Sequence[ability_schema.PlainEffect],
    save: ability_schema.Save | None,
    mechanics: Mechanics[Any],
    creatures: Collection[str] = (),
) -> Iterator[tuple[str, str]]:
    words: list[tuple[str, str, str | None, Collection[str]]] = []
    types = mechanics.damage_types
    if save is not None:
        words.append(("save.roll", "save", save.roll, mechanics.saves))
        if (save.difficulty is not None) != mechanics.saves_need_difficulty:
            fix = "need one" if mechanics.saves_need_difficulty else "have none; take it out"
            yield "save.difficulty", f"this system's saves {fix}"
    for index, effect in enumerate(effects):
        words += [
            (f"effects.{index}.condition", "condition", effect.condition, mechanics.conditions),
            (f"effects.{index}.summon", "creature", effect.summon, creatures),
            (f"effects.{index}.type", "damage type", effect.type if types else None, types),
        ]
        if isinstance(effect, ability_schema.Effect) and effect.zone is not None:
            for key, text in (
                *mistakes_in_harm(effect.zone, mechanics),
                *mistakes_in_effects(effect.zone.effects or [], None, mechanics),
            ):
                yield f"effects.{index}.zone.{key}", text
    for key, what, word, known in words:
        if word is not None and word not in known:
            yield key, f"unknown {what} {word!r}; {suggest(word, known)}"


def mistakes_in_harm(
    harm: ability_schema.HarmKeys, mechanics: Mechanics[Any]
) -> Iterator[tuple[str, str]]:
    damage = ability_schema.HarmKeys.harms(harm)
    for key, text in mistakes_in_effects(damage, harm.save, mechanics):
        yield key.removeprefix("effects.0."), text


def find_idle(
    name: str,
    creature: ability_schema.CreatureBase,
    template: UnitTemplate,
    mechanics: Mechanics[Any],
) -> Iterator[Problem]:
    """Find abilities that can never be used, or will not do what their author expects."""
    for index, ability in enumerate(creature.abilities):
        key = f"creatures.{name}.abilities.{index}"
        points = mechanics.most_points(template, ability.trigger == "reaction")
        if (ability.cost or 0) > points:
            yield Problem(f"{key}.cost", f"the creature has only {points} to spend")
        is_on_a_foe = ability.targets is None and ability.whom() in ("other", "foe", "foes")
        for place, effect in enumerate(ability.effects):
            if is_on_a_foe and effect.heal is not None and effect.on is None:
                fix = 'add `on = "self"` to it, or give the ability its `targets`'
                yield Problem(f"{key}.effects.{place}", f"this heals a foe; {fix}")
            if ability.trigger == "aura" and effect.modifier and effect.rounds:
                text = "an aura's modifier lasts as long as a unit is in it; take this out"
                yield Problem(f"{key}.effects.{place}.rounds", text)
        for field in ("range", "burst", "cone", "line", "cube"):
            if mechanics.is_on_cells and 0 < (getattr(ability, field) or 0) < mechanics.scale:
                yield Problem(
                    f"{key}.{field}", f"this is less than a cell, which is {mechanics.scale}"
                )
