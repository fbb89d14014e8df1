"""What a report is made of, and filling a page with it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from affray.results.shell import shell_line


class Chart(NamedTuple):
    """A picture, and the same figures as a table. Without an image it is only the table."""

    title: str
    note: str
    image: str | None  # a data address
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Example(NamedTuple):
    """A battle that shows something, which the report's player opens."""

    variant: int
    battle: int
    caption: str
    command: str  # that tells it


def example_of(folder: object, variant: int, battle: int, caption: str) -> Example:
    flags = ["--variant", str(variant), "--battle", str(battle)]
    return Example(variant, battle, caption, shell_line(["affray", "replay", str(folder), *flags]))


class Bullet(NamedTuple):
    text: str
    is_alarm: bool = False
    where: str = ""
    listings: Sequence[tuple[str, str]] = ()  # sentences, each with a text to copy
    example: Example | None = None


class Section(NamedTuple):
    title: str
    charts: Sequence[Chart]
    note: str = ""
    points: Sequence[Bullet] = ()
    is_of_maps: bool = False


class Findings(NamedTuple):
    title: str
    answer: str
    sections: list[Section]


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("affray.results.pages", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def fill(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)
