"""The report of a stress test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import product

from affray.results.folder import RunFolder
from affray.results.labels import SWINGS, fight_in_words, part_in_words
from affray.results.pages import charts
from affray.results.pages.battles import Summary
from affray.results.pages.charts import Bar
from affray.results.pages.parts import Bullet, Chart, Findings, Section, example_of
from affray.results.pages.studies import featured_details
from affray.results.palette import VERMILION
from affray.results.plays import steps_to_play, tactics_tables
from affray.results.wording import listed

# By kind of finding, the table that has it too, and the key of its figure there.
_TABLES = {
    "worth": ("worth", "worth"),
    "condition": ("conditions", "change"),
    "ruling": ("rulings", "change"),
}


def stress_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = _with_confirmed_figures(manifest)
    points = [_point(each, manifest, str(folder)) for each in summary["findings"]]
    even = f"The even fight is the one {fight_in_words(summary['even_fight'])}."
    sections = [
        Section("What was found", [], "Each was confirmed on fresh dice.", points),
        Section(
            "What changes the even fight", list(_trials(summary)), f"{even} Intervals are 95%."
        ),
        Section(
            "How the party might play",
            list(_tactics(summary)),
            "The best of each kind. A row that names another board was played there.",
        ),
        *featured_details(folder, manifest, ["the even fight"]),
    ]
    title = f"{summary['creature']} against {listed(summary['party'])}"
    return Findings(title, summary["verdict"], sections)


def _with_confirmed_figures(manifest: Summary) -> Summary:
    """The summary with each finding's figure in its row. Release 1.0 stored the first one there."""
    summary = deepcopy(manifest["summary"])

    def trial(row: Summary) -> Summary:
        return {**manifest["variants"][row["variant"]]["set"], "is_fresh": True}

    for kind, (table, key) in _TABLES.items():
        for finding, row in product(summary["findings"], summary[table]):
            if finding["kind"] == kind and trial(finding) == trial(row):
                row[key] = finding["evidence"]
    return dict(summary)


def _point(finding: Summary, manifest: Summary, folder: str) -> Bullet:
    variant = finding["variant"]
    terms = manifest["variants"][variant]["set"]
    played = ", ".join(filter(None, [fight_in_words(terms), terms.get("edit")]))
    example = example_of(folder, variant, finding["battle"], f"A battle {played}")
    listings = []
    for play in manifest["summary"]["exploits"].get("plays", []):
        listings += steps_to_play(play, folder) if play["variant"] == variant else []
    return Bullet(finding["text"], finding["is_alarm"], listings=listings, example=example)


def _changes(rows: Iterable[Summary], name: str) -> list[Bar]:
    return [Bar(row[name], row["change"]) for row in rows if row["change"] is not None]


def _worths(summary: Summary, are_stats: bool) -> list[Bar]:
    """The largest first, for good or ill, since a chart has room for only so many."""
    rows = [row for row in summary["worth"] if (row["kind"] == "stat") == are_stats]
    bars = [Bar(part_in_words(row), row["worth"], VERMILION) for row in rows]
    return sorted(bars, key=lambda bar: -abs(bar.estimate["mean"]))


def _trials(summary: Summary) -> Iterator[Chart]:
    for_party = charts.changes("change in the party's chance, in points")
    for_it = charts.changes("points of its chance to win")
    swings = [
        Bar(words, summary["swings"][name], VERMILION)
        for name, words in SWINGS.items()
        if name != "initiative"
    ]
    moves = _changes(summary["conditions"], "condition")
    initiative = summary["swings"]["initiative"]
    moves += [Bar("acting first, not later", initiative)] if initiative else []
    for title, rows, scale in (
        ("What a point of each stat is worth", _worths(summary, True), for_it),
        ("What its other parts are worth", _worths(summary, False), for_it),
        ("What moves the even fight", moves, for_party),
        ("How swingy it is", swings, charts.shares("share of battles")),
        ("Rulings", _changes(summary["rulings"], "ruling"), for_party),
    ):
        if rows:
            yield charts.bars(title, rows, scale)


def _tactics(summary: Summary) -> Iterator[Chart]:
    for title, rows in tactics_tables(summary):
        bars = [Bar(name, row["party_wins"]) for name, row in rows]
        yield charts.bars(title, bars, charts.shares("party wins"))
