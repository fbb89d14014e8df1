"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

from __future__ import annotations

from collections.abc import Sequence

BLUE, VERMILION, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, "#cc79a7", "#56b4e9", "#3b3b3b")
GREY = "#8c8c8c"
_BY_NAME = {"blue": BLUE, "red": VERMILION, "green": GREEN, "yellow": ORANGE, "orange": ORANGE}


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """A colour for each side. A side that is named for a colour gets that one."""
    named = {_BY_NAME[side.lower()]: side for side in sides if side.lower() in _BY_NAME}
    colours = {side: colour for colour, side in named.items()}
    free = [colour for colour in COLOURS if colour not in named]
    others = [side for side in sides if side not in colours]
    colours |= {side: free[place % len(free)] for place, side in enumerate(others)}
    return {side: colours[side] for side in sides}
