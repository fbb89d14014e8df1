"""`affray.vector_env`: many battles of one side, stepped in one call."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.vector import SyncVectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from affray.environments.copying import Copyable
from affray.environments.observations import Observation
from affray.environments.one_side import OneSide
from affray.environments.sources import EnvScenarios
from affray.runner.lineup import AgentSource
from affray.runner.options import whole_number
from affray.sim.spec.errors import InputError

MOST_ENVS = 10_000
_MOST_STEPS = 2**62


class ManyBattles(Copyable, SyncVectorEnv):
    """Gives what a `SyncVectorEnv` of `gym_env`s would, from one loaded scenario and one buffer.

    It inherits `envs`, `call`, `get_attr`, `set_attr` and `render`.
    """

    def __init__(
        self,
        num_envs: int,
        *,
        copy: bool = True,
        max_episode_steps: int | None = None,
        **arguments: Any,
    ) -> None:
        num_envs = whole_number("num_envs", num_envs, 1, MOST_ENVS)
        self._most_steps = _MOST_STEPS
        if max_episode_steps not in (None, -1):  # -1 is Gymnasium's way to lift a limit
            self._most_steps = whole_number("max_episode_steps", max_episode_steps, 1, _MOST_STEPS)
        first = OneSide(**arguments)
        super().__init__([first._sibling] * num_envs, copy)
        self._games: list[OneSide] = [each.unwrapped for each in self.envs]  # type: ignore[misc]
        self._records = np.zeros(num_envs, first._core.layout.record())
        self._keys = sorted(self._records.dtype.names or ())  # as a `Dict` space orders them
        self._has_ended = [False] * num_envs
        self.single_state_space = first.state_space
        self.state_space = batch_space(first.state_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """A whole `seed` gives the battles `seed`, `seed + 1` and so on."""
        count = self.num_envs
        seeds: Any = [None] * count if seed is None else seed
        if isinstance(seed, Integral):
            seeds = range(int(seed), int(seed) + count)
        if np.shape(seeds) != (count,):
            raise InputError(f"seed: write a whole number or a list of {count}, not {seed!r:.100}")
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", [True] * count))
        if mask.shape != (count,) or mask.dtype != np.bool_:
            raise InputError(f"options['reset_mask']: give an array of {count} booleans")
        infos: dict[str, Any] = {}
        for place in mask.nonzero()[0].tolist():
            self._begin(place, seeds[place], options, infos)
        return self._observed(), infos

    def _begin(
        self, place: int, seed: int | None, options: dict[str, Any] | None, infos: dict[str, Any]
    ) -> None:
        seen, info = self._games[place].reset(seed=seed, options=options)
        self._store(place, seen)
        self._add_info(infos, info, place)
        self._has_ended[place] = False

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """A battle that ended in the last step starts again in this one, whatever its action."""
        count, has_ended, most_steps = self.num_envs, self._has_ended, self._most_steps
        actions = np.asarray(actions)
        if actions.shape != (count,):
            raise InputError(f"step: give {count} actions, not an array of shape {actions.shape}")
        rewards = np.zeros(count)
        terminated, truncated, illegal = np.zeros((3, count), np.bool_)
        stepped = np.logical_not(has_ended)
        infos: dict[str, Any] = {}
        core = self._games[0]._core
        is_plain = not (core.shaping or core.layout.has_extras or most_steps < _MOST_STEPS)
        size, stride = core.layout.size, self._records.itemsize
        content = self._records.view(np.uint8).data
        for place, game, action in zip(range(count), self._games, actions.tolist(), strict=True):
            if has_ended[place]:
                self._begin(place, None, None, infos)
                continue
            core = game._core
            stepper = core.stepper
            if not stepper.take(action):
                illegal[place] = core.take(action)
            if packed := stepper.packed():
                start = place * stride
                content[start : start + size] = packed
                if is_plain:
                    continue
                self._store(place, core.layout.extras(stepper.choice))
            if core.shaping or not packed:
                rewards[place] = game._reward()
            if not packed:
                seen, terminated[place], truncated[place], info = game._ending()
                self._store(place, seen)
                self._add_info(infos, info, place)
                has_ended[place] = True
            if len(stepper.actions) >= most_steps:
                truncated[place] = has_ended[place] = True
        if stepped.any():
            infos |= {"illegal_action": illegal, "_illegal_action": stepped}
        return self._observed(), rewards, terminated, truncated, infos

    def _store(self, place: int, seen: Observation) -> None:
        for name, array in seen.items():
            self._records[name][place] = array

    def _observed(self) -> Observation:
        records = self._records
        return {name: records[name].copy() if self.copy else records[name] for name in self._keys}

    def action_masks(self) -> NDArray[np.bool_]:
        masks: NDArray[np.bool_] = self._records["action_mask"] != 0
        return masks

    def state(self) -> NDArray[np.float32]:
        return np.stack([game.state() for game in self._games])


def vector_env(
    scenario: EnvScenarios,
    num_envs: int,
    side: str | None = None,
    opponent: AgentSource | None = None,
    **settings: Any,
) -> ManyBattles:
    """A Gymnasium vector environment of `num_envs` battles, with the arguments of `gym_env`.

    `max_episode_steps` truncates episodes. With `copy=False`, each step overwrites the arrays of
    the observation before.
    """
    return ManyBattles(num_envs, scenario=scenario, side=side, opponent=opponent, **settings)
