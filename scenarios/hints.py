"""What to write in place of the keys and words that designers bring from other games."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from affray.sim.spec.ability_schema import Ability, AttackRoll
from affray.sim.spec.creature_schema import Against, Defences, OwnCondition, Speeds
from affray.sim.spec.effect_schema import Check, PlainEffect, Save
from affray.sim.words import plain_word


def _each(words: str, fix: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), fix)


def _meant(**words: str) -> dict[str, str]:
    """Each argument is the right word, and lists those that are typed for it."""
    return {each: f"did you mean {meant!r}?" for meant in words for each in words[meant].split()}


_HALVES = "for half damage, put `halves = true` in the ability's 'save'"
_KEYS: Mapping[type, Mapping[str, str]] = {
    Ability: _meant(burst="radius sphere area", once_a_turn="once_per_turn")
    | _each("dc difficulty", "write it in the 'save', as its 'difficulty'")
    | _each("half halves", _HALVES)
    | _each("duration rounds", "give 'rounds' to each effect that lasts")
    | _each("damage heal condition push summon", "put this in an entry of 'effects'"),
    PlainEffect: _meant(type="damage_type", rounds="duration", temporary_health="temp_hp")
    | _each("half halves", _HALVES)
    | _each("save range burst cone targets uses", "this belongs to the ability, not to an effect"),
    Check: _meant(difficulty="dc", roll="ability attribute stat skill"),
    Save: _each("half on_success", "for half damage, write `halves = true`"),
    AttackRoll: _meant(bonus="to_hit"),
    Against: _meant(unless="except"),
    OwnCondition: _meant(unseen="invisible")
    | _each("rounds duration save_ends", "this belongs to the effect that lays the condition")
    | _each("speed", 'write `half_speed = true`, or `prevents = "moving"`'),
    Defences: _meant(immune="immunity immunities", resist="resistances")
    | _meant(vulnerable="vulnerabilities"),
    Speeds: _meant(fly="flying flight", climb="climbing", swim="swimming", burrow="burrowing"),
}
_WORDS: Mapping[str, Mapping[str, str]] = {
    "trigger": _meant(
        aura="passive always",
        critical="crit",
        legendary="legendary_action",
        turn_start="start_of_turn",
        turn_end="end_of_turn",
    )
    | _each("bonus_action", "write 'action', with `cost = 0` and `once_a_turn = true`"),
    "targets": _meant(foes="enemies", foe="enemy")
    | _each("all", "write 'everyone', or 'foes' to spare its allies"),
    "outcome": _meant(failed="failure fail") | _each("half", _HALVES),
    "save_ends": _meant(turn_start="start_of_turn", turn_end="end_of_turn"),
    "ends_on": _meant(hurt="damage"),
    "prevents": _meant(moving="move movement"),
    "modifier": _meant(defence="ac"),
}
_MEASURE = re.compile(r"\d+\s*(?:ft|feet|foot|['\u2019]|m|metres?|meters?|squares?|cells?)\.?")


def for_key(key: str, model: Any) -> str | None:
    fixes = (each.get(plain_word(key)) for kind, each in _KEYS.items() if issubclass(model, kind))
    return next(filter(None, fixes), None)


def for_word(key: str, word: object, model: Any) -> str | None:
    if not any(issubclass(model, kind) for kind in (Ability, PlainEffect, OwnCondition)):
        return None
    return _WORDS.get(key, {}).get(plain_word(str(word)))


def for_number(given: object) -> str | None:
    if isinstance(given, str) and _MEASURE.fullmatch(given.lower()):
        return "give the distance in the system's own unit, and leave the unit's name out"
    return None


def for_defence(word: str, damage_types: list[str]) -> str | None:
    """The fix for a word of `immune`, `resist` or `vulnerable` that nothing in the fight has."""
    fixes = _meant(fear="frightened", criticals="critical_hits crits")
    fixes |= _each("nonmagical non_magical mundane", 'write `{ unless = "magic" }`')
    return (fixes | (_meant(electric="lightning") if "electric" in damage_types else {})).get(word)
