"""Sentences for damage, Wounds, healing, falls and returns. `by` is what the narrator blames."""

from __future__ import annotations

from affray.results.modifiers import worded
from affray.results.rows import Row, words
from affray.results.sentences.parts import aside, dice_of, faces_of, health_after
from affray.results.wording import plural

WOUNDS = {
    "beyond_endurance": "the damage is more than its Endurance",
    "beyond_vitality": "the damage is more than its Vitality, which it keeps",
    "no_hp": "it has no HP left",
    "threshold": "the damage in this group's turn passes its Wound Threshold",
    "threshold_and_no_hp": "the damage passes its Wound Threshold and leaves it no HP",
    "unconscious": "it lies unconscious",
}
# For each status: what is said without anyone to blame, and with.
_CHANGES = {
    "dead": ("dies", "is killed by"),
    "down": ("goes down", "is felled by"),
    "fleeing": ("starts to flee", "is put to flight by"),
    "fled": ("has fled", ""),
    "surrendered": ("has surrendered", ""),
}
# A reason that is not here is the name of an ability or a condition.
REASONS = {
    "bled_to_death": "it has bled to death",
    "choked": "it has been choked unconscious",
    "critical_harm": "it has suffered critical harm",
    "death_call": "it rolled a 1 on its death call",
    "death_saves": "it has failed three death saves",
    "drained": "it has been drained of life",
    "drowned": "it has drowned",
    "dying": "it has no hit points left",
    "escaped": "it has got clear of the fight",
    "exhaustion": "it is utterly exhausted",
    "fell": "it has fallen from a height",
    "finished_off": "it was already down",
    "harmed_further": "it was harmed again while down",
    "helpful": "its side turns out to be helpful",
    "incapacitated": "its injuries incapacitate it",
    "injured_while_down": "it was injured again while down",
    "insanity": "it is insane",
    "killing_blow": "that was a killing blow",
    "kind": "its side turns out to be kind",
    "massive_damage": "the damage is massive",
    "morale": "its morale has broken",
    "mortally_wounded": "it is mortally wounded",
    "near_death": "it is near death",
    "no_heads": "it has no heads left",
    "no_hit_points": "it has no hit points left",
    "no_hp": "it has no hit points left",
    "no_prowess": "it has no Prowess left",
    "no_regeneration": "it cannot regenerate",
    "no_spirit": "it has no Spirit left",
    "objective_lost": "its side has lost its objective",
    "panic": "it has panicked",
    "petrified": "it has turned to stone",
    "regenerating": "it has no hit points left, though it may regenerate",
    "retreat": "it has chosen to retreat",
    "routed": "it has been routed",
    "sayonara": "its Sayonara is over",
    "slain": "that slays it outright",
    "unaided": "no aid came in time",
    "unconscious": "it is knocked unconscious",
    "wounds": "it has all the Wounds that it can take",
}
_RETURNS = {"dead": "rises from the dead", "fleeing": "rallies"}
_WAYS_BACK = {
    "came_round": "having come round",
    "death_save": "by a 20 on its death save",
    "regeneration": "having regenerated",
}
_OWN_HEALING = {"hit_die": "by spending a Hit Die", "shrug_off": "by shrugging off an injury"}


def damage(event: Row) -> str:
    kind = " ".join(words(word) for word in (event["detail"], event["name"], "damage") if word)
    is_rolled = event["dice"] or event["total"] not in (None, event["amount"])
    parts = [f"rolled {dice_of(event)}" if is_rolled else "", worded(event.get("modifiers", []))]
    account = (", " if parts[1].startswith("then ") else ": ").join(filter(None, parts))
    rolled = f" ({account})" if account else ""
    source = f" from {event['by']}" if event.get("by") else ""
    return f"{event['target']} takes {event['amount']} {kind}{source}{rolled}{health_after(event)}"


def wound(event: Row) -> str:
    source = f" by {event['by']}" if event.get("by") else ""
    if event.get("adds_no_wound"):
        return f"{event['actor']} is hurt{source}, but already has {event['amount']} Wounds"
    why = f", since {WOUNDS[event['detail']]}" if event["detail"] in WOUNDS else ""
    return f"{event['actor']} is wounded{source}{why}, and has {plural(event['amount'], 'Wound')}"


def heal(event: Row) -> str:
    name = event["name"]
    if name == "staying_up":
        return f"{event['target']} stays up with 1 hit point"
    owner = "its own" if event["actor"] in (None, event["target"]) else f"{event['actor']}'s"
    source = _OWN_HEALING.get(name) or f"from {event.get('by') or f'{owner} {words(name)}'}"
    gain = f"{event['amount'] or 'no'} health"
    return f"{event['target']} regains {gain} {source}{faces_of(event)}{health_after(event)}"


def drain(event: Row) -> str:
    what = words(event["name"]).replace("max ", "maximum ")
    taker = "" if event["actor"] in (None, event["target"]) else f" to {event['actor']}"
    return f"{event['target']} loses {event['amount'] or 'no'} {what}{taker}{faces_of(event)}"


def status(event: Row) -> str:
    """`was` is the unit's earlier status, where the narrator knows it."""
    actor, reason, blamed = event["actor"], event["detail"], event.get("by")
    if event["name"] == "fighting":
        helper = blamed or (reason and f'its ability "{words(reason)}"')
        how = _WAYS_BACK.get(reason) or (helper and f"thanks to {helper}")
        return f"{actor} {_RETURNS.get(event.get('was', ''), 'is back in the fight')}" + (
            f", {how}" if how else ""
        )
    if reason == "dismissed":
        return f"{actor} is dismissed, and vanishes"
    alone, with_blame = _CHANGES[event["name"]]
    text = f"{actor} {with_blame} {blamed}" if blamed and with_blame else f"{actor} {alone}"
    if reason in REASONS:
        return f"{text}: {REASONS[reason]}"
    return text if blamed and blamed.endswith(words(reason)) else text + aside(event)
