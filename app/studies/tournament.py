"""`affray.tournament`: agents against each other, in both seats on the same dice."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray.agents.loading.built_in import DESCRIPTIONS
from affray.api.folder_result import StudyResult
from affray.results.display import table
from affray.results.intervals import share_of_decided
from affray.results.ratings import bradley_terry
from affray.results.wording import interval, percent
from affray.runner.lineup import AgentSource, Lineup, assign_agents, name_for, warn
from affray.runner.options import RunOptions, StoppingRule, check_battles
from affray.runner.plan import RunPlan, plan_variants
from affray.runner.session import open_session
from affray.runner.totals import Variant
from affray.scenarios.loading import Scenario, Scenarios, load_all
from affray.sim.spec.errors import InputError
from affray.studies.plans import equal_battles, execute


class Tournament(StudyResult):
    """A finished tournament, opened from its folder. Each seating is a variant."""

    _kind = "tournament"

    @cached_property
    def matches(self) -> pa.Table:
        return pa.Table.from_pylist(self.summary["matches"])

    @cached_property
    def ratings(self) -> pa.Table:
        return pa.Table.from_pylist(self.summary["ratings"])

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
        seed, engine = self.summary["seed"], self.summary["engine"]
        heading = f"Shares of decided battles, in both seats; seed {seed}, {engine} engine"
        scale = "Bradley-Terry ratings: a lead of 400 is odds of ten to one."
        return Group(Text(heading), "", matches, "", Text(scale), "", ratings)


class Seating(NamedTuple):
    """One match in one seat order: `host` plays the scenario's party, and `guest` the others."""

    scenario: int
    host: int
    guest: int
    lineup: Lineup


def tournament(
    scenarios: Scenarios,
    agents: Sequence[AgentSource],
    battles: int = 1000,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    overrides: Mapping[str, object] | None = None,
    log: str = "summary",
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Tournament:
    """Every pair of agents plays `battles` battles of each scenario, half of them in each seat."""
    battles = check_battles(battles)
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
    warn(text for each in seatings for text in each.lineup.warnings())
    title = loaded[0].name if len(loaded) == 1 else f"{len(loaded)} scenarios"
    given = (seed, jobs, out, overwrite, resume, log, executor, scheduler, progress)
    options = RunOptions("tournament", title, *given)
    flags = {"entrants": list(agents), "battles": battles}
    command = options.command_line(scenarios, flags, overrides, None)
    question = {"agents": names, "scenarios": [each.name for each in loaded]}
    rule = StoppingRule(battles // 2, None)
    planned = plan_variants(options, ((each.lineup, _label(each, names), {}) for each in seatings))
    with open_session(RunPlan(options, command, planned, rule, question)) as session:
        execute(session, equal_battles(session.variants, rule))
        session.summary = _standings(seatings, session.variants, names, battles)
    return Tournament(session.folder.location)


def _label(seating: Seating, names: list[str]) -> str:
    scenario = seating.lineup.scenario
    host, guest = names[seating.host], names[seating.guest]
    return f"{host} as {scenario.party} against {guest}, in {scenario.name}"


def _standings(
    seatings: list[Seating], variants: list[Variant], names: list[str], battles: int
) -> dict[str, Any]:
    wins: Counter[tuple[int, int, int]] = Counter()  # by scenario, winner and loser
    for (number, host, guest, lineup), variant in zip(seatings, variants, strict=True):
        counts = {side: won["count"] for side, won in variant.totals.wins().items()}
        won = counts.pop(lineup.scenario.party)
        wins.update({(number, host, guest): won, (number, guest, host): sum(counts.values())})
    matches = [
        {"scenario": lineup.scenario.name, "agent": names[one], "against": names[other]}
        | _win_rate(wins[number, one, other], wins[number, other, one], battles)
        for number, one, other, lineup in seatings
        if one < other
    ]
    totals = np.zeros((len(names), len(names)))
    for (_, winner, loser), count in wins.items():
        totals[winner, loser] += count
    ratings = [
        {"agent": name, **row} for name, row in zip(names, bradley_terry(totals), strict=True)
    ]
    ratings.sort(key=lambda row: -float(row["rating"]))  # type: ignore[arg-type]
    return {"matches": matches, "ratings": ratings}


def _names(agents: Sequence[AgentSource]) -> list[str]:
    taken = [*DESCRIPTIONS, *(agent for agent in agents if isinstance(agent, str))]
    objects: dict[str, object] = {}
    names = [] if isinstance(agents, str) else [name_for(each, objects, taken) for each in agents]
    if len(names) < 2 or len(set(names)) < len(names):
        raise InputError("--agents: list two or more different agents, such as tactician,basic")
    return names


def _seat(scenario: Scenario, host: AgentSource, guest: AgentSource) -> Lineup:
    agents = dict.fromkeys(scenario.sides, guest) | {scenario.party: host}
    return assign_agents(scenario, agents, flags=dict.fromkeys(agents, "--agents"))


def _win_rate(won: int, lost: int, battles: int) -> dict[str, Any]:
    return share_of_decided(won, lost, battles - won - lost)
