"""Handing out work: to this process, to workers of its own, to a cluster, or to any executor."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TypeVar

from affray.errands import attend
from affray.runner import shards
from affray.runner.executors import dask
from affray.runner.executors.local import Workers
from affray.runner.executors.remote import build_id
from affray.runner.lineup import Lineup
from affray.runner.shards import PlayedShard, Shard
from affray.sim.spec.errors import InputError

A = TypeVar("A")
B = TypeVar("B")
_POLL_SECONDS = 0.5  # on Windows, Ctrl-C cannot cut a wait short


class Dispatcher:
    """Hands shards to an executor, or plays them in this process if there is none."""

    def __init__(self, jobs: int, executor: Executor | None) -> None:
        self.jobs = jobs
        self._executor = executor

    def _submit(self, task: Callable[[A], B], job: A) -> Future[B]:
        assert self._executor is not None
        if isinstance(self._executor, Workers):
            return self._executor.submit(task, job)
        return self._executor.submit(attend, build_id(), pickle.dumps((task, job)))

    def play(self, work: Iterable[Shard]) -> Generator[PlayedShard, None, None]:
        """Yield shards as they finish. Few are out at a time, so memory stays flat."""
        waiting = iter(work)
        if self._executor is None:
            yield from map(shards.play, waiting)
        running: set[Future[PlayedShard]] = set()
        try:
            while True:
                for shard in islice(waiting, 2 * self.jobs - len(running)):
                    running.add(self._submit(shards.play, shard))
                if not running:
                    return
                done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                yield from map(_result, done)
        finally:
            for future in running:
                future.cancel()

    def start(self, task: Callable[[A], B], jobs: Iterable[A]) -> Callable[[], list[B]]:
        """Start any other work, and return a function that waits for the results, in order."""
        if self._executor is None:
            return lambda: [task(job) for job in jobs]
        futures = [self._submit(task, job) for job in jobs]
        return lambda: [_result(future) for future in futures]


def _result(future: Future[B]) -> B:
    while not future.done():
        wait([future], _POLL_SECONDS)
    try:
        return future.result()
    except CancelledError:
        raise BrokenExecutor("its work was cancelled, or its scheduler went away") from None


@contextmanager
def open_dispatcher(
    jobs: int, executor: Executor | None, scheduler: str | None, lineups: Sequence[Lineup] = ()
) -> Iterator[Dispatcher]:
    if executor is not None and scheduler is not None:
        raise InputError("give an executor or a scheduler, not both")
    if not (executor is None or isinstance(executor, Executor)):
        raise InputError(
            "executor: give one of concurrent.futures, or Dask's client.get_executor()"
        )
    with shards.reusing(lineups), ExitStack() as stack:
        if scheduler is not None:
            executor, threads = stack.enter_context(dask.connect(scheduler))
            jobs = max(jobs, threads)
        elif executor is None and jobs > 1:
            executor = stack.enter_context(Workers(jobs))
        yield Dispatcher(jobs, executor)
