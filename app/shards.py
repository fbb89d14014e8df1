"""Splitting a run into shards, and playing them here or on an executor."""

from __future__ import annotations

import json
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice

from affray.casting import Cast, cast
from affray.results.folder import encode
from affray.results.statistics import Tally
from affray.results.tables import tables
from affray.sim.batch import play_days

MOST_BATTLES_A_SHARD = 1000
MOST_UNITS_A_SHARD = 10_000

_worker = threading.local()


@dataclass(frozen=True)
class Shard:
    """Workers get the scenario as text, because compiled objects cannot be pickled."""

    scenario: str
    seed: int
    first: int
    count: int
    logged_below: int


@dataclass(frozen=True)
class PlayedShard:
    first: int
    files: dict[str, bytes]  # Parquet, by dataset
    tallies: list[Tally]  # by encounter


def shard_size(units: int) -> int:
    """It depends on the scenario alone, so that the files are the same for any number of jobs."""
    return max(1, min(MOST_BATTLES_A_SHARD, MOST_UNITS_A_SHARD // units))


def split(players: Cast, seed: int, battles: int, logged_below: int) -> Iterator[Shard]:
    scenario = json.dumps(players.resolved())
    size = shard_size(players.units_a_battle())
    for first in range(0, battles, size):
        yield Shard(scenario, seed, first, min(size, battles - first), logged_below)


def play(shard: Shard, players: Cast) -> PlayedShard:
    day = players.day(shard.seed)
    play_days(day, shard.first, shard.count, shard.logged_below)
    files = {dataset: encode(table) for dataset, table in tables(day).items()}
    return PlayedShard(shard.first, files, [Tally.of(batch) for batch in day])


def play_in_worker(shard: Shard) -> PlayedShard:
    # Each thread keeps its own encounter, whose router has scratch space.
    if getattr(_worker, "scenario", None) != shard.scenario:
        _worker.players = cast(json.loads(shard.scenario))
        _worker.scenario = shard.scenario
    return play(shard, _worker.players)


def play_on(executor: Executor, shards: Iterable[Shard], jobs: int) -> Iterator[PlayedShard]:
    """As they finish. Only a few are handed out at a time, so memory does not grow with the run."""
    waiting = iter(shards)
    running: set[Future[PlayedShard]] = set()
    try:
        while True:
            for shard in islice(waiting, 2 * jobs - len(running)):
                running.add(executor.submit(play_in_worker, shard))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield future.result()
    finally:
        for future in running:
            future.cancel()


def play_in_processes(shards: Iterable[Shard], jobs: int) -> Iterator[PlayedShard]:
    with ProcessPoolExecutor(jobs, initializer=_leave_interrupts_to_parent) as pool:
        yield from play_on(pool, shards, jobs)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
