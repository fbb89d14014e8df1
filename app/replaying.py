"""`affray.replay`: one battle of a run, told as text."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from rich.console import RenderableType
from rich.text import Text

from affray.agents.learned.files import PolicyFile
from affray.arguments import whole_number
from affray.casting import AgentSource, Cast, cast_loaded
from affray.results.display import Shown
from affray.results.explanation import decisions_table, explain_decisions
from affray.results.folder import MANIFEST, RunFolder, encode
from affray.results.narration import narrate
from affray.results.tables import tables
from affray.scenarios.loading import load
from affray.sim.batch import Batch, play_days
from affray.sim.errors import AgentError, InputError


@dataclass(frozen=True)
class Replay(Shown):
    battle: int
    events: pa.Table
    text: str
    decisions: pa.Table | None = None  # if it was explained

    def __rich__(self) -> RenderableType:
        return Text(self.text)

    def __str__(self) -> str:
        return self.text


def replay(
    run: str | os.PathLike[str],
    battle: int = 0,
    *,
    variant: int = 0,
    explain: bool = False,
    agents: Mapping[str, AgentSource] | None = None,
) -> Replay:
    """A battle's stored events or, if it has none or is to be explained, those of playing it again.

    `run` is a run folder, or what `affray.run` or a study returned. To play again, any agents
    that were passed to that as objects must be passed here too.
    """
    folder = RunFolder(Path(run))
    manifest = folder.read_manifest()
    if manifest.get("kind") == "train":
        raise InputError(f"{folder.path}: a training keeps no battles; replay a run of its policy")
    try:
        variants = manifest.get("variants", [{}])
        variant = whole_number("--variant", variant, 0, len(variants) - 1)
        manifest |= variants[variant]
        battle = whole_number("--battle", battle, 0, manifest["battles"] - 1)
        heading = f"Battle {battle} of {manifest['source']}, seed {manifest['seed']}"
        if "label" in manifest:
            heading += f", variant {variant}: {manifest['label']}"
        events = None if explain else folder.read_battle("events", variant, battle)
        if events is not None:
            return Replay(battle, events, f"{heading}\n{narrate(events.to_pylist())}")
        players = _recast(folder, manifest, agents)
        day, ending = _play_again(folder, manifest, variant, battle, players, explain)
    except KeyError as error:
        raise InputError(f"{folder.path / MANIFEST}: {error} is missing; repeat the run") from None
    events = _as_stored(tables(day, variant)["events"])
    decisions = decisions_table(day) if explain else None
    asides = explain_decisions(decisions.to_pylist()) if decisions is not None else []
    text = f"{heading}\n{narrate(events.to_pylist(), asides)}{ending}"
    return Replay(battle, events, text, decisions)


def _recast(
    folder: RunFolder, manifest: dict[str, Any], agents: Mapping[str, AgentSource] | None
) -> Cast:
    passed = [name for name, record in manifest["agents"].items() if record.get("passed")]
    if passed and not agents:
        raise InputError(
            f"{folder.path}: {', '.join(passed)} played as an object, which a run does not keep; "
            "call affray.replay with the same `agents`"
        )
    policies = {}
    for name, digest in manifest["policies"].items():
        try:
            policies[name] = PolicyFile.read(folder.policy_path(digest))
        except ValueError as error:
            raise InputError(f"{folder.policy_path(digest)}: the copy of {name}: {error}") from None
    return cast_loaded(load(manifest["scenario"]), agents or {}, policies)


def _play_again(
    folder: RunFolder,
    manifest: dict[str, Any],
    variant: int,
    battle: int,
    players: Cast,
    explain: bool,
) -> tuple[list[Batch], str]:
    """The day, and how it broke off if an agent failed."""
    stored = {name: folder.read_battle(name, variant, battle) for name in ("battles", "units")}
    has_failed = manifest.get("failed_battle") == battle
    if stored["battles"] is None and not has_failed:
        raise InputError(
            f"{folder.path}: the run stopped before battle {battle}; choose an earlier one"
        )
    day = players.day(manifest["seed"], players.troupes())
    for batch in day:
        batch.deliberations = [] if explain else None
    try:
        play_days(day, battle, 1, battle + 1)
    except AgentError as error:
        for batch in day:
            batch.log.close_battle(battle)
        return day, f"\n\nIt breaks off here: {error}"
    if has_failed:
        return day, "\n\nThis time no agent failed."
    played = tables(day, variant)
    if any(
        rows is None or not rows.equals(_as_stored(played[name])) for name, rows in stored.items()
    ):
        raise InputError(
            f"{folder.path}: battle {battle} no longer plays as it was stored by Affray "
            f"{manifest['affray']}; without --explain, choose one below "
            f"{manifest['logged_battles']}, whose events were kept"
        )
    return day, ""


def _as_stored(table: pa.Table) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(encode(table))).read()
