"""The letters on units' tokens."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from string import ascii_lowercase


def marks_of(sides: Mapping[str, str]) -> dict[str, str]:
    """A different mark for each unit, given with its side. Copies share letters, with numbers."""
    copies: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name in sides:
        stem, _, number = name.rpartition("#")
        is_a_copy = stem and number.isdecimal()
        copies[stem if is_a_copy else name][name] = number if is_a_copy else ""
    marks: dict[str, str] = {}
    taken: set[str] = set()
    for stem, numbers in copies.items():
        own = stem.removeprefix(f"{sides[next(iter(numbers))]}.").rpartition("/")[2]
        for letters in _letters_for(own, are_copies=any(numbers.values())):
            tried = {name: letters.capitalize() + number for name, number in numbers.items()}
            # Copies keep their letters to themselves, so G1 and G2 are always of a kind.
            if taken.isdisjoint(wanted := {letters.capitalize(), *tried.values()}):
                marks |= tried
                taken |= wanted
                break
    return marks


def _letters_for(name: str, are_copies: bool) -> Iterator[str]:
    """Ways to shorten a name, from the most telling. They never run out."""
    first, *others = re.findall(r"[^\W_]+", name.lower()) or ["?"]
    if are_copies:
        yield from (word[0] for word in (first, *others[::-1]))
    seconds = [*(word[0] for word in others[::-1]), *first[1:], *"".join(others)]
    yield from (first[0] + second for second in seconds or [""])
    yield from (first[0] + second for second in ascii_lowercase)
    yield from (
        f"{first[0]}{number}-" if are_copies else f"{first[0]}{number}" for number in count(1)
    )
