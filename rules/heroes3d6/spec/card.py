"""The numbers on a creature's card."""

from __future__ import annotations

from collections.abc import Iterator

from affray.rules.heroes3d6.spec import schema
from affray.rules.heroes3d6.unit import ARMOUR_CLASSES, BASE_ENDURANCE, HeroesUnit
from affray.sim.spec.card import CardLayout, Number, added, derived, plain


def _numbers(model: schema.Creature, unit: HeroesUnit) -> Iterator[Number]:
    sheet, stats = unit.sheet, unit.creature.fixed_stats()
    for key in ("might", "cunning", "wit", "resolve", "heroism", "toughness"):
        yield plain(model, key, stats[key])
    armour_class = ARMOUR_CLASSES[unit.creature.armour_class]
    yield derived(model, "armour_class", "Armour class", armour_class, "by its Toughness")
    working = added(f"Cunning {sheet.cunning}", ("bonus", sheet.defence_bonus))
    yield derived(model, "defence", "Defence", sheet.defence, working)
    working = f"{BASE_ENDURANCE} + Resolve {sheet.resolve}"
    if stats["least_endurance"] > BASE_ENDURANCE + sheet.resolve:
        working = f"the least for a {model.size} creature"
    endurance = derived(model, "endurance", "Endurance", sheet.endurance, working)
    yield endurance._replace(source=added(endurance.source, ("Hardy", stats["extra_endurance"])))
    for (_, written), weapon in zip(model.every_weapon(), unit.creature.in_every_mode, strict=True):
        name = weapon.name
        skill = weapon.aim - written.aim
        working = added(f"Wit {sheet.wit}", ("weapon", written.aim), ("skill", skill))
        yield derived(written, "total_aim", f"{name}: Aim", weapon.total_aim(sheet.wit), working)
        working = added(f"Might {sheet.might}", ("weapon", written.power))
        power = weapon.total_power(sheet.might)
        yield derived(written, "total_power", f"{name}: Power", power, working)
        lethality = plain(written, "lethality", weapon.lethality, f"{name}: Lethality")
        is_by_size = written.lethality is None and weapon.lethality > 1
        yield lethality._replace(source="by its size") if is_by_size else lethality


CARD = CardLayout(_numbers, lambda unit: 1 / unit.share_of(1), "Lethality", ("attack",), "area")
