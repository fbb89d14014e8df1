"""Lists, counts and distances in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from affray.sim.core.mechanics import Mechanics
from affray.sim.spec.creature_schema import OwnCondition

IT = "it"
TARGET = "the target"
_PLURALS = {"foot": "feet", "ally": "allies"}


class Idiom(NamedTuple):
    """What a sentence needs of the system and the scenario."""

    mechanics: Mechanics[Any]
    range_unit: str
    conditions: Mapping[str, OwnCondition]

    def distance(self, length: float) -> str:
        return counted(length, self.range_unit)


def words(name: str) -> str:
    return name.replace("_", " ")


def listed(items: Iterable[str], joint: str = "and") -> str:
    *others, last = [each for each in items if each] or [""]
    comma = "," if any("," in each or f" {joint} " in each for each in others) else ""
    return f"{', '.join(others)}{comma} {joint} {last}" if others else last


def listed_words(names: Iterable[str], joint: str = "and") -> str:
    return listed(map(words, names), joint)


def counted(number: float, noun: str) -> str:
    *first, last = noun.split()
    return " ".join(
        [f"{number:g}", *first, last if number == 1 else _PLURALS.get(last, last + "s")]
    )


def possessive(who: str) -> str:
    return "its" if who == IT else f"{who}'s"


def aside(*notes: str) -> str:
    """Any notes, in brackets after a space."""
    return f" ({'; '.join(filter(None, notes))})" if any(notes) else ""


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
