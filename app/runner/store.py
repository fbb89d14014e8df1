"""Getting shards into a folder: playing those that it lacks, and reading back those that it has."""

from __future__ import annotations

import json
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import tee

from affray.results.folder import DATASETS, DECISIONS, RunFolder, part_name
from affray.results.tables import restore
from affray.runner.executors.dispatch import Dispatcher
from affray.runner.lineup import Lineup
from affray.runner.shards import FIRED, PlayedShard, Shard, summed_up
from affray.sim.play.batch import Batch
from affray.sim.spec.errors import InputError


class ShardStore:
    def __init__(self, folder: RunFolder, dispatcher: Dispatcher) -> None:
        self.folder = folder
        self.dispatcher = dispatcher
        self.stored: dict[tuple[int, int], int] = {}  # battles, by variant and first battle
        for part in folder.parts("battles"):
            try:
                self.stored[part] = (
                    1 + folder.read_shard("battles", *part, ["battle"])[0][-1].as_py() - part[1]
                )
            except InputError:
                continue

    def remove_partial(self) -> None:
        """Remove what a killed run left of a shard that it did not finish."""
        for dataset in (*DATASETS, DECISIONS):
            for part in set(self.folder.parts(dataset)) - self.stored.keys():
                self.folder.storage.delete(part_name(dataset, *part))

    def spans(self, variant: int, first: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
        """Each shard's first battle and count: of those that are stored, and to fill the gaps."""
        starts = sorted(start for its, start in self.stored if its == variant and start > first)
        while first < stop:
            limit = min(stop, next((start for start in starts if start > first), stop))
            count = min(self.stored.get((variant, first), size), limit - first)
            yield first, count
            first += count

    def gather(
        self, work: Iterable[Shard], cast_of: Callable[[int], Lineup]
    ) -> Generator[PlayedShard, None, None]:
        """In any order. Those that were played are still to be kept."""
        damaged: deque[Shard] = deque()
        to_read, to_play = tee(work)
        unread = len(self.stored)
        for shard in to_read if unread else ():
            if self._has(shard):
                try:
                    yield self._read_back(shard, cast_of(shard.variant))
                except InputError:
                    damaged.append(shard)
            unread -= (shard.variant, shard.first) in self.stored
            if unread == 0:
                break
        del to_read  # or it would hold on to every shard
        for missing in (damaged, (shard for shard in to_play if not self._has(shard))):
            with closing(self.dispatcher.play(missing)) as finished:
                yield from finished

    def _has(self, shard: Shard) -> bool:
        return self.stored.get((shard.variant, shard.first)) == shard.count

    def _read_back(self, shard: Shard, lineup: Lineup) -> PlayedShard:
        part = shard.variant, shard.first
        battles, units = (self.folder.read_shard(name, *part) for name in ("battles", "units"))
        for dataset in ["events"] * (shard.first < shard.logged_below) + [
            DECISIONS
        ] * shard.keeps_decisions:
            self.folder.read_shard(dataset, *part, ["battle"])  # to see that it is sound
        encounters = lineup.scenario.encounters
        day = [
            Batch(each, [], shard.seed, encounter_index)
            for encounter_index, each in enumerate(encounters)
        ]
        for batch in day:
            restore(batch, battles, units)
        lines = json.loads((battles.schema.metadata or {}).get(FIRED.encode(), "[]"))
        return summed_up(shard, day, {}, Counter({(name, at): times for name, at, times in lines}))

    @contextmanager
    def keeping(self, played: PlayedShard) -> Iterator[None]:
        """Write a shard. Ctrl-C waits for the block, so that what is counted is what is kept."""
        with _interrupts_deferred():
            part = played.variant, played.first
            if played.files and part in self.stored:
                self.folder.storage.delete(part_name("battles", *part))
            if played.files:
                self.folder.write_shard(*part, played.files)
            yield


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    is_ours = threading.current_thread() is threading.main_thread()
    if not (is_ours and callable(signal.getsignal(signal.SIGINT))):
        yield
        return
    caught: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if caught:
        signal.raise_signal(signal.SIGINT)
