"""A picture of a board to read coordinates from, over the map's own image if it has one."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image

from affray.results.board_data import FLOOR, HEX_ROW, LOOKS, STROKES, WALL, FloorPlan
from affray.results.drawing import Token, letters_of
from affray.results.pages.canvas import INK, canvas, shortened
from affray.results.pages.heat import outlines_of, segments_of
from affray.results.palette import ink_on, side_colours

_DPI = 100
_CELL = 0.6  # inches, at most
_LONGEST_SIDE = 20.0  # inches
_LEAST_WIDTH = 7.0
_LABEL = 0.24  # inches that a row's or column's number needs
_MOST_NAMED = 30  # units in the key


class Panel(NamedTuple):
    """One fight's board. `image` covers the whole of it."""

    title: str
    plan: FloorPlan
    tokens: Sequence[Token]
    image: Image.Image | None = None


def picture_of(panels: Sequence[Panel]) -> bytes:
    """A PNG of the boards, one below another."""
    images = [_render(panel) for panel in panels]
    size = max(image.width for image in images), sum(image.height for image in images)
    sheet, top = Image.new("RGB", size, "white"), 0
    for image in images:
        sheet.paste(image, (0, top))
        top += image.height
    content = io.BytesIO()
    sheet.save(content, "PNG")
    return content.getvalue()


def _render(panel: Panel) -> Image.Image:
    plan = panel.plan
    shapes = outlines_of(plan)
    (left, top), (right, bottom) = shapes.min((0, 1)), shapes.max((0, 1))
    cell = min(_CELL, _LONGEST_SIDE / max(right - left, bottom - top))
    with canvas(1) as axes:
        figure: Any = axes.figure
        figure.set_layout_engine("none")
        figure.set_size_inches(cell * (right - left), cell * (bottom - top))
        axes.set_position((0, 0, 1, 1))
        key = _draw_ground(axes, panel, shapes, cell)
        key += _draw_borders(axes, plan, cell) + _draw_units(axes, panel, shapes, cell)
        axes.set(xlim=(left, right), ylim=(bottom, top))
        _number(axes, plan, cell)
        axes.set_title(panel.title, pad=22)
        if key:
            handles, names = zip(*key, strict=True)
            columns = int(max(_LEAST_WIDTH, cell * (right - left)) / 2.2)
            below = (0.5, -0.3 / (cell * (bottom - top)))
            axes.legend(handles, names, loc="upper center", bbox_to_anchor=below, ncols=columns)
        content = io.BytesIO()
        figure.savefig(content, format="png", dpi=_DPI, bbox_inches="tight")
    return Image.open(content)


def _draw_ground(axes: Axes, panel: Panel, shapes: Any, cell: float) -> list[tuple[Any, str]]:
    looks = panel.plan.looks
    colours = to_rgba_array([LOOKS[look].colour for look in looks])
    if panel.image is not None:
        (left, top), (right, bottom) = shapes.min((0, 1)), shapes.max((0, 1))
        axes.imshow(panel.image, extent=(left, right, bottom, top), aspect="auto")
        colours[:, 3] = [{FLOOR: 0, WALL: 0.75}.get(look, 0.35) for look in looks]
    grid = to_rgba(INK, 0.35)
    axes.add_collection(PolyCollection(shapes, facecolors=colours, edgecolors=grid, lw=cell))
    return [
        (Patch(fc=look.colour), look.words)
        for name, look in LOOKS.items()
        if name in looks and name != FLOOR
    ]


def _draw_borders(axes: Axes, plan: FloorPlan, cell: float) -> list[tuple[Any, str]]:
    key = []
    for kind, borders in plan.borders().items():
        stroke, lines = STROKES[kind], segments_of(borders)
        width = stroke.weight * max(1.0, 7 * cell)
        # A white edge sets the line off from any image.
        axes.add_collection(LineCollection(lines, colors="white", lw=1.7 * width, zorder=2))
        style: dict[str, Any] = {"color": stroke.colour, "ls": stroke.dashes}
        axes.add_collection(LineCollection(lines, lw=width, zorder=3, **style))
        key.append((Line2D([], [], lw=3 * stroke.weight, **style), stroke.words))
    return key


def _draw_units(axes: Axes, panel: Panel, shapes: Any, cell: float) -> list[tuple[Any, str]]:
    colours = side_colours(list(dict.fromkeys(token.side for token in panel.tokens)))
    letters = letters_of(panel.tokens)
    centres = np.array(panel.plan.centres)
    for token in panel.tokens:
        cells, colour = list(token.cells), colours[token.side]
        middles = centres[cells, None]
        body = middles + 0.74 * (shapes[cells] - middles)
        axes.add_collection(
            PolyCollection(body, facecolors=colour, edgecolors="white", lw=2 * cell, zorder=4)
        )
        font = {"size": max(2, 32 * cell), "weight": "bold", "color": ink_on(colour)}
        for x, y in centres[cells]:
            axes.text(x, y, letters[token[:2]], font, ha="center", va="center", zorder=5)
    return [
        (Patch(fc=colours[side]), shortened(f"{letter}  {name} ({side})", 32))
        for (name, side), letter in list(letters.items())[:_MOST_NAMED]
    ]


def _number(axes: Axes, plan: FloorPlan, cell: float) -> None:
    step = next((each for each in (1, 2, 5) if each * cell >= _LABEL), 10)
    columns, rows = range(0, plan.columns, step), range(0, len(plan.names) // plan.columns, step)
    height = HEX_ROW if plan.kind == "hex" else 1
    axes.set_xticks(columns, map(str, columns))
    axes.set_yticks([row * height for row in rows], map(str, rows))
    axes.tick_params(top=True, right=True, labeltop=True, labelright=True, length=2)
    axes.spines[:].set_visible(False)
