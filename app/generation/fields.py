"""What an encounter needs of its board, whatever the kind."""

from __future__ import annotations

from typing import Protocol, TypeAlias

from affray.generation.teams import Team
from affray.runner.lineup import Document

Place: TypeAlias = str | list[int]
RED, BLUE = 0, 1
SIDES = ("red", "blue")
# How far apart the sides start, each with its weight.
GAPS = {"contact": 1.5, "near": 3, "usual": 4, "far": 1.5}


class Field(Protocol):
    setting: str  # as in "on open ground"
    moves_apart: int

    def board(self) -> Document: ...

    def starts(self, team: Team, side: int) -> list[Document]:
        """Each squad's `at` or `zone`: the front line ahead, and those who stand back behind."""

    def middle(self) -> list[Place]:
        """Places that are as near to one side as to the other."""

    def rear(self, side: int) -> list[Place]:
        """Places behind a side."""
