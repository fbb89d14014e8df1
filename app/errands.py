"""The name by which any release's workers are called, so that a mismatch gets a clear error."""

from typing import Any

from affray.runner.executors.remote import run_task


def attend(wanted: str, payload: bytes, dask_worker: Any = None) -> Any:
    return run_task(wanted, payload, dask_worker)
