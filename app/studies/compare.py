"""`affray.compare`: two scenarios on the same dice, and whether they really differ."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from affray.api.folder_result import StudyResult
from affray.api.run import SAMPLED_BATTLES
from affray.results.display import table
from affray.results.figures import Figure, find_figure
from affray.results.intervals import Estimate, side_of
from affray.results.labels import label_of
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

USUAL_BATTLES = 5000
_SHOWN_OF_A_SIDE = ("falls", "wipe", "rout", "health")


class Comparison(StudyResult):
    """A finished comparison, opened from its folder."""

    _kind = "compare"

    def __rich__(self) -> RenderableType:
        a, b = self.summary["variants"]
        sides = [side for side in a["sides"] if side in b["sides"]]
        asked = find_figure(self.summary["figure"], sides)
        figures = [
            asked,
            *(Figure("wins", side) for side in sides),
            *map(Figure, ("draw", "rounds")),
            *(Figure(name, asked.side) for name in _SHOWN_OF_A_SIDE if asked.side),
        ]
        drawn = table(
            ("", "A", "B", "B - A"),
            (
                (
                    figure.words,
                    *(with_interval(figure.within(each), figure.is_share) for each in (a, b)),
                    change(self.summary["differences"].get(str(figure)), figure.is_share),
                )
                for figure in dict.fromkeys(figures)
            ),
            text_columns=1,
        )
        return Group(
            heading("A against B", self.summary, f"{plural(a['battles'], 'battle')} of each"),
            Text(f"A: {a['label']}\nB: {b['label']}"),
            "",
            Text(self.summary["verdict"]),
            "",
            drawn,
            "",
            Text("With 95% intervals. Differences are paired, and those of shares are in points."),
        )


def compare(
    a: ScenarioSource,
    b: ScenarioSource | None = None,
    battles: int | None = None,
    *,
    overrides_a: Mapping[str, object] | None = None,
    overrides_b: Mapping[str, object] | None = None,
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
) -> Comparison:
    """Play `battles` battles (5,000) of A and of B on the same dice, and judge one `figure`.

    Without `b`, both are `a`, each with its own overrides. The other arguments are those of `run`.
    """
    if b is None and not (overrides_a or overrides_b):
        raise InputError("give a second scenario, or what to change with --set-a or --set-b")
    changes = [questions.plain_changes(each) for each in (overrides_a, overrides_b)]
    lineups = [
        questions.variant_lineup(source, overrides, own, agents)
        for source, own in zip((a, a if b is None else b), changes, strict=True)
    ]
    labels = [
        each.scenario.source + (f" with {label_of(own)}" if own else "")
        for each, own in zip(lineups, changes, strict=True)
    ]
    judged = questions.figure_for("--figure", figure, (each.scenario for each in lineups))
    warnings = questions.find_warnings(["A", "B"], lineups, overrides, changes)
    warn(warnings)
    given = (seed, jobs, out, overwrite, resume, log, executor, scheduler, progress)
    options = RunOptions("compare", lineups[0].scenario.name, *given, SAMPLED_BATTLES)
    rule = options.stopping_rule(battles, precision, USUAL_BATTLES)
    flags = {"overrides_a": overrides_a, "overrides_b": overrides_b, **rule.flags()}
    command = options.command_line([a, b], flags | {"figure": figure}, overrides, agents)
    planned = plan_variants(options, zip(lineups, labels, changes, strict=True))
    with open_session(RunPlan(options, command, planned, rule, {"set": changes})) as session:
        before, after = variants = session.variants
        late = execute(session, equal_battles(variants, rule)) + idle_lines(variants)
        warn(late)
        session.featured = [0, 1]
        session.summary = {
            "figure": str(judged),
            **_judge(judged, before, after),
            "differences": after.changes_from(before),
            "variants": [before.summary(), after.summary()],
            "warnings": list(dict.fromkeys(warnings + late)),
        }
    return Comparison(session.folder.location)


def _judge(figure: Figure, before: Variant, after: Variant) -> dict[str, Any]:
    difference = after.change_from(before, figure)
    is_real = difference is not None and side_of(difference) != 0
    return {"difference": difference, "is_real": is_real, "verdict": _verdict(figure, difference)}


def _verdict(figure: Figure, difference: Estimate | None) -> str:
    if difference is None:
        return (
            f'"{figure.words}" applies to other battles in A than in B, so they cannot be paired.'
        )
    size = change(difference, figure.is_share, " points" * figure.is_share)
    found = f'from A to B, "{figure.words}" changes by {size}'
    if side_of(difference) != 0:
        return f"The difference is real: {found}."
    if difference["changed"] == 0:
        return f'No difference was seen: "{figure.words}" was the same in every pair of battles.'
    return f"The difference could be chance: {found}. More battles would narrow that."
