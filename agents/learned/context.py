"""What a unit's player can work out about the fight, from which its features are read."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.agents.evaluation.attacks import NO_ATTACKS, Strike, attack_sequence
from affray.agents.evaluation.valuation import Valuation
from affray.agents.evaluation.weights import Weights
from affray.agents.learned.exposure import Exposure
from affray.sim.board.cells import AREAS, UNREACHABLE
from affray.sim.core.agenda import FIRST_OF_RULES
from affray.sim.core.decisions import ACTION, Decision
from affray.sim.core.units import Unit
from affray.sim.forecast.nearest import nearest_units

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
        "daring": 0.0,
        "healing": 0.65,
        "chokepoints": 0.0,
        "room": 0.0,
        "screening": 0.0,
    }
)
_STRIDES_A_UNIT: Final = 2.0
_CELLS_A_STRIDE: Final = 6
_SLIGHT: Final = 1e-5


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class FeatureContext:
    """The context of a decision's features. Worth is in rounds of the unit's basic attacks."""

    def __init__(self, decision: Decision) -> None:
        battle = decision.battle
        unit = decision.unit
        self.decision = decision
        self.battle = battle
        self.unit = unit
        self.view = Valuation(decision, _PRICES, 0.0)
        foes = [foe for foe in battle.units if foe.side != unit.side and foe.is_active()]
        self.foes = nearest_units(battle, unit, foes)
        self.position = Exposure(
            self.view, self.foes, nearest_units(battle, unit, decision.allies())
        )
        self.standing = NO_ATTACKS  # the best attacks from where it stands
        self.strikes: list[Strike] = []  # every first attack that was forecast to find those
        if decision.kind == ACTION:
            self._find_attacks()
        self.prospect = self.position.prospect_of(self.unit)
        self.scale = 1.0 / self.view.a_round
        self.stride = 1 if battle.board.kind == AREAS else _CELLS_A_STRIDE
        self.pace = 1.0 / (_STRIDES_A_UNIT * self.stride)
        self.due = [False] * len(battle.units)  # by unit: its turn in this round is still to come
        for entry in battle.agenda.entries:
            if entry.round == battle.round and entry.kind >= FIRST_OF_RULES and entry.unit >= 0:
                self.due[entry.unit] = True

    def _find_attacks(self) -> None:
        unit, profile = self.unit, self.view.profile
        points = unit.action_points
        foes = self.foes if points >= profile.cheapest_attack else []
        if points > 1 and not profile.are_attacks_repeatable:
            foes = self.in_range(unit)[:2]
        for foe in foes:
            attacks = attack_sequence(self.view, unit, foe, True)
            for strike in attacks.strikes:
                self.strikes.append(strike)
            if attacks.worth(points) > self.standing.worth(points):
                self.standing = attacks

    def in_range(self, striker: Unit) -> list[Unit]:
        """The foes that a unit could attack, the one most worth a round first."""
        battle = self.battle
        ranked: list[tuple[float, int]] = []
        for place, foe in enumerate(self.foes):
            if any(
                action.cost <= striker.action_points
                and action.is_available(battle, striker)
                and action.aim(battle, striker, foe) is not None
                for action in self.view.profile.attacks
            ):
                nearness = 1.0 / float(1 + self.distance(striker.position, foe))
                threat = min(battle.threat(striker, foe), foe.staying_power())
                worth = threat * (1.0 + 0.05 * nearness) + _SLIGHT * nearness
                ranked.append((-self.view.price(foe) * worth, place))
        if len(ranked) > 1:
            ranked.sort()
        return [self.foes[place] for _, place in ranked]

    def distance(self, cell: int, other: Unit) -> int:
        return self.battle.board.distance(cell, other.position_known_to(self.unit.side))

    def nearest(self, cell: int, units: list[Unit]) -> Unit | None:
        """The nearest of these units that is fighting."""
        found: Unit | None = None
        least = UNREACHABLE
        for other in units:
            distance = self.distance(cell, other) if other.is_fighting() else UNREACHABLE
            if distance < least:
                found = other
                least = distance
        return found

    def gap(self, cell: int, units: list[Unit]) -> float:
        least = UNREACHABLE
        for other in units:
            if other.is_fighting():
                least = min(least, self.distance(cell, other))
        return 0.0 if least == UNREACHABLE else self.pace * float(least)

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
        for objective in self.battle.encounter.objectives:
            if objective.draws(self.unit):
                least = min(least, objective.distance(self.battle, cell))
        return 0.0 if least == UNREACHABLE else self.pace * float(least)

    def attacks_with(self, points: int) -> float:
        """What so many action points of attacks are worth, from where the unit stands."""
        is_possible = 0 <= points <= self.unit.action_points
        return self.scale * self.standing.worth(points) if is_possible else 0.0
