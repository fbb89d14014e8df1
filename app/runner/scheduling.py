"""Scheduling: cutting battles into shards, and getting each from the store or from a worker."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import tee
from math import ceil

from affray.runner.executors.dispatch import Dispatcher
from affray.runner.plan import VariantPlan
from affray.runner.shards import PlayedShard, Shard
from affray.runner.store import ShardStore
from affray.sim.spec.errors import InputError

_SMALLEST_SHARD = 10
_SHARDS_A_STEP = 4


def cut_run(variant: VariantPlan, first: int, stop: int, _: ShardStore) -> Iterator[Shard]:
    """Shards of full size, so that an extended run has the same files as an unbroken one."""
    for start in range(first, stop, variant.shard_size):
        yield variant.shard(start, min(variant.shard_size, stop - start))


def cut_step(variant: VariantPlan, first: int, stop: int, store: ShardStore) -> Iterator[Shard]:
    """One step of a study: the stored shards, and between them small ones to keep cores busy."""
    size = min(variant.shard_size, max(_SMALLEST_SHARD, ceil((stop - first) / _SHARDS_A_STEP)))
    starts = sorted(start for number, start in store.stored if number == variant.number)
    while first < stop:
        limit = min(stop, next((start for start in starts if start > first), stop))
        count = min(store.stored.get((variant.number, first), size), limit - first)
        yield variant.shard(first, count)
        first += count


def gather(
    work: Iterable[Shard],
    variants: Sequence[VariantPlan],
    store: ShardStore,
    dispatcher: Dispatcher,
) -> Generator[PlayedShard, None, None]:
    """Read back the shards that are stored, then play the rest, which arrive in any order."""
    damaged: list[Shard] = []
    to_read, to_play = tee(work)
    unread = len(store.stored)
    for shard in to_read if unread else ():
        if store.has(shard):
            try:
                yield store.read(shard, variants[shard.variant].lineup)
            except InputError:
                damaged.append(shard)
        unread -= (shard.variant, shard.first) in store.stored
        if unread == 0:
            break
    del to_read  # or it would hold on to every shard
    for missing in (damaged, (shard for shard in to_play if not store.has(shard))):
        with closing(dispatcher.play(missing)) as finished:
            yield from finished


def in_order(played: Iterable[PlayedShard]) -> Iterator[PlayedShard]:
    """The shards of one variant, by their first battle."""
    early: dict[int, PlayedShard] = {}
    due = 0
    for shard in played:
        early[shard.first] = shard
        while due in early:
            shard = early.pop(due)
            due += shard.battles
            yield shard
