"""The class of every command, which adds `--plugin` and refuses a single flag given twice."""

from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

import affray
from affray.cli.output import reporting_errors

# Typer's way to build an option is from a signature, so this app exists only to make one.
_template = typer.Typer(add_completion=False)


def _register(modules: list[str] | None) -> None:
    for module in modules or ():
        with reporting_errors():
            affray.register(module)


@_template.command()
def _plugin_flag(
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


_OPTIONS = typer.main.get_command(_template).params


class Command(TyperCommand):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.params.extend(_OPTIONS)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # The parser keeps only the last value, but lists an option each time that it is given.
        given = self.make_parser(ctx).parse_args(args=list(args))[2]
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and not option.multiple:
                names = " / ".join([*option.opts, *option.secondary_opts])
                ctx.fail(f"{names} is given {times} times, but only one can count; keep one")
        return super().parse_args(ctx, args)
