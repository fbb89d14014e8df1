"""The `stress` command."""

from typing import Annotated, Any

import typer

import affray
from affray.cli import completion


def stress(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO",
            help="A scenario, a bestiary file, or a system's name for its own.",
            autocompletion=completion.sources,
        ),
    ],
    creature: Annotated[str, typer.Option(metavar="NAME", help="The monster.")],
    battles: Annotated[
        int | None,
        typer.Option("--battles", "-n", help="For each trial. By default, fewer for large fights."),
    ] = None,
    **shared: Any,
) -> object:
    """Take a monster through a gauntlet, and say how it breaks."""
    return affray.stress(scenario, creature, battles, **shared)
