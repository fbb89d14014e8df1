"""The numbers on a creature's card."""

from __future__ import annotations

from collections.abc import Iterator

from affray.rules.winterdawn.pools import damage_die, die_for
from affray.rules.winterdawn.spec import schema
from affray.rules.winterdawn.unit import ATTRIBUTES, DAMAGE_TYPES, Skill, WinterDawnUnit
from affray.sim.spec.card import AS_WRITTEN, CardLayout, Number, added, derived, plain


def _score(unit: WinterDawnUnit, attribute: int) -> str:
    return f"{ATTRIBUTES[attribute].capitalize()} {unit.sheet.attributes[attribute]}"


def _pool(unit: WinterDawnUnit, name: str, skill: Skill) -> Number:
    scores = unit.sheet.attributes
    better = max(skill.attributes, key=lambda attribute: scores[attribute])
    dice = min(1 + skill.rank, unit.spirit)
    count = f"1 + rank {skill.rank}" if dice > skill.rank else f"Spirit {unit.spirit}"
    working = f"{count}, with the die of {_score(unit, better)}"
    return Number(name, f"{dice}d{die_for(scores[better])}", working)


def _numbers(model: schema.Creature, unit: WinterDawnUnit) -> Iterator[Number]:
    creature = unit.creature
    for key, score in zip(ATTRIBUTES, unit.sheet.attributes, strict=True):
        yield plain(model, key, score)
    parts = (_score(unit, ATTRIBUTES.index(key)) for key in ("constitution", "persona", "wisdom"))
    yield derived(model, "spirit", "Spirit", unit.spirit, " + ".join(parts))
    lines = len(unit.ticks)
    working = f"{lines} lines x (minor {creature.minor} + major {creature.major})"
    yield Number("Injury boxes", lines * unit.line_length(), working)
    yield plain(model, "speed", model.speed)
    yield plain(model, "size", model.size)
    pieces = [*(("worn", piece) for piece in model.armour), ("natural", model.natural_armour)]
    for index, kind in enumerate(DAMAGE_TYPES):
        layers = [f"{name} {getattr(each, kind):g}" for name, each in pieces if getattr(each, kind)]
        if layers:
            yield Number(f"Armour against {kind}", unit.protection(index), " + ".join(layers))
    if model.shield:
        yield plain(model, "shield", model.shield)
    for key in ("reflex", "perception", "ego"):
        yield _pool(unit, key.capitalize(), unit.skill(key))
    weapons = [mode for each in creature.weapons for mode in (each, *each.modes)]
    for weapon in weapons or [creature.fists]:
        yield _pool(unit, f"{weapon.name}: attack", weapon.skill)
        working = AS_WRITTEN
        if weapon.damage_attribute >= 0:
            cap = added(_score(unit, weapon.damage_attribute), ("weapon", weapon.damage_bonus))
            working = f"the die of {cap}"
        yield Number(f"{weapon.name}: damage", f"d{damage_die(unit, weapon)}", working)
    for written, spell in zip(model.spells, creature.spells, strict=True):
        yield _pool(unit, f"{written.name}: casting", spell.skill)
        yield plain(written, "damage", f"d{spell.sides}", f"{written.name}: damage")


CARD = CardLayout(_numbers, lambda unit: 1 / unit.share_of(1), "boxes", ("attack", "cast"), "metre")
