"""Making a draft even, by short trials and small changes to its teams."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from affray.generation.draft import Draft
from affray.generation.fields import BLUE, RED
from affray.generation.teams import changes
from affray.runner.lineup import assign_agents
from affray.scenarios.loading import Scenario
from affray.sim.core.battle import Battle
from affray.sim.core.units import NOBODY
from affray.sim.spec.errors import InputError

_EVEN = 0.17  # how far from a half red's share of a whole trial may be
# A trial stops after so many battles if red's share is further than this from a half.
_STAGES = ((4, 0.49), (8, 0.3), (12, 0.26), (18, _EVEN))
_TRIALS = 4
_MOST_CHANGES = 3  # between trials
_NEAR_ENOUGH = 0.03  # in rating


class Trial(NamedTuple):
    draft: Draft
    battles: int
    share: float  # that red won
    margin: float  # red's mean lead in health at the end, from -1 to 1

    def unevenness(self) -> float:
        """A short trial proves less, so it counts as a little worse."""
        return abs(self.share - 0.5) + 0.1 / self.battles

    def is_even(self) -> bool:
        return self.battles == _STAGES[-1][0] and abs(self.share - 0.5) <= _EVEN


def even_out(draft: Draft, loaded: Scenario, rng: Random) -> Trial:
    """The most even of a few versions of a draft."""
    trials = [_try_out(draft, loaded, rng.randrange(2**31))]
    while len(trials) < _TRIALS and not trials[-1].is_even():
        tried = [each.draft.teams for each in trials]
        draft = towards(trials[-1].draft, _lead_wanted(trials), rng, tried)
        if draft.teams in tried:
            break
        try:
            loaded = draft.load()
        except InputError:  # the changed team does not fit, or brings a warning
            break
        trials.append(_try_out(draft, loaded, rng.randrange(2**31)))
    return trials[-1] if trials[-1].is_even() else min(trials, key=Trial.unevenness)


def _lead_wanted(trials: list[Trial]) -> float:
    """The lead in rating at which red should win half: as the latest trials suggest."""
    guesses = [each.draft.lead() - 0.35 * (each.share - 0.5) - 0.4 * each.margin for each in trials]
    are_all_one_way = len({each.share > 0.5 for each in trials}) == 1
    return guesses[-1] if are_all_one_way else fmean(guesses[-2:])


def towards(draft: Draft, lead: float, rng: Random, tried: Sequence[object] = ()) -> Draft:
    """The draft after a few changes that bring red's lead in rating near to the one given."""
    for _ in range(_MOST_CHANGES):
        miss = abs(draft.lead() - lead)
        is_new = draft.teams not in tried
        drafts = [
            draft.with_team(side, team)
            for side in (RED, BLUE)
            for team in changes(draft.teams[side], draft.survey)
        ]
        misses = [(abs(each.lead() - lead), each) for each in drafts if each.teams not in tried]
        least = min((each for each, _ in misses), default=None)
        if least is None or (is_new and (miss < _NEAR_ENOUGH or least >= miss)):
            break
        draft = rng.choice([each for by, each in misses if by <= least + _NEAR_ENOUGH / 2])
    return draft


def _try_out(draft: Draft, loaded: Scenario, seed: int) -> Trial:
    batch = assign_agents(loaded, {}).day(seed)[0]
    wins: list[float] = []
    margins: list[float] = []
    for battles, furthest in _STAGES:
        for number in range(len(wins), battles):
            battle = batch.begin(number, False)
            battle.run()
            margins.append(_health(battle, RED) - _health(battle, BLUE))
            # A draw goes to whoever is ahead, so that stalling is neither sought nor shunned.
            is_drawn = battle.winner == NOBODY
            ahead = 0.5 if margins[-1] == 0 else float(margins[-1] > 0)
            wins.append(ahead if is_drawn else float(battle.winner == RED))
        if abs(fmean(wins) - 0.5) > furthest:
            break
    # Health says little of a fight that is won in another way.
    margin = fmean(wins) - 0.5 if draft.objectives else fmean(margins)
    return Trial(draft, len(wins), fmean(wins), margin)


def _health(battle: Battle, side: int) -> float:
    slots = battle.encounter.slots
    own = [battle.units[at] for at, s in enumerate(slots) if (s.side, s.summoner) == (side, NOBODY)]
    return fmean(unit.health() if unit.is_fighting() else 0.0 for unit in own)
