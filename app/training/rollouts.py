"""Playing battles in a worker, and bringing back what the learner saw in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from affray.agents.learned.collectors import ImitationAgent, RolloutBuffer, SamplingAgent
from affray.agents.learned.luck import KINDS, Watched
from affray.agents.learned.policy import Policy
from affray.agents.learned.policy_rows import POLICY_OPTION
from affray.agents.learned.policy_situation import POLICY_SITUATION
from affray.agents.loading.built_in import built_in
from affray.agents.loading.policy_file import ADVISER, Parameters, scorer_of
from affray.runner.lineup import PackedLineup
from affray.runner.shards import lineup_for
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Agent
from affray.sim.core.endings import ROUND_LIMIT
from affray.sim.core.units import NOBODY
from affray.sim.play.batch import Batch, fights_of
from affray.training.generated import Draw
from affray.training.network import Floats, Groups, Indices

IMITATE, IMPROVE, TEST = "imitate", "improve", "test"
_STALLING = -0.5  # or a policy that is behind would learn to run out the clock
_MOST_BATTLES = 2000  # for a side that is seldom asked anything
_ONE_SIDED = 6  # wins to none, after which a generated encounter is given up


@dataclass(frozen=True)
class RolloutJob:
    """A worker's job: `size` battles a side in a test, or else battles until `size` decisions."""

    lineups: dict[str, PackedLineup]  # by the learner's side; it plays each in turn
    phase: str
    seed: int
    size: int
    net: Parameters
    opponent: Parameters | None = None  # a snapshot, in place of the lineup's opponent
    first: int = 0
    draw: Draw | None = None  # an encounter for the lineups' agents, in place of their own


class Experience(NamedTuple):
    """What rollouts saw, by decision; `lengths` and `rewards` are by fight."""

    groups: Groups
    chosen: Indices
    chances: Floats
    luck: Floats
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
            np.concatenate([each.luck for each in parts]),
            np.concatenate([each.lengths for each in parts]),
            np.concatenate([each.rewards for each in parts]),
            sum((each.results for each in parts), Counter[str]()),
        )


def _days(job: RolloutJob, buffer: RolloutBuffer) -> dict[str, list[Batch]]:
    lineups = {side: lineup_for(packed) for side, packed in job.lineups.items()}
    if job.draw is not None:
        scenario = job.draw.scenario()
        lineups = {side: each.moved_to(scenario) for side, each in lineups.items()}
    days = {side: each.day(job.seed) for side, each in lineups.items()}
    for side, day in days.items():
        _seat(job, side, day, buffer)
    return days


def _seat(job: RolloutJob, side: str, day: list[Batch], buffer: RolloutBuffer) -> None:
    scorer, adviser = scorer_of(job.net), built_in(ADVISER)
    opponent = None
    if job.opponent is not None:
        opponent = SamplingAgent(scorer_of(job.opponent), adviser, RolloutBuffer())

    def collector(teacher: Agent) -> Agent:
        if job.phase == IMITATE:
            return ImitationAgent(None if teacher.name == ADVISER else teacher, adviser, buffer)
        if job.phase == IMPROVE:
            return SamplingAgent(scorer, adviser, buffer)
        return Policy("policy", scorer, adviser)

    for batch in day:
        fight = batch.encounter
        batch.agents = [
            collector(agent) if fight.sides[slot.side] == side else opponent or agent
            for slot, agent in zip(fight.slots, batch.agents, strict=True)
        ]
        if job.phase != TEST:
            batch.agents = [Watched(agent, buffer.luck) for agent in batch.agents]


def _reward(battle: Battle, side: str) -> float:
    return _STALLING if battle.end == ROUND_LIMIT else battle.result_for(side)


def roll_out(job: RolloutJob) -> Experience:
    buffer = RolloutBuffer()
    days = _days(job, buffer)
    ends = [0]
    rewards: list[float] = []
    results: Counter[str] = Counter()
    winners: Counter[int] = Counter()
    for number in range(job.size if job.phase == TEST else _MOST_BATTLES):
        for turn, (side, day) in enumerate(days.items()):
            earlier = len(rewards)
            for battle in fights_of(day, (job.first + number) * len(days) + turn):
                sides = battle.encounter.sides
                buffer.luck.begin(sides.index(side) if side in sides else NOBODY)
                battle.run()
                buffer.luck.settle()
                winners[battle.winner] += 1
                if side in sides:
                    ends.append(buffer.decisions)
                    rewards.append(_reward(battle, side))
            if len(rewards) > earlier:  # a day may end before a side's fight
                results[{1.0: "won", -1.0: "lost"}.get(rewards[-1], "drawn")] += 1
        is_one_sided = job.draw is not None and len(winners) == 1 and winners.total() >= _ONE_SIDED
        if job.phase != TEST and (buffer.decisions >= job.size or is_one_sided):
            break
    groups = Groups(
        np.frombuffer(buffer.situations.getvalue(), "<f4").reshape(-1, len(POLICY_SITUATION.names)),
        np.frombuffer(buffer.rows.getvalue(), "<f4").reshape(-1, len(POLICY_OPTION.names)),
        np.frombuffer(buffer.counts.getvalue(), "<i4").astype(np.intp),
    )
    return Experience(
        groups,
        np.frombuffer(buffer.chosen.getvalue(), "<i4").astype(np.intp),
        np.frombuffer(buffer.chances.getvalue(), "<f4"),
        np.array(buffer.luck.amounts, np.float32).reshape(-1, KINDS),
        np.diff(ends),
        np.array(rewards, np.float32),
        results,
    )
