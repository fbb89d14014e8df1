"""Sentences for attacks and other rolls."""

from __future__ import annotations

from affray.results.rows import Row, words
from affray.results.sentences.parts import LATER_EFFECT, aside, faces_of, filled, result_of

_IMPULSES = {
    "wanders": "wanders off",
    "dithers": "does nothing",
    "lashes_out": "lashes out at whoever is in reach",
    "flight": "runs",
    "freeze": "freezes",
    "fight": "fights on wildly",
}
# By the roll's detail, or else by its name.
_PURPOSES = {
    "aid": "to aid [{target}|an ally]",
    "critical_harm": "against critical harm",
    "initiative": "for initiative",
    "morale": "for its morale",
    "retreat": "to retreat",
}
_ROLLS = {
    "attack": "an attack",
    "duplicates": "for its duplicates to take the hit",
    "mirror_images": "for its mirror images to draw the attack",
    "panic": "against panic",
    "recharge": "to recharge its [{detail}|ability]",
}


def attack(event: Row) -> str:
    weapon = f"{event['name']}{aside(event)}"
    whom = "itself" if event["target"] == event["actor"] else event["target"]
    return f"{event['actor']} attacks {whom} with {weapon}{result_of(event)}"


def stat(event: Row) -> str:
    return f"{event['actor']} rolls its {words(event['name'])}{result_of(event)}"


def roll(event: Row) -> str:
    actor, name, detail = event["actor"], words(event["name"]), event["detail"]
    if actor is None:  # a side's name may be a plural, so it is never the subject
        return f"{name.capitalize()} is rolled for {detail}{result_of(event)}"
    if special := _special(event):
        return special
    if name.endswith((" save", " check", " call")):
        name = f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
    if detail in _PURPOSES:
        what = f"{name} {filled(_PURPOSES[detail], event | {'detail': None})}"
    else:
        what = (
            filled(_ROLLS[event["name"]], event) if event["name"] in _ROLLS else name + aside(event)
        )
    return f"{actor} rolls {what}{result_of(event)}"


def _special(event: Row) -> str | None:
    actor, name, detail, total = event["actor"], event["name"], event["detail"], event["total"]
    if name == "number_summoned":
        return f"{actor} calls up {total}{faces_of(event)}"
    if detail == "pool":
        return f"{actor}'s {name} affects {total} hit points{faces_of(event)}"
    if detail in ("helpless", "insane"):
        return f"{actor} is {detail}, and fails its {words(name)}"
    if detail == "added":
        change = f"takes {-total} from" if total < 0 else f"adds {total} to"
        source = words(LATER_EFFECT.sub(r"\1", name))
        return f"{actor} {change} the roll, for {source}{faces_of(event)}"
    outcome = event["outcome"]
    if (name == "confusion" and not outcome) or outcome in _IMPULSES:
        impulse = _IMPULSES.get(outcome, "acts as it likes")
        return f"{actor} rolls {total} for its {name}, and {impulse}"
    return None
