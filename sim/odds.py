"""Exact distributions of whole numbers, from which forecasts are worked out."""

from __future__ import annotations

from math import comb
from typing import final


@final
class Distribution:
    """`chances[i]` is the chance of the value `low + i`."""

    def __init__(self, low: int, chances: list[float]) -> None:
        self.low = low
        self.high = low + len(chances) - 1
        self.chances = chances

    def exactly(self, value: int) -> float:
        return self.chances[value - self.low] if self.low <= value <= self.high else 0.0

    def at_least(self, value: int) -> float:
        if value <= self.low:
            return 1.0
        chance = 0.0
        for index in range(value - self.low, len(self.chances)):
            chance += self.chances[index]
        return chance

    def mean(self) -> float:
        total = 0.0
        for index in range(len(self.chances)):
            total += (self.low + index) * self.chances[index]
        return total

    def shifted(self, amount: int) -> Distribution:
        return Distribution(self.low + amount, self.chances)

    def negated(self) -> Distribution:
        return Distribution(-self.high, self.chances[::-1])

    def plus(self, other: Distribution) -> Distribution:
        """The sum of two independent values."""
        chances = [0.0] * (len(self.chances) + len(other.chances) - 1)
        for index in range(len(self.chances)):
            for offset in range(len(other.chances)):
                chances[index + offset] += self.chances[index] * other.chances[offset]
        return Distribution(self.low + other.low, chances)

    def higher_of(self, other: Distribution) -> Distribution:
        """The higher of two independent values."""
        low = max(self.low, other.low)
        chances: list[float] = []
        below = 0.0
        for value in range(low, max(self.high, other.high) + 1):
            at_most = (1.0 - self.at_least(value + 1)) * (1.0 - other.at_least(value + 1))
            chances.append(at_most - below)
            below = at_most
        return Distribution(low, chances)


def certain(value: int) -> Distribution:
    return Distribution(value, [1.0])


def pool(count: int, sides: int, keep: int, highest: bool = True) -> Distribution:
    """The sum of the highest or lowest `keep` of `count` dice."""
    if keep == count:
        total = certain(0)
        for _ in range(count):
            total = total.plus(Distribution(1, [1.0 / sides] * sides))
        return total
    # Hand out the faces from the best down: ways[dice handed a face][sum of those kept].
    ways: list[dict[int, int]] = [{} for _ in range(count + 1)]
    ways[0][0] = 1
    for rank in range(sides):
        face = sides - rank if highest else rank + 1
        after: list[dict[int, int]] = [{} for _ in range(count + 1)]
        for used in range(count + 1):
            for showing in range(count - used + 1):
                gain = face * min(showing, max(0, keep - used))
                orders = comb(count - used, showing)
                sums = after[used + showing]
                for kept, number in ways[used].items():
                    sums[kept + gain] = sums.get(kept + gain, 0) + number * orders
        ways = after
    outcomes: int = sides**count
    return Distribution(
        keep, [ways[count].get(kept, 0) / outcomes for kept in range(keep, keep * sides + 1)]
    )
