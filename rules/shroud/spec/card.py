"""The numbers on a creature's card."""

from __future__ import annotations

from collections.abc import Iterator

from affray.rules.shroud.spec import schema
from affray.rules.shroud.unit import CORE_SKILLS, ShroudUnit
from affray.sim.spec.card import AS_WRITTEN, BY_DEFAULT, CardLayout, Number, plain


def _numbers(model: schema.Creature, unit: ShroudUnit) -> Iterator[Number]:
    for key, value in unit.creature.fixed_stats().items():
        yield plain(model, key, value, key.upper())
    for skill in dict.fromkeys([*CORE_SKILLS, *model.skills]):
        source = AS_WRITTEN if skill in model.skills else BY_DEFAULT
        yield Number(skill.replace("_", " ").capitalize(), unit.skill(skill), source)
    for weapon in model.weapons:
        yield plain(weapon, "bonus", weapon.bonus, f"{weapon.name}: bonus to hit")
        yield Number(f"{weapon.name}: damage", str(weapon.damage), AS_WRITTEN)


CARD = CardLayout(_numbers, lambda unit: float(unit.sheet.hp), "HP", ("attack",))
