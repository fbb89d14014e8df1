"""`affray.gym_env`: one side of a scenario, as a Gymnasium environment."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from affray.environments.core import RENDER_MODES, EnvCore
from affray.environments.observations import Observation
from affray.runner.lineup import AgentSource, assign_agents, find_side
from affray.scenarios.loading import Scenario, Scenarios, load_all
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit


def _opposing(
    scenario: Scenario, side: str, opponent: AgentSource | None
) -> dict[str, AgentSource]:
    return {} if opponent is None else {name: opponent for name in scenario.sides if name != side}


class OneSide(gymnasium.Env[Observation, np.int64], EzPickle):
    """The Gymnasium environment, in which the caller plays one side."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        scenario: Scenarios,
        side: str | None = None,
        opponent: AgentSource | None = None,
        *,
        overrides: Mapping[str, object] | None = None,
        moves: str = "key",
        board: bool = False,
        strict: bool = False,
        shaping: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        settings: dict[str, Any] = {
            "moves": moves,
            "board": board,
            "strict": strict,
            "shaping": shaping,
            "render_mode": render_mode,
        }
        EzPickle.__init__(self, scenario, side, opponent, overrides=overrides, **settings)
        loaded = load_all(scenario, overrides)
        sides = [find_side(each, side, "side") for each in loaded]
        lineups = [
            assign_agents(
                each, _opposing(each, own, opponent), flags=dict.fromkeys(each.sides, "opponent")
            )
            for each, own in zip(loaded, sides, strict=True)
        ]
        self._sides = sides
        self._core = EnvCore(
            lineups, lambda number, fight, slot: fight.sides[slot.side] == sides[number], **settings
        )
        self._potential = 0.0
        self.render_mode = self._core.render_mode
        self.observation_space = self._core.layout.space()
        self.action_space = gymnasium.spaces.Discrete(self._core.layout.rows)

    @property
    def side(self) -> str:
        return self._sides[self._core.scenario]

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
        info: dict[str, Any] = {"illegal_action": core.take(action)}
        episode = core.episode
        if episode.choice is not None and not core.shaping:
            return core.layout.observe(episode.choice), 0.0, False, False, info
        before, self._potential = self._potential, core.potential(self.side)
        reward = self._potential - before
        if episode.choice is not None:
            return core.layout.observe(episode.choice), reward, False, False, info
        info |= {"winner": episode.winner() or "", "is_success": episode.winner() == self.side}
        seen = core.layout.observe(episode.seen_by(self._is_own))
        return seen, reward, not episode.is_timed_out, episode.is_timed_out, info

    def action_masks(self) -> NDArray[np.bool_]:
        return np.arange(self._core.layout.rows) < self._core.episode.legal()

    def render(self) -> Any:
        return None if self.render_mode is None else self._core.render(self.side)

    def close(self) -> None:
        self._core.close()


def gym_env(
    scenario: Scenarios,
    side: str | None = None,
    opponent: AgentSource | None = None,
    **settings: Any,
) -> OneSide:
    """A Gymnasium environment in which you play `side` against `opponent`.

    By default those are the party, or else the first side, and the scenario's own agents.
    A list of scenarios is sampled on each reset. The `settings` are those of `affray.env`.
    """
    arguments = {"scenario": scenario, "side": side, "opponent": opponent, **settings}
    environment = OneSide(**arguments)
    environment.spec = replace(gymnasium.spec("Affray-v0"), kwargs=arguments)
    return environment
