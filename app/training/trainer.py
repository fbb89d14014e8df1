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
from affray.scenarios.loading import Scenarios, load_all
from affray.sim.play.batch import engine
from affray.sim.spec.errors import InputError
from affray.training.checkpoints import Checkpoints, TrainingState
from affray.training.outcome import Training
from affray.training.rollouts import IMITATE, Experience, roll_out
from affray.training.schedule import SELF, Schedule, seats_for

USUAL_MINUTES = 10
_SNAPSHOT_EVERY, _MOST_SNAPSHOTS = 10, 20
_TESTED = 0.03  # of the battles that it trained on, and so of the time
_FEWEST_TESTS, _MOST_TESTS = 10, 2000  # for each seat


def train(
    scenarios: Scenarios,
    out: str | os.PathLike[str],
    *,
    side: str | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    imitate: AgentSource | None = "tactician",
    opponents: Sequence[AgentSource] = ("tactician",),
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

    The policy imitates an agent, unless `imitate` is None, and then improves against `opponents`,
    among which "self" stands for its earlier selves. Training stops after `minutes` (10), or after
    `iterations` in all, each of `batch` decisions. The other arguments are those of `run`.
    """
    began = time.monotonic()
    given_seed = seed
    seed, jobs = check_seed_and_jobs(seed, jobs)
    seconds = _check_minutes(minutes, iterations)
    most = inf if iterations is None else whole_number("--iterations", iterations, 1, 10**6)
    batch = whole_number("--batch", batch, 8, 10**6)
    if not is_policy_name(local_path(out).suffix):
        raise InputError(f"--out: a policy's name ends in {SUFFIX}, such as bot{SUFFIX}")
    if isinstance(opponents, str) or not opponents:
        raise InputError("--opponents: list one or more agents, such as tactician,self")
    check_resume(resume, overwrite)
    loaded = load_all(scenarios, overrides)
    seats = seats_for(loaded, side, imitate, opponents)
    warn(text for seat in seats for text in seat.lineup.warnings())
    question = {
        "sources": [each.name for each in loaded],
        "scenarios": [each.resolved() for each in loaded],
        "sides": list(dict.fromkeys(seat.side for seat in seats)),
        "teacher": imitate and seats[0].lineup.side_agents()[seats[0].side],
        "opponents": list(
            dict.fromkeys(SELF if each.is_self_play else each.opponent for each in seats)
        ),
        "policies": {
            name: each.digest for seat in seats for name, each in seat.lineup.policies().items()
        },
        "batch": batch,
    }
    checkpoints = Checkpoints(Path(out), question)
    state = checkpoints.load() if resume else checkpoints.claim(seed, overwrite)
    if given_seed is not None and seed != state.seed:
        raise InputError(f"--seed: this training has seed {state.seed}; give that, or none")
    schedule = Schedule(seats, state.seed, batch, imitate is not None)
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
    flags |= {"batch": batch, "imitate": question["teacher"] or "none", "opponents": [*opponents]}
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
    battles = min(_MOST_TESTS, max(_FEWEST_TESTS, int(_TESTED * trained / len(schedule.seats))))
    seats, jobs = zip(*schedule.tests(state.learner.average, battles), strict=True)
    results: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for seat, seen in zip(seats, dispatcher.start(roll_out, jobs)(), strict=True):
        results[seat.lineup.scenario.name, seat.opponent].update(seen.results)
    return [
        {"scenario": scenario, "against": opponent, **_win_rate(counts)}
        for (scenario, opponent), counts in results.items()
    ]
