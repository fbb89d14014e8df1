"""The objectives that draw a unit somewhere, and how strongly."""

from __future__ import annotations

from typing import Final, final

from affray.agents.evaluation.valuation import A_WHOLE_SIDE, Valuation
from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.objectives import Objective

# What a turn's progress is worth, in rounds of attacks.
_AT_LEISURE: Final = 0.75
_AT_THE_DEADLINE: Final = 3.0
_IN_PASSING: Final = 0.25  # for a unit to protect, a place that foes want, or a barred way
_WHEN_NEARLY_HELD: Final = 2.0
_LAST_STEP: Final = 1.0  # arriving is worth so many steps more
_A_WIN: Final = 5.0 * A_WHOLE_SIDE  # more than any attack is worth


@final
class Goal:
    def __init__(self, view: Valuation, objective: Objective, stride: float) -> None:
        battle, unit = view.battle, view.unit
        self.objective = objective
        self.origin = unit.position
        self.way = objective.way(battle, unit)
        self.slack = 0 if objective.cells else int(stride)  # a guard need only be near
        goes_on = len(self.way) > 0 and battle.router.is_unfinished
        end = self.way[-1] if self.way else unit.position
        a_turn = _IN_PASSING * view.a_round
        if objective.side != unit.side:
            a_turn += _WHEN_NEARLY_HELD * objective.progress(battle) * view.a_round
        elif objective.cells and (goes_on or objective.distance(battle, end) <= 1):
            deadline = objective.deadline or battle.encounter.max_rounds
            needed = objective.distance(battle, unit.position) / stride + objective.rounds
            to_spare = max(1.0, deadline - battle.round + 1 - needed)
            a_turn = (_AT_LEISURE + _AT_THE_DEADLINE / to_spare) * view.a_round
            if objective.kind == "reach":  # it wins the battle, however little the unit can fight
                a_turn = max(a_turn, A_WHOLE_SIDE / (objective.count * (1.0 + needed)))
        self.a_step = view.weights.objective * a_turn / stride
        self.a_win = 0.0  # for arriving, if nobody else need
        is_last = objective.progress(battle) * objective.count > objective.count - 1.5
        if objective.kind == "reach" and is_last:
            self.a_win = view.weights.objective * _A_WIN

    def worth(self, battle: Battle, position: int) -> float:
        steps = self.objective.distance(battle, position) - self.slack
        if steps <= 0:
            return self.a_win
        return -self.a_step * (steps + _LAST_STEP) if steps < UNREACHABLE // 2 else 0.0


def goals_of(view: Valuation, stride: float) -> list[Goal]:
    return [
        Goal(view, objective, stride)
        for objective in view.battle.encounter.objectives
        if objective.draws(view.unit) and not _is_screening(view, objective)
    ]


def _is_screening(view: Valuation, objective: Objective) -> bool:
    """Whether a guard is as near to its ward as any foe. Falling back would lead them to it."""
    if objective.kind != "protect":
        return False
    battle, unit = view.battle, view.unit
    own = objective.distance(battle, unit.position)
    for foe in battle.units:
        is_known = foe.side != unit.side and foe.is_fighting() and not foe.is_hidden()
        if is_known and objective.distance(battle, foe.position) < own:
            return False
    return True
