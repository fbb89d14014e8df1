"""Dice notation: `2d6+1`, `D8`, `1d6 + 1d4`, `4d6kh3`, or a plain number."""

from __future__ import annotations

import re
from typing import Final, final

from affray.sim.dice.distribution import Distribution, certain, pool
from affray.sim.dice.spelling import compact, dice_spanning, without_brackets

MOST_DICE: Final = 200
MOST_SIDES: Final = 1000
LARGEST_NUMBER: Final = 1_000_000
HIGHEST_TOTAL: Final = 5000  # of dice whose odds are needed
_LONGEST_TEXT: Final = 10_000

_TERM: Final = re.compile(
    r"([+-])?(?:(\d{0,9})d(\d{1,9})(?:(k[hl]?|d[hl])(\d{0,9}))?|(\d{1,9}))", re.ASCII
)
_RANGE: Final = re.compile(r"(\d{1,9})(?:-|to)(\d{1,9})", re.ASCII)
_AVERAGE: Final = r"(?P<average>\d{1,9}(?:[.,]\d{1,2})?)"
_AVERAGES: Final = (
    re.compile(rf"(?<![^(+-]){_AVERAGE}\(+(?P<dice>[^()d]*d[^()]*)\)+", re.ASCII),
    re.compile(rf"^(?P<dice>[^()d]*d[^()]*)\((?:avg\.?|average)?{_AVERAGE}\)$", re.ASCII),
)


@final
class Term:
    """Like dice, of which the highest or lowest `keep` are added up."""

    def __init__(self, sign: int, count: int, sides: int, keep: int, highest: bool) -> None:
        self.sign = sign
        self.count = count
        self.sides = sides
        self.keep = keep
        self.highest = highest


@final
class Formula:
    """A sum of dice and a constant. `Battle.roll_formula` rolls it."""

    def __init__(self, terms: list[Term], constant: int) -> None:
        self.terms = terms
        self.constant = constant
        self.lowest = constant
        self.highest = constant
        for term in terms:
            ends = (term.sign * term.keep, term.sign * term.keep * term.sides)
            self.lowest += min(ends)
            self.highest += max(ends)
        self._distribution: Distribution | None = None

    def distribution(self) -> Distribution:
        if self._distribution is None:
            total = certain(self.constant)
            for term in self.terms:
                kept = pool(term.count, term.sides, term.keep, term.highest)
                total = total.plus(kept if term.sign > 0 else kept.negated())
            self._distribution = total
        return self._distribution


def parse(notation: str | int) -> Formula:
    """Read dice notation, or raise a ValueError that says how to write it."""
    return _read(plain_dice(notation), notation)


def plain_dice(notation: str | int) -> str:
    """Notation without spaces, brackets or printed averages: `6 (2D6 + -1)` is `2d6-1`."""
    if len(str(notation)) > _LONGEST_TEXT:
        raise ValueError(f"{notation!r:.40} is too long for dice")
    text = compact(str(notation))
    for pattern in _AVERAGES:
        text = pattern.sub(lambda found: _without_average(found, notation), text)
    text = without_brackets(text)
    ends = _RANGE.fullmatch(text)
    if ends is not None and int(ends[1]) < int(ends[2]):
        dice = dice_spanning(int(ends[1]), int(ends[2]))
        raise ValueError(f"{notation!r} is a range; write the dice that give it, such as {dice}")
    return text


def _without_average(found: re.Match[str], notation: str | int) -> str:
    """Drop a printed average that fits its dice. Stat blocks round down, and print at least 1."""
    printed = float(found["average"].replace(",", "."))
    formula = _read(without_brackets(found["dice"]), notation)
    mean = (formula.lowest + formula.highest) / 2
    if any(term.keep < term.count for term in formula.terms):
        check_odds_are_quick(notation, formula)
        mean = round(formula.distribution().mean(), 6)
    if abs(printed - mean) > 0.05 and printed != max(1, int(mean)) and printed != int(mean):
        raise ValueError(
            f"{notation!r} is ambiguous: the average of {found['dice']} is {mean:g}, so "
            f"{found['average']} may be a multiplier or a slip; write only the dice to roll"
        )
    return "(" * found[0].count("(") + str(found["dice"]) + ")" * found[0].count(")")


def _read(text: str, notation: str | int) -> Formula:
    terms: list[Term] = []
    constant = 0
    position = 0
    while position == 0 or position < len(text):
        found = _TERM.match(text, position)
        if found is None or (position > 0 and found[1] is None):
            raise ValueError(
                f"{notation!r} is not dice notation; write it like 2d6+1, d8, 1d6 + 1d4 or 4d6kh3"
            )
        position = found.end()
        sign = -1 if found[1] == "-" else 1
        if found[6] is not None:
            constant += sign * int(found[6])
            continue
        count = keep = int(found[2] or 1)
        if found[4] is not None:  # to drop the lowest is to keep the highest
            keep = int(found[5] or 1) if found[4][0] == "k" else count - int(found[5] or 1)
        terms.append(Term(sign, count, int(found[3]), keep, found[4] not in ("kl", "dh")))
    _check_limits(notation, terms, constant)
    return Formula(terms, constant)


def check_odds_are_quick(notation: str | int, formula: Formula) -> None:
    """Refuse dice with too many totals: agents weigh every total, many times a turn."""
    if sum(term.keep * term.sides for term in formula.terms) > HIGHEST_TOTAL:
        raise ValueError(
            f"{notation!r} has too many totals to weigh; the dice that count may come to "
            f"{HIGHEST_TOTAL:,} at most, so roll fewer and add a number"
        )


def _check_limits(notation: str | int, terms: list[Term], constant: int) -> None:
    for term in terms:
        if term.count < 1:
            raise ValueError(f"{notation!r} rolls no dice; roll at least one, or write a number")
        if not 1 <= term.sides <= MOST_SIDES:
            raise ValueError(f"{notation!r} needs dice of 1 to {MOST_SIDES} sides")
        if not 1 <= term.keep <= term.count:
            raise ValueError(f"{notation!r} must keep between 1 and {term.count} dice")
    if sum(term.count for term in terms) > MOST_DICE:
        raise ValueError(f"{notation!r} rolls too many dice; the most is {MOST_DICE}")
    if abs(constant) > LARGEST_NUMBER:
        raise ValueError(f"{notation!r} is too large; the most is {LARGEST_NUMBER:,}")
