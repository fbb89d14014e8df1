"""A battle to be told: its events, and what only playing it again reveals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from affray.results.modifiers import Modifiers, rows_with
from affray.results.rows import Row
from affray.sim.play.batch import Batch

Shapes = Mapping[tuple[int, int], list[int]]  # the cells of an event's area, by encounter and seq


class Retelling(NamedTuple):
    events: pa.Table
    modifiers: Modifiers | None = None
    shapes: Shapes | None = None
    decisions: pa.Table | None = None

    def rows(self) -> list[Row]:
        """The events, each with its `modifiers`, and the `shape` of an area that is not logged."""
        shapes = self.shapes or {}
        return [
            row | {"shape": shapes.get((row["encounter"], row["seq"]))}
            for row in rows_with(self.events, self.modifiers)
        ]

    def options(self) -> list[dict[str, Any]]:
        return [] if self.decisions is None else list(self.decisions.to_pylist())


def shapes_of(day: Sequence[Batch]) -> Shapes:
    return {
        (batch.encounter_index, seq): cells
        for batch in day
        for seq, cells in batch.log.shapes.items()
    }
