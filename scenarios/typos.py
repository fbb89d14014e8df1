"""Finding typos in users' own words, such as a weakness to 'fier' in a fight with fire."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches

from affray.scenarios.problems import Problem
from affray.sim.spec.creature_schema import CreatureBase

_ALIKE = 0.75


def find_typos(
    creatures: Mapping[str, CreatureBase], environments: Iterable[str]
) -> Iterator[Problem]:
    """Warn of near misses only. A word like no other is no typo: few parties carry silver."""
    borne = sorted(set(environments).union(*(each.words_borne() for each in creatures.values())))
    for name, creature in creatures.items():
        for key, word in creature.words_sought():
            for near in [] if word in borne else get_close_matches(word, borne, 1, _ALIKE):
                if not (word.endswith(near) or near.endswith(word)):  # a hobgoblin is no goblin
                    text = f"nothing in the fight is {word!r}; did you mean {near!r}?"
                    yield Problem(f"creatures.{name}.{key}", text)
