"""`affray.run`: many battles of one scenario, into a run folder."""

from __future__ import annotations

import os
import shlex
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from functools import cached_property
from operator import add
from pathlib import Path
from typing import Any

import pyarrow as pa
from rich.console import RenderableType

from affray import __version__, shards
from affray.arguments import check_counts, progress_bar
from affray.casting import AgentSource, Cast, cast
from affray.results.display import Shown, summary_view
from affray.results.folder import RunFolder
from affray.results.statistics import Tally, summarise
from affray.scenarios.loading import ScenarioSource
from affray.sim.batch import engine
from affray.sim.errors import AgentError, InputError, ScenarioWarning
from affray.sim.schema import suggest

LOGS = ("summary", "events")
SAMPLED_BATTLES = 100


class Run(Shown):
    """A finished run, opened from its folder. The tables are read when first asked for."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self._store = RunFolder(self.folder.absolute())
        manifest = self._store.read_manifest()
        if not manifest.get("complete"):
            raise InputError(
                f"{folder}: this run was not finished, so it has no summary; repeat it"
            )
        self.summary: dict[str, Any] = {**manifest["summary"], "folder": str(self.folder)}

    @cached_property
    def battles(self) -> pa.Table:
        return self._store.read("battles")

    @cached_property
    def units(self) -> pa.Table:
        return self._store.read("units")

    @cached_property
    def events(self) -> pa.Table:
        return self._store.read("events")

    def __rich__(self) -> RenderableType:
        return summary_view(self.summary)

    def __fspath__(self) -> str:
        return str(self._store.path)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"


def run(
    scenario: ScenarioSource,
    battles: int = 10_000,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
    log: str = "summary",
    executor: Executor | None = None,
    progress: bool = False,
) -> Run:
    """Play `battles` battles of a scenario: a path, a bundled name or a mapping.

    Without a `seed`, one is drawn and reported. `overrides` maps dotted paths to values, and
    `agents` maps `SIDE` or `SIDE.UNIT` to an agent: a name, or an object of your own. Shards go to
    `executor`, or else to `jobs` processes (one for each core by default). Bad input raises
    `InputError` before anything is written.
    """
    battles, seed, jobs = check_counts(battles, seed, jobs)
    if log not in LOGS:
        raise InputError(f"--log: unknown level {log!r}; {suggest(log, LOGS)}")
    players = cast(scenario, overrides, agents)
    for warning in players.warnings():
        warnings.warn(warning, ScenarioWarning, stacklevel=2)
    logged = battles if log == "events" else min(battles, SAMPLED_BATTLES)
    manifest = _manifest(players, seed, battles, log, logged)
    folder = RunFolder.create(out, players.scenario.name, overwrite)
    folder.write_manifest({"complete": False, **manifest})
    tallies: list[Tally] = []
    fired: Counter[tuple[str, int]] = Counter()
    try:
        with progress_bar(battles, progress) as bar:
            for played in _play(players, seed, battles, logged, jobs, executor):
                folder.write_shard(played.first, played.files)
                tallies = list(map(add, tallies, played.tallies)) if tallies else played.tallies
                fired.update(played.fired)
                bar.update(played.tallies[0].battles)
    except AgentError as error:
        folder.write_manifest({"complete": False, **manifest, "failed_battle": error.battle})
        advice = _how_to_replay(folder.path, error.battle, manifest)
        raise AgentError(f"{error}\nTo replay it: {advice}", error.battle) from error
    idle_lines = [
        f"{players.scenario.source}: tactics.{name}.lines.{number}: this line never fired"
        for (name, number), times in sorted(fired.items())
        if times == 0
    ]
    for warning in idle_lines:
        warnings.warn(warning, ScenarioWarning, stacklevel=2)
    summary = {
        "scenario": players.scenario.name,
        "system": players.scenario.system.name,
        "seed": seed,
        "engine": engine(),
        "agents": players.side_agents(),
        "unit_agents": players.unit_agents(),
        **summarise(tallies, players.scenario.encounters),
        "lines_fired": _by_tactics(fired),
        "warnings": players.warnings() + idle_lines,
    }
    folder.write_manifest({"complete": True, **manifest, "summary": summary})
    return Run(folder.path)


def _by_tactics(fired: Counter[tuple[str, int]]) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = {}
    for (name, _), times in sorted(fired.items()):
        counts.setdefault(name, []).append(times)
    return counts


def _how_to_replay(folder: Path, battle: int, manifest: dict[str, Any]) -> str:
    if any(record.get("passed") for record in manifest["agents"].values()):
        return f"affray.replay({str(folder)!r}, {battle}, agents=...), with the same agents"
    return shlex.join(["affray", "replay", str(folder), "--battle", str(battle)])


def _manifest(players: Cast, seed: int, battles: int, log: str, logged: int) -> dict[str, Any]:
    system = players.scenario.system
    return {
        "affray": __version__,
        "engine": engine(),
        "rules": {"name": system.name, "version": system.version},
        "agents": players.records(),
        "policies": {},
        "seed": seed,
        "battles": battles,
        "log": log,
        "logged_battles": logged,
        "source": players.scenario.name,
        "scenario": players.document,
    }


def _play(
    players: Cast, seed: int, battles: int, logged: int, jobs: int, executor: Executor | None
) -> Iterator[shards.PlayedShard]:
    work = shards.split(players, seed, battles, logged)
    if executor is not None:
        return shards.play_on(executor, work, jobs)
    size = shards.shard_size(players)
    jobs = min(jobs, -(-battles // size))
    if jobs == 1:
        return (shards.play(shard, players) for shard in work)
    return shards.play_in_processes(work, jobs)
