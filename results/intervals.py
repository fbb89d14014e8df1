"""Confidence intervals for rates, means and paired differences."""

from __future__ import annotations

from math import ceil, sqrt
from statistics import NormalDist
from typing import Any, TypeAlias

Z_95 = 1.959963984540054

# A `rate` or a `mean`, with `low` and `high`. Each is None if no battle could measure it.
Estimate: TypeAlias = dict[str, Any]


def z_among(claims: int) -> float:
    """The z at which so many claims are all true together, 95 times in 100."""
    return NormalDist().inv_cdf(1 - 0.025 / max(1, claims))


def wilson(count: int, trials: int, z: float = Z_95) -> Estimate:
    """A count as a rate, with its Wilson interval."""
    if trials == 0:
        return {"count": 0, "rate": None, "low": None, "high": None}
    rate = count / trials
    weight = z**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    margin = z * sqrt(rate * (1 - rate) / trials + weight / (4 * trials)) / (1 + weight)
    low = 0.0 if count == 0 else centre - margin
    high = 1.0 if count == trials else centre + margin
    return {"count": count, "rate": rate, "low": low, "high": high}


def share_of_decided(won: int, lost: int, drawn: int) -> Estimate:
    """The three counts, and the rate of wins with draws left out."""
    share = wilson(won, won + lost)
    counts = {"won": won, "lost": lost, "drawn": drawn}
    return counts | {key: share[key] for key in ("rate", "low", "high")}


def mean_of(trials: int, total: int, squares: int, scale: int = 1, z: float = Z_95) -> Estimate:
    """The mean of whole numbers that count in parts of `scale`."""
    mean = total / trials / scale if trials else None
    if mean is None or trials == 1:
        return {"mean": mean, "sd": None, "low": None, "high": None}
    sd = sqrt((trials * squares - total**2) / (trials * (trials - 1))) / scale
    # Student's t, by the start of its expansion.
    t = (
        z
        + (z**3 + z) / (4 * trials - 4)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * (trials - 1) ** 2)
    )
    margin = t * sd / sqrt(trials)
    return {"mean": mean, "sd": sd, "low": mean - margin, "high": mean + margin}


def paired_rates(gained: int, lost: int, pairs: int, z: float = Z_95) -> Estimate:
    """The change in a rate, from the pairs that differ, with Bonett and Price's interval."""
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    margin = z * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    mean = (gained - lost) / pairs
    low, high = max(-1.0, up - down - margin), min(1.0, up - down + margin)
    return {"mean": mean, "low": min(low, mean), "high": max(high, mean)}


def separate_rates(before: Estimate, after: Estimate) -> Estimate | None:
    """The change between the rates of different battles, with Newcombe's interval."""
    if before["rate"] is None or after["rate"] is None:
        return None
    mean = after["rate"] - before["rate"]
    down = sqrt((after["rate"] - after["low"]) ** 2 + (before["high"] - before["rate"]) ** 2)
    up = sqrt((after["high"] - after["rate"]) ** 2 + (before["rate"] - before["low"]) ** 2)
    return {"mean": mean, "low": mean - down, "high": mean + up}


def value_of(estimate: Estimate) -> Any:
    return estimate["rate" if "rate" in estimate else "mean"]


def side_of(estimate: Estimate, mark: float = 0.0) -> int:
    """1 if the whole interval is above the mark, -1 if it is below, and 0 if it is in doubt."""
    if estimate["low"] is None:
        return 0
    return int(estimate["low"] > mark) - int(estimate["high"] < mark)


def margin_of(rate: Estimate) -> float:
    """The distance from a rate to the farther end of its interval."""
    return float(max(rate["rate"] - rate["low"], rate["high"] - rate["rate"]))


def battles_for(margin: float, rate: float = 0.5) -> int:
    """The battles needed to bring a rate's interval within a margin. A rate of 0.5 needs most."""
    farther_end = min(0.5, min(rate, 1 - rate) + margin)
    return ceil(Z_95**2 * farther_end * (1 - farther_end) / margin**2)
