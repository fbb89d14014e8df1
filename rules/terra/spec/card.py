"""The numbers on a creature's card."""

from __future__ import annotations

from collections.abc import Iterator

from affray.rules.terra.spec import schema
from affray.rules.terra.unit import ABILITIES, TerraUnit
from affray.sim.spec.card import BY_DEFAULT, CardLayout, Number, plain


def _numbers(model: schema.Creature, unit: TerraUnit) -> Iterator[Number]:
    yield from (plain(model, key, value) for key, value in unit.creature.fixed_stats().items())
    for weapon in unit.creature.weapons:
        dice = "+".join(f"d{sides}" for sides in weapon.dice)
        limit = f"{ABILITIES[weapon.ability].capitalize()} {unit.abilities[weapon.ability]}"
        source = f"it hits on a roll up to {limit}" if model.weapons else BY_DEFAULT
        yield Number(f"{weapon.name}: damage", dice, source)


CARD = CardLayout(_numbers, lambda unit: 1 / unit.share_of(1), "points", ("attack",))
