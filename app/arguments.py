"""The arguments that commands which play many battles have in common."""

from __future__ import annotations

import secrets
from numbers import Integral
from typing import Any

from tqdm import tqdm

from affray.shards import usable_cores
from affray.sim.batch import MOST_BATTLES
from affray.sim.errors import InputError

LARGEST_SEED = 2**63 - 1
MOST_JOBS = 1024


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


def check_counts(battles: int, seed: int | None, jobs: int | None) -> tuple[int, int, int]:
    """A seed that is not given is drawn, and jobs default to one a core."""
    return (
        whole_number("-n", battles, 1, MOST_BATTLES),
        secrets.randbelow(10**9) if seed is None else whole_number("--seed", seed, 0, LARGEST_SEED),
        usable_cores() if jobs is None else whole_number("--jobs", jobs, 1, MOST_JOBS),
    )


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # a monitor thread would make it unsafe to fork the workers


def progress_bar(battles: int, is_shown: bool) -> tqdm[Any]:
    return _Bar(total=battles, unit=" battles", disable=not is_shown, leave=False)
