"""Where and how a run or a study is played."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from affray.results import ownership
from affray.results.folder import RunFolder
from affray.runner.executors.dispatch import open_dispatcher
from affray.runner.options import StoppingRule, check_seed_and_jobs, check_stopping_rule
from affray.runner.resume import check_unchanged, refusal
from affray.runner.store import ShardStore
from affray.sim.spec.errors import InputError, Interrupted


@dataclass
class RunOptions:
    """It checks its arguments. One that is not given is taken from the run that is resumed."""

    kind: str
    name: str
    given_seed: int | None
    given_jobs: int | None
    out: str | os.PathLike[str] | None
    overwrite: bool
    resume: bool
    executor: Executor | None
    scheduler: str | None
    progress: bool

    def __post_init__(self) -> None:
        if self.resume and self.overwrite:
            raise InputError(
                "--resume goes on, and --overwrite starts again; give one or the other"
            )
        self._title = self.name if self.kind == "run" else f"{self.name}-{self.kind}"
        if self.resume and self.out is None:
            self.out = ownership.latest(self._title)
        is_resumed = self.resume and self.out is not None
        self._earlier = (
            ownership.earlier_run(RunFolder(self.out or "")) if is_resumed else None
        ) or {}
        seed = self._earlier.get("seed") if self.given_seed is None else self.given_seed
        self.seed, self.jobs = check_seed_and_jobs(seed, self.given_jobs)

    def extent(self, battles: int | None, precision: float | None, usual: int) -> StoppingRule:
        if battles is None and precision is None and "extent" in self._earlier:
            return StoppingRule(**self._earlier["extent"])
        return check_stopping_rule(battles, precision, usual)

    @contextmanager
    def open(
        self, asked: Mapping[str, Any], most_jobs: int | None = None
    ) -> Iterator[tuple[ShardStore, dict[str, Any] | None]]:
        """And the manifest of the run that is resumed, which agrees with what is `asked`."""
        is_local = self.executor is None and self.scheduler is None
        jobs = min(self.jobs, most_jobs or self.jobs) if is_local else self.jobs
        folder = None
        try:
            # The crew first, so that forked workers do not hold the folder's lock.
            with (
                open_dispatcher(jobs, self.executor, self.scheduler) as dispatcher,
                ownership.claim(self.out, self._title, self.overwrite, self.resume) as (
                    folder,
                    earlier,
                ),
            ):
                if earlier is not None:
                    now = {"kind": self.kind, "seed": self.seed, **asked}
                    check_unchanged(folder, earlier, now, ("kind", "seed", "log", "question"))
                    _check_extent(folder, earlier.get("extent"), asked.get("extent"), self.kind)
                yield ShardStore(folder, dispatcher), earlier
        except (OSError, BrokenExecutor, Interrupted) as error:
            if folder is not None:
                flags = shlex.join(["--resume", "--out", str(folder)])
                error.add_note(f"What was done is kept. To go on, repeat the command with {flags}")
            raise


def _check_extent(folder: RunFolder, then: Any, now: Any, kind: str) -> None:
    """A run can stop at any shard, but a study's steps depend on its precision."""
    if then is None or now is None or then["precision"] == now["precision"]:
        return
    if (
        kind != "run"
        or None in (then["precision"], now["precision"])
        or now["precision"] > then["precision"]
    ):
        raise refusal(folder, f"--precision was {then['precision'] or 'not given'}")


def check_reach(store: ShardStore, most: int) -> None:
    reach = max((first + count for (_, first), count in store.stored.items()), default=0)
    if reach > most:
        raise refusal(store.folder, f"it has battles up to {reach:,}, and -n allows {most:,}")
