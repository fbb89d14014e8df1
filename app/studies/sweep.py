"""`affray.sweep`: the odds for every combination of some values."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from itertools import product
from math import prod
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from affray.api.folder_result import StudyResult
from affray.results.display import table
from affray.results.figures import Figure, find_figure
from affray.results.labels import as_text, label_of, short_names
from affray.results.summary import heading
from affray.results.wording import change, plural, with_interval
from affray.runner.lineup import AgentSource, warn
from affray.runner.options import RunOptions
from affray.runner.plan import RunPlan, plan_variants
from affray.runner.session import open_session
from affray.runner.totals import Variant, idle_lines
from affray.scenarios.loading import ScenarioSource
from affray.sim.spec.errors import InputError
from affray.studies import questions
from affray.studies.plans import equal_battles, execute

USUAL_BATTLES = 1000
MOST_VARIANTS = 2000


class Sweep(StudyResult):
    """A finished sweep, opened from its folder."""

    _kind = "sweep"

    def __rich__(self) -> RenderableType:
        variants = self.summary["variants"]
        figure = find_figure(self.summary["figure"], list(variants[0]["sides"]))
        names = short_names(variants[0]["set"])
        others = [Figure("rounds")] * (figure.name != "rounds")
        if figure.name == "wins" and any(each["outcomes"]["draw"]["count"] for each in variants):
            others.insert(0, Figure("draw"))
        drawn = table(
            (
                "#",
                *names.values(),
                figure.words,
                "change from #0",
                *(each.words for each in others),
            ),
            (
                (
                    variant["variant"],
                    *map(as_text, variant["set"].values()),
                    _shown(variant, figure),
                    change(variant["differences"].get(str(figure)), figure.is_share),
                    *(_shown(variant, other) for other in others),
                )
                for variant in variants
            ),
            text_columns=1 + len(names),
        )
        size = f"{plural(len(variants), 'variant')} of {plural(variants[0]['battles'], 'battle')}"
        note = "With 95% intervals. Changes are paired, battle by battle"
        return Group(
            heading(self.summary["scenario"], self.summary, size),
            "",
            drawn,
            "",
            Text(f"{note}{', and in percentage points' * figure.is_share}."),
        )


def _shown(summary: Mapping[str, Any], figure: Figure) -> str:
    return with_interval(figure.within(summary), figure.is_share)


def sweep(
    scenario: ScenarioSource,
    vary: questions.Vary,
    battles: int | None = None,
    *,
    precision: float | None = None,
    figure: str | None = None,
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
) -> Sweep:
    """Play `battles` battles (1,000) of each combination of values, all on the same dice.

    `vary` maps dotted paths to their values: `range(1, 9)`, a list, or text such as `"1..8"`.
    `figure` is the one that the table shows. The other arguments are those of `run`.
    """
    axes = _axes(vary)
    grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    lineups = [questions.variant_lineup(scenario, overrides, changes, agents) for changes in grid]
    labels = [label_of(changes) for changes in grid]
    shown = questions.figure_for("--figure", figure, (each.scenario for each in lineups))
    warnings = questions.find_warnings(labels, lineups, overrides, [axes])
    warn(warnings)
    given = (seed, jobs, out, overwrite, resume, log, executor, scheduler, progress)
    options = RunOptions("sweep", lineups[0].scenario.name, *given)
    rule = options.stopping_rule(battles, precision, USUAL_BATTLES)
    flags = {"vary": axes, **rule.flags(), "figure": figure}
    command = options.command_line(scenario, flags, overrides, agents)
    planned = plan_variants(options, zip(lineups, labels, grid, strict=True))
    with open_session(RunPlan(options, command, planned, rule, {"vary": axes})) as session:
        variants = session.variants
        late = execute(session, equal_battles(variants, rule)) + idle_lines(variants)
        warn(late)
        session.featured = [min(variants, key=_lopsidedness).number]
        session.summary = {
            "figure": str(shown),
            "variants": [
                each.summary()
                | {"differences": each.changes_from(variants[0]) if each.number else {}}
                for each in variants
            ],
            "warnings": list(dict.fromkeys(warnings + late)),
        }
    return Sweep(session.folder.location)


def _lopsidedness(variant: Variant) -> float:
    return abs(float(max(each["rate"] for each in variant.totals.wins().values())) - 0.5)


def _axes(vary: questions.Vary) -> dict[str, list[object]]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(
            "--vary: give a path and its values, such as sides.red.units.guard.count=1..8"
        )
    axes = {path: questions.values_of(path, values) for path, values in vary.items()}
    size = prod(map(len, axes.values()))
    if size > MOST_VARIANTS:
        raise InputError(f"--vary: that makes {size:,} variants; keep to {MOST_VARIANTS:,}")
    return axes
