"""What the tactician knows so far while it chooses an action."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import mypyc_attr

from affray.agents.evaluation.position import PositionScore, nearest
from affray.agents.evaluation.valuation import Valuation
from affray.sim.core.decisions import Decision
from affray.sim.core.options import Option
from affray.sim.core.units import Unit

WORTH_DOING: Final = 1e-5  # below this score, the unit ends its turn


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Turn:
    """The scores so far. An option's score includes the best attacks that could follow it."""

    def __init__(self, decision: Decision, view: Valuation, is_thorough: bool) -> None:
        battle = decision.battle
        unit = decision.unit
        self.decision = decision
        self.battle = battle
        self.unit = unit
        self.view = view
        self.is_thorough = is_thorough  # whether to score even the unlikely options
        self.foes = nearest(
            battle, unit, [foe for foe in battle.units if foe.side != unit.side and foe.is_active()]
        )
        self.best: Option | None = None
        self.score = WORTH_DOING
        # By action points: the most that they are worth from here, and after a move too.
        self.standing = vec[float]([0.0] * (unit.action_points + 1))
        self.moving = vec[float]([0.0] * (unit.action_points + 1))
        self.best_target: Unit | None = None  # the best foe to attack from here
        self._position: PositionScore | None = None

    def consider(self, option: Option, score: float) -> None:
        self.decision.note(option, score)
        if score > self.score:
            self.best = option
            self.score = score

    def consider_with(self, option: Option, worth: float, attacks: vec[float]) -> None:
        """Consider a move together with the attacks that follow it."""
        spent = len(self.moving) - len(attacks)
        for points in range(len(attacks)):
            self.moving[spent + points] = max(self.moving[spent + points], worth + attacks[points])
        self.consider(option, worth + attacks[len(attacks) - 1])

    def worth_of(self, points: int) -> float:
        return max(self.standing[points], self.moving[points])

    def position(self) -> PositionScore:
        if self._position is None:
            self._position = PositionScore(self.view, self.foes)
        return self._position

    def can_attack(self, striker: Unit, foe: Unit) -> bool:
        for action in self.view.profile.attacks:
            if (
                action.cost <= striker.action_points
                and action.is_available(self.battle, striker)
                and action.aim(self.battle, striker, foe) is not None
            ):
                return True
        return False

    def prospect(self, striker: Unit, foe: Unit) -> float:
        """Roughly, what a round against a foe is worth. Out of reach, nearer is better."""
        battle = self.battle
        distance = battle.board.distance(striker.position, foe.position_known_to(striker.side))
        nearness = 1.0 / float(1 + distance)
        threat = 0.0 if foe.is_hidden() else min(battle.threat(striker, foe), foe.staying_power())
        return self.view.price(foe) * (threat * (1.0 + 0.05 * nearness) + WORTH_DOING * nearness)

    def likeliest(self, foes: list[Unit]) -> list[Unit]:
        """The two foes that are most worth attacking."""
        if len(foes) < 2:
            return foes
        first = second = foes[0]
        most = next_most = -1.0
        for foe in foes:
            prospect = self.prospect(self.unit, foe)
            if prospect > most:
                first, second, most, next_most = foe, first, prospect, most
            elif prospect > next_most:
                second, next_most = foe, prospect
        return [first, second]

    def is_in_reach(self) -> bool:
        reach = self.unit.reach()
        for foe in self.foes:
            is_known = foe.is_fighting() and not foe.is_hidden()
            if is_known and self.battle.board.reaches(self.unit.position, foe.position, reach):
                return True
        return False
