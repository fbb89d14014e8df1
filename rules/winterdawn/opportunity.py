"""Attacks of opportunity."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.actions.control import SLIPPING_PAST
from affray.rules.winterdawn.attack import (
    ON_GUARD,
    attack_test,
    defence_test,
    fight,
    forecast_committed,
    forecast_exchange,
    forecast_riposte,
    guard_of,
    leads,
)
from affray.rules.winterdawn.holds import may_attack
from affray.rules.winterdawn.hooks import EXPOSED, REACTION, Exposure, Test
from affray.rules.winterdawn.pools import whole_pool
from affray.rules.winterdawn.positions import arc_of_sight, is_in_range
from affray.rules.winterdawn.spirit import can_break
from affray.rules.winterdawn.unit import RESOURCES, WinterDawnUnit, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import may_react
from affray.sim.core.events import Event
from affray.sim.core.options import Forecast
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.facing import REAR
from affray.sim.kit.moves import STEPPED, STEPPING, Step
from affray.sim.kit.reactions import OpportunityAttack

CHARGING: Final = RESOURCES.counter("charging")  # one more than the index of its target


def threatens(battle: Battle, guard: WinterDawnUnit, cell: int) -> bool:
    """Whether a cell is in a guard's range of attack, and to the front or on a flank."""
    return (
        not guard.weapon.is_far()
        and is_in_range(battle, guard.weapon, guard.position, cell)
        and arc_of_sight(battle, guard, cell) != REAR
    )


def _is_watching(battle: Battle, guard: WinterDawnUnit, foe: WinterDawnUnit) -> bool:
    return (
        guard.side != foe.side
        and guard.reaction_points > 0
        and guard.is_fighting()
        and foe.is_active()
        and not (guard.is_acting or guard.is_in_stance)
        and foe.amount(SLIPPING_PAST) != guard.index + 1
        and may_attack(battle, guard, foe)
        and (not battle.encounter.has_abilities or _is_unhindered(battle, guard, foe))
    )


def _is_unhindered(battle: Battle, guard: WinterDawnUnit, foe: WinterDawnUnit) -> bool:
    can_pay = guard.can_pay(guard.weapon.shared_cost)
    return can_pay and may_react(battle, guard, ATTACK_OF_OPPORTUNITY, foe.index)


def _can_attack(battle: Battle, guard: WinterDawnUnit, foe: WinterDawnUnit) -> bool:
    return _is_watching(battle, guard, foe) and threatens(battle, guard, foe.position)


def _opportunity_test(battle: Battle, guard: WinterDawnUnit, foe: WinterDawnUnit) -> Test:
    test = attack_test(battle, guard, foe, guard.weapon, REACTION)
    test.is_charge = foe.amount(CHARGING) == guard.index + 1
    return test


@final
class AttackOfOpportunity(OpportunityAttack[WinterDawnUnit, Event[WinterDawnUnit]]):
    def __init__(self, weapon: WeaponBase | None) -> None:
        super().__init__()
        self.weapon = weapon

    def weapon_used(self) -> WeaponBase | None:
        return self.weapon

    def forecast_reaction(
        self, battle: Battle, unit: WinterDawnUnit, event: Event[WinterDawnUnit]
    ) -> Forecast:
        return forecast_committed(battle, _opportunity_test(battle, unit, event.actor))


ATTACK_OF_OPPORTUNITY: Final[AttackOfOpportunity] = AttackOfOpportunity(None)


def _offer_attack(battle: Battle, guard: WinterDawnUnit, event: Event[Unit]) -> bool:
    """Offer a guard an attack of opportunity on the event's actor, and return whether it hit."""
    foe = unit_at(battle, event.actor.index)
    if not _can_attack(battle, guard, foe):
        return False
    has_riders = battle.encounter.has_abilities  # whose forecasts ask for the weapon
    attack = AttackOfOpportunity(guard.weapon) if has_riders else ATTACK_OF_OPPORTUNITY
    return attack.offer(battle, guard, event) and fight(
        battle, _opportunity_test(battle, guard, foe)
    )


def _on_setting_off(battle: Battle, owner: WinterDawnUnit, step: Step) -> None:
    if step.is_first:
        _offer_attack(battle, owner, step)


def _on_entering(battle: Battle, owner: WinterDawnUnit, step: Step) -> None:
    if owner.side != step.actor.side and not threatens(battle, owner, step.origin):
        _offer_attack(battle, owner, step)


def _on_exposure(battle: Battle, owner: WinterDawnUnit, exposure: Exposure) -> None:
    if _offer_attack(battle, owner, Event(exposure.actor, exposure.actor)):
        exposure.is_hit = True


OPPORTUNIST: Final = Trait(
    "opportunist",
    STEPPING.as_guard(_on_setting_off),
    STEPPED.as_guard(_on_entering),
    EXPOSED.as_guard(_on_exposure),
)


def provoke(battle: Battle, unit: WinterDawnUnit) -> Exposure:
    exposure = Exposure(unit)
    EXPOSED.announce(battle, exposure)
    return exposure


def _preview_defended(preview: WinterDawnUnit, defence: Test, odds: Distribution) -> None:
    """Leave a clone as an exchange most likely would, for whoever strikes it next."""
    preview.reaction_dice += defence.committed
    preview.note_attacker(defence.target)
    guard = guard_of(preview)
    if guard > 0:
        preview.add_stacks(ON_GUARD, -round(odds.mean_within(0, guard)))
    if odds.at_least(guard + 1) > 0.5:
        preview.has_raised_shield = True


def _is_near_the_way(
    battle: Battle, guard: WinterDawnUnit, unit: WinterDawnUnit, route: list[int]
) -> bool:
    """A quick test that passes every foe who `threatens` a unit's cell or one of its route."""
    if guard.side == unit.side or guard.weapon.is_far() or not guard.is_fighting():
        return False
    reach = guard.weapon.farthest
    if battle.board.distance(guard.position, unit.position) <= reach:
        return True
    for cell in route:
        if battle.board.distance(guard.position, cell) <= reach:
            return True
    return False


def forecast_opportunities(
    battle: Battle,
    unit: WinterDawnUnit,
    route: list[int],
    forecast: Forecast,
    target: WinterDawnUnit | None = None,
    first: WinterDawnUnit | None = None,
) -> tuple[float, float]:
    """Add to a forecast the attacks that a route provokes, or with none, an action on the spot.

    `target` is a clone of the action's target, which loses the dice that it would spend on one.
    `first` has provoked just before, and drawn the round's one attack of those who could reach it.
    Return the chances that none of them hits, and that none brings the unit down.
    """
    guards = [
        guard
        for guard in units_of(battle)
        if _is_near_the_way(battle, guard, unit, route) and _is_watching(battle, guard, unit)
    ]
    if not guards:
        return 1.0, 1.0
    preview = unit.clone()
    if first is not None:
        guards = [guard for guard in guards if not _can_attack(battle, guard, first)]
    unscathed = standing = going = 1.0
    # If the last of one of two sides breaks, the battle is over, and nobody else attacks.
    is_last = battle.sides_left == 2 and battle.fighting[unit.side] + battle.awaited[unit.side] == 1
    health = unit.health()
    left = health  # if it is still standing
    for cell in [unit.position, *route]:
        preview.position = cell
        exposed = going  # one who breaks goes no further, but takes the other attacks of that place
        for guard in [guard for guard in guards if threatens(battle, guard, cell)]:
            guards.remove(guard)
            attack = _opportunity_test(battle, guard, preview)
            defence = defence_test(battle, attack)
            hit = forecast_exchange(battle, attack, defence)
            odds = leads(attack, defence)
            fells_target = 0.0
            # A guard who stands to lose by the attack lets it pass, so baiting one gains nothing.
            credit = min(hit.risk + hit.taken, hit.harm + hit.dealt)
            if target is not None and target.index == guard.index:
                target.reaction_dice += attack.committed
                target.reaction_pool = max(target.reaction_pool, whole_pool(attack, 0))
                if unit.amount(CHARGING) == 0:  # a walk goes on, and is no attack on its target
                    forecast.dealt += forecast.chance * hit.risk
                else:
                    fells_target = forecast_riposte(battle, attack, defence, odds).finish
                    forecast.harm += forecast.chance * hit.risk
                    forecast.finish += forecast.chance * fells_target
                credit = max(0.0, credit - hit.risk)
            # A later attack can take only what the earlier ones leave.
            wounds = min(hit.harm - hit.finish * health, (1.0 - hit.finish) * left)
            forecast.risk += exposed * (wounds + hit.finish * left)
            left -= wounds / max(1.0 - hit.finish, 1e-9)
            breaks = odds.at_least(preview.spirit) if can_break(preview) else 0.0
            exposed *= 1.0 - (max(hit.finish, breaks) if is_last else hit.finish)
            forecast.taken += forecast.chance * hit.dealt
            forecast.dealt += forecast.chance * credit
            forecast.chance *= 1.0 - max(hit.finish, breaks) - fells_target
            going *= 1.0 - max(hit.finish, breaks)
            _preview_defended(preview, defence, odds)
            unscathed *= 1.0 - hit.chance
            standing *= 1.0 - hit.finish
    return unscathed, standing


def after_provoking(battle: Battle, unit: WinterDawnUnit, action: Forecast) -> Forecast:
    """The forecast of an action that first provokes attacks of opportunity."""
    provoked = Forecast()
    forecast_opportunities(battle, unit, [], provoked)
    return action.after(provoked)
