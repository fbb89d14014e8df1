"""Figures and their intervals in words."""

from __future__ import annotations

from collections.abc import Mapping
from math import ceil, floor, log10
from typing import Any

from affray.results.figures import Figure

UNKNOWN = "-"


def plural(count: float, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(rate: float) -> str:
    """A rate as a percentage, never rounded to look impossible or certain."""
    if rate in (0, 1):
        return f"{rate:.0%}"
    if 0 < rate < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= rate < 1 else f"{rate:.1%}"


def health_left(share: float) -> str:
    """A unit's health as a whole percentage, which is 0 or 100 only if it is exactly so."""
    return f"{min(0.99, max(0.01, share)) if 0 < share < 1 else share:.0%}"


def rounds_in_words(rounds: Mapping[str, Any]) -> str:
    return (
        f"Rounds: {with_interval(rounds, False)} on average; {rounds['p5']} to {rounds['p95']} "
        f"nine times in ten, and {rounds['min']} to {rounds['max']} in all."
    )


def _bound(share: float, is_from_the_top: bool = False) -> str:
    """A bound as a percentage of two digits, rounded away from the end it is measured from."""
    decimals = max(0, 1 - floor(log10(100 * share)))
    points = ceil(100 * share * 10**decimals) / 10**decimals
    return f"{100 - points if is_from_the_top else points:.{decimals}f}%"


def interval(rate: Mapping[str, Any]) -> str:
    if rate["low"] is None:
        return UNKNOWN
    if rate.get("rate") == 0:
        return f"under {_bound(rate['high'])}"
    if rate.get("rate") == 1:
        return f"over {_bound(1 - rate['low'], True)}"
    return f"{percent(rate['low'])} to {percent(rate['high'])}"


def chance(rate: Mapping[str, Any]) -> str:
    """A rate as a percentage, or as its bound if it is 0 or 1."""
    if rate["rate"] is None:
        return UNKNOWN
    if rate["rate"] == 0:
        return f"<{_bound(rate['high'])}"
    return f">{_bound(1 - rate['low'], True)}" if rate["rate"] == 1 else percent(rate["rate"])


def amount(figure: Figure, value: float) -> str:
    return percent(value) if figure.is_share else f"{value:.2f}"


def with_interval(estimate: Mapping[str, Any], is_share: bool = True) -> str:
    value = estimate["rate" if "rate" in estimate else "mean"]
    if value is None:
        return UNKNOWN
    if estimate.get("rate") in (0, 1):
        return f"{percent(value)} ({interval(estimate)})"
    if estimate["low"] is None:
        return percent(value) if is_share else f"{value:.2f}"
    if not is_share:
        return f"{value:.2f} ({estimate['low']:.2f} to {estimate['high']:.2f})"
    ends = (percent(estimate[end]).rstrip("%") for end in ("low", "high"))
    return f"{percent(value)} ({' to '.join(ends)})"


def change(difference: Mapping[str, Any] | None, is_share: bool = True, unit: str = "") -> str:
    """A difference with its interval. That of a share is in percentage points."""
    if difference is None:
        return UNKNOWN
    mean, low, high = (
        None if value is None else f"{100 * value:+.1f}" if is_share else f"{value:+.2f}"
        for value in (difference[key] for key in ("mean", "low", "high"))
    )
    return f"{mean}{unit}" if low is None else f"{mean}{unit} ({low} to {high})"


def in_points(difference: Mapping[str, Any]) -> str:
    return change(difference, unit=" points")


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
