"""Splitting a run into shards, and playing them here or on an executor."""

from __future__ import annotations

import json
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from affray.agents.basic import Basic
from affray.agents.scripted import Scripted
from affray.casting import Cast, recast
from affray.decision_log import decisions_table, transcribe
from affray.results.figures import Figures, measure
from affray.results.folder import DECISIONS, encode
from affray.results.statistics import Tally
from affray.results.tables import tables
from affray.sim.batch import play_days
from affray.sim.errors import AgentError

MOST_BATTLES_A_SHARD = 1000
MOST_UNITS_A_SHARD = 10_000
# Slower play gets smaller shards, so that a short run still uses every core.
_SLOWER_WITH_THOUGHT = 4
_SLOWER_WITH_SEARCH = 200
_LARGER_WITH_DECISIONS = 50
_CASTS_KEPT = 8

_worker = threading.local()
A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class Shard:
    """Workers get the scenario as text, because compiled objects cannot be pickled."""

    scenario: str
    objects: bytes
    seed: int
    first: int
    count: int
    logged_below: int = 0
    keeps_rows: bool = True
    variant: int = 0  # in a study, or the match in a tournament
    keeps_decisions: bool = False


@dataclass(frozen=True)
class PlayedShard:
    first: int
    variant: int
    files: dict[str, bytes]  # Parquet, by dataset
    tallies: list[Tally]  # by encounter
    figures: Figures
    fired: Counter[tuple[str, int]]  # how often each line of each tactics chose


def shard_size(players: Cast, keeps_decisions: bool = False) -> int:
    """It depends on the cast alone, so that the files are the same for any number of jobs."""
    troupe = players.troupes()[0]
    agents = [troupe.agent(name) for name in players.playing()]
    size = min(MOST_BATTLES_A_SHARD, MOST_UNITS_A_SHARD // players.units_a_battle())
    if any(agent.forks for agent in agents):
        return max(1, size // _SLOWER_WITH_SEARCH)
    if keeps_decisions:
        return max(1, size // _LARGER_WITH_DECISIONS)
    are_quick = all(isinstance(agent, Basic) for agent in agents)
    return max(1, size if are_quick else size // _SLOWER_WITH_THOUGHT)


def split(
    players: Cast, seed: int, battles: int, logged_below: int, keeps_decisions: bool = False
) -> Iterator[Shard]:
    scenario = json.dumps(players.document)
    size = shard_size(players, keeps_decisions)
    for first in range(0, battles, size):
        count = min(size, battles - first)
        yield Shard(
            scenario,
            players.objects,
            seed,
            first,
            count,
            logged_below,
            keeps_decisions=keeps_decisions,
        )


def play(shard: Shard, players: Cast) -> PlayedShard:
    troupes = players.troupes()
    day = players.day(shard.seed, troupes)
    transcripts = [transcribe(batch) for batch in day] if shard.keeps_decisions else []
    try:
        play_days(day, shard.first, shard.count, shard.logged_below)
    except AgentError as error:
        error.variant = shard.variant
        raise
    rows = tables(day, shard.variant) if shard.keeps_rows else {}
    if transcripts:
        rows[DECISIONS] = decisions_table(day, transcripts, shard.variant)
    fired: Counter[tuple[str, int]] = Counter()
    for troupe in troupes:
        for name, agent in troupe.agents.items():
            for number, line in enumerate(agent.lines if isinstance(agent, Scripted) else ()):
                fired.update({(name, number): line.fired})
    files = {dataset: encode(table) for dataset, table in rows.items()}
    tallies = [Tally.of(batch) for batch in day]
    figures = measure(day, shard.first, shard.count)
    return PlayedShard(shard.first, shard.variant, files, tallies, figures, fired)


def play_in_worker(shard: Shard) -> PlayedShard:
    return play(shard, worker_cast(shard.scenario, shard.objects))


def worker_cast(scenario: str, objects: bytes) -> Cast:
    # Each thread keeps its own encounters, whose routers have scratch space.
    if not hasattr(_worker, "cast"):
        _worker.cast = lru_cache(_CASTS_KEPT)(_read_cast)
    players: Cast = _worker.cast(scenario, objects)
    return players


def _read_cast(scenario: str, objects: bytes) -> Cast:
    return recast(json.loads(scenario), objects)


def _play_on(executor: Executor, shards: Iterable[Shard], jobs: int) -> Iterator[PlayedShard]:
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


class Crew:
    """Plays shards: on the caller's executor, on processes of its own, or with one job here."""

    def __init__(self, jobs: int, executor: Executor | None) -> None:
        self.jobs = jobs
        self.executor = executor
        self._own: Executor | None = None
        self._cast = lru_cache(_CASTS_KEPT)(_read_cast)

    def __enter__(self) -> Crew:
        if self.executor is None and self.jobs > 1:
            self._own = ProcessPoolExecutor(self.jobs, initializer=_leave_interrupts_to_parent)
        return self

    def __exit__(self, *_: object) -> None:
        if self._own is not None:
            self._own.shutdown(cancel_futures=True)

    def play(self, shards: Iterable[Shard]) -> Generator[PlayedShard, None, None]:
        executor = self.executor or self._own
        if executor is not None:
            yield from _play_on(executor, shards, self.jobs)
            return
        for shard in shards:
            yield play(shard, self._cast(shard.scenario, shard.objects))

    def start(self, task: Callable[[A], B], jobs: Iterable[A]) -> Callable[[], list[B]]:
        """Any other work. What it returns waits for the results, in order."""
        executor = self.executor or self._own
        if executor is None:
            return lambda: [task(job) for job in jobs]
        futures = [executor.submit(task, job) for job in jobs]
        return lambda: [future.result() for future in futures]


def in_order(played: Iterable[PlayedShard]) -> Iterator[PlayedShard]:
    """The shards of one run, by their first battle."""
    early: dict[int, PlayedShard] = {}
    due = 0
    for shard in played:
        early[shard.first] = shard
        while due in early:
            shard = early.pop(due)
            due += shard.tallies[0].battles
            yield shard


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
