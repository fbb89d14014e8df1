"""What is due to happen, in order. Entries are data, so that a battle can be cloned."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

# The battle plays these kinds of entry itself. A rule system numbers its own from FIRST_OF_RULES.
OPENING: Final = 0
ROUND: Final = 1
EXPIRY: Final = 2  # of the effect, or with no unit the zone, whose serial is its amount
FIRST_OF_RULES: Final = 3

BEFORE_ALL: Final = -(2**60)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Entry:
    """Something due in `round` at `tick`. Lower ticks go first, then the earlier scheduled."""

    def __init__(self, round: int, tick: int, kind: int, unit: int = -1, amount: int = 0) -> None:
        self.round = round
        self.tick = tick
        self.kind = kind
        self.unit = unit
        self.amount = amount


@final
@mypyc_attr(acyclic=True)
class Agenda:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries  # the next one due is last

    def schedule(self, entry: Entry) -> None:
        low = 0
        high = len(self.entries)
        while low < high:
            middle = (low + high) >> 1
            other = self.entries[middle]
            if other.round > entry.round or (
                other.round == entry.round and other.tick > entry.tick
            ):
                low = middle + 1
            else:
                high = middle
        self.entries.insert(low, entry)

    def pop(self) -> Entry:
        return self.entries.pop()

    def clone(self) -> Agenda:
        return Agenda(self.entries.copy())
