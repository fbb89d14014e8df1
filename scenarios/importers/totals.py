"""Telling a row that only sums up a table's other rows from a creature."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from affray.scenarios.problems import Problem

# Only the first two are known among other words, since Count Orlok is no count.
_LABELS = {
    "sum": r".*\b(?:(?:sub|grand)?totals?|sums?)\b.*|all|overall",
    "mean": r".*\b(?:averages?|avg)\b.*|means?",
    "median": r"median",
    "lowest": r"min|minimum|lowest",
    "highest": r"max|maximum|highest",
    "count": r"count",
}
# Rows times columns that must add up before a row of any other name is taken for a total.
_BEYOND_CHANCE = 6


class TableRow(NamedTuple):
    place: str
    name: str
    numbers: Mapping[object, float]  # by column
    has_more: bool  # such as a weapon or dice, which a total seldom has


class _Column:
    def __init__(self) -> None:
        self.count, self.sum, self.lowest, self.highest = 0, 0.0, inf, -inf

    def add(self, number: float) -> None:
        self.count += 1
        self.sum += number
        self.lowest, self.highest = min(self.lowest, number), max(self.highest, number)

    def gives(self, figure: str, number: float) -> bool:
        if self.count == 0 or figure == "sum":
            return abs(number - self.sum) < 0.01
        if figure == "mean":  # rounded, perhaps
            mean = self.sum / self.count
            return abs(number - mean) <= 0.5 or number == int(mean)
        if figure == "median":
            return self.lowest <= number <= self.highest
        return bool(number == getattr(self, figure))


class _Rows:
    def __init__(self, rows: Sequence[TableRow] = ()) -> None:
        self.count = 0
        self.columns: defaultdict[object, _Column] = defaultdict(_Column)
        for row in rows:
            self.add(row)

    def add(self, row: TableRow) -> None:
        self.count += 1
        for column, number in row.numbers.items():
            self.columns[column].add(number)

    def matches(self, row: TableRow, figure: str) -> list[bool]:
        return [self.columns[key].gives(figure, number) for key, number in row.numbers.items()]

    def are_summed_up_by(self, row: TableRow, figure: str) -> bool:
        """Whether a row sums up these. It may also hold a mean, or a sum that is out of date."""
        exact = self.matches(row, figure)
        either = map(max, exact, self.matches(row, "mean")) if figure == "sum" else exact
        fewest = 1 if "total" in row.name.lower() else 2
        is_stale = figure == "sum" and sum(exact) > max(1, len(exact) / 2)
        return self.count >= fewest and 2 * sum(exact) >= len(exact) and (is_stale or all(either))

    def surely_add_up_to(self, row: TableRow) -> bool:
        telling = [key for key, number in row.numbers.items() if number > self.columns[key].highest]
        is_enough = len(telling) > 1 and len(telling) * self.count >= _BEYOND_CHANCE
        return is_enough and all(self.matches(row, "sum"))


def _figures_named(row: TableRow) -> list[str]:
    is_plainly_a_total = "total" in row.name.lower() and len(row.numbers) > 1
    if not row.numbers or (row.has_more and not is_plainly_a_total):
        return []
    if not row.name:
        return ["sum", "mean"] if len(row.numbers) > 1 else []
    name = " ".join(re.findall(r"[^\W\d_]+", row.name[:200].lower()))
    return [figure for figure, label in _LABELS.items() if re.fullmatch(label, name)]


def _sections(rows: Sequence[TableRow]) -> Iterator[list[TableRow]]:
    """The runs of rows before, between and after the rows that are named like totals."""
    section: list[TableRow] = []
    for row in rows:
        if _figures_named(row):
            yield section
            section = []
        else:
            section.append(row)
    yield section


def find_totals(rows: Sequence[TableRow], notes: list[Problem]) -> set[str]:
    """The places of the rows of totals. A row without numbers starts a new part of the table."""
    sections = list(_sections(rows))
    whole = _Rows([row for section in sections for row in section if row.numbers])
    following = (_Rows([row for row in section if row.numbers]) for section in sections[1:])
    above, part, with_subtotals = _Rows(), _Rows(), _Rows()
    latest = part  # which a mean may be of, below its sum
    totals: set[str] = set()
    for row in rows:
        figures = _figures_named(row)
        if figures:
            groups = (latest, above, with_subtotals, whole, next(following))
            is_total = any(each.are_summed_up_by(row, name) for each in groups for name in figures)
        else:
            is_total = not row.has_more and any(g.surely_add_up_to(row) for g in (latest, above))
        with_subtotals.add(row)
        if is_total:
            totals.add(row.place)
            what = f"{row.name!r:.60}" if row.name else "it"
            notes.append(Problem(row.place, f"{what} only adds up other rows, and is left out"))
        elif len(row.name.split()) == 1 and figures:
            text = f"{row.name!r} does not add up the other rows, so it is taken for a creature"
            notes.append(Problem(row.place, text))
        if is_total or not row.numbers:
            part = _Rows()
        else:
            latest = part
            part.add(row)
            above.add(row)
    return totals
