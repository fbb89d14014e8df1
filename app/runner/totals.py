"""One of the scenarios that a study plays, and the table of them all."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from affray.results.figures import Figure, Figures, Values
from affray.results.intervals import Z_95, Estimate
from affray.results.labels import as_text
from affray.runner import shards
from affray.runner.lineup import Lineup
from affray.runner.manifest import Record
from affray.runner.store import ShardStore

_SMALLEST_SHARD = 10
_SHARDS_A_STEP = 4


class Variant(Record):
    """It keeps each battle's figures, so that they can be paired with another variant's."""

    def __init__(
        self,
        number: int,
        label: str,
        changes: Mapping[str, object],
        lineup: Lineup,
        seed: int,
        logged: int,
    ) -> None:
        super().__init__(lineup, seed, logged)
        self.number = number
        self.label = label
        self.changes = dict(changes)
        self.asked = 0  # battles, played or not
        self._pieces: dict[int, Figures] = {}  # by first battle

    def add(self, played: shards.PlayedShard) -> None:
        super().add(played)
        self._pieces[played.first] = {
            figure: values.astype(np.int8) if figure.is_rate else values
            for figure, values in played.figures.items()
        }

    @property
    def battles(self) -> int:
        return self.totals.battles

    def values(self, figure: Figure) -> Values:
        return np.concatenate([self._pieces[first][figure] for first in sorted(self._pieces)])

    def estimate(self, figure: Figure, z: float = Z_95) -> Estimate:
        return self.totals.estimate(figure, z)

    def change_from(self, other: Variant, figure: Figure, z: float = Z_95) -> Estimate | None:
        return figure.change(other.values(figure), self.values(figure), z)

    def changes_from(self, other: Variant) -> dict[str, Estimate]:
        """In every figure that can be paired."""
        found = {
            str(figure): self.change_from(other, figure)
            for figure in self.totals.moments
            if figure in other.totals.moments
        }
        return {name: change for name, change in found.items() if change is not None}

    def summary(self) -> dict[str, Any]:
        return {
            "variant": self.number,
            "label": self.label,
            "set": self.changes,
            **super().summary(),
        }

    def unplayed(self, battles: int, store: ShardStore) -> Iterator[shards.Shard]:
        """Small enough that one variant keeps several cores busy."""
        wanted = battles - self.battles
        size = min(
            shards.shard_size(self.lineup), max(_SMALLEST_SHARD, -(-wanted // _SHARDS_A_STEP))
        )
        scenario, objects = json.dumps(self.lineup.document), self.lineup.objects
        for first, count in store.spans(self.number, self.battles, battles, size):
            yield shards.Shard(scenario, objects, self.seed, first, count, self.logged, self.number)


def variants_table(variants: list[Variant]) -> pa.Table:
    """With a column for each path that was set: of numbers, or else of text."""
    columns = {
        "variant": pa.array([each.number for each in variants], pa.int32()),
        "label": pa.array([each.label for each in variants]),
        "seed": pa.array([each.seed for each in variants], pa.int64()),
        "battles": pa.array([each.battles for each in variants], pa.int32()),
    }
    for path in dict.fromkeys(path for each in variants for path in each.changes):
        values = [each.changes.get(path) for each in variants]
        kinds = {type(value) for value in values if value is not None}
        if not (kinds <= {int, float} or kinds == {bool}):
            values = [None if value is None else as_text(value) for value in values]
        columns[path] = pa.array(values)
    return pa.table(columns)
