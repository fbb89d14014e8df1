"""Learning from experience: by imitation, and by proximal policy optimisation (PPO)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.situation import SITUATION
from affray.agents.loading.policy_file import Parameters
from affray.training.network import (
    Adam,
    Floats,
    Groups,
    Indices,
    forward,
    gradients,
    init_weights,
)
from affray.training.rollouts import Experience

_WIDTH = 64
_EPOCHS = 3
_STEPS_AN_EPOCH = 16
_IMITATION_STEPS = 64
_IMITATION_RATE, _CRITIC_RATE = 0.01, 0.002
_RATE = 0.0015
_HALVING = 100  # iterations, after which the rate is half
_CLIP = 0.2
_ENTROPY_WEIGHT = 0.01
_LAMBDA = 0.65  # of generalised advantage estimation
_CRITIC_LAMBDA = 0.95
_AVERAGING = 0.1  # the newest weights' part in those that are saved


class Learner:
    """An actor and a critic. `average` is the policy to keep: it plays better than the latest."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.actor = Adam(init_weights(len(OPTION.names), len(SITUATION.names), _WIDTH, rng))
        self.critic = Adam(init_weights(len(SITUATION.names), 0, _WIDTH, rng))
        self.average: Parameters = self.actor.net
        self.improvements = 0

    def imitate(self, seen: Experience, rng: np.random.Generator) -> dict[str, float]:
        """Learn the teacher's choices, and return the metrics from before the update."""
        figures = self._measure(seen)
        for batch in _minibatches(seen.groups, _IMITATION_STEPS, rng):
            groups = seen.groups.take(batch)
            scores, hidden = forward(self.actor.net, groups)
            grads = np.exp(groups.log_softmax(scores))
            grads[groups.starts + seen.chosen[batch]] -= 1
            grads /= len(batch)
            self.actor.step(gradients(self.actor.net, groups, hidden, grads), _IMITATION_RATE)
        self.average = self.actor.net
        return figures | self._train_critic(seen, rng)[1]

    def improve(self, seen: Experience, rng: np.random.Generator) -> dict[str, float]:
        if self.improvements == 0:
            self.actor = Adam(self.actor.net)  # imitation's gradients were of another size
        figures = self._measure(seen)
        advantages, of_the_critic = self._train_critic(seen, rng)
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
        rate = _RATE / (1 + self.improvements / _HALVING)
        for batch in _minibatches(seen.groups, _STEPS_AN_EPOCH, rng):
            groups = seen.groups.take(batch)
            scores, hidden = forward(self.actor.net, groups)
            chosen = groups.starts + seen.chosen[batch]
            grads = _ppo_gradients(groups, scores, chosen, seen.chances[batch], advantages[batch])
            self.actor.step(gradients(self.actor.net, groups, hidden, grads), rate)
        self.improvements += 1
        part = max(_AVERAGING, 3 / (2 + self.improvements))
        self.average = {
            name: (1 - part) * self.average[name] + part * array
            for name, array in self.actor.net.items()
        }
        return figures | of_the_critic

    def _measure(self, seen: Experience) -> dict[str, float]:
        groups = seen.groups
        logs = groups.log_softmax(forward(self.actor.net, groups)[0])
        return {
            "likelihood": float(np.exp(logs[groups.starts + seen.chosen]).mean()),
            "entropy": float(-(np.exp(logs) * logs).sum() / len(groups.counts)),
        }

    def _train_critic(
        self, seen: Experience, rng: np.random.Generator
    ) -> tuple[Floats, dict[str, float]]:
        """Fit the critic. Returns each decision's advantage by the old critic, and the error."""
        situations = seen.groups.context
        states = Groups(situations[:, :0], situations, np.ones(len(situations), np.intp))
        values = np.tanh(forward(self.critic.net, states)[0])
        targets = values + _advantages(values, seen, _CRITIC_LAMBDA)
        for batch in np.array_split(
            rng.permutation(len(values)), min(len(values), 2 * _STEPS_AN_EPOCH)
        ):
            groups = states.take(batch)
            scores, hidden = forward(self.critic.net, groups)
            grads = (np.tanh(scores) - targets[batch]) / np.float32(len(batch))
            self.critic.step(gradients(self.critic.net, groups, hidden, grads), _CRITIC_RATE)
        error = float(((values - np.repeat(seen.rewards, seen.lengths)) ** 2).mean())
        return _advantages(values, seen, _LAMBDA), {"value_error": error}


def _minibatches(groups: Groups, steps: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Shuffled minibatches of the decisions that had more than one option."""
    open_ones = np.flatnonzero(groups.counts > 1)
    for _ in range(_EPOCHS if len(open_ones) else 0):
        yield from np.array_split(rng.permutation(open_ones), min(steps, len(open_ones)))


def _advantages(values: Floats, seen: Experience, decay: float) -> Floats:
    advantages = values.tolist()
    end = len(advantages)
    for length, reward in zip(
        seen.lengths[::-1].tolist(), seen.rewards[::-1].tolist(), strict=True
    ):
        later, advantage = reward, 0.0
        for step in range(end - 1, end - length - 1, -1):
            advantage = later - advantages[step] + decay * advantage
            later, advantages[step] = advantages[step], advantage
        end -= length
    return np.array(advantages, np.float32)


def _ppo_gradients(
    groups: Groups, scores: Floats, chosen: Indices, before: Floats, advantages: Floats
) -> Floats:
    logs = groups.log_softmax(scores)
    chances = np.exp(logs)
    ratios = chances[chosen] / before
    is_clipped = np.where(advantages > 0, ratios > 1 + _CLIP, ratios < 1 - _CLIP)
    # A rare choice that has since become likely would swamp the rest.
    pull = np.where(is_clipped, 0, np.minimum(ratios, 3) * advantages)
    grads = chances * groups.spread(pull)
    grads[chosen] -= pull
    grads += _ENTROPY_WEIGHT * chances * (logs - groups.spread(groups.total(chances * logs)))
    return np.asarray(grads / len(chosen), np.float32)
