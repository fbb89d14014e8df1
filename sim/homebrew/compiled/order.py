"""The order of turns in a system with `TurnOrder`. All of its state is on the agenda.

A round's entries lie in three bands of ticks: what is due now, the turns that wait, and expiries.
A turn has no fixed place, so what it imposes is filed under the turn's own tick in the last band,
and is brought forward when that turn comes. If it never does, the expiry ends the round.
"""

from __future__ import annotations

from typing import Any, Final

from affray.sim.core.agenda import BEFORE_ALL, EXPIRY, FIRST_OF_RULES, Entry
from affray.sim.core.battle import NO_CAUSE, Battle
from affray.sim.core.flight import drop_fliers
from affray.sim.core.units import DOWN, NOBODY, Unit

TURN: Final = FIRST_OF_RULES  # in an order of the system's own, its amount is the turn's own tick
CHOICE: Final = FIRST_OF_RULES + 1  # of the next turn; its unit had the last
WAITING: Final = FIRST_OF_RULES + 2  # a turn to come, which is never played as it stands

_NOW: Final = 0
_LATER: Final = 1
_FIRST_OWN_TICK: Final = 2


def has_turns(battle: Battle, unit: Unit) -> bool:
    """Whether a unit stands, or is down in a system with `Dying`."""
    return unit.is_active() or (unit.status == DOWN and battle.rules.mechanics.blasts_harm_the_down)


def _in_the_fight(battle: Battle) -> list[Unit]:
    return battle.in_fair_order([unit.index for unit in battle.units if has_turns(battle, unit)])


def announce_round(battle: Battle, order: Any) -> None:
    battle.tick = BEFORE_ALL - 1  # what it imposes for a round is gone before the next starts
    order.on_round(battle, _in_the_fight(battle))
    battle.tick = BEFORE_ALL
    battle.cause = NO_CAUSE
    drop_fliers(battle)


def line_up(battle: Battle, order: Any) -> None:
    """Replace the turns that were scheduled by initiative with the system's own list."""
    entries = battle.agenda.entries
    units = [battle.units[each.unit] for each in reversed(entries) if each.kind == TURN]
    battle.agenda.entries = [each for each in entries if each.kind != TURN]
    turns = [0] * len(battle.units)
    listed: list[int] = order.turn_order(battle, units)
    for index in listed:
        own_tick = _FIRST_OWN_TICK + turns[index] * len(turns) + index
        turns[index] += 1
        battle.agenda.schedule(Entry(battle.round, _LATER, WAITING, index, own_tick))
    battle.agenda.schedule(Entry(battle.round, _NOW, CHOICE))


def choose_turn(battle: Battle, order: Any, last: int) -> None:
    """Schedule the next turn, with the expiries that come before it and the choice after it."""
    turns = [each for each in reversed(battle.agenda.entries) if _is_waiting(battle, each)]
    if not turns:
        return
    waiting = [battle.units[each.unit] for each in turns]
    index: int = order.next_turn(battle, waiting, None if last == NOBODY else battle.units[last])
    turn = turns[[each.unit for each in turns].index(index)]
    entries = battle.agenda.entries
    due = [
        each
        for each in reversed(entries)
        if each.kind == EXPIRY and each.round == battle.round and each.tick == turn.amount
    ]
    battle.agenda.entries = [each for each in entries if each is not turn and each not in due]
    for expiry in due:
        battle.agenda.schedule(Entry(battle.round, _NOW, EXPIRY, expiry.unit, expiry.amount))
    battle.agenda.schedule(Entry(battle.round, _NOW, TURN, index, turn.amount))
    battle.agenda.schedule(Entry(battle.round, _NOW, CHOICE, index))


def _is_waiting(battle: Battle, entry: Entry) -> bool:
    if entry.kind != WAITING:
        return False
    unit = battle.units[entry.unit]
    return has_turns(battle, unit) and not battle.is_surprised(unit)
