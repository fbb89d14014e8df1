"""What a unit's player can work out about the fight, from which its features are read."""

from __future__ import annotations

from typing import Final, final

from affray.agents.evaluation.attacks import score_attacks
from affray.agents.evaluation.routes import stride
from affray.agents.evaluation.turn import Turn
from affray.agents.evaluation.valuation import Valuation
from affray.agents.evaluation.weights import Weights
from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.agenda import FIRST_OF_RULES
from affray.sim.core.decisions import ACTION, Decision
from affray.sim.core.units import Unit

# Not the tactician's own, so that tuning it cannot change what a policy sees.
_PRICES: Final = Weights(
    {
        "focus": 1.4,
        "finish": 0.3,
        "economy": 1.5,
        "set_ups": 0.0,
        "guard": 0.65,
        "caution": 0.0,
        "spread": 0.25,
        "foresight": 0.0,
        "eagerness": 0.0,
        "patience": 0.0,
        "reserve": 0.0,
        "thrift": 0.0,
        "objective": 0.0,
        "loyalty": 0.0,
        "cohesion": 0.0,
        "withdraw_below": 0.0,
        "leave_below": 0.0,
    }
)
_STRIDES_A_UNIT: Final = 2.0


@final
class FeatureContext:
    """The context of a decision's features. Worth is in rounds of the unit's basic attacks."""

    def __init__(self, decision: Decision) -> None:
        battle = decision.battle
        # Scoring attacks leaves notes and offers, which are not this decision's business.
        private = Decision(battle, decision.unit, decision.kind)
        private.coming = decision.coming
        self.decision = decision
        self.battle = battle
        self.unit = decision.unit
        self.view = Valuation(private, _PRICES, 0.0)
        self.turn = Turn(private, self.view, False)
        if decision.kind == ACTION:
            score_attacks(self.turn)
        self.position = self.turn.position()
        self.prospect = self.position.prospect_of(self.unit)
        self.scale = 1.0 / self.view.a_round
        self.pace = 1.0 / (_STRIDES_A_UNIT * stride(battle))
        self.due = [False] * len(battle.units)  # by unit: its turn in this round is still to come
        for entry in battle.agenda.entries:
            if entry.round == battle.round and entry.kind >= FIRST_OF_RULES and entry.unit >= 0:
                self.due[entry.unit] = True

    def distance(self, cell: int, other: Unit) -> int:
        return self.battle.board.distance(cell, other.position_known_to(self.unit.side))

    def nearest(self, cell: int, units: list[Unit]) -> Unit | None:
        """The nearest of these units that is fighting."""
        found: Unit | None = None
        least = UNREACHABLE
        for other in units:
            if other.is_fighting() and self.distance(cell, other) < least:
                found = other
                least = self.distance(cell, other)
        return found

    def gap(self, cell: int, units: list[Unit]) -> float:
        other = self.nearest(cell, units)
        return 0.0 if other is None else self.pace * float(self.distance(cell, other))

    def adjacent(self, cell: int, units: list[Unit]) -> float:
        """How many of these units are fighting next to a cell, divided by four."""
        count = 0.0
        for other in units:
            if (
                other.is_fighting()
                and self.distance(cell, other) <= self.battle.rules.mechanics.adjacent
            ):
                count += 0.25
        return count

    def to_objective(self, cell: int) -> float:
        """The scaled distance to the nearest objective that draws the unit, or 0."""
        least = UNREACHABLE
        for goal in self.position.goals:
            least = min(least, goal.objective.distance(self.battle, cell))
        return 0.0 if least == UNREACHABLE else self.pace * float(least)

    def attacks_with(self, points: int) -> float:
        """What so many action points of attacks are worth, from where the unit stands."""
        standing = self.turn.standing
        return self.scale * standing[points] if 0 <= points < len(standing) else 0.0
