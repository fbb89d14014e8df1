"""A trained policy: a small network that scores each option's row, given the situation."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec

from affray.agents.evaluation.attacks import Strike
from affray.agents.learned.advice import Advice
from affray.agents.learned.choices import Candidate, candidate_for, candidates_of, place_of
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.policy_rows import policy_row
from affray.agents.learned.policy_situation import policy_situation
from affray.agents.learned.scorer import Scorer
from affray.agents.learned.situation import situation_row
from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.options import ANYWHERE, Option
from affray.sim.forecast.caching_rules import caches_of

_ROUNDING: Final = 1e-9
_SHORTER_MOVES: Final = ("advance", "withdraw")


@final
class OptionFeatures:
    """A decision laid out flat, so that "what" and "whom or where" are weighed together.

    Without advice, it has only the columns of a policy in format 1.
    """

    def __init__(self, decision: Decision, advice: Advice | None) -> None:
        self.advice = advice
        self.candidates: list[Candidate] = []
        self.rows: list[vec[float]] = []
        threats = caches_of(decision.battle).threats
        if advice is not None:
            threats.freeze(decision.battle, decision.unit)
        try:
            self.context = FeatureContext(decision)
            if advice is None:
                self.situation = situation_row(self.context)
            else:
                self.situation = policy_situation(self.context, advice)
                self._add_advised(advice)
            scored = self.candidates.copy()
            for candidate in flat_candidates(decision, self.context.strikes):
                if place_of(candidate.option, scored) < 0:
                    self._add(candidate, None)
        finally:
            threats.thaw()

    def _add_advised(self, advice: Advice) -> None:
        decision = self.context.decision
        self._add(candidate_for(decision, advice.choice), advice.score)
        for note in advice.notes:
            if place_of(note.option, self.candidates) < 0:
                self._add(candidate_for(decision, note.option), note.score)

    def _add(self, candidate: Candidate, score: float | None) -> None:
        context, advice = self.context, self.advice
        self.candidates.append(candidate)
        if advice is None:
            self.rows.append(candidate.row(context))
        else:
            self.rows.append(policy_row(context, advice, candidate, score))

    def option(self, place: int) -> Option:
        return self.candidates[place].option

    def place_of(self, option: Option) -> int:
        """The row of an option, or of the move that ends nearest. Any other is added."""
        place = place_of(option, self.candidates)
        if place < 0:
            place = self._nearest_move(option)
        if place < 0:
            place = len(self.candidates)
            self._add(candidate_for(self.context.decision, option), None)
        return place

    def _nearest_move(self, option: Option) -> int:
        found = -1
        least = UNREACHABLE
        for place, candidate in enumerate(self.candidates):
            other = candidate.option
            if other.action is option.action and other.route and option.route:
                distance = self.context.battle.board.distance(other.route[-1], option.route[-1])
                if distance < least:
                    found, least = place, distance
        return found


def flat_candidates(decision: Decision, known: list[Strike]) -> list[Candidate]:
    """Every candidate, plus 1/3 and 2/3 of each advance and retreat: full moves often overshoot."""
    flat: list[Candidate] = []
    for candidate in candidates_of(decision, False, known):
        flat.extend(candidate.follow_ups or [candidate])
        for way in candidate.follow_ups:
            move = way.option
            if move.action.tags & ANYWHERE and move.detail in _SHORTER_MOVES:
                flat.extend([candidate_for(decision, each) for each in _shorter(decision, move)])
    return flat


def _shorter(decision: Decision, move: Option) -> list[Option]:
    found: list[Option] = []
    tried = 0
    for thirds in (1, 2):
        steps = (thirds * len(move.route) + 1) // 3
        if tried < steps < len(move.route):
            option = decision.follow(move.action, move.route[:steps], decision.unit.action_points)
            if option is not None and len(option.route) == steps:
                option.detail = move.detail
                found.append(option)
        tried = steps
    return found


def only_option(decision: Decision) -> Option | None:
    options = decision.options()
    return options[0] if len(options) == 1 else None


@final
class Policy(Agent):
    """An agent that takes the option with the highest score, and among equals the first."""

    def __init__(self, name: str, scorer: Scorer, adviser: Agent | None) -> None:
        super().__init__(name, 1)
        self.scorer = scorer
        self.adviser = adviser

    def choose(self, decision: Decision) -> Option:
        forced = only_option(decision)
        if forced is not None:
            return forced
        adviser = self.adviser
        advice = None if adviser is None else Advice(adviser, decision)
        features = OptionFeatures(decision, advice)
        scores = self.scorer.scores(features.situation, features.rows)
        best = 0
        for place, score in enumerate(scores):
            decision.note(features.option(place), score)
            if score > scores[best] + _ROUNDING:
                best = place
        option = features.option(best)
        return option if advice is None else advice.settle(option)
