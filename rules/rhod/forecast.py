"""The harm that one unit should do to another in a round, by which other actions are valued."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.actions.aid import AIDED
from affray.rules.rhod.actions.weapon_handling import (
    RELOAD_COST,
    SWAP_COST,
    UNJAM_COST,
    chance_to_unjam,
)
from affray.rules.rhod.attack import forecast_strike
from affray.rules.rhod.conditions import EXHAUSTED, POINTS_AN_EXHAUSTION
from affray.rules.rhod.damage import is_dying
from affray.rules.rhod.distances import (
    FEET_A_CELL,
    FEET_BETWEEN_AREAS,
    can_make_out,
    cells_in,
)
from affray.rules.rhod.hooks import ACTION_POINTS
from affray.rules.rhod.stances import PRONE, STANDING_OVER_FEET
from affray.rules.rhod.travel import pace_of
from affray.rules.rhod.unit import RhodUnit, Weapon
from affray.sim.board.cells import AREAS, STEP, UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.units import NOBODY
from affray.sim.kit.bodies import at_best_speed, is_out_of_reach

_SOON_EXHAUSTED: Final = 0.6  # the share of its coming turns in which the dying have a stack more


def threat(battle: Battle, attacker: RhodUnit, target: RhodUnit) -> float:
    """A round's harm with the attacker's best weapon, after closing in, to an unhurt target."""
    if target.is_hidden() or not can_make_out(battle, attacker, target):
        return 0.0
    target = target.clone()
    target.armoring = target.sheet.armoring
    target.vitality = target.sheet.vitality
    target.hit_dice = target.sheet.hit_dice
    target.wounds = 0
    points = ACTION_POINTS.of(battle, attacker, attacker.sheet.action_points)
    unaided = attacker.clone()
    unaided.aided_by = NOBODY
    best = 0.0
    for weapon in attacker.creature.weapons:
        left = points - _maneuvers_to_close(battle, attacker, target, weapon)
        if weapon.uses_ammunition and attacker.amount(weapon.jammed) > 0:
            attacks = _attacks_once_unjammed(battle, unaided, weapon, left)
        else:
            attacks = float(_attacks(attacker, weapon, left))
        for resource, amount in weapon.shared_cost.amounts:
            attacks = min(attacks, float(attacker.amount(resource) // amount))
        if attacks > 0.0:
            striker = _at_close_quarters(battle, unaided, target, weapon)
            hit = forecast_strike(battle, striker, target, weapon, weapon.defence)
            # Aid is for one roll, and the helper is taken to be as good as the attacker.
            second_chance = 1.0 - hit.chance if attacker.has(AIDED) else 0.0
            harm = (attacks + second_chance) * hit.harm
            best = max(best, harm)
    return min(best, 1.0)


def vigour(unit: RhodUnit) -> float:
    """The share of a unit's attacks that Exhausted and its Death Calls will leave it."""
    if unit.wounds == 0 and not unit.effects:
        return 1.0
    usual = cost = unit.sheet.action_points
    for weapon in unit.creature.weapons:
        cost = min(cost, weapon.cost)
    if cost <= 0:
        return 1.0
    points = max(0, usual - POINTS_AN_EXHAUSTION * unit.stacks(EXHAUSTED))
    attacks = float(points // cost)
    if is_dying(unit):
        attacks += _SOON_EXHAUSTED * (max(0, points - POINTS_AN_EXHAUSTION) // cost - attacks)
    return attacks / float(usual // cost)


def _at_close_quarters(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon
) -> RhodUnit:
    """The attacker as it will stand once it has closed: off any high ground, and over the prone."""
    board = battle.board
    if (
        (target.stance is PRONE or board.has_heights)
        and weapon.reach <= cells_in(board, STANDING_OVER_FEET)
        and not weapon.is_ranged
        and board.distance(attacker.position, target.position) > weapon.reach
    ):
        attacker = attacker.clone()
        attacker.position = target.position  # only its ground and distance are read
    return attacker


def _maneuvers_to_close(
    battle: Battle, attacker: RhodUnit, target: RhodUnit, weapon: Weapon
) -> int:
    board = battle.board
    gap = max(0, board.distance(attacker.position, target.position) - weapon.reach)
    if gap == 0 and board.sees(attacker.position, target.position):
        return 0
    pace = at_best_speed(board, attacker.position, pace_of(battle, attacker))
    if pace == 0 or is_out_of_reach(battle, attacker, target, weapon.reach):
        return UNREACHABLE
    cells = max(1, gap) * (FEET_BETWEEN_AREAS // FEET_A_CELL if board.kind == AREAS else 1)
    return max(1, (cells * STEP + pace - 1) // pace - attacker.stride)


def _attacks_once_unjammed(
    battle: Battle, attacker: RhodUnit, weapon: Weapon, points: int
) -> float:
    """The mean number of attacks with a jammed weapon, trying to Unjam until that works."""
    chance = chance_to_unjam(battle, attacker, weapon)
    still_jammed = 1.0
    attacks = 0.0
    for tries in range(1, points // UNJAM_COST + 1):
        attacks += still_jammed * chance * _attacks(attacker, weapon, points - tries * UNJAM_COST)
        still_jammed *= 1.0 - chance
    return attacks


def _attacks(attacker: RhodUnit, weapon: Weapon, points: int) -> int:
    if not attacker.has_at_hand(weapon):
        points -= SWAP_COST
    if not weapon.uses_ammunition:
        return points // weapon.cost
    loaded = attacker.amount(weapon.loaded)
    attacks = 0
    while attacks < attacker.amount(weapon.ammunition) // weapon.shots:
        if weapon.capacity > 0 and loaded < weapon.shots:
            points -= RELOAD_COST
            loaded = weapon.capacity
        points -= weapon.cost
        if points < 0:
            break
        loaded -= weapon.shots
        attacks += 1
    return attacks
