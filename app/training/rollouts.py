"""Playing battles in a worker, and bringing back what the learner saw in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from affray.agents.learned.collectors import ImitationAgent, RolloutBuffer, SamplingAgent
from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.policy import Policy
from affray.agents.learned.situation import SITUATION
from affray.agents.loading.policy_file import Parameters, scorer_of
from affray.runner.lineup import PackedLineup
from affray.runner.shards import lineup_for
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Agent
from affray.sim.core.endings import ROUND_LIMIT
from affray.sim.play.batch import Batch, fights_of
from affray.training.network import Floats, Groups, Indices

IMITATE, IMPROVE, TEST = "imitate", "improve", "test"
_STALLING = -0.5  # or a policy that is behind would learn to run out the clock
_MOST_BATTLES = 2000  # for a side that is seldom asked anything


@dataclass(frozen=True)
class RolloutJob:
    """A worker's job: `size` battles in a test, or else battles until `size` decisions."""

    lineup: PackedLineup
    side: str
    phase: str
    seed: int
    size: int
    net: Parameters
    opponent: Parameters | None = None  # a snapshot, in place of the lineup's opponent
    first: int = 0


class Experience(NamedTuple):
    """What rollouts saw, by decision; `lengths` and `rewards` are by fight."""

    groups: Groups
    chosen: Indices
    chances: Floats
    lengths: Indices
    rewards: Floats
    results: Counter[str]

    @classmethod
    def joined(cls, parts: Sequence[Experience]) -> Experience:
        groups = Groups(*map(np.concatenate, zip(*(each.groups for each in parts), strict=True)))
        return cls(
            groups,
            np.concatenate([each.chosen for each in parts]),
            np.concatenate([each.chances for each in parts]),
            np.concatenate([each.lengths for each in parts]),
            np.concatenate([each.rewards for each in parts]),
            sum((each.results for each in parts), Counter[str]()),
        )


def _seat(job: RolloutJob, day: list[Batch], buffer: RolloutBuffer) -> None:
    scorer = scorer_of(job.net)
    opponent = (
        None if job.opponent is None else SamplingAgent(scorer_of(job.opponent), RolloutBuffer())
    )

    def collector(teacher: Agent) -> Agent:
        if job.phase == IMITATE:
            return ImitationAgent(teacher, buffer)
        return SamplingAgent(scorer, buffer) if job.phase == IMPROVE else Policy("policy", scorer)

    for batch in day:
        fight = batch.encounter
        batch.agents = [
            collector(agent) if fight.sides[slot.side] == job.side else opponent or agent
            for slot, agent in zip(fight.slots, batch.agents, strict=True)
        ]


def _reward(battle: Battle, side: str) -> float:
    return _STALLING if battle.end == ROUND_LIMIT else battle.result_for(side)


def roll_out(job: RolloutJob) -> Experience:
    day = lineup_for(job.lineup).day(job.seed)
    buffer = RolloutBuffer()
    _seat(job, day, buffer)
    ends = [0]
    rewards: list[float] = []
    results: Counter[str] = Counter()
    for number in range(job.size if job.phase == TEST else _MOST_BATTLES):
        earlier = len(rewards)
        for battle in fights_of(day, job.first + number):
            battle.run()
            if job.side in battle.encounter.sides:
                ends.append(buffer.decisions)
                rewards.append(_reward(battle, job.side))
        if len(rewards) > earlier:  # a day may end before a side's fight
            results[{1.0: "won", -1.0: "lost"}.get(rewards[-1], "drawn")] += 1
        if job.phase != TEST and buffer.decisions >= job.size:
            break
    groups = Groups(
        np.frombuffer(buffer.situations.getvalue(), "<f4").reshape(-1, len(SITUATION.names)),
        np.frombuffer(buffer.rows.getvalue(), "<f4").reshape(-1, len(OPTION.names)),
        np.frombuffer(buffer.counts.getvalue(), "<i4").astype(np.intp),
    )
    return Experience(
        groups,
        np.frombuffer(buffer.chosen.getvalue(), "<i4").astype(np.intp),
        np.frombuffer(buffer.chances.getvalue(), "<f4"),
        np.diff(ends),
        np.array(rewards, np.float32),
        results,
    )
