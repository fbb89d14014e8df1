"""Splitting a run into shards, and playing one."""

from __future__ import annotations

import json
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from affray.agents.builtin.basic import Basic
from affray.agents.scripted.agent import Scripted
from affray.results.figures import Figures, measure
from affray.results.folder import DECISIONS, encode
from affray.results.statistics import Tally
from affray.results.tables import tables
from affray.runner.decision_log import decisions_table, record_decisions
from affray.runner.lineup import Lineup, recast
from affray.sim.play.batch import Batch, play_days
from affray.sim.spec.errors import AgentError

MOST_BATTLES_A_SHARD = 1000
MOST_UNITS_A_SHARD = 10_000
# Slower play gets smaller shards, so that a short run still uses every core.
_SLOWER_WITH_THOUGHT = 4
_SLOWER_WITH_SEARCH = 200
_LARGER_WITH_DECISIONS = 50
_CASTS_KEPT = 8
FIRED = "affray.lines_fired"

_worker = threading.local()


@dataclass(frozen=True)
class Shard:
    """Workers get the scenario as text, because compiled objects cannot be pickled."""

    scenario: str
    objects: bytes
    seed: int
    first: int
    count: int
    logged_below: int = 0
    variant: int = 0  # in a study
    keeps_decisions: bool = False


@dataclass(frozen=True)
class PlayedShard:
    first: int
    variant: int
    files: dict[str, bytes]  # Parquet, by dataset; none if it is already stored
    tallies: list[Tally]  # by encounter
    figures: Figures
    fired: Counter[tuple[str, int]]  # how often each line of each tactics chose


def shard_size(lineup: Lineup, keeps_decisions: bool = False) -> int:
    """It depends on the cast alone, so that the files are the same for any number of jobs."""
    factory = lineup.factories()[0]
    agents = [factory.agent(name) for name in lineup.playing()]
    size = min(MOST_BATTLES_A_SHARD, MOST_UNITS_A_SHARD // lineup.units_a_battle())
    if any(agent.forks for agent in agents):
        return max(1, size // _SLOWER_WITH_SEARCH)
    if keeps_decisions:
        return max(1, size // _LARGER_WITH_DECISIONS)
    are_quick = all(isinstance(agent, Basic) for agent in agents)
    return max(1, size if are_quick else size // _SLOWER_WITH_THOUGHT)


def split(
    lineup: Lineup, seed: int, battles: int, logged_below: int, keeps_decisions: bool = False
) -> Iterator[Shard]:
    scenario = json.dumps(lineup.document)
    size = shard_size(lineup, keeps_decisions)
    for first in range(0, battles, size):
        count = min(size, battles - first)
        yield Shard(
            scenario,
            lineup.objects,
            seed,
            first,
            count,
            logged_below,
            keeps_decisions=keeps_decisions,
        )


def play(shard: Shard, lineup: Lineup) -> PlayedShard:
    factories = lineup.factories()
    day = lineup.day(shard.seed, factories)
    transcripts = [record_decisions(batch) for batch in day] if shard.keeps_decisions else []
    try:
        play_days(day, shard.first, shard.count, shard.logged_below)
    except AgentError as error:
        error.variant = shard.variant
        raise
    rows = tables(day, shard.variant)
    if transcripts:
        rows[DECISIONS] = decisions_table(day, transcripts, shard.variant)
    fired: Counter[tuple[str, int]] = Counter()
    for factory in factories:
        for name, agent in factory.agents.items():
            for number, line in enumerate(agent.lines if isinstance(agent, Scripted) else ()):
                fired.update({(name, number): line.fired})
    # The rows tell all else that a summary needs, so this is all that resuming would lack.
    notes = {FIRED: json.dumps([[*line, times] for line, times in fired.items()])} if fired else {}
    files = {
        name: encode(table, notes if name == "battles" else None) for name, table in rows.items()
    }
    return summed_up(shard, day, files, fired)


def summed_up(
    shard: Shard, day: list[Batch], files: dict[str, bytes], fired: Counter[tuple[str, int]]
) -> PlayedShard:
    tallies = [Tally.of(batch) for batch in day]
    figures = measure(day, shard.first, shard.count)
    return PlayedShard(shard.first, shard.variant, files, tallies, figures, fired)


def play_in_worker(shard: Shard) -> PlayedShard:
    return play(shard, worker_lineup(shard.scenario, shard.objects))


def worker_lineup(scenario: str, objects: bytes) -> Lineup:
    # Each thread keeps its own encounters, whose routers have scratch space.
    if not hasattr(_worker, "load_lineup"):
        _worker.load_lineup = cast_reader()
    lineup: Lineup = _worker.load_lineup(scenario, objects)
    return lineup


def cast_reader() -> Callable[[str, bytes], Lineup]:
    return lru_cache(_CASTS_KEPT)(lambda scenario, objects: recast(json.loads(scenario), objects))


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
