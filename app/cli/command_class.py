"""The classes of the commands. They add `--plugin`, and refuse a single flag given twice."""

from collections import Counter
from copy import copy
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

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


def _inert_if_completing(ctx: Any, parameters: list[Any]) -> list[Any]:
    """While the shell completes a line, copies that neither check their values nor act on them.

    Typer would do both, which loads pydantic and runs any `--plugin`.
    """
    if not ctx.resilient_parsing:
        return parameters
    copies = [copy(each) for each in parameters]
    for each in copies:
        each.process_value = lambda ctx, value: value
    return copies


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _inert_if_completing(ctx, super().get_params(ctx))


class Command(TyperCommand):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.params.extend(_OPTIONS)

    def get_params(self, ctx: Any) -> list[Any]:
        return _inert_if_completing(ctx, super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:  # an unfinished line is not refused
            return super().parse_args(ctx, args)
        # The parser keeps only the last value, but lists an option each time that it is given.
        given = self.make_parser(ctx).parse_args(args=list(args))[2]
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and not option.multiple:
                names = " / ".join([*option.opts, *option.secondary_opts])
                ctx.fail(f"{names} is given {times} times, but only one can count; keep one")
        return super().parse_args(ctx, args)
