"""The objectives that draw a unit somewhere, and how strongly."""

from __future__ import annotations

from typing import Final, final

from affray.agents.evaluation.routes import stride
from affray.sim.core.battle import Battle
from affray.sim.core.objectives import Objective
from affray.sim.core.units import Unit

# What a turn's progress is worth, in rounds of attacks.
_AT_LEISURE: Final = 0.75
_AT_THE_DEADLINE: Final = 3.0
_IN_PASSING: Final = 0.25  # for a unit to protect, a place that foes want, or a barred way
_WHEN_NEARLY_HELD: Final = 2.0


@final
class Goal:
    def __init__(self, battle: Battle, unit: Unit, objective: Objective) -> None:
        self.objective = objective
        self.way = objective.way(battle, unit)
        goes_on = len(self.way) > 0 and battle.router.is_unfinished
        self.urgency = _IN_PASSING
        end = self.way[-1] if self.way else unit.position
        if objective.side != unit.side:
            self.urgency += _WHEN_NEARLY_HELD * objective.progress(battle)
        elif objective.cells and (goes_on or objective.distance(battle, end) <= 1):
            deadline = objective.deadline or battle.encounter.max_rounds
            needed = objective.distance(battle, unit.position) / stride(battle) + objective.rounds
            to_spare = deadline - battle.round + 1 - needed
            self.urgency = _AT_LEISURE + _AT_THE_DEADLINE / max(1.0, to_spare)


def goals_of(battle: Battle, unit: Unit) -> list[Goal]:
    return [
        Goal(battle, unit, objective)
        for objective in battle.encounter.objectives
        if _draws(objective, unit)
    ]


def _draws(objective: Objective, unit: Unit) -> bool:
    if objective.kind == "hold":
        return True
    if objective.side != unit.side:
        return False
    if objective.kind == "protect":
        return unit.index not in objective.units
    return objective.kind == "reach" and unit.index in objective.units
