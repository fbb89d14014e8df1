"""`affray.replay`: one battle of a run, told as text."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from rich.console import RenderableType
from rich.text import Text

from affray.casting import cast
from affray.results.display import Shown
from affray.results.folder import MANIFEST, RunFolder
from affray.results.narration import narrate
from affray.running import whole_number
from affray.shards import Shard, play
from affray.sim.errors import InputError


@dataclass(frozen=True)
class Replay(Shown):
    battle: int
    events: pa.Table
    text: str

    def __rich__(self) -> RenderableType:
        return Text(self.text)

    def __str__(self) -> str:
        return self.text


def replay(run: str | os.PathLike[str], battle: int = 0) -> Replay:
    """A battle's stored events or, if it has none, those of playing it again.

    `run` is a run folder, or the `Run` that `affray.run` returned.
    """
    folder = RunFolder(Path(run))
    manifest = folder.read_manifest()
    try:
        battle = whole_number("--battle", battle, 0, manifest["battles"] - 1)
        events = folder.read_battle("events", battle) or _play_again(folder, manifest, battle)
        heading = f"Battle {battle} of {manifest['source']}, seed {manifest['seed']}"
    except KeyError as error:
        raise InputError(f"{folder.path / MANIFEST}: {error} is missing; repeat the run") from None
    return Replay(battle, events, f"{heading}\n{narrate(events.to_pylist())}")


def _play_again(folder: RunFolder, manifest: dict[str, Any], battle: int) -> pa.Table:
    stored = {dataset: folder.read_battle(dataset, battle) for dataset in ("battles", "units")}
    if stored["battles"] is None:
        raise InputError(
            f"{folder.path}: the run stopped before battle {battle}; choose an earlier one"
        )
    shard = Shard("", manifest["seed"], battle, 1, battle + 1)
    files = play(shard, cast(manifest["scenario"])).files
    played = {
        dataset: pq.ParquetFile(pa.BufferReader(file)).read() for dataset, file in files.items()
    }
    if any(rows is None or not rows.equals(played[dataset]) for dataset, rows in stored.items()):
        raise InputError(
            f"{folder.path}: battle {battle} no longer plays as it was stored by Affray "
            f"{manifest['affray']}; choose one below {manifest['logged_battles']}, "
            "whose events were kept"
        )
    return played["events"]
