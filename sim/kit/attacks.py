"""The moments of an attack at which abilities may step in. Every system calls these, in order:
`start_attack`, `edge`, `review_attack`, and then `announce_hit` or `announce_miss`."""

from __future__ import annotations

from typing import Any, TypeVar, cast

from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import (
    ADVANTAGE,
    ATTACK_ROLLED,
    DICE_ADDED,
    DISADVANTAGE,
    ON_TARGETED,
    DamageEvent,
    RollEvent,
)
from affray.sim.core.events import Event
from affray.sim.core.items import RESULT
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.kit.itemising import add_item, credit_stat

U = TypeVar("U", bound=Unit)


def start_attack(battle: Battle, attacker: U, target: U, weapon: WeaponBase) -> U:
    """Return the unit on whom an attack falls: its target, or an ally who steps in."""
    if not ON_TARGETED.is_heard(battle, attacker, target):
        return target
    attack = DamageEvent(attacker, target, 0, weapon.damage_type, weapon)
    ON_TARGETED.announce(battle, attack)
    return cast("U", attack.target)


def has_advantage(battle: Battle, attacker: Unit, target: Unit, weapon: WeaponBase) -> bool:
    return ADVANTAGE.of_attack(battle, attacker, target, weapon, 0) > 0


def has_disadvantage(battle: Battle, attacker: Unit, target: Unit, weapon: WeaponBase) -> bool:
    return DISADVANTAGE.of_attack(battle, attacker, target, weapon, 0) > 0


def edge(battle: Battle, attacker: Unit, target: Unit, weapon: WeaponBase) -> int:
    """1 if abilities give an attack advantage, -1 if disadvantage, and 0 if both or neither."""
    if not battle.encounter.has_abilities:
        return 0
    ahead = has_advantage(battle, attacker, target, weapon)
    return int(ahead) - int(has_disadvantage(battle, attacker, target, weapon))


def open_review(
    battle: Battle, attacker: Unit, target: Unit, weapon: WeaponBase
) -> RollEvent | None:
    """The event for `review_attack`, or None if no ability could change the attack's roll."""
    if battle.encounter.has_abilities and (
        DICE_ADDED.is_heard(battle, attacker, target)
        or ATTACK_ROLLED.is_heard(battle, attacker, target)
    ):
        return RollEvent(attacker, target, weapon)
    return None


def review_attack(battle: Battle, review: RollEvent, margin: int) -> int:
    """Let abilities change an attack that hits by `margin`, and return what they add to the roll.

    If `review.is_rolled_again`, the system rolls again and asks again, with the same event.
    """
    review.margin = margin
    review.is_rolled_again = False
    DICE_ADDED.announce(battle, review)
    ATTACK_ROLLED.announce(battle, review)
    return review.margin - margin


def credit_review(battle: Battle, roll: Event[Any], change: int) -> None:
    add_item(battle, roll, "abilities", change, RESULT)


def set_aside(battle: Battle, attacker: Unit, total: int, faces: list[int]) -> None:
    """Log an attack's roll that is to be made again."""
    battle.record("roll", attacker.index, "attack", outcome="discarded", total=total, faces=faces)


def credit_edge(battle: Battle, roll: Event[Any], weapon: WeaponBase) -> None:
    """Name the sources of `edge`, in a system that has no word of its own for it."""
    credit_stat(battle, roll, ADVANTAGE, 0, "advantage", weapon)
    credit_stat(battle, roll, DISADVANTAGE, 0, "disadvantage", weapon)
