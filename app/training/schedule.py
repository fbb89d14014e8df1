"""Which battles each iteration plays: the seats, the opponents and the dice."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from affray.agents.loading.policy_file import Parameters
from affray.runner.lineup import AgentSource, Cast, cast_loaded, find_side
from affray.runner.options import LARGEST_SEED
from affray.scenarios.loading import Scenario
from affray.training.rollouts import IMITATE, IMPROVE, TEST, RolloutJob

SELF = "self"
_YARDSTICK = "tactician"  # for imitating and testing, in place of an earlier self
_IMITATIONS = 6  # iterations
_JOBS = 8  # an iteration, whatever the number of jobs
_FEWER_FROM_SEARCH = 16
_TESTS_A_JOB = 50


class Seat(NamedTuple):
    """The cast has the teacher on the learner's side."""

    players: Cast
    side: str
    opponent: str
    is_against_itself: bool


def seats_for(
    scenarios: list[Scenario],
    side: str | None,
    teacher: AgentSource | None,
    opponents: Sequence[AgentSource],
) -> list[Seat]:
    seats = []
    for scenario in scenarios:
        for opponent in opponents:
            for own in scenario.sides if side is None else [find_side(scenario, side, "--side")]:
                others = dict.fromkeys(scenario.sides, _YARDSTICK if opponent == SELF else opponent)
                agents = others | {own: "basic" if teacher is None else teacher}
                flags = dict.fromkeys(scenario.sides, "--opponents") | {own: "--imitate"}
                players = cast_loaded(scenario, agents, flags=flags)
                name = next(agent for each, agent in players.side_agents().items() if each != own)
                seats.append(Seat(players, own, name, opponent == SELF))
    return seats


class Schedule:
    def __init__(self, seats: list[Seat], seed: int, batch: int, imitates: bool) -> None:
        self.seats = seats
        self.seed = seed
        self.batch = batch
        self.imitations = _IMITATIONS if imitates else 0
        self._texts = [json.dumps(seat.players.document) for seat in seats]
        players = seats[0].players
        self._teacher_forks = (
            players.factories()[0].agent(players.side_agents()[seats[0].side]).forks
        )

    def phase(self, iteration: int) -> str:
        return IMITATE if iteration < self.imitations else IMPROVE

    def drills(self, iteration: int, net: Parameters, selves: list[Parameters]) -> list[RolloutJob]:
        """Each has a seed of its own, so that a test on the plain seed is on unseen dice."""
        lots = np.random.default_rng([self.seed, iteration, 0])
        phase = self.phase(iteration)
        extent = self.batch // _JOBS
        extent //= _FEWER_FROM_SEARCH if phase == IMITATE and self._teacher_forks else 1
        drills = []
        for number in range(iteration * _JOBS, (iteration + 1) * _JOBS):
            seat, text = self.seats[number % len(self.seats)], self._texts[number % len(self.seats)]
            pool = [*selves, net]
            rival = (
                pool[lots.integers(len(pool))]
                if seat.is_against_itself and phase == IMPROVE
                else None
            )
            seed = int(lots.integers(LARGEST_SEED))
            drills.append(
                RolloutJob(
                    text, seat.players.objects, seat.side, phase, seed, max(1, extent), net, rival
                )
            )
        return drills

    def tests(self, net: Parameters, battles: int) -> list[tuple[Seat, RolloutJob]]:
        """So many for each seat, all on the same dice."""
        return [
            (
                seat,
                RolloutJob(
                    text,
                    seat.players.objects,
                    seat.side,
                    TEST,
                    self.seed,
                    min(_TESTS_A_JOB, battles - first),
                    net,
                    first=first,
                ),
            )
            for seat, text in zip(self.seats, self._texts, strict=True)
            for first in range(0, battles, _TESTS_A_JOB)
        ]
