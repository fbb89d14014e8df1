"""A run's summary for people. Every user's name is a `Text`, so none is read as markup."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

MOST_UNITS_SHOWN = 40
_WIDTH = 100


class Shown:
    """A result that shows itself in a terminal, as a string and in a notebook."""

    def __rich__(self) -> RenderableType:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n".join(line.rstrip() for line in self._rendered().export_text().splitlines())

    def _repr_html_(self) -> str:
        return self._rendered().export_html(inline_styles=True, code_format="<pre>{code}</pre>")

    def _rendered(self) -> Console:
        console = Console(file=io.StringIO(), record=True, width=_WIDTH, force_jupyter=False)
        console.print(self.__rich__())
        return console


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int) -> Table:
    """The first `text_columns` go to the left, and figures after them to the right."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        is_text = index < text_columns
        drawn.add_column(
            heading, justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text
        )
    for row in rows:
        drawn.add_row(*(Text(str(cell)) for cell in row))
    return drawn


def text_table(rows: pa.Table) -> Table:
    """An Arrow table of words, of which only the last column wraps."""
    headings = [name.capitalize() for name in rows.column_names]
    cells = (["" if cell is None else cell for cell in row.values()] for row in rows.to_pylist())
    drawn = table(headings, cells, len(headings))
    for column in drawn.columns[:-1]:
        column.no_wrap = True
    return drawn


def percent(rate: float) -> str:
    """Rounding never makes the possible look impossible or certain."""
    if 0 < rate < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= rate < 1 else f"{rate:.1%}"


def interval(figure: Mapping[str, float]) -> str:
    return f"{percent(figure['low'])} to {percent(figure['high'])}"


def summary_view(summary: Mapping[str, Any]) -> RenderableType:
    battles = summary["battles"]
    heading = Text(summary["scenario"], style="bold")
    heading.append(
        f": {battles:,} battle{'s' * (battles != 1)}, seed {summary['seed']}, "
        f"{summary['engine']} engine",
        style="not bold",
    )
    outcomes = table(
        ("Winner", "Agent", "Chance", "95% interval", "Battles"),
        (
            (
                side,
                _agents_of(summary, side),
                percent(won["rate"]),
                interval(won),
                f"{won['count']:,}",
            )
            for side, won in summary["outcomes"].items()
        ),
        text_columns=2,
    )
    parts: list[RenderableType] = [heading, "", outcomes, "", Text(_rounds(summary))]
    if "encounters" not in summary:
        return Group(*parts, "", _units(summary["units"]))
    fights = summary["encounters"]
    stops = table(
        ("Fight", "Reached", "Stops the party", "95% interval"),
        (
            (
                fight["name"],
                percent(fight["reached"]["rate"]),
                percent(fight["stops_party"]["rate"]),
                interval(fight["stops_party"]),
            )
            for fight in fights
        ),
        text_columns=1,
    )
    parts += ["", stops]
    for fight in fights:
        if fight["battles"]:
            party = [unit for unit in fight["units"] if unit["side"] == summary["party"]]
            parts += ["", Text(f"{fight['name']}, of the times that it is reached:"), _units(party)]
    return Group(*parts)


def _agents_of(summary: Mapping[str, Any], side: str) -> str:
    own = summary["unit_agents"].get(side, {})
    lines = [summary["agents"].get(side, ""), *(f"{unit}: {name}" for unit, name in own.items())]
    return "\n".join(lines)


def _rounds(summary: Mapping[str, Any]) -> str:
    rounds = summary["rounds"]
    margin = (
        ""
        if rounds["high"] is None
        else f" \N{PLUS-MINUS SIGN} {rounds['high'] - rounds['mean']:.2f}"
    )
    text = (
        f"Rounds: {rounds['mean']:.2f}{margin} on average, from {rounds['min']} to {rounds['max']}."
    )
    others = [
        f"{name.replace('_', ' ')} {count:,}"
        for name, count in summary["ends"].items()
        if count and name != "last_side_standing"
    ]
    return f"{text}\nEnds other than a last side standing: {', '.join(others)}." if others else text


def _units(units: Sequence[Mapping[str, Any]]) -> RenderableType:
    shown = units[:MOST_UNITS_SHOWN]
    rates = [
        "dies",
        "flees",
        *(["joins"] if any(unit["joins"]["rate"] < 1 for unit in shown) else []),
    ]
    drawn = table(
        (
            "Side",
            "Unit",
            "Falls",
            "95% interval",
            *(rate.capitalize() for rate in rates),
            "Health left",
        ),
        (
            (
                unit["side"],
                unit["unit"],
                percent(unit["falls"]["rate"]),
                interval(unit["falls"]),
                *(percent(unit[rate]["rate"]) for rate in rates),
                f"{unit['health']:.0%}",
            )
            for unit in shown
        ),
        text_columns=2,
    )
    more = len(units) - len(shown)
    return Group(drawn, Text(f"and {more} more units, listed by --json")) if more else drawn
