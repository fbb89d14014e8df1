"""`affray.tournament`: agents against each other, in both seats on the same dice."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray import shards
from affray.agents.built_in import DESCRIPTIONS
from affray.arguments import check_counts, progress_bar
from affray.casting import AgentSource, Cast, cast_loaded, name_for
from affray.results.display import Shown, table
from affray.results.intervals import share_of_decided
from affray.results.ratings import bradley_terry
from affray.results.wording import interval, percent
from affray.scenarios.loading import Scenario, Scenarios, load_all
from affray.sim.batch import engine
from affray.sim.errors import AgentError, InputError


@dataclass(frozen=True)
class Tournament(Shown):
    seed: int
    matches: pa.Table
    ratings: pa.Table

    @property
    def summary(self) -> dict[str, Any]:
        rows = {"matches": self.matches.to_pylist(), "ratings": self.ratings.to_pylist()}
        return {"seed": self.seed, "engine": engine(), **rows}

    def __rich__(self) -> RenderableType:
        matches = table(
            ("Scenario", "Agent", "Against", "Wins", "95% interval", "Won", "Lost", "Drawn"),
            (
                (
                    *(row[key] for key in ("scenario", "agent", "against")),
                    *(("", "") if row["rate"] is None else (percent(row["rate"]), interval(row))),
                    *(f"{row[key]:,}" for key in ("won", "lost", "drawn")),
                )
                for row in self.matches.to_pylist()
            ),
            text_columns=3,
        )
        ratings = table(
            ("Agent", "Rating", "95% interval"),
            (
                (row["agent"], f"{row['rating']:+.0f}", f"{row['low']:+.0f} to {row['high']:+.0f}")
                for row in self.ratings.to_pylist()
            ),
            text_columns=1,
        )
        heading = f"Shares of decided battles, in both seats; seed {self.seed}, {engine()} engine"
        scale = "Bradley-Terry ratings: a lead of 400 is odds of ten to one."
        return Group(Text(heading), "", matches, "", Text(scale), "", ratings)


class Seating(NamedTuple):
    """`host` plays the scenario's first side, or its party, and `guest` plays all the others."""

    scenario: int
    host: int
    guest: int
    players: Cast


def tournament(
    scenarios: Scenarios,
    agents: Sequence[AgentSource],
    battles: int = 1000,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    overrides: Mapping[str, object] | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Tournament:
    """Every pair of agents plays `battles` battles of each scenario, half of them in each seat."""
    battles, seed, jobs = check_counts(battles, seed, jobs)
    loaded = load_all(scenarios, overrides)
    names = _names(agents)
    if battles % 2:
        raise InputError(f"-n: both seats get half, so write an even number, not {battles}")
    pairs = list(combinations(range(len(names)), 2))
    seatings = [
        Seating(number, host, guest, _seat(scenario, agents[host], agents[guest]))
        for number, scenario in enumerate(loaded)
        for pair in pairs
        for host, guest in (pair, pair[::-1])
    ]
    wins: Counter[tuple[int, int, int]] = Counter()  # by scenario, winner and loser
    with progress_bar(len(seatings) * battles // 2, progress) as bar:
        for played in _play(seatings, seed, battles // 2, jobs, executor):
            number, host, guest, players = seatings[played.variant]
            won, lost = _won_and_lost(players.scenario, played)
            wins.update({(number, host, guest): won, (number, guest, host): lost})
            bar.update(played.tallies[0].battles)
    matches = [
        {"scenario": scenario.name, "agent": names[one], "against": names[other]}
        | _record(wins[number, one, other], wins[number, other, one], battles)
        for number, scenario in enumerate(loaded)
        for one, other in pairs
    ]
    totals = np.zeros((len(names), len(names)))
    for (_, winner, loser), count in wins.items():
        totals[winner, loser] += count
    ratings = [
        {"agent": name, **row} for name, row in zip(names, bradley_terry(totals), strict=True)
    ]
    ratings.sort(key=lambda row: -float(row["rating"]))  # type: ignore[arg-type]
    return Tournament(seed, pa.Table.from_pylist(matches), pa.Table.from_pylist(ratings))


def _names(agents: Sequence[AgentSource]) -> list[str]:
    taken = [*DESCRIPTIONS, *(agent for agent in agents if isinstance(agent, str))]
    objects: dict[str, object] = {}
    names = [] if isinstance(agents, str) else [name_for(each, objects, taken) for each in agents]
    if len(names) < 2 or len(set(names)) < len(names):
        raise InputError("--agents: list two or more different agents, such as tactician,basic")
    return names


def _seat(scenario: Scenario, host: AgentSource, guest: AgentSource) -> Cast:
    return cast_loaded(scenario, dict.fromkeys(scenario.sides, guest) | {scenario.party: host})


def _play(
    seatings: list[Seating], seed: int, battles: int, jobs: int, executor: Executor | None
) -> Iterator[shards.PlayedShard]:
    work = (
        replace(shard, keeps_rows=False, variant=match)
        for match, seating in enumerate(seatings)
        for shard in shards.split(seating.players, seed, battles, 0)
    )
    try:
        with shards.Crew(jobs, executor) as crew:
            yield from crew.play(work)
    except AgentError as error:
        players = seatings[error.variant].players
        roles = [
            word for role in players.side_agents().items() for word in ("--agent", "=".join(role))
        ]
        run = ["affray", "run", players.scenario.source, "-n", str(error.battle + 1)]
        command = shlex.join([*run, "--seed", str(seed), *roles])
        raise AgentError(
            f"{error}\nFor a run that can be replayed: {command}", error.battle
        ) from error


def _won_and_lost(scenario: Scenario, played: shards.PlayedShard) -> tuple[int, int]:
    """By the first seat. It wins a day by winning the last fight, and loses one by losing any."""
    won = lost = 0
    for encounter, tally in zip(scenario.encounters, played.tallies, strict=True):
        won = int(tally.outcomes[1 + encounter.sides.index(scenario.party)])
        lost += int(tally.outcomes[1:].sum()) - won
    return won, lost


def _record(won: int, lost: int, battles: int) -> dict[str, Any]:
    return share_of_decided(won, lost, battles - won - lost)
