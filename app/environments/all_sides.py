"""`affray.env`: a scenario as a PettingZoo environment, whose agents take turns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from affray.environments.casting import Cast, Casting
from affray.environments.copying import Copyable
from affray.environments.core import RENDER_MODES, EnvCore, one_of
from affray.environments.observations import Observation
from affray.environments.sources import Drawn, EnvScenarios, source_of
from affray.environments.states import state_space
from affray.runner.lineup import AgentSource, check_agents
from affray.sim.core.battle import Battle
from affray.sim.core.units import NOBODY, Unit
from affray.sim.spec.errors import InputError


class AllSides(Copyable, AECEnv[str, Observation, Any]):  # type: ignore[misc]
    """The PettingZoo environment. Fallen units stay to the end, to share their side's reward."""

    metadata = {  # noqa: RUF012
        "name": "affray_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 4,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        scenario: EnvScenarios,
        players: str,
        agents: Mapping[str, AgentSource],
        overrides: Mapping[str, object] | None,
        settings: dict[str, Any],
        sides: Sequence[str] | None = None,
    ) -> None:
        super().__init__()
        one_of("players", players, ("sides", "units"))
        self._is_by_unit = players == "units"
        source = source_of(scenario, Casting(agents=agents), overrides, sides)
        self._core = EnvCore(source, **settings)
        layout = self._core.layout
        if isinstance(source, Drawn):
            names = [side for side in source.sides if side not in agents]
            if self._is_by_unit:
                names = [f"{side}_{number}" for side in names for number in range(layout.units)]
        else:
            names = [agent for each in source.casts for agent in self._seats_in(each)[1]]
        self.possible_agents = list(dict.fromkeys(names))
        self._seat(source.casts[0])
        self.observation_spaces = {name: layout.space() for name in self.possible_agents}
        self.action_spaces = {name: spaces.Discrete(layout.rows) for name in self.possible_agents}
        self.state_space = state_space(layout)
        self.render_mode = self._core.render_mode
        self._potentials: dict[str, float] = {}

    def _seats_in(self, cast: Cast) -> tuple[list[list[str]], dict[str, str]]:
        """The player of each unit in each fight, and the side of each player that is an agent."""
        is_numbered = self._is_by_unit and isinstance(self._core.source, Drawn)
        numbers: dict[str, dict[str, int]] = {}  # by side and unit
        players: list[list[str]] = []
        sides: dict[str, str] = {}
        for fight in cast.lineup.scenario.encounters:
            players.append([])
            for slot in fight.slots:
                side = fight.sides[slot.side]
                player = slot.name if self._is_by_unit else side
                if is_numbered:
                    known = numbers.setdefault(side, {})
                    player = f"{side}_{known.setdefault(slot.name, len(known))}"
                players[-1].append(player)
                if cast.is_external(fight, slot):
                    sides[player] = side
        if not sides:
            raise InputError(
                "agents: every unit has one, which leaves the environment none to play"
            )
        return players, sides

    def _seat(self, cast: Cast) -> None:
        players, sides = self._seats_in(cast)
        for agent in sides.keys() - self.possible_agents:
            self._core.close()
            known = self._core.source.sides
            wider = list(dict.fromkeys([*known, *sides.values()]))
            mend = "a larger max_units" if wider == known else f"sides={wider}"
            raise InputError(
                f"{cast.lineup.scenario.source}: {agent!r} is not among the possible agents; "
                f"make the environment with {mend}"
            )
        self._seated, self._players, self._sides = cast, players, sides

    def _belongs_to(self, agent: str) -> Callable[[Battle, Unit], bool]:
        fights = self._seated.lineup.scenario.encounters
        return lambda battle, unit: (
            self._players[fights.index(battle.encounter)][unit.index] == agent
        )

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        core = self._core
        info = core.begin(seed, options)
        if core.cast is not self._seated:
            self._seat(core.cast)
        self.agents = list(self._sides)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {name: dict(info) for name in self.agents}
        self._skip_agent_selection: str | None = None
        if core.episode.choice is None:
            self.agent_selection = self.agents[0]
            core.episode.ask_placeholder(self._belongs_to(self.agent_selection))
        else:
            self._select(core.stepper.decider())
        self._potentials = {side: core.potential(side) for side in self._sides.values()}

    def _select(self, unit: int) -> None:
        fight = len(self._core.episode.battles) - 1 if len(self._players) > 1 else 0
        self.agent_selection = self._players[fight][unit]

    def observe(self, agent: str) -> Observation:
        core = self._core
        if (packed := core.stepper.packed()) and agent == self.agent_selection:
            is_plain = core.stepper.is_playing and not core.layout.has_extras
            return core.layout.unpack(packed) if is_plain else core.observe()
        return core.layout.observe(core.episode.seen_by(self._belongs_to(agent)))

    def action_masks(self) -> NDArray[np.bool_]:
        return np.arange(self._core.layout.rows) < self._core.episode.stepper.legal()

    def step(self, action: Any) -> None:
        core = self._core
        stepper = core.stepper
        is_taken = stepper.take(action)
        if not is_taken and core.episode.choice is None and self.agents:
            self._was_dead_step(action)
            return
        agent = self.agent_selection
        self.infos[agent] = {"illegal_action": not is_taken and core.take(action)}
        self._cumulative_rewards[agent] = 0.0
        unit = stepper.decider()
        if core.shaping or unit == NOBODY:
            before = self._potentials
            self._potentials = {side: core.potential(side) for side in before}
            self.rewards = {
                name: self._potentials[side] - before[side] for name, side in self._sides.items()
            }
            self._accumulate_rewards()
        if unit != NOBODY:
            self._select(unit)
            return
        episode = core.episode
        self.terminations = dict.fromkeys(self.agents, not episode.is_timed_out)
        self.truncations = dict.fromkeys(self.agents, episode.is_timed_out)
        for name in self.agents:
            self.infos[name] = self.infos[name] | {"winner": episode.winner() or ""}

    def state(self) -> NDArray[np.float32]:
        """The whole battle, hidden things included."""
        return self._core.state()

    def render(self) -> str | NDArray[np.uint8] | None:
        if self.render_mode is None:
            return None
        return self._core.render(self._sides[self.agent_selection])

    def close(self) -> None:
        self._core.close()


def env(
    scenario: EnvScenarios,
    *,
    players: str = "sides",
    agents: Mapping[str, AgentSource] | None = None,
    overrides: Mapping[str, object] | None = None,
    moves: str = "key",
    follow_ups: str = "eager",
    board: bool = False,
    strict: bool = False,
    shaping: float = 0.0,
    render_mode: str | None = None,
    sides: Sequence[str] | None = None,
    max_units: int | None = None,
    max_options: int | None = None,
    max_cells: int | None = None,
    max_links: int | None = None,
) -> AllSides:
    """A PettingZoo AEC environment, whose `players` are the scenario's "sides" or its "units".

    `agents` plays some of them for you, as in `run`. A list of scenarios is sampled on each reset.
    `moves="all"` offers every reachable cell, `board` adds the board to observations, `strict`
    refuses an illegal action, and `shaping` weighs a reward for changes in health. It is quicker
    with `follow_ups="lazy"`, which forecasts whom or where only for the option that is taken.

    From an iterator of scenarios, each reset draws the next. The `max_` arguments then fix the
    sizes of observations, and `sides` names all the sides if the first scenario lacks some.
    """
    is_listed = isinstance(sides, list | tuple) and all(isinstance(each, str) for each in sides)
    if sides is not None and not is_listed:
        raise InputError(f"sides: write a list of names, such as ['red', 'blue'], not {sides!r}")
    settings = {
        "moves": moves,
        "follow_ups": follow_ups,
        "board": board,
        "strict": strict,
        "shaping": shaping,
        "render_mode": render_mode,
        "sizes": (max_units, max_options, max_cells, max_links),
    }
    return AllSides(scenario, players, check_agents(agents), overrides, settings, sides)
