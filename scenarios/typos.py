"""Finding typos in users' own words, such as a weakness to 'fier' in a fight with fire."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from affray.scenarios.problems import Problem
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.words import nearest_word


def misspelt(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one was meant to be, if any. An undead is not dead."""
    near = nearest_word(word, known)
    return None if near is None or word.endswith(near) or near.endswith(word) else near


def find_typos(
    creatures: Mapping[str, CreatureBase], environments: Iterable[str]
) -> Iterator[Problem]:
    """Warn of near misses only. A word like no other is no typo: few parties carry silver."""
    borne = sorted(set(environments).union(*(each.words_borne() for each in creatures.values())))
    for name, creature in creatures.items():
        for key, word in creature.words_sought():
            near = None if word in borne else misspelt(word, borne)
            if near is not None:
                text = f"nothing in the fight is {word!r}; did you mean {near!r}?"
                yield Problem(f"creatures.{name}.{key}", text)
