"""The arguments that commands which play many battles have in common."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NamedTuple

from tqdm import tqdm

from affray.results.intervals import Estimate, battles_for, margin_of
from affray.runner.executors.local import usable_cores
from affray.sim.play.batch import MOST_BATTLES
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import suggest

LARGEST_SEED = 2**63 - 1
MOST_JOBS = 1024
LOGS = ("summary", "events")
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


def check_log(log: str, sampled: int, levels: Collection[str] = LOGS) -> int:
    """How many battles keep their events."""
    if log not in levels:
        raise InputError(f"--log: unknown level {log!r}; {suggest(log, levels)}")
    return MOST_BATTLES if log == "events" else sampled


class StoppingRule(NamedTuple):
    """How far to play: `most` battles, or until win rates are within `precision` points."""

    most: int
    precision: float | None

    def needed(self, played: int, wins: Collection[Estimate]) -> int:
        """The battles that it looks like taking in all, which is `played` once that is enough."""
        if self.precision is None:
            return self.most
        margin = self.precision / 100
        if all(margin_of(rate) <= margin for rate in wins):
            return played
        enough = max(battles_for(margin, rate["rate"]) for rate in wins)
        return min(self.most, max(played + 1, enough))

    def flags(self) -> dict[str, object]:
        """To ask for it again."""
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


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # a monitor thread would make it unsafe to fork the workers


def progress_bar(battles: int | None, is_shown: bool) -> tqdm[Any]:
    pause = 0.1 if sys.stderr is not None and sys.stderr.isatty() else 10  # a log keeps every line
    return _Bar(
        total=battles, unit=" battles", disable=not is_shown, leave=False, mininterval=pause
    )
