"""Traits: a perk, condition, weapon tag or ability as one record with its handlers."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.core.restrictions import Resistance

# Whose trait hears an event. Each hook takes one slot for each role.
AS_ACTOR: Final = 0
AS_TARGET: Final = 1
AS_ANYONE: Final = 2
ROLES: Final = 3

_ids: Final = count(-1, -1)


@final
class Handler:
    """A function `call(battle, owner, event)`, filed under the slot of a hook and a role."""

    def __init__(self, slot: int, call: Callable[[Any, Any, Any], None], watches: int = 0) -> None:
        self.slot = slot
        self.call = call
        self.watches: i64 = watches  # the hook's bit, if it hears it as anyone
        self.hears_afar: i64 = 0  # the same, unless it is `as_guard`
        self.source = ""  # what a replay credits its modifiers to: by default, its trait's name

    def called(self, source: str) -> Handler:
        self.source = source
        return self


class Trait:
    """A set of handlers, which holds no state. Two traits of one name are still two traits.

    The rules' own traits have ids below 0. An encounter numbers its abilities' traits from 0.
    """

    def __init__(self, name: str, *handlers: Handler) -> None:
        self.name = name
        self.id: int = next(_ids)
        self.handlers = handlers
        self.is_optional = False
        self.flags: i64 = 0  # see `restrictions`
        self.blocks: list[Trait] = []  # the effects that cannot be laid on its owner
        self.blocked_states: list[str] = []  # such as a stance, which is no effect
        self.resistances: list[Resistance] = []

    def optional(self) -> Trait:
        """Mark the trait as only offering choices that an agent which takes defaults declines."""
        self.is_optional = True
        return self


@final
class TraitSet:
    """Traits with their handlers filed by slot. It never changes, so units can share it.

    The rules' handlers run in the order of their traits' names, and then those of abilities, by
    id. Sets that grow from one another are kept, so gaining a condition costs a look-up.
    """

    def __init__(
        self, traits: list[Trait], family: dict[frozenset[Trait], TraitSet] | None = None
    ) -> None:
        self._members = set(traits)
        self.in_order = sorted(self._members, key=_place_of)
        self.names = {trait.name for trait in traits if trait.id < 0}  # of the rules' own
        self.watches: i64 = 0  # the bit of each hook that it hears as anyone
        self.hears_afar: i64 = 0
        self._table: list[list[Handler]] = []
        self._family: dict[frozenset[Trait], TraitSet] = {} if family is None else family
        self._family[frozenset(traits)] = self
        self._toggled: dict[Trait, TraitSet] = {}
        self._essential: TraitSet | None = None
        self.flags: i64 = 0
        self.blocked = {each for trait in traits for each in trait.blocks}
        self.blocked_states = {each for trait in traits for each in trait.blocked_states}
        self.resistances = [each for trait in self.in_order for each in trait.resistances]
        for trait in self.in_order:
            self.flags |= trait.flags
            for handler in trait.handlers:
                while len(self._table) <= handler.slot:
                    self._table.append([])
                self._table[handler.slot].append(handler)
                handler.source = handler.source or trait.name
                self.watches |= handler.watches
                self.hears_afar |= handler.hears_afar
        self._counts = vec[i64]([len(handlers) for handlers in self._table])

    def hears(self, slot: i64) -> bool:
        return slot < len(self._counts) and self._counts[slot] > 0

    def handlers(self, slot: i64) -> list[Handler]:
        """The handlers in a slot that the set `hears`."""
        return self._table[slot]

    def has(self, trait: Trait) -> bool:
        return trait in self._members

    def plus(self, trait: Trait) -> TraitSet:
        return self if self.has(trait) else self._toggle(trait)

    def minus(self, trait: Trait) -> TraitSet:
        return self._toggle(trait) if self.has(trait) else self

    def essential(self) -> TraitSet:
        """The set without its optional traits."""
        if self._essential is None:
            essential = self
            for trait in self.in_order:
                essential = essential.minus(trait) if trait.is_optional else essential
            self._essential = essential
        return self._essential

    def _toggle(self, trait: Trait) -> TraitSet:
        known = self._toggled.get(trait)
        if known is None:
            traits = [other for other in self.in_order if other is not trait]
            if not self.has(trait):
                traits.append(trait)
            known = self._family.get(frozenset(traits))
            if known is None:
                known = TraitSet(traits, self._family)
            self._toggled[trait] = known
        return known


def _place_of(trait: Trait) -> tuple[int, str, int]:
    return (0, trait.name, -trait.id) if trait.id < 0 else (1, "", trait.id)


def those_that_apply(*candidates: tuple[Trait, bool]) -> TraitSet:
    return TraitSet([trait for trait, applies in candidates if applies])
