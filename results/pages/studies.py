"""The reports of sweeps, balances, comparisons and tournaments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from string import ascii_uppercase

from affray.results.board_data import sides_of
from affray.results.figures import Figure, find_figure
from affray.results.folder import RunFolder
from affray.results.intervals import value_of
from affray.results.labels import as_text, label_of, short_names
from affray.results.pages import charts
from affray.results.pages.battles import Summary, details, lengths, outcomes
from affray.results.pages.charts import Bar, Scale, Series
from affray.results.pages.parts import Bullet, Chart, Findings, Section, example_of
from affray.results.palette import BLUE, COLOURS, GREY, VERMILION, side_colours
from affray.results.targets import estimate_of, figure_of, standing
from affray.results.wording import listed, plural, with_interval

_MOST_GRIDS = 12
_NEARLY_EVEN = 0.15


def _figure(summary: Summary) -> Figure:
    return find_figure(summary["figure"], list(summary["variants"][0]["sides"]))


def _scale(figure: Figure) -> Scale:
    return (charts.shares if figure.is_share else charts.numbers)(figure.words)


def _place(value: object) -> object:
    return value if type(value) in (int, float) else as_text(value)


def _series(label: str, colour: str, variants: Sequence[Summary], path: str, of: Figure) -> Series:
    return Series(label, colour, {_place(each["set"][path]): of.within(each) for each in variants})


def _grouped(variants: Sequence[Summary], paths: Sequence[str]) -> dict[str, list[Summary]]:
    groups: dict[str, list[Summary]] = {}
    for each in variants:
        changes = {path: each["set"][path] for path in paths}
        name = as_text(changes[paths[0]]) if len(paths) == 1 else label_of(changes)
        groups.setdefault(name, []).append(each)
    return groups


def featured_details(folder: RunFolder, manifest: Summary, names: Sequence[str]) -> list[Section]:
    sections: list[Section] = []
    for variant, name in zip(manifest["featured"], names, strict=True):
        record = manifest["variants"][variant]
        first, *others = details(folder, record, variant, name)
        length = lengths(folder, variant, side_colours(sides_of(record["scenario"])))
        length = length._replace(note=f"From all {plural(record['battles'], 'battle')}.")
        sections += [first._replace(charts=[length, *first.charts]), *others]
    return sections


def _labels(manifest: Summary) -> list[str]:
    return [manifest["variants"][variant]["label"] for variant in manifest["featured"]]


def _responses(summary: Summary, path: str, target: float | None = None) -> list[Chart]:
    figure, variants = _figure(summary), summary["variants"]
    along = short_names(variants[0]["set"])[path]
    colour = side_colours(list(variants[0]["sides"])).get(figure.side, BLUE)
    note = "" if target is None else "The dotted line is the target."
    return [
        charts.curves(
            shown.words,
            [_series("", colour, variants, path, shown)],
            along,
            _scale(shown),
            *((note, target) if shown == figure else ()),
        )
        for shown in dict.fromkeys([figure, Figure("rounds")])
    ]


def _grids(summary: Summary) -> Iterator[Chart]:
    figure, names = _figure(summary), short_names(summary["variants"][0]["set"])
    values = summary["variants"][-1]["set"]
    along, up, *others = sorted(names, key=lambda path: isinstance(_place(values[path]), str))
    groups = _grouped(summary["variants"], others)
    for name, variants in list(groups.items())[:_MOST_GRIDS]:
        rows = zip(_grouped(variants, [up]).items(), cycle(COLOURS))
        series = [_series(label, colour, each, along, figure) for (label, each), colour in rows]
        where = f"{names[others[0]]} = {name}" if len(others) == 1 else name
        title = f"{figure.words}, with {where}" if others else figure.words
        note = f"One of the first {_MOST_GRIDS} of {len(groups)} grids." * (
            len(groups) > _MOST_GRIDS
        )
        yield charts.grid(title, series, names[along], names[up], _scale(figure), note)
        if not others and len(series) <= len(COLOURS):
            title += ", with intervals"
            yield charts.curves(title, series, names[along], _scale(figure), key=names[up])


def _most_even(variant: Summary) -> str:
    wins = {side: variant["outcomes"][side] for side in variant["sides"]}
    ranked = sorted(wins, key=lambda side: -wins[side]["rate"])
    odds = ", and ".join(f"{side} wins {with_interval(wins[side])}" for side in ranked[:2])
    is_lopsided = abs(wins[ranked[0]]["rate"] - 0.5) > _NEARLY_EVEN
    start = "No variant is even. The nearest" if is_lopsided else "The most even"
    return f"{start} is {variant['label']}, where {odds}."


def sweep_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    figure, variants = _figure(summary), summary["variants"]
    known = [each for each in variants if value_of(figure.within(each)) is not None]
    ranked = sorted(known, key=lambda each: value_of(figure.within(each)))
    ends = [
        f"{with_interval(figure.within(each), figure.is_share)} with {each['label']}"
        for each in ranked[:1] + ranked[1:][-1:]
    ]
    verb = "runs from" if len(ends) > 1 else "is"
    answer = f'"{figure.words}" {verb} {", to ".join(ends) or "known for no variant"}.'
    if len(variants) > 1:
        answer = f"{_most_even(variants[manifest['featured'][0]])} {answer}"
    paths = list(variants[0]["set"])
    drawn = _responses(summary, paths[0]) if len(paths) == 1 else list(_grids(summary))
    extent = f"{plural(len(variants), 'variant')} of {plural(variants[0]['battles'], 'battle')}"
    note = f"{extent}, on the same dice, with 95% intervals. The most even is shown below."
    sections = [Section("The sweep", drawn, note)]
    sections += featured_details(folder, manifest, _labels(manifest))
    return Findings(summary["scenario"], answer, sections)


def balance_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    if "settings" in summary:
        return _settings_findings(folder, manifest)
    best = next(each for each in summary["variants"] if each["variant"] == summary["variant"])
    drawn = _responses(summary, summary["path"], summary["target"])
    drawn.append(outcomes(best, side_colours(list(best["sides"])), f"Who wins, {best['label']}"))
    note = "Values far from the target got few battles, so their 95% intervals are wide."
    sections = [Section("The values that were tried", drawn, note)]
    sections += featured_details(folder, manifest, _labels(manifest))
    return Findings(summary["scenario"], summary["verdict"], sections)


def target_charts(targets: Sequence[Summary], answers: Mapping[str, Summary]) -> list[Chart]:
    """For each target, a bar for each setting or encounter, by its label."""
    drawn = []
    for place, target in enumerate(targets):
        figure = figure_of(target)
        results = {label: each["results"][place] for label, each in answers.items()}
        rows = [
            Bar(label, estimate_of(each), BLUE if each["is_met"] else VERMILION)
            for label, each in results.items()
        ]
        missed = [label.partition(":")[0] for label, each in results.items() if not each["is_met"]]
        note = f"Missed by {listed(missed)}." if missed else "Met by all."
        drawn.append(charts.bars(f"{figure.words}: {target['text']}", rows, _scale(figure), note))
    return drawn


def _searched(summary: Summary) -> Iterator[Chart]:
    """For each target, its figure at each setting that was played, over the first two knobs."""
    names = short_names(summary["original"])
    along, *others = names
    # Where a setting was played twice, its larger sample is drawn.
    variants = sorted(summary["variants"], key=lambda each: each["battles"])
    blanks = {_place(value): {"mean": None} for value in summary["values"][along]}

    def row(label: str, members: Sequence[Summary], figure: Figure) -> Series:
        return Series(
            label, BLUE, blanks | dict(_series(label, BLUE, members, along, figure).estimates)
        )

    for target in summary["targets"] if len(others) < 2 else ():
        figure = figure_of(target)
        title = f"{figure.words}: {target['text']}"
        if not others:
            series = [row("", variants, figure)]
            yield charts.curves(title, series, names[along], _scale(figure), "", target["target"])
            continue
        groups = _grouped(variants, others)
        series = [
            row(name, groups[name], figure) for name in map(as_text, summary["values"][others[0]])
        ]
        yield charts.grid(title, series, names[along], names[others[0]], _scale(figure))


def _settings_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    settings = dict(zip(ascii_uppercase, summary["settings"], strict=False))
    points = [
        Bullet(
            f"{letter}: {label_of(each['set'])}. On target: {standing(each)}.",
            example=example_of(
                folder,
                each["variant"],
                manifest["variants"][each["variant"]]["highlights"].get("typical") or 0,
                f"A typical battle with setting {letter}",
            ),
        )
        for letter, each in settings.items()
    ]
    known = {path: value for path, value in summary["original"].items() if value is not None}
    note = f"The original has {label_of(known)}. " * bool(known) + (
        f"Each setting had {plural(settings['A']['battles'], 'battle')} on fresh dice. "
        "Intervals are 95%."
    )
    sections = [
        Section("The best settings", target_charts(summary["targets"], settings), note, points)
    ]
    if searched := list(_searched(summary)):
        note = (
            f"The search played {summary['tried']:,} of {plural(summary['possible'], 'setting')}. "
            "Most had few battles, so their figures are rough."
        )
        sections.append(Section("The settings that were tried", searched, note))
    sections += featured_details(folder, manifest, ["setting A"])
    return Findings(summary["scenario"], summary["verdict"], sections)


def compare_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    a, b = summary["variants"]
    colours = side_colours([side for side in a["sides"] if side in b["sides"]])
    figures = [
        *(Figure(name, side) for side in colours for name in ("wins", "falls", "wipe", "health")),
        Figure("draw"),
    ]
    rows = [
        Bar(each.words, summary["differences"][str(each)], colours.get(each.side, GREY))
        for each in figures
        if str(each) in summary["differences"]
    ]
    drawn = [
        charts.bars("From A to B", rows, charts.changes("change, in points"), "Paired."),
        *(
            outcomes(each, side_colours(list(each["sides"])), f"Who wins in {name}")
            for name, each in zip("AB", (a, b), strict=True)
        ),
    ]
    note = (
        f"A is {a['label']}. B is {b['label']}. Each got {plural(a['battles'], 'battle')} "
        "on the same dice. Intervals are 95%."
    )
    sections = [Section("A against B", drawn, note), *featured_details(folder, manifest, "AB")]
    return Findings(summary["scenario"], summary["verdict"], sections)


def _rating(estimate: Mapping[str, float]) -> str:
    return f"{estimate['mean']:+.0f} ({estimate['low']:+.0f} to {estimate['high']:+.0f})"


def tournament_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    ratings = [Bar(row["agent"], row | {"mean": row["rating"]}) for row in summary["ratings"]]
    first, second = ratings[:2]
    is_clear = first.estimate["low"] > second.estimate["high"]
    answer = (
        f"{first.label} rates highest, at {_rating(first.estimate)}, "
        f"{'ahead of' if is_clear else 'but its interval overlaps that of'} "
        f"{second.label}, at {_rating(second.estimate)}."
    )
    scale = Scale("rating", _rating, is_change=True)
    drawn = [charts.bars("Ratings", ratings, scale, "A lead of 400 is odds of ten to one.")]
    for scenario in dict.fromkeys(row["scenario"] for row in summary["matches"]):
        rows = [
            Bar(f"{row['agent']} against {row['against']}", row)
            for row in summary["matches"]
            if row["scenario"] == scenario
        ]
        drawn.append(charts.bars(scenario, rows, charts.shares("wins, of decided battles")))
    note = "Each pair played both seats on the same dice. Intervals are 95%."
    return Findings(summary["scenario"], answer, [Section("The standings", drawn, note)])
