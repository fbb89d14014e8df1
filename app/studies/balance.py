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

from affray.api.folder_result import Study
from affray.results.display import table
from affray.results.figures import Figure, find_figure
from affray.results.intervals import Z_95, side_of, value_of
from affray.results.labels import as_text, label_of, short_names
from affray.results.summary import heading
from affray.results.wording import amount, change, plural, with_interval
from affray.runner.command_line import Invocation
from affray.runner.lineup import AgentSource, Cast
from affray.runner.manifest import warn
from affray.runner.options import check_battles
from affray.runner.session import Premises
from affray.scenarios.loading import ScenarioSource
from affray.sim.spec.errors import InputError
from affray.studies import questions
from affray.studies.session import open_lab
from affray.studies.target_search import Homing, surveyed
from affray.studies.variants import Variant


class Balance(Study):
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
    ((path, given),) = vary.items()
    values = questions.values_of(path, given)

    @cache
    def cast_at(place: int) -> Cast:
        return questions.cast_variant(scenario, overrides, {path: values[place]}, agents)

    first_casts = {
        label_of({path: values[place]}): cast_at(place) for place in surveyed(len(values))
    }
    figure, wanted = _check_target(target, list(first_casts.values()))
    warnings = [text for each in first_casts.values() for text in each.warnings()]
    warnings += questions.find_twins(first_casts)
    warnings += questions.find_overruled(overrides, [path])
    warn(warnings)
    where = (out, overwrite, resume, executor, scheduler, progress)
    premises = Premises("balance", cast_at(0).scenario.name, seed, jobs, *where)
    asked = {"path": path, "figure": str(figure), "target": wanted}
    question = asked | {"values": values, "battles": battles}
    flags = {"vary": {path: values}, "target": {str(figure): wanted}, "battles": battles}
    call = Invocation(
        "balance",
        scenario,
        **flags,
        seed=premises.seed,
        overrides=overrides,
        agents=agents,
        log=log,
    )
    with open_lab(premises, call, question, log) as lab:

        def variant_at(place: int) -> Variant:
            changes = {path: values[place]}
            return lab.add(cast_at(place), label_of(changes), changes)

        homing = Homing(len(values), variant_at, figure, wanted, battles)
        place = lab.pursue(homing.search())
        warn(lab.idle_lines())
        best = homing.tried[place]
        lab.featured = [best.number]
        lab.summary = {
            **asked,
            **_answer(homing, place, values),
            "variants": [
                each.summary() | {"differences": {} if each is best else each.changes_from(best)}
                for _, each in sorted(homing.tried.items())
            ],
            "warnings": list(dict.fromkeys(warnings + lab.idle_lines())),
        }
    return Balance(lab.folder.location)


def _check_target(
    target: Mapping[str, float] | float | None, casts: list[Cast]
) -> tuple[Figure, float]:
    if isinstance(target, Mapping) and len(target) != 1:
        raise InputError("--target: give one figure and its target")
    ((name, wanted),) = (
        target.items()
        if isinstance(target, Mapping)
        else [(None, 0.5 if target is None else target)]
    )
    figure = questions.figure_for("--target", name, (each.scenario for each in casts))
    highest = 1 if figure.is_share else 1_000_000
    if isinstance(wanted, bool) or not isinstance(wanted, Real) or not 0 <= wanted <= highest:
        what = "a share such as 0.7 or 70%" if figure.is_share else "a number of rounds"
        raise InputError(f"--target {figure}: write {what}, not {wanted!r}")
    return figure, float(wanted)


def _answer(homing: Homing, place: int, values: list[object]) -> dict[str, Any]:
    figure, best, rival = homing.figure, homing.tried[place], homing.rival(place)
    found = best.estimate(figure)
    is_on_target = found["low"] is not None and side_of(found, homing.target) == 0
    is_in_reach = is_on_target or bool(homing.crossings())
    is_settled = rival is None or homing.is_clearly_nearer(place, rival, Z_95)
    turn = homing.turn()
    target = amount(figure, homing.target)
    result = f'{best.label}, where "{figure.words}" is {with_interval(found, figure.is_share)}'
    if is_in_reach:
        sentences = [f"Nearest to {target}: {result}."]
    else:
        sentences = [f"{target} is out of reach of these values. The nearest is {result}."]
    if rival is not None and is_in_reach:
        other = with_interval(homing.tried[rival].estimate(figure), figure.is_share)
        theirs = f"{as_text(values[rival])} gives {other}"
        if not is_settled:
            sentences.append(f"It is a close call: {theirs}.")
        elif not is_on_target:
            sentences.append(f"No value hits the target: {theirs}.")
    if turn is not None:
        rise, fall = (" to ".join(as_text(values[end]) for end in pair) for pair in turn)
        sentences.append(
            f"The response is not monotonic: it rises from {rise}, and falls from {fall}. "
            "Other values may do as well; `affray sweep` shows them all."
        )
    return {
        "value": values[place],
        "rate": value_of(found),
        "low": found["low"],
        "high": found["high"],
        "variant": best.number,
        "runner_up": None if rival is None else values[rival],
        "is_on_target": is_on_target,
        "is_in_reach": is_in_reach,
        "is_settled": is_settled,
        "is_monotonic": turn is None,
        "verdict": " ".join(sentences),
    }
