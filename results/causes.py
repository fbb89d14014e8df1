"""Finding who or what is behind damage, a Wound, healing, a fall or a return."""

from __future__ import annotations

from collections.abc import Iterator

from affray.results.rows import Row, words
from affray.results.sentences.actions import ACTIONS
from affray.results.sentences.conditions import state_of

_SOURCES = ("attack", "ability", "action", "reaction", "hazard", "effect")
_OF_WOUNDS = ("wounds", "mortally_wounded")  # these may be felt only when a phase ends
_NOT_INFLICTED = ("morale", "near_death", "no_spirit", "panic", "retreat", "insanity", "sayonara")
_NOUNS = {
    "aid": "aid",
    "choke": "choke",
    "crush": "crushing",
    "divine_intervention": "Divine Intervention",
    "finish_off": "finishing blow",
    "first_aid": "first aid",
    "lay_on_hands": "Lay on Hands",
    "preserve_life": "Preserve Life",
    "throw": "throw",
}
_PLAIN_EFFECTS = {
    "falls_from_the_air": "the fall",
    "crushed": "being crushed",
    "poisoned": "poison",
    "wounds_worsen": "its worsening wounds",
}


class Causes:
    """Follows one fight. Each event is passed to `blame` in its turn."""

    def __init__(self) -> None:
        self._events: dict[int, Row] = {}
        self._blamed: dict[int, str] = {}  # by the seq of damage
        self._weapons: dict[tuple[str, str], str] = {}  # of the last hit, by attacker and target
        self._last_wounds: dict[str, tuple[int, str]] = {}  # how many, and what gave the last
        self._latest: Row | None = None  # the source that was told last

    def blame(self, event: Row) -> str:
        """Words such as "ann's spear", or none if nothing is to blame or the line above says it."""
        self._events[event["seq"]] = event
        kind, actor = event["kind"], event["actor"]
        if _is_a_source(event) and kind != "reaction":  # which only interrupts what it answers
            self._latest = event
        if kind == "attack" and event["outcome"] != "miss":
            self._weapons[actor, event["target"]] = event["name"]
        elif kind == "damage":
            return self._for_damage(event)
        elif kind == "wound":
            blamed = self._behind(event, actor)
            if event["amount"] != self.wounds_of(actor):
                self._last_wounds[actor] = event["amount"], blamed
            return blamed
        elif kind == "status" and event["detail"] not in _NOT_INFLICTED:
            _, earlier = self._last_wounds.get(actor, (0, ""))
            return self._behind(event, actor) or earlier * (event["detail"] in _OF_WOUNDS)
        elif kind == "heal" and event["name"] == "healing":
            return self._behind(event, event["target"])
        return ""

    def wounds_of(self, unit: str) -> int:
        return self._last_wounds.get(unit, (0, ""))[0]

    def _chain(self, event: Row) -> Iterator[Row]:
        while event["cause"] in self._events:
            event = self._events[event["cause"]]
            yield event

    def _behind(self, event: Row, subject: str) -> str:
        for cause in self._chain(event):
            if cause["kind"] == "damage" and cause["target"] == subject:
                return self._blamed[cause["seq"]]
            if _is_a_source(cause):
                return _in_words(cause, subject)
            if cause["kind"] == "turn" and cause["actor"] != subject and event["kind"] == "wound":
                return f"{cause['actor']}'s attack"  # a blast, which needs no roll for the fallen
        return ""

    def _for_damage(self, damage: Row) -> str:
        dealer, target = damage["actor"], damage["target"]
        sources = [cause for cause in self._chain(damage) if _is_a_source(cause)]
        nearest = sources[0] if sources else None
        own = next((cause for cause in sources if cause["actor"] == dealer), None)
        weapon = self._weapons.get((dealer, target))
        is_plain = (
            nearest is not None
            and (nearest is self._latest or nearest["kind"] == "reaction")
            and nearest["target"] in (None, target)
        )
        above = self._events.get(damage["cause"], damage)
        is_a_slip = (above["kind"], above["actor"], above["outcome"]) == ("roll", target, "failure")
        if is_a_slip and dealer is None and nearest and nearest["kind"] == "action":
            blamed = f"its failed {words(above['name'])} roll"
        elif nearest and (dealer is None or (nearest["kind"] == "effect" and nearest is not own)):
            # A lasting effect is logged as its bearer's, and its damage as its source's.
            is_a_name = dealer and _is_a_name(nearest["name"])
            blamed = (
                f"{dealer}'s {words(nearest['name'])}" if is_a_name else _in_words(nearest, target)
            )
        elif nearest and (nearest["kind"], nearest["actor"]) == ("attack", target):
            blamed, is_plain = f"{dealer}'s counterblow", False
        elif own and own["kind"] != "attack":
            blamed, is_plain = _in_words(own, target), is_plain and own is nearest
        else:  # simultaneous hits all name the last as their cause
            blamed = (
                f"{dealer}'s {weapon}"
                if weapon
                else dealer or f"{words(damage['name'])} damage".strip()
            )
            is_plain = is_plain and own is nearest
        self._blamed[damage["seq"]] = blamed
        return "" if is_plain or not dealer else blamed


def _is_a_source(event: Row) -> bool:
    return event["kind"] in _SOURCES and event["name"] != "caught_where_it_lies"


def _is_a_name(effect: str) -> bool:
    """Whether an effect is called for a thing, such as venom, and not for a state."""
    return effect not in _PLAIN_EFFECTS and state_of(effect, False) != words(effect)


def _in_words(source: Row, subject: str) -> str:
    kind, name = source["kind"], source["name"]
    if kind == "hazard" or source["detail"] == "zone":
        return f"the {name}"
    if kind == "effect":
        is_a_state = not (_is_a_name(name) or words(name).partition(" ")[0].endswith("ing"))
        return _PLAIN_EFFECTS.get(name) or f"{'being ' * is_a_state}{words(name)}"
    owner = "its own" if source["actor"] == subject else f"{source['actor']}'s"
    if kind in ("attack", "ability"):
        return f"{owner} {name}"
    if name in ("cast", "remedy") and source["detail"]:
        return f"{owner} {words(source['detail'])}"
    # Most actions are called by verbs, which cannot follow their owner.
    noun = _NOUNS.get(name) or (f"action ({words(name)})" if name in ACTIONS else words(name))
    return f"{owner} {noun}"
