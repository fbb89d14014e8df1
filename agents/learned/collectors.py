"""Agents that play in order to learn, and the buffer of what they saw and chose."""

from __future__ import annotations

from math import exp
from typing import Final, final

from librt.strings import BytesWriter, write_f32_le, write_i32_le
from mypy_extensions import i32

from affray.agents.learned.advice import Advice
from affray.agents.learned.columns import write_row
from affray.agents.learned.luck import Luck
from affray.agents.learned.policy import OptionFeatures, only_option
from affray.agents.learned.scorer import Scorer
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
        self.luck = Luck()

    def note(self, features: OptionFeatures, kept: list[int], chosen: int, chance: float) -> None:
        self.decisions += 1
        self.luck.step()
        write_row(self.situations, features.situation)
        for place in kept:
            write_row(self.rows, features.rows[place])
        write_i32_le(self.counts, i32(len(kept)))
        write_i32_le(self.chosen, i32(kept.index(chosen)))
        write_f32_le(self.chances, chance)


@final
class SamplingAgent(Agent):
    """Draws each option with the chance that a softmax of its score gives it."""

    def __init__(self, scorer: Scorer, adviser: Agent, buffer: RolloutBuffer) -> None:
        super().__init__("explorer", 1)
        self.scorer = scorer
        self.adviser = adviser
        self.buffer = buffer

    def choose(self, decision: Decision) -> Option:
        forced = only_option(decision)
        if forced is not None:
            return forced
        advice = Advice(self.adviser, decision)
        features = OptionFeatures(decision, advice)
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
        return advice.settle(features.option(chosen))


@final
class ImitationAgent(Agent):
    """Plays as its teacher does, and notes which of a policy's options that comes to."""

    def __init__(self, teacher: Agent | None, adviser: Agent, buffer: RolloutBuffer) -> None:
        super().__init__("apprentice", 1, teacher is not None and teacher.forks)
        self.teacher = teacher  # None for the adviser itself
        self.adviser = adviser
        self.buffer = buffer

    def choose(self, decision: Decision) -> Option:
        forced = only_option(decision)
        if forced is not None:
            return forced
        battle, teacher = decision.battle, self.teacher
        if teacher is None:
            advice = Advice(self.adviser, decision)
            option = advice.choice
        else:
            plan = battle.turn_plan  # the teacher's
            battle.turn_plan = None
            advice = Advice(self.adviser, decision)
            battle.turn_plan = plan
            option = _whole_choice(teacher, decision)
        features = OptionFeatures(decision, advice)
        chosen = features.place_of(option)
        self.buffer.note(features, list(range(len(features.rows))), chosen, 1.0)
        return option


def _whole_choice(agent: Agent, decision: Decision) -> Option:
    """What an agent does, and to whom or where."""
    option = agent.choose(decision)
    if not option.is_open:
        return option
    further = Decision(decision.battle, decision.unit, TARGET)
    return agent.choose(further.among(decision.follow_ups(option)))
