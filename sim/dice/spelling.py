"""Dice as stat blocks and other programs write them, brought to the plain `2d6+1`."""

from __future__ import annotations

import re
from typing import Final

from affray.sim.words import plain_spaces

_DASH: Final = re.compile("[\u2010-\u2015\u2212\ufe63]")
_FULL_WIDTH: Final = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SIGNS: Final = re.compile(r" ?[+-][ +-]*")
# A roll for a virtual tabletop: [[2d6]], /r 2d6, {@damage 2d6}.
_COMMAND: Final = re.compile(r"(?<![^(])(?:/r(?:oll)?|@damage|@dice) ")
_BRACKETS: Final = str.maketrans("[]{}", "()()")
_IDLE_SPACE: Final = re.compile(r"(?<!\d) | (?!\d)")  # one between digits is a mistake
_USUAL_SIDES: Final = (4, 6, 8, 10, 12, 20)


def plain_signs(text: str) -> str:
    """The text in lower case, with `+ -1` as `-1`, whatever the dashes and spaces."""
    text = _DASH.sub("-", plain_spaces(text).translate(_FULL_WIDTH)).lower()
    text = " ".join(text.split()).replace(" plus ", "+").replace(" minus ", "-")
    return _SIGNS.sub(lambda signs: "-" if signs[0].count("-") % 2 else "+", text)


def compact(text: str) -> str:
    """The text with plain signs, round brackets only, and no needless spaces."""
    text = _COMMAND.sub("", plain_signs(text).translate(_BRACKETS))
    return _IDLE_SPACE.sub("", text).replace("d%", "d100")


def without_brackets(text: str) -> str:
    """Expand a sum: `9-(d4+1)` is `9-d4-1`. Anything more, such as `2(d6)`, is left unchanged."""
    is_negated = [False]  # each open bracket
    is_minus, wants_term = False, True
    plain = ""
    for token in re.findall(r"[()+-]|[^()+-]+", text):
        if token in ("+", "-"):
            is_minus, wants_term = is_minus != (token == "-"), True
        elif token == ")":
            if wants_term or len(is_negated) == 1:
                return text
            is_negated.pop()
        elif not wants_term:
            return text
        elif token == "(":
            is_negated.append(is_negated[-1] != is_minus)
            is_minus = False
        else:
            plain += ("-" if is_negated[-1] != is_minus else "+") + token
            is_minus, wants_term = False, False
    return text if wants_term or len(is_negated) > 1 else plain.removeprefix("+")


def dice_spanning(low: int, high: int) -> str:
    """The dice that old stat blocks mean by a range: 2-12 is 2d6, and 2-7 is 1d6+1."""
    if low > 0 and high % low == 0 and high // low in _USUAL_SIDES:
        return f"{low}d{high // low}"
    return f"1d{high - low + 1}" + (f"{low - 1:+}" if low != 1 else "")
