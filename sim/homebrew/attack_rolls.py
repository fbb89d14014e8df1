"""A user's roll to hit, with all that abilities may do to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from affray.sim.core.battle import NO_CAUSE, Battle
from affray.sim.core.combat_hooks import ADVANTAGE, DISADVANTAGE
from affray.sim.core.items import RESULT, Item
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.kit.attacks import open_review, review_attack, set_aside


class AttackRoll(NamedTuple):
    natural: int  # the dice that count
    total: int  # with the bonus, and whatever abilities have added


class AbilityAttack(NamedTuple):
    """What a file says of an ability's roll to hit."""

    name: str
    bonus: int
    roll: str  # one of the system's `attack_rolls`, if it has any
    against: str  # one of its `defences`, likewise
    is_ranged: bool


class Attempt:
    """An attack that is being rolled. Once `seq` is set, it is in the log."""

    def __init__(self, unit: Unit, target: Unit, weapon: WeaponBase, against: int) -> None:
        self.unit = unit
        self.target = target
        self.weapon = weapon
        self.against = against
        self.total = 0  # before `change`
        self.change = 0  # by abilities
        self.natural: int | None = None  # if the rest of the total can be called a bonus
        self.faces: list[int] = []
        self.seq = NO_CAUSE

    def declare(self, battle: Battle, name: str) -> None:
        """Log the attack, unless it is logged, as the cause of what follows."""
        if self.seq == NO_CAUSE:
            self.seq = battle.record("attack", self.unit.index, name, self.target.index, faces=[])
        if battle.log is not None:
            battle.log.rows[self.seq].name = name
        battle.cause = self.seq

    def settle(self, battle: Battle, hits: bool) -> None:
        outcome = "hit" if hits else "miss"
        battle.settle(self.seq, outcome, self.total + self.change, self.against, self.faces)

    def review(self, battle: Battle, roll_again: Callable[[], None]) -> None:
        """Let abilities change the roll. `roll_again` sets a new `total` and `faces`."""
        review = open_review(battle, self.unit, self.target, self.weapon)
        outer = battle.cause
        while review is not None:
            self.declare(battle, self.weapon.name)
            self.change = review_attack(battle, review, self.total - self.against)
            if not review.is_rolled_again:
                self.settle(battle, self.total + self.change >= self.against)
                break
            set_aside(battle, self.unit, self.total, self.faces)
            roll_again()
        battle.cause = outer

    def overrule(self, battle: Battle, hits: bool) -> bool:
        """`review`, of a roll that `hits` by a rule of its own. Return whether it still does."""
        review = open_review(battle, self.unit, self.target, self.weapon)
        if review is None:
            return hits
        gap = abs(self.total - self.against)
        review_attack(battle, review, gap if hits else -max(1, gap))
        if review.is_rolled_again:
            cannot_roll_again()
        return review.margin >= 0

    def items(self, battle: Battle) -> list[Item]:
        """The sources of advantage, and what abilities added."""
        items = [Item("abilities", self.change, RESULT)]
        for stat, measure in ((ADVANTAGE, "advantage"), (DISADVANTAGE, "disadvantage")):
            items += stat.items(battle, self.unit, self.target, 0, measure, self.weapon)
        return items


def cannot_roll_again() -> None:
    raise ValueError("an ability has this attack rolled again, so roll it with `table.roll_to_hit`")


def of_type(weapon: WeaponBase, damage_type: str) -> WeaponBase:
    """A weapon as it is in one attack, which may name its own type of damage."""
    if not damage_type or damage_type == weapon.damage_type:
        return weapon
    twin = WeaponBase(weapon.name, weapon.reach)
    twin.stand_in_for(weapon)
    twin.damage_type = damage_type
    return twin
