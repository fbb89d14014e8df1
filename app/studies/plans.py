"""A study's plan: a generator that yields the battles to play next, and returns an answer."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import TypeAlias, TypeVar

from affray.runner.options import StoppingRule
from affray.runner.session import Session
from affray.runner.totals import Variant

_FIRST_STEP = 200  # towards a precision

T = TypeVar("T")
# It yields how many battles each variant should have, and goes on once they are played.
StudyPlan: TypeAlias = Generator[dict[Variant, int], None, T]


def execute(session: Session, plan: StudyPlan[T], stage: str = "") -> T:
    """Play what a plan asks for until it returns its answer. `stage` labels the progress bar."""
    session.bar.set_description(stage)
    while True:
        try:
            wanted = next(plan)
        except StopIteration as stop:
            answer: T = stop.value
            return answer
        session.play(wanted)


def in_lockstep(plans: Sequence[StudyPlan[T]]) -> StudyPlan[list[T]]:
    """Step plans together, so that they share the cores and always number variants alike."""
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


def equal_battles(variants: Sequence[Variant], rule: StoppingRule) -> StudyPlan[list[str]]:
    """Play all the variants equally far, until the rule stops them, and return any warning."""
    played, wanted = 0, rule.most if rule.precision is None else min(rule.most, _FIRST_STEP)
    while True:
        yield dict.fromkeys(variants, wanted)
        played = wanted
        wins = [rate for variant in variants for rate in variant.totals.wins().values()]
        needed = rule.needed(played, wins)
        if needed == played:
            return rule.shortfall(wins)
        wanted = min(max(needed, played + played // 20), 4 * played, rule.most)
