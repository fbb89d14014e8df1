"""The `tactician` agent."""

from __future__ import annotations

from typing import Final, final

from affray.agents.evaluation.attacks import await_a_foe, score_attacks, score_last_resorts
from affray.agents.evaluation.turn import Turn
from affray.agents.evaluation.valuation import Valuation
from affray.agents.evaluation.weights import Weights
from affray.agents.tactician.moves import score_approaches, score_moves
from affray.agents.tactician.set_ups import score_set_ups
from affray.sim.core.decisions import ACTION, REACTION, Agent, Decision
from affray.sim.core.options import LEAVE, PASS, Option

_BLUNDER_DIE: Final = 1_000_000
_MOST_BLUNDERS: Final = 0.75  # the share of its choices, with no skill at all
_ROUNDING: Final = 1e-9


@final
class Tactician(Agent):
    """Takes the best-scoring option. Below full `skill` it misjudges foes, and may blunder."""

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
        view = Valuation(decision, self.weights, self.misjudgement)
        if decision.kind == ACTION:
            return _act(Turn(decision, view, self.is_thorough))
        return _pick(decision, view)


def _act(turn: Turn) -> Option:
    score_attacks(turn)
    score_approaches(turn)
    score_moves(turn)
    has_attacks = turn.worth_of(turn.unit.action_points) > 0.0
    if not has_attacks:
        score_last_resorts(turn)
    score_set_ups(turn, has_attacks or turn.is_in_reach())
    if turn.best is None and turn.decision.is_secret:
        turn.best = await_a_foe(turn)
    if turn.best is not None and turn.decision.notes is None:
        return turn.best
    end = turn.decision.find(PASS)
    assert end is not None
    turn.decision.note(end, 0.0)
    return turn.best or end


def _pick(decision: Decision, view: Valuation) -> Option:
    """The option with the best forecast, and among equals the first, which is the default."""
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
