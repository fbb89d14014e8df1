"""Worker processes on this machine.

The standard pool shares one pipe among its workers, and hangs if one is killed while writing to
it. Here each has its own, so any of them can die, or be stopped, at any moment.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from types import ModuleType
from typing import Any

from affray.sim.spec import plugins


class Workers(Executor):
    """A process pool with a pipe for each worker."""

    def __init__(self, count: int) -> None:
        self._processes: list[multiprocessing.Process] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._senders = ThreadPoolExecutor(count)  # its threads start only after the forks
        try:
            for _ in range(count):
                ours, theirs = multiprocessing.Pipe()
                arguments = theirs, gc.get_threshold()
                with _interrupts_blocked(), _script_hidden():
                    process = multiprocessing.Process(target=_serve, args=arguments, daemon=True)
                    process.start()
                    self._processes.append(process)
                theirs.close()
                self._idle.put(ours)
        except BaseException:
            self.shutdown()
            raise

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._senders.submit(self._send, (fn, args, kwargs))

    def _send(self, call: object) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send(call)
            error, answer = pipe.recv()
        except (EOFError, OSError):
            raise BrokenExecutor("a worker process died") from None
        finally:
            self._idle.put(pipe)
        if error is not None:
            raise error
        return answer

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kill the workers at once, whatever they are doing."""
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        self._senders.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get().close()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Block SIGINT, so that a new process is not interrupted before it can ignore the signal."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _script_hidden() -> Iterator[None]:
    """Hide the user's script, which a worker that is not forked would run again from the top.

    A worker is sent the script's classes, so it needs the script only to find `__main__:Class`.
    """
    script = sys.modules["__main__"]
    if multiprocessing.get_start_method() != "fork" and not plugins.may_name_classes_of("__main__"):
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _serve(pipe: Connection, thresholds: tuple[int, int, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*thresholds)  # which only a forked worker inherits
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments, settings = pipe.recv()
            try:
                reply = None, function(*arguments, **settings)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                reply = error, None  # type: ignore[assignment]
            pipe.send(reply)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
