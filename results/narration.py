"""Narrating a battle's events, with each line indented under its cause."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from affray.results.phrases import FORCED_MOVES, manner_of, phrase
from affray.results.rows import Row

_UNTOLD = ("facing", "shape")
_STEPS = ("move", "altitude")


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


def narrate(events: Iterable[Row], asides: Iterable[Aside] = ()) -> str:
    untold = deque(asides)
    texts: list[str] = []
    encounter = 0
    for depth, text, (event, *_) in lines_of(events):
        if event["encounter"] != encounter:
            encounter = event["encounter"]
            texts += ["", f"Fight {encounter + 1} of the day"]
        while untold and untold[0][:2] <= (encounter, event["seq"]):
            texts += [f"    {line}" for line in untold.popleft().lines]
        texts += [""] * (depth == 0) + ["  " * depth + text]
    return "\n".join(texts + [f"    {line}" for aside in untold for line in aside.lines])


def lines_of(events: Iterable[Row]) -> Iterator[NarratedLine]:
    depths: dict[int, int] = {}
    statuses: dict[str, str] = {}
    for group in _grouped(_without_reserves(events)):
        first = group[0]
        depth = 0 if first["kind"] in ("round", "end") else depths.get(first["cause"], 0) + 1
        depths |= {event["seq"]: depth for event in group}
        steps = [event for event in group if event["kind"] == "move"]
        way = {"from_cell": steps[0]["from_cell"], "to_cell": steps[-1]["to_cell"]} if steps else {}
        is_a_move = first["kind"] in ("action", "move")
        manner = manner_of([each for each in group if each["kind"] in _STEPS]) if is_a_move else ""
        was = {"was": statuses.get(first["actor"], "")}
        if first["kind"] == "status":
            statuses[first["actor"]] = first["name"]
        yield NarratedLine(depth, phrase(first | way | was) + manner, group)


def _without_reserves(events: Iterable[Row]) -> Iterator[Row]:
    """The events, less the opening rolls of units that wait to be summoned or split off."""
    placed: set[str] = set()
    for event in events:
        actor = event["actor"]
        if event["kind"] == "place":
            placed.add(actor)
        elif event["kind"] == "end":
            placed.clear()
        is_an_opening_roll = event["kind"] == "roll" and event["round"] == 0
        if not (is_an_opening_roll and "/" in (actor or "") and actor not in placed):
            yield event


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
