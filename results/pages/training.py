"""The report of a training."""

from __future__ import annotations

from affray.results.folder import RunFolder
from affray.results.pages import charts
from affray.results.pages.battles import Summary
from affray.results.pages.charts import Bar, Series, exactly
from affray.results.pages.parts import Findings, Section
from affray.results.palette import BLUE, GREY
from affray.results.training_tests import tested_in
from affray.results.wording import listed, plural, with_interval

_MOST_POINTS = 500
_PHASES = {"imitate": ("its teacher, being imitated", GREY), "improve": ("the policy", BLUE)}


def training_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    curve = folder.read("curve").to_pylist()
    curve = curve[:: -(-len(curve) // _MOST_POINTS)]
    tests = [Bar(f"against {row['against']} in {tested_in(row)}", row) for row in summary["tests"]]
    wins = charts.shares("wins, of decided battles")
    phases = [
        Series(*look, {row["battles"]: row for row in curve if row["phase"] == phase})
        for phase, look in _PHASES.items()
    ]
    drawn = [
        charts.curves(
            "The learning curve",
            [each for each in phases if each.estimates],
            "battles played",
            wins,
            "While it learns it tries things at random, so it plays below its best.",
            target=0.5,
        ),
        charts.bars("The final test", tests, wins, "On dice that it did not train on."),
    ]
    imitating = [row for row in curve if row["phase"] == "imitate"]
    for rows, column, title, label in (
        (imitating, "likelihood", "How well it imitates", "chance of its teacher's choice"),
        (curve, "entropy", "How much it explores", "entropy of its choices"),
    ):
        known = {row["battles"]: exactly(row[column]) for row in rows if row[column] is not None}
        if known:
            series = [Series("", BLUE, known)]
            drawn.append(charts.curves(title, series, "battles played", charts.numbers(label)))
    results = [f"{with_interval(bar.estimate)} {bar.label}" for bar in tests[:3]]
    answer = (
        f"After {plural(summary['battles'], 'battle')} in {summary['seconds'] / 60:.1f} minutes, "
        f"the policy's share of decided battles is {listed(results)}."
    )
    return Findings(summary["policy"], answer, [Section("Training", drawn, "Intervals are 95%.")])
