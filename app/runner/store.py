"""Storing: the shards in a run folder, written whole and read back."""

from __future__ import annotations

import json
from collections import Counter
from contextlib import suppress

from affray.results.folder import DATASETS, DECISIONS, RunFolder, part_name
from affray.results.tables import restore
from affray.runner.lineup import Lineup
from affray.runner.shards import FIRED, PlayedShard, Shard
from affray.sim.play.batch import Batch
from affray.sim.spec.errors import InputError


class ShardStore:
    """A folder's shards. `stored` lists those that were there when the folder was opened."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.stored: dict[tuple[int, int], int] = {}  # battles, by variant and first battle
        for variant, first in folder.parts("battles"):
            with suppress(InputError):
                last = folder.read_shard("battles", variant, first, ["battle"])[0][-1].as_py()
                self.stored[variant, first] = 1 + last - first

    def has(self, shard: Shard) -> bool:
        return self.stored.get((shard.variant, shard.first)) == shard.count

    def forget_unaligned(self, size: int) -> None:
        """Another version may have cut a run's shards elsewhere, and none may overlap."""
        self.stored = {part: count for part, count in self.stored.items() if part[1] % size == 0}

    def remove_partial(self) -> None:
        """Remove what a killed run left of a shard that it did not finish."""
        for dataset in (*DATASETS, DECISIONS):
            for part in set(self.folder.parts(dataset)) - self.stored.keys():
                self.folder.storage.delete(part_name(dataset, *part))

    def read(self, shard: Shard, lineup: Lineup) -> PlayedShard:
        """A stored shard, as if it had just been played. A damaged one raises an InputError."""
        part = shard.variant, shard.first
        battles, units = (self.folder.read_shard(name, *part) for name in ("battles", "units"))
        others = {"events": shard.first < shard.logged_below, DECISIONS: shard.keeps_decisions}
        for dataset in filter(others.get, others):
            self.folder.read_shard(dataset, *part, ["battle"])  # to see that it is sound
        encounters = lineup.scenario.encounters
        day = [Batch(each, [], shard.seed, index) for index, each in enumerate(encounters)]
        for batch in day:
            restore(batch, battles, units)
        lines = json.loads((battles.schema.metadata or {}).get(FIRED.encode(), "[]"))
        return PlayedShard.of(shard, day, {}, Counter({(name, at): n for name, at, n in lines}))

    def write(self, played: PlayedShard) -> None:
        if not played.files:  # it was read back
            return
        part = played.variant, played.first
        if part in self.stored:
            self.folder.storage.delete(part_name("battles", *part))
        self.folder.write_shard(*part, played.files)
