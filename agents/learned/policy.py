"""A trained policy: a small network that scores each option's row, given the situation."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.agents.learned.choices import Candidate, candidate_for, candidates_of
from affray.agents.learned.columns import bounded
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.situation import situation_row
from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.options import ANYWHERE, Option

_ROUNDING: Final = 1e-9
_SHORTER_MOVES: Final = ("advance", "withdraw")


@final
class Scorer:
    """score = output . relu(row x rows + situation x context + bias) + direct . row

    The matrices are flat, a feature at a time.
    """

    def __init__(
        self,
        rows: list[float],
        context: list[float],
        bias: list[float],
        output: list[float],
        direct: list[float],
    ) -> None:
        self.rows = vec[float](rows)
        self.context = vec[float](context)
        self.bias = vec[float](bias)
        self.output = vec[float](output)
        self.direct = vec[float](direct)

    def scores(self, situation: vec[float], rows: list[vec[float]]) -> list[float]:
        shared = self.bias[:]
        _add_product(shared, situation, self.context)
        output = self.output
        direct = self.direct
        scores: list[float] = []
        for row in rows:
            hidden = shared[:]
            _add_product(hidden, row, self.rows)
            score = 0.0
            for neuron in range(len(hidden)):
                if hidden[neuron] > 0.0:
                    score += hidden[neuron] * output[neuron]
            for column in range(len(row)):
                score += bounded(row[column]) * direct[column]
            scores.append(score)
        return scores


def _add_product(hidden: vec[float], row: vec[float], matrix: vec[float]) -> None:
    width: i64 = len(hidden)
    for column in range(len(row)):
        if row[column] != 0.0:  # most are
            feature = bounded(row[column])
            first = column * width
            for neuron in range(width):
                hidden[neuron] += feature * matrix[first + neuron]


@final
class OptionFeatures:
    """A decision laid out flat, so that "what" and "whom or where" are weighed together."""

    def __init__(self, decision: Decision, candidates: list[Candidate]) -> None:
        self.context = FeatureContext(decision)
        self.situation = situation_row(self.context)
        self.options = [each.option for each in candidates]
        self.rows = [each.row(self.context) for each in candidates]


def flat_candidates(decision: Decision) -> list[Candidate]:
    """Every candidate, plus 1/3 and 2/3 of each advance and retreat: full moves often overshoot."""
    flat: list[Candidate] = []
    for candidate in candidates_of(decision, False):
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

    def __init__(self, name: str, scorer: Scorer) -> None:
        super().__init__(name, 1)
        self.scorer = scorer

    def choose(self, decision: Decision) -> Option:
        forced = only_option(decision)
        if forced is not None:
            return forced
        features = OptionFeatures(decision, flat_candidates(decision))
        scores = self.scorer.scores(features.situation, features.rows)
        best = 0
        for place, score in enumerate(scores):
            decision.note(features.options[place], score)
            if score > scores[best] + _ROUNDING:
                best = place
        return features.options[best]
