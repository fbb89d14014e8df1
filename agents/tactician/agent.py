"""The `tactician` agent."""

from __future__ import annotations

from typing import Final, final

from affray.agents.tactician.appraisal import Appraisal
from affray.agents.tactician.dossier import dossier_on
from affray.agents.tactician.turn import Turn
from affray.agents.tactician.weights import Weights
from affray.sim.decisions import ACTION, REACTION, Agent, Decision
from affray.sim.options import LEAVE, Option

_BLUNDER_DIE: Final = 1_000_000
_MOST_BLUNDERS: Final = 0.75  # the share of its choices, with no skill at all
_ROUNDING: Final = 1e-9


@final
class Tactician(Agent):
    """With less than full `skill`, it misjudges its foes, and sometimes picks at random."""

    def __init__(
        self, name: str, weights: Weights, skill: float, is_thorough: bool = False
    ) -> None:
        super().__init__(name, 1)
        self.weights = weights
        self.is_thorough = is_thorough
        self.misjudgement = 1.0 - skill
        self.blunders = int(_MOST_BLUNDERS * (1.0 - skill) * (1.0 - skill) * _BLUNDER_DIE)

    def choose(self, decision: Decision) -> Option:
        if self.blunders > 0 and decision.roll(_BLUNDER_DIE) <= self.blunders:
            options = [option for option in decision.options() if not option.action.tags & LEAVE]
            option = options[decision.roll(len(options)) - 1]
            decision.note(option, None, "a blunder")
            return option
        battle = decision.battle
        dossier = dossier_on(battle.encounter)
        view = Appraisal(battle, decision.unit, dossier, self.weights, self.misjudgement)
        return (
            Turn(decision, view, self.is_thorough).choose()
            if decision.kind == ACTION
            else _pick(decision, view)
        )


def _pick(decision: Decision, view: Appraisal) -> Option:
    """The best by its forecast, and among equals the plainest."""
    options = decision.options()
    best = options[0]
    most = 0.0
    for option in options:
        score = view.value(option, decision.forecast(option), True)
        if decision.kind == REACTION and option.cost >= decision.unit.reaction_points > 0:
            score -= view.weights.reserve * view.a_round
        decision.note(option, score)
        if option is options[0] or score > most + _ROUNDING:
            best = option
            most = score
    return best
