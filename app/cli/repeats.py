"""Refusing a flag that is given twice, where only one can count."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption


class RefusingRepeats(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # The parser keeps only the last value, but lists an option each time that it is given.
        given = self.make_parser(ctx).parse_args(args=list(args))[2]
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and not option.multiple:
                names = " / ".join([*option.opts, *option.secondary_opts])
                ctx.fail(f"{names} is given {times} times, but only one can count; keep one")
        return super().parse_args(ctx, args)
