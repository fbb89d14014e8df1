"""Choosing among more attacks than there is time to forecast, as a spellcaster must.

The probes give each attack an estimate. The attacks are forecast in that order, until one is
worth more than the next estimate.
"""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec

from affray.agents.evaluation.attacks import NO_ATTACKS, Sequence, Strike, worth_in_passing
from affray.agents.evaluation.profile import ProbedAttack
from affray.agents.evaluation.valuation import Valuation
from affray.sim.abilities.actions import AbilityAction
from affray.sim.abilities.concentration import score_stopping
from affray.sim.abilities.placements import Placement
from affray.sim.abilities.pointed import PointedAction
from affray.sim.core.options import Action, Forecast, Option, full_forecast
from affray.sim.core.units import NOBODY, Unit

_UNKNOWN: Final = 4.0  # times a foe's price: the estimate of an attack that no probe rates
_HOPE: Final = 1.15  # what an attack may turn out to be worth, times its estimate
_A_LETDOWN: Final = 0.5  # of its estimate, after which an attack is tried on another foe
_ON_ANOTHER: Final = 0.1  # of the worth of hindering a foe that the unit will not attack
_MOST_TRIED: Final = 3  # foes, for one attack


@final
class _Candidate:
    def __init__(self, attack: ProbedAttack, units: int) -> None:
        self.action = attack.action
        self.estimates = vec[float]([0.0] * units)  # by foe, and 0 once it has been tried
        self.hope = 0.0
        self.tries = 0
        self.best: Strike | None = None
        self.hinders_only = False


@final
class Shortlist:
    """The attacks that a unit or its preview could make, the most promising first."""

    def __init__(self, view: Valuation, striker: Unit, foes: list[Unit]) -> None:
        self.view = view
        self.striker = striker
        self.foes = [foe for foe in foes if not foe.is_hidden() and striker.may_target(foe)]
        self.candidates: list[_Candidate] = []
        self._stopping = -1.0
        for attack in view.profile.probed:
            action = attack.action
            if action.cost <= striker.action_points and action.is_available(view.battle, striker):
                self._add(attack)

    def _add(self, attack: ProbedAttack) -> None:
        view, action = self.view, attack.action
        candidate = _Candidate(attack, len(view.battle.units))
        most = total = 0.0
        for foe in self.foes:
            number = view.encounter_profile.of(foe).number
            probe = attack.probes[number] if number < len(attack.probes) else None
            estimate = _UNKNOWN * view.price(foe) if probe is None else view.estimate(probe, foe)
            candidate.estimates[foe.index] = estimate
            most, total = max(most, estimate), total + estimate
        if isinstance(action, AbilityAction):
            ability = action.ability
            if ability.shape is not None:
                most = total
            elif ability.is_distinct:
                most *= min(ability.repeats, len(self.foes))
        candidate.hope = self._hope(action, most)
        place = len(self.candidates)
        while place > 0 and self.candidates[place - 1].hope < candidate.hope:
            place -= 1
        self.candidates.insert(place, candidate)

    def _hope(self, action: Action[Any], estimate: float) -> float:
        hope = _HOPE * estimate
        if isinstance(action, AbilityAction) and action.ability.concentration is not None:
            hope -= self._cost_of_stopping(action)
        return self.view.after_thrift(action, hope) if action.is_scarce else hope

    def _cost_of_stopping(self, action: AbilityAction) -> float:
        if self._stopping < 0.0:
            loss = Forecast()
            score_stopping(self.view.battle, self.striker, loss)
            self._stopping = max(0.0, -self.view.value_before_thrift(Option(action, 0), loss, True))
        return self._stopping

    def hope_for(self, action: Action[Any]) -> float:
        """The most that an attack could be worth, wherever it is made from."""
        for candidate in self.candidates:
            if candidate.action is action:
                return candidate.hope
        return 0.0

    def sequence(self, striker: Unit, may_pay: bool = True, may_be_free: bool = True) -> Sequence:
        """The best attack that costs an action and the best free one, each with the other to
        follow, for a preview that differs from the striker only in what it has spent."""
        sequence = NO_ATTACKS
        for is_free in (False, True):
            candidate = (
                self._best(striker, is_free) if (may_be_free if is_free else may_pay) else None
            )
            if candidate is not None and is_free and sequence is not NO_ATTACKS:
                self._turn_on(candidate, sequence.strikes[0].option.target)
            first = None if candidate is None else candidate.best
            if candidate is None or first is None:
                continue
            rest = NO_ATTACKS
            if may_pay and may_be_free:
                later = striker.clone()
                later.action_points -= first.option.cost
                candidate.action.apply_preview(self.view.battle, later, first.option)
                rest = self.sequence(later, is_free, not is_free)
            if sequence is NO_ATTACKS:
                sequence = Sequence(striker.action_points)
            worth = first.worth
            if is_free and candidate.hinders_only:
                worth = worth_in_passing(worth, may_pay)
            sequence.add(Strike(first.option, worth, first.forecast, rest))
        return sequence

    def _turn_on(self, candidate: _Candidate, target: int) -> None:
        """Move a hindrance to the foe that is to be attacked, unless it does little there."""
        best, battle = candidate.best, self.view.battle
        if best is None or not candidate.hinders_only or target in (NOBODY, best.option.target):
            return
        option = candidate.action.aim(battle, self.striker, battle.units[target])
        if option is not None:
            candidate.best = Strike(best.option, _ON_ANOTHER * best.worth, best.forecast, None)
            self._forecast(candidate, option)

    def _best(self, striker: Unit, is_free: bool) -> _Candidate | None:
        battle = self.view.battle
        best: _Candidate | None = None
        most = 0.0
        for candidate in self.candidates:
            action = candidate.action
            is_apt = (action.cost == 0) == is_free and action.cost <= striker.action_points
            if not (
                is_apt
                and candidate.hope > most
                and action.asks_further
                and action.is_available(battle, striker)
            ):
                continue
            if candidate.tries == 0:
                self._try(candidate, most)
                self._learn_from(candidate)
            strike = candidate.best
            if strike is not None and strike.worth > most:
                best, most = candidate, strike.worth
        # An estimate knows nothing of cover or conditions, so the runner-up may be better.
        if best is not None and best.tries == 1:
            self._try(best, most)
        return best

    def _learn_from(self, tried: _Candidate) -> None:
        """What fell short of its estimate would do so at its other levels too."""
        action, best = tried.action, tried.best
        if not (isinstance(action, AbilityAction) and action.is_scarce) or best is None:
            return
        limits = action.ability.limits
        cost = -self.view.after_thrift(action, 0.0)
        share = max(0.0, best.worth + cost) / (tried.hope + cost)
        for candidate in self.candidates:
            other = candidate.action
            is_kin = isinstance(other, AbilityAction) and other.ability.limits is limits
            if is_kin and candidate.tries == 0:
                cost = -self.view.after_thrift(other, 0.0)
                candidate.hope = min(1.0, share) * (candidate.hope + cost) - cost

    def _try(self, candidate: _Candidate, least: float) -> None:
        action = candidate.action
        if isinstance(action, PointedAction):
            candidate.tries = _MOST_TRIED
            self._try_placements(candidate, action, least)
            return
        while candidate.tries < _MOST_TRIED:
            foe = _likeliest(candidate, self.foes)
            if foe is None:
                candidate.tries = _MOST_TRIED
                return
            estimate = candidate.estimates[foe.index]
            candidate.estimates[foe.index] = 0.0
            option = action.aim(self.view.battle, self.striker, foe)
            if option is not None:
                candidate.tries += 1
                if self._forecast(candidate, option) >= _A_LETDOWN * self._hope(action, estimate):
                    return

    def _try_placements(self, candidate: _Candidate, action: PointedAction, least: float) -> None:
        """Forecast the likeliest placement that spares the unit's side, and any that beats it."""
        battle = self.view.battle
        safe: Placement | None = None
        risky: Placement | None = None
        safest = riskiest = 0.0
        for placement in action.placements.ranked(battle, self.striker):
            total = 0.0
            for index in placement.sought:
                total += candidate.estimates[index]
            total *= 1.0 - placement.others / len(placement.sought)
            if placement.others == 0 and total > safest:
                safe, safest = placement, total
            elif placement.others > 0 and total > riskiest:
                risky, riskiest = placement, total
        if safe is not None and self._hope(action, safest) > least:
            self._forecast_placement(candidate, action, safe)
        if risky is not None and riskiest > safest and self._hope(action, riskiest) > least:
            self._forecast_placement(candidate, action, risky)

    def _forecast_placement(
        self, candidate: _Candidate, action: PointedAction, placement: Placement
    ) -> None:
        option = action.option_for(self.view.battle, self.striker, placement)
        if option is not None:
            self._forecast(candidate, option)

    def _forecast(self, candidate: _Candidate, option: Option) -> float:
        forecast = full_forecast(self.view.battle, self.striker, option)
        worth = self.view.value(option, forecast, True)
        if candidate.best is None or worth > candidate.best.worth:
            candidate.best = Strike(option, worth, forecast, None)
            candidate.hinders_only = forecast.harm == 0.0
        return worth


def _likeliest(candidate: _Candidate, foes: list[Unit]) -> Unit | None:
    best: Unit | None = None
    most = 0.0
    for foe in foes:
        if candidate.estimates[foe.index] > most:
            best, most = foe, candidate.estimates[foe.index]
    return best
