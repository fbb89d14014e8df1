"""A board and its units, drawn in text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from rich.text import Text

from affray.results.board_data import FLOOR, LOOKS, FloorPlan
from affray.results.palette import side_colours

_CELLS_A_LABEL = 5


class Token(NamedTuple):
    """A unit to draw. Copies share their `name`."""

    name: str
    side: str
    cell: int


def draw(plan: FloorPlan, tokens: Sequence[Token]) -> Text:
    colours = side_colours(list(dict.fromkeys(token.side for token in tokens)))
    if plan.kind == "areas":
        return Text("\n").join(_areas(plan, tokens, colours))
    letters = _letters(tokens)
    marks = [Text(LOOKS[look].symbol, "dim") for look in plan.looks]
    for token in tokens:
        marks[token.cell] = Text(letters[token[:2]], f"bold {colours[token.side]}")
    columns = range(0, plan.columns, _CELLS_A_LABEL)
    lines = [Text("    " + "".join(f"{x:<{2 * _CELLS_A_LABEL}}" for x in columns), "dim")]
    borders = dict.fromkeys(plan.walls, "|-") | dict.fromkeys(plan.doorways(), "//")
    for y, first in enumerate(range(0, len(marks), plan.columns)):
        line = Text.assemble((f"{y:>3} " + " " * (plan.kind == "hex" and y % 2), "dim"))
        below = "    "
        for x in range(plan.columns):
            line.append_text(marks[first + x]).append(borders.get(((x, y), (x + 1, y)), " ")[0])
            below += borders.get(((x, y), (x, y + 1)), "  ")[1] + " "
        lines += [line, Text(below)] if borders else [line]
    lines.append(Text())
    for side, colour in colours.items():
        own = [f"{letter} {name}" for (name, its), letter in letters.items() if its == side]
        lines.append(Text.assemble((side, f"bold {colour}"), ": ", ", ".join(own)))
    used = [look for name, look in LOOKS.items() if name in plan.looks]
    keys = [f"{look.symbol} {look.words}" for look in used]
    lines.append(Text(", ".join(keys + ["| and - wall", "/ door"] * bool(borders)), "dim"))
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)


def _letters(tokens: Sequence[Token]) -> dict[tuple[str, str], str]:
    """A letter for each name and side: its initial if free, and a capital for the first side."""
    letters: dict[tuple[str, str], str] = {}
    for name, side in dict.fromkeys(token[:2] for token in tokens):
        alphabet = ascii_uppercase if side == tokens[0].side else ascii_lowercase.replace("x", "")
        wanted = [letter for letter in name.upper() + name.lower() if letter in alphabet]
        free = [letter for letter in [*wanted, *alphabet] if letter not in letters.values()]
        letters[name, side] = (free or wanted or [alphabet[0]])[0]
    return letters


def _areas(plan: FloorPlan, tokens: Sequence[Token], colours: dict[str, str]) -> Iterator[Text]:
    for area, name in enumerate(plan.names):
        links = [plan.names[sum(link) - area] for link in plan.links if area in link]
        look = "" if plan.looks[area] == FLOOR else f" ({LOOKS[plan.looks[area]].words})"
        leads = f", leads to {', '.join(links)}" if links else ""
        yield Text.assemble((name, "bold"), look, (leads, "dim"))
        for side, colour in colours.items():
            here = [token.name for token in tokens if (token.side, token.cell) == (side, area)]
            lines = [f"{here.count(each)} x {each}".removeprefix("1 x ") for each in here]
            if here:
                yield Text.assemble("  ", (side, colour), ": ", ", ".join(dict.fromkeys(lines)))
