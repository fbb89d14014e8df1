"""Events, and the hooks through which traits hear of them.

A `Modifier` is pure: rolls and forecasts both ask it. A `Trigger` has effects: its handlers may
change the event, cancel it or offer a reaction, and whatever they start resolves first.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any, Final, Generic, TypeVar, final

from affray.sim.traits import AS_ACTOR, AS_ANYONE, AS_TARGET, ROLES, Handler, TraitSet
from affray.sim.units import Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle

DEEPEST_CHAIN: Final = 32

U = TypeVar("U", bound=Unit)

_slots: Final = count(0, ROLES)


class Event(Generic[U]):
    """Something that `actor` does to `target`; they are one unit when nobody else is involved."""

    def __init__(self, actor: U, target: U) -> None:
        self.actor = actor
        self.target = target
        self.gear: TraitSet | None = None  # the traits of what the actor uses, heard as its own
        self.cancelled = False


E = TypeVar("E", bound=Event[Any])


class Hook(Generic[E]):
    def __init__(self, name: str) -> None:
        self.name = name
        self.slot: int = next(_slots)
        self.watched = False

    def as_actor(self, call: Callable[[Battle, U, E], None]) -> Handler:
        return Handler(self.slot + AS_ACTOR, call)

    def as_target(self, call: Callable[[Battle, U, E], None]) -> Handler:
        return Handler(self.slot + AS_TARGET, call)

    def as_anyone(self, call: Callable[[Battle, U, E], None]) -> Handler:
        self.watched = True
        return Handler(self.slot + AS_ANYONE, call)

    def is_heard(self, battle: Battle, actor: Unit, target: Unit) -> bool:
        """Whether any unit may have a handler, so that the event is worth building."""
        return (
            len(actor.traits.handlers(self.slot + AS_ACTOR)) > 0
            or len(target.traits.handlers(self.slot + AS_TARGET)) > 0
            or (self.watched and len(battle.watchers) > 0)
        )

    def _call_handlers(self, battle: Battle, event: Event[Unit]) -> None:
        if event.gear is not None:
            _call(event.gear.handlers(self.slot + AS_ACTOR), battle, event.actor, event)
        _call(event.actor.traits.handlers(self.slot + AS_ACTOR), battle, event.actor, event)
        _call(event.target.traits.handlers(self.slot + AS_TARGET), battle, event.target, event)
        if self.watched and battle.watchers:
            for watcher in battle.in_fair_order(battle.watchers):
                _call(watcher.traits.handlers(self.slot + AS_ANYONE), battle, watcher, event)


def _call(handlers: list[Handler], battle: Battle, owner: Unit, event: Event[Unit]) -> None:
    for handler in handlers:
        if event.cancelled or battle.chain_is_cut:
            return
        cause = battle.cause
        handler.call(battle, owner, event)
        battle.cause = cause


@final
class Modifier(Hook[E]):
    def ask(self, battle: Battle, event: E) -> None:
        # A cut chain silences effects only: rolls still under way keep their modifiers.
        cut = battle.chain_is_cut
        battle.chain_is_cut = False
        self._call_handlers(battle, event)
        battle.chain_is_cut = cut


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
class Value(Event[Unit]):
    def __init__(self, actor: Unit, target: Unit, amount: int) -> None:
        super().__init__(actor, target)
        self.amount = amount


@final
class Stat(Hook[Value]):
    """A number that is read through its modifiers."""

    def of(self, battle: Battle, unit: Unit, base: int) -> int:
        return self.between(battle, unit, unit, base)

    def between(self, battle: Battle, actor: Unit, target: Unit, base: int) -> int:
        if not self.is_heard(battle, actor, target):
            return base
        value = Value(actor, target, base)
        cut = battle.chain_is_cut
        battle.chain_is_cut = False
        self._call_handlers(battle, value)
        battle.chain_is_cut = cut
        return value.amount


def signal(trigger: Trigger[Event[Unit]], battle: Battle, unit: Unit) -> bool:
    """Announce an event that concerns one unit and has no details."""
    return not trigger.is_heard(battle, unit, unit) or trigger.announce(battle, Event(unit, unit))


TURN_STARTS: Final[Trigger[Event[Unit]]] = Trigger("turn_starts")
MOVED: Final[Trigger[Event[Unit]]] = Trigger("moved")
# The unit has stopped fighting, or a fleeing one has left or fallen.
STATUS_CHANGED: Final[Trigger[Event[Unit]]] = Trigger("status_changed")
