"""The harm that one unit should do to another in a round, by which other actions are valued."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.attack import forecast_strike, is_unaware, range_of
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN, TERROR, is_fearless
from affray.rules.heroes3d6.durations import SPENT_AT_ONCE, SPENT_BY_ATTACKING, SPENT_BY_DEFENDING
from affray.rules.heroes3d6.hooks import ACTION_POINTS, ATTACK_COST, ATTRITION, WALK_RANGE
from affray.rules.heroes3d6.terrain import peril
from affray.rules.heroes3d6.travel import extra_cost_of_moving
from affray.rules.heroes3d6.unit import TITANIC, HeroesUnit, units_of
from affray.rules.heroes3d6.weapons import AttackMode
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.units import NOBODY
from affray.sim.forecast.threats import UNCACHEABLE
from affray.sim.kit.bodies import at_best_speed, is_out_of_reach

BASE_ACTION_POINTS: Final = 3


def action_points(battle: Battle, unit: HeroesUnit) -> int:
    return max(1, ACTION_POINTS.of(battle, unit, BASE_ACTION_POINTS))


def is_terrified(battle: Battle, unit: HeroesUnit) -> bool:
    return unit.has(TERROR) and not is_fearless(battle, unit)


def threat(battle: Battle, attacker: HeroesUnit, target: HeroesUnit) -> float:
    """A round's harm with the weapon in hand, after standing up and Walking into range."""
    if target.is_hidden() or is_terrified(battle, attacker):
        return 0.0
    preview = attacker.clone()
    mode = preview.basic_mode()
    if not preview.can_pay(mode.weapon.shared_cost):
        mode = _mode_to_fall_back_on(preview)
    weapon = mode.weapon
    points = action_points(battle, attacker) - attacker.amount(weapon.unloaded)
    if preview.has(KNOCKED_DOWN):
        preview.set_stacks(KNOCKED_DOWN, 0)
        points -= 1
    reach = range_of(battle, preview, target, mode)
    if not battle.board.reaches(preview.position, target.position, reach):
        pace = at_best_speed(battle.board, preview.position, WALK_RANGE.of(battle, preview, 1))
        if pace <= 0 or is_out_of_reach(battle, preview, target, reach):
            return 0.0
        steps = max(1, battle.board.distance(preview.position, target.position) - reach)
        points -= (steps + pace - 1) // pace * (1 + extra_cost_of_moving(battle, preview))
        if reach == 0:
            preview.position = target.position  # only its ground and distance are read
    cost = ATTACK_COST.of(battle, preview, 2 if weapon.is_cumbersome else 1)
    harm = 0.0
    victim = target.clone()
    preview.attacks_made = 0
    while points >= cost and preview.can_pay(weapon.shared_cost):
        harm += forecast_strike(battle, preview, victim, mode).harm
        preview.attacks_made += 1
        preview.pay(weapon.shared_cost)
        points -= cost + weapon.reload
        wear_off(preview, SPENT_BY_ATTACKING)
        wear_off(victim, SPENT_BY_DEFENDING)
    return min(harm, target.staying_power())


def _mode_to_fall_back_on(unit: HeroesUnit) -> AttackMode:
    """For one who cannot pay for its weapon: a mode of it that it can pay for, or its fists."""
    for weapon in unit.creature.in_every_mode:
        if weapon.mode_of is unit.weapon and unit.can_pay(weapon.shared_cost):
            return unit.creature.basic_modes[weapon.number]
    return unit.creature.basic_modes[0]


def wear_off(preview: HeroesUnit, spent: set[EffectDef]) -> None:
    """Take from a clone what lasts only for a roll or two."""
    if preview.effects:
        for condition in preview.definitions():
            if condition in spent:
                stacks = preview.stacks(condition) if condition in SPENT_AT_ONCE else 1
                preview.add_stacks(condition, -stacks)


def attrition(battle: Battle, unit: HeroesUnit) -> float:
    lethality = ATTRITION.of(battle, unit, 0)
    return peril(battle, unit) + (unit.share_of(lethality) if lethality else 0.0)


def pair_key(battle: Battle, attacker: HeroesUnit, target: HeroesUnit) -> int:
    has_footprint = TITANIC in (attacker.creature.size, target.creature.size)
    if _marks(attacker) > 1 or _marks(target) > 1 or has_footprint:
        return UNCACHEABLE
    return (
        (1 if target.endurance > 0 else 0)
        + 2 * _mark(attacker, target)
        + 4 * _mark(target, attacker)
        + (8 if is_unaware(battle, target) else 0)
    )


def _marks(unit: HeroesUnit) -> int:
    marks = 0
    for effect in unit.effects:
        marks += 0 if effect.subject == NOBODY else 1
    return marks


def _mark(unit: HeroesUnit, other: HeroesUnit) -> int:
    return 1 if any(effect.subject == other.index for effect in unit.effects) else 0


def best_threat(battle: Battle, unit: HeroesUnit) -> float:
    best = 0.0
    for foe in units_of(battle):
        if unit.knows_of_foe(foe):
            best = max(best, battle.threat(unit, foe))
    return best


def worth_of_a_reaction(battle: Battle, unit: HeroesUnit) -> float:
    """The worth of an RP: about that of re-rolling one of a round's attacks."""
    return best_threat(battle, unit) / 4
