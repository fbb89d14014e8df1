"""Turning the decisions of a paused battle into an environment's steps."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import Any, final

from librt.strings import BytesWriter

from affray.agents.evaluation.encounter_profile import profile_of
from affray.agents.learned.choices import Candidate, recalled, ways_of
from affray.agents.learned.steps import DecisionStep, step_for
from affray.sim.core.decisions import Decision
from affray.sim.core.options import Option
from affray.sim.core.units import NOBODY
from affray.sim.forecast.caching_rules import caches_of
from affray.sim.forecast.destination_cache import DestinationCache
from affray.sim.forecast.threats import ThreatCache


@final
class Stepper:
    """`choice` is the pending step, shown `rows` options at a time, or None at the end.

    `resume` plays an option, and returns the next decision or None.
    """

    def __init__(
        self,
        resume: Callable[[Option], Decision | None],
        units: int,
        rows: int,
        every_cell: bool,
        is_lazy: bool,
    ) -> None:
        self.resume = resume
        self.is_playing = True  # a step after the end is only a placeholder
        self.units = units
        self.rows = rows
        self.every_cell = every_cell
        self.is_lazy = is_lazy
        self.is_observed = True  # so a step is packed while its threats are at hand
        self.choice: DecisionStep | None = None
        self.actions: list[int] = []
        self._writer = BytesWriter()
        # Battles that are stepped in turns share their rules, and would empty each other's.
        self._destinations = DestinationCache()

    def legal(self) -> int:
        """The number of legal actions, which are numbered from 0."""
        choice = self.choice
        return 0 if choice is None else min(self.rows, len(choice.candidates))

    def decider(self) -> int:
        """The unit that is being asked, or NOBODY."""
        choice = self.choice
        return NOBODY if choice is None else choice.context.unit.index

    def packed(self) -> bytes:
        """The pending step's observation. It is empty if there is none."""
        choice = self.choice
        return b"" if choice is None else choice.pack(self.units, self.rows)

    def take(self, action: Any) -> bool:
        """Take an action if it is a legal one, and return whether it was."""
        choice = self.choice
        try:
            number: int = action if isinstance(action, int) else index(action)
        except TypeError:
            return False
        if choice is None or not 0 <= number < self.legal():
            return False
        self.actions.append(number)
        threats = self._freeze(choice.context.decision)
        try:
            option = self._pick(choice, number)
        finally:
            threats.thaw()
        if option is not None:
            self.go_to(self._play(option))
        return True

    def go_to(self, decision: Decision | None) -> None:
        """Ask a decision, or if it leaves no choice, the first after it that does."""
        while decision is not None:
            profile_of(decision.battle.encounter)  # its probes must not run on a frozen cache
            threats = self._freeze(decision)
            try:
                option = self._ask(step_for(decision, self.every_cell, self.is_lazy))
            finally:
                threats.thaw()
            if option is None:
                return
            decision = self._play(option)
        self.is_playing = False

    def _play(self, option: Option) -> Decision | None:
        self.choice = None
        return self.resume(option) if self.is_playing else None

    def _freeze(self, decision: Decision) -> ThreatCache:
        caches = caches_of(decision.battle)
        caches.destinations = self._destinations
        caches.threats.freeze(decision.battle, decision.unit)
        return caches.threats

    # Each of these returns the option to play, or None once it has set the next `choice`.

    def _ask(self, step: DecisionStep) -> Option | None:
        if len(step.candidates) == 1:
            return self._follow(step, step.candidates[0])
        self.choice = step
        if self.is_observed:
            step.pack(self.units, self.rows, self._writer)
        return None

    def _pick(self, step: DecisionStep, number: int) -> Option | None:
        if number == step.shown(self.rows):
            return self._ask(step.narrowed(step.candidates[number:], step.kind))
        return self._follow(step, step.candidates[number])

    def _follow(self, step: DecisionStep, candidate: Candidate) -> Option | None:
        if not candidate.is_pending:
            if len(candidate.follow_ups) > 1:
                return self._ask(step.narrowed(candidate.follow_ups))
            return candidate.meant()
        decision, known = step.context.decision, step.context.strikes
        ways = ways_of(decision, candidate.option, self.every_cell)
        if len(ways) == 1:
            return ways[0]
        if not ways:  # as it would not have been listed if they had been found at once
            others = [each for each in step.candidates if each is not candidate]
            return self._ask(step.narrowed(others, step.kind))
        return self._ask(step.narrowed([recalled(decision, way, known) for way in ways]))
