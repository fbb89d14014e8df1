"""Naming the sources of a roll's modifiers. Nothing here acts unless the battle `is_itemising`.

What a handler changes among an event's `numbers` is credited to its trait without any of this.
Items stay on their event until `list_items` logs them, so a forecast leaves none behind.
"""

from __future__ import annotations

from typing import Any, Final

from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import DAMAGE_BONUS
from affray.sim.core.events import Event, Stat
from affray.sim.core.items import AGAINST, RESULT, TOTAL, Item, merged, sum_of
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase

UNEXPLAINED: Final = "other"


def add_item(
    battle: Battle, event: Event[Any], source: str, amount: int, measure: str = TOTAL
) -> None:
    """Name a part of one of an event's numbers. The number itself is the caller's to change."""
    if battle.is_itemising:
        event.add_item(Item(source, amount, measure))


def credit(battle: Battle, event: Event[Any], source: str) -> None:
    """Name as one source's all that is not yet named, of what goes into an event's roll."""
    if battle.is_itemising:
        _credit(event, source)


def _credit(event: Event[Any], source: str) -> None:
    for measure, number in event.numbers().items():
        if measure not in (AGAINST, RESULT):
            event.add_item(Item(source, number - sum_of(event.items or [], measure), measure))


def credit_stat(
    battle: Battle,
    event: Event[Any],
    stat: Stat,
    base: int,
    measure: str = TOTAL,
    weapon: WeaponBase | None = None,
) -> None:
    """Name what traits make of `base`, for a `Stat` between an event's actor and its target."""
    if battle.is_itemising:
        for item in stat.items(battle, event.actor, event.target, base, measure, weapon):
            event.add_item(item)


def list_items(battle: Battle, seq: int, event: Event[Any]) -> None:
    """Log an event's items as those of a roll. Any rest of its total is `UNEXPLAINED`."""
    if battle.is_itemising:
        items = event.items or []
        rest = event.numbers().get(TOTAL, 0) - sum_of(items, TOTAL)
        log_items(battle, seq, [*items, Item(UNEXPLAINED, rest)])


def log_items(battle: Battle, seq: int, items: list[Item]) -> None:
    if battle.log is not None and battle.log.items is not None:
        battle.log.items[seq] = merged(items)


def log_more_items(battle: Battle, seq: int, items: list[Item]) -> None:
    if battle.log is not None and battle.log.items is not None:
        log_items(battle, seq, battle.log.items.get(seq, []) + items)


def expect_damage(battle: Battle, target: Unit, rolled: int, items: list[Item]) -> None:
    """Keep items for the damage that is about to be logged, with this target and this total."""
    if battle.log is not None:
        battle.log.expected[target.index] = (rolled, items)


def itemise_damage(
    battle: Battle,
    attacker: Unit,
    target: Unit,
    base: int,
    items: list[Item],
    weapon: WeaponBase | None = None,
) -> None:
    """`expect_damage` of `base`, which `items` explain, with what `DAMAGE_BONUS` makes of that."""
    bonuses = DAMAGE_BONUS.items(battle, attacker, target, base, TOTAL, weapon)
    expect_damage(battle, target, base + sum_of(bonuses, TOTAL), items + bonuses)


def claim_damage_items(battle: Battle, seq: int, target: Unit, rolled: int) -> None:
    if battle.log is not None and target.index in battle.log.expected:
        expected, items = battle.log.expected.pop(target.index)
        if expected == rolled:
            log_items(battle, seq, items)
