"""What commands print, and how they exit."""

import json
import os
import shlex
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import affray

if TYPE_CHECKING:
    from affray.stored import Stored

MISSED_EXPECTATION = 1
BAD_INPUT = 2
FAILED = 3
INTERRUPTED = 130
UNFINISHED = "Interrupted. The run folder is marked as unfinished."


def show_stored(result: "Stored", as_json: bool, replay_flags: str = "") -> None:
    if result.summary["engine"] == "interpreted":
        tell(
            "Note: the engine is not compiled, so it is slow. Reinstall with a C compiler at hand."
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
        return
    show(result)
    print(f"\nParquet is in {result.folder}")
    replay = shlex.join([_own_name(), "replay", str(result.folder)])
    print(f"Watch a battle: {replay} {replay_flags}".rstrip())


def _own_name() -> str:
    """How to call this program again: by its path, if its environment is not activated."""
    if shutil.which("affray") or Path(sys.argv[0]).stem != "affray":
        return "affray"
    return sys.argv[0].removeprefix(os.getcwd() + os.sep)


def show(result: object) -> None:
    from rich.console import Console

    if sys.stdout.isatty():
        Console(highlight=False).print(result)
    else:
        print(result)


def tell(message: str) -> None:
    # Messages quote users' keys, which must not be able to steer the terminal.
    text = "".join(
        letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1]
        for letter in message
    )
    print(text, file=sys.stderr)


@contextmanager
def reporting_errors(if_interrupted: str = "Interrupted.") -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", affray.ScenarioWarning)
            warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
            yield
    except affray.InputError as error:
        tell(f"Error: {error}")
        raise typer.Exit(BAD_INPUT) from None
    except affray.AgentError as error:
        tell(f"Error: {error}")
        raise typer.Exit(FAILED) from None
    except (OSError, BrokenExecutor) as error:
        tell(f"Error: the run could not go on: {error}")
        raise typer.Exit(FAILED) from None
    except KeyboardInterrupt:
        tell(if_interrupted)
        raise typer.Exit(INTERRUPTED) from None
