"""Sentences for ailments, zones, hazards and other effects at work."""

from __future__ import annotations

from affray.results.rows import Row, words
from affray.results.sentences.parts import LATER_EFFECT, filled, health_after, on_target, other_of

_CONCENTRATING = "concentrating on "
# An effect that is not here is an ability's or a poison's, and is told by its name.
EFFECTS = {
    "bleeding": "bleeds",
    "burning": "burns",
    "caught_where_it_lies": "is caught where it lies",
    "crushed": "is crushed",
    "dangerous_terrain": "is in dangerous terrain",
    "drops": "drops its [{detail}|weapon]",
    "evades": "evades it, and takes no damage",
    "facing_its_fear": "faces its fear",
    "falls_from_the_air": "falls from the air",
    "immune": "is immune to [{detail}|the damage]",
    "insanity": "is insane, and [{detail}|raves]",
    "jammed": "finds its [{detail}|weapon] jammed",
    "lashes_out": "lashes out at [{target}|itself]",
    "mount_refuses": "finds that its mount refuses",
    "poisoned": "feels the poison at work",
    "recovers": 'recovers[, thanks to its ability "{detail}"]',
    "region_wounded": "strikes [{target}|itself] in the [{detail}|body]",
    "resistant": "resists [{detail}|the damage], and takes half",
    "rolls_again": "rolls again[, for {detail}]",
    "splits": "splits apart",
    "still_standing": "is still standing",
    "suffocating": "suffocates",
    "vulnerable": "is vulnerable to [{detail}|the damage], and takes double",
    "wounds_worsen": "strains its bleeding wounds, which get worse",
}


def effect(event: Row) -> str:
    actor, name, detail = event["actor"], event["name"], event["detail"]
    if actor is None:
        return f"The fight takes {detail} by surprise"
    if detail == "zone":
        return f"{actor} is in the {name}"
    if detail == "save" and name.startswith(_CONCENTRATING):
        return f"{actor} tries to keep {name}"
    if detail == "save":
        return f"{actor} saves again, to end {_lasting(name)}"
    if detail == "each_turn":
        return f"The condition {words(name)} takes effect on {actor}"
    # An ability's lasting effect may have the name of one of the rules' own.
    if name in EFFECTS and not event.get("is_an_ability"):
        health = health_after(event) if name == "recovers" else ""
        return f"{actor} {filled(EFFECTS[name], event)}{health}"
    if other_of(event):
        return f"{actor} inflicts {words(name)}{on_target(event)}"
    return f"{actor} feels {_lasting(name)}"


def _lasting(name: str) -> str:
    """A condition's name may be any part of speech, so it is quoted."""
    own = LATER_EFFECT.sub(r"\1", name)
    return f'the effect "{words(own)}"'


def _cells(event: Row) -> str:
    count = len(event["dice"] or ())
    return f"{count} {'space' if count == 1 else 'spaces'}"


def shape(event: Row) -> str:
    return f"The {event['name']} covers {_cells(event)}"


def zone(event: Row) -> str:
    owner = f"{event['actor']}'s" if event["actor"] else "The"
    if event["outcome"] == "ended":
        return f"{owner} zone of {event['name']} ends"
    verb = "spreads to" if event["outcome"] == "spread" else "covers"
    return f"{owner} zone of {event['name']} {verb} {_cells(event)}"


def hazard(event: Row) -> str:
    if event["detail"] == "enter":
        return f"{event['target']} sets off the {event['name']} at {event['to_cell']}"
    at = f" at {event['to_cell']}" if event["to_cell"] else ""
    where = f" {event['target']}" if event["target"] else at
    return f'The hazard "{event["name"]}" strikes{where}'
