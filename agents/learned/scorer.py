"""The network with which a policy scores an option's row, given the situation."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from affray.agents.learned.columns import bounded


@final
class Scorer:
    """score = output . relu(row x rows + situation x context + bias) + direct . row

    The matrices are flat, a feature at a time.
    """

    def __init__(
        self,
        rows: list[float],
        context: list[float],
        bias: list[float],
        output: list[float],
        direct: list[float],
    ) -> None:
        self.rows = vec[float](rows)
        self.context = vec[float](context)
        self.bias = vec[float](bias)
        self.output = vec[float](output)
        self.direct = vec[float](direct)

    def scores(self, situation: vec[float], rows: list[vec[float]]) -> list[float]:
        shared = self.bias[:]
        _add_product(shared, situation, self.context)
        output = self.output
        direct = self.direct
        scores: list[float] = []
        for row in rows:
            hidden = shared[:]
            _add_product(hidden, row, self.rows)
            score = 0.0
            for neuron in range(len(hidden)):
                if hidden[neuron] > 0.0:
                    score += hidden[neuron] * output[neuron]
            for column in range(len(row)):
                score += bounded(row[column]) * direct[column]
            scores.append(score)
        return scores


def _add_product(hidden: vec[float], row: vec[float], matrix: vec[float]) -> None:
    width: i64 = len(hidden)
    for column in range(len(row)):
        if row[column] != 0.0:  # most are
            feature = bounded(row[column])
            first = column * width
            for neuron in range(width):
                hidden[neuron] += feature * matrix[first + neuron]
