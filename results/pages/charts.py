"""The kinds of chart."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, PercentFormatter

from affray.results.intervals import Estimate, value_of
from affray.results.pages.canvas import FAINT, INK, add_legend, canvas, image_of, shortened
from affray.results.pages.parts import Chart
from affray.results.palette import BLUE, ink_on
from affray.results.wording import UNKNOWN, change, with_interval

MOST_BARS = 16
_LETTERS_A_LINE, _MOST_LINES = 56, 6  # of a bar's label
_MOST_MARKERS = 30
_MOST_TICKS = 10


class Scale(NamedTuple):
    label: str
    tell: Callable[[Estimate], str]
    is_share: bool = False
    is_change: bool = False  # drawn as a dot, either side of zero


def shares(label: str) -> Scale:
    return Scale(label, with_interval, is_share=True)


def numbers(label: str) -> Scale:
    return Scale(label, lambda estimate: with_interval(estimate, False))


def changes(label: str, is_share: bool = True) -> Scale:
    return Scale(label, lambda estimate: change(estimate, is_share), is_share, is_change=True)


def exactly(value: float) -> Estimate:
    return {"mean": value, "low": None, "high": None}


class Bar(NamedTuple):
    label: str
    estimate: Estimate
    colour: str = BLUE


class Series(NamedTuple):
    label: str
    colour: str
    estimates: Mapping[Any, Estimate]  # by place along the bottom


def _mark(axis: Axis, scale: Scale) -> None:
    axis.set_label_text("\n".join(wrap(shortened(scale.label, 80), 45)))
    axis.grid(True)
    if scale.is_share and scale.is_change:
        axis.set_major_formatter(lambda value, _: f"{100 * value:+g}" if abs(value) > 1e-9 else "0")
    elif scale.is_share:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def bars(
    title: str, rows: Sequence[Bar], scale: Scale, note: str = "", most: int = MOST_BARS
) -> Chart:
    """A bar chart, with each bar's name and figure on a line above it."""
    known = [row for row in rows if value_of(row.estimate) is not None]
    if len(known) > most:
        note = f"{note} The chart shows {most} of {len(known)}; the table has them all."
    shown = known[:most]
    texts = [scale.tell(row.estimate) for row in shown]
    labels = [
        wrap(row.label, _LETTERS_A_LINE - len(text), max_lines=_MOST_LINES, placeholder="…") or [""]
        for row, text in zip(shown, texts, strict=True)
    ]
    places = np.cumsum([0.55 + 0.45 * len(lines) for lines in labels])
    depth = max(places, default=1) + 0.4
    with canvas(0.55 + 0.36 * depth) as axes:
        beside: dict[str, Any] = {"transform": axes.get_yaxis_transform(), "va": "bottom"}
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        for (_, estimate, colour), lines, text, y in zip(shown, labels, texts, places, strict=True):
            if scale.is_change:
                axes.axhline(y, color=FAINT, lw=0.8, zorder=0)
                axes.plot(value_of(estimate), y, "o", color=colour, zorder=3)
            else:
                axes.barh(y, value_of(estimate), 0.34, color=colour)
            if estimate["low"] is not None and estimate["high"] is not None:
                axes.plot([estimate["low"], estimate["high"]], [y, y], "|-", color=INK, lw=1, ms=5)
            axes.text(0, y - 0.24, "\n".join(lines), bbox=backing, **beside)
            axes.text(1, y - 0.24, text, ha="right", size=8, bbox=backing, **beside)
        if scale.is_change:
            axes.axvline(0, color=INK, lw=0.8)
        else:
            axes.set_xlim(0, 1 if scale.is_share else None)
        axes.set(ylim=(depth, 0.1), yticks=[])
        axes.spines["left"].set_visible(False)
        _mark(axes.xaxis, scale)
        table = [(row.label, scale.tell(row.estimate)) for row in rows]
        return Chart(title, note.strip(), image_of(axes), ("", scale.label), table)


def _places(series: Sequence[Series]) -> list[Any]:
    places = list(dict.fromkeys(place for each in series for place in each.estimates))
    return sorted(places) if _are_numbers(places) else places


def _are_numbers(places: Sequence[object]) -> bool:
    return all(type(place) in (int, float) for place in places)


def _table(series: Sequence[Series], along: str, scale: Scale) -> tuple[list[str], list[list[str]]]:
    rows = [
        [
            str(place),
            *(scale.tell(s.estimates[place]) if place in s.estimates else UNKNOWN for s in series),
        ]
        for place in _places(series)
    ]
    return [along, *(each.label or scale.label for each in series)], rows


def _name_places(axis: Axis, places: Sequence[object]) -> None:
    step = -(-len(places) // _MOST_TICKS)
    names = [shortened(str(place), 18) for place in places[::step]]
    is_crowded = axis.axis_name == "x" and len(names) * (1 + max(map(len, names))) > 44  # type: ignore[attr-defined]
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if is_crowded else {}
    axis.set_ticks(range(0, len(places), step), names, **slant)


def curves(
    title: str,
    series: Sequence[Series],
    along: str,
    scale: Scale,
    note: str = "",
    target: float | None = None,
    key: str | None = None,
) -> Chart:
    """A line chart with bands for the intervals. `key` heads the legend."""
    places = _places(series)
    are_numbers = _are_numbers(places)
    with canvas(2.7 + 0.3 * (len(series) > 1) + 0.1 * (len(series) // 2)) as axes:
        handles = []
        for each, marker, dashes in zip(series, cycle("osD^v"), cycle(("-", "--", "-.", ":"))):
            known = [place for place in places if place in each.estimates]
            xs = known if are_numbers else [places.index(place) for place in known]
            found = [each.estimates[place] for place in known]
            ys, lows, highs = np.array([[value_of(e), e["low"], e["high"]] for e in found], float).T
            look: dict[str, Any] = {"marker": marker * (len(xs) <= _MOST_MARKERS), "ls": dashes}
            handles += axes.plot(xs, ys, color=each.colour, lw=1.6, ms=4, clip_on=False, **look)
            axes.fill_between(xs, lows, highs, color=each.colour, alpha=0.18, lw=0)
        if target is not None:
            axes.axhline(target, color=INK, lw=1, ls=":")
        if not are_numbers:
            _name_places(axes.xaxis, places)
        elif all(type(place) is int for place in places):
            axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.set_ylim(0, 1 if scale.is_share else None)
        axes.set_xlabel(shortened(along, 50))
        _mark(axes.yaxis, scale)
        if len(series) > 1:
            add_legend(axes, handles, [each.label for each in series], key)
        return Chart(title, note, image_of(axes), *_table(series, along, scale))


def stacks(title: str, series: Sequence[Series], along: str, scale: Scale, note: str = "") -> Chart:
    """A stacked chart over whole numbers."""
    places = _places(series)
    edges = np.arange(places[0], places[-1] + 2) - 0.5
    floor = np.zeros(len(edges) - 1)
    with canvas(3.0) as axes:
        handles = []
        for each, hatch in zip(series, cycle(("", "///", "...", "xxx"))):
            top = floor.copy()
            for place, estimate in each.estimates.items():
                top[place - places[0]] += value_of(estimate)
            look: dict[str, Any] = {"facecolor": each.colour, "edgecolor": "white", "hatch": hatch}
            handles.append(axes.stairs(top, edges, baseline=floor, fill=True, lw=0, **look))
            floor = top
        if len(edges) <= 2 * _MOST_MARKERS:
            axes.vlines(edges, 0, floor.max(), color="white", lw=1)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.set(xlabel=along, ylim=(0, None))
        _mark(axes.yaxis, scale)
        if scale.is_share:
            axes.yaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
        add_legend(axes, handles, [each.label for each in series])
        return Chart(title, note, image_of(axes), *_table(series, along, scale))


def grid(
    title: str, series: Sequence[Series], along: str, up: str, scale: Scale, note: str = ""
) -> Chart:
    """A grid of coloured cells, with a row for each series."""
    places = _places(series)
    values = np.array(
        [[value_of(s.estimates.get(at, {"mean": None})) for at in places] for s in series], float
    )
    with canvas(min(4.6, 1.7 + 0.3 * len(series))) as axes:
        limits = (0, 1) if scale.is_share else (None, None)
        mesh = axes.imshow(values, "cividis", aspect="auto", origin="lower", clim=limits)
        is_roomy = len(places) <= _MOST_TICKS and len(series) <= 12
        for (row, column), value in np.ndenumerate(values):
            if is_roomy and not np.isnan(value):
                text = f"{100 * value:.0f}" if scale.is_share else f"{value:.1f}"
                ink = ink_on(mesh.to_rgba(value))
                axes.text(column, row, text, ha="center", va="center", size=8, color=ink)
        _name_places(axes.xaxis, places)
        _name_places(axes.yaxis, [each.label for each in series])
        axes.set(xlabel=shortened(along, 50), ylabel=shortened(up, 10 + 4 * min(6, len(series))))
        key = axes.figure.colorbar(mesh, location="bottom", aspect=30)
        _mark(key.ax.xaxis, scale)
        key.ax.grid(False)
        return Chart(title, note, image_of(axes), *_table(series, f"{along}, by {up}", scale))
