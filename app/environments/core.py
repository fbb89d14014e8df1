"""What both kinds of environment share: the scenarios, the seeds, and checking an action."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from math import isfinite
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.agents.learned.stepper import Stepper
from affray.environments.casting import Cast
from affray.environments.episodes import Episode, Viewpoint, advantage
from affray.environments.observations import Limits, Observation, ObservationLayout, limits_from
from affray.environments.rendering import render
from affray.environments.sources import Drawn, Listed
from affray.environments.states import state_of
from affray.runner.options import check_seed_and_jobs, whole_number
from affray.sim.core.endings import ROUND_LIMIT
from affray.sim.play.batch import MOST_BATTLES, Batch
from affray.sim.spec.errors import InputError

RENDER_MODES = ["ansi", "rgb_array"]
MOVES = ("key", "all")
FOLLOW_UPS = ("eager", "lazy")
_IDLE = Stepper(lambda _: None, 0, 0, False, False)  # with no episode, it takes no action


def one_of(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise InputError(f"{name}: write one of {', '.join(map(repr, choices))}, not {value!r}")


class _Transcript(NamedTuple):
    """An episode as its twin replays it, and what that must come to."""

    number: int
    placeholder: Viewpoint | None
    is_blind: bool
    actions: list[int]
    outcome: bytes


class EnvCore:
    """Starts and steps episodes. A copy of it replays the episode with fresh agents."""

    def __init__(
        self,
        source: Listed | Drawn,
        moves: str,
        board: bool,
        strict: bool,
        shaping: float,
        render_mode: str | None,
        sizes: Sequence[int | None] = (None,) * len(Limits._fields),
        follow_ups: str = "eager",
    ) -> None:
        one_of("moves", moves, MOVES)
        one_of("follow_ups", follow_ups, FOLLOW_UPS)
        # As Gymnasium does, which lets a trainer ask every environment for "rgb_array".
        self.render_mode = render_mode if render_mode in RENDER_MODES else None
        if render_mode != self.render_mode:
            text = f"render_mode: {render_mode!r} is not among {RENDER_MODES}, so nothing is drawn"
            warnings.warn(text, stacklevel=3)
        if not (isinstance(shaping, int | float | np.floating) and isfinite(shaping)):
            raise InputError(f"shaping: write a number, such as 0.5, not {shaping!r}")
        self.source = source
        self.every_cell = moves == "all"
        self.is_lazy = follow_ups == "lazy"
        self.strict = strict
        self.shaping = float(shaping)
        scenarios = [each.lineup.scenario for each in source.casts]
        limits = limits_from(sizes, board) or (Limits() if isinstance(source, Drawn) else None)
        encounters = [each for scenario in scenarios for each in scenario.encounters]
        self.layout = ObservationLayout(encounters, self.every_cell, bool(board), limits)
        for scenario in scenarios if limits else ():
            self.layout.check(scenario)
        self.cast = source.casts[0]  # the scenario that is being played
        self._episode: Episode | None = None
        self.stepper = _IDLE  # the episode's, at hand for each step
        self._seed = -1
        self._next_battle = 0
        self._days: dict[Cast, list[Batch]] = {}

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise RuntimeError("call reset() first")
        return self._episode

    def begin(self, seed: int | None, options: Mapping[str, Any] | None) -> dict[str, Any]:
        """Start battle 0 of a new seed, or else the next battle, and return the reset's info."""
        if unknown := [key for key in options or {} if key != "battle"]:
            text = (
                f"options: reset knows only 'battle', and ignores {', '.join(map(repr, unknown))}"
            )
            warnings.warn(text, stacklevel=3)
        if seed is not None or self._seed < 0:
            self._seed = check_seed_and_jobs(seed, 1)[0]
            self._next_battle = 0
            self._days = {}
        number = (options or {}).get("battle", self._next_battle)
        number = whole_number("options['battle']", number, 0, MOST_BATTLES - 1)
        self._next_battle = (number + 1) % MOST_BATTLES
        self.close()
        cast = self.source.draw(self._seed, number)
        if isinstance(self.source, Drawn):
            self.layout.check(cast.lineup.scenario)
            self.layout, self._days = self.layout.renewed(), {}
        self.cast = cast
        self._start(number)
        return {"scenario": cast.lineup.scenario.name, "seed": self._seed, "battle": number}

    def _start(self, number: int) -> None:
        if self.cast not in self._days:
            self._days[self.cast] = self.cast.day(self._seed, self.every_cell)
        self._episode = Episode(
            self._days[self.cast], number, self.layout, self.every_cell, self.is_lazy
        )
        self.stepper = self._episode.stepper

    def take(self, action: Any) -> bool:
        """Take an action, and return whether it was illegal and replaced by the first option."""
        stepper = self.episode.stepper
        if stepper.take(action):
            return False
        legal = stepper.legal()
        if legal == 0:
            raise RuntimeError("the episode is over; call reset()")
        try:
            number = index(action)
        except TypeError:
            raise InputError(f"an action is a whole number, not {action!r}") from None
        if self.strict:
            raise InputError(f"action {number} is illegal: the mask allows 0 to {legal - 1}")
        stepper.take(0)
        return True

    def potential(self, side: str) -> float:
        """A side's shaping potential, or its final result. Each reward is a change in this."""
        battle = self.episode.latest_fight(side)
        if battle is None:
            return 0.0
        if self.episode.choice is not None or battle.end == ROUND_LIMIT:
            return self.shaping * advantage(battle, side) if self.shaping else 0.0
        return battle.result_for(side)

    def observe(self) -> Observation:
        """The observation of the player who is being asked."""
        episode = self.episode
        if not episode.is_blind:
            return self.layout.observe(episode.choice)
        seen = self.layout.observe(None)
        seen["action_mask"][0] = 1
        return seen

    def state(self) -> NDArray[np.float32]:
        return state_of(self.episode, self.cast, self.source.sides, self.layout)

    def render(self, side: str) -> str | NDArray[np.uint8]:
        if self.render_mode == "ansi":
            return render(self.episode, side)
        from affray.environments.pictures import picture_of  # matplotlib is slow to import

        return picture_of(self.episode, self.cast, side)

    def close(self) -> None:
        if self._episode is not None:
            self._episode.close()
            self._episode, self.stepper = None, _IDLE

    def __deepcopy__(self, memo: dict[int, Any]) -> EnvCore:
        if self._seed < 0:  # or each twin would draw its own
            self._seed = check_seed_and_jobs(None, 1)[0]
        twin = object.__new__(EnvCore)
        twin.__setstate__(deepcopy(self.__getstate__(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        episode, told = self._episode, None
        if episode is not None:
            choices = episode.placeholder, episode.is_blind, episode.stepper.actions
            told = _Transcript(episode.number, *choices, self._outcome())
        return vars(self) | {"_episode": told, "_days": {}, "stepper": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _episode=None, stepper=_IDLE)
        told: _Transcript | None = state["_episode"]
        if told is not None and not self._replay(told):
            raise RuntimeError(
                "the environment cannot be copied, because its battle went another way when "
                "replayed: an agent or a house rule must keep nothing from one battle to the "
                "next, and an agent must take all its chance from `decision.roll`"
            )

    def _replay(self, told: _Transcript) -> bool:
        self._start(told.number)
        episode = self.episode
        if told.placeholder is not None and episode.choice is None:
            episode.is_blind = told.is_blind
            episode.ask_placeholder_at(told.placeholder)
        episode.stepper.is_observed = False
        is_legal = all(map(episode.stepper.take, told.actions))
        episode.stepper.is_observed = True
        return is_legal and self._outcome() == told.outcome

    def _outcome(self) -> bytes:
        # Whole numbers alone, which another machine works out alike.
        units = [
            (unit.status, unit.position, unit.attacks, unit.hits, unit.damage_taken)
            for battle in self.episode.battles
            for unit in battle.units
        ]
        return repr((self.episode.battle.round, self.episode.stepper.legal(), units)).encode()
