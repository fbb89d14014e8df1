"""Weapons, and the ways to strike with them."""

from __future__ import annotations

from itertools import count
from typing import Final, final

from affray.sim.core.traits import Trait, TraitSet
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.kit.weapons import HeldWeapon

UNARMED: Final = "unarmed"
IMPROVISED_THROW: Final = 2

_serials: Final = count()


@final
class Weapon(HeldWeapon):
    def __init__(self, name: str) -> None:
        super().__init__(name, 0)
        self.kind = name  # its class, for proficiencies
        self.aim = 0
        self.power = 0
        self.adds_wit = True  # or else `aim` is the whole bonus
        self.adds_might = True
        self.lethality = 1
        self.throw = 0  # its range, if it is made for throwing
        self.falls_short = 0  # of its range, doubled or not, when shot or thrown
        self.is_shooting = False
        self.is_small = False
        self.is_cumbersome = False
        self.effects: list[Trait] = []
        self.mode_of: Weapon | None = None
        self.thrown: WeaponBase | None = None  # what abilities are told of it, if it can be thrown
        self.is_improvised = False  # so it spends nothing, whatever its namesake does

    def main(self) -> Weapon:
        """The weapon that is held and dropped: this one, unless it is a mode."""
        return self if self.mode_of is None else self.mode_of

    def become_mode_of(self, main: Weapon) -> None:
        self.mode_of = main
        self.unloaded = main.unloaded
        self.dropped = main.dropped

    def as_thrown(self) -> WeaponBase:
        thrown = self.thrown
        if thrown is None:
            thrown = self.thrown = WeaponBase(self.name, self.reach)
            thrown.stand_in_for(self)
            thrown.is_ranged = True
        return thrown

    def can_be_fired(self, owner: Unit) -> bool:
        return (self.reload == 0 or self.is_loaded(owner)) and owner.can_pay(self.shared_cost)

    def fire(self, owner: Unit) -> None:
        super().fire(owner)
        if not self.is_improvised:
            owner.pay(self.shared_cost)

    def total_aim(self, wit: int) -> int:
        return self.aim + wit if self.adds_wit else self.aim

    def total_power(self, might: int) -> int:
        return self.power + might if self.adds_might else self.power

    def is_unarmed(self) -> bool:
        return self.kind == UNARMED


@final
class AttackMode:
    """One way to attack with a weapon. The traits of its `style` count as the weapon's own."""

    def __init__(self, weapon: Weapon, style: list[Trait], name: str = "") -> None:
        self.weapon = weapon
        self.seen_as: WeaponBase = weapon  # by abilities
        self.name = name
        self.serial = next(_serials)
        traits = [*weapon.effects, *style]
        self.gear = TraitSet(traits) if traits else None
        self.all_out = 0  # the extra AP spent on it
        self.is_close = not weapon.is_shooting
        self.is_thrown = False
        self.is_lunge = False
        self.is_long_shot = False  # it may double its range


def any_range(weapon: Weapon, style: list[Trait], name: str = "") -> AttackMode:
    """An attack mode that, if it is a shot, doubles its range as often as needed."""
    mode = AttackMode(weapon, style, name)
    mode.is_long_shot = weapon.is_shooting
    return mode


def throw_of(weapon: Weapon, style: list[Trait], name: str) -> AttackMode:
    mode = AttackMode(weapon, style, name)
    mode.is_thrown = mode.is_long_shot = True
    mode.is_close = False
    mode.seen_as = weapon.as_thrown()
    return mode
