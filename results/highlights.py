"""The four battles most worth watching, found in a fixed amount of memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from affray.results.figures import Figure, Figures
from affray.sim.core.log import HEALTH_SCALE

HIGHLIGHTS = {
    "typical": "The commonest outcome, at its median length and margin",
    "closest": "The win that left the winner least health",
    "upset": "A typical win of the side that wins least",
    "longest": "The battle of the most rounds",
}
_BAND = HEALTH_SCALE // 25


class _Kind(NamedTuple):
    winner: str  # empty for a draw
    rounds: int
    band: int  # of the winner's health


class Highlights:
    """Counts battles of each kind and keeps the closest of each, in whatever order they come."""

    def __init__(self) -> None:
        self._counts: Counter[_Kind] = Counter()
        self._narrowest: dict[_Kind, tuple[int, int]] = {}  # the winner's health, and the battle

    def add(self, first: int, figures: Figures) -> None:
        rounds = figures[Figure("rounds")]
        names = ["", *(figure.side for figure in figures if figure.name == "wins")]
        winners, healths = np.zeros((2, len(rounds)), np.int64)
        for code, side in enumerate(names[1:], 1):
            has_won = figures[Figure("wins", side)] == 1
            winners[has_won] = code
            healths[has_won] = figures[Figure("health", side)][has_won].clip(0)
        keys = (winners << 32 | rounds) << 8 | healths // _BAND
        order = np.lexsort((healths, keys))
        _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        places = order[starts]
        columns = (places, winners[places], rounds[places], healths[places], counts)
        for place, code, length, health, count in zip(*(c.tolist() for c in columns), strict=True):
            kind, found = _Kind(names[code], length, health // _BAND), (health, first + place)
            self._counts[kind] += count
            self._narrowest[kind] = min(found, self._narrowest.get(kind, found))

    def choose(self) -> dict[str, int | None]:
        """The battle number of each highlight. There is no upset unless two sides have won."""
        if not self._counts:
            return {}
        outcomes: Counter[str] = Counter()
        for kind in sorted(self._counts):
            outcomes[kind.winner] += self._counts[kind]
        ranked = [winner for winner, _ in outcomes.most_common()]
        winners = [winner for winner in ranked if winner]
        decided = [found for kind, found in self._narrowest.items() if kind.winner]
        most = max(kind.rounds for kind in self._counts)
        return {
            "typical": self._typical(ranked[0]),
            "closest": min(decided or self._narrowest.values())[1],
            "upset": self._typical(winners[-1]) if len(winners) > 1 else None,
            "longest": min(at for kind, (_, at) in self._narrowest.items() if kind.rounds == most),
        }

    def _typical(self, winner: str) -> int:
        rounds = self._median(kind for kind in self._counts if kind.winner == winner).rounds
        alike = (kind for kind in self._counts if kind[:2] == (winner, rounds))
        return self._narrowest[self._median(alike)][1]

    def _median(self, kinds: Iterable[_Kind]) -> _Kind:
        ordered = sorted(kinds)
        so_far = np.cumsum([self._counts[kind] for kind in ordered])
        return ordered[int(np.searchsorted(2 * so_far, so_far[-1]))]
