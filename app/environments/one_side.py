"""`affray.gym_env`: one side of a scenario, as a Gymnasium environment."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from affray.environments.casting import Casting
from affray.environments.copying import Copyable
from affray.environments.core import RENDER_MODES, EnvCore
from affray.environments.observations import Observation
from affray.environments.sources import EnvScenarios, is_plain_iterator, source_of
from affray.environments.states import state_space
from affray.runner.lineup import AgentSource
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit


class OneSide(Copyable, gymnasium.Env[Observation, np.int64]):
    """The Gymnasium environment, in which the caller plays one side."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        scenario: EnvScenarios,
        side: str | None = None,
        opponent: AgentSource | None = None,
        *,
        overrides: Mapping[str, object] | None = None,
        moves: str = "key",
        follow_ups: str = "eager",
        board: bool = False,
        strict: bool = False,
        shaping: float = 0.0,
        render_mode: str | None = None,
        max_units: int | None = None,
        max_options: int | None = None,
        max_cells: int | None = None,
        max_links: int | None = None,
    ) -> None:
        source = source_of(scenario, Casting(side, opponent), overrides)
        sizes = max_units, max_options, max_cells, max_links
        core = EnvCore(source, moves, board, strict, shaping, render_mode, sizes, follow_ups)
        self._set_up(core)
        self.observation_space = core.layout.space()
        self.state_space = state_space(core.layout)

    def _set_up(self, core: EnvCore) -> None:
        self._core = core
        self._potential = 0.0
        self.render_mode = core.render_mode
        self.action_space = gymnasium.spaces.Discrete(core.layout.rows)

    def _sibling(self) -> OneSide:
        """Another environment, which shares the scenarios and the spaces of this unused one."""
        sibling = object.__new__(OneSide)
        sibling._set_up(copy(self._core))
        sibling.observation_space, sibling.state_space = self.observation_space, self.state_space
        return sibling

    @property
    def side(self) -> str:
        assert self._core.cast.side is not None
        return self._core.cast.side

    def _is_own(self, battle: Battle, unit: Unit) -> bool:
        return battle.encounter.sides[unit.side] == self.side

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        core = self._core
        info = core.begin(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        if core.episode.choice is None:
            core.episode.ask_placeholder(self._is_own)
        self._potential = core.potential(self.side)
        return core.observe(), info

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        core = self._core
        stepper = core.stepper
        info: dict[str, Any] = {"illegal_action": not stepper.take(action) and core.take(action)}
        if packed := stepper.packed():
            layout = core.layout
            seen = layout.observe(stepper.choice) if layout.has_extras else layout.unpack(packed)
            return seen, self._reward() if core.shaping else 0.0, False, False, info
        seen, terminated, truncated, ending = self._ending()
        return seen, self._reward(), terminated, truncated, info | ending

    def _reward(self) -> float:
        before, self._potential = self._potential, self._core.potential(self.side)
        return self._potential - before

    def _ending(self) -> tuple[Observation, bool, bool, dict[str, Any]]:
        episode = self._core.episode
        info = {"winner": episode.winner() or "", "is_success": episode.winner() == self.side}
        seen = self._core.layout.observe(episode.seen_by(self._is_own))
        return seen, not episode.is_timed_out, episode.is_timed_out, info

    def state(self) -> NDArray[np.float32]:
        """The whole battle, hidden things included."""
        return self._core.state()

    def action_masks(self) -> NDArray[np.bool_]:
        return np.arange(self._core.layout.rows) < self._core.episode.stepper.legal()

    def render(self) -> Any:
        return None if self.render_mode is None else self._core.render(self.side)

    def close(self) -> None:
        self._core.close()


def gym_env(
    scenario: EnvScenarios,
    side: str | None = None,
    opponent: AgentSource | None = None,
    **settings: Any,
) -> OneSide:
    """A Gymnasium environment in which you play `side` against `opponent`.

    By default those are the party, or else the first side, and the scenario's own agents.
    The `scenario` and the `settings` are as in `affray.env`.
    """
    arguments = {"scenario": scenario, "side": side, "opponent": opponent, **settings}
    environment = OneSide(**arguments)
    if not is_plain_iterator(scenario):  # from which no second environment could be made
        environment.spec = replace(gymnasium.spec("Affray-v0"), kwargs=arguments)
    return environment
