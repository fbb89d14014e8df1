"""The `tactician` agent."""

from __future__ import annotations

from typing import Final, final

from affray.agents.evaluation.encounter_profile import profile_of
from affray.agents.evaluation.valuation import Valuation
from affray.agents.evaluation.weights import Weights
from affray.agents.tactician.approaches import score_approaches
from affray.agents.tactician.attacks import (
    await_a_foe,
    go_on_attacking,
    score_attacks,
    score_last_resorts,
)
from affray.agents.tactician.help import score_walks_to_help
from affray.agents.tactician.moves import is_locked_in_melee, score_moves
from affray.agents.tactician.responses import are_all_alike, respond
from affray.agents.tactician.set_ups import score_set_ups
from affray.agents.tactician.turn import Turn
from affray.sim.core.decisions import ACTION, DETAIL, Agent, Decision
from affray.sim.core.options import LEAVE, PASS, Option
from affray.sim.forecast.caching_rules import caches_of

VERSION: Final = 2
_BLUNDER_DIE: Final = 1_000_000
_MOST_BLUNDERS: Final = 0.75  # the share of its choices, with no skill at all


@final
class Tactician(Agent):
    """Takes the best-scoring option. Below full `skill` it misjudges foes, and may blunder.

    One that `is_thorough` scores even the unlikely options, and neither makes nor follows a plan.
    """

    def __init__(
        self, name: str, weights: Weights, skill: float, is_thorough: bool = False
    ) -> None:
        super().__init__(name, VERSION)
        self.weights = weights
        self.is_thorough = is_thorough
        self.misjudgement = 1.0 - skill
        self.blunders = int(_MOST_BLUNDERS * (1.0 - skill) * (1.0 - skill) * _BLUNDER_DIE)

    def choose(self, decision: Decision) -> Option:
        battle = decision.battle
        if self.blunders > 0 and decision.roll(_BLUNDER_DIE) <= self.blunders:
            options = [option for option in decision.options() if not option.action.tags & LEAVE]
            option = options[decision.roll(len(options)) - 1]
            decision.note(option, None, "a blunder")
            battle.turn_plan = None
            return option
        if decision.kind == DETAIL and decision.notes is None and are_all_alike(decision):
            return decision.options()[0]
        profile_of(battle.encounter)
        threats = caches_of(battle).threats
        threats.freeze(battle, decision.unit)
        try:
            if decision.kind == ACTION:
                return self._act(decision)
            return respond(decision, Valuation(decision, self.weights, self.misjudgement))
        finally:
            threats.thaw()

    def _act(self, decision: Decision) -> Option:
        turn = self._turn_for(decision)
        _score_options(turn)
        best = turn.best
        if best is None and decision.is_secret:
            best = await_a_foe(turn)
        if best is None or decision.notes is not None:
            end = decision.find(PASS)
            assert end is not None
            decision.note(end, 0.0)
            if best is None:
                return end
        decision.offer(best)
        turn.commit(best)
        return best

    def _turn_for(self, decision: Decision) -> Turn:
        earlier = None if self.is_thorough else decision.battle.turn_plan
        if isinstance(earlier, Turn) and earlier.goes_on_with(decision):
            return earlier
        view = Valuation(decision, self.weights, self.misjudgement)
        turn = Turn(decision, view, self.is_thorough)
        if not self.is_thorough:
            decision.battle.turn_plan = turn
        return turn


def _score_options(turn: Turn) -> None:
    trip, attacks, last = turn.trip, turn.attacks, turn.last
    leg = None if trip is None or last is None else trip.next_leg(turn.decision, last)
    if leg is not None and turn.consider(leg, turn.view.a_round):
        turn.trip, turn.attacks = trip, attacks
        return
    if go_on_attacking(turn, attacks):
        # What lost to the turn's first attack would lose to the next.
        if not turn.has_attacked():
            score_set_ups(turn)
        return
    score_attacks(turn)
    if not turn.is_placed:
        if not is_locked_in_melee(turn):
            score_approaches(turn)
        score_moves(turn)
        if turn.view.profile.help:
            score_walks_to_help(turn)
    if turn.worth_of(turn.unit.action_points) <= 0.0:
        score_last_resorts(turn)
    score_set_ups(turn)
