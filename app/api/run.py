"""`affray.run`: many battles of one scenario, into a run folder."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import cached_property

import pyarrow as pa
from rich.console import RenderableType

from affray.api.features import FEATURES
from affray.api.folder_result import BattleResult
from affray.results.folder import DECISIONS
from affray.results.summary import summary_view
from affray.runner.lineup import AgentSource, load_lineup, warn
from affray.runner.options import RUN, RunOptions
from affray.runner.plan import RunPlan, plan_variants
from affray.runner.session import open_session
from affray.runner.totals import idle_lines
from affray.scenarios.loading import ScenarioSource
from affray.sim.spec.errors import InputError

USUAL_BATTLES = 10_000
SAMPLED_BATTLES = 100


class Run(BattleResult):
    """A finished run, opened from its folder."""

    @cached_property
    def decisions(self) -> pa.Table:
        if self._folder.read_manifest()["log"] != DECISIONS:
            raise InputError(f"{self.folder}: this run kept no decisions; add --log decisions")
        return self._folder.read(DECISIONS)

    def __rich__(self) -> RenderableType:
        return summary_view(self.summary)


def run(
    scenario: ScenarioSource,
    battles: int | None = None,
    *,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
    log: str = "summary",
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Run:
    """Play `battles` battles (10,000) of a scenario: a path, a bundled name or a mapping.

    With a `precision`, the run stops once each side's interval is within so many percentage points.
    Without a `seed`, one is drawn and reported. `overrides` maps dotted paths to values, and
    `agents` maps `SIDE` or `SIDE.UNIT` to an agent: a name, or an object of your own. Shards go to
    `executor`, a Dask `scheduler`, or else `jobs` processes (one for each core by default).
    `resume` finishes or extends the run in `out`. Bad input raises `InputError` before anything is
    written.
    """
    lineup = load_lineup(scenario, overrides, agents)
    given = (seed, jobs, out, overwrite, resume, log, executor, scheduler, progress)
    options = RunOptions(RUN, lineup.scenario.name, *given, SAMPLED_BATTLES)
    rule = options.stopping_rule(battles, precision, USUAL_BATTLES)
    warn(lineup.warnings())
    command = options.command_line(scenario, rule.flags(), overrides, agents)
    variants = plan_variants(options, [(lineup, None, None)])
    features = FEATURES._asdict() if log == DECISIONS else None
    with open_session(RunPlan(options, command, variants, rule, features=features)) as session:
        (variant,) = session.variants
        session.play({variant: rule.most})
        shortfall = rule.shortfall(variant.totals.wins().values())
        session.summary = variant.summary()
        session.summary["warnings"] += shortfall
    warn(idle_lines([variant]) + shortfall)
    return Run(session.folder.location)
