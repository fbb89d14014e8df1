"""A row of the `events` dataset, as Python holds it."""

from __future__ import annotations

from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]


def words(name: str | None) -> str:
    return (name or "").replace("_", " ")
