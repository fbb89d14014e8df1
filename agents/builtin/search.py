"""The `search` agent: Monte Carlo search over forked battles, with a policy as its guide or not."""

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
_TACTICIANS: Final = "the tactician's choice"
_POLICYS: Final = "the policy's choice"
_BOTH: Final = "the policy's choice, and the tactician's"


@final
class Rival:
    """An option, and by how much it beat the usual choice on the same dice."""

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
    """Races the best `candidates` for an action, in at most `rollouts` rollouts.

    The usual choice and its rivals come from the `guide`, a policy, or else from the tactician. The
    search overrules the usual choice only on a lead of one standard error. The tactician always
    plays the rollouts, since a policy takes several times as long.
    """

    def __init__(
        self,
        name: str,
        weights: Weights,
        rollouts: int,
        candidates: int,
        horizon: int,
        guide: Agent | None = None,
    ) -> None:
        super().__init__(name, 2, True)
        self.tactician = Tactician(name, weights, 1.0)
        self.scout = Tactician(name, weights, 1.0, True)
        self.rollouts = rollouts
        self.candidates = candidates
        self.horizon = horizon
        self.guide = guide

    def choose(self, decision: Decision) -> Option:
        guide = self.guide
        if decision.kind != ACTION or self.rollouts == 0 or _is_settled(decision):
            return self.tactician.choose(decision) if guide is None else _follow(guide, decision)
        if guide is not None:
            return self._choose_guided(guide, decision)
        wanted = decision.notes
        ideas: list[Note] = []
        decision.notes = None
        usual = self.tactician.choose(decision)
        decision.notes = ideas
        self.scout.choose(decision)
        decision.notes = wanted
        decision.note(usual, 0.0, _TACTICIANS)
        return self._best(decision, self._shortlist(decision, ideas, [usual]), None)

    def _choose_guided(self, guide: Agent, decision: Decision) -> Option:
        battle = decision.battle
        wanted = decision.notes
        ideas: list[Note] = []
        decision.notes = ideas
        usual = guide.choose(decision)
        decision.notes = wanted
        if not ideas:  # it had no choice
            return usual
        # The guide may keep a plan for the turn, which the tactician must not follow or replace.
        plan = battle.turn_plan
        battle.turn_plan = None
        decision.notes = None
        second = self.tactician.choose(decision)
        decision.notes = wanted
        battle.turn_plan = plan
        do_agree = _are_alike(usual, second)
        decision.note(usual, 0.0, _BOTH if do_agree else _POLICYS)
        seeded = [usual] if do_agree else [usual, second]
        return self._best(decision, self._shortlist(decision, ideas, seeded), second)

    def _best(self, decision: Decision, options: list[Option], second: Option | None) -> Option:
        """The first option, unless another clearly beats it. `second` is the tactician's."""
        usual = options[0]
        rivals = [Rival(option) for option in options[1:]]
        finalists = self._race(decision, usual, rivals)
        for rival in rivals if decision.notes is not None else []:
            whose = f"{_TACTICIANS}, " if rival.option is second else ""
            remark = f"standard error {rival.standard_error():.3f} from {rival.results} results"
            decision.note(rival.option, rival.lead(), whose + remark)
        is_overruled = finalists and finalists[0].lead() > finalists[0].standard_error()
        if not is_overruled:
            return usual
        decision.battle.turn_plan = None
        return finalists[0].option

    def _shortlist(
        self, decision: Decision, ideas: list[Note], chosen: list[Option]
    ) -> list[Option]:
        """Add to `chosen` the best scored of the options that differ in what they do."""
        ranked = sorted([(-round(note.score or 0.0, 9), place) for place, note in enumerate(ideas)])
        top = -ranked[0][0]
        margin = _FAR_BEHIND * max(top, _SMALL_SCORE)
        for score, place in ranked:
            option = ideas[place].option
            has_room = len(chosen) < self.candidates
            if decision.is_secret:
                # No forecast sees that a move can make foes' declared attacks miss.
                is_dodge = option.action.tags & ANYWHERE != 0
                is_wanted = has_room or (is_dodge and len(chosen) < 2 * self.candidates)
            else:
                # A policy's logits grow apart as it trains, so only their order counts.
                is_wanted = has_room and (self.guide is not None or top + score <= margin)
            if is_wanted and not any(_are_alike(option, other) for other in chosen):
                chosen.append(option)
        return chosen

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


def _follow(guide: Agent, decision: Decision) -> Option:
    """Leave a decision to the guide, and say so in its note."""
    option = guide.choose(decision)
    for note in decision.notes or []:
        if note.option is option:
            note.remark = _POLICYS
    return option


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
