"""The attack actions (§5.3.4, §5.4.13)."""

from __future__ import annotations

from typing import Any, Final, final

from affray.rules.heroes3d6.attack import (
    can_strike,
    forecast_attack,
    forecast_strike,
    range_of,
    strike,
    use_weapon,
)
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN
from affray.rules.heroes3d6.durations import SPENT_BY_ATTACKING
from affray.rules.heroes3d6.forecast import wear_off
from affray.rules.heroes3d6.hooks import ATTACK_COST, Journey
from affray.rules.heroes3d6.travel import (
    arrive,
    cost_of,
    forecast_journey,
    shape_journey,
    travel,
    within_a_move,
)
from affray.rules.heroes3d6.unit import RUN, Creature, HeroesUnit, unit_at
from affray.rules.heroes3d6.weapons import AttackMode, Weapon, any_range, throw_of
from affray.sim.abilities.actions import AbilityAction
from affray.sim.abilities.strikes import Strike
from affray.sim.core.battle import Battle
from affray.sim.core.options import ATTACK, BASIC, PREPARE, Action, Forecast, Option, TargetedAction
from affray.sim.core.weapons import WeaponBase
from affray.sim.kit.bodies import is_out_of_reach
from affray.sim.kit.log_entries import lapse

# How far beyond its range a foe may be for a unit to declare an attack in the hope that it comes.
_WORTH_AWAITING: Final = 4
_ROUNDS_WITHOUT_IT: Final = 2  # for one who throws its weapon
_AN_AP: Final = 0.25  # of a round's attacks, as the last is the weakest


def can_use(unit: HeroesUnit, weapon: Weapon) -> bool:
    return unit.holds(weapon) and weapon.can_be_fired(unit)


def _foes_left(battle: Battle, unit: HeroesUnit) -> int:
    return sum(battle.fighting) - battle.fighting[unit.side]


def _threat_in_melee(battle: Battle, unit: HeroesUnit, weapon: Weapon) -> float:
    """A unit's threat with a weapon once it has closed, however far off its foes are now."""
    preview = unit.clone()
    preview.weapon = weapon
    best = 0.0
    for foe in battle.units:
        is_known = foe.side != unit.side and foe.is_active() and not foe.is_hidden()
        if is_known and not is_out_of_reach(battle, unit, foe, weapon.reach):
            preview.position = foe.position  # in range already, so its body is not asked about
            best = max(best, battle.threat(preview, foe))
    return best


def _price_of_throwing(battle: Battle, unit: HeroesUnit, weapon: Weapon) -> float:
    """The harm forgone by throwing a weapon: the unit uses its fists, or an AP to draw another."""
    if weapon.main() is not unit.weapon:
        return 0.0
    armed = _threat_in_melee(battle, unit, unit.weapon)
    price = _ROUNDS_WITHOUT_IT * (armed - _threat_in_melee(battle, unit, unit.creature.fists))
    for spare in unit.creature.weapons:
        if spare is not weapon.main() and spare.is_carried(unit):
            instead = _threat_in_melee(battle, unit, spare)
            price = min(price, _ROUNDS_WITHOUT_IT * (armed - instead) + _AN_AP * instead)
    return max(0.0, price)


class WeaponAttack(TargetedAction[HeroesUnit]):
    """An attack declared on a foe in range, and lost if the foe is out of range by then."""

    def __init__(self, name: str, tags: int, mode: AttackMode, cost: int, perk: str = "") -> None:
        super().__init__(name, tags, cost + (1 if mode.weapon.is_cumbersome else 0))
        self.mode = mode
        self.perk = perk  # which it needs
        self.held = mode.weapon  # what must be in hand
        self.detail = mode.weapon.name
        if mode.is_thrown and name != "throw":
            self.detail = f"thrown {self.detail}"
        self.is_for_afar = False  # only for what the basic attack cannot reach

    def inflicts(self, damage_type: str) -> bool:
        return self.mode.weapon.damage_type == damage_type

    def weapon_used(self) -> WeaponBase | None:
        return self.mode.seen_as

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        can_wield = (
            can_use(unit, self.held) if self.held is self.mode.weapon else unit.holds(self.held)
        )
        return can_wield and (not self.perk or unit.knows(self.perk))

    def is_aimed_well(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        mode = self.mode
        if not can_strike(battle, unit, target, mode):
            return False
        if not self.is_for_afar:
            return True
        return not can_strike(battle, unit, target, unit.creature.basic_modes[mode.weapon.number])

    def aim(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Option | None:
        if target.side == unit.side or not self.is_aimed_well(battle, unit, target):
            return None
        cost = ATTACK_COST.of(battle, unit, self.cost)
        return Option(self, cost, target.index) if cost <= unit.action_points else None

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        target = unit_at(battle, option.target)
        if can_strike(battle, unit, target, self.mode):
            return strike(battle, unit, target, self.mode)
        return lapse(battle, unit, option, "out_of_range")

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        use_weapon(preview, self.mode, unit_at(battle, option.target))
        wear_off(preview, SPENT_BY_ATTACKING)

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target)
        if not can_strike(battle, unit, target, self.mode):
            return Forecast(0.0)
        forecast = forecast_attack(battle, unit, target, self.mode)
        if self.mode.is_thrown:
            is_last = target.is_fighting() and _foes_left(battle, unit) == 1
            needs_it = 1.0 - forecast.finish if is_last else 1.0
            forecast.dealt -= needs_it * _price_of_throwing(battle, unit, self.mode.weapon)
        return forecast


@final
class AwaitedAttack(WeaponAttack):
    """An attack declared on a foe not yet in range. Forecasts assume that nobody else moves."""

    def __init__(self, mode: AttackMode) -> None:
        super().__init__("await", ATTACK | PREPARE, mode, 1)

    def is_aimed_well(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        if not target.is_fighting() or target.is_hidden():
            return False
        distance = battle.board.distance(unit.position, target.position)
        is_near = distance <= self.mode.weapon.reach + _WORTH_AWAITING
        return is_near and not can_strike(battle, unit, target, self.mode)


@final
class GrantedAttack(WeaponAttack):
    """An attack that an ability makes. It costs no AP, and its weapon need only be carried."""

    def __init__(self, mode: AttackMode) -> None:
        super().__init__("attack", ATTACK, mode, 0)

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return self.held.is_carried(unit) and self.held.can_be_fired(unit)

    def aim(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Option | None:
        is_legal = target.side != unit.side and can_strike(battle, unit, target, self.mode)
        return Option(self, 0, target.index) if is_legal else None

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        made = unit.attacks_made  # the whole ability counts as one: see `count_ability`
        has_hit = super().perform(battle, unit, option)
        unit.attacks_made = made
        return has_hit


def count_ability(unit: HeroesUnit, action: Action[Any]) -> None:
    """Count a declared ability as one of the round's attacks, if it makes any at all."""
    if isinstance(action, AbilityAction):
        ability = action.ability
        strikes = any(isinstance(each, Strike) for each in ability.effects + ability.own_effects)
        unit.attacks_made += 1 if strikes or ability.attack is not None else 0


@final
class PairedAttack(WeaponAttack):
    """One attack, with its own rolls for the weapon in each hand."""

    def __init__(self, mode: AttackMode, second: AttackMode, perk: str = "") -> None:
        super().__init__("two_weapon_attack", ATTACK, mode, 2, perk)
        self.second = second
        self.cost += 1 if second.weapon.is_cumbersome and not mode.weapon.is_cumbersome else 0

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return super().is_ready(battle, unit) and can_use(unit, self.second.weapon)

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        made = unit.attacks_made
        has_hit = super().perform(battle, unit, option)
        target = unit_at(battle, option.target)
        is_due = unit.attacks_made > made and unit.can_pay(self.second.weapon.shared_cost)
        if is_due and can_strike(battle, unit, target, self.second):
            unit.attacks_made = made
            strike(battle, unit, target, self.second)
        return has_hit

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        forecast = super().forecast(battle, unit, option)
        target = unit_at(battle, option.target)
        if can_strike(battle, unit, target, self.second):
            second = forecast_strike(battle, unit, target, self.second)
            left = 1.0 - forecast.harm / max(target.health(), 1e-9)
            forecast.harm += left * second.harm
            forecast.finish += (1.0 - forecast.finish) * second.finish
        return forecast


@final
class Charge(WeaponAttack):
    """A Run and a close-combat attack. A perk makes it a leap, which ignores terrain."""

    def __init__(self, name: str, mode: AttackMode, perk: str = "") -> None:
        super().__init__(name, ATTACK, mode, 2, perk)

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return super().is_ready(battle, unit) and not unit.has(KNOCKED_DOWN)

    def _run_up(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Journey | None:
        if target.is_hidden() or not target.is_active():
            return None
        whole = battle.router.toward(
            battle, unit, target.position, range_of(battle, unit, target, self.mode)
        )
        route = within_a_move(battle, unit, RUN, whole)
        if not route or len(route) < len(whole):
            return None
        journey = shape_journey(battle, unit, RUN, route)
        if self.perk:
            journey.at_home_in = [unit.position, *route]
        is_costly = journey.extra_cost > 0 if self.perk else cost_of(battle, unit, RUN, route) > 1
        return None if is_costly else journey

    def is_aimed_well(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return self._run_up(battle, unit, target) is not None

    def aim(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Option | None:
        option = super().aim(battle, unit, target)
        journey = None if option is None else self._run_up(battle, unit, target)
        if option is not None and journey is not None:
            option.route = journey.route
        return option

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        journey = self._run_up(battle, unit, unit_at(battle, option.target))
        battle.record_action(unit, option)
        return (journey is None or travel(battle, journey)) and super().perform(
            battle, unit, option
        )

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        arrive(preview, option.route[-1], RUN)
        super().apply_preview(battle, preview, option)

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        journey = self._run_up(battle, unit, unit_at(battle, option.target))
        preview = unit.clone()
        arrive(preview, option.route[-1], RUN)
        hit = super().forecast(battle, preview, option)
        return hit if journey is None else hit.after(forecast_journey(battle, journey))


def attacks_with(creature: Creature, weapon: Weapon) -> list[Action[Any]]:
    basic = creature.basic_modes[weapon.number]
    is_first = weapon is creature.weapons[0]
    actions: list[Action[Any]] = [
        WeaponAttack("attack", ATTACK | BASIC if is_first else ATTACK, basic, 1)
    ]
    if weapon is creature.fists and not is_first:
        return actions
    for all_out in (1, 2):
        thrown = [throw_of(weapon, [], "all_out")] if is_for_throwing(weapon) else []
        for mode in [any_range(weapon, [], "all_out"), *thrown]:
            mode.all_out = all_out
            actions.append(WeaponAttack("all_out_attack", ATTACK, mode, 1 + all_out))
    actions.append(AwaitedAttack(basic))
    if weapon.is_shooting:
        actions.append(_from_afar(any_range(weapon, [], "long_shot"), 1))
    elif weapon.reach == 0 and not weapon.is_small:
        mode = AttackMode(weapon, [], "lunge")
        mode.is_lunge = True
        actions.append(_from_afar(mode, 2))
    if weapon.hands > 0 and not weapon.is_shooting:
        actions.append(WeaponAttack("throw", ATTACK, throw_of(weapon, [], "thrown"), 1))
    if is_first and creature.off_hand is not None:
        far = creature.far_modes
        actions.append(PairedAttack(far[weapon.number], far[creature.off_hand.number]))
    return actions


def is_for_throwing(weapon: Weapon) -> bool:
    return weapon.throw > 0 and weapon.hands > 0


def _from_afar(mode: AttackMode, cost: int) -> WeaponAttack:
    attack = WeaponAttack(mode.name, ATTACK, mode, cost)
    attack.is_for_afar = True
    return attack
