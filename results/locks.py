"""Keeping a second writer out of a folder."""

from __future__ import annotations

import secrets
import time

from filelock import FileLock, Timeout

from affray.results.storage import Storage
from affray.sim.spec.errors import InputError

LOCK = ".lock"
_SECONDS_TO_DIE = 1  # for a run that was just killed
_LEASE_SECONDS = 60


class Lock:
    """A lock on a run folder. On this machine it is a file lock, which ends with its process.

    Remote stores have no locks, so there it is a lease: each write renews it, a newcomer takes it
    over once it has lapsed, and the old writer then stops.
    """

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        local = storage.local
        self._file = None if local is None else FileLock(local / LOCK, thread_local=False)
        self._token = secrets.token_hex()
        refusal = f"{storage}: another run is writing here; wait for it, or choose another --out"
        if self._file is not None:
            try:
                self._file.acquire(_SECONDS_TO_DIE)
            except Timeout:
                raise InputError(refusal) from None
        elif time.time() - self._lease()[1] < _LEASE_SECONDS:
            raise InputError(f"{refusal}. If it was killed, wait {_LEASE_SECONDS} s")
        else:
            self._sign()

    def _lease(self) -> tuple[str, float]:
        text = (
            self._storage.read(LOCK).decode("ascii", "replace") if self._storage.has(LOCK) else ""
        )
        token, _, since = text.partition(" ")
        return token, float(since) if since.isdecimal() else 0.0

    def _sign(self) -> None:
        self._storage.put(LOCK, f"{self._token} {time.time():.0f}".encode())

    def renew(self) -> None:
        if self._file is None:
            token, since = self._lease()
            if token != self._token:
                raise OSError(f"another run has taken {self._storage} over")
            if time.time() - since > _LEASE_SECONDS / 6:
                self._sign()

    def close(self) -> None:
        if self._file is not None:
            self._file.release()
        elif self._lease()[0] == self._token:
            self._storage.delete(LOCK)
