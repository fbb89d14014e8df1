"""Fliers that fall."""

from __future__ import annotations

from typing import TYPE_CHECKING

from affray.sim.board.bodies import HIGH, ON_GROUND
from affray.sim.board.cells import AREAS
from affray.sim.core.placement import room_near
from affray.sim.core.units import DEAD, Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle


def drop_fliers(battle: Battle) -> None:
    """Bring down every flier that is knocked down or has fallen. Call it after anything is done."""
    if battle.board.has_layers:
        falling = [unit.index for unit in battle.units if must_fall(battle, unit)]
        for unit in battle.in_fair_order(falling):
            if must_fall(battle, unit):
                _drop(battle, unit)


def must_fall(battle: Battle, unit: Unit) -> bool:
    if unit.position < 0 or not battle.board.layer_of(unit.position).is_airborne:
        return False
    return unit.has_fallen() or (
        unit.is_active() and battle.rules.mechanics.is_knocked_down(battle, unit)
    )


def levels_to_fall(battle: Battle, unit: Unit) -> int:
    """How far a flier would fall. Over blocked ground, a chasm say, it falls as if from high."""
    board = battle.board
    below = board.ground(board.at_altitude(unit.position, ON_GROUND))
    levels = board.ground(unit.position).height - below.height
    if board.kind == AREAS and board.altitude(unit.position) == HIGH:
        levels += board.layout.high
    return max(levels, board.layout.high) if below.blocked else levels


def landing(battle: Battle, unit: Unit) -> int:
    """Where a flier would come to rest if it fell."""
    return room_near(battle, unit, battle.board.at_altitude(unit.position, ON_GROUND))


def _drop(battle: Battle, unit: Unit) -> None:
    levels = levels_to_fall(battle, unit)
    outer = battle.cause
    battle.cause = battle.record("effect", unit.index, "falls_from_the_air", amount=levels)
    battle.move(unit, landing(battle, unit), "fall")
    if unit.is_active() and battle.board.ground(unit.position).blocked:  # no room on either brink
        battle.force_status(unit, DEAD, "fell")
    elif unit.is_active() and levels > 0:
        battle.rules.mechanics.fall(battle, unit, levels)
    battle.cause = outer
