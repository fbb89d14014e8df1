"""How fights went, counted from their events."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from affray.results.contributions import Contribution, Contributions, FightTally
from affray.results.folder import RunFolder
from affray.results.rows import Row, words

MOST_EVENTS = 400_000  # and then the rest of that battle
_COLUMNS = (
    *("battle", "encounter", "seq", "round", "kind", "actor", "actor_side", "target"),
    *("name", "detail", "cause", "from_cell", "to_cell", "amount", "outcome"),
)
_SOURCES = ("attack", "ability", "effect", "reaction", "action", "hazard")
_BROKEN = ("fleeing", "surrendered")


class EventStats:
    """Totals over the fights of one encounter. A side of None is nobody's."""

    def __init__(self) -> None:
        self.fights = 0
        self.last_round = 0
        self.gains: defaultdict[str, Counter[int]] = defaultdict(Counter)  # of fighters, by round
        self.breaks: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.damage: Counter[tuple[str | None, str]] = Counter()
        self.friendly_fire: Counter[tuple[str | None, str]] = Counter()  # not in `damage`
        self.actions: Counter[tuple[str | None, str]] = Counter()
        self.reactions: Counter[tuple[str | None, str]] = Counter()
        self.contributions: Contributions = defaultdict(Contribution)
        # By side, then by top left cell and footprint.
        self.positions: defaultdict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
        self.falls: defaultdict[str, Counter[tuple[str, int]]] = defaultdict(Counter)

    def add(self, events: list[Row]) -> None:
        self.fights += 1
        self.last_round = max(self.last_round, events[-1]["round"])
        units: dict[str, Row] = {}
        weapons: dict[tuple[str, str], str] = {}  # by attacker and target
        tally = FightTally(self.contributions, events, units)
        for event in events:
            kind, actor, side, name = itemgetter("kind", "actor", "actor_side", "name")(event)
            is_own = actor in units and _are_allies(units[actor], units.get(event["target"]))
            tally.add(event, is_own)
            if kind == "place":
                unit = {"side": side, "fights_for": side, "own_creature": name}
                self._place(units.setdefault(actor, unit), event)
            elif kind == "side":
                self._change_side(units[actor], name, event)
            elif kind == "move":
                units[actor]["cell"] = event["to_cell"]
            elif kind == "status" and actor in units:
                self._change_status(units[actor], name, event)
            elif kind == "end" or (kind == "round" and event["round"] > 1):
                self._note_positions(units)
            elif kind == "damage":
                source = _source(event, events, weapons)
                label = (
                    f"{units[actor]['creature']}: {source}" if actor else f"{source} (no attacker)"
                )
                (self.friendly_fire if is_own else self.damage)[side, label] += event["amount"]
            elif kind == "reaction":
                self.reactions[side, words(name)] += 1
            elif kind == "attack":
                weapons[actor, event["target"]] = name
                self.actions[side, "attack"] += 1
            elif kind in ("action", "ability"):
                self.actions[side, words(name)] += 1

    def _place(self, unit: Row, event: Row) -> None:
        unit.update(creature=event["name"], cell=event["to_cell"], footprint=event["amount"] or 1)
        if event["detail"] != "form":
            self._change_status(unit, "fighting", event)

    def _change_side(self, unit: Row, side: str, event: Row) -> None:
        self.gains[unit["fights_for"]][event["round"]] -= 1
        self.gains[side][event["round"]] += 1
        unit["fights_for"] = side

    def _change_status(self, unit: Row, status: str, event: Row) -> None:
        if unit["fights_for"] != unit["side"]:  # a thrall falls or flees as one of its own
            self._change_side(unit, unit["side"], event)
        before, side = unit.get("status"), unit["side"]
        unit["status"] = status
        self.gains[side][event["round"]] += (status == "fighting") - (before == "fighting")
        if before == "fighting" and status in _BROKEN:
            self.breaks[side][event["round"]] += 1
        if status in ("down", "dead") and before != "down" and event["detail"] != "dismissed":
            self.falls[side][unit["cell"], unit["footprint"]] += 1

    def _note_positions(self, units: dict[str, Row]) -> None:
        for unit in units.values():
            if unit["status"] == "fighting":
                self.positions[unit["fights_for"]][unit["cell"], unit["footprint"]] += 1

    def standing(self, side: str) -> dict[int, float]:
        """The mean number of units fighting after each round. An ended fight keeps its count."""
        total, means = 0, {}
        for number in range(self.last_round + 1):
            total += self.gains[side][number]
            means[number] = total / self.fights
        return means


def _are_allies(one: Row, other: Row | None) -> bool:
    return other is not None and one["fights_for"] == other["fights_for"]


def _source(damage: Row, events: list[Row], weapons: dict[tuple[str, str], str]) -> str:
    """The attack or ability behind damage. Simultaneous hits all name the last as their cause."""
    event = damage
    while event["cause"] is not None:
        event = events[event["cause"]]
        # An effect is logged as its bearer's, and its damage as its source's.
        is_borne = event["kind"] == "effect" and event["actor"] == damage["target"]
        if is_borne and event["seq"] == damage["cause"]:
            return words(event["name"])
        if event["kind"] in _SOURCES and damage["actor"] in (None, event["actor"]):
            if event["kind"] == "attack":
                return weapons.get((event["actor"], damage["target"])) or str(event["name"])
            return words(event["name"])
    return weapons.get((damage["actor"], damage["target"])) or words(damage["name"]) or "other"


def event_stats_of(folder: RunFolder, variant: int) -> tuple[int, dict[int, EventStats]]:
    """The number of battles read, from the first, and each encounter's totals over them."""
    by_encounter: defaultdict[int, EventStats] = defaultdict(EventStats)
    battles = read = 0
    for _, battle in groupby(folder.rows("events", variant, _COLUMNS), itemgetter("battle")):
        if read >= MOST_EVENTS:
            break
        battles += 1
        for encounter, rows in groupby(battle, itemgetter("encounter")):
            events = list(rows)
            read += len(events)
            by_encounter[encounter].add(events)
    return battles, dict(by_encounter)
