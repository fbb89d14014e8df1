"""`affray.run`: many battles of one scenario, into a run folder."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property
from typing import Any

import pyarrow as pa
from rich.console import RenderableType

from affray.api.features import FEATURES
from affray.api.folder_result import BattleResult
from affray.results.display import in_plain_text
from affray.results.folder import DECISIONS, RunFolder
from affray.results.summary import summary_view
from affray.runner import shards
from affray.runner.command_line import CommandLine
from affray.runner.lineup import AgentSource, load_lineup
from affray.runner.manifest import Record, begin, stamp, warn
from affray.runner.options import LOGS, StoppingRule, check_log, progress_bar
from affray.runner.resume import SAME_BATTLES, check_unchanged
from affray.runner.session import RunOptions, check_reach
from affray.runner.store import ShardStore
from affray.scenarios.loading import ScenarioSource
from affray.sim.spec.errors import AgentError, InputError, Interrupted

USUAL_BATTLES = 10_000
SAMPLED_BATTLES = 100


class Run(BattleResult):
    """A finished run, opened from its folder."""

    @cached_property
    def decisions(self) -> pa.Table:
        if self._folder.read_manifest()["log"] != DECISIONS:
            raise InputError(f"{self.folder}: this run kept no decisions; add --log decisions")
        return self._folder.read(DECISIONS)

    def __rich__(self) -> RenderableType:
        return summary_view(self.summary)


def run(
    scenario: ScenarioSource,
    battles: int | None = None,
    *,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
    log: str = "summary",
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Run:
    """Play `battles` battles (10,000) of a scenario: a path, a bundled name or a mapping.

    With a `precision`, it stops once each side's interval is within so many percentage points.
    Without a `seed`, one is drawn and reported. `overrides` maps dotted paths to values, and
    `agents` maps `SIDE` or `SIDE.UNIT` to an agent: a name, or an object of your own. Shards go to
    `executor`, a Dask `scheduler`, or else `jobs` processes (one for each core by default).
    `resume` finishes or extends the run in `out`. Bad input raises `InputError` before anything is
    written.
    """
    logged = check_log(log, SAMPLED_BATTLES, (*LOGS, DECISIONS))
    lineup = load_lineup(scenario, overrides, agents)
    where = (out, overwrite, resume, executor, scheduler, progress)
    options = RunOptions("run", lineup.scenario.name, seed, jobs, *where)
    extent = options.extent(battles, precision, USUAL_BATTLES)
    record = Record(lineup, options.seed, logged)
    warn(lineup.warnings())
    flags = {"seed": options.seed, "overrides": overrides, "agents": agents, "log": log}
    call = CommandLine("run", scenario, **extent.flags(), **flags)
    asked: dict[str, Any] = {"log": log, "extent": extent._asdict()}
    asked |= {"features": FEATURES._asdict()} if log == DECISIONS else {}
    size = shards.shard_size(lineup, log == DECISIONS)
    with options.open(asked, -(-extent.most // size)) as (store, earlier):
        folder = store.folder
        if earlier is not None:
            check_unchanged(folder, earlier, record.manifest(extent.most), SAME_BATTLES)
            check_reach(store, extent.most)
            # Another version may have cut its shards elsewhere, and none may overlap.
            store.stored = {part: n for part, n in store.stored.items() if part[1] % size == 0}
        unfinished = stamp("run", False) | {"command": call.line(folder)} | asked
        unfinished |= record.manifest(extent.most)
        begin(store, unfinished, call)
        record.keep_policies(folder)
        try:
            _play(record, extent, store, log == DECISIONS, progress)
        except AgentError as error:
            folder.write_manifest(unfinished | {"failed_battle": error.battle})
            raise record.with_advice(error, folder) from error
        except KeyboardInterrupt:
            raise _interruption(record, folder, unfinished) from None
        shortfall = extent.shortfall(record.totals.wins().values())
        warn(record.idle_lines() + shortfall)
        summary = record.summary()
        summary["warnings"] += shortfall
        finished = record.manifest(record.totals.battles) | {"complete": True, "summary": summary}
        folder.write_manifest(unfinished | finished)
    return Run(folder.location)


def _play(
    record: Record, extent: StoppingRule, store: ShardStore, keeps_decisions: bool, progress: bool
) -> None:
    work = shards.split(record.lineup, record.seed, extent.most, record.logged, keeps_decisions)
    with (
        progress_bar(extent.most, progress) as bar,
        closing(store.gather(work, lambda _: record.lineup)) as finished,
    ):
        # In order, so that where it stops cannot depend on which worker was quicker.
        for played in finished if extent.precision is None else shards.in_order(finished):
            with store.keeping(played):
                record.add(played)
            bar.total = extent.needed(record.totals.battles, record.totals.wins().values())
            bar.update(played.tallies[0].battles)
            if bar.total == record.totals.battles:
                break
    record.keep_highlights(store)


def _interruption(record: Record, folder: RunFolder, unfinished: dict[str, Any]) -> Interrupted:
    if record.totals.battles == 0:
        return Interrupted({"complete": False, "battles": 0, "folder": str(folder)}, "")
    # While stored shards are still being read back, it would tell of fewer than the folder has.
    if len(folder.parts("battles")) == record.shards:
        highlights = record.highlights.choose()
        folder.write_manifest(unfinished | {"highlights": highlights, "summary": record.summary()})
    summary = record.summary() | {"complete": False, "folder": str(folder)}
    return Interrupted(summary, in_plain_text(summary_view(summary)))
