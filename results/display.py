"""Showing results to people. Users' names are wrapped in `Text`, so none is read as markup."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from html import escape

import pyarrow as pa
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

MOST_UNITS_SHOWN = 40
_WIDTH = 100


class Displayable:
    """A result that shows itself in a terminal, as a string and in a notebook."""

    def __rich__(self) -> RenderableType:
        raise NotImplementedError

    def __str__(self) -> str:
        return in_plain_text(self.__rich__())

    def _repr_html_(self) -> str:
        console = _rendered(self.__rich__())
        return console.export_html(inline_styles=True, code_format="<pre>{code}</pre>")


def in_plain_text(view: RenderableType) -> str:
    return "\n".join(line.rstrip() for line in _rendered(view).export_text().splitlines())


def _rendered(view: RenderableType) -> Console:
    console = Console(file=io.StringIO(), record=True, width=_WIDTH, force_jupyter=False)
    console.print(view, crop=False)
    return console


def framed(page: str) -> str:
    """A page in a sandboxed frame, for a notebook."""
    style = "width: 100%; height: 720px; border: 0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int) -> Table:
    """A table whose first `text_columns` are aligned left, and the rest right."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        is_text = index < text_columns
        drawn.add_column(
            Text(heading),
            justify="left" if is_text else "right",
            overflow="fold",
            no_wrap=not is_text,
        )
    for row in rows:
        drawn.add_row(*(Text(printable(str(cell))) for cell in row))
    return drawn


def text_table(rows: pa.Table) -> Table:
    """An Arrow table of words as a Rich table, in which only the last column wraps."""
    headings = [name.capitalize() for name in rows.column_names]
    cells = (["" if cell is None else cell for cell in row.values()] for row in rows.to_pylist())
    drawn = table(headings, cells, len(headings))
    for column in drawn.columns[:-1]:
        column.no_wrap = True
    return drawn


def printable(text: str) -> str:
    """Escape control characters, so that a file's text cannot steer the terminal."""
    return "".join(
        each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text
    )
