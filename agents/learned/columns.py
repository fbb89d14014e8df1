"""Rows of features. The manual's page on features defines each column."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_f32_le
from librt.vecs import vec

# Raise this if a column changes its place or its meaning, and keep the old one for old policies.
VERSION: Final = 1
LIMIT: Final = 4.0  # no feature is further from 0


@final
class Columns:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._zeros = vec[float]()

    def add(self, *names: str) -> int:
        """Add columns, and return the index of the first."""
        first = len(self.names)
        self.names.extend(names)
        self._zeros = vec[float]([0.0] * len(self.names))
        return first

    def blank(self) -> vec[float]:
        return self._zeros[:]

    def extended(self, start: vec[float]) -> vec[float]:
        """A blank row that starts with a shorter one."""
        row = self._zeros[:]
        for place in range(len(start)):
            row[place] = start[place]
        return row


def bounded(feature: float) -> float:
    return LIMIT if feature > LIMIT else -LIMIT if feature < -LIMIT else feature


def flag(holds: bool) -> float:
    return 1.0 if holds else 0.0


def write_row(writer: BytesWriter, row: vec[float]) -> None:
    for feature in row:
        write_f32_le(writer, bounded(feature))
