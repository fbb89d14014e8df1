"""What standing in a place is worth until the unit's next turn."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.agents.evaluation.goals import goals_of
from affray.agents.evaluation.routes import stride
from affray.agents.evaluation.valuation import Valuation
from affray.sim.board.bodies import HIGH
from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit
from affray.sim.kit.nearest import Nearest

MOST_HEEDED: Final = 8  # of the nearest foes, and of the nearest allies
_PANIC: Final = 4.0  # how much more cautious one who wants to withdraw is
_LAST_STEP: Final = 1.0  # arriving is worth so many steps more
_SLIGHT: Final = 1e-9


def nearest(battle: Battle, unit: Unit, others: list[Unit]) -> list[Unit]:
    if len(others) <= MOST_HEEDED:
        return others
    ranking = Nearest(MOST_HEEDED)
    for other in others:
        distance = battle.board.distance(unit.position, other.position_known_to(unit.side))
        if ranking.has_room_at(distance):
            ranking.offer(other.index, distance, battle.agent_rng.rank(other.index))
    return [battle.units[index] for index in ranking.chosen()]


@final
@mypyc_attr(acyclic=True)
class Danger:
    """A foe, and the most that it can gain by attacking someone else."""

    def __init__(self, foe: Unit, price: float) -> None:
        self.foe = foe
        self.power = foe.staying_power()
        self.price = price
        self.elsewhere = 0.0
        self.allies_tried = 0


@final
@mypyc_attr(acyclic=True)
class PositionScore:
    def __init__(self, view: Valuation, foes: list[Unit]) -> None:
        battle = view.battle
        unit = view.unit
        weights = view.weights
        self.view = view
        self.allies = nearest(battle, unit, view.decision.allies())
        self.dangers = [
            Danger(foe, view.price(foe))
            for foe in foes
            if foe.is_fighting() and not foe.is_hidden()
        ]
        # Someone must give way in a stand-off, and long before the round limit.
        lateness = float(battle.round) / float(battle.encounter.max_rounds)
        nerve = min(1.0, max(view.impatience(), 3.0 * lateness - 0.5))
        self.caution = weights.caution * (1.0 - nerve)
        self.eagerness = (weights.eagerness + nerve) * view.a_round / stride(battle)
        if nerve < 1.0 and view.wants_to_withdraw():
            self.caution *= _PANIC
            self.eagerness = 0.0
        self.goals = goals_of(battle, unit)
        self.aloft = self._worth_of_height(unit) * (1.0 - nerve) if battle.board.has_layers else 0.0
        self.exposure = self.exposure_of(unit)
        self.here = self._worth(unit, self.exposure)

    def _worth_of_height(self, unit: Unit) -> float:
        """For a flier that can shoot from high: a round of the harm that height keeps from it.

        Exposure looks only one round ahead, and this safety lasts the whole fight.
        """
        board = self.view.battle.board
        if board.body_at(unit.position).fly == 0:
            return 0.0
        above = board.at_altitude(unit.position, HIGH)
        harm = 0.0
        for danger in self.dangers:
            foe = danger.foe
            is_in_range = not board.is_above_reach(foe.position, above, unit.reach())
            if is_in_range and board.is_above_reach(foe.position, above, foe.reach()):
                harm += self.view.encounter_profile.of(foe).potency
        return self.view.own_price * min(unit.staying_power(), harm)

    def gain(self, preview: Unit, headway: int) -> float:
        """The gain over staying put, for a preview that is `headway` steps nearer to a fight."""
        return (
            self._worth(preview, self.exposure_of(preview)) - self.here + self.eagerness * headway
        )

    def exposure_of(self, unit: Unit) -> float:
        """The harm that a unit draws. Foes pick their best target, so not all threat counts."""
        view = self.view
        exposure = 0.0
        power = unit.staying_power()
        for danger in self.dangers:
            own = view.own_price * min(power, view.battle.threat(danger.foe, unit))
            shared = self._gained_elsewhere(danger, own)
            exposure += own - shared + view.weights.spread * shared
        most = view.own_price * power + _SLIGHT
        return exposure * most / (exposure + most)

    def _gained_elsewhere(self, danger: Danger, most: float) -> float:
        while danger.elsewhere < most and danger.allies_tried < len(self.allies):
            ally = self.allies[danger.allies_tried]
            danger.allies_tried += 1
            threat = min(ally.staying_power(), self.view.battle.threat(danger.foe, ally))
            if threat > 0.0:
                danger.elsewhere = max(danger.elsewhere, self.view.price(ally) * threat)
        return min(most, danger.elsewhere)

    def prospect_of(self, unit: Unit) -> float:
        """What a unit's next round of attacks would be worth, from where it stands."""
        prospect = 0.0
        for danger in self.dangers:
            threat = self.view.battle.threat(unit, danger.foe)
            prospect = max(prospect, danger.price * min(danger.power, threat))
        return prospect

    def _worth(self, unit: Unit, exposure: float) -> float:
        view = self.view
        battle = view.battle
        weights = view.weights
        worth = weights.foresight * self.prospect_of(unit) - self.caution * exposure
        worth -= weights.guard * view.own_price * battle.rules.attrition(battle, unit)
        if self.aloft > 0.0 and battle.board.altitude(unit.position) == HIGH:
            worth += self.aloft
        if weights.cohesion > 0.0 and self.allies:
            gap = UNREACHABLE
            for ally in self.allies:
                gap = min(gap, battle.board.distance(unit.position, ally.position))
            worth -= weights.cohesion * view.a_round * gap / stride(battle)
        for goal in self.goals:
            steps = goal.objective.distance(battle, unit.position)
            if 0 < steps < UNREACHABLE:
                way = (steps + _LAST_STEP) / stride(battle)
                worth -= weights.objective * view.a_round * goal.urgency * way
        return worth
