"""Mapping a spreadsheet's headings to a creature's keys, and back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args, get_origin

from affray.scenarios.importers.cairn_lines import LABELS
from affray.scenarios.spelling import LINK_KEYS, fields_of, is_model, kinds_of
from affray.scenarios.toml_layout import write_value
from affray.sim.spec.schema import AnySystem
from affray.sim.words import plain_word

NAME = "name"
_NAMES = (NAME, "creature", "monster", "creature_name", "monster_name")


class Column(NamedTuple):
    """The key that a column fills. A number in `path` only separates and orders list entries."""

    path: tuple[str | int, ...]
    kind: Any


def is_like_cairn(system: AnySystem) -> bool:
    """Whether Cairn's words for stats and attacks mean something in a system."""
    return {"weapons", *LABELS.values()} <= fields_of(system.creature).keys()


def column_for(heading: str, system: AnySystem) -> Column | None:
    word = plain_word(re.sub(r"\(.*\)|[.:#*]|(?<=\D)(?=\d)", " ", heading[:200]))
    fields = fields_of(system.creature)
    if word in _NAMES:
        return Column((NAME,), str)
    if is_like_cairn(system):
        word = LABELS.get(word.replace("_", " ")) or re.sub(r"^attack", "weapon", word)
    found = _resolve(word.split("_"), system.creature)
    short = [
        name
        for name in fields
        if len(word) == 3 and name.startswith(word) and int in kinds_of(fields[name])
    ]
    for name in short:
        found = found or Column((name,), fields[name])
    return found or (_resolve(["weapons", *word.split("_")], system.creature) if word else None)


def _resolve(words: list[str], annotation: Any) -> Column | None:
    if not words:
        return Column((), annotation)
    kind = next(iter(kinds_of(annotation)), None)
    if get_origin(kind) is dict:
        return Column(("_".join(words),), get_args(kind)[1])
    if get_origin(kind) is list:
        is_numbered = words[0].isascii() and words[0].isdigit()
        rest = _resolve(words[is_numbered:], get_args(kind)[0])
        return rest and Column((int(words[0]) if is_numbered else 1, *rest.path), rest.kind)
    for length in range(len(words), 0, -1) if is_model(kind) else ():
        word = "_".join(words[:length])
        for name, field in fields_of(kind).items():
            is_singular = plain_word(name) in (f"{word}s", f"{word}es", f"{word[:-1]}ies")
            rest = (
                _resolve(words[length:], field) if plain_word(name) == word or is_singular else None
            )
            # "speed fly" is in the table `speeds`, but "speed" alone is not that whole table.
            if rest is not None and (
                rest.path or not (is_singular and is_model(kinds_of(field)[0]))
            ):
                is_one = is_singular and not rest.path and name == "weapons"
                return (
                    Column((name, 1), get_args(kinds_of(field)[0])[0])
                    if is_one
                    else Column((name, *rest.path), rest.kind)
                )
    return None


def cells_of(node: Any, heading: str = "") -> Iterator[tuple[str, object]]:
    """A creature's cells, each with its heading."""
    if heading and node in ({}, []):
        yield heading, write_value(node)
    elif isinstance(node, Mapping):
        for key, value in node.items():
            yield from cells_of(value, f"{heading} {key}".strip())
    elif heading == "weapons":
        for number, weapon in enumerate(node, 1):
            yield from cells_of(weapon, f"weapon {number}")
    elif isinstance(node, list):
        are_words = all(isinstance(each, str) and not re.search("[,;]", each) for each in node)
        yield heading, ", ".join(node) if are_words else write_value(node)
    else:
        yield heading, ("yes" if node else "no") if isinstance(node, bool) else node


def all_headings(system: AnySystem) -> list[str]:
    """The headings for a creature's own keys, and for one weapon's."""
    headings = [NAME]
    for name, field in fields_of(system.creature).items():
        kind = kinds_of(field)[0]
        if name == "weapons" and is_model(get_args(kind)[0]):
            headings += [
                f"weapon 1 {key}" for key in fields_of(get_args(kind)[0]) if key not in LINK_KEYS
            ]
        else:
            headings.append(name)
    return headings
