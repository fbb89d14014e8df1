"""The command line. Each command calls a public function, imported only when it runs."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

import affray
from affray.cli import commands, files, rate, report, stress, studies, suggest, training
from affray.cli.command_class import Command, Group
from affray.cli.run_command import run_command

app = typer.Typer(
    cls=Group,
    help="Odds for tabletop encounters, from thousands of simulated battles.",
    no_args_is_help=True,
    rich_markup_mode=None,  # importing Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


for _command in (
    run_command(commands.run),
    report.report,
    commands.replay,
    run_command(studies.sweep),
    run_command(studies.balance),
    run_command(studies.compare),
    run_command(suggest.suggest, "--variant V --battle typical"),
    run_command(rate.rate, "--variant V --battle K"),
    run_command(stress.stress, "--variant V --battle K"),
    run_command(studies.tournament),
    *(training.train, commands.check, files.new, files.generate, files.schema),
):
    app.command(cls=Command)(_command)
app.command("import", cls=Command)(files.import_file)
app.command("show", cls=Command)(commands.show_cards)
app.command("list", cls=Command)(commands.list_bundled)
app.command("rules", cls=Command)(commands.list_rules)


def _show_version(asked: bool) -> None:
    if asked:
        from affray.sim.play.batch import engine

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


def main() -> None:
    # The cores are for battles, and a pool of threads for linear algebra slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Battles make very many short-lived objects, and almost no cycles.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # or Python spends a tenth of a second collecting as it exits
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows gives files and pipes a code page, which lacks tables' lines and many names.
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    app(prog_name="affray")
