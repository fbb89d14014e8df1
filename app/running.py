"""`affray.run`: many battles of one scenario, into a run folder."""

from __future__ import annotations

import os
import secrets
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from functools import cached_property
from numbers import Integral
from operator import add
from pathlib import Path
from typing import Any

import pyarrow as pa
from rich.console import RenderableType
from tqdm import tqdm

from affray import __version__, shards
from affray.casting import Cast, cast
from affray.results.display import Shown, summary_view
from affray.results.folder import RunFolder
from affray.results.statistics import Tally, summarise
from affray.scenarios.loading import ScenarioSource
from affray.sim.batch import MOST_BATTLES, engine
from affray.sim.errors import InputError, ScenarioWarning
from affray.sim.schema import suggest

LOGS = ("summary", "events")
SAMPLED_BATTLES = 100
LARGEST_SEED = 2**63 - 1
MOST_JOBS = 1024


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
    agents: Mapping[str, str] | None = None,
    log: str = "summary",
    executor: Executor | None = None,
    progress: bool = False,
) -> Run:
    """Play `battles` battles of a scenario: a path, a bundled name or a mapping.

    Without a `seed`, one is drawn and reported. `overrides` maps dotted paths to values, and
    `agents` maps sides to agents' names. Shards go to `executor`, or else to `jobs` processes
    (one for each core by default). Bad input raises `InputError` before anything is written.
    """
    battles = whole_number("-n", battles, 1, MOST_BATTLES)
    seed = (
        secrets.randbelow(10**9) if seed is None else whole_number("--seed", seed, 0, LARGEST_SEED)
    )
    jobs = shards.usable_cores() if jobs is None else whole_number("--jobs", jobs, 1, MOST_JOBS)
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
    played_shards = _play(players, seed, battles, logged, jobs, executor)
    with _Bar(total=battles, unit=" battles", disable=not progress, leave=False) as bar:
        for played in played_shards:
            folder.write_shard(played.first, played.files)
            tallies = list(map(add, tallies, played.tallies)) if tallies else played.tallies
            bar.update(played.tallies[0].battles)
    summary = {
        "scenario": players.scenario.name,
        "system": players.scenario.system.name,
        "seed": seed,
        "engine": engine(),
        "agents": players.agent_names(),
        **summarise(tallies, players.scenario.encounters),
        "warnings": players.warnings(),
    }
    folder.write_manifest({"complete": True, **manifest, "summary": summary})
    return Run(folder.path)


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # a monitor thread would make it unsafe to fork the workers


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """An argument as an int, numpy's included."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not lowest <= int(value) <= highest
    ):
        raise InputError(
            f"{name}: write a whole number from {lowest} to {highest:,}, not {value!r}"
        )
    return int(value)


def _manifest(players: Cast, seed: int, battles: int, log: str, logged: int) -> dict[str, Any]:
    system = players.scenario.system
    return {
        "affray": __version__,
        "engine": engine(),
        "rules": {"name": system.name, "version": system.version},
        "agents": {
            side: {"name": agent.name, "version": agent.version}
            for side, agent in players.agents.items()
        },
        "policies": {},
        "seed": seed,
        "battles": battles,
        "log": log,
        "logged_battles": logged,
        "source": players.scenario.name,
        "scenario": players.resolved(),
    }


def _play(
    players: Cast, seed: int, battles: int, logged: int, jobs: int, executor: Executor | None
) -> Iterator[shards.PlayedShard]:
    work = shards.split(players, seed, battles, logged)
    if executor is not None:
        return shards.play_on(executor, work, jobs)
    size = shards.shard_size(players.units_a_battle())
    jobs = min(jobs, -(-battles // size))
    if jobs == 1:
        return (shards.play(shard, players) for shard in work)
    return shards.play_in_processes(work, jobs)
