"""`--plugin`, which every command takes."""

from typing import Annotated, Any

import typer

import affray
from affray.cli.output import reporting_errors
from affray.cli.repeats import RefusingRepeats

_bearer = typer.Typer(add_completion=False)


def _register(modules: list[str] | None) -> None:
    for module in modules or ():
        with reporting_errors():
            affray.register(module)


@_bearer.command()
def _bear(
    plugin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODULE",
            expose_value=False,
            callback=_register,
            help="Run this Python module or file, and use its systems, house rules and agents.",
        ),
    ] = None,
) -> None:
    pass


_OPTIONS = typer.main.get_command(_bearer).params


class WithPlugins(RefusingRepeats):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.params.extend(_OPTIONS)
