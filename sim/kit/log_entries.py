"""The log entries that every system writes, with the totals that go with them."""

from __future__ import annotations

from affray.sim.core.battle import Battle
from affray.sim.core.log import NO_NUMBER
from affray.sim.core.options import Option
from affray.sim.core.units import NOBODY, Unit
from affray.sim.kit.itemising import (
    claim_damage_items,
)


def record_attack(battle: Battle, attacker: Unit, weapon: str, target: Unit, note: str = "") -> int:
    """Log an attack before its roll, as the cause of what follows. `settle_attack` completes it."""
    attacker.attacks += 1
    if battle.log is not None:  # even a call that logs nothing is slow, with so many arguments
        battle.cause = battle.record("attack", attacker.index, weapon, target.index, note)
    return battle.cause


def settle_attack(
    battle: Battle, seq: int, unit: Unit, is_hit: bool, total: int, against: int, faces: list[int]
) -> None:
    unit.hits += 1 if is_hit else 0
    battle.settle(seq, "hit" if is_hit else "miss", total, against, faces)


def record_damage(
    battle: Battle,
    source: Unit,
    target: Unit,
    damage_type: str,
    rolled: int,
    amount: int,
    faces: list[int] | None = None,
    note: str = "",
) -> int:
    """Log damage as the cause of what follows, and return the earlier cause, to be put back."""
    outer = battle.cause
    dealer = battle.count_damage(source, target, amount)
    if battle.log is None:
        return outer
    battle.cause = battle.record(
        "damage", dealer, damage_type, target.index, note, total=rolled, amount=amount, faces=faces
    )
    if battle.is_itemising:
        claim_damage_items(battle, battle.cause, target, rolled)
    return outer


def record_check(
    battle: Battle,
    roller: Unit,
    name: str,
    is_passed: bool,
    total: int,
    against: int,
    faces: list[int] | None = None,
    note: str = "",
) -> int:
    """Log a roll. One that is against `NO_NUMBER` neither succeeds nor fails."""
    outcome = "" if against == NO_NUMBER else "success" if is_passed else "failure"
    return battle.record(
        "roll", roller.index, name, NOBODY, note, outcome, total, against, faces=faces
    )


def lapse(battle: Battle, unit: Unit, option: Option, reason: str) -> bool:
    """Log that an action came to nothing, and return False for `perform` to return."""
    battle.record("lapse", unit.index, option.action.name, option.target, reason)
    return False
