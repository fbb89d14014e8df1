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
from affray.results.cautions.finding import cautions_of
from affray.results.folder import DECISIONS, RunFolder
from affray.results.ownership import check_room_for_styles, has_styles
from affray.results.summary import summary_view
from affray.runner.lineup import AgentSource, check_agents, load_lineup, warn
from affray.runner.options import RUN, RunOptions
from affray.runner.plan import RunPlan, plan_variants
from affray.runner.session import open_session
from affray.runner.styles import STYLED_BATTLES, check_styles, line_up_styles, play_styles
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

    @cached_property
    def style_battles(self) -> pa.Table:
        """The battles of every style of play, which `battles` leaves out."""
        if "styles" not in self.summary:
            raise InputError(f"{self.folder}: this run tried no styles; add --styles")
        return self._folder.styles().read("battles")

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
    styles: bool = False,
    expert: AgentSource | None = None,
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
    written. `styles` plays the battles (then 1,000) again under each style of play. `expert`
    is the agent that plays the best of them in place of `search`, and implies `styles`.
    """
    lineup = load_lineup(scenario, overrides, agents)
    given = (seed, jobs, out, overwrite, resume, log, executor, scheduler, progress)
    options = RunOptions(RUN, lineup.scenario.name, *given, SAMPLED_BATTLES)
    styled = None
    if _wants(styles, expert, options):
        styled = line_up_styles(lineup.scenario, check_agents(agents), expert)
    rule = options.stopping_rule(battles, precision, STYLED_BATTLES if styled else USUAL_BATTLES)
    warn(lineup.warnings())
    flags = rule.flags() | {"styles": bool(styled), "expert": expert}
    command = options.command_line(scenario, flags, overrides, agents)
    variants = plan_variants(options, [(lineup, None, None)])
    features = FEATURES._asdict() if log == DECISIONS else None
    plan = RunPlan(options, command, variants, rule, features=features, has_styles=bool(styled))
    with open_session(plan) as session:
        if styled:
            check_styles(session, styled)
        (variant,) = session.variants
        session.play({variant: rule.most})
        shortfall = rule.shortfall(variant.totals.wins().values())
        session.summary = variant.summary()
        session.summary["warnings"] += shortfall
        session.summary["cautions"] = cautions_of(session.folder, lineup.scenario)
        if styled:
            session.summary |= play_styles(session, styled)
    warn(idle_lines([variant]) + shortfall)
    return Run(session.folder.location)


def _wants(styles: bool, expert: AgentSource | None, options: RunOptions) -> bool:
    """Whether to play the styles, as a resumed run that has some does without being asked."""
    if not isinstance(styles, bool):
        raise InputError(f"styles: write True or False, not {styles!r}")
    styles = styles or expert is not None
    if options.out is None:
        return styles
    folder = RunFolder(options.out)
    if styles:
        check_room_for_styles(folder)
    return styles or (options.resume and has_styles(folder))
