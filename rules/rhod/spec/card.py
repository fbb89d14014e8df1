"""The numbers on a creature's card."""

from __future__ import annotations

from collections.abc import Iterator

from affray.rules.rhod.spec import schema
from affray.rules.rhod.unit import (
    ABILITIES,
    BASE_DEFENCE,
    CONSTITUTION,
    DEFENCE_ABILITIES,
    DEFENCES,
    DEXTERITY,
    RhodUnit,
    Weapon,
)
from affray.sim.spec.card import AS_WRITTEN, CardLayout, Number, added, derived, plain

_STANCES = {
    "high_ready": "a further +2 to hit and +1 to initiative",
    "low_ready": "a further +1 to Reflex",
    "crouched": "a further +3 to hit at range",
    "prone": "better cover, but open to attacks from nearby",
}


def _modifier(unit: RhodUnit, ability: int) -> tuple[str, int]:
    return f"{ABILITIES[ability].capitalize()} modifier", unit.sheet.modifiers[ability]


def _with_skill(unit: RhodUnit, ability: int, skill: str) -> str:
    name, modifier = _modifier(unit, ability)
    return added(f"{name} {modifier}", ("skill", unit.creature.skills.get(skill, 0)))


def _numbers(model: schema.Creature, unit: RhodUnit) -> Iterator[Number]:
    sheet, stats = unit.sheet, unit.creature.fixed_stats()
    yield from (plain(model, key, stats[key]) for key in ABILITIES if key in model.model_fields_set)
    if model.tmk is not None:
        yield plain(model, "tmk", stats["tmk"], "TMK")
    name, hardiness = _modifier(unit, CONSTITUTION)
    factor = f"{name} {hardiness}" if hardiness > 0 else "1, the least multiplier"
    yield derived(
        model, "vitality", "Vitality", sheet.vitality, f"TMK {stats.get('tmk')} x {factor}"
    )
    pieces = [f"(material {p.material} + style {p.style}) x size {p.size}" for p in model.armour]
    yield (
        Number("Armoring", sheet.armoring, " + ".join(pieces))
        if pieces
        else plain(model, "armoring", sheet.armoring)
    )
    working = f"half of TMK {stats['tmk']}" if "tmk" in stats else "none, without a TMK"
    yield derived(model, "hit_dice", "Hit Dice", sheet.hit_dice, working)
    for key, abilities, value in zip(DEFENCES, DEFENCE_ABILITIES, sheet.defences, strict=True):
        better = max(abilities, key=lambda ability: sheet.modifiers[ability])
        working = f"{BASE_DEFENCE} + {_with_skill(unit, better, key)}"
        yield derived(model, key, key.capitalize(), value, working)
    working = f"half of Dexterity {stats['dexterity']}"
    yield derived(model, "action_points", "Action Points", sheet.action_points, working)
    working = _with_skill(unit, DEXTERITY, "initiative")
    yield derived(model, "initiative", "Initiative", sheet.initiative, working)
    yield plain(model, "speed", sheet.speed, "Feet in a Maneuver")
    yield Number("Stance", model.stance, _STANCES[model.stance])
    for (_, written), weapon in zip(model.every_weapon(), unit.creature.weapons, strict=True):
        yield from _weapon_numbers(written, weapon, unit)


def _weapon_numbers(model: schema.Weapon, weapon: Weapon, unit: RhodUnit) -> Iterator[Number]:
    working = _with_skill(unit, weapon.ability, weapon.skill)
    yield derived(model, "to_hit", f"{weapon.name}: to hit", unit.sheet.to_hit(weapon), working)
    dice = model.ammunition.damage if model.ammunition and model.damage is None else model.damage
    bonus = unit.sheet.damage_bonus(weapon)
    name = _modifier(unit, weapon.ability)[0] if weapon.adds_modifier else "bonus"
    yield Number(
        f"{weapon.name}: damage",
        f"{dice}{bonus:+}" if bonus else str(dice),
        added(str(dice), (name, bonus)) if bonus else AS_WRITTEN,
    )
    yield plain(model, "ap", weapon.cost, f"{weapon.name}: AP")


CARD = CardLayout(
    _numbers, lambda unit: 1 / unit.sheet.worth_of_a_point, "points", ("attack", "interact"), "foot"
)
