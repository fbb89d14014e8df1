"""The weapons of a user's system, as abilities know them."""

from __future__ import annotations

from typing import Any

from affray.sim.core.weapons import WeaponBase
from affray.sim.homebrew.bases import Action
from affray.sim.homebrew.extensions import AreaAction, WeaponAction
from affray.sim.spec.creature_schema import CreatureBase, WeaponKeys
from affray.sim.spec.schema import Name
from affray.sim.words import plain_word


class Weapon(WeaponKeys):
    """The base of a model of weapons that may have `tags`, `spend` and `modes`."""

    name: Name


def with_modes_as_weapons(creature: Any) -> Any:
    """A creature whose `weapons` list each mode after its weapon."""
    pairs = CreatureBase.every_weapon(creature)
    if all(main is mode for main, mode in pairs):
        return creature
    weapons = [
        mode
        for each in creature.weapons
        for mode in (each.in_every_mode() if isinstance(each, WeaponKeys) else [each])
    ]
    return creature.model_copy(update={"weapons": weapons})


def weapon_of(action: Action, reach: int) -> WeaponBase:
    """An attack's weapon. `reach` is in the board's own steps."""
    weapon = WeaponBase(action.detail or action.name, reach)
    weapon.is_ranged = action.reach > 1 or isinstance(action, AreaAction)
    if isinstance(action, WeaponAction):
        weapon.is_ranged, weapon.damage_type = action.is_ranged, plain_word(action.damage_type)
    return weapon


def vet_weapons(creature: Any, used: list[WeaponBase]) -> None:
    """Refuse `tags`, `spend` and `modes` that would do nothing."""
    names = [weapon.name for weapon in used]
    for main, mode in CreatureBase.every_weapon(creature):
        if (main.modes or mode.tags or mode.spend) and mode.name not in names:
            raise ValueError(
                f"no attack has the `detail` {mode.name!r}, "
                "so that weapon's 'tags', 'spend' and 'modes' would do nothing"
            )
    for key, value in creature:
        if key == "weapons" and isinstance(value, list):
            continue
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, WeaponKeys) and (each.modes or each.tags or each.spend):
                raise ValueError(
                    f"'tags', 'spend' and 'modes' work in a list called 'weapons', not in {key!r}"
                )
