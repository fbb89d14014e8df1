"""Which battles each iteration plays: the encounters, the opponents and the dice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from affray.agents.loading.policy_file import ADVISER, Parameters
from affray.runner.lineup import AgentSource, Lineup, PackedLineup, assign_agents, find_side
from affray.runner.options import LARGEST_SEED
from affray.scenarios.loading import Scenario
from affray.training.generated import HELD_OUT, Draw
from affray.training.rollouts import IMITATE, IMPROVE, TEST, RolloutJob
from affray.training.sources import Source

SELF = "self"
_BASELINE = "tactician"  # for imitating and testing, in place of a snapshot
_MIX = [*[_BASELINE] * 13, "brute", "skirmisher", SELF]  # one for each job
_IMITATIONS, _IMITATIONS_OF_ADVISER = 6, 2  # iterations
_JOBS = 8  # an iteration, whatever the number of workers
_JOBS_WHEN_GENERATED = 16  # each in an encounter of its own
_FEWER_FROM_SEARCH = 16
_TESTS_A_JOB = 50
_FEWEST_TESTS, _MOST_TESTS = 10, 2000  # for each seat


class Matchup(NamedTuple):
    """Sides to learn against one opponent. Each side's lineup has the teacher on that side."""

    source: Source
    lineups: dict[str, Lineup]
    opponent: str
    is_self_play: bool

    def packed(self) -> dict[str, PackedLineup]:
        return {side: each.packed for side, each in self.lineups.items()}

    def teacher(self) -> str:
        return next(each.side_agents()[side] for side, each in self.lineups.items())


def matchups_for(
    sources: list[Source],
    side: str | None,
    teacher: AgentSource | None,
    opponents: Sequence[AgentSource] | None,
) -> list[Matchup]:
    matchups = []
    for source in sources:
        scenario = source.scenario
        sides = scenario.sides if side is None else [find_side(scenario, side, "--side")]
        for opponent in opponents or (_MIX if source.series else [_BASELINE]):
            lineups = {own: _line_up(scenario, own, teacher, opponent) for own in sides}
            agents = lineups[sides[0]].side_agents()
            name = next(agent for each, agent in agents.items() if each != sides[0])
            # A generated encounter is seldom even, and is played only once, so from every side.
            groups = [lineups] if source.series else [{own: lineups[own]} for own in sides]
            matchups += [Matchup(source, each, name, opponent == SELF) for each in groups]
    return matchups


def _line_up(
    scenario: Scenario, side: str, teacher: AgentSource | None, opponent: AgentSource
) -> Lineup:
    others = dict.fromkeys(scenario.sides, _BASELINE if opponent == SELF else opponent)
    agents = others | {side: "basic" if teacher is None else teacher}
    flags = dict.fromkeys(scenario.sides, "--opponents") | {side: "--imitate"}
    return assign_agents(scenario, agents, flags=flags)


class Schedule:
    def __init__(self, matchups: list[Matchup], seed: int, batch: int, imitates: bool) -> None:
        self.matchups = matchups
        self.seed = seed
        self.batch = batch
        usual = _IMITATIONS_OF_ADVISER if matchups[0].teacher() == ADVISER else _IMITATIONS
        self.imitations = usual if imitates else 0
        is_generated = any(each.source.series for each in matchups)
        self._jobs = _JOBS_WHEN_GENERATED if is_generated else _JOBS
        lineup = next(iter(matchups[0].lineups.values()))
        self._teacher_is_slow = lineup.factory().agent(matchups[0].teacher()).is_slow

    def phase(self, iteration: int) -> str:
        return IMITATE if iteration < self.imitations else IMPROVE

    def rollouts(
        self, iteration: int, net: Parameters, snapshots: list[Parameters]
    ) -> list[RolloutJob]:
        """An iteration's jobs. Each has its own seed, so that the tests are on unseen dice."""
        rng = np.random.default_rng([self.seed, iteration, 0])
        phase, pool = self.phase(iteration), [*snapshots, net]
        size = self.batch // self._jobs
        size //= _FEWER_FROM_SEARCH if phase == IMITATE and self._teacher_is_slow else 1
        jobs = []
        for number in range(iteration * self._jobs, (iteration + 1) * self._jobs):
            matchup = self.matchups[number % len(self.matchups)]
            is_self_play = matchup.is_self_play and phase == IMPROVE
            opponent = pool[rng.integers(len(pool))] if is_self_play else None
            seed, series = int(rng.integers(LARGEST_SEED)), matchup.source.series
            draw = series and Draw(series, self.seed, HELD_OUT + 1 + number)
            jobs.append(
                RolloutJob(matchup.packed(), phase, seed, max(1, size), net, opponent, draw=draw)
            )
        return jobs

    def tests(self, net: Parameters, battles: int) -> Iterator[tuple[Matchup, RolloutJob]]:
        """The jobs that test a policy in about so many battles, all on the same dice."""
        seats = sum(len(each.lineups) for each in self.matchups)
        for matchup, repeats in self._distinct():
            size = min(_MOST_TESTS, max(_FEWEST_TESTS, battles * repeats // seats))
            job = RolloutJob(matchup.packed(), TEST, self.seed, size, net)
            series = matchup.source.series
            if series is None:
                for first in range(0, size, _TESTS_A_JOB):
                    yield matchup, replace(job, size=min(_TESTS_A_JOB, size - first), first=first)
            else:
                count = min(HELD_OUT, size)
                for number in range(1, count + 1):
                    draw = Draw(series, self.seed, number)
                    yield matchup, replace(job, size=size // count, draw=draw)

    def _distinct(self) -> list[tuple[Matchup, int]]:
        """The matchups that differ in a test, each with how often it is listed."""
        alike = defaultdict(list)
        for each in self.matchups:
            alike[id(each.source), each.opponent, *each.lineups].append(each)
        return [(listed[0], len(listed)) for listed in alike.values()]
