"""A matplotlib figure in the report's style, narrow enough to read on a phone."""

from __future__ import annotations

import io
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH = 4.3  # inches
INK, FAINT = "#22252a", "#e3e3e0"
_STYLE: dict[str, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,  # a name may have a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "affray",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9a9a9a",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}


@contextmanager
def canvas(height: float) -> Iterator[Axes]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's browser supplies the letters, so any script will do.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((WIDTH, height), layout="constrained").subplots()


def image_of(axes: Axes) -> str:
    picture = io.BytesIO()
    figure: Any = axes.figure
    figure.savefig(picture, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(picture.getvalue()).decode()}"


def add_legend(axes: Axes, handles: list[Any], names: list[str], title: str | None = None) -> None:
    """Add a legend below the chart. Names are passed, since matplotlib skips `_names`."""
    names = [shortened(name, 40) for name in names]
    columns = max(1, 50 // (7 + max(map(len, names))))
    axes.figure.legend(handles, names, title=title, loc="outside lower center", ncols=columns)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
