"""What the gauntlet finds, and confirming it on fresh dice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.results.figures import Figure
from affray.results.intervals import Estimate, side_of, z_among
from affray.runner.totals import Variant
from affray.studies.plans import StudyPlan
from affray.studies.stress.suite import PARTY, PARTY_WINS, StressSuite, Trial

_SIGNS_OF_CHANGE = (
    PARTY_WINS,
    Figure("rounds"),
    Figure("health", PARTY),
    Figure("health", "monsters"),
)


class Finding(NamedTuple):
    kind: str
    is_alarm: bool
    text: str
    evidence: Estimate  # from the fresh dice
    variant: int
    battle: int

    @classmethod
    def seen_in(
        cls,
        variant: Variant,
        is_example: NDArray[Any],
        kind: str,
        is_alarm: bool,
        text: str,
        evidence: Estimate,
    ) -> Finding:
        """It names the first battle that shows it."""
        return cls(kind, is_alarm, text, evidence, variant.number, int(np.argmax(is_example)))


class Confirmed(NamedTuple):
    trial: Trial
    change: Estimate
    variant: Variant
    is_example: NDArray[np.bool_]


def paired(
    suite: StressSuite, before: Trial, after: Trial, figure: Figure, z: float | None = None
) -> Estimate:
    change = suite.variant(after).change_from(suite.variant(before), figure, z or z_among(1))
    assert change is not None  # wins, rounds and health apply to every battle
    return change


def differs(suite: StressSuite, one: Trial, other: Trial) -> bool:
    """Whether any battle went otherwise."""
    return any(paired(suite, one, other, figure)["changed"] for figure in _SIGNS_OF_CHANGE)


def screen(suite: StressSuite, even: Trial, trials: Sequence[Trial]) -> StudyPlan[None]:
    """Each beside the even fight. One that changes nothing in its first battles gets no more."""
    yield suite.request([even]) | suite.request(list(trials), 0.25)
    yield suite.request([trial for trial in trials if differs(suite, even, trial)])


def confirm(
    suite: StressSuite, even: Trial, trials: Sequence[Trial], figure: Figure, most: int
) -> StudyPlan[list[Confirmed]]:
    """Of the largest changes that a screening showed, those that fresh dice show too."""
    seen = {trial: paired(suite, even, trial, figure) for trial in trials}
    candidates = sorted(
        (trial for trial in seen if side_of(seen[trial])), key=lambda each: -abs(seen[each]["mean"])
    )
    candidates = candidates[:most]
    base = even.but(is_fresh=True)
    yield suite.request([base, *(trial.but(is_fresh=True) for trial in candidates)])
    found = []
    for trial in candidates:
        fresh = trial.but(is_fresh=True)
        change = paired(suite, base, fresh, figure, z_among(len(candidates)))
        if side_of(change) == side_of(seen[trial]):
            before, after = (
                suite.variant(each).values(figure)[: change["pairs"]] for each in (base, fresh)
            )
            is_example = (after - before) * side_of(change) > 0
            found.append(
                Confirmed(
                    trial, paired(suite, base, fresh, figure), suite.variant(fresh), is_example
                )
            )
    return found
