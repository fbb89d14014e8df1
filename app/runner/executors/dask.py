"""A Dask cluster, as an executor."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from affray.errands import attend
from affray.runner.executors.remote import build_id
from affray.sim.spec.errors import InputError

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Connect to a scheduler. Yields its executor, and how many tasks it can run at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install Affray with its `cluster` extra"
        ) from None
    if not (isinstance(address, str) and ":" in address and not address.startswith("inproc")):
        raise InputError(f"--scheduler: write an address such as tcp://host:8786, not {address!r}")
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: cannot reach {address}: {error}") from None
    try:
        try:
            client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise InputError(f"--scheduler: {address} has no workers; start some") from None
        _check_builds(client.run(attend, build_id(), b"", on_error="return"))
        yield client.get_executor(pure=False), sum(client.nthreads().values())
    except KilledWorker as error:
        raise BrokenExecutor(str(error)) from None
    finally:
        client.close()


def _check_builds(answers: dict[str, Exception | None]) -> None:
    refusals = [
        str(error)
        if isinstance(error, InputError)
        else f"worker {worker} cannot load Affray: {error}"
        for worker, error in sorted(answers.items())
        if error is not None
    ]
    if refusals:
        raise InputError("--scheduler: " + "\n".join(refusals))
