"""The command line. Each command calls a public function, imported only when it runs."""

import gc
import json
import os
import shlex
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import affray

BAD_INPUT = 2
FAILED = 3
INTERRUPTED = 130

app = typer.Typer(
    help="Odds for tabletop encounters, from thousands of simulated battles.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Scenario = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A scenario file, or a name from `affray list`.")
]
System = Annotated[str, typer.Argument(metavar="SYSTEM", help="A system from `affray list`.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="PATH=VALUE",
        help="Change the scenario, e.g. sides.red.units.guard.count=3.",
    ),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SIDE=AGENT", help="Who plays a side, or a SIDE.UNIT."),
]
Seed = Annotated[
    int | None, typer.Option(help="The same seed gives the same battles. Drawn if not given.")
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", help="Processes to use. One for each core if not given."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]


def _show_version(asked: bool) -> None:
    if asked:
        from affray.sim.batch import engine

        print(f"affray {affray.__version__}, {engine()} engine")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version, and whether the engine is compiled.",
        ),
    ] = False,
) -> None:
    pass


@app.command()
def run(
    scenario: Scenario,
    battles: Annotated[
        int, typer.Option("--battles", "-n", help="How many battles to play.")
    ] = 10_000,
    seed: Seed = None,
    jobs: Jobs = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="The run folder. A new one under runs/ if not given."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier run in --out.")
    ] = False,
    overrides: Overrides = None,
    agents: Agents = None,
    log: Annotated[
        str,
        typer.Option(
            metavar="summary|events", help="Keep the events of the first 100 battles, or of all."
        ),
    ] = "summary",
    as_json: AsJson = False,
) -> None:
    """Play many battles, print the odds, and keep them as Parquet."""
    with _reporting_errors("Interrupted. The run folder is marked as unfinished."):
        result = affray.run(
            scenario,
            battles,
            seed=seed,
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            overrides=_parse_overrides(overrides),
            agents=_pairs("--agent", "SIDE=AGENT", agents),
            log=log,
            progress=True,
        )
    if result.summary["engine"] == "interpreted":
        _tell(
            "Note: the engine is not compiled, so it is slow. Reinstall with a C compiler at hand."
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        _show(result)
        print(f"\nParquet is in {result.folder}")
        print(f"Watch a battle: {shlex.join([_own_name(), 'replay', str(result.folder)])}")


@app.command()
def tournament(
    scenarios: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="Files, or names from `affray list`.")
    ],
    agents: Annotated[str, typer.Option(metavar="A,B", help="Two or more agents.")],
    battles: Annotated[
        int, typer.Option("--battles", "-n", help="For each pair of agents in each scenario.")
    ] = 1000,
    seed: Seed = None,
    jobs: Jobs = None,
    overrides: Overrides = None,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other in both seats, and rate them."""
    from affray.agents.naming import split_names

    with _reporting_errors():
        result = affray.tournament(
            scenarios,
            split_names(agents),
            battles,
            seed=seed,
            jobs=jobs,
            overrides=_parse_overrides(overrides),
            progress=True,
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        _show(result)


@app.command()
def check(scenario: Scenario, overrides: Overrides = None, agents: Agents = None) -> None:
    """Find the mistakes in a scenario, without playing it."""
    with _reporting_errors():
        result = affray.check(
            scenario,
            overrides=_parse_overrides(overrides),
            agents=_pairs("--agent", "SIDE=AGENT", agents),
        )
    _show(result)


@app.command("list")
def list_bundled() -> None:
    """Show the bundled scenarios and creatures, the rule systems and the agents."""
    _show(affray.list_bundled())


@app.command()
def new(system: System) -> None:
    """Print a commented scenario to start from."""
    with _reporting_errors():
        text = affray.new(system)
    print(text, end="")


@app.command("rules")
def list_rules(
    system: System,
) -> None:
    """Show a system's rules with the book's sections, and its rulings with their switches."""
    with _reporting_errors():
        result = affray.list_rules(system)
    _show(result)


@app.command()
def replay(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run folder.")],
    battle: Annotated[int, typer.Option(help="Which battle, counted from 0.")] = 0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each agent's options, and how it scored them.")
    ] = False,
) -> None:
    """Tell one battle of a run, roll by roll."""
    with _reporting_errors():
        result = affray.replay(run, battle, explain=explain)
    print(result)


def _own_name() -> str:
    """How to call this program again: by its path, if its environment is not activated."""
    if shutil.which("affray") or Path(sys.argv[0]).stem != "affray":
        return "affray"
    return sys.argv[0].removeprefix(os.getcwd() + os.sep)


def _pairs(flag: str, form: str, written: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in written or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise affray.InputError(f"{flag}: write {form}, not {text!r}")
        pairs[name.strip()] = value
    return pairs


def _parse_overrides(written: list[str] | None) -> dict[str, object]:
    from affray.scenarios.overrides import parse_value

    return {
        path: parse_value(text) for path, text in _pairs("--set", "PATH=VALUE", written).items()
    }


def _show(result: object) -> None:
    from rich.console import Console

    if sys.stdout.isatty():
        Console(highlight=False).print(result)
    else:
        print(result)


def _tell(message: str) -> None:
    # Messages quote users' keys, which must not be able to steer the terminal.
    text = "".join(
        letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1]
        for letter in message
    )
    print(text, file=sys.stderr)


@contextmanager
def _reporting_errors(if_interrupted: str = "Interrupted.") -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", affray.ScenarioWarning)
            warnings.showwarning = lambda message, *_, **__: _tell(f"Warning: {message}")
            yield
    except affray.InputError as error:
        _tell(f"Error: {error}")
        raise typer.Exit(BAD_INPUT) from None
    except affray.AgentError as error:
        _tell(f"Error: {error}")
        raise typer.Exit(FAILED) from None
    except (OSError, BrokenExecutor) as error:
        _tell(f"Error: the run could not go on: {error}")
        raise typer.Exit(FAILED) from None
    except KeyboardInterrupt:
        _tell(if_interrupted)
        raise typer.Exit(INTERRUPTED) from None


def main() -> None:
    # No linear algebra is done, and a pool of threads for it slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Battles make very many short-lived objects, and almost no cycles.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="affray")
