"""A battle, or a day of them, that pauses at each decision of an external player."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from affray.agents.learned.choices import candidate_for
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.situation import situation_row
from affray.agents.learned.stepper import Stepper
from affray.agents.learned.steps import DecisionStep
from affray.agents.stepping.pausing import PausedPlay, run_until_dropped
from affray.environments.observations import ObservationLayout
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, Decision
from affray.sim.core.endings import ROUND_LIMIT
from affray.sim.core.options import END_TURN, Option
from affray.sim.core.units import ABSENT, NOBODY, Unit
from affray.sim.play.batch import Batch, fights_of

Viewpoint: TypeAlias = tuple[int, int]  # a fight of the day, and a unit in it


def _play(day: list[Batch], number: int, battles: list[Battle]) -> None:
    # This must not refer to the episode: the collector cannot see into a suspended greenlet.
    for battle in fights_of(day, number):
        battles.append(battle)
        run_until_dropped(battle)


class Episode:
    """One episode. Its `stepper` takes the actions, which with `placeholder` can replay it."""

    def __init__(
        self,
        day: list[Batch],
        number: int,
        layout: ObservationLayout,
        every_cell: bool,
        is_lazy: bool,
    ) -> None:
        self.number = number
        self.rows = layout.rows
        self.battles: list[Battle] = []
        self.placeholder: Viewpoint | None = None
        self.is_blind = False  # whether the one step is for a player who was in no fight
        self._play = PausedPlay(_play)
        self.stepper = Stepper(self._play.resume, layout.units, layout.rows, every_cell, is_lazy)
        self.stepper.go_to(self._play.resume(day, number, self.battles))

    @property
    def choice(self) -> DecisionStep | None:
        return self.stepper.choice

    @choice.setter
    def choice(self, choice: DecisionStep | None) -> None:
        self.stepper.choice = choice

    @property
    def battle(self) -> Battle:
        return self.battles[-1]

    @property
    def is_timed_out(self) -> bool:
        return self.battle.end == ROUND_LIMIT

    def ask_placeholder(self, is_own: Callable[[Battle, Unit], bool]) -> None:
        """Give a step to an episode that ended before any. Skipping it would bias the odds."""
        viewpoint = self._viewpoint(is_own)
        self.is_blind = viewpoint is None
        self.ask_placeholder_at(viewpoint or (len(self.battles) - 1, 0))

    def ask_placeholder_at(self, viewpoint: Viewpoint) -> None:
        self.placeholder = viewpoint
        view = self._view_from(viewpoint)
        decision = view.context.decision
        self.choice = view.narrowed([candidate_for(decision, Option(END_TURN, 0))], DETAIL)

    def seen_by(self, is_own: Callable[[Battle, Unit], bool]) -> DecisionStep | None:
        """A player's view, with no options, through one of its units in its latest fight."""
        viewpoint = self._viewpoint(is_own)
        return None if viewpoint is None else self._view_from(viewpoint)

    def _viewpoint(self, is_own: Callable[[Battle, Unit], bool]) -> Viewpoint | None:
        for fight, battle in reversed(list(enumerate(self.battles))):
            own = [unit for unit in battle.units if is_own(battle, unit)]
            if own:
                return fight, min(own, key=lambda unit: unit.status).index
        return None

    def _view_from(self, viewpoint: Viewpoint) -> DecisionStep:
        battle = self.battles[viewpoint[0]]
        return _view(battle, battle.units[viewpoint[1]])

    def winner(self) -> str | None:
        battle = self.battle
        return None if battle.winner == NOBODY else battle.encounter.sides[battle.winner]

    def latest_fight(self, side: str) -> Battle | None:
        return next((each for each in reversed(self.battles) if side in each.encounter.sides), None)

    def close(self) -> None:
        self.choice = None
        self._play.close()


def _view(battle: Battle, unit: Unit) -> DecisionStep:
    if unit.position < 0:  # it has yet to arrive
        unit = unit.clone()
        unit.position = 0
    context = FeatureContext(Decision(battle, unit, ""))
    return DecisionStep(context, situation_row(context), [])


def advantage(battle: Battle, side: str) -> float:
    """A side's mean health less its foes', where units out of the fight have none."""
    totals, counts = [0.0, 0.0], [0, 0]
    for unit in battle.units:
        if unit.status != ABSENT:
            is_foe = battle.encounter.sides[unit.side] != side
            totals[is_foe] += unit.health() if unit.is_fighting() else 0.0
            counts[is_foe] += 1
    return totals[0] / max(1, counts[0]) - totals[1] / max(1, counts[1])
