"""A board and its units, drawn in text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from rich.text import Text

from affray.results.board_data import FLOOR, LOOKS, STROKES, FloorPlan
from affray.results.palette import side_colours


class Token(NamedTuple):
    """A unit to draw. Copies share their `name`."""

    name: str
    side: str
    cells: tuple[int, ...]


def draw(plan: FloorPlan, tokens: Sequence[Token]) -> Text:
    colours = side_colours(list(dict.fromkeys(token.side for token in tokens)))
    if plan.kind == "areas":
        return Text("\n").join(_areas(plan, tokens, colours))
    letters = letters_of(tokens)
    marks = [Text(LOOKS[look].symbol, "dim") for look in plan.looks]
    for token in tokens:
        for cell in token.cells:
            marks[cell] = Text(letters[token[:2]], f"bold {colours[token.side]}")
    lines = _column_numbers(plan.columns)
    kinds = plan.borders()
    borders = {border: STROKES[kind].symbols for kind in kinds for border in kinds[kind]}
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
    lines.append(Text(", ".join(keys), "dim"))
    if borders:
        strokes = [STROKES[kind] for kind in kinds]
        keys = [f"{' and '.join(dict.fromkeys(each.symbols))} {each.words}" for each in strokes]
        lines.append(Text(f"Between squares: {'; '.join(keys)}", "dim"))
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)


def _column_numbers(columns: int) -> list[Text]:
    """Every column's number, written downwards."""
    numbers = [f"{x:>{len(str(columns - 1))}}" for x in range(columns)]
    return [Text("    " + " ".join(digits), "dim") for digits in zip(*numbers, strict=True)]


def letters_of(tokens: Sequence[Token]) -> dict[tuple[str, str], str]:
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
        links, windows = (
            [plan.names[sum(pair) - area] for pair in pairs if area in pair]
            for pairs in (plan.links, plan.area_windows)
        )
        look = "" if plan.looks[area] == FLOOR else f" ({LOOKS[plan.looks[area]].words})"
        leads = f", leads to {', '.join(links)}" if links else ""
        leads += f"; has a window to {', '.join(dict.fromkeys(windows))}" if windows else ""
        yield Text.assemble((name, "bold"), look, (leads, "dim"))
        for side, colour in colours.items():
            here = [token.name for token in tokens if token.side == side and area in token.cells]
            lines = [f"{here.count(each)} x {each}".removeprefix("1 x ") for each in here]
            if here:
                yield Text.assemble("  ", (side, colour), ": ", ", ".join(dict.fromkeys(lines)))
