"""Agents that play in order to learn, and the buffer of what they saw and chose."""

from __future__ import annotations

from math import exp
from typing import Final, final

from librt.strings import BytesWriter, write_f32_le, write_i32_le
from mypy_extensions import i32

from affray.agents.learned.choices import Candidate, candidate_for, place_of
from affray.agents.learned.columns import write_row
from affray.agents.learned.policy import OptionFeatures, Scorer, flat_candidates, only_option
from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.decisions import TARGET, Agent, Decision
from affray.sim.core.options import Option

_DIE: Final = 1 << 30
_NEGLIGIBLE: Final = 0.001  # of the likeliest option's chance: such rows teach nothing


@final
class RolloutBuffer:
    """Decisions as little-endian 32-bit numbers. All but `rows` have one entry for each."""

    def __init__(self) -> None:
        self.decisions = 0
        self.situations = BytesWriter()
        self.rows = BytesWriter()
        self.counts = BytesWriter()
        self.chosen = BytesWriter()
        self.chances = BytesWriter()

    def note(self, features: OptionFeatures, kept: list[int], chosen: int, chance: float) -> None:
        self.decisions += 1
        write_row(self.situations, features.situation)
        for place in kept:
            write_row(self.rows, features.rows[place])
        write_i32_le(self.counts, i32(len(kept)))
        write_i32_le(self.chosen, i32(kept.index(chosen)))
        write_f32_le(self.chances, chance)


@final
class SamplingAgent(Agent):
    """Draws each option with the chance that a softmax of its score gives it."""

    def __init__(self, scorer: Scorer, buffer: RolloutBuffer) -> None:
        super().__init__("explorer", 1)
        self.scorer = scorer
        self.buffer = buffer

    def choose(self, decision: Decision) -> Option:
        forced = only_option(decision)
        if forced is not None:
            return forced
        features = OptionFeatures(decision, flat_candidates(decision))
        scores = self.scorer.scores(features.situation, features.rows)
        top = max(scores)
        odds = [exp(score - top) for score in scores]
        kept = [place for place in range(len(odds)) if odds[place] >= _NEGLIGIBLE]
        total = 0.0
        for place in kept:
            total += odds[place]
        left = total * float(decision.roll(_DIE)) / float(_DIE)
        chosen = kept[0]
        for chosen in kept:
            left -= odds[chosen]
            if left <= 0.0:
                break
        self.buffer.note(features, kept, chosen, odds[chosen] / total)
        return features.options[chosen]


@final
class ImitationAgent(Agent):
    """Plays as its teacher does, and notes which of a policy's options that comes to."""

    def __init__(self, teacher: Agent, buffer: RolloutBuffer) -> None:
        super().__init__("apprentice", 1, teacher.forks)
        self.teacher = teacher
        self.buffer = buffer

    def choose(self, decision: Decision) -> Option:
        option = self.teacher.choose(decision)
        if only_option(decision) is not None:
            return option
        if option.is_open:
            further = Decision(decision.battle, decision.unit, TARGET)
            option = self.teacher.choose(further.among(decision.follow_ups(option)))
        candidates = flat_candidates(decision)
        chosen = place_of(option, candidates)
        chosen = _nearest_move(decision, option, candidates) if chosen < 0 else chosen
        if chosen < 0:
            chosen = len(candidates)
            candidates.append(candidate_for(decision, option))
        self.buffer.note(
            OptionFeatures(decision, candidates), list(range(len(candidates))), chosen, 1.0
        )
        return option


def _nearest_move(decision: Decision, option: Option, candidates: list[Candidate]) -> int:
    found = -1
    least = UNREACHABLE
    for place, candidate in enumerate(candidates):
        other = candidate.option
        if other.action is option.action and other.route and option.route:
            distance = decision.battle.board.distance(other.route[-1], option.route[-1])
            if distance < least:
                found, least = place, distance
    return found
