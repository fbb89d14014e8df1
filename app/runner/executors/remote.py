"""The task that a remote worker runs, after checking that it has the same build of Affray."""

from __future__ import annotations

import hashlib
import os
import pickle
import socket
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from affray import version
from affray.sim.spec.errors import InputError

_DECIDING = ("sim", "rules", "agents", "scenarios")


@cache
def build_id() -> str:
    """The version, and a digest of the code that decides battles: checkouts share a version."""
    digest = hashlib.sha256()
    for package in _DECIDING:
        root = Path(import_module(f"affray.{package}").__path__[0])
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
            digest.update((root / name).read_bytes().replace(b"\r", b""))
    return f"{version.__version__} ({digest.hexdigest()[:8]})"


def run_task(wanted: str, payload: bytes, dask_worker: Any = None) -> Any:
    """Call a pickled function on its argument. An empty `payload` only checks the build."""
    if build_id() != wanted:
        name = _own_name() if dask_worker is None else dask_worker.name
        raise InputError(
            f"worker {name} has Affray {build_id()}, and this is {wanted}; install the same"
        )
    if not payload:
        return None
    task, job = pickle.loads(payload)
    return task(job)


def _own_name() -> str:
    with suppress(KeyError, ValueError):
        return str(sys.modules["distributed"].get_worker().name)
    return f"{socket.gethostname()}, process {os.getpid()},"
