"""Traits: a perk, condition, weapon tag or ability as one record with its handlers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

# Whose trait hears an event. Each hook takes one slot for each role.
AS_ACTOR: Final = 0
AS_TARGET: Final = 1
AS_ANYONE: Final = 2
ROLES: Final = 3


def watch_bit(slot: int) -> int:
    """Hooks may share one, which costs only a wasted look."""
    return 1 << (slot // ROLES % 60)


@final
class Handler:
    """`call(battle, owner, event)`, filed under the slot of a hook and a role."""

    def __init__(self, slot: int, call: Callable[[Any, Any, Any], None]) -> None:
        self.slot = slot
        self.call = call


@final
class Trait:
    """A named set of handlers. It holds no state: its stacks are counted on the unit."""

    def __init__(self, name: str, *handlers: Handler) -> None:
        self.name = name
        self.handlers = handlers


@final
class TraitSet:
    """Traits with their handlers filed by slot. It never changes, so units can share it.

    Handlers run in the order of their traits' names. Sets that grow from one another are kept,
    so gaining a condition costs a look-up.
    """

    def __init__(self, traits: list[Trait], family: dict[str, TraitSet] | None = None) -> None:
        self.by_name = {trait.name: trait for trait in sorted(traits, key=_name_of)}
        self.watches: i64 = 0  # the `watch_bit` of each hook that it hears as anyone
        self._table: list[list[Handler]] = []
        self._family: dict[str, TraitSet] = {} if family is None else family
        self._family["\0".join(self.by_name)] = self
        self._toggled: dict[str, TraitSet] = {}
        for trait in self.by_name.values():
            for handler in trait.handlers:
                while len(self._table) <= handler.slot:
                    self._table.append([])
                self._table[handler.slot].append(handler)
                if handler.slot % ROLES == AS_ANYONE:
                    self.watches |= watch_bit(handler.slot)
        self._counts = vec[i64]([len(handlers) for handlers in self._table])

    def hears(self, slot: i64) -> bool:
        return slot < len(self._counts) and self._counts[slot] > 0

    def handlers(self, slot: i64) -> list[Handler]:
        """For a slot that it `hears`."""
        return self._table[slot]

    def has(self, trait: Trait) -> bool:
        return trait.name in self.by_name

    def plus(self, trait: Trait) -> TraitSet:
        return self if self.has(trait) else self._toggle(trait)

    def minus(self, trait: Trait) -> TraitSet:
        return self._toggle(trait) if self.has(trait) else self

    def _toggle(self, trait: Trait) -> TraitSet:
        known = self._toggled.get(trait.name)
        if known is None:
            traits = [other for other in self.by_name.values() if other.name != trait.name]
            if not self.has(trait):
                traits.append(trait)
            known = self._family.get("\0".join(sorted([other.name for other in traits])))
            if known is None:
                known = TraitSet(traits, self._family)
            self._toggled[trait.name] = known
        return known


def _name_of(trait: Trait) -> str:
    return trait.name


def those_that_apply(*candidates: tuple[Trait, bool]) -> TraitSet:
    return TraitSet([trait for trait, applies in candidates if applies])
