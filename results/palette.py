"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

BLUE, VERMILION, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, "#cc79a7", "#56b4e9", "#3b3b3b")
GREY = "#8c8c8c"
_BY_NAME = {"blue": BLUE, "red": VERMILION, "green": GREEN, "yellow": ORANGE, "orange": ORANGE}


def ink_on(colour: str | Iterable[float]) -> str:
    """Black or white, whichever has more contrast. That is always over WCAG's 4.5 to 1."""
    if isinstance(colour, str):
        colour = [part / 255 for part in bytes.fromhex(colour[1:])]
    red, green, blue, *_ = map(_linear, colour)
    return "black" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "white"


def _linear(part: float) -> float:
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """A colour for each side. A side that is named for a colour gets that one."""
    named = {_BY_NAME[side.lower()]: side for side in sides if side.lower() in _BY_NAME}
    colours = {side: colour for colour, side in named.items()}
    free = [colour for colour in COLOURS if colour not in named]
    others = [side for side in sides if side not in colours]
    colours |= {side: free[place % len(free)] for place, side in enumerate(others)}
    return {side: colours[side] for side in sides}
