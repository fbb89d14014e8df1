"""`affray.FEATURES`: the names of the columns in observations and decision logs."""

from __future__ import annotations

from typing import NamedTuple

from affray.agents.learned.columns import VERSION
from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.situation import SITUATION
from affray.agents.learned.unit_rows import UNIT


class _Features(NamedTuple):
    version: int
    situation: tuple[str, ...]
    units: tuple[str, ...]
    options: tuple[str, ...]
    cells: tuple[str, ...]


class Features(_Features):
    """Later keys are attributes alone, so that a program may still unpack the first five."""

    __slots__ = ()
    bodies = (
        *("footprint", "can_fly", "can_climb", "can_swim", "can_burrow"),
        *("is_flying_low", "is_flying_high", "is_underground", "is_in_harm"),
    )
    places = (
        *("ends_flying_low", "ends_flying_high", "ends_underground", "ends_in_harm"),
        *("is_at_a_point", "foes_caught", "allies_caught"),
    )
    zones = ("is_in_zone", "is_harmful", "is_low_ceiling")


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
