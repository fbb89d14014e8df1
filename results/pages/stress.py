"""The report of a stress test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from affray.results.folder import RunFolder
from affray.results.labels import SWINGS, part_in_words
from affray.results.pages import charts
from affray.results.pages.battles import Summary
from affray.results.pages.charts import Bar
from affray.results.pages.parts import Bullet, Chart, Findings, Section
from affray.results.pages.studies import featured_details
from affray.results.palette import VERMILION
from affray.results.wording import listed


def stress_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    points = [
        Bullet(
            each["text"], each["is_alarm"], f"--variant {each['variant']} --battle {each['battle']}"
        )
        for each in summary["findings"]
    ]
    even = summary["even_fight"]
    note = (
        f"The even fight is {even['count']} of it against a party of {even['party_size']}. "
        "Intervals are 95%."
    )
    sections = [
        Section("What was found", [], "Each was confirmed on fresh dice.", points),
        Section("All that was tried", list(_trials(summary)), note),
        *featured_details(folder, manifest, ["the even fight"]),
    ]
    title = f"{summary['creature']} against {listed(summary['party'])}"
    return Findings(title, summary["verdict"], sections)


def _changes(rows: Iterable[Summary], name: str) -> list[Bar]:
    return [Bar(row[name], row["change"]) for row in rows if row["change"] is not None]


def _trials(summary: Summary) -> Iterator[Chart]:
    for_party = charts.changes("change in the party's chance, in points")
    worths = [Bar(part_in_words(row), row["worth"], VERMILION) for row in summary["worth"]]
    worths.sort(key=lambda bar: -bar.estimate["mean"])
    ploys = [Bar(row["ploy"], row["party_wins"]) for row in summary["exploits"]["ploys"]]
    swings = [
        Bar(words, summary["swings"][name], VERMILION)
        for name, words in SWINGS.items()
        if name != "initiative"
    ]
    moves = _changes(summary["conditions"], "condition")
    initiative = summary["swings"]["initiative"]
    moves += [Bar("acting first, not later", initiative)] if initiative else []
    against = f"The party's tactics, against {summary['exploits']['count']} of it"
    for title, rows, scale in (
        ("What its parts are worth", worths, charts.changes("points of its chance to win")),
        ("What moves the even fight", moves, for_party),
        (against, ploys, charts.shares("party wins")),
        ("How swingy it is", swings, charts.shares("share of battles")),
        ("Rulings", _changes(summary["rulings"], "ruling"), for_party),
    ):
        if rows:
            yield charts.bars(title, rows, scale)
