"""The run folder: `run.json` and the Parquet datasets, written a shard at a time."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from affray.results.locks import Lock
from affray.results.storage import Storage
from affray.sim.spec.errors import InputError

FORMAT_VERSION = 1
DATASETS = ("battles", "units", "events")
VARIANTS = "variants"  # a fourth dataset, in a study
DECISIONS = "decisions"  # another, with `--log decisions`
HIGHLIGHTS = "highlights"  # the events of highlights that `events` lacks
POLICIES = "policies"  # copies of the policies that played, named for their hashes
PICTURES = "pictures"  # those that lie under its boards, named likewise
STYLES = "styles"  # with `--styles`, a study in a folder within the run's
MANIFEST = "run.json"
REPORT = "report.html"
SHEET = "sheet.html"
UNFINISHED = "UNFINISHED.txt"  # for those who never open the manifest
_PART = re.compile(r"part-(\d{5,})-(\d{10})\.parquet")


def encode(table: pa.Table, notes: Mapping[str, str] | None = None) -> bytes:
    """A table as a Parquet file, whose columns of names read back as plain text."""
    sink = pa.BufferOutputStream()
    names = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    keys = [name for name in ("variant", "battle") if name in table.column_names]
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        store_schema=False,
        use_dictionary=names,
        write_statistics=keys,
        write_batch_size=1 << 14,
    ) as writer:
        writer.write_table(table)
        if notes:
            writer.add_key_value_metadata(dict(notes))
    content: bytes = sink.getvalue().to_pybytes()
    return content


def decode(
    content: bytes, columns: Sequence[str] | None = None, coded: Sequence[str] | None = None
) -> pa.Table:
    """The table in a Parquet file. The `coded` columns of names are read as dictionaries."""
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=coded, pre_buffer=False)
    return file.read(columns, False)  # threads would make it unsafe to fork workers later


def part_name(dataset: str, variant: int, first_battle: int) -> str:
    return f"{dataset}/part-{variant:05d}-{first_battle:010d}.parquet"


def policy_name(digest: str) -> str:
    return f"{POLICIES}/{Path(digest).name}.npz"


def picture_name(digest: str) -> str:
    return f"{PICTURES}/{Path(digest).name}.webp"


def play_name(kind: str) -> str:
    """The scenario in which a stress test saves a play that it found."""
    return f"play-{re.sub(r'[^a-z]+', '-', kind)}.toml"


class RunFolder:
    def __init__(self, where: str | os.PathLike[str]) -> None:
        self.storage = Storage(where)
        self.location = self.storage.location
        self.lock: Lock | None = None  # held while the folder is being written

    def __str__(self) -> str:
        return str(self.storage)

    def styles(self) -> RunFolder:
        """The folder of the battles by style of play, which this one's lock covers."""
        start, mark, query = str(self.location).partition("?")
        address = f"{start.rstrip('/')}/{STYLES}{mark}{query}"
        inner = RunFolder(self.location / STYLES if isinstance(self.location, Path) else address)
        inner.lock = self.lock
        return inner

    def write(self, files: Mapping[str, bytes]) -> None:
        if self.lock is not None:
            self.lock.renew()
        self.storage.write(files)

    def write_manifest(self, manifest: Mapping[str, Any]) -> None:
        # A study rewrites its manifest often, and indenting is slow.
        indent = None if VARIANTS in manifest and not manifest["complete"] else 2
        text = json.dumps({"format": FORMAT_VERSION, **manifest}, indent=indent, ensure_ascii=False)
        files = {MANIFEST: f"{text}\n".encode()}
        if not manifest["complete"]:
            files = {
                UNFINISHED: b"This run is unfinished: it lacks battles. See --resume.\n",
                **files,
            }
        self.write(files)
        if manifest["complete"]:
            self.storage.delete(UNFINISHED)

    def write_shard(self, variant: int, first_battle: int, files: Mapping[str, bytes]) -> None:
        # Battles go last: a shard that has them has everything.
        ordered = sorted(files, key="battles".__eq__)
        self.write({part_name(name, variant, first_battle): files[name] for name in ordered})

    def read_manifest(self) -> dict[str, Any]:
        try:
            if not self.storage.has(MANIFEST):
                raise InputError(
                    f"{self}: no {MANIFEST} here; name a folder that `affray run` wrote"
                )
            content = self.storage.read(MANIFEST)
        except OSError as error:
            raise InputError(f"{self}: cannot be read: {error}") from None
        try:
            manifest: dict[str, Any] = json.loads(content)
            version = manifest["format"]
        except (ValueError, KeyError, TypeError):
            text = "this file is damaged, or is not Affray's; repeat the run"
            raise InputError(f"{self}/{MANIFEST}: {text}") from None
        if version != FORMAT_VERSION:
            text = f"format {version} is from a newer Affray; upgrade to open it"
            raise InputError(f"{self}/{MANIFEST}: {text}")
        return manifest

    def parts(self, dataset: str, variant: int | None = None) -> list[tuple[int, int]]:
        """The variant and first battle of each shard of a dataset, in order."""
        found = filter(None, map(_PART.fullmatch, self.storage.names(dataset)))
        parts = sorted((int(each[1]), int(each[2])) for each in found)
        return [part for part in parts if variant in (None, part[0])]

    def read(self, dataset: str, variant: int | None = None) -> pa.Table:
        shards = list(self.scan(dataset, variant))
        if not shards:
            raise InputError(f"{self}/{dataset}: its files are gone; repeat the run")
        return pa.concat_tables(shards)

    def scan(
        self, dataset: str, variant: int | None, columns: Sequence[str] | None = None
    ) -> Iterator[pa.Table]:
        """Read a dataset one shard at a time, in order."""
        return (self.read_shard(dataset, *part, columns) for part in self.parts(dataset, variant))

    def rows(self, dataset: str, variant: int, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Read a dataset a row at a time, in order."""
        for shard in self.scan(dataset, variant, columns):
            for piece in shard.to_batches(10_000):
                yield from piece.to_pylist()

    def read_shard(
        self,
        dataset: str,
        variant: int,
        first: int,
        columns: Sequence[str] | None = None,
        coded: Sequence[str] | None = None,
    ) -> pa.Table:
        name = part_name(dataset, variant, first)
        try:
            return decode(self.storage.read(name), columns, coded)
        except (OSError, pa.ArrowException):
            raise InputError(f"{self}/{name}: this file is damaged; see --resume") from None

    def read_battle(self, dataset: str, variant: int, battle: int) -> pa.Table | None:
        """The rows of one battle, or None if the dataset has none."""
        parts = [part for part in self.parts(dataset, variant) if part[1] <= battle]
        if not parts:
            return None
        table = self.read_shard(dataset, *parts[-1])
        start, stop = table["battle"].to_numpy().searchsorted([battle, battle + 1]).tolist()
        return table.slice(start, stop - start) if stop > start else None

    def read_events(self, variant: int, battle: int) -> pa.Table | None:
        kept = self.read_battle(HIGHLIGHTS, variant, battle)
        return self.read_battle("events", variant, battle) if kept is None else kept

    def read_pictures(self, record: Mapping[str, Any]) -> list[bytes | None]:
        """The picture under each fight's board, for a run's or a variant's manifest."""
        names = [digest and picture_name(digest) for digest in record.get(PICTURES, ())]
        return [
            self.storage.read(name) if name and self.storage.has(name) else None for name in names
        ]

    def has_rows(self, variant: int, battle: int, played: Mapping[str, pa.Table]) -> bool:
        """Whether a battle that was played again gave the rows that are stored."""
        for dataset in ("battles", "units"):
            stored = self.read_battle(dataset, variant, battle)
            if stored is None or not stored.equals(played[dataset]):
                return False
        return True
