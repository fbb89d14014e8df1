"""A run's summary, as the terminal shows it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from affray.results.cautions.telling import cautions_view
from affray.results.display import MOST_UNITS_SHOWN, printable, table
from affray.results.figures import find_figure
from affray.results.statistics import seen_units
from affray.results.styles import styles_view
from affray.results.wording import (
    amount,
    chance,
    interval,
    percent,
    plural,
    rounds_in_words,
    with_interval,
)

_NEARLY_ALWAYS = 0.95


def heading(title: str, summary: Mapping[str, Any], extent: str) -> Text:
    text = Text(title, style="bold")
    text.append(f": {extent}, seed {summary['seed']}, {summary['engine']} engine", style="not bold")
    if not summary.get("complete", True):
        text.append("\nUNFINISHED: these are the battles so far.", style="yellow")
    return text


def summary_view(summary: Mapping[str, Any]) -> RenderableType:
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
    return Group(
        heading(summary["scenario"], summary, plural(summary["battles"], "battle")),
        "",
        *([styles_view(summary), "", "As written:"] if "styles" in summary else []),
        outcomes,
        "",
        *cautions_view(summary),
        Text(_overview(summary)),
        "",
        _sides(summary["sides"]),
        "",
        _day(summary) if "encounters" in summary else _units(summary["units"]),
        *(["", _expectations(summary)] if summary["expectations"] else []),
    )


def _agents_of(summary: Mapping[str, Any], side: str) -> str:
    own = summary["unit_agents"].get(side, {})
    lines = [summary["agents"].get(side, ""), *(f"{unit}: {name}" for unit, name in own.items())]
    return "\n".join(lines)


def party_of(summary: Mapping[str, Any]) -> str:
    """Release 1.0 stored the party's name only for a day."""
    sides = list(summary["sides"])
    return str(summary.get("party", "party" if "party" in sides else sides[0]))


def _overview(summary: Mapping[str, Any]) -> str:
    party = party_of(summary)
    whose = " in the party" + f" ({printable(party)})" * (party != "party")
    lines = [
        rounds_in_words(summary["rounds"]),
        f"Someone falls{whose}: {with_interval(summary['sides'][party]['falls'])}.",
    ]
    if summary["first_wins"]["rate"] is not None:
        lines.append(f"The side that acts first wins: {with_interval(summary['first_wins'])}.")
    others = [
        f"{_end_in_words(name)} {count:,}"
        for name, count in summary["ends"].items()
        if count and name != "last_side_standing"
    ]
    if others:
        lines.append(f"Ends other than a last side standing: {', '.join(others)}.")
    return "\n".join(lines)


def _end_in_words(name: str) -> str:
    kind, _, verdict = name.rpartition("_")
    result = {"won": "met", "lost": "failed"}.get(verdict)
    return f"{kind} objective {result}" if result else name.replace("_", " ")


def _sides(sides: Mapping[str, Any]) -> RenderableType:
    columns = {
        "falls": "A unit falls",
        "wipe": "Wiped out",
        "rout": "Routed",
        "health": "Health left",
    }
    for name in ("wipe", "rout"):
        if not any(found[name]["count"] for found in sides.values()):
            del columns[name]
    return table(
        ("Side", *columns.values()),
        (
            (side, *(with_interval(found[name]) for name in columns))
            for side, found in sides.items()
        ),
        text_columns=1,
    )


def _day(summary: Mapping[str, Any]) -> RenderableType:
    fights = summary["encounters"]
    stops = table(
        ("Fight", "Reached", "Stops the party"),
        (
            (fight["name"], with_interval(fight["reached"]), with_interval(fight["stops_party"]))
            for fight in fights
        ),
        text_columns=1,
    )
    parts: list[RenderableType] = [stops]
    for fight in fights:
        if fight["battles"]:
            party = [unit for unit in fight["units"] if unit["side"] == summary["party"]]
            parts += ["", Text(f"{fight['name']}, of the times that it is reached:"), _units(party)]
    return Group(*parts)


def _units(units: Sequence[Mapping[str, Any]]) -> RenderableType:
    units = seen_units(units)
    shown = units[:MOST_UNITS_SHOWN]
    is_telling = {
        "dies": any(unit["dies"]["count"] for unit in shown),
        "flees": any(unit["flees"]["count"] for unit in shown),
        "joins": any(unit["joins"]["rate"] < _NEARLY_ALWAYS for unit in shown),
    }
    rates = [rate for rate in is_telling if is_telling[rate]]
    drawn = table(
        ("Side", "Unit", "Falls", "95% interval", *map(str.capitalize, rates), "Health left"),
        (
            (
                unit["side"],
                unit["unit"],
                percent(unit["falls"]["rate"]),
                interval(unit["falls"]),
                *(_unless_usual(unit[rate], rate == "joins") for rate in rates),
                f"{unit['health']:.0%}",
            )
            for unit in shown
        ),
        text_columns=2,
    )
    more = len(units) - len(shown)
    return Group(drawn, Text(f"and {more} more units, listed by --json")) if more else drawn


def _unless_usual(rate: Mapping[str, Any], is_usually_so: bool) -> str:
    """A rate, or a blank for a unit that always joins, or never dies or flees."""
    return "" if rate["rate"] == is_usually_so else chance(rate)


def _expectations(summary: Mapping[str, Any]) -> RenderableType:
    rows = []
    for each in summary["expectations"]:
        figure = find_figure(each["figure"], list(summary["sides"]))
        wanted = " and ".join(
            f"{key.replace('_', ' ')} {amount(figure, each[key])}"
            for key in ("at_least", "at_most")
            if each[key] is not None
        )
        found = {**each, "rate" if figure.is_rate else "mean": each["value"]}
        verdict = "MISSED" if each["verdict"] == "missed" else each["verdict"]
        rows.append((figure.words, wanted, verdict, with_interval(found, figure.is_share)))
    return table(("Expected", "", "Verdict", "Found"), rows, text_columns=3)
