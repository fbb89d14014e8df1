"""Heat maps on the real board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator

from affray.results.board_data import FLOOR, HEX_ROW, LOOKS, STROKES, WALL, FloorPlan
from affray.results.pages.canvas import WIDTH, add_legend, canvas, image_of, shortened
from affray.results.pages.parts import Chart
from affray.results.palette import ink_on
from affray.scenarios.walls import lines_along
from affray.sim.spec.graphs import Border

_MOST_SHAPES = 600  # more are drawn as pixels, which keeps the file small
_MOST_ROWS = 40
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_HEX = np.array([(np.sin(a), np.cos(a)) for a in np.arange(6) * np.pi / 3]) / 3**0.5


def heat_map(title: str, plan: FloorPlan, counts: Counter[str], colour: str, what: str) -> Chart:
    """A heat map of `counts`, which are by cell name and are shown as shares of `what`."""
    shares = np.array([counts[name] for name in plan.names]) / counts.total()
    ramp = LinearSegmentedColormap.from_list(
        "", [LOOKS[FLOOR].colour, colour, 0.55 * to_rgba_array(colour)[0, :3]]
    )
    heat = ScalarMappable(PowerNorm(0.6, 0, shares.max()), ramp)
    is_areas = plan.kind == "areas"
    kinds = [kind for kind in plan.borders() if kind != "walls"]
    strokes = [STROKES[kind] for kind in kinds + ["windows"] * bool(plan.area_windows)]
    depth = _depth_of_areas(plan) if is_areas else _depth_of_cells(plan)
    with canvas(0.75 + depth + 0.4 * bool(strokes)) as axes:
        if strokes:
            samples = [
                Line2D([], [], color=each.colour, ls=each.dashes, lw=1.8 * each.weight)
                for each in strokes
            ]
            add_legend(axes, samples, [each.words for each in strokes])
        (_draw_areas if is_areas else _draw_cells)(axes, plan, shares, heat)
        key = axes.figure.colorbar(heat, ax=axes, location="bottom", aspect=35, label=what)
        key.ax.xaxis.set_major_locator(MaxNLocator(4))
        key.ax.xaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
        marks = [look for name, look in LOOKS.items() if name in plan.looks and name != FLOOR]
        is_marked = not is_areas and len(plan.names) <= _MOST_SHAPES
        note = ", ".join(f"{m.symbol} {m.words}" for m in marks if is_marked)
        rows = [(name, f"{count:,}") for name, count in counts.most_common(_MOST_ROWS)]
        return Chart(title, note, image_of(axes), ("Commonest places", "Count"), rows)


def outlines_of(plan: FloorPlan) -> Any:
    """The corners of each square or hex."""
    return np.array(plan.centres)[:, None] + (_HEX if plan.kind == "hex" else _SQUARE)


def segments_of(borders: Iterable[Border]) -> list[Any]:
    return [np.reshape(line, (2, 2)) - 0.5 for line in lines_along(borders)]


def _depth_of_cells(plan: FloorPlan) -> float:
    across, down = np.ptp(plan.centres, axis=0) + 1
    return float(min(4.0, max(0.5, (WIDTH - 0.4) * down / across)) + 0.3)


def _depth_of_areas(plan: FloorPlan) -> float:
    return float(min(7.0, 0.62 * (1 + max(x for x, _ in plan.centres))))


def _draw_cells(axes: Axes, plan: FloorPlan, shares: Any, heat: ScalarMappable) -> None:
    centres = np.array(plan.centres)
    colours = heat.to_rgba(shares)
    is_solid = np.isin(plan.looks, (WALL, "blocked"))
    colours[is_solid] = to_rgba_array([LOOKS[look].colour for look in plan.looks])[is_solid]
    is_small = len(centres) <= _MOST_SHAPES
    shapes = outlines_of(plan)
    edges = "#d9d8d2" if is_small else "face"
    axes.add_collection(
        PolyCollection(
            shapes, facecolors=colours, edgecolors=edges, lw=0.3, rasterized=not is_small
        )
    )
    for (x, y), look, shade in zip(centres, plan.looks, colours, strict=True) if is_small else ():
        if look != FLOOR:
            ink = ink_on(shade)
            size = min(9, 230 / plan.columns)
            axes.text(x, y, LOOKS[look].symbol, ha="center", va="center", size=size, color=ink)
    for kind, borders in plan.borders().items():
        stroke = STROKES[kind]
        lines = LineCollection(segments_of(borders), colors=stroke.colour, ls=stroke.dashes)
        lines.set(lw=stroke.weight * (1.2 if kind == "walls" else 1.8), rasterized=not is_small)
        axes.add_collection(lines)
    (left, top), (right, bottom) = shapes.min((0, 1)), shapes.max((0, 1))
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    rows = len(centres) // plan.columns
    labelled = range(0, rows, -(-rows // 5))
    height = HEX_ROW if plan.kind == "hex" else 1
    axes.set_yticks([row * height for row in labelled], map(str, labelled))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.tick_params(length=0, labelsize=7)
    axes.spines[:].set_visible(False)


def _draw_areas(axes: Axes, plan: FloorPlan, shares: Any, heat: ScalarMappable) -> None:
    """Draw a board of areas, turned on its side to suit a narrow page."""
    centres = np.array(plan.centres)[:, ::-1]
    across = np.ptp(centres[:, 0]) + 1
    window = STROKES["windows"]
    styles: dict[tuple[int, int], Any] = {link: {"color": "#999"} for link in plan.links}
    styles |= {pair: {"color": window.colour, "ls": ":", "lw": 2} for pair in plan.area_windows}
    for (one, other), style in styles.items():
        aside, down = abs(centres[one] - centres[other])
        bend = f"arc3,rad={0.35 if down == 0 and aside > 1 else 0}"
        ends = tuple(centres[one]), tuple(centres[other])
        axes.add_patch(FancyArrowPatch(*ends, arrowstyle="-", connectionstyle=bend, **style))
    letters = max(6, int(44 / across))
    for (x, y), name, share in zip(centres, plan.names, shares, strict=True):
        box = {"boxstyle": "round,pad=0.4", "fc": heat.to_rgba(share), "ec": "#999"}
        ink = ink_on(heat.to_rgba(share))
        text = f"{fill(shortened(name, 2 * letters), letters)}\n{share:.0%}"
        axes.text(x, y, text, ha="center", va="center", size=8, color=ink, bbox=box)
    axes.set(xlim=(-across / 2, across / 2), ylim=(centres[:, 1].max() + 0.5, -0.5))
    axes.set_axis_off()
