"""Homing in on the value, of a row of them, at which a figure comes nearest a target."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, pairwise

import numpy as np

from affray.results.figures import MISSING, Figure
from affray.results.intervals import mean_of, side_of, value_of, z_among
from affray.studies.plans import Inquiry
from affray.studies.variants import Variant

SURVEYED = 7
_GLANCES_IN_FULL = 25  # a first look at a value takes this much less than the most
_SHORTEST_GLANCE = 16
_BUDGET = 4.5  # times the most for one value, before the answer is given the rest of its own
_MOST_LOOKED_OVER = 40
_SURE = 2.5  # standard errors: it looks many times, so 95% each time would often mislead it
_HINT = 1.5


def surveyed(size: int, looks: int = SURVEYED) -> list[int]:
    """Evenly spaced places in a row, with both ends."""
    return sorted({round(step * (size - 1) / (looks - 1)) for step in range(looks)})


class Homing:
    """Values are known by their place in the row. `variant_at` makes the variant for one."""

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
        self.glance = min(most, max(_SHORTEST_GLANCE, most // _GLANCES_IN_FULL))
        self.tried: dict[int, Variant] = {}

    def search(self) -> Inquiry[int]:
        """A survey, then halving, and more battles only where they could change the answer."""
        yield self._more_of(surveyed(self.size))
        has_looked_over = False
        while True:
            if not has_looked_over and self.turn() is not None:
                # Halving could pass over the answer.
                has_looked_over = True
                places = surveyed(self.size, _MOST_LOOKED_OVER)
                yield self._more_of([place for place in places if place not in self.tried])
            best = self.nearest()
            spent = sum(variant.battles for variant in self.tried.values())
            can_explore = spent < _BUDGET * self.most
            doubts = (self._doubts(best) or self._hints_of_a_turn()) if can_explore else []
            if doubts:
                yield self._more_of(doubts)
            elif self.tried[best].battles < self.most:
                yield {self.tried[best]: self.most}
                if not can_explore:
                    return min(self._in_full(), key=self._distance)
            else:
                return best

    def _more_of(self, places: list[int]) -> dict[Variant, int]:
        for place in places:
            if place not in self.tried:
                self.tried[place] = self.variant_at(place)
        variants = [self.tried[place] for place in places]
        return {each: min(self.most, max(self.glance, 2 * each.battles)) for each in variants}

    def _in_full(self) -> list[int]:
        return [place for place, variant in self.tried.items() if variant.battles == self.most]

    def miss(self, place: int) -> float | None:
        value = value_of(self.tried[place].estimate(self.figure))
        return None if value is None else value - self.target

    def _distance(self, place: int) -> float:
        miss = self.miss(place)
        return float("inf") if miss is None else round(abs(miss), 12)

    def _side(self, place: int) -> int:
        return side_of(self.tried[place].estimate(self.figure, _SURE), self.target)

    def _known(self) -> list[int]:
        return [place for place in sorted(self.tried) if self.miss(place) is not None]

    def nearest(self) -> int:
        """Among equals, the one next to where it crosses, or else the farthest towards that."""
        ends = [place for pair in self.crossings() for place in pair]
        known = self._known() or sorted(self.tried)
        first, last = (self.miss(known[end]) or 0.0 for end in (0, -1))
        way = -1 if abs(last) < abs(first) else 1
        # Without a turn, a value far from every crossing can be nearest only by luck.
        candidates = ends if ends and self.turn() is None else known
        return min(
            candidates, key=lambda place: (self._distance(place), place not in ends, way * place)
        )

    def crossings(self) -> list[tuple[int, int]]:
        """Neighbours among those tried that have the target between them."""
        return [
            (one, other)
            for one, other in pairwise(self._known())
            if (self.miss(one) or 0.0) * (self.miss(other) or 0.0) <= 0
        ]

    def rival(self, best: int) -> int | None:
        """The neighbour across the target, or else the next nearest."""
        across = [sum(pair) - best for pair in self.crossings() if best in pair]
        others = across or [place for place in self._known() if place != best]
        return min(
            others, key=lambda place: (self._distance(place), abs(place - best)), default=None
        )

    def _doubts(self, best: int) -> list[int]:
        """The places whose next battles could most change the answer."""
        rival = self.rival(best)
        if rival is None:
            return []
        open_ends = [place for place in (best, rival) if self.tried[place].battles < self.most]
        gaps = [pair for pair in self.crossings() if pair[1] - pair[0] > 1]
        if not self.crossings() and self.turn() is not None:  # a peak may lie between two looks
            gaps = [
                pair
                for pair in pairwise(sorted(self.tried))
                if best in pair and pair[1] - pair[0] > 1
            ]
        for one, other in sorted(gaps, key=lambda pair: best not in pair):
            # Once both ends are as near as can be told, so is all between them.
            if self._side(one) or self._side(other) or (open_ends and other - one <= 4):
                return [(one + other) // 2]
        if not open_ends or (not gaps and self.is_clearly_nearer(best, rival, _SURE)):
            return []
        if (
            not self.crossings()
            and self._side(best)
            and self._side(rival)
            and self._is_level(best, rival)
        ):
            return []
        fewest = min(self.tried[place].battles for place in open_ends)
        return [place for place in open_ends if self.tried[place].battles == fewest]

    def _is_level(self, one: int, other: int) -> bool:
        change = self.tried[one].change_from(self.tried[other], self.figure)
        return change is not None and change["changed"] == 0

    def is_clearly_nearer(self, best: int, rival: int, z: float) -> bool:
        """On the battles that both played."""
        near, far = (
            self.tried[place].values(self.figure).astype(np.int64) for place in (best, rival)
        )
        shared = min(len(near), len(far))
        applies = (near[:shared] != MISSING) & (far[:shared] != MISSING)
        near, far = near[:shared][applies], far[:shared][applies]
        near_way, far_way = (1 if (self.miss(place) or 0.0) >= 0 else -1 for place in (best, rival))
        leads = far_way * far - near_way * near
        pairs, total, squares = (
            len(leads),
            int(leads.sum()),
            sum(lead**2 for lead in leads.tolist()),
        )
        if self.figure.is_rate:  # a few battles that all agree are not certainty
            middle = (far_way - near_way) // 2
            pairs, total, squares = pairs + 2, total + 2 * middle, squares + 2 * middle**2 + 2
        lead = mean_of(pairs, total, squares, self.figure.scale, z)
        return side_of(lead, (far_way - near_way) * self.target) > 0

    def _hints_of_a_turn(self) -> list[int]:
        hint = self.turn(_HINT) if self.turn() is None else None
        places = sorted({place for pair in hint or () for place in pair})
        return [place for place in places if self.tried[place].battles < self.most // 2]

    def turn(self, z: float | None = None) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """Two places between which the figure clearly rises, and two where it clearly falls."""
        pairs = list(combinations(self._known(), 2))
        z = z or z_among(len(pairs))
        values = {place: self.tried[place].values(self.figure) for place in self._known()}
        found: dict[int, tuple[int, int]] = {}
        for one, other in sorted(pairs, key=lambda pair: pair[1] - pair[0]):
            change = self.figure.change(values[one], values[other], z)
            found.setdefault(0 if change is None else side_of(change), (one, other))
        return (found[1], found[-1]) if 1 in found and -1 in found else None
