"""A study's search, as a generator of what it wants played next."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import TypeAlias, TypeVar

from affray.runner.options import StoppingRule
from affray.runner.totals import Variant

_FIRST_STEP = 200  # towards a precision

T = TypeVar("T")
# It yields how many battles each variant should have, and goes on once they are played.
StudyPlan: TypeAlias = Generator[dict[Variant, int], None, T]


def in_lockstep(plans: Sequence[StudyPlan[T]]) -> StudyPlan[list[T]]:
    """In step, so that they share the cores and number their variants alike in every run."""
    answers: dict[int, T] = {}
    while True:
        wanted: dict[Variant, int] = {}
        for index, plan in enumerate(plans):
            try:
                asked = {} if index in answers else next(plan)
            except StopIteration as stop:
                answers[index] = stop.value
                continue
            wanted |= {
                variant: max(most, wanted.get(variant, 0)) for variant, most in asked.items()
            }
        if len(answers) == len(plans):
            return [answers[index] for index in range(len(plans))]
        yield wanted


def equal_battles(variants: Sequence[Variant], extent: StoppingRule) -> StudyPlan[list[str]]:
    """The same number of battles for each, as far as the extent goes. It returns any warning."""
    played, wanted = 0, extent.most if extent.precision is None else min(extent.most, _FIRST_STEP)
    while True:
        yield dict.fromkeys(variants, wanted)
        played = wanted
        wins = [rate for variant in variants for rate in variant.totals.wins().values()]
        needed = extent.needed(played, wins)
        if needed == played:
            return extent.shortfall(wins)
        wanted = min(max(needed, played + played // 20), 4 * played, extent.most)
