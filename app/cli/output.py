"""What commands print, and how they exit."""

import json
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import affray
from affray.results.shell import shell_line

if TYPE_CHECKING:
    from affray.api.folder_result import FolderResult

MISSED_EXPECTATION = 1
BAD_INPUT = 2
FAILED = 3
INTERRUPTED = 130


def offer_report(result: "FolderResult", as_json: bool, with_report: bool) -> None:
    if with_report:
        with reporting_errors():
            (tell if as_json else print)(f"The report is {affray.report(result.folder).path}")
    elif not as_json:
        print(f"See the charts: {command_for('report', result)}")


def command_for(name: str, result: "FolderResult") -> str:
    return shell_line([_own_name(), name, str(result.folder)])


def _own_name() -> str:
    """How to call this program again: by its path, if its environment is not activated."""
    if shutil.which("affray") or Path(sys.argv[0]).stem != "affray":
        return "affray"
    return sys.argv[0].removeprefix(os.getcwd() + os.sep)


def show(result: object) -> None:
    from rich.console import Console

    if sys.stdout.isatty():
        Console(highlight=False).print(result, crop=False)
    else:
        print(result)


def tell(message: str) -> None:
    from affray.results.display import printable

    print(printable(message), file=sys.stderr)


@contextmanager
def reporting_errors(if_interrupted: str = "Interrupted.", as_json: bool = False) -> Iterator[None]:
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
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        tell("\n".join([f"Error: the run could not go on: {cause}", *_advice(error)]))
        raise typer.Exit(FAILED) from None
    except KeyboardInterrupt as error:
        if isinstance(error, affray.Interrupted):
            print(json.dumps(error.summary, indent=2) if as_json else error.text)
        tell(" ".join([if_interrupted, *_advice(error)]))
        raise typer.Exit(INTERRUPTED) from None


def _advice(error: BaseException) -> list[str]:
    return getattr(error, "__notes__", [])[-1:]
