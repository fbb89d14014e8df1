"""Giving a unit a condition, and how long that lasts (§5.1.7)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.combatant import NO_TIMERS, Combatant, Timer, combatants
from affray.rules.heroes3d6.hooks import (
    AIM,
    ANY_ROLL,
    DAMAGE_CHECK,
    DEFENCE,
    ROLLED,
    ROUND_ENDS,
    Roll,
)
from affray.sim.battle import Battle
from affray.sim.events import Event
from affray.sim.traits import Handler, Trait
from affray.sim.units import Unit

# The names of the conditions of which an attack uses up a stack, so that forecasts can follow.
SPENT_BY_ATTACKING: Final[set[str]] = set()
SPENT_BY_DEFENDING: Final[set[str]] = {"vulnerable", "hardened"}
SPENT_AT_ONCE: Final[set[str]] = set()  # those of them that go with all their stacks


def afflict(battle: Battle, unit: Combatant, condition: Trait, rounds: int = 0) -> None:
    """A condition that does not stack: for so many rounds, or until something ends it."""
    if not unit.is_active():
        return
    had_it_for_good = unit.has(condition) and all(
        timer.condition is not condition for timer in unit.timers
    )
    if not unit.has(condition):
        battle.impose(unit, condition)
    unit.timers = [timer for timer in unit.timers if timer.condition is not condition]
    if rounds > 0 and not had_it_for_good:
        unit.timers = [*unit.timers, Timer(condition, rounds, None)]


def pile_on(battle: Battle, unit: Combatant, condition: Trait, rounds: int = 0) -> None:
    """One more stack of a condition, which runs out by itself if it has so many rounds."""
    if unit.is_active():
        battle.impose(unit, condition)
        if rounds > 0:
            unit.timers = [*unit.timers, Timer(condition, rounds, None, True)]


def end(battle: Battle, unit: Combatant, condition: Trait) -> None:
    """With its timer, and its mark."""
    battle.lift(unit, condition)
    if unit.timers:
        unit.timers = [timer for timer in unit.timers if timer.condition is not condition]
    if condition.name in unit.marks:
        unit.marks = {name: mark for name, mark in unit.marks.items() if name != condition.name}


def pass_time(battle: Battle, sides: list[int]) -> None:
    """These sides have had their resolution."""
    for unit in combatants(battle):
        if not unit.timers:
            continue
        timers = unit.timers
        unit.timers = NO_TIMERS
        for timer in timers:
            everyone = [side for side in range(len(battle.fighting)) if battle.fighting[side] > 0]
            waiting = everyone
            if timer.waiting_for is not None:
                waiting = [
                    side for side in timer.waiting_for if side in everyone and side not in sides
                ]
            rounds = timer.rounds if waiting else timer.rounds - 1
            if rounds > 0:
                rest = Timer(timer.condition, rounds, waiting or everyone, timer.is_a_stack)
                unit.timers = [*unit.timers, rest]
            elif timer.is_a_stack:
                use_a_stack(battle, unit, timer.condition.name)
            else:
                end(battle, unit, timer.condition)


def for_one_roll(name: str, roll_name: str, edge: int, bonus: int = 0) -> Trait:
    """Each stack changes the owner's next roll of that name, or with none, its next of any."""

    def change(battle: Battle, owner: Combatant, roll: Roll) -> None:
        if roll_name in ("", roll.name):
            add_edge(roll, edge)
            roll.bonus += bonus

    return Trait(name, ANY_ROLL.as_actor(change), used_up_by(name, roll_name))


def adding_up(name: str, roll_name: str, edge: int) -> Trait:
    """All its stacks change the owner's next roll of that name together."""

    def change(battle: Battle, owner: Combatant, roll: Roll) -> None:
        if roll.name == roll_name:
            add_edge(roll, edge * owner.count(name))

    SPENT_AT_ONCE.add(name)
    return Trait(name, ANY_ROLL.as_actor(change), used_up_by(name, roll_name))


def used_up_by(name: str, roll_name: str) -> Handler:
    if roll_name in ("", AIM, DAMAGE_CHECK):
        SPENT_BY_ATTACKING.add(name)
    if roll_name in ("", DEFENCE):
        SPENT_BY_DEFENDING.add(name)

    def use_up(battle: Battle, owner: Combatant, roll: Roll) -> None:
        if roll_name in ("", roll.name):
            for _ in range(owner.count(name) if name in SPENT_AT_ONCE else 1):
                use_a_stack(battle, owner, name)

    return ROLLED.as_actor(use_up)


def use_a_stack(battle: Battle, owner: Combatant, name: str) -> None:
    condition = owner.traits.by_name.get(name)
    if condition is not None and owner.count(name) > 1:
        battle.lift(owner, condition, 1)
    elif condition is not None:
        end(battle, owner, condition)


def add_edge(roll: Roll, edge: int) -> None:
    roll.edge_bonuses += max(0, edge)
    roll.edge_penalties += max(0, -edge)


def until_the_round_ends(name: str) -> Handler:
    def expire(battle: Battle, owner: Combatant, start: Event[Unit]) -> None:
        if owner.knows(name):
            end(battle, owner, owner.traits.by_name[name])

    return ROUND_ENDS.as_actor(expire)
