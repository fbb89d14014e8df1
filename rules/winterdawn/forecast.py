"""The harm that one unit should do to another in a round, by which other actions are valued."""

from __future__ import annotations

from affray.rules.winterdawn.actions.defences import IN_SHIELD_WALL
from affray.rules.winterdawn.actions.fireball import spell_harm
from affray.rules.winterdawn.actions.movement import speed_of
from affray.rules.winterdawn.actions.ranged import forecast_shot, shot_test
from affray.rules.winterdawn.attack import attack_test, forecast_attack
from affray.rules.winterdawn.conditions import metres_between, slowness_of
from affray.rules.winterdawn.holds import may_attack
from affray.rules.winterdawn.hooks import ACTION
from affray.rules.winterdawn.positions import arc_of_sight, face, ranges_off
from affray.rules.winterdawn.unit import LONG_RANGE, Weapon, WinterDawnUnit
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.forecast.threats import UNCACHEABLE
from affray.sim.kit.bodies import at_best_speed, is_out_of_reach
from affray.sim.kit.facing import FRONT


def threat(battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit) -> float:
    """A round's harm and Spirit taken, by a spell or the weapon in hand, with both pools full.

    Injuries count only for the dice that they cost, and Spirit only once it caps a pool.
    """
    if not (target.is_active() and may_attack(battle, attacker, target)):
        return 0.0
    striker = attacker.clone()
    victim = target.clone()
    for preview in (striker, victim):
        preview.refill_pools()
        preview.is_acting = preview.is_in_second_action = False
        preview.ticks = preview.creature.unhurt
        if preview.spirit > preview.creature.largest_pool:
            preview.spirit = preview.sheet.spirit
    most = 0.0
    for spell in striker.creature.spells:
        most = max(
            most, spell_harm(battle, striker, victim, spell) * _sight(battle, striker, victim)
        )
    for mode in striker.weapon.modes:
        most = max(most, _with_weapon(battle, striker.clone(), victim.clone(), mode))
    return max(most, _with_weapon(battle, striker, victim, striker.weapon))


def _sight(battle: Battle, striker: WinterDawnUnit, victim: WinterDawnUnit) -> float:
    return 1.0 if battle.board.sees(striker.position, victim.position) else 0.5


def _with_weapon(
    battle: Battle, striker: WinterDawnUnit, victim: WinterDawnUnit, weapon: Weapon
) -> float:
    """The threat of one weapon. Both units are clones, and may be moved."""
    if not striker.can_pay(weapon.shared_cost):
        return 0.0
    if weapon.is_far():
        harm = forecast_shot(battle, shot_test(battle, striker, victim, weapon)).harm
        return harm * _sight(battle, striker, victim) / (1 + striker.amount(weapon.unloaded))
    moves = 1
    board = battle.board
    if ranges_off(battle, weapon, striker.position, victim.position) > 0:
        speed = at_best_speed(battle.board, striker.position, speed_of(battle, striker))
        reach = 0 if battle.board.kind == AREAS else weapon.farthest
        if speed == 0 or is_out_of_reach(battle, striker, victim, reach):
            return 0.0
        if battle.board.kind != AREAS:
            speed = max(1, speed // slowness_of(battle, striker))
        moves = max(
            1, (metres_between(battle, striker, victim) - weapon.farthest + speed - 1) // speed
        )
        striker.position, victim.position = board.cells_apart(weapon.reach)
        face(battle, victim, striker.position)
        battle.board = board.unpatched  # a zone on those two cells is nothing to these units
    hit = forecast_attack(battle, attack_test(battle, striker, victim, weapon, ACTION))
    battle.board = board
    return (hit.harm + hit.dealt) / (moves * moves)


def pair_key(battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit) -> int:
    if attacker.has(IN_SHIELD_WALL) or target.has(IN_SHIELD_WALL):
        return UNCACHEABLE
    is_near = battle.board.distance(attacker.position, target.position) <= LONG_RANGE
    arc = arc_of_sight(battle, target, attacker.position) if is_near else FRONT
    is_allowed = may_attack(battle, attacker, target)
    holds = attacker.grappling == target.index
    return 8 * arc + 4 * int(is_allowed) + 2 * int(holds) + int(attacker.taunter == target.index)
