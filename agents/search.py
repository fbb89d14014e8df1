"""The `search` agent: Monte Carlo search over forked battles, guided by the tactician."""

from __future__ import annotations

from math import sqrt
from typing import Final, final

from affray.agents.tactician.agent import Tactician
from affray.agents.tactician.dossier import dossier_on
from affray.agents.tactician.weights import Weights
from affray.sim.battle import Battle
from affray.sim.decisions import ACTION, Agent, Decision, Note
from affray.sim.endings import ONGOING
from affray.sim.forks import fork
from affray.sim.options import Option
from affray.sim.units import NOBODY

_FUTURES: Final = 1_000_000_000
_FIRST_LOOK: Final = 4  # futures, before any candidate is dropped
_ROUNDING: Final = 1e-9


@final
class Candidate:
    """An option, and by how much it beat the tactician's choice in each future."""

    def __init__(self, option: Option) -> None:
        self.option = option
        self.rollouts = 0
        self.total = 0.0
        self.squares = 0.0

    def add(self, lead: float) -> None:
        self.rollouts += 1
        self.total += lead
        self.squares += lead * lead

    def lead(self) -> float:
        return self.total / self.rollouts

    def standard_error(self) -> float:
        spread = max(0.0, self.squares - self.total * self.lead())
        return sqrt(spread / (self.rollouts * max(1, self.rollouts - 1))) + _ROUNDING


@final
class Search(Agent):
    """Rolls out the tactician's best few options on the same dice, at most `rollouts` times in all.

    It overrules the tactician only on a lead of one standard error. A rollout stops `horizon`
    rounds on, and is then judged by the strength that each side has left.
    """

    def __init__(
        self, name: str, weights: Weights, rollouts: int, candidates: int, horizon: int
    ) -> None:
        super().__init__(name, 1, True)
        self.tactician = Tactician(name, weights, 1.0)
        self.scout = Tactician(name, weights, 1.0, True)
        self.rollouts = rollouts
        self.candidates = candidates
        self.horizon = horizon
        self.margin = 1.0
        self.drop = 0.5
        self.gap = 100.0
        self.kinds = 0

    def choose(self, decision: Decision) -> Option:
        wanted = decision.notes
        notes: list[Note] = []
        decision.notes = notes
        usual = self.scout.choose(decision)
        decision.notes = wanted
        if decision.kind != ACTION and self.kinds == 0:
            return usual
        rivals = [
            Candidate(option) for option in _rivals(notes, usual, self.candidates - 1, self.gap)
        ]
        best = self._best_of(decision, usual, rivals) if rivals else None
        decision.note(usual, 0.0, "the tactician's choice")
        for rival in rivals if wanted is not None else []:
            if rival.rollouts > 0:
                remark = f"standard error {rival.standard_error():.3f}, {rival.rollouts} rollouts"
                decision.note(rival.option, rival.lead(), remark)
        return usual if best is None else best.option

    def _best_of(
        self, decision: Decision, usual: Option, rivals: list[Candidate]
    ) -> Candidate | None:
        """The one that clearly beats the usual choice. Those that fall behind are dropped early."""
        agents: list[Agent] = [self.tactician] * len(decision.battle.units)
        left = self.rollouts
        while rivals and left > len(rivals):
            future = decision.roll(_FUTURES)
            par = self._roll_out(decision, usual, agents, future)
            for rival in rivals:
                rival.add(self._roll_out(decision, rival.option, agents, future) - par)
            left -= 1 + len(rivals)
            if rivals[0].rollouts >= _FIRST_LOOK:
                rivals = [
                    rival
                    for rival in rivals
                    if rival.lead() > -self.drop * rival.standard_error() and rival.squares > 0.0
                ]
        best: Candidate | None = None
        most = 0.0
        for rival in rivals:
            if (
                rival.rollouts >= _FIRST_LOOK
                and rival.lead() - self.margin * rival.standard_error() > most
            ):
                best = rival
                most = rival.lead() - self.margin * rival.standard_error()
        return best

    def _roll_out(
        self, decision: Decision, option: Option, agents: list[Agent], future: int
    ) -> float:
        parent = decision.battle
        battle = fork(decision, option, agents, future)
        # Strength says nothing of who will achieve an objective.
        last = parent.round + self.horizon
        if parent.encounter.objectives:
            battle.run()
        while battle.end == ONGOING:
            due = battle.agenda.entries[-1]
            if due.round > last or (due.round == last and due.tick >= parent.tick):
                break
            battle.advance()
        return _prospects(battle, decision.unit.side)


def _rivals(notes: list[Note], usual: Option, count: int, gap: float) -> list[Option]:
    """The best scored of the other options that differ in what they do."""
    ranked = [(-round(note.score or 0.0, 9), place) for place, note in enumerate(notes)]
    chosen = [usual]
    top = max([note.score or 0.0 for note in notes] or [0.0])
    for score, place in sorted(ranked):
        option = notes[place].option
        if top + score > gap * max(top, 0.05):
            break
        if len(chosen) <= count and not any(_are_alike(option, other) for other in chosen):
            chosen.append(option)
    return chosen[1:]


def _are_alike(one: Option, other: Option) -> bool:
    if one.route and other.route:
        return one.route[-1] == other.route[-1] and one.cost == other.cost
    is_same_deed = one.action is other.action and one.detail == other.detail
    return is_same_deed and one.target == other.target and one.amount == other.amount


def _prospects(battle: Battle, side: int) -> float:
    """From 0 for a loss to 1 for a win: the side's share of all the strength that is left."""
    if battle.end != ONGOING:
        return 0.5 if battle.winner == NOBODY else 1.0 if battle.winner == side else 0.0
    profiles = dossier_on(battle.encounter).profiles
    own_offence = own_toughness = foe_offence = foe_toughness = _ROUNDING
    for unit in battle.units:
        profile = profiles[unit.index]
        is_awaited = battle.encounter.slots[unit.index].arrives > battle.round
        if not (unit.is_fighting() or is_awaited):
            continue
        power = 1.0 if is_awaited else unit.staying_power()
        if unit.side == side:
            own_offence += profile.offence * (1.0 + power)
            own_toughness += profile.toughness * power
        else:
            foe_offence += profile.offence * (1.0 + power)
            foe_toughness += profile.toughness * power
    own = own_offence * own_toughness
    return own / (own + foe_offence * foe_toughness)
