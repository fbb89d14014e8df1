"""The steps of a turn, for systems whose units act one at a time."""

from __future__ import annotations

from typing import Final

from affray.sim.core.agenda import Entry
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import choose_action
from affray.sim.core.events import TURN_ENDS, signal
from affray.sim.core.flight import drop_fliers
from affray.sim.core.options import END_TURN, Option
from affray.sim.core.units import Unit

_TIEBREAK_BITS: Final = 30


def schedule_turn(battle: Battle, unit: Unit, initiative: int, kind: int) -> None:
    """Put a turn on this round's agenda: the highest initiative first, and ties at random."""
    tick = -(initiative << _TIEBREAK_BITS) - battle.tiebreak(unit.index, -2)
    battle.agenda.schedule(Entry(battle.round, tick, kind, unit.index))


def repeat_next_round(battle: Battle, entry: Entry) -> None:
    battle.agenda.schedule(Entry(entry.round + 1, entry.tick, entry.kind, entry.unit))


def begin_turn(battle: Battle, unit: Unit) -> int:
    """Log a unit's turn, and return that event: the cause of the turn's actions."""
    battle.note_acting(unit.side)
    if battle.log is not None:
        battle.cause = battle.record("turn", unit.index)
    return battle.cause


def next_action(battle: Battle, unit: Unit, turn: int) -> Option | None:
    """Ask for a unit's next action and pay its action points. None means that the turn is over."""
    drop_fliers(battle)
    if not unit.is_fighting() or battle.is_decided():
        return None
    option = choose_action(battle, unit, battle.template_of(unit).menu)
    if option.action is END_TURN:
        return None
    unit.action_points -= option.cost
    battle.cause = turn
    return option


def end_turn(battle: Battle, unit: Unit, turn: int) -> None:
    """Announce the end of a turn, even of one in which its unit fell."""
    if battle.encounter.has_abilities and not battle.is_decided():
        battle.cause = turn
        signal(TURN_ENDS, battle, unit)
