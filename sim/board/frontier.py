"""A path search's queue, of unboxed whole numbers: heapq spends most of a search on boxing."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

CELL_BITS: Final = 20  # an entry is a cost, and below that a position


@final
class Frontier:
    """A priority queue. Most entries come in order, and wait in a line instead of the heap."""

    def __init__(self) -> None:
        self._heap = vec[i64]()
        self._heaped: i64 = 0
        self._line = vec[i64]()
        self._head: i64 = 0
        self._tail: i64 = 0

    def clear(self) -> None:
        self._heaped = self._head = self._tail = 0

    def is_empty(self) -> bool:
        return self._heaped == 0 and self._head == self._tail

    def push(self, entry: i64) -> None:
        cost = entry >> CELL_BITS
        if self._head == self._tail or cost >= self._line[self._tail - 1] >> CELL_BITS:
            if self._tail == len(self._line):
                self._line = append(self._line, entry)
            self._line[self._tail] = entry
            self._tail += 1
        elif self._head > 0 and cost <= self._line[self._head] >> CELL_BITS:
            self._head -= 1
            self._line[self._head] = entry
        else:
            self._push_on_heap(entry)

    def pop(self) -> i64:
        if self._heaped > 0 and (
            self._head == self._tail or self._heap[0] < self._line[self._head]
        ):
            return self._pop_from_heap()
        self._head += 1
        return self._line[self._head - 1]

    def _push_on_heap(self, entry: i64) -> None:
        if self._heaped == len(self._heap):
            self._heap = append(self._heap, entry)
        entries = self._heap
        place = self._heaped
        self._heaped += 1
        while place > 0 and entries[(place - 1) >> 1] > entry:
            entries[place] = entries[(place - 1) >> 1]
            place = (place - 1) >> 1
        entries[place] = entry

    def _pop_from_heap(self) -> i64:
        entries = self._heap
        least = entries[0]
        size = self._heaped = self._heaped - 1
        last = entries[size]
        place: i64 = 0
        while 2 * place + 1 < size:
            child = 2 * place + 1
            if child + 1 < size and entries[child + 1] < entries[child]:
                child += 1
            if entries[child] >= last:
                break
            entries[place] = entries[child]
            place = child
        entries[place] = last
        return least
