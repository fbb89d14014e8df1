"""`affray.train`: the loop of playing and learning, and the test at its end."""

from __future__ import annotations

import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from math import inf
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from affray.agents.loading.policy_file import SUFFIX, is_policy_name
from affray.results.intervals import share_of_decided
from affray.results.wording import percent
from affray.runner.command_line import CommandLine
from affray.runner.executors.dispatch import Dispatcher, open_dispatcher
from affray.runner.lineup import AgentSource, warn
from affray.runner.options import check_resume, check_seed_and_jobs, progress_bar, whole_number
from affray.scenarios.files import local_path
from affray.scenarios.loading import Scenarios
from affray.sim.play.batch import engine
from affray.sim.spec.errors import InputError
from affray.training.checkpoints import Checkpoints, TrainingState
from affray.training.outcome import Training
from affray.training.rollouts import IMITATE, Experience, roll_out
from affray.training.schedule import SELF, Schedule, matchups_for
from affray.training.sources import load_sources

USUAL_MINUTES = 10
_SNAPSHOT_EVERY, _MOST_SNAPSHOTS = 10, 20
_TESTED = 0.03  # of the battles that it trained on, and so of the time


def train(
    scenarios: Scenarios,
    out: str | os.PathLike[str],
    *,
    side: str | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    imitate: AgentSource | None = "tactician",
    opponents: Sequence[AgentSource] | None = None,
    batch: int = 16_000,
    resume: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    overwrite: bool = False,
    overrides: Mapping[str, object] | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Training:
    """Learn to play `side`, or every side, and write the policy to `out`, an `.npz` file.

    A system or a bestiary among `scenarios` stands for encounters generated from it. The policy
    imitates an agent, unless `imitate` is None, and then improves against `opponents`, among which
    "self" stands for its earlier selves. They are the tactician, or a mix in generated encounters.
    Training stops after `minutes` (10), or after `iterations` in all, each of `batch` decisions.
    The other arguments are those of `run`.
    """
    began = time.monotonic()
    given_seed = seed
    seed, jobs = check_seed_and_jobs(seed, jobs)
    seconds = _check_minutes(minutes, iterations)
    most = inf if iterations is None else whole_number("--iterations", iterations, 1, 10**6)
    batch = whole_number("--batch", batch, 8, 10**6)
    if not is_policy_name(local_path(out).suffix):
        raise InputError(f"--out: a policy's name ends in {SUFFIX}, such as bot{SUFFIX}")
    if isinstance(opponents, str) or not (opponents is None or opponents):
        raise InputError("--opponents: list one or more agents, such as tactician,self")
    check_resume(resume, overwrite)
    sources = load_sources(scenarios, overrides)
    matchups = matchups_for(sources, side, imitate, opponents)
    lineups = [(each.source, lineup) for each in matchups for lineup in each.lineups.values()]
    warn(text for source, lineup in lineups if not source.series for text in lineup.warnings())
    question = {
        "sources": [each.name for each in sources],
        "scenarios": [each.scenario.resolved() for each in sources],
        "bestiaries": [each.series.digest for each in sources if each.series],
        "sides": list(dict.fromkeys(own for each in matchups for own in each.lineups)),
        "teacher": imitate and matchups[0].teacher(),
        "opponents": list(
            dict.fromkeys(SELF if each.is_self_play else each.opponent for each in matchups)
        ),
        "policies": {
            name: each.digest for _, lineup in lineups for name, each in lineup.policies().items()
        },
        "batch": batch,
    }
    checkpoints = Checkpoints(Path(out), question)
    state = checkpoints.load() if resume else checkpoints.claim(seed, overwrite)
    if given_seed is not None and seed != state.seed:
        raise InputError(f"--seed: this training has seed {state.seed}; give that, or none")
    schedule = Schedule(matchups, state.seed, batch, imitate is not None)
    with open_dispatcher(jobs, executor, scheduler) as dispatcher, closing(checkpoints.lock()):
        earlier = state.total("battles")
        deadline = began + (1 - _TESTED) * seconds
        try:
            _iterate(state, schedule, dispatcher, checkpoints, most, deadline, progress)
        finally:
            if checkpoints.latest is not None:
                checkpoints.save(checkpoints.latest)
        tests = _test(state, schedule, dispatcher, state.total("battles") - earlier)
    totals = {key: state.total(key) for key in ("battles", "decisions", "seconds")}
    facts = {key: question[key] for key in ("sources", "sides", "teacher", "opponents")}
    summary = {
        "policy": str(out),
        "seed": state.seed,
        "engine": engine(),
        "iterations": len(state.curve),
    }
    flags: dict[str, object] = {"out": out, "side": side, "iterations": len(state.curve)}
    flags |= {"batch": batch, "imitate": question["teacher"] or "none"}
    flags["opponents"] = opponents and [*opponents]
    command = CommandLine("train", scenarios, **flags, seed=state.seed, overrides=overrides)
    command.write_scenarios(checkpoints.folder)
    summary["command"] = command.line(checkpoints.folder)
    checkpoints.save(state, summary | facts | totals | {"tests": tests})
    return Training(checkpoints.path)


def _check_minutes(minutes: object, iterations: int | None) -> float:
    if minutes is None:
        return 60.0 * USUAL_MINUTES if iterations is None else inf
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 < float(minutes) < inf:
        raise InputError(f"--minutes: write a number above 0, such as 10, not {minutes!r}")
    return 60 * float(minutes)


def _iterate(
    state: TrainingState,
    schedule: Schedule,
    dispatcher: Dispatcher,
    checkpoints: Checkpoints,
    most: float,
    deadline: float,
    is_shown: bool,
) -> None:
    """Run the iterations. The workers play the next while this process learns from the last."""
    if len(state.curve) >= most:
        return
    clock = time.monotonic()
    pace = 0.0  # seconds an iteration

    def start(iteration: int) -> Callable[[], list[Experience]]:
        jobs = schedule.rollouts(iteration, state.playing, state.snapshots)
        return dispatcher.start(roll_out, jobs)

    pending: Callable[[], list[Experience]] | None = start(len(state.curve))
    with progress_bar(None, is_shown) as bar:
        while pending is not None:
            seen = Experience.joined(pending())
            iteration = len(state.curve)
            if iteration % _SNAPSHOT_EVERY == 0 and state.learner.improvements:
                state.snapshots = [*state.snapshots, state.learner.average][-_MOST_SNAPSHOTS:]
            state.playing = state.learner.actor.net
            goes_on = iteration + 1 < most and time.monotonic() + 1.5 * pace < deadline
            pending = start(iteration + 1) if goes_on else None
            figures = _learn(state, schedule.phase(iteration), seen)
            pace, clock = time.monotonic() - clock, time.monotonic()
            state.curve.append(figures | {"seconds": state.total("seconds") + pace})
            checkpoints.note(state)
            left = "" if deadline == inf else f", {max(0, deadline - clock):.0f} s left"
            wins = "?" if figures["rate"] is None else percent(figures["rate"])
            doing = "imitating" if figures["phase"] == IMITATE else f"winning {wins}"
            bar.set_description(f"iteration {iteration + 1}, {doing}{left}", refresh=False)
            bar.update(seen.results.total())


def _win_rate(results: Counter[str]) -> dict[str, Any]:
    return share_of_decided(results["won"], results["lost"], results["drawn"])


def _learn(state: TrainingState, phase: str, seen: Experience) -> dict[str, Any]:
    iteration = len(state.curve)
    update = state.learner.imitate if phase == IMITATE else state.learner.improve
    rng = np.random.default_rng([state.seed, iteration, 1])
    return {
        "iteration": iteration,
        "phase": phase,
        "battles": state.total("battles") + seen.results.total(),
        "decisions": state.total("decisions") + len(seen.chosen),
        **_win_rate(seen.results),
        **(update(seen, rng) if len(seen.chosen) else {}),
    }


def _test(
    state: TrainingState, schedule: Schedule, dispatcher: Dispatcher, trained: int
) -> list[dict[str, Any]]:
    planned = list(schedule.tests(state.learner.average, int(_TESTED * trained)))
    played = dispatcher.start(roll_out, [job for _, job in planned])()
    results: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    held_out: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for (matchup, job), seen in zip(planned, played, strict=True):
        key = matchup.source.name, matchup.opponent
        results[key].update(seen.results)
        held_out[key].update([job.draw.number] if job.draw else [])
    return [
        {"scenario": name, "against": opponent, "held_out": len(held_out[name, opponent])}
        | _win_rate(counts)
        for (name, opponent), counts in results.items()
    ]
