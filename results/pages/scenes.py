"""Battles as the player's script reads them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pyarrow as pa

from affray.results.board_data import LOOKS, FloorPlan, sides_of, stored_plan
from affray.results.modifiers import Modifiers, rows_with
from affray.results.narration import NarratedLine, lines_of
from affray.results.palette import side_colours
from affray.results.rows import Row, words
from affray.scenarios.walls import lines_along

_LOOK_NUMBERS = {name: number for number, name in enumerate(LOOKS)}
_FIXED_BORDERS = ("walls", "open_doors", "locked_doors", "windows")


class Scene(NamedTuple):
    name: str
    caption: str
    scenario: Mapping[str, Any]
    events: pa.Table
    modifiers: Modifiers | None = None


def script_of(scenes: Sequence[Scene]) -> dict[str, Any]:
    boards: list[FloorPlan] = []
    battles = []
    for scene in scenes:
        fights = []
        for encounter, events in groupby(
            rows_with(scene.events, scene.modifiers), itemgetter("encounter")
        ):
            plan = stored_plan(scene.scenario, encounter)
            boards += [plan] * (plan not in boards)
            fights.append({"board": boards.index(plan), **_fight(plan, list(events))})
        sides = list(side_colours(sides_of(scene.scenario)).items())
        battles.append(
            {"name": scene.name, "caption": scene.caption, "sides": sides, "fights": fights}
        )
    return {"looks": list(LOOKS.values()), "boards": list(map(_board, boards)), "battles": battles}


def _board(plan: FloorPlan) -> dict[str, Any]:
    """A board for the player's script, which works out where squares and hexes lie."""
    looks = "".join(str(_LOOK_NUMBERS[look]) for look in plan.looks)
    board = {"kind": plan.kind, "columns": plan.columns, "looks": looks}
    areas: dict[str, object] = {"names": plan.names, "centres": plan.centres, "links": plan.links}
    areas["windows"] = plan.area_windows
    borders: dict[str, object] = {kind: lines_along(getattr(plan, kind)) for kind in _FIXED_BORDERS}
    borders["doors"] = list(map(lines_along, plan.doors))
    return board | (areas if plan.kind == "areas" else borders)


def _fight(plan: FloorPlan, events: list[Row]) -> dict[str, Any]:
    placed = {event["actor"]: event["actor_side"] for event in events if event["kind"] == "place"}
    units = {name: number for number, name in enumerate(placed)}
    cells = {name: number for number, name in enumerate(plan.names)}
    doors = {
        frozenset(f"{x},{y}" for x, y in border): number
        for number, door in enumerate(plan.doors)
        for border in door
    }
    return {
        "units": [
            {"name": name, "side": side, "mark": _mark(name.removeprefix(f"{side}."))}
            for name, side in placed.items()
        ],
        "steps": [_step(line, units, cells, doors) for line in lines_of(events)],
    }


def _mark(name: str) -> str:
    """The mark on a unit's token: two letters, or an initial and the copy's number."""
    stem, _, copy = name.partition("#")
    parts = re.findall(r"[^\W_]+", stem) or ["?"]
    letters: str = parts[0][:2] if len(parts) == 1 else parts[0][0] + parts[-1][0]
    return (letters[0] + copy if copy.isdigit() else letters).capitalize()


def _step(
    line: NarratedLine,
    units: dict[str, int],
    cells: dict[str, int],
    doors: dict[frozenset[str], int],
) -> dict[str, Any]:
    first = line.events[0]
    moves = [event for event in line.events if event["kind"] == "move"]
    route = [moves[0]["from_cell"], *(move["to_cell"] for move in moves)] if moves else []
    border = frozenset((first["from_cell"], first["to_cell"]))
    step = {
        "text": line.text,
        "depth": line.depth,
        "kind": first["kind"],
        "round": first["round"],
        "actor": units.get(first["actor"]),
        "target": units.get(first["target"]),
        "outcome": first["outcome"] if first["kind"] == "attack" else None,
        "amount": first["amount"] if first["kind"] in ("damage", "heal") else None,
        "opens": doors.get(border) if first["kind"] == "door" else None,
        "shape": next((each["dice"] for each in line.events if each["kind"] == "shape"), None),
        "zone": _zone(first) if first["kind"] == "zone" else None,
        "route": [cells[name] for name in route] or None,
        "changes": [change for event in line.events for change in _changes(event, units, cells)],
    }
    return {key: value for key, value in step.items() if value is not None}


def _zone(event: Row) -> list[object]:
    """A zone's number, its name, and its cells from now on."""
    return [event["amount"], event["name"], [] if event["outcome"] == "ended" else event["dice"]]


def _changes(event: Row, units: dict[str, int], cells: dict[str, int]) -> list[list[object]]:
    """What an event changes, each as a unit, an attribute and its new value."""
    kind, actor = event["kind"], units.get(event["actor"])
    subject = units.get(event["target"] or event["actor"])
    found: list[list[object]] = []
    if subject is not None and event["health"] is not None and kind not in ("move", "facing"):
        found.append([subject, "health", round(event["health"], 3)])
    if actor is None:
        return found
    if kind in ("place", "move"):
        found.append([actor, "cell", cells[event["to_cell"]]])
        found += [[actor, "footprint", event["amount"]]] * bool(kind == "place" and event["amount"])
        if kind == "place" and event["detail"] == "form":  # an `altitude` follows if it flies
            found += [[actor, "footprint", event["amount"] or 1], [actor, "altitude", None]]
    elif kind == "side":
        found.append(
            [actor, "thrallOf", None if event["name"] == event["actor_side"] else event["name"]]
        )
    elif kind in ("status", "stance", "altitude"):
        found.append([actor, kind, words(event["name"])])
    elif kind == "facing":
        found.append([actor, kind, event["amount"]])
    elif kind == "condition":
        found.append([actor, kind, [words(event["name"]), event["amount"]]])
    return found
