"""Creature types (§5.12.3), load (§7.1), and room in an area (§5.3.2)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.hooks import (
    ATTACK_SHAPE,
    DAMAGE_ROLL,
    DEFENCE_ROLL,
    FELT_WOUNDS,
    LETHALITY,
    NERVE,
    RANGE,
    Attack,
    Roll,
)
from affray.rules.heroes3d6.unit import HUGE, LARGE, TITANIC, HeroesUnit, units_of
from affray.rules.heroes3d6.wounds import edge_penalty
from affray.sim.board.bodies import IN_REACH
from affray.sim.core.battle import Battle
from affray.sim.core.events import Value
from affray.sim.core.traits import Trait
from affray.sim.kit.modifiers import add_one, set_to_zero

FOOTPRINT: Final = 4  # areas, of a titanic creature
TITANIC_REACH: Final = 2
LEAST_ENDURANCE: Final = (0, 0, 4, 6, 8)  # by size
_POWER: Final = (0, 0, 1, 2, 3)
_CLEAVE: Final = (0, 0, 1, 1, 2)


def _hard_to_hit(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    defence.bonus += 1


def _sweep(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.cleave += _CLEAVE[owner.creature.size] if attack.is_close else 0


def _weigh_in(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    if damage.is_close or owner.creature.size >= HUGE:
        damage.bonus += _POWER[owner.creature.size]


def _inured(battle: Battle, owner: HeroesUnit, lethality: Value) -> None:
    source = lethality.actor
    if source is not owner and isinstance(source, HeroesUnit) and source.creature.size <= LARGE:
        lethality.amount = max(1, lethality.amount - 1)


def footprint(battle: Battle, unit: HeroesUnit) -> list[int]:
    """The positions that a unit fills: its own, and the first few linked if it is titanic.

    A titanic creature whose body covers several cells fills just those.
    """
    is_sprawling = (
        unit.creature.size == TITANIC and battle.board.body_at(unit.position).footprint == 1
    )
    more = FOOTPRINT - 1 if is_sprawling else 0
    return [unit.position, *battle.board.positions[unit.position].neighbours[:more]]


def _sprawl(battle: Battle, owner: HeroesUnit, reach: Value) -> None:
    """Measure the range to a titanic creature from the nearest of its areas."""
    origin = reach.actor.position
    nearest = min([battle.board.distance(origin, cell) for cell in footprint(battle, owner)])
    reach.amount += battle.board.distance(origin, owner.position) - nearest


SMALL_CREATURE: Final = Trait("small", DEFENCE_ROLL.as_actor(_hard_to_hit))
BIG_CREATURE: Final = Trait("big", ATTACK_SHAPE.as_actor(_sweep), DAMAGE_ROLL.as_actor(_weigh_in))
TITANIC_CREATURE: Final = Trait("titanic", LETHALITY.as_target(_inured), RANGE.as_target(_sprawl))
MINDLESS: Final = Trait("mindless", FELT_WOUNDS.as_actor(set_to_zero), NERVE.as_actor(add_one))
FEARLESS: Final = Trait("fearless", NERVE.as_actor(add_one))


LADEN: Final = Trait("laden", DEFENCE_ROLL.as_actor(edge_penalty))


def _bulk(unit: HeroesUnit, room: int) -> int:
    return room if unit.creature.size >= HUGE else 2 if unit.creature.size == LARGE else 1


def has_room(battle: Battle, unit: HeroesUnit, position: int) -> bool:
    """Whether a unit fits in every area under it. There is always room high up and underground."""
    board = battle.board
    if position < board.size:
        return _has_room_in(battle, unit, position)
    return board.altitude(position) > IN_REACH or all(
        _has_room_in(battle, unit, cell) for cell in board.cells_of(position)
    )


def _fills(battle: Battle, unit: HeroesUnit, cell: int) -> bool:
    board = battle.board
    if unit.position < board.size:
        return cell in footprint(battle, unit)
    return board.altitude(unit.position) <= IN_REACH and any(
        board.overlap(cell, position) for position in footprint(battle, unit)
    )


def _has_room_in(battle: Battle, unit: HeroesUnit, cell: int) -> bool:
    """Whether a unit fits in an area. Smaller creatures can go between the legs of a huge one."""
    room = battle.board.ground(cell).capacity or unit.creature.usual_capacity
    if room == 0:
        return True
    taken = 0
    for other in units_of(battle):
        is_there = other.index != unit.index and other.is_active() and _fills(battle, other, cell)
        if is_there and (other.creature.size < HUGE or unit.creature.size >= other.creature.size):
            taken += (
                _bulk(other, room)
                if unit.creature.size < HUGE or other.creature.size >= HUGE
                else 0
            )
    return taken == 0 or taken + _bulk(unit, room) <= room
