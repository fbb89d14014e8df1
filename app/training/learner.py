"""Learning from experience: by imitation, and by proximal policy optimisation (PPO)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from affray.agents.learned.columns import Columns
from affray.agents.learned.policy_rows import ADVICE_ENDS, IS_ADVISED, POLICY_OPTION
from affray.agents.learned.policy_situation import ADVISED, POLICY_SITUATION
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
_EPOCHS = 2
_STEPS_AN_EPOCH = 16
_IMITATION_STEPS, _CRITIC_STEPS = 64, 96
_IMITATION_RATE, _RATE, _CRITIC_RATE = 0.01, 0.0025, 0.001
_HALVING = 100  # iterations, after which the rate is half
_CLIP = 0.2
_ENTROPY_WEIGHT = 0.005
_LAMBDA, _CRITIC_LAMBDA = 0.8, 0.9  # of generalised advantage estimation
# First weights, for what would take minutes to learn.
_ADVICE_PRIOR = {"is_advised": 1.0, "is_scored": 0.7, "shortfall": -1.0}
_CRITIC_PRIOR = {
    "strength_lead": 0.5,
    "threat_lead": 0.2,
    "own_progress": 0.5,
    "foe_progress": -0.5,
    "objective_peril": 0.5,
    "objective_presence": 0.5,
}
_AVERAGING = 0.03  # the newest weights' part in those that are saved
_OPTION_ADVICE, _SITUATION_ADVICE = slice(IS_ADVISED, ADVICE_ENDS), slice(ADVISED, ADVISED + 3)


class Learner:
    """An actor and a critic. `average` is the policy to keep: it plays better than the latest."""

    def __init__(self, seed: int, imitates_adviser: bool) -> None:
        rng = np.random.default_rng(seed)
        options, situation = len(POLICY_OPTION.names), len(POLICY_SITUATION.names)
        actor = init_weights(options, situation, _WIDTH, rng)
        critic = init_weights(situation, 0, _WIDTH, rng)
        critic["rows"] *= 0.3
        _set_direct(critic, POLICY_SITUATION, _CRITIC_PRIOR)
        if imitates_adviser:
            actor["rows"][_OPTION_ADVICE] = actor["context"][_SITUATION_ADVICE] = 0
            _set_direct(actor, POLICY_OPTION, _ADVICE_PRIOR)
        self.imitates_adviser = imitates_adviser
        self.actor, self.critic = Adam(actor), Adam(critic)
        self.average: Parameters = self.actor.net
        self.improvements = 0

    def imitate(self, seen: Experience, rng: np.random.Generator) -> dict[str, float]:
        """Learn the teacher's choices, and return the metrics from before the update."""
        figures = self._measure(seen)
        for batch in _minibatches(seen.groups, _IMITATION_STEPS, rng):
            groups = seen.groups.take(batch)
            if self.imitates_adviser:  # or it would learn only to copy, and never try a rival
                groups.rows[:, _OPTION_ADVICE] = groups.context[:, _SITUATION_ADVICE] = 0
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
        errors = _without_luck(_td_errors(values, seen), values, seen)
        targets = values + _advantages(errors, seen, _CRITIC_LAMBDA)
        for batch in np.array_split(rng.permutation(len(values)), min(len(values), _CRITIC_STEPS)):
            groups = states.take(batch)
            scores, hidden = forward(self.critic.net, groups)
            grads = (np.tanh(scores) - targets[batch]) / np.float32(len(batch))
            self.critic.step(gradients(self.critic.net, groups, hidden, grads), _CRITIC_RATE)
        error = float(((values - np.repeat(seen.rewards, seen.lengths)) ** 2).mean())
        return _advantages(errors, seen, _LAMBDA), {"value_error": error}


def _set_direct(net: Parameters, columns: Columns, weights: dict[str, float]) -> None:
    for name, weight in weights.items():
        net["direct"][columns.names.index(name)] = weight


def _minibatches(groups: Groups, steps: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Shuffled minibatches of the decisions that had more than one option."""
    open_ones = np.flatnonzero(groups.counts > 1)
    for _ in range(_EPOCHS if len(open_ones) else 0):
        yield from np.array_split(rng.permutation(open_ones), min(steps, len(open_ones)))


def _td_errors(values: Floats, seen: Experience) -> Floats:
    """The temporal-difference errors: each decision's next value, or reward, less its own."""
    later = np.roll(values, -1)
    has_any = seen.lengths > 0
    later[np.cumsum(seen.lengths)[has_any] - 1] = seen.rewards[has_any]
    return later - values


def _without_luck(errors: Floats, values: Floats, seen: Experience) -> Floats:
    """Take out what the dice explain, by least squares: luck is a control variate."""
    luck = seen.luck * (1 - values**2)[:, None]  # it matters most in an even fight
    sums = np.stack([_advantages(kind, seen, _LAMBDA) for kind in luck.T], axis=1)
    weights = np.linalg.lstsq(sums, _advantages(errors, seen, _LAMBDA), rcond=None)[0]
    return np.asarray(errors - luck @ weights, np.float32)


def _advantages(errors: Floats, seen: Experience, decay: float) -> Floats:
    advantages = errors.tolist()
    end = len(advantages)
    for length in seen.lengths[::-1].tolist():
        for step in range(end - 2, end - length - 1, -1):
            advantages[step] += decay * advantages[step + 1]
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
