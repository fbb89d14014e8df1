"""Facing, flank and rear, and ranges of attack, on each kind of board."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.unit import Weapon, WinterDawnUnit
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.kit.bodies import is_airborne
from affray.sim.kit.facing import FRONT, REAR, arc, facing_towards, record_facing
from affray.sim.kit.moves import levels_between

LEDGE: Final = 2  # levels: one is a step or a ramp, and more must be climbed


def face(battle: Battle, unit: WinterDawnUnit, cell: int) -> None:
    if battle.board.kind != AREAS and arc(battle.board, unit.position, unit.facing, cell) != FRONT:
        turn_to(battle, unit, facing_towards(battle, unit, cell))


def turn_to(battle: Battle, unit: WinterDawnUnit, facing: int) -> None:
    unit.facing = facing
    if battle.units[unit.index] is unit:  # forecasts turn clones
        record_facing(battle, unit, facing)


def arc_of_attack(battle: Battle, attacker: WinterDawnUnit, defender: WinterDawnUnit) -> int:
    """The arc that an attack comes from. On cells, the acting unit pivots to meet any attack."""
    if battle.board.kind != AREAS:
        return (
            FRONT
            if defender.is_acting
            else arc(battle.board, defender.position, defender.facing, attacker.position)
        )
    earlier = defender.attackers
    return min(REAR, earlier.index(attacker.index) if attacker.index in earlier else len(earlier))


def arc_of_sight(battle: Battle, unit: WinterDawnUnit, cell: int) -> int:
    return (
        FRONT if battle.board.kind == AREAS else arc(battle.board, unit.position, unit.facing, cell)
    )


def ranges_off(battle: Battle, weapon: Weapon, origin: int, cell: int) -> int:
    """By how many ranges a cell lies outside a melee weapon's own."""
    distance = battle.board.distance(origin, cell)
    if battle.board.kind == AREAS:
        return distance
    return max(0, max(weapon.nearest - distance, distance - weapon.farthest))


def is_in_range(battle: Battle, weapon: Weapon, origin: int, cell: int) -> bool:
    return ranges_off(battle, weapon, origin, cell) == 0 and battle.board.sees(origin, cell)


def is_a_face(board: Board, cell: int, onward: int) -> bool:
    """Whether the step needs climbing, up or down."""
    return levels_between(board, cell, onward) >= LEDGE and not is_airborne(board, cell)
