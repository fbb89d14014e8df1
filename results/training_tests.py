"""The words for a training's final tests, which its table and its report share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from affray.results.wording import plural


def tested_in(test: Mapping[str, Any]) -> str:
    """A scenario's name, or how many generated encounters were held out."""
    count, name = test.get("held_out"), str(test["scenario"])
    return plural(count, f"held-out {name} encounter") if count else name
