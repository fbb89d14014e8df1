"""The parts of a report about the battles of one scenario."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from affray.results.board_data import cells_covered, sides_of, stored_plan
from affray.results.event_stats import EventStats, event_stats_of
from affray.results.figures import find_figure
from affray.results.folder import RunFolder
from affray.results.intervals import wilson
from affray.results.pages import charts
from affray.results.pages.charts import Bar, Scale, Series, exactly
from affray.results.pages.contributions import NOTE, contribution_tables
from affray.results.pages.heat import heat_map
from affray.results.pages.parts import Bullet, Chart, Findings, Section
from affray.results.pages.styles import styles_section
from affray.results.palette import GREY, side_colours
from affray.results.statistics import seen_units
from affray.results.summary import party_of
from affray.results.wording import percent, plural, rounds_in_words, with_interval

Summary = Mapping[str, Any]
_MOST_FIGHTS = 4  # of a day, in detail
_MOST_SIDES = 4  # with heat maps
_MOST_ROWS = 200
_FEWEST_FOES = 6  # beside a large party, in "Who falls"


def run_findings(folder: RunFolder, manifest: Summary) -> Findings:
    summary = manifest["summary"]
    colours = side_colours(sides_of(manifest["scenario"]))
    length = lengths(folder, 0, colours)._replace(note=rounds_in_words(summary["rounds"]))
    odds = [outcomes(summary, colours), length, *_losses(summary, colours)]
    note = f"From all {plural(summary['battles'], 'battle')}, with 95% intervals."
    sections = [Section("The odds", odds, note, _expectations(summary))]
    answer = _answer(summary)
    if "styles" in summary:
        answer = f"{summary['styles_answer']} As written, {answer}"
        sections.insert(0, styles_section(summary))
    return Findings(summary["scenario"], answer, sections + details(folder, manifest, 0))


def _answer(summary: Summary) -> str:
    ranked = sorted(summary["outcomes"].items(), key=lambda each: -each[1]["rate"])
    (leader, lead), *others = ranked
    rounds = summary["rounds"]
    is_a_day = "encounters" in summary
    of_all = (
        f"{with_interval(lead)} of {plural(summary['battles'], 'day' if is_a_day else 'battle')}"
    )
    start = f"{of_all} are draws" if leader == "draw" else f"{leader} wins {of_all}"
    seen = {side: percent(won["rate"]) for side, won in others if won["count"]}
    draws = f"; {seen.pop('draw')} are draws" if "draw" in seen else ""
    rest = "".join(f", {side} {share}" for side, share in list(seen.items())[:3])
    subject = f"{_stopping_fight(summary)} A day of fights" if is_a_day else "A fight"
    return f"{start}{rest}{draws}. {subject} typically lasts {plural(rounds['median'], 'round')}."


def _stopping_fight(summary: Summary) -> str:
    fights = summary["encounters"]
    worst = max(fights, key=lambda fight: fight["stops_party"]["rate"])
    if not worst["stops_party"]["count"]:
        return "No fight ever stopped the party."
    return (
        f"The fight that most often stops the party is {worst['name']}, "
        f"on {with_interval(worst['stops_party'])} of days."
    )


def _expectations(summary: Summary) -> list[Bullet]:
    return [
        Bullet(
            f'The expectation of "{find_figure(each["figure"], list(summary["sides"])).words}": '
            f"{each['verdict']}.",
            each["verdict"] == "missed",
        )
        for each in summary["expectations"]
    ]


def outcomes(summary: Summary, colours: Mapping[str, str], title: str = "Who wins") -> Chart:
    rows = [Bar(side, won, colours.get(side, GREY)) for side, won in summary["outcomes"].items()]
    return charts.bars(title, rows, charts.shares("share of battles"))


def lengths(folder: RunFolder, variant: int, colours: Mapping[str, str]) -> Chart:
    counts: Counter[tuple[str | None, int]] = Counter()
    for shard in folder.scan("battles", variant, ("battle", "winner", "rounds")):
        starts = np.unique(shard["battle"].to_numpy(), return_index=True)[1]
        # A day goes as its last fight.
        winners = shard["winner"].take(np.append(starts[1:], len(shard)) - 1).to_pylist()
        rounds = np.add.reduceat(shard["rounds"].to_numpy(), starts).tolist()
        counts.update(zip(winners, rounds, strict=True))
    total = counts.total()
    series = [
        Series(
            "draw" if side is None else f"{side} wins",
            colours.get(side or "", GREY),
            {rounds: wilson(n, total) for (winner, rounds), n in counts.items() if winner == side},
        )
        for side in (*colours, None)
    ]
    scale = Scale("share of battles", lambda each: f"{each['count']:,}", is_share=True)
    return charts.stacks("How long it lasts", [s for s in series if s.estimates], "rounds", scale)


def _losses(summary: Summary, colours: Mapping[str, str]) -> Iterator[Chart]:
    scale = charts.shares("share of battles")
    worst = {"falls": "anyone falls", "wipe": "wiped out", "rout": "routed"}
    rows = [
        Bar(f"{side}: {words}", found[name], colours[side])
        for side, found in summary["sides"].items()
        for name, words in worst.items()
    ]
    yield charts.bars("What it costs each side", rows, scale)
    fights = summary.get("encounters")
    if fights:
        rows = [
            Bar(each["name"], each["stops_party"], colours[summary["party"]]) for each in fights
        ]
        yield charts.bars("Where the day ends for the party", rows, charts.shares("share of days"))
    for fight in (each for each in fights or [summary] if each["battles"]):
        title = f"Who falls in {fight['name']}" if fights else "Who falls"
        yield _who_falls(title, fight["units"], party_of(summary), colours)


def _who_falls(
    title: str, units: Sequence[Summary], party: str, colours: Mapping[str, str]
) -> Chart:
    """The whole party, and then the others who fall most."""
    ranked = sorted(seen_units(units), key=lambda unit: -unit["falls"]["rate"])
    heroes = [unit for unit in ranked if unit["side"] == party]
    others = [unit for unit in ranked if unit["side"] != party][:_MOST_ROWS]
    rows = [
        Bar(_whose(u["side"], u["unit"]), u["falls"], colours[u["side"]]) for u in heroes + others
    ]
    note = "Goes down or dies, even if it rises again."
    most = max(charts.MOST_BARS, len(heroes) + _FEWEST_FOES)
    return charts.bars(title, rows, charts.shares("share of battles"), note, most)


def _whose(side: str | None, name: str) -> str:
    return name if side is None or name.startswith(f"{side}.") else f"{name} ({side})"


def details(folder: RunFolder, record: Summary, variant: int, of: str = "") -> list[Section]:
    """The sections on how fights go. `record` is the manifest of a run, or of one variant."""
    scenario = record["scenario"]
    colours = side_colours(sides_of(scenario))
    read, by_encounter = event_stats_of(folder, variant)
    note = f"From the events of all {plural(read, 'battle')}."
    if read < record["battles"]:
        kept = "stored sample of" if read == record["logged_battles"] else "first"
        note = f"From the {kept} {plural(read, 'battle')} of {record['battles']:,}, so rougher."
    if len(by_encounter) > _MOST_FIGHTS:
        note += f" Only the first {_MOST_FIGHTS} fights of the day are shown."
    sections = []
    for encounter, stats in sorted(by_encounter.items())[:_MOST_FIGHTS]:
        name = [scenario, *scenario["then"]][encounter].get("name", f"fight {encounter + 1}")
        where = "".join(f": {each}" for each in (of, name * bool(scenario["then"])) if each)
        reach = f" {stats.fights:,} of them reach it." * (stats.fights < read)
        sides = {side: colour for side, colour in colours.items() if side in stats.gains}
        calm = " Nobody's morale broke in them." * (not stats.breaks)
        maps = list(_maps(stats, sides, scenario, encounter))
        tables = list(contribution_tables(stats, list(colours)))
        sections += [
            Section(f"How it goes{where}", list(_stats_charts(stats, sides)), note + reach + calm),
            Section(f"What each action contributed{where}", tables, f"{note}{reach} {NOTE}"),
            Section(f"Where it happens{where}", maps, note + reach, is_of_maps=True),
        ]
    return sections


def _stats_charts(stats: EventStats, colours: Mapping[str, str]) -> Iterator[Chart]:
    def by_round(means: Mapping[str, Mapping[int, float]]) -> Sequence[Series]:
        return [
            Series(side, colours[side], {number: exactly(mean) for number, mean in each.items()})
            for side, each in means.items()
        ]

    def ranked(totals: Counter[tuple[str | None, str]]) -> list[Bar]:
        return [
            Bar(_whose(side, name), exactly(total / stats.fights), colours.get(side or "", GREY))
            for (side, name), total in totals.most_common(_MOST_ROWS)
        ]

    yield charts.curves(
        "Who is still standing",
        by_round({side: stats.standing(side) for side in colours}),
        "after round",
        charts.numbers("units still fighting"),
        "On average. A fight that is over stays as it ended.",
    )
    if stats.breaks:
        breaks = {
            side: {number: count / stats.fights for number, count in counts.items()}
            for side, counts in stats.breaks.items()
        }
        scale = charts.numbers("units a battle")
        note = "Units that flee or surrender."
        yield charts.stacks("When morale breaks", by_round(breaks), "round", scale, note)
    for title, totals, label in (
        ("Damage by source", stats.damage, "damage a battle, overkill included"),
        ("Friendly fire", stats.friendly_fire, "damage a battle to the dealer's own side"),
        ("Actions", stats.actions, "uses a battle; attacks count every roll"),
        ("Reactions", stats.reactions, "uses a battle"),
    ):
        if totals:
            yield charts.bars(title, ranked(totals), charts.numbers(label))


def _maps(
    stats: EventStats, colours: Mapping[str, str], scenario: Summary, encounter: int
) -> Iterator[Chart]:
    plan = stored_plan(scenario, encounter)
    for title, counts, what in (
        ("Positions", stats.positions, "share of its units' places as rounds end"),
        ("Falls", stats.falls, "share of its falls"),
    ):
        for side in [side for side in colours if side in counts][:_MOST_SIDES]:
            yield heat_map(
                f"{title}: {side}", plan, cells_covered(plan, counts[side]), colours[side], what
            )
