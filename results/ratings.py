"""Bradley-Terry ratings from a table of wins."""

from __future__ import annotations

from math import log

import numpy as np
from numpy.typing import NDArray

from affray.results.intervals import Z_95

POINTS_A_LOGIT = 400 / log(10)  # as in Elo: 400 points are odds of ten to one
_PRIOR_WINS = 0.5  # each way for every pair, so that one who never loses has a finite rating
_MOST_STEPS = 200


def bradley_terry(wins: NDArray[np.float64]) -> list[dict[str, float]]:
    """Each player's rating and 95% interval, about a mean of 0. `wins[a, b]` is a's over b."""
    players = len(wins)
    wins = wins + _PRIOR_WINS * (1 - np.eye(players))
    games = wins + wins.T
    strengths = np.zeros(players)
    for _ in range(_MOST_STEPS):
        chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        weights = games * chances * (1 - chances)
        # Only differences are determined, and the pseudo-inverse keeps the mean at 0.
        covariance = np.linalg.pinv(np.diag(weights.sum(1)) - weights, 1e-12, hermitian=True)
        step = covariance @ (wins - games * chances).sum(1)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    margins = Z_95 * np.sqrt(np.diag(covariance))
    return [
        {"rating": rating, "low": rating - margin, "high": rating + margin}
        for rating, margin in zip(
            (POINTS_A_LOGIT * strengths).tolist(), (POINTS_A_LOGIT * margins).tolist(), strict=True
        )
    ]
