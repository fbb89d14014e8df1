"""A network of one hidden layer over rows that come in groups, with its gradients and Adam."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from affray.agents.loading.policy_file import Parameters

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]

_BETA_1, _BETA_2 = 0.9, 0.999
_MAX_GRADIENT_NORM = 1.0


class Groups(NamedTuple):
    """A ragged batch: each group has one row of `context`, and `counts` consecutive `rows`."""

    context: Floats
    rows: Floats
    counts: Indices

    @property
    def starts(self) -> Indices:
        return np.cumsum(self.counts) - self.counts

    def take(self, groups: Indices) -> Groups:
        counts = self.counts[groups]
        shifts = np.repeat(self.starts[groups] - (np.cumsum(counts) - counts), counts)
        return Groups(self.context[groups], self.rows[shifts + np.arange(len(shifts))], counts)

    def spread(self, values: Floats) -> Floats:
        """Repeat each group's value for each of its rows."""
        return np.repeat(values, self.counts, axis=0)

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=0)

    def log_softmax(self, scores: Floats) -> Floats:
        scores = scores - self.spread(np.maximum.reduceat(scores, self.starts))
        return scores - self.spread(np.log(self.total(np.exp(scores))))


def init_weights(columns: int, context: int, width: int, rng: np.random.Generator) -> Parameters:
    """Random weights whose output layer is zero, so that every row scores alike."""
    arrays = {
        "rows": rng.normal(0, 0.3, (columns, width)),
        "context": rng.normal(0, 0.1, (context, width)),
        "bias": np.zeros(width),
        "output": np.zeros(width),
        "direct": np.zeros(columns),
    }
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def forward(net: Parameters, groups: Groups) -> tuple[Floats, Floats]:
    """The scores, and the hidden layer."""
    hidden = groups.rows @ net["rows"]
    hidden += groups.spread(groups.context @ net["context"] + net["bias"])
    np.maximum(hidden, 0, out=hidden)
    return hidden @ net["output"] + groups.rows @ net["direct"], hidden


def gradients(net: Parameters, groups: Groups, hidden: Floats, grads: Floats) -> Parameters:
    """The gradient of a loss for each weight, given its gradient at each score."""
    inner = np.outer(grads, net["output"])
    inner *= hidden > 0
    by_group = groups.total(inner)
    return {
        "rows": groups.rows.T @ inner,
        "context": groups.context.T @ by_group,
        "bias": by_group.sum(axis=0),
        "output": grads @ hidden,
        "direct": grads @ groups.rows,
    }


class Adam:
    """The Adam optimiser. It replaces arrays and never changes one, so `net` may be shared."""

    def __init__(self, net: Parameters) -> None:
        self.net = net
        self.means = {name: np.zeros_like(array) for name, array in net.items()}
        self.squares = dict(self.means)
        self.steps = 0

    def step(self, grads: Parameters, rate: float) -> None:
        self.steps += 1
        length = float(np.sqrt(sum(float((each**2).sum()) for each in grads.values())))
        shrink = _MAX_GRADIENT_NORM / max(_MAX_GRADIENT_NORM, length)
        rate *= (1 - _BETA_2**self.steps) ** 0.5 / (1 - _BETA_1**self.steps)
        net = {}
        for name, grad in grads.items():
            grad = shrink * grad
            self.means[name] = _BETA_1 * self.means[name] + (1 - _BETA_1) * grad
            self.squares[name] = _BETA_2 * self.squares[name] + (1 - _BETA_2) * grad**2
            change = rate * self.means[name] / (np.sqrt(self.squares[name]) + 1e-6)
            net[name] = (self.net[name] - change).astype(np.float32)
        self.net = net
