"""`affray.FEATURES`: the names of the columns in observations and decision logs."""

from __future__ import annotations

from typing import NamedTuple

from affray.agents.learned.columns import VERSION
from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.situation import SITUATION
from affray.agents.learned.unit_rows import UNIT


class Features(NamedTuple):
    version: int
    situation: tuple[str, ...]
    units: tuple[str, ...]
    options: tuple[str, ...]
    cells: tuple[str, ...]


_CELL = (
    "is_cell",
    "is_blocked",
    "is_opaque",
    "is_exit",
    "is_water",
    "is_airless",
    "terrain",
    "cover",
    "light",
    "height",
    "x",
    "y",
)
FEATURES = Features(VERSION, tuple(SITUATION.names), tuple(UNIT.names), tuple(OPTION.names), _CELL)
