"""The lasting effects of one encounter's abilities: which are the same, and their ids."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count
from typing import TypeVar, cast

from affray.sim.abilities.effects import Damage, Healing
from affray.sim.abilities.lasting import Lasting, LastingModifier, OverTime
from affray.sim.abilities.zones import WrittenZone
from affray.sim.core.effects import STACKINGS, STRONGEST
from affray.sim.core.traits import Trait
from affray.sim.dice.notation import parse
from affray.sim.spec import ability_schema
from affray.sim.words import plain_word

T = TypeVar("T", bound=Trait)
L = TypeVar("L", bound=Lasting)


class Definitions:
    """An encounter's effect definitions. Abilities of one name share effects written alike."""

    def __init__(self) -> None:
        self._ids = count()
        self._known: dict[Hashable, Lasting] = {}
        self._rivals: dict[tuple[str, str], list[Lasting]] = {}
        self._numbers = count()
        self.zones: dict[tuple[int, str, str], WrittenZone] = {}

    def next_number(self) -> int:
        """A number for a kind of zone or a hazard."""
        return next(self._numbers)

    def numbered(self, trait: T) -> T:
        trait.id = next(self._ids)
        return trait

    def modifier(self, ability: ability_schema.Ability, place: int) -> LastingModifier:
        """The definition of the modifier at that place in the ability."""
        effect = ability.effects[place]
        name, stacking = _name(ability, place), _stacking(effect)
        new = LastingModifier(name, stacking, effect.modifier or "", effect.amount or 0)
        return self._shared(new, ability, place, False)

    def over_time(
        self,
        ability: ability_schema.Ability,
        place: int,
        once: Damage | Healing,
        is_halved: bool = False,
    ) -> OverTime:
        name = _name(ability, place) + " halved" * is_halved
        new = OverTime(name, _stacking(ability.effects[place]), once)
        return self._shared(new, ability, place, is_halved)

    def _shared(self, new: L, ability: ability_schema.Ability, place: int, is_halved: bool) -> L:
        effect, word = ability.effects[place], plain_word(ability.name)
        meanings = [_meaning(each) for each in ability.effects[: place + 1]]
        # An ability that lists an effect twice means two.
        key = (word, meanings[-1], meanings.count(meanings[-1]), is_halved)
        if key not in self._known:
            self._known[key] = new
            self.numbered(new.definition).ability = word
            if new.definition.stacking == STRONGEST:
                self._rank(
                    new, self._rivals.setdefault((word, effect.modifier or effect.kind()), [])
                )
        return cast(L, self._known[key])

    @staticmethod
    def _rank(new: Lasting, rivals: list[Lasting]) -> None:
        for rival in rivals:
            weaker, stronger = (rival, new) if new.strength > rival.strength else (new, rival)
            weaker.outranked_by.append(stronger.definition)
        rivals.append(new)


def _stacking(effect: ability_schema.Effect) -> int:
    return STACKINGS.index(effect.stacking or "replace")


def _meaning(effect: ability_schema.Effect) -> Hashable:
    """A key for what an effect does, however its dice are typed."""
    formula = parse(effect.damage or effect.heal or 0)
    terms = sorted((t.sign, t.count, t.sides, t.keep, t.highest) for t in formula.terms)
    amounts = (effect.amount, formula.constant, *terms)
    return (effect.kind(), effect.modifier, effect.type, effect.rounds, _stacking(effect), amounts)


def _name(ability: ability_schema.Ability, place: int) -> str:
    """An effect's name in the log: its ability's, numbered after the first lasting effect."""
    earlier = sum(effect.is_lasting() for effect in ability.effects[:place])
    return f"{ability.name} {earlier + 1}" if earlier else ability.name
