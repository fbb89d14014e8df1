"""The arguments that commands which play many battles have in common."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Collection, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

from tqdm import tqdm

from affray.results import ownership
from affray.results.folder import DECISIONS, RunFolder
from affray.results.intervals import Estimate, battles_for, margin_of
from affray.runner.command_line import CommandLine
from affray.sim.play.batch import MOST_BATTLES
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import suggest

LARGEST_SEED = 2**63 - 1
MOST_JOBS = 1024
RUN = "run"  # the kind of a plain run; any other kind is a study's name
FINEST_PRECISION = 0.005


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """An argument as an int, numpy's included."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not lowest <= int(value) <= highest
    ):
        raise InputError(
            f"{name}: write a whole number from {lowest} to {highest:,}, not {value!r}"
        )
    return int(value)


def check_battles(battles: int) -> int:
    return whole_number("-n", battles, 1, MOST_BATTLES)


def check_seed_and_jobs(seed: int | None, jobs: int | None) -> tuple[int, int]:
    """A seed that is not given is drawn, and jobs default to one a core."""
    return (
        secrets.randbelow(10**9) if seed is None else whole_number("--seed", seed, 0, LARGEST_SEED),
        usable_cores() if jobs is None else whole_number("--jobs", jobs, 1, MOST_JOBS),
    )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_resume(resume: bool, overwrite: bool) -> None:
    if resume and overwrite:
        raise InputError("--resume goes on, and --overwrite starts again; give one or the other")


class StoppingRule(NamedTuple):
    """When to stop: after `most` battles, or once win rates are within `precision` points."""

    most: int
    precision: float | None

    def needed(self, played: int, wins: Collection[Estimate]) -> int:
        """An estimate of the battles needed in all, which is `played` once that is enough."""
        if self.precision is None:
            return self.most
        margin = self.precision / 100
        if all(margin_of(rate) <= margin for rate in wins):
            return played
        enough = max(battles_for(margin, rate["rate"]) for rate in wins)
        return min(self.most, max(played + 1, enough))

    def flags(self) -> dict[str, object]:
        """The flags that ask for this rule again."""
        is_uncapped = self.precision is not None and self.most == battles_for(self.precision / 100)
        return {"battles": None if is_uncapped else self.most, "precision": self.precision}

    def shortfall(self, wins: Collection[Estimate]) -> list[str]:
        widest = 100 * max(map(margin_of, wins))
        if self.precision is None or widest <= self.precision:
            return []
        return [f"--precision: -n stopped it at {widest:.2f} points; raise -n, or leave it out"]


def check_stopping_rule(battles: int | None, precision: float | None, usual: int) -> StoppingRule:
    if precision is not None:
        is_number = isinstance(precision, Real) and not isinstance(precision, bool)
        if not (is_number and FINEST_PRECISION <= precision <= 50):
            raise InputError(
                f"--precision: write percentage points from {FINEST_PRECISION} to 50, "
                f"such as 0.5, not {precision!r}"
            )
        precision = float(precision)
        usual = battles_for(precision / 100)
    most = usual if battles is None else check_battles(battles)
    return StoppingRule(most, precision)


@dataclass(frozen=True)
class RunOptions:
    """The checked arguments of a run or a study. Those not given come from a resumed run."""

    kind: str
    name: str
    given_seed: int | None
    given_jobs: int | None
    out: str | os.PathLike[str] | None
    overwrite: bool
    resume: bool
    log: str
    executor: Executor | None
    scheduler: str | None
    progress: bool
    sampled: int = 20  # battles that keep their events, unless the log keeps all
    seed: int = field(init=False)
    jobs: int = field(init=False)
    _resumed_rule: dict[str, Any] | None = field(init=False)

    def __post_init__(self) -> None:
        check_resume(self.resume, self.overwrite)
        levels = ["summary", "events", *[DECISIONS] * (self.kind == RUN)]
        if self.log not in levels:
            raise InputError(f"--log: unknown level {self.log!r}; {suggest(self.log, levels)}")
        out, earlier = self.out, {}
        if self.resume:
            out = ownership.latest(self.title) if out is None else out
            earlier = ownership.earlier_run(RunFolder(out)) or {}
        seed = earlier.get("seed") if self.given_seed is None else self.given_seed
        seed, jobs = check_seed_and_jobs(seed, self.given_jobs)
        vars(self).update(out=out, seed=seed, jobs=jobs, _resumed_rule=earlier.get("extent"))

    @property
    def title(self) -> str:
        """What a new folder under `runs/` is named after."""
        return self.name if self.kind == RUN else f"{self.name}-{self.kind}"

    @property
    def logged(self) -> int:
        return MOST_BATTLES if self.log == "events" else self.sampled

    def stopping_rule(
        self, battles: int | None, precision: float | None, usual: int
    ) -> StoppingRule:
        if battles is None and precision is None and self._resumed_rule:
            return StoppingRule(**self._resumed_rule)
        return check_stopping_rule(battles, precision, usual)

    def command_line(
        self, scenarios: object, flags: Mapping[str, object], overrides: object, agents: object
    ) -> CommandLine:
        """The command that repeats this run, with the command's own `flags` first."""
        shared = {"seed": self.seed, "overrides": overrides, "agents": agents, "log": self.log}
        return CommandLine(self.kind, scenarios, **flags, **shared)


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # a monitor thread would make it unsafe to fork the workers


def progress_bar(total: int | None, is_shown: bool, unit: str = "battles") -> tqdm[Any]:
    pause = 0.1 if sys.stderr is not None and sys.stderr.isatty() else 10  # a log keeps every line
    return _Bar(total=total, unit=f" {unit}", disable=not is_shown, leave=False, mininterval=pause)
