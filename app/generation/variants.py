"""Variants of a source's creatures: with a calling, a second weapon, a perk or wings."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from affray.generation.abilities import CONDITIONS, Drawing
from affray.generation.abilities import Spellbook as Book
from affray.generation.survey import Fighter, Survey
from affray.runner.lineup import Document
from affray.sim.words import plain_word

# Each calling's abilities: one is drawn from each list.
_Callings = dict[str, list[list[Drawing]]]
_CASTERS: _Callings = {
    "healer": [[Book.healing_touch, Book.healing_word]],
    "priest": [[Book.healing_touch, Book.healing_word], [Book.war_cry, Book.ward, Book.bolt]],
    "mage": [[Book.bolt], [Book.blast, Book.blast, Book.cone]],
    "hexer": [[Book.bolt], [Book.bind, Book.snare, Book.curse]],
}
_SOLDIERS: _Callings = {
    "grenadier": [[Book.bomb]],
    "herald": [[Book.war_cry]],
    "veteran": [[Book.second_wind]],
    "guardian": [[Book.healing_touch]],
}
_MONSTERS: _Callings = {
    "spitter": [[Book.spit]],
    "belcher": [[Book.cone]],
    "snarer": [[Book.snare]],
    "stinger": [[Book.venom]],
}
_PERK_KEYS = ("perks", "traits")


def as_caster(base: Fighter, survey: Survey, rng: Random) -> Fighter:
    callings = _CASTERS if base.is_person else _MONSTERS
    return _with_calling(base, callings, survey, rng) or base


def varied(base: Fighter, survey: Survey, rng: Random) -> Fighter:
    """The creature with something more, or as it is if what was drawn does not suit it."""
    lot = rng.random()
    if not base.is_person:
        found = _winged(base, survey) if lot < 0.2 else _with_calling(base, _MONSTERS, survey, rng)
    elif lot < 0.55:
        found = (lot < 0.25 and _with_perk(base, survey, rng)) or _with_weapon(base, survey, rng)
    else:
        found = _with_calling(base, _SOLDIERS, survey, rng)
    return found or base


def _variant(
    base: Fighter, name: str, keys: Document, gain: float, survey: Survey
) -> Fighter | None:
    if name in survey.shelf.library.sections["creatures"]:
        return None
    made = {"extend": base.name, **keys}
    return replace(base, name=name, made=made, strength=base.strength * gain)


def _with_calling(
    base: Fighter, callings: _Callings, survey: Survey, rng: Random
) -> Fighter | None:
    library = survey.shelf.library
    calling, book = rng.choice(list(callings)), Book(base, survey, rng)
    drawn = [rng.choice(choices)(book) for choices in callings[calling]]
    own = library.creature(base.name).get("abilities", [])
    laid = [e["condition"] for each in drawn for e in each["effects"] if "condition" in e]
    taken = {*(plain_word(each["name"]) for each in own), *library.sections["conditions"]}
    if taken & {*laid, *(plain_word(each["name"]) for each in drawn)}:
        return None
    keys = {"abilities": own + drawn}
    found = _variant(base, f"{base.name}_{calling}", keys, 1 + 0.15 * len(drawn), survey)
    return found and replace(
        found,
        stands_back=base.stands_back or callings is _CASTERS,
        lays={name: CONDITIONS[name] for name in laid},
    )


def _peers(base: Fighter, survey: Survey) -> list[Fighter]:
    """The other people whose gear and training it could well have."""
    return [
        each
        for each in survey.fighters
        if each.is_person and each is not base and each.strength <= 2 * base.strength
    ]


def _with_weapon(base: Fighter, survey: Survey, rng: Random) -> Fighter | None:
    """A missile weapon for one who has none, or a blade for one who only shoots."""
    shelf = survey.shelf
    lenders = [
        (each, place)
        for each in _peers(base, survey)
        for place, is_ranged in enumerate(each.ranged)
        if base.ranged and is_ranged not in base.ranged
    ]
    if not lenders:
        return None
    lender, place = rng.choice(lenders)
    weapon = shelf.library.creature(lender.name)["weapons"][place]
    keys = {"weapons": shelf.briefly([*shelf.library.creature(base.name)["weapons"], weapon])}
    return _variant(base, f"{base.name}_with_{plain_word(weapon['name'])}", keys, 1.1, survey)


def _with_perk(base: Fighter, survey: Survey, rng: Random) -> Fighter | None:
    """A perk of another creature that fights in the same rank."""
    library = survey.shelf.library
    own = library.creature(base.name)
    peers = [each for each in _peers(base, survey) if each.stands_back == base.stands_back]
    perks = [
        (key, perk)
        for peer in peers
        for key, listed in library.creature(peer.name).items()
        if key in _PERK_KEYS and isinstance(listed, list)
        for perk in listed
        if isinstance(perk, str) and perk not in own.get(key, [])
    ]
    if not perks:
        return None
    key, perk = rng.choice(perks)
    return _variant(base, f"trained_{base.name}", {key: [*own.get(key, []), perk]}, 1.05, survey)


def _winged(base: Fighter, survey: Survey) -> Fighter | None:
    if "speeds" in survey.shelf.library.creature(base.name):
        return None
    return _variant(base, f"winged_{base.name}", {"speeds": {"fly": 2 * base.walk}}, 1.05, survey)
