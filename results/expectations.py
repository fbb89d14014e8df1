"""What a scenario expects of its odds, and whether a run bears that out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from affray.results.figures import find_figure
from affray.results.intervals import side_of, value_of
from affray.results.statistics import Totals
from affray.scenarios.problems import Problem
from affray.scenarios.schema import Expectation


def find_mistakes(expectations: Sequence[Expectation], sides: Sequence[str]) -> list[Problem]:
    problems = []
    for index, expected in enumerate(expectations):
        try:
            figure = find_figure(expected.figure, sides)
        except ValueError as error:
            problems.append(Problem(f"expectations.{index}.figure", str(error)))
            continue
        for key, bound in (("at_least", expected.at_least), ("at_most", expected.at_most)):
            if figure.is_share and bound is not None and bound > 1:
                text = f"this is a share from 0 to 1; for {bound:g}%, write {bound / 100:g}"
                problems.append(Problem(f"expectations.{index}.{key}", text))
    return problems


def judge(expected: Expectation, totals: Totals) -> dict[str, Any]:
    """Judge an expectation. It is missed only if the whole interval is outside, not by chance."""
    figure = find_figure(expected.figure, list(totals.wins()))
    found = totals.estimate(figure)
    bounds = [(expected.at_least, 1), (expected.at_most, -1)]
    # 1 for each bound that is clearly kept, and -1 for one that is clearly broken.
    kept = [
        1 if found["low" if way > 0 else "high"] == bound else way * side_of(found, bound)
        for bound, way in bounds
        if bound is not None
    ]
    return {
        **expected.model_dump(),
        "value": value_of(found),
        "low": found["low"],
        "high": found["high"],
        "verdict": {1: "met", 0: "unclear", -1: "missed"}[min(kept)],
    }
