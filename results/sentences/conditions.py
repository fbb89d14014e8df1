"""Sentences for conditions, stances and resources."""

from __future__ import annotations

from affray.results.rows import Row, words
from affray.results.sentences.parts import LATER_EFFECT, aside

_DAMAGED = "damaged "
_ORDINALS = {"2": "second", "3": "third", "4": "fourth", "5": "fifth"}
_FEET = {"speed_reduced": "reduced", "speed_increased": "increased"}
# What follows "is". Users' own conditions often have these names too.
_ADJECTIVES = """afraid asleep blind curious deaf drunk eminent ethereal evasive exemplary helpful
heroic hungry incorporeal insane invisible lethargic listless mindless overrun prone prudent
reckless sick slimy slow sorcerous spellbound stable stiff stuck transparent unconscious unhealable
vulnerable wary weak wet wrathful""".split()  # noqa: SIM905
_OPENINGS = ("about", "beset", "held", "in", "made", "off", "on", "too", "under", "without")
_PARTICIPLES = ("ed", "ing", "en")
_STATES = {
    "called at the double": "moving at the double",
    "called now for wrath": "roused to wrath",
    "casting on": "keeping up its spell",
    "fear": "afraid",
    "flurrying": "making a Flurry of Blows",
    "guard broken": "open, with its guard broken",
    "moment of glory": "in its moment of glory",
    "readied": "ready to attack",
    "risen": "up again, though mortally wounded",
    "terror": "terrified",
    "without reactions": "unable to react",
}
# What is said as each begins, with its stacks, and as it ends.
_SENTENCES = {
    "damage_to_lose_a_head": ("will lose a head to {} damage in a turn", "can lose no more heads"),
    "damage_to_regurgitate": ("will retch at {} damage from inside", "will no longer retch"),
    "dc_to_regurgitate": ("holds its prey down on a save of {}", "no longer holds its prey down"),
    "has_trampled": ("has trampled", "can trample again"),
    "hit_points_for_a_head": ("regains {} hit points with a new head", "regrows no more heads"),
    "just_attacked": ("has just attacked", "is no longer fresh from an attack"),
    "returning": ("will rise again", "stirs"),
    "summoned": ("is bound to its summoner", "is released by its summoner"),
    "transformed": ("holds its new form for a time", "can hold its form no longer"),
}
_SPENDINGS = {
    "ally_fell": "as an ally falls",
    "bought_dice": "to buy dice",
    "complete_failure": "for a complete failure",
    "flawless_success": "for a flawless success",
    "hits": "for the hits that it took",
    "inspired": "as it is inspired",
    "intimidated": "as it is intimidated",
    "rallied": "as it rallies",
    "rest": "by resting",
    "surge": "in a surge",
    "virtue": "for its virtue",
}


def condition(event: Row) -> str:
    if special := _special(event):
        return special
    state, stacks = state_of(event["name"], event.get("is_an_ability", False)), event["amount"]
    if stacks == 0:
        return f"{event['actor']} is no longer {state}"
    is_waning = event["outcome"] == "lost"
    count = f" ({stacks})" if stacks > 1 or is_waning else ""
    return f"{event['actor']} is {'still ' * is_waning}{state}{count}"


def state_of(name: str, is_an_ability: bool) -> str:
    """What follows "is": the condition's name, if that describes a unit."""
    name = words(name)
    parts = name.lower().split() or [""]
    if name in _STATES:
        return _STATES[name]
    is_a_participle = any(
        len(word) > 4 and word.endswith(_PARTICIPLES) and not word.endswith("eed")
        for word in (parts[0], parts[-1])
    )
    # "Burning hands" and "call lightning" only look like states.
    is_a_title = is_an_ability and len(parts) > 1
    describes = parts[-1] in _ADJECTIVES or parts[0] in _OPENINGS
    return name if describes or (is_a_participle and not is_a_title) else f"affected by {name}"


def _special(event: Row) -> str | None:
    actor, name, stacks = event["actor"], event["name"], event["amount"]
    if name == "temporary_health":
        left = " left" if stacks == 0 or event["outcome"] == "lost" else ""
        return f"{actor} has {stacks or 'no'} temporary health{left}"
    if name in _FEET and stacks:
        return f"{actor}'s speed is {_FEET[name]} by {stacks} feet"
    if name in _FEET:
        return f"{actor}'s speed is no longer {_FEET[name]}"
    if name == "exhaustion" and stacks:
        return f"{actor} is at level {stacks} of exhaustion"
    if name.startswith(_DAMAGED):
        weapon = name.removeprefix(_DAMAGED)
        return (
            f"{actor} now deals {f'{stacks} less' if stacks else 'full'} damage with its {weapon}"
        )
    if (later := LATER_EFFECT.fullmatch(name)) and stacks <= 1 and event["outcome"] != "lost":
        verb = "has a" if stacks else "loses the"
        return f"{actor} {verb} {_ORDINALS[later[2]]} effect of {words(later[1])}"
    return f"{actor} {_SENTENCES[name][stacks == 0].format(stacks)}" if name in _SENTENCES else None


def stance(event: Row) -> str:
    name = words(event["name"])
    return f"{event['actor']} is now {'at ' * name.endswith('ready')}{name}"


def resource(event: Row) -> str:
    actor, name, change = event["actor"], words(event["name"]), event["amount"]
    if event["name"] == "failed_death_saves":
        return f"{actor} has failed {min(3, event['total'])} of 3 death saves"
    what = f"of its {name}" if name.endswith("s") else name
    why = f" {_SPENDINGS[event['detail']]}" if event["detail"] in _SPENDINGS else aside(event)
    verb = "loses" if change < 0 else "regains" if name.endswith("s") else "gains"
    return f"{actor} {verb} {abs(change)} {what}{why}, and has {event['total']}"


def side(event: Row) -> str:
    verb = "comes back to" if event["name"] == event["actor_side"] else "now fights for"
    return f"{event['actor']} {verb} {event['name']}"
