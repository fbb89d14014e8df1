"""What one unit should do to another in a round: the measure behind set-ups' forecasts."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.attack import forecast_strike, is_unaware, range_of
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN, TERROR, is_fearless
from affray.rules.heroes3d6.durations import SPENT_AT_ONCE, SPENT_BY_ATTACKING, SPENT_BY_DEFENDING
from affray.rules.heroes3d6.hooks import ACTION_POINTS, ATTACK_COST, WALK_RANGE
from affray.rules.heroes3d6.travel import extra_cost_of_moving
from affray.rules.heroes3d6.unit import TITANIC, Combatant, combatants
from affray.sim.core.battle import Battle
from affray.sim.core.units import NOBODY
from affray.sim.forecast.threats import ENTANGLED

BASE_ACTION_POINTS: Final = 3


def action_points(battle: Battle, combatant: Combatant) -> int:
    return max(1, ACTION_POINTS.of(battle, combatant, BASE_ACTION_POINTS))


def is_terrified(battle: Battle, combatant: Combatant) -> bool:
    return combatant.has(TERROR) and not is_fearless(battle, combatant)


def threat(battle: Battle, attacker: Combatant, target: Combatant) -> float:
    """With the weapon in its hand, after standing up and Walking into range."""
    if target.is_hidden() or is_terrified(battle, attacker):
        return 0.0
    ghost = attacker.clone()
    stroke = ghost.stroke()
    weapon = stroke.weapon
    points = action_points(battle, attacker) - attacker.amount(weapon.unloaded)
    if ghost.has(KNOCKED_DOWN):
        ghost.set_stacks(KNOCKED_DOWN, 0)
        points -= 1
    reach = range_of(battle, ghost, target, stroke)
    if not battle.board.reaches(ghost.cell, target.cell, reach):
        pace = WALK_RANGE.of(battle, ghost, 1)
        if pace <= 0:
            return 0.0
        steps = max(1, battle.board.distance(ghost.cell, target.cell) - reach)
        points -= (steps + pace - 1) // pace * (1 + extra_cost_of_moving(battle, ghost))
        if reach == 0:
            ghost.cell = target.cell
    cost = ATTACK_COST.of(battle, ghost, 2 if weapon.is_cumbersome else 1)
    harm = 0.0
    victim = target.clone()
    ghost.attacks_made = 0
    while points >= cost:
        harm += forecast_strike(battle, ghost, victim, stroke).harm
        ghost.attacks_made += 1
        points -= cost + weapon.reload
        _wear_off(ghost, victim)
    return min(harm, target.staying_power())


def _wear_off(attacker: Combatant, target: Combatant) -> None:
    """Take from two clones what lasts only for a roll or two."""
    for ghost, spent in ((attacker, SPENT_BY_ATTACKING), (target, SPENT_BY_DEFENDING)):
        for condition in ghost.definitions():
            if condition in spent:
                stacks = ghost.stacks(condition) if condition in SPENT_AT_ONCE else 1
                ghost.add_stacks(condition, -stacks)


def relation(battle: Battle, attacker: Combatant, target: Combatant) -> int:
    has_footprint = TITANIC in (attacker.creature.size, target.creature.size)
    if _marks(attacker) > 1 or _marks(target) > 1 or has_footprint:
        return ENTANGLED
    return (
        (1 if target.endurance > 0 else 0)
        + 2 * _mark(attacker, target)
        + 4 * _mark(target, attacker)
        + (8 if is_unaware(battle, target) else 0)
    )


def _marks(unit: Combatant) -> int:
    marks = 0
    for effect in unit.effects:
        marks += 0 if effect.subject == NOBODY else 1
    return marks


def _mark(unit: Combatant, other: Combatant) -> int:
    return 1 if any(effect.subject == other.index for effect in unit.effects) else 0


def best_threat(battle: Battle, unit: Combatant) -> float:
    best = 0.0
    for foe in combatants(battle):
        if foe.side != unit.side and foe.is_fighting() and not foe.is_hidden():
            best = max(best, battle.threat(unit, foe))
    return best


def worth_of_a_reaction(battle: Battle, unit: Combatant) -> float:
    """About that of re-rolling one of a round's attacks."""
    return best_threat(battle, unit) / 4
