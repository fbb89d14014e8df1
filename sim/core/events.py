"""Events, and the hooks through which traits hear of them.

A `Modifier` is pure: rolls and forecasts both ask it. A `Trigger` has effects: its handlers may
change the event, cancel it or offer a reaction, and whatever they start resolves first.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any, Final, Generic, TypeVar, final

from mypy_extensions import i64, mypyc_attr

from affray.sim.board.cells import STEP, UNREACHABLE
from affray.sim.core.items import TOTAL, Item, sum_of
from affray.sim.core.traits import AS_ACTOR, AS_ANYONE, AS_TARGET, ROLES, Handler, TraitSet
from affray.sim.core.units import Unit
from affray.sim.core.weapons import WeaponBase

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle

DEEPEST_CHAIN: Final = 32

U = TypeVar("U", bound=Unit)

_slots: Final = count(0, ROLES)
_bits: Final = count()
_BITS: Final = 60


class Event(Generic[U]):
    """Something that `actor` does to `target`; they are one unit when nobody else is involved."""

    def __init__(self, actor: U, target: U) -> None:
        self.actor = actor
        self.target = target
        self.gear: TraitSet | None = None  # the traits of what the actor uses, heard as its own
        self.cancelled = False
        self.items: list[Item] | None = None  # while the battle `is_itemising`

    def numbers(self) -> dict[str, int]:
        """If it is a roll: its modifiers so far, by measure. A state, such as advantage, is 1."""
        return {}

    def add_item(self, item: Item) -> None:
        if item.amount != 0:
            self.items = [*(self.items or []), item]


E = TypeVar("E", bound=Event[Any])


class Hook(Generic[E]):
    def __init__(self, name: str) -> None:
        self.name = name
        self.slot: i64 = next(_slots)
        self.bit: i64 = 0  # until some trait watches it

    def as_actor(self, call: Callable[[Battle, U, E], None]) -> Handler:
        return Handler(self.slot + AS_ACTOR, call)

    def as_target(self, call: Callable[[Battle, U, E], None]) -> Handler:
        return Handler(self.slot + AS_TARGET, call)

    def as_anyone(self, call: Callable[[Battle, U, E], None]) -> Handler:
        handler = self.as_guard(call)
        handler.hears_afar = self.bit
        return handler

    def as_guard(self, call: Callable[[Battle, U, E], None]) -> Handler:
        """A quicker `as_anyone`, for a handler that heeds only foes in `guarded_reach`."""
        if self.bit == 0:
            self.bit = 1 << next(_bits) % _BITS  # sharing one would cost only a wasted look
        return Handler(self.slot + AS_ANYONE, call, self.bit)

    def is_heard(self, battle: Battle, actor: Unit, target: Unit) -> bool:
        """Whether any unit may have a handler, so that the event is worth building."""
        return (
            actor.traits.hears(self.slot + AS_ACTOR)
            or target.traits.hears(self.slot + AS_TARGET)
            or battle.watched & self.bit != 0
        )

    def _call_handlers(self, battle: Battle, event: Event[Unit]) -> None:
        actor = event.actor
        target = event.target
        if event.gear is not None and event.gear.hears(self.slot + AS_ACTOR):
            _call(event.gear.handlers(self.slot + AS_ACTOR), battle, actor, event)
        if actor.traits.hears(self.slot + AS_ACTOR):
            _call(actor.traits.handlers(self.slot + AS_ACTOR), battle, actor, event)
        if target.traits.hears(self.slot + AS_TARGET):
            _call(target.traits.handlers(self.slot + AS_TARGET), battle, target, event)
        if battle.watched & self.bit != 0:
            self._call_watchers(battle, event)

    def _call_watchers(self, battle: Battle, event: Event[Unit]) -> None:
        if not self._concerns_a_watcher(battle, event.actor):
            return
        slot = self.slot + AS_ANYONE
        listeners = [index for index in battle.watchers if battle.units[index].traits.hears(slot)]
        for watcher in battle.in_fair_order(listeners):
            if watcher.traits.hears(slot):
                _call(watcher.traits.handlers(slot), battle, watcher, event)

    def _concerns_a_watcher(self, battle: Battle, actor: Unit) -> bool:
        for index in battle.watchers:
            unit = battle.units[index]
            if unit.traits.hears_afar & self.bit != 0 or (
                unit.side != actor.side
                and unit.is_active()
                and battle.board.distance(unit.position, actor.position) <= unit.guarded_reach()
            ):
                return True
        return False

    def steps_unheard(self, battle: Battle, mover: Unit) -> i64:
        """How many steps a unit can surely take, if nobody else moves, before a handler hears."""
        if mover.traits.hears(self.slot + AS_ACTOR) or mover.traits.hears(self.slot + AS_TARGET):
            return 0
        board = battle.board
        room: i64 = UNREACHABLE
        if battle.watched & self.bit == 0:
            return room
        if board.has_layers and board.body_at(mover.position).phase > 0:  # its steps may be long
            return 0
        for index in battle.watchers:
            unit = battle.units[index]
            if unit.traits.hears_afar & self.bit != 0:
                return 0
            if unit.side != mover.side and unit.is_active():
                gap = board.span(unit.position, mover.position) - STEP * (
                    i64(unit.guarded_reach()) + 1
                )
                room = gap if gap < room else room
        return room // board.diagonal

    def _call_modifiers(self, battle: Battle, event: Event[Unit]) -> None:
        # A cut chain silences effects only: rolls still under way keep their modifiers.
        cut = battle.chain_is_cut
        battle.chain_is_cut = False
        self._call_handlers(battle, event)
        battle.chain_is_cut = cut


def _call(handlers: list[Handler], battle: Battle, owner: Unit, event: Event[Unit]) -> None:
    for handler in handlers:
        if event.cancelled or battle.chain_is_cut:
            return
        cause = battle.cause
        if battle.is_itemising:
            _call_and_credit(handler, battle, owner, event)
        else:
            handler.call(battle, owner, event)
        battle.cause = cause


def _call_and_credit(handler: Handler, battle: Battle, owner: Unit, event: Event[Unit]) -> None:
    """Credit a handler's source with whatever it changes and does not name itself."""
    before = event.numbers()
    earlier = len(event.items or [])
    handler.call(battle, owner, event)
    named = (event.items or [])[earlier:]
    for measure, number in event.numbers().items():
        change = number - before.get(measure, 0) - sum_of(named, measure)
        event.add_item(Item(handler.source, change, measure))


@final
class Modifier(Hook[E]):
    def ask(self, battle: Battle, event: E) -> None:
        self._call_modifiers(battle, event)


@final
class Trigger(Hook[E]):
    def announce(self, battle: Battle, event: E) -> bool:
        """Let handlers react, and return whether the event still stands."""
        announced: Event[Unit] = event
        if battle.depth >= DEEPEST_CHAIN and not battle.chain_is_cut:
            # The whole chain stops, not just its tip: one that branches would never unwind.
            battle.chain_is_cut = True
            battle.record(
                "chain_cut",
                announced.actor.index,
                self.name,
                outcome="too_deep",
                amount=battle.depth,
            )
        battle.depth += 1
        self._call_handlers(battle, announced)
        battle.depth -= 1
        if battle.depth == 0:
            battle.chain_is_cut = False
        return not announced.cancelled


@final
@mypyc_attr(free_list_len=1)
class Value(Event[Unit]):
    def __init__(self, actor: Unit, target: Unit, amount: int) -> None:
        super().__init__(actor, target)
        self.amount = amount
        self.weapon: WeaponBase | None = None

    def numbers(self) -> dict[str, int]:
        return {TOTAL: self.amount}


@final
class Stat(Hook[Value]):
    """A number that is read through its modifiers."""

    def of(self, battle: Battle, unit: Unit, base: int) -> int:
        return self.between(battle, unit, unit, base)

    def between(self, battle: Battle, actor: Unit, target: Unit, base: int) -> int:
        if not self.is_heard(battle, actor, target):
            return base
        return self._modified(battle, actor, target, None, base)

    def of_attack(
        self, battle: Battle, actor: Unit, target: Unit, weapon: WeaponBase | None, base: int
    ) -> int:
        if not self.is_heard(battle, actor, target):
            return base
        return self._modified(battle, actor, target, weapon, base)

    def _modified(
        self, battle: Battle, actor: Unit, target: Unit, weapon: WeaponBase | None, base: int
    ) -> int:
        value = Value(actor, target, base)
        value.weapon = weapon
        self._call_modifiers(battle, value)
        return value.amount

    def items(
        self,
        battle: Battle,
        actor: Unit,
        target: Unit,
        base: int,
        measure: str,
        weapon: WeaponBase | None = None,
    ) -> list[Item]:
        """What each source adds to `base` in `between`, while the battle `is_itemising`."""
        value = Value(actor, target, base)
        value.weapon = weapon
        self._call_modifiers(battle, value)
        return [Item(item.source, item.amount, measure) for item in value.items or []]


def signal(trigger: Trigger[Event[Unit]], battle: Battle, unit: Unit) -> bool:
    """Announce an event that concerns one unit and has no details."""
    return not trigger.is_heard(battle, unit, unit) or trigger.announce(battle, Event(unit, unit))


TURN_STARTS: Final[Trigger[Event[Unit]]] = Trigger("turn_starts")
TURN_ENDS: Final[Trigger[Event[Unit]]] = Trigger("turn_ends")
ROUND_BEGINS: Final[Trigger[Event[Unit]]] = Trigger("round_begins")
ARRIVED: Final[Trigger[Event[Unit]]] = Trigger("arrived")  # at the fight's start, or later
WOULD_FALL: Final[Trigger[Event[Unit]]] = Trigger("would_fall")  # cancelling it keeps the unit up
REACTIONS: Final = Stat("reactions")  # the reaction points that it may spend
MOVED: Final[Trigger[Event[Unit]]] = Trigger("moved")
# The unit has stopped fighting, or a fleeing one has left or fallen.
STATUS_CHANGED: Final[Trigger[Event[Unit]]] = Trigger("status_changed")
