"""Narrating a battle's events, with each line indented under its cause."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from affray.results.causes import Causes
from affray.results.phrases import phrase
from affray.results.rows import Row
from affray.results.sentences.actions import FORCED_MOVES, manner_of
from affray.results.sentences.parts import health_after

_UNTOLD = ("facing", "shape")
_STEPS = ("move", "altitude")
_MAY_RESTORE = ("condition", "stat", "resource")  # health, with no healing logged


class Aside(NamedTuple):
    """Lines to tell just before an event."""

    encounter: int
    seq: int
    lines: list[str]


class NarratedLine(NamedTuple):
    """One line of narration: its first event, with any steps that follow."""

    depth: int
    text: str
    events: list[Row]


def narrate(
    events: Iterable[Row], asides: Iterable[Aside] = (), fights: Sequence[str | None] = ()
) -> str:
    """`fights` has the name of each fight of a day."""
    untold = deque(asides)
    texts: list[str] = []
    for encounter, rows in groupby(events, itemgetter("encounter")):
        texts += ["", fight_heading(encounter, fights)] if len(fights) > 1 else []
        for depth, text, (event, *_) in lines_of(rows):
            while untold and untold[0][:2] <= (encounter, event["seq"]):
                texts += [f"    {line}" for line in untold.popleft().lines]
            texts += [""] * (depth == 0) + ["  " * depth + text]
    return "\n".join(texts + [f"    {line}" for aside in untold for line in aside.lines])


def fight_heading(encounter: int, fights: Sequence[str | None]) -> str:
    name = fights[encounter]
    return f"Fight {encounter + 1} of the day{f': {name}' if name else ''}"


def lines_of(events: Iterable[Row]) -> Iterator[NarratedLine]:
    """The lines of one fight."""
    depths: dict[int, int] = {}
    memory = _Memory()
    for group in _grouped(_of_those_present(_with_true_targets(list(events)))):
        first = group[0]
        depth = 0 if first["kind"] in ("round", "end") else depths.get(first["cause"], 0) + 1
        depths |= {event["seq"]: depth for event in group}
        steps = [event for event in group if event["kind"] == "move"]
        way = {"from_cell": steps[0]["from_cell"], "to_cell": steps[-1]["to_cell"]} if steps else {}
        is_a_move = first["kind"] in ("action", "move")
        manner = manner_of([each for each in group if each["kind"] in _STEPS]) if is_a_move else ""
        gain = health_after(first) if memory.is_an_untold_gain(first) else ""
        yield NarratedLine(depth, phrase(first | way | memory.recall(first)) + manner + gain, group)


class _Memory:
    """What the narrator knows of a fight so far, which a row alone does not say."""

    def __init__(self) -> None:
        self._causes = Causes()
        self._statuses: dict[str, str] = {}
        self._healths: dict[str, float] = {}
        self._abilities: set[str] = set()

    def is_an_untold_gain(self, event: Row) -> bool:
        before = self._healths.get(event["target"] or event["actor"], 1.0)
        return event["kind"] in _MAY_RESTORE and (event["health"] or 0.0) > before

    def recall(self, event: Row) -> Row:
        """The keys that sentences read beside an event's own. The event is then remembered."""
        kind, name = event["kind"], event["name"]
        is_past_saving = kind == "wound" and event["health"] == 0 and event["amount"] > 1
        known = {
            "adds_no_wound": is_past_saving
            and self._causes.wounds_of(event["actor"]) == event["amount"],
            "by": self._causes.blame(event),
            "was": self._statuses.get(event["actor"], ""),
            "is_an_ability": name in self._abilities,
        }
        if kind == "status":
            self._statuses[event["actor"]] = name
        elif kind in ("ability", "attack"):
            self._abilities |= {name, name.partition(" (")[0]}
        if event["health"] is not None:
            self._healths[event["target"] or event["actor"]] = event["health"]
        return known


def _with_true_targets(events: list[Row]) -> list[Row]:
    """A triggered ability is logged with whoever set it off, even if it does nothing to them."""
    involved: defaultdict[int, set[str]] = defaultdict(set)
    for event in events:
        involved[event["cause"]] |= {event["actor"], event["target"]}

    def spares(event: Row) -> bool:
        others = involved[event["seq"]]
        return event["kind"] == "ability" and bool(others) and event["target"] not in others

    return [event | {"target": None} if spares(event) else event for event in events]


def _of_those_present(events: list[Row]) -> Iterator[Row]:
    """The events of units that are there. One that joins later rolls its initiative then."""
    opening = [event for event in events if event["round"] == 0]
    present = {None, *(event["actor"] for event in opening if event["kind"] == "place")}
    put_off: defaultdict[str, list[Row]] = defaultdict(list)
    for event in events:
        actor = event["actor"]
        if event["kind"] == "place":
            present.add(actor)
        if actor not in present:
            put_off[actor] += [event] * (event["round"] == 0)
            continue
        yield event
        if event["kind"] == "place":
            now = {"round": event["round"], "health": None}
            for each in put_off.pop(actor, []):
                yield (
                    each | now | {"cause": event["seq"] if each["cause"] is None else each["cause"]}
                )


def _grouped(events: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    for event in events:
        if group and not (event["kind"] in _UNTOLD or _is_a_step_of(group[0], event)):
            yield group
            group = []
        group.append(event)
    if group:
        yield group


def _is_a_step_of(first: Row, event: Row) -> bool:
    """Whether an event continues a move, which is logged by cell but told in one line."""
    if event["kind"] not in _STEPS or event["actor"] != first["actor"]:
        return False
    if first["kind"] == "action":
        return bool(event["cause"] == first["seq"] and event["name"] not in FORCED_MOVES)
    if event["kind"] == "altitude":
        return bool(first["kind"] == "move" and event["cause"] == first["cause"])
    return all(event[key] == first[key] for key in ("kind", "name", "cause"))
