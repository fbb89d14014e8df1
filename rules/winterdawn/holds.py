"""Being grappled, pinned and choked."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.hooks import ANY_TEST, SHIELD, SPEED, Test
from affray.rules.winterdawn.pools import free_test
from affray.rules.winterdawn.unit import BRAWLING, RESOURCES, WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, ActiveEffect, EffectDef
from affray.sim.core.events import MOVED, STATUS_CHANGED, TURN_STARTS, Event
from affray.sim.core.units import DOWN, NOBODY, Unit
from affray.sim.kit.grapples import grapplers_of, slipping_grapplers
from affray.sim.kit.modifiers import set_to_zero

CHOKED_SINCE: Final = RESOURCES.counter("choked since")


def may_attack(battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit) -> bool:
    """Whether grapples allow an attack: those in a grapple attack only each other."""
    if attacker.grappling != NOBODY:
        return attacker.grappling == target.index
    return not attacker.has(GRAPPLED) or target.grappling == attacker.index


def is_open_to_attack(battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit) -> bool:
    """Whether a target is a foe, active and in sight, that no grapple keeps the attacker from."""
    is_a_foe = target.side != attacker.side and target.is_active()
    is_allowed = is_a_foe and may_attack(battle, attacker, target)
    return is_allowed and battle.board.sees(attacker.position, target.position)


def take_hold(battle: Battle, grappler: WinterDawnUnit, held: WinterDawnUnit) -> None:
    grappler.grappling = held.index
    grappler.movement = held.movement = 0
    battle.impose(grappler, GRAPPLING)
    battle.impose(held, GRAPPLED, source=grappler.index)


def let_go(battle: Battle, grappler: Unit, held: Unit) -> None:
    grappler.grappling = NOBODY
    battle.lift(grappler, GRAPPLING)
    battle.lift(held, GRAPPLED, 1)
    if not grapplers_of(battle, held):
        battle.lift(held, PINNED)
        battle.lift(held, CHOKED)


def _lose_grip(battle: Battle, owner: WinterDawnUnit, change: Event[Unit]) -> None:
    for grappler in slipping_grapplers(battle, owner):
        let_go(battle, grappler, owner)


def _cramped(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if test.is_attack and test.skill.name != BRAWLING:
        test.malus += 1


def _held_fast(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    test.malus += owner.stacks(GRAPPLED) if test.is_physical else 0


GRAPPLING: Final = EffectDef(
    "grappling",
    ANY_TEST.as_actor(_cramped),
    SPEED.as_actor(set_to_zero),
    SHIELD.as_actor(set_to_zero),
)
# One stack for each grappler.
GRAPPLED: Final[EffectDef] = EffectDef(
    "grappled",
    ANY_TEST.as_actor(_cramped),
    ANY_TEST.as_actor(_held_fast),
    SPEED.as_actor(set_to_zero),
    SHIELD.as_actor(set_to_zero),
    MOVED.as_anyone(_lose_grip),
    STATUS_CHANGED.as_anyone(_lose_grip),
    stacking=ADD,
)


def _slip_free(battle: Battle, held: WinterDawnUnit, ended: ActiveEffect) -> None:
    """End the holds on a unit that an ability has cured of being grappled."""
    if not held.has(GRAPPLED):
        for grappler in grapplers_of(battle, held):
            let_go(battle, grappler, held)


GRAPPLED.on_end = _slip_free


def _held_down(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    test.malus += 1 if test.is_physical else 0


PINNED: Final[EffectDef] = EffectDef("pinned", ANY_TEST.as_actor(_held_down), stacking=ADD)
# Its stacks are the MoS still needed to come round.
UNCONSCIOUS: Final[EffectDef] = EffectDef("unconscious", stacking=ADD)
MOS_TO_WAKE: Final = 10


def _gasp(battle: Battle, owner: WinterDawnUnit, turn: Event[Unit]) -> None:
    if free_test(battle, owner, "resist_fatigue") < battle.round - owner.amount(CHOKED_SINCE):
        battle.set_status(owner, DOWN, "choked")
        if owner.status == DOWN:
            battle.impose(owner, UNCONSCIOUS, MOS_TO_WAKE)


CHOKED: Final = EffectDef("choked", TURN_STARTS.as_actor(_gasp))
