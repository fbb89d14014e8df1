"""What the gauntlet finds, and confirming it on fresh dice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.results.figures import Figure
from affray.results.intervals import Estimate, side_of, z_among
from affray.studies.plans import Inquiry
from affray.studies.stress.suite import PARTY, PARTY_WINS, Gauntlet, Trial
from affray.studies.variants import Variant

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
        shows_it: NDArray[Any],
        kind: str,
        is_alarm: bool,
        text: str,
        evidence: Estimate,
    ) -> Finding:
        """It names the first battle that shows it."""
        return cls(kind, is_alarm, text, evidence, variant.number, int(np.argmax(shows_it)))


class Confirmed(NamedTuple):
    trial: Trial
    change: Estimate
    variant: Variant
    shows_it: NDArray[np.bool_]


def paired(
    gauntlet: Gauntlet, before: Trial, after: Trial, figure: Figure, z: float | None = None
) -> Estimate:
    change = gauntlet.variant(after).change_from(gauntlet.variant(before), figure, z or z_among(1))
    assert change is not None  # wins, rounds and health apply to every battle
    return change


def differs(gauntlet: Gauntlet, one: Trial, other: Trial) -> bool:
    """Whether any battle went otherwise."""
    return any(paired(gauntlet, one, other, figure)["changed"] for figure in _SIGNS_OF_CHANGE)


def screen(gauntlet: Gauntlet, even: Trial, trials: Sequence[Trial]) -> Inquiry[None]:
    """Each beside the even fight. One that changes nothing in its first battles gets no more."""
    yield gauntlet.wants([even]) | gauntlet.wants(list(trials), 0.25)
    yield gauntlet.wants([trial for trial in trials if differs(gauntlet, even, trial)])


def confirm(
    gauntlet: Gauntlet, even: Trial, trials: Sequence[Trial], figure: Figure, most: int
) -> Inquiry[list[Confirmed]]:
    """Of the largest changes that a screening showed, those that fresh dice show too."""
    seen = {trial: paired(gauntlet, even, trial, figure) for trial in trials}
    leads = sorted(
        (trial for trial in seen if side_of(seen[trial])), key=lambda each: -abs(seen[each]["mean"])
    )
    leads = leads[:most]
    base = even.but(is_fresh=True)
    yield gauntlet.wants([base, *(trial.but(is_fresh=True) for trial in leads)])
    found = []
    for trial in leads:
        fresh = trial.but(is_fresh=True)
        change = paired(gauntlet, base, fresh, figure, z_among(len(leads)))
        if side_of(change) == side_of(seen[trial]):
            before, after = (
                gauntlet.variant(each).values(figure)[: change["pairs"]] for each in (base, fresh)
            )
            shows_it = (after - before) * side_of(change) > 0
            found.append(
                Confirmed(
                    trial, paired(gauntlet, base, fresh, figure), gauntlet.variant(fresh), shows_it
                )
            )
    return found
