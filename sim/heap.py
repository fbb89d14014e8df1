"""A heap of unboxed whole numbers: heapq spends most of a path search on boxing them."""

from __future__ import annotations

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64


@final
class Heap:
    def __init__(self) -> None:
        self._entries = vec[i64]()
        self.size: i64 = 0

    def clear(self) -> None:
        self.size = 0

    def push(self, entry: i64) -> None:
        if self.size == len(self._entries):
            self._entries = append(self._entries, entry)
        entries = self._entries
        place = self.size
        self.size += 1
        while place > 0 and entries[(place - 1) >> 1] > entry:
            entries[place] = entries[(place - 1) >> 1]
            place = (place - 1) >> 1
        entries[place] = entry

    def pop(self) -> i64:
        """The least."""
        entries = self._entries
        least = entries[0]
        self.size -= 1
        last = entries[self.size]
        place: i64 = 0
        while 2 * place + 1 < self.size:
            child = 2 * place + 1
            if child + 1 < self.size and entries[child + 1] < entries[child]:
                child += 1
            if entries[child] >= last:
                break
            entries[place] = entries[child]
            place = child
        entries[place] = last
        return least
