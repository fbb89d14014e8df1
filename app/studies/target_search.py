"""Noisy bisection: finding which of a list of values brings a figure nearest a target."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, pairwise

import numpy as np

from affray.results.figures import MISSING, Figure
from affray.results.intervals import mean_of, side_of, value_of, z_among
from affray.runner.totals import Variant
from affray.studies.plans import StudyPlan

_SURVEY_SIZE = 7
_INITIAL_DIVISOR = 25  # a value's first sample is this much smaller than the most
_SMALLEST_SAMPLE = 16
_BUDGET = 4.5  # times the most for one value, before the answer is given the rest of its own
_SCAN_SIZE = 40
_Z_SURE = 2.5  # standard errors: the search tests many times, so 95% would often mislead
_Z_HINT = 1.5


def evenly_spaced(size: int, count: int = _SURVEY_SIZE) -> list[int]:
    """Evenly spaced indices into a list, with both ends."""
    return sorted({round(step * (size - 1) / (count - 1)) for step in range(count)})


class TargetSearch:
    """A search over the indices of `size` values. `variant_at` makes the variant for an index."""

    def __init__(
        self,
        size: int,
        variant_at: Callable[[int], Variant],
        figure: Figure,
        target: float,
        most: int,
    ) -> None:
        self.size = size
        self.variant_at = variant_at
        self.figure = figure
        self.target = target
        self.most = most
        self.initial_sample = min(most, max(_SMALLEST_SAMPLE, most // _INITIAL_DIVISOR))
        self.tried: dict[int, Variant] = {}

    def plan(self) -> StudyPlan[int]:
        """Survey the values, then bisect, adding battles only where the answer could change."""
        yield self._more_of(evenly_spaced(self.size))
        has_scanned = False
        while True:
            if not has_scanned and self.turning_point() is not None:
                # Halving could pass over the answer.
                has_scanned = True
                indices = evenly_spaced(self.size, _SCAN_SIZE)
                yield self._more_of([index for index in indices if index not in self.tried])
            best = self.nearest()
            spent = sum(variant.battles for variant in self.tried.values())
            can_explore = spent < _BUDGET * self.most
            uncertain = (self._uncertain(best) or self._possible_turn()) if can_explore else []
            if uncertain:
                yield self._more_of(uncertain)
            elif self.tried[best].battles < self.most:
                yield {self.tried[best]: self.most}
                if not can_explore:
                    return min(self._in_full(), key=self._distance)
            else:
                return best

    def _more_of(self, indices: list[int]) -> dict[Variant, int]:
        for index in indices:
            if index not in self.tried:
                self.tried[index] = self.variant_at(index)
        variants = [self.tried[index] for index in indices]
        return {
            each: min(self.most, max(self.initial_sample, 2 * each.battles)) for each in variants
        }

    def _in_full(self) -> list[int]:
        return [index for index, variant in self.tried.items() if variant.battles == self.most]

    def residual(self, index: int) -> float | None:
        value = value_of(self.tried[index].estimate(self.figure))
        return None if value is None else value - self.target

    def _distance(self, index: int) -> float:
        residual = self.residual(index)
        return float("inf") if residual is None else round(abs(residual), 12)

    def _side(self, index: int) -> int:
        return side_of(self.tried[index].estimate(self.figure, _Z_SURE), self.target)

    def _known(self) -> list[int]:
        return [index for index in sorted(self.tried) if self.residual(index) is not None]

    def nearest(self) -> int:
        """The best index so far. A tie goes to the one beside a crossing, or else towards one."""
        ends = [index for pair in self.crossings() for index in pair]
        known = self._known() or sorted(self.tried)
        first, last = (self.residual(known[end]) or 0.0 for end in (0, -1))
        way = -1 if abs(last) < abs(first) else 1
        # Without a turn, a value far from every crossing can be nearest only by luck.
        candidates = ends if ends and self.turning_point() is None else known
        return min(
            candidates, key=lambda index: (self._distance(index), index not in ends, way * index)
        )

    def crossings(self) -> list[tuple[int, int]]:
        """Neighbours among those tried that have the target between them."""
        return [
            (one, other)
            for one, other in pairwise(self._known())
            if (self.residual(one) or 0.0) * (self.residual(other) or 0.0) <= 0
        ]

    def runner_up(self, best: int) -> int | None:
        """The neighbour across the target, or else the next nearest."""
        across = [sum(pair) - best for pair in self.crossings() if best in pair]
        others = across or [index for index in self._known() if index != best]
        return min(
            others, key=lambda index: (self._distance(index), abs(index - best)), default=None
        )

    def _uncertain(self, best: int) -> list[int]:
        """The indices whose next battles could most change the answer."""
        runner_up = self.runner_up(best)
        if runner_up is None:
            return []
        open_ends = [index for index in (best, runner_up) if self.tried[index].battles < self.most]
        gaps = [pair for pair in self.crossings() if pair[1] - pair[0] > 1]
        if not self.crossings() and self.turning_point():  # a peak may lie between two tried
            pairs = pairwise(sorted(self.tried))
            gaps = [pair for pair in pairs if best in pair and pair[1] - pair[0] > 1]
        for one, other in sorted(gaps, key=lambda pair: best not in pair):
            # Once both ends are as near as can be told, so is all between them.
            if self._side(one) or self._side(other) or (open_ends and other - one <= 4):
                return [(one + other) // 2]
        if not open_ends or (not gaps and self.is_clearly_nearer(best, runner_up, _Z_SURE)):
            return []
        is_out_of_reach = not self.crossings() and self._side(best) and self._side(runner_up)
        if is_out_of_reach and self._is_level(best, runner_up):
            return []
        fewest = min(self.tried[index].battles for index in open_ends)
        return [index for index in open_ends if self.tried[index].battles == fewest]

    def _is_level(self, one: int, other: int) -> bool:
        change = self.tried[one].change_from(self.tried[other], self.figure)
        return change is not None and change["changed"] == 0

    def is_clearly_nearer(self, best: int, runner_up: int, z: float) -> bool:
        """Whether `best` is significantly nearer the target, on the battles that both played."""
        near, far = (
            self.tried[index].values(self.figure).astype(np.int64) for index in (best, runner_up)
        )
        shared = min(len(near), len(far))
        applies = (near[:shared] != MISSING) & (far[:shared] != MISSING)
        near, far = near[:shared][applies], far[:shared][applies]
        near_way, far_way = (
            1 if (self.residual(index) or 0.0) >= 0 else -1 for index in (best, runner_up)
        )
        leads = far_way * far - near_way * near
        pairs, total = len(leads), int(leads.sum())
        squares = sum(lead**2 for lead in leads.tolist())
        if self.figure.is_rate:  # a few battles that all agree are not certainty
            middle = (far_way - near_way) // 2
            pairs, total, squares = pairs + 2, total + 2 * middle, squares + 2 * middle**2 + 2
        lead = mean_of(pairs, total, squares, self.figure.scale, z)
        return side_of(lead, (far_way - near_way) * self.target) > 0

    def _possible_turn(self) -> list[int]:
        hint = self.turning_point(_Z_HINT) if self.turning_point() is None else None
        indices = sorted({index for pair in hint or () for index in pair})
        return [index for index in indices if self.tried[index].battles < self.most // 2]

    def turning_point(
        self, z: float | None = None
    ) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """A pair of indices between which the figure clearly rises, and one where it falls."""
        pairs = list(combinations(self._known(), 2))
        z = z or z_among(len(pairs))
        values = {index: self.tried[index].values(self.figure) for index in self._known()}
        found: dict[int, tuple[int, int]] = {}
        for one, other in sorted(pairs, key=lambda pair: pair[1] - pair[0]):
            change = self.figure.change(values[one], values[other], z)
            found.setdefault(0 if change is None else side_of(change), (one, other))
        return (found[1], found[-1]) if 1 in found and -1 in found else None
