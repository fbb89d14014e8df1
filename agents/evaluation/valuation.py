"""What harm to each unit is worth, as the battle stands.

A side's strength is its offence times its toughness (Lanchester's square law). Everything is
valued by the share of a side's strength that it gains or costs, so a rat and a dragon are priced
in one currency, and the dangerous and the nearly beaten come dearest.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import mypyc_attr

from affray.agents.evaluation.profile import profile_of
from affray.agents.evaluation.weights import Weights
from affray.sim.core.decisions import Decision
from affray.sim.core.options import ATTACK, HEAL, Forecast, Option
from affray.sim.core.units import NOBODY, Unit

_LEAST_POWER: Final = 0.15  # keeps the price of the nearly beaten finite
_TINY: Final = 1e-6
_OUT_OF_THE_FIGHT: Final = 0.02
_A_WHOLE_SIDE: Final = 2.0  # all its toughness and all its offence
_WORTH_HEALING: Final = 0.5  # of health lost
_TIEBREAK: Final = float(2**30)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Valuation:
    """Units' prices as one unit sees them. They may be off by the share `misjudgement`."""

    def __init__(self, decision: Decision, weights: Weights, misjudgement: float) -> None:
        battle = decision.battle
        unit = decision.unit
        encounter_profile = profile_of(battle.encounter)
        self.decision = decision
        self.coming = decision.coming
        self.battle = battle
        self.unit = unit
        self.encounter_profile = encounter_profile
        self.weights = weights
        self.profile = encounter_profile.of(unit)
        self.misjudgement = misjudgement
        self.own_offence = self.own_toughness = self.foe_offence = self.foe_toughness = _TINY
        self._prices = vec[float]([0.0] * len(battle.units))
        foes = 0
        for other in battle.units:
            if not other.is_fighting():
                continue
            profile = encounter_profile.of(other)
            toughness = profile.toughness * other.staying_power()
            if other.side == unit.side:
                self.own_offence += profile.offence
                self.own_toughness += toughness
            else:
                self.foe_offence += profile.offence
                self.foe_toughness += toughness
                foes += 1
        self.foe_price = (1.0 + weights.focus) / float(max(1, foes))
        self.own_price = self.price(unit)
        self.a_round = self.profile.potency * self.foe_price  # of the unit's basic attacks

    def price(self, unit: Unit) -> float:
        """The worth of a unit's full staying power."""
        if self._prices[unit.index] == 0.0:
            self._prices[unit.index] = self._compute_price(unit)
        return self._prices[unit.index]

    def impatience(self) -> float:
        """A number that grows with each round in which nobody is hurt. 1 is a stand-off."""
        quiet = self.battle.round - 1 - self.battle.last_damage_round
        return float(quiet) / (1.0 + self.weights.patience)

    def wants_to_withdraw(self) -> bool:
        """Whether the unit is too hurt, or is to be protected and has allies to fight for it."""
        if not self.encounter_profile.is_protected[self.unit.index]:
            return self.unit.health() < self.weights.withdraw_below
        return any(
            not self.encounter_profile.is_protected[ally.index] for ally in self.decision.allies()
        )

    def appeal(self, foe: Unit) -> float:
        """What a round of attacks on a foe would be worth, for an average attacker."""
        return self.price(foe) / self.encounter_profile.of(foe).toughness

    def _compute_price(self, unit: Unit) -> float:
        objective_weight = self.encounter_profile.objective_weights[unit.index]
        if not unit.is_fighting():
            return self.foe_price * (objective_weight - 1.0 + _OUT_OF_THE_FIGHT)
        profile = self.encounter_profile.of(unit)
        danger = profile.offence / max(_LEAST_POWER, unit.staying_power())
        if unit.side == self.unit.side:
            price = profile.toughness / self.own_toughness + danger / self.own_offence
            if self.encounter_profile.is_protected[unit.index]:
                price = max(price, _A_WHOLE_SIDE / objective_weight)
            is_ally = unit.index != self.unit.index
            return price * objective_weight * (1.0 + self.weights.loyalty if is_ally else 1.0)
        price = profile.toughness / self.foe_toughness
        price += self.weights.focus * danger / self.foe_offence
        # By a tiebreak that allies share, so that they agree on one of two equal foes.
        agent_rng = self.battle.agent_rng
        price *= 1.0 + _TINY * float(agent_rng.rank(unit.index)) / _TIEBREAK
        if self.misjudgement > 0.0:
            tiebreak = agent_rng.tiebreak(
                unit.index, self.battle.round, agent_rng.tiebreak(self.unit.index, 0, 1)
            )
            price *= 1.0 + self.misjudgement * (2.0 * float(tiebreak) / _TIEBREAK - 1.0)
        return (
            price * objective_weight * self._chance_to_be_needed(unit)
            if self.coming
            else price * objective_weight
        )

    def _chance_to_be_needed(self, foe: Unit) -> float:
        """Roughly, the chance that the attacks already declared on a foe leave it standing."""
        harm = 0.0
        for declaration in self.coming:
            if declaration.option.target == foe.index and declaration.option.action.tags & ATTACK:
                harm += declaration.forecast(self.battle).harm
        share = harm / max(_TINY, foe.staying_power())
        return 1.0 / (1.0 + self.weights.economy * share * share * share)

    def chance_to_be_first(self, hindrance: Option) -> float:
        """The chance that no ally's declared try at the same hindrance will have worked."""
        chance = 1.0
        for declaration in self.coming:
            other = declaration.option
            if other.action is hindrance.action and other.target == hindrance.target:
                chance *= 1.0 - declaration.forecast(self.battle).chance
        return chance

    def value(self, option: Option, forecast: Forecast, is_certain: bool = False) -> float:
        """An option's score. Its worth next round is discounted, unless it `is_certain`."""
        weights = self.weights
        foe_price = self.foe_price
        own_price = self.own_price
        value = -weights.guard * own_price * forecast.risk
        if option.target != NOBODY:
            target = self.battle.units[option.target]
            if target.side != self.unit.side:
                foe_price = self.price(target)
                value += weights.finish * foe_price * forecast.finish * target.staying_power()
            elif target.is_fighting():
                own_price = self.price(target)
        later = foe_price * forecast.dealt - weights.guard * own_price * forecast.taken
        value += foe_price * forecast.harm + (later if is_certain else weights.set_ups * later)
        if not option.action.is_scarce:
            return value
        if option.action.tags & HEAL:  # most of it would be wasted on a scratch
            value *= min(1.0, (1.0 - self._lowest_health(option)) / _WORTH_HEALING)
        return value - weights.thrift * self.a_round

    def _lowest_health(self, option: Option) -> float:
        patient = self.unit if option.target == NOBODY else self.battle.units[option.target]
        lowest = patient.health()
        for ally in self.battle.units:
            if ally.side == patient.side and ally.is_fighting():
                lowest = min(lowest, ally.health())
        return lowest
