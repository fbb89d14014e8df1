"""What each creature's actions and abilities contributed, counted from a fight's events."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from affray.results.rows import Row, words

_CHOICES = ("action", "reaction", "ability")
_SOURCES = (*_CHOICES, "attack", "effect")
_PLAIN_ATTACKS = ("attack", "multiattack")
_NAMED_BY_DETAIL = ("cast", "remedy", "interact")
# A roll on the way is no test of the move.
_MOVES = ("move", "walk", "run", "crawl", "approach", "flee", "fetch", "reach_ally", "charge")
_RESULTS = ("hit", "miss", "success", "failure")


class Source(NamedTuple):
    side: str
    creature: str
    name: str


@dataclass
class Contribution:
    uses: int = 0
    rolls: int = 0  # its attack rolls, or else its targets' saves, or else its own checks
    hits: int = 0
    harm: int = 0  # to other sides
    healing: int = 0


Contributions = defaultdict[Source, Contribution]


class FightTally:
    """Adds one fight to the totals. It is given each event in turn, with the units as they are."""

    def __init__(self, totals: Contributions, events: list[Row], units: Mapping[str, Row]) -> None:
        self._totals, self._events, self._units = totals, events, units
        self._children: defaultdict[int, list[Row]] = defaultdict(list)
        for event in events:
            self._children[event["cause"]].append(event)
        self._credited: dict[int, Contribution] = {}  # by seq
        self._last_hits: dict[tuple[str, str], Contribution] = {}  # by attacker and target

    def add(self, event: Row, is_friendly_fire: bool) -> None:
        kind = event["kind"]
        if event["actor"] not in self._units:
            return
        if kind == "attack":
            self._add_attack(event)
        elif kind in _CHOICES:
            self._add_choice(event)
        elif kind == "damage" and not is_friendly_fire:
            self._behind_damage(event).harm += event["amount"]
        elif kind == "heal":
            self._behind_healing(event).healing += event["amount"]

    def _row(self, event: Row, name: str) -> Contribution:
        unit = self._units[event["actor"]]
        return self._totals[Source(unit["fights_for"], unit["own_creature"], words(name))]

    def _parent(self, event: Row) -> Row | None:
        """What set an event off, passing over the rolls between them."""
        while event["cause"] is not None:
            event = self._events[event["cause"]]
            if event["kind"] != "roll":
                return event
        return None

    def _add_attack(self, attack: Row) -> None:
        parent, name = self._parent(attack), attack["name"]
        is_chosen = parent and parent["kind"] in _CHOICES and parent["actor"] == attack["actor"]
        manner = parent["name"] if parent and is_chosen else None
        # "Tail attack" and "spiritual weapon again" say nothing that the weapon does not.
        is_plain = manner is None or manner in _PLAIN_ATTACKS or manner.startswith(name)
        row = self._row(attack, name if is_plain else f"{name} ({manner})")
        # An ability that makes its own attack rolls has been counted once for them all.
        row.uses += not (parent and self._credited.get(parent["seq"]) is row)
        row.rolls += attack["outcome"] in _RESULTS
        row.hits += attack["outcome"] == "hit"
        self._credited[attack["seq"]] = self._last_hits[attack["actor"], attack["target"]] = row

    def _add_choice(self, choice: Row) -> None:
        children = self._children[choice["seq"]]
        own = [each for each in children if each["actor"] == choice["actor"]]
        attacks = [each for each in own if each["kind"] == "attack"]
        is_an_ability = choice["kind"] == "ability"
        # These only lead to another event, which is counted in their place.
        if not is_an_ability and (attacks or choice["name"] == "ability"):
            return
        if attacks and all(each["name"] != choice["name"] for each in attacks):
            return
        name = choice["detail"] if choice["name"] in _NAMED_BY_DETAIL else None
        row = self._credited[choice["seq"]] = self._row(choice, name or choice["name"])
        row.uses += 1
        rolls = [
            each for each in children if each["kind"] == "roll" and each["outcome"] in _RESULTS
        ]
        saves = [self._stays_failed(each) for each in rolls if each["actor"] != choice["actor"]]
        checks = [
            each["outcome"] == "success" for each in rolls if each["actor"] == choice["actor"]
        ]
        results = [] if attacks or choice["name"] in _MOVES else saves or checks
        row.rolls += len(results)
        row.hits += sum(results)

    def _stays_failed(self, save: Row) -> bool:
        """Whether a save failed, and no ability such as Legendary Resistance then passed it."""
        after = self._events[save["seq"] + 1 : save["seq"] + 2]
        answers = (
            each["kind"] in ("ability", "reaction") and each["actor"] == save["actor"]
            for each in after
        )
        return save["outcome"] == "failure" and not any(answers)

    def _behind_damage(self, damage: Row) -> Contribution:
        event = self._parent(damage)
        # A lasting effect is logged as its bearer's, and its damage as its source's.
        if event and event["kind"] == "effect" and event["actor"] == damage["target"]:
            return self._row(damage, event["name"])
        if event and event["kind"] == "attack" and event["actor"] == damage["target"]:
            return self._row(damage, "counterblow")
        while event and not (event["kind"] in _SOURCES and event["actor"] == damage["actor"]):
            event = self._parent(event)
        # Simultaneous hits all name the last as their cause.
        last_hit = self._last_hits.get((damage["actor"], damage["target"]))
        if event is None or (event["kind"] == "attack" and last_hit):
            return last_hit or self._row(damage, damage["name"] or "other")
        return self._credited.get(event["seq"]) or self._row(damage, event["name"])

    def _behind_healing(self, heal: Row) -> Contribution:
        parent = self._parent(heal)
        if parent and parent["actor"] == heal["actor"] and parent["kind"] in _CHOICES:
            return self._credited.get(parent["seq"]) or self._row(heal, parent["name"])
        return self._row(heal, heal["name"])
