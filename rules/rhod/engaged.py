"""The Engaged ailment, its attack of opportunity, and the feature that imposes it."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.attack import expected_blow, forecast_attack, strike
from affray.rules.rhod.distances import can_target
from affray.rules.rhod.hooks import (
    ATTACK_ROLL,
    FORECAST_HIT,
    FORECAST_MANEUVER,
    FORECAST_MOVE,
    HIT,
    MANEUVER_STARTS,
    Attack,
    ForecastEvent,
)
from affray.rules.rhod.unit import REFLEX, RhodUnit, Weapon, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import may_react
from affray.sim.core.effects import ActiveEffect, EffectDef
from affray.sim.core.events import MOVED, STATUS_CHANGED, Event
from affray.sim.core.options import Forecast
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.kit.reactions import OpportunityAttack


def _weapon_in_reach(battle: Battle, imposer: RhodUnit, victim: RhodUnit) -> Weapon | None:
    """The imposer's first melee weapon at hand that reaches the victim."""
    if imposer.is_fighting() and victim.is_active() and imposer.side != victim.side:
        distance = battle.board.distance(imposer.position, victim.position)
        for weapon in imposer.creature.weapons:
            if not weapon.is_ranged and distance <= weapon.reach and imposer.can_wield(weapon):
                return weapon
    return None


def _weapon_for_opportunity(battle: Battle, imposer: RhodUnit, victim: RhodUnit) -> Weapon | None:
    if battle.encounter.has_abilities and not may_react(
        battle, imposer, ATTACK_OF_OPPORTUNITY, victim.index
    ):
        return None
    weapon = _weapon_in_reach(battle, imposer, victim)
    return (
        weapon if weapon is not None and can_target(battle, imposer, victim, weapon.reach) else None
    )


@final
class AttackOfOpportunity(OpportunityAttack[RhodUnit, Event[RhodUnit]]):
    def forecast_reaction(self, battle: Battle, unit: RhodUnit, event: Event[RhodUnit]) -> Forecast:
        weapon = _weapon_for_opportunity(battle, unit, event.actor)
        assert weapon is not None
        return forecast_attack(battle, unit, event.actor, weapon, REFLEX)


ATTACK_OF_OPPORTUNITY: Final[AttackOfOpportunity] = AttackOfOpportunity(cost=0)


def _provoke(battle: Battle, owner: RhodUnit, maneuver: Event[Unit]) -> None:
    cause = battle.cause
    for index in owner.engaged_by:
        battle.cause = cause
        imposer = unit_at(battle, index)
        weapon = _weapon_for_opportunity(battle, imposer, owner)
        if weapon is not None and ATTACK_OF_OPPORTUNITY.offer(battle, imposer, maneuver):
            strike(battle, imposer, owner, weapon, REFLEX)


def _forecast_provoking(battle: Battle, owner: RhodUnit, event: ForecastEvent) -> None:
    for index in owner.engaged_by:
        imposer = unit_at(battle, index)
        weapon = _weapon_for_opportunity(battle, imposer, owner)
        if weapon is not None and not imposer.is_hidden():
            event.provoke(expected_blow(battle, imposer, owner, weapon, REFLEX))


def _distracted(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    if attack.target.index not in owner.engaged_by:
        attack.disadvantage = True


def _still_engaging(battle: Battle, victim: RhodUnit) -> list[int]:
    return [
        index
        for index in victim.engaged_by
        if _weapon_in_reach(battle, unit_at(battle, index), victim) is not None
    ]


def _slip_free(battle: Battle, owner: RhodUnit, change: Event[Unit]) -> None:
    if change.actor.index == owner.index or change.actor.index in owner.engaged_by:
        owner.engaged_by = _still_engaging(battle, owner)
        if not owner.engaged_by:
            battle.lift(owner, ENGAGED)


def _forecast_slipping_free(battle: Battle, owner: RhodUnit, event: ForecastEvent) -> None:
    # Where a hidden imposer stands is not known, so it is left out.
    holding = _still_engaging(battle, owner)
    owner.engaged_by = [index for index in holding if not battle.units[index].is_hidden()]
    if not owner.engaged_by:
        owner.set_stacks(ENGAGED, 0)


def release_those_out_of_reach(battle: Battle, imposer: RhodUnit) -> None:
    """End the engagements that an imposer cannot keep up, now that its reach has changed."""
    for unit in units_of(battle):
        if unit.has(ENGAGED):
            _slip_free(battle, unit, Event(imposer, imposer))


ENGAGED: Final[EffectDef] = EffectDef(
    "engaged",
    ATTACK_ROLL.as_actor(_distracted),
    MANEUVER_STARTS.as_actor(_provoke),
    FORECAST_MANEUVER.as_actor(_forecast_provoking),
    FORECAST_MOVE.as_actor(_forecast_slipping_free),
    MOVED.as_anyone(_slip_free),
    STATUS_CHANGED.as_anyone(_slip_free),
)


def _forget_imposers(battle: Battle, owner: RhodUnit, ended: ActiveEffect) -> None:
    owner.engaged_by = []


ENGAGED.on_end = _forget_imposers


def _engages(battle: Battle, imposer: RhodUnit, victim: RhodUnit, weapon: Weapon) -> bool:
    return (
        not weapon.is_ranged
        and not victim.is_immune_to(ENGAGED)
        and imposer.index not in victim.engaged_by
        and _weapon_in_reach(battle, imposer, victim) is not None
    )


def _engage(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    victim = attack.target
    if _engages(battle, owner, victim, attack.weapon):
        victim.engaged_by = [*victim.engaged_by, owner.index]
        if not victim.has(ENGAGED):
            battle.impose(victim, ENGAGED, source=owner.index)


def _forecast_engaging(battle: Battle, owner: RhodUnit, event: ForecastEvent) -> None:
    victim = event.target
    if event.weapon is not None and _engages(battle, owner, victim, event.weapon):
        victim.engaged_by = [*victim.engaged_by, owner.index]
        victim.set_stacks(ENGAGED, 1)


ENGAGE: Final = Trait("engage", HIT.as_actor(_engage), FORECAST_HIT.as_actor(_forecast_engaging))
