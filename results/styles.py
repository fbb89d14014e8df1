"""The odds by style of play, in sentences and in tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from affray.results.display import printable, table
from affray.results.intervals import Estimate, side_of
from affray.results.wording import UNKNOWN, chance, interval, listed, plural

Summary = Mapping[str, Any]
CAREFUL, EXPERT = "careful", "expert"  # the style that the others are set against, and the best
PARTY, FOES = "styles", "foe_styles"  # the summary's keys for each set's outcomes


class StyleSet(NamedTuple):
    figures: str  # the summary's key for its other figures
    title: str


SETS = {
    PARTY: StyleSet("style_figures", "The party plays"),
    FOES: StyleSet("foe_style_figures", "The foes play"),
}
_FRACTIONS = {
    1 / 10: "a tenth",
    1 / 5: "a fifth",
    1 / 4: "a quarter",
    1 / 3: "a third",
    1 / 2: "half",
    2 / 3: "two thirds",
    3 / 4: "three quarters",
}
_NEAR = 0.04  # to a fraction
_ROUGH = 5  # points, to which a slow expert's few battles are rounded


def party_wins(summary: Summary, key: str) -> dict[str, Estimate]:
    return {style: outcomes[summary["party"]] for style, outcomes in summary[key].items()}


def answer(summary: Summary) -> str:
    """The range of the odds. It puts down to play only what the paired battles clearly show."""
    figures, expert = summary[SETS[PARTY].figures], summary[PARTY][EXPERT][summary["party"]]
    wins, is_clear = _compared(summary, PARTY)
    lead = figures[EXPERT]["change"]
    whole = _played_in_full(figures)
    has_lead = EXPERT not in whole and lead is not None and side_of(lead) > 0
    odds = _span(wins)
    if has_lead:
        rough = min(100 - _ROUGH, _ROUGH * round(100 * expert["rate"] / _ROUGH))
        top = max(_points(max(wins)), rough)
        odds = f"{_points(min(wins))} to about {top}%"
    cause = "by how well it plays" if is_clear or has_lead else "and no style clearly changes that"
    falls = [figures[style]["falls"]["rate"] for style in whole]
    foes, do_foes_matter = _compared(summary, FOES)
    return " ".join(
        [
            f"The party wins {odds}, {cause}; someone falls in {_how_often(falls)} of the fights.",
            _of_the_expert(expert, figures[EXPERT], EXPERT in whole),
            f"By how well its foes play, the party wins {_span(foes)}."
            if do_foes_matter
            else "How well its foes play makes no clear difference.",
        ]
    )


def _played_in_full(figures: Summary) -> list[str]:
    """The styles that played every battle, as a slow expert seldom does."""
    most = figures[CAREFUL]["battles"]
    return [style for style, own in figures.items() if own["battles"] == most]


def _compared(summary: Summary, key: str) -> tuple[list[float], bool]:
    """The party's wins in the styles that played every battle, and whether they clearly differ."""
    wins, figures = party_wins(summary, key), summary[SETS[key].figures]
    whole = _played_in_full(figures)
    changes = [figures[style]["change"] for style in whole]
    return [wins[style]["rate"] for style in whole], any(map(side_of, changes))


def _of_the_expert(won: Estimate, figures: Summary, is_whole: bool) -> str:
    if not figures["battles"]:
        return "Expert play was not tried, because this fight is too big to search."
    battles = plural(figures["battles"], "battle")
    verdict = side_of(figures["change"])
    if verdict > 0 and is_whole:
        return f"In {battles}, expert play did better than careful play."
    if verdict > 0:
        return (
            f"The top figure is from {battles} of expert play ({_span([won['low'], won['high']])})."
        )
    if verdict < 0:
        return f"In {battles}, expert play did worse than careful play."
    return f"In {battles}, expert play could not be told from careful play."


def _points(rate: float) -> int:
    """A rate in whole percent, which is 0 or 100 only if it is exactly so."""
    points = round(100 * rate)
    return points if rate in (0, 1) else min(99, max(1, points))


def _span(rates: list[float]) -> str:
    low, high = _points(min(rates)), _points(max(rates))
    return f"{low}%" if low == high else f"{low} to {high}%"


def _how_often(rates: list[float]) -> str:
    for fraction, words in _FRACTIONS.items():
        if all(abs(rate - fraction) <= _NEAR for rate in rates):
            return words
    return "none" if max(rates) == 0 else "all" if min(rates) == 1 else _span(rates)


def styles_note(summary: Summary) -> str:
    replaced = [
        side
        for side, agent in summary["agents"].items()
        if agent != summary[SETS[PARTY].figures][CAREFUL]["agent"] or side in summary["unit_agents"]
    ]
    expert = summary[SETS[PARTY].figures][EXPERT]["agent"]
    note = f"The expert is {expert}. While one side tries a style, the other plays as written."
    if summary["party"] != "party":
        note = f"The party is {summary['party']}. {note}"
    return note + f" A style replaces the agents and tactics of {listed(replaced)}." * bool(
        replaced
    )


def styles_view(summary: Summary) -> RenderableType:
    parts: list[RenderableType] = [Text(summary["styles_answer"], style="bold"), ""]
    for key, (figures, title) in SETS.items():
        headings = (title, "Party wins", "95% interval", "Someone falls", "Rounds", "Battles")
        parts += [table(headings, _rows(party_wins(summary, key), summary[figures]), 1), ""]
    return Group(*parts, Text(printable(styles_note(summary))))


def _rows(wins: Mapping[str, Estimate], figures: Summary) -> Iterator[tuple[str, ...]]:
    for style, won in wins.items():
        own = figures[style]
        rounds = UNKNOWN if own["rounds"]["mean"] is None else f"{own['rounds']['mean']:.1f}"
        yield style, chance(won), interval(won), chance(own["falls"]), rounds, f"{own['battles']:,}"
