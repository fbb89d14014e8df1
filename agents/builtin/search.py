"""The `search` agent: Monte Carlo search over forked battles, guided by the tactician."""

from __future__ import annotations

from math import sqrt
from typing import Final, final

from affray.agents.builtin.rollouts import prospects, roll_out
from affray.agents.evaluation.weights import Weights
from affray.agents.tactician.agent import Tactician
from affray.sim.core.decisions import ACTION, Agent, Decision, Note
from affray.sim.core.options import ANYWHERE, Option

_FUTURES: Final = 1_000_000_000
_FEWEST_RESULTS: Final = 4  # from which a standard error is believed
_HOPELESS: Final = -1.0  # standard errors
_SETTLED: Final = 0.02  # prospects this near to 0 or 1 are not worth a search
_FAR_BEHIND: Final = 0.6  # of the best score
_SMALL_SCORE: Final = 0.05
_ROUNDING: Final = 1e-9


@final
class Rival:
    """An option, and by how much it beat the tactician's choice on the same dice."""

    def __init__(self, option: Option) -> None:
        self.option = option
        self.results = 0
        self.total = 0.0
        self.squares = 0.0

    def add(self, results: list[float], par: list[float]) -> None:
        for result, usual in zip(results, par, strict=True):
            self.results += 1
            self.total += result - usual
            self.squares += (result - usual) * (result - usual)

    def lead(self) -> float:
        return self.total / max(1, self.results)

    def standard_error(self) -> float:
        if self.results < _FEWEST_RESULTS:
            return 1.0
        spread = max(0.0, self.squares - self.total * self.lead())
        return sqrt(spread / (self.results * (self.results - 1))) + _ROUNDING

    def has_hope(self) -> bool:
        makes_no_difference = self.results >= _FEWEST_RESULTS and self.squares == 0.0
        return not makes_no_difference and self.lead() > _HOPELESS * self.standard_error()


@final
class Search(Agent):
    """Races the tactician's best `candidates` for an action, in at most `rollouts` rollouts.

    The search overrules the tactician only on a lead of one standard error.
    """

    def __init__(
        self, name: str, weights: Weights, rollouts: int, candidates: int, horizon: int
    ) -> None:
        super().__init__(name, 2, True)
        self.tactician = Tactician(name, weights, 1.0)
        self.scout = Tactician(name, weights, 1.0, True)
        self.rollouts = rollouts
        self.candidates = candidates
        self.horizon = horizon

    def choose(self, decision: Decision) -> Option:
        if decision.kind != ACTION or self.rollouts == 0 or _is_settled(decision):
            return self.tactician.choose(decision)
        wanted = decision.notes
        ideas: list[Note] = []
        decision.notes = None
        usual = self.tactician.choose(decision)
        decision.notes = ideas
        self.scout.choose(decision)
        decision.notes = wanted
        rivals = [Rival(option) for option in self._shortlist(decision, ideas, usual)]
        finalists = self._race(decision, usual, rivals)
        decision.note(usual, 0.0, "the tactician's choice")
        for rival in rivals if wanted is not None else []:
            remark = f"standard error {rival.standard_error():.3f} from {rival.results} results"
            decision.note(rival.option, rival.lead(), remark)
        is_overruled = finalists and finalists[0].lead() > finalists[0].standard_error()
        if not is_overruled:
            return usual
        decision.battle.turn_plan = None
        return finalists[0].option

    def _shortlist(self, decision: Decision, ideas: list[Note], usual: Option) -> list[Option]:
        """The best scored of the options that differ in what they do."""
        ranked = sorted([(-round(note.score or 0.0, 9), place) for place, note in enumerate(ideas)])
        top = -ranked[0][0]
        chosen = [usual]
        for score, place in ranked:
            option = ideas[place].option
            has_room = len(chosen) < self.candidates
            if decision.is_secret:
                # No forecast sees that a move can make foes' declared attacks miss.
                is_dodge = option.action.tags & ANYWHERE != 0
                is_wanted = has_room or (is_dodge and len(chosen) < 2 * self.candidates)
            else:
                is_wanted = has_room and top + score <= _FAR_BEHIND * max(top, _SMALL_SCORE)
            if is_wanted and not any(_are_alike(option, other) for other in chosen):
                chosen.append(option)
        return chosen[1:]

    def _race(self, decision: Decision, usual: Option, rivals: list[Rival]) -> list[Rival]:
        """Rank rivals, best first, by successive halving with an even budget for each heat."""
        agents: list[Agent] = [self.tactician] * len(decision.battle.units)
        left = self.rollouts
        heats = len(rivals).bit_length()
        while rivals and heats > 0:
            for _ in range(max(1, left // heats // (1 + len(rivals)))):
                if not rivals or left <= len(rivals):
                    break
                future = decision.roll(_FUTURES)
                par = roll_out(decision, usual, agents, future, self.horizon)
                for rival in rivals:
                    rival.add(roll_out(decision, rival.option, agents, future, self.horizon), par)
                left -= 1 + len(rivals)
                rivals = [rival for rival in rivals if rival.has_hope()]
            heats -= 1
            rivals = sorted(rivals, key=_shortfall)[: max(1, (1 << heats) - 1)]
        return rivals


def _shortfall(rival: Rival) -> float:
    return -round(rival.lead(), 9)


def _is_settled(decision: Decision) -> bool:
    battle = decision.battle
    share = prospects(battle, decision.unit.side)
    return not battle.encounter.objectives and min(share, 1.0 - share) < _SETTLED


def _are_alike(one: Option, other: Option) -> bool:
    if one.route and other.route:
        is_same_way = one.route[-1] == other.route[-1] and one.cost == other.cost
        return is_same_way and (one.action.tags ^ other.action.tags) & ANYWHERE == 0
    is_same_option = one.action is other.action and one.detail == other.detail
    if one.point >= 0 or other.point >= 0:
        return is_same_option and one.point == other.point
    return is_same_option and one.target == other.target and one.amount == other.amount
