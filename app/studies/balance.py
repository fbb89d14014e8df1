"""`affray.balance`: the value that brings a figure nearest a target."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import cache
from numbers import Real
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from affray.api.folder_result import StudyResult
from affray.results.display import table
from affray.results.figures import Figure, find_figure
from affray.results.intervals import Z_95, side_of, value_of
from affray.results.labels import as_text, label_of, short_names
from affray.results.summary import heading
from affray.results.wording import amount, change, plural, with_interval
from affray.runner.lineup import AgentSource, Lineup, warn
from affray.runner.options import RunOptions, check_battles
from affray.runner.plan import RunPlan
from affray.runner.session import open_session
from affray.runner.totals import Variant, idle_lines
from affray.scenarios.loading import ScenarioSource
from affray.sim.spec.errors import InputError
from affray.studies import questions
from affray.studies.plans import execute
from affray.studies.target_search import TargetSearch, evenly_spaced


class Balance(StudyResult):
    """A finished balance, opened from its folder."""

    _kind = "balance"

    def __rich__(self) -> RenderableType:
        summary = self.summary
        variants = summary["variants"]
        figure = find_figure(summary["figure"], list(variants[0]["sides"]))
        (name,) = short_names([summary["path"]]).values()
        drawn = table(
            ("#", name, figure.words, f"change from #{summary['variant']}", "battles"),
            (
                (
                    each["variant"],
                    as_text(each["set"][summary["path"]]),
                    with_interval(figure.within(each), figure.is_share),
                    change(each["differences"].get(str(figure)), figure.is_share),
                    f"{each['battles']:,}",
                )
                for each in variants
            ),
            text_columns=2,
        )
        title = heading(summary["scenario"], summary, plural(summary["battles"], "battle"))
        return Group(title, "", Text(summary["verdict"]), "", drawn)


def balance(
    scenario: ScenarioSource,
    vary: questions.Vary,
    target: Mapping[str, float] | float | None = None,
    battles: int = 500,
    *,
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
) -> Balance:
    """Find which of one path's values brings a figure nearest a target, such as `{"red": 0.7}`.

    The default is an even chance for the party. The answer gets `battles` battles, and the other
    values only what it takes to rule them out. The other arguments are those of `sweep`.
    """
    battles = check_battles(battles)
    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError(
            "--vary: give one path and its values, such as sides.red.units.guard.count=1..20"
        )
    ((path, written),) = vary.items()
    values = questions.values_of(path, written)

    @cache
    def lineup_at(index: int) -> Lineup:
        return questions.variant_lineup(scenario, overrides, {path: values[index]}, agents)

    surveyed = evenly_spaced(len(values))
    lineups = [lineup_at(index) for index in surveyed]
    labels = [label_of({path: values[index]}) for index in surveyed]
    figure, wanted = _check_target(target, lineups)
    warnings = questions.find_warnings(labels, lineups, overrides, [[path]])
    warn(warnings)
    given = (seed, jobs, out, overwrite, resume, log, executor, scheduler, progress)
    options = RunOptions("balance", lineup_at(0).scenario.name, *given)
    asked = {"path": path, "figure": str(figure), "target": wanted}
    question = asked | {"values": values, "battles": battles}
    flags = {"vary": {path: values}, "target": {str(figure): wanted}, "battles": battles}
    command = options.command_line(scenario, flags, overrides, agents)
    with open_session(RunPlan(options, command, question=question)) as session:

        def variant_at(index: int) -> Variant:
            changes = {path: values[index]}
            return session.add(lineup_at(index), label_of(changes), changes)

        search = TargetSearch(len(values), variant_at, figure, wanted, battles)
        index = execute(session, search.plan())
        warn(idle_lines(session.variants))
        best = search.tried[index]
        session.featured = [best.number]
        session.summary = {
            **asked,
            **_answer(search, index, values),
            "variants": [
                each.summary() | {"differences": {} if each is best else each.changes_from(best)}
                for _, each in sorted(search.tried.items())
            ],
            "warnings": list(dict.fromkeys(warnings + idle_lines(session.variants))),
        }
    return Balance(session.folder.location)


def _check_target(
    target: Mapping[str, float] | float | None, lineups: list[Lineup]
) -> tuple[Figure, float]:
    if isinstance(target, Mapping) and len(target) != 1:
        raise InputError("--target: give one figure and its target")
    ((name, wanted),) = (
        target.items()
        if isinstance(target, Mapping)
        else [(None, 0.5 if target is None else target)]
    )
    figure = questions.figure_for("--target", name, (each.scenario for each in lineups))
    highest = 1 if figure.is_share else 1_000_000
    if isinstance(wanted, bool) or not isinstance(wanted, Real) or not 0 <= wanted <= highest:
        what = "a share such as 0.7 or 70%" if figure.is_share else "a number of rounds"
        raise InputError(f"--target {figure}: write {what}, not {wanted!r}")
    return figure, float(wanted)


def _answer(search: TargetSearch, index: int, values: list[object]) -> dict[str, Any]:
    figure, best, runner_up = search.figure, search.tried[index], search.runner_up(index)
    found = best.estimate(figure)
    is_on_target = found["low"] is not None and side_of(found, search.target) == 0
    is_in_reach = is_on_target or bool(search.crossings())
    is_settled = runner_up is None or search.is_clearly_nearer(index, runner_up, Z_95)
    turning_point = search.turning_point()
    target = amount(figure, search.target)
    result = f'{best.plan.label}, where "{figure.words}" is {with_interval(found, figure.is_share)}'
    if is_in_reach:
        sentences = [f"Nearest to {target}: {result}."]
    else:
        sentences = [f"{target} is out of reach of these values. The nearest is {result}."]
    if runner_up is not None and is_in_reach:
        other = with_interval(search.tried[runner_up].estimate(figure), figure.is_share)
        theirs = f"{as_text(values[runner_up])} gives {other}"
        if not is_settled:
            sentences.append(f"It is a close call: {theirs}.")
        elif not is_on_target:
            sentences.append(f"No value hits the target: {theirs}.")
    if turning_point is not None:
        rise, fall = (" to ".join(as_text(values[end]) for end in pair) for pair in turning_point)
        sentences.append(
            f"The response is not monotonic: it rises from {rise}, and falls from {fall}. "
            "Other values may do as well; `affray sweep` shows them all."
        )
    return {
        "value": values[index],
        "rate": value_of(found),
        "low": found["low"],
        "high": found["high"],
        "variant": best.number,
        "runner_up": None if runner_up is None else values[runner_up],
        "is_on_target": is_on_target,
        "is_in_reach": is_in_reach,
        "is_settled": is_settled,
        "is_monotonic": turning_point is None,
        "verdict": " ".join(sentences),
    }
