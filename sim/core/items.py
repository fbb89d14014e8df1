"""Items: what each source adds to a roll. They are kept only in a battle that is being retold."""

from __future__ import annotations

from typing import Final, final

# Measures: what an item changes. A system may have more, which are named as a replay words them.
TOTAL: Final = "total"
RESULT: Final = "result"  # the total too, but once the dice are down
AGAINST: Final = "against"
TAKEN: Final = "taken"  # the damage that is suffered, rather than rolled
DICE: Final = "dice"
EDGE: Final = "edge"
POOL: Final = "pool"  # the dice that may be rolled


@final
class Item:
    def __init__(self, source: str, amount: int, measure: str = TOTAL) -> None:
        self.source = source
        self.amount = amount
        self.measure = measure


def sum_of(items: list[Item], measure: str) -> int:
    return sum([item.amount for item in items if item.measure == measure])


def merged(items: list[Item]) -> list[Item]:
    """One item for each source and measure, and none that comes to nothing."""
    sums: dict[tuple[str, str], int] = {}
    for item in items:
        sums[item.source, item.measure] = sums.get((item.source, item.measure), 0) + item.amount
    return [Item(key[0], amount, key[1]) for key, amount in sums.items() if amount != 0]
