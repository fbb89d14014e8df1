"""What a tile, a layer or an object means for a fight, by its properties or its name."""

from __future__ import annotations

import re
from typing import Any

from pydantic import ValidationError

from affray.scenarios.importers.tiled_layers import Labelled
from affray.scenarios.schema import Symbol
from affray.scenarios.spelling import fields_of, tidy
from affray.sim.words import plain_word

Meaning = dict[str, Any]  # keys of a legend's symbol

_BARRIERS = (
    "collision",
    "collide",
    "collider",
    "collidable",
    "solid",
    "obstacle",
    "blocked",
    "impassable",
)
_WORDS: dict[str, Meaning] = {
    "wall": {"wall": True},
    **{word: {"blocked": True} for word in _BARRIERS},
    "water": {"water": True, "terrain": "rough"},
    **{word: {"terrain": "rough"} for word in ("rough", "difficult")},
    "cover": {"cover": "medium"},
}
_OPPOSITES = ("passable", "walkable")
# As in "no collision" and "wall shadows".
_DISCLAIMERS = {"no", "non", "not", "decor", "decoration", "decorations", "shadow", "shadows"}


def _words_of(thing: Labelled) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", f"{thing.name} {thing.type} {thing.kind}")
    words = re.findall(r"[a-z]+", spaced.lower())
    return [word.removesuffix("s") for word in words] if _DISCLAIMERS.isdisjoint(words) else []


def _labels_of(thing: Labelled) -> set[str]:
    """The words of a thing's name and class, and the names of its true properties."""
    return set(_words_of(thing)) | {
        plain_word(each.name).removeprefix("is_").removesuffix("s")
        for each in thing.properties
        if tidy(str(each.value), bool) is True
    }


def opening_of(shape: Labelled, layer: Labelled) -> str | None:
    """The key of the board for an object that it, or else its layer, calls a door or a window."""
    own, inherited = _labels_of(shape), _labels_of(layer)
    kinds = {"wall", "door", "window"}
    named = own & kinds or inherited & kinds
    if named != {"door"}:
        return "windows" if named == {"window"} else None
    states = own & {"locked", "open"} or inherited
    return "locked_doors" if "locked" in states else "open_doors" if "open" in states else "doors"


def meaning_of(thing: Labelled, lost: list[str]) -> Meaning:
    """The legend keys that a thing implies. Unusable properties with our names go in `lost`."""
    meaning: Meaning = {}
    for word in _words_of(thing):
        meaning |= _WORDS.get(word, {})
    for each in thing.properties:
        name = plain_word(each.name).removeprefix("is_")
        if name in Symbol.model_fields:
            try:
                given = Symbol.model_validate({name: tidy(each.value, fields_of(Symbol)[name])})
                meaning[name] = getattr(given, name)
            except ValidationError:
                lost.append(f"{name} = {each.value!r:.40}")
        elif name.removesuffix("s") in _WORDS and tidy(str(each.value), bool) is True:
            meaning |= _WORDS[name.removesuffix("s")]
        elif name in _OPPOSITES and tidy(str(each.value), bool) is False:
            meaning["blocked"] = True
    return meaning
