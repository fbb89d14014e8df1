"""Battles as the player's script reads them."""

from __future__ import annotations

from base64 import b64encode
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from affray.results.board_data import LOOKS, FloorPlan, fight_names, sides_of, stored_plan
from affray.results.explanation import brief_reasons
from affray.results.narration import Aside, NarratedLine, fight_heading, lines_of
from affray.results.pages.marks import marks_of
from affray.results.palette import ink_on, side_colours
from affray.results.retelling import Retelling
from affray.results.rows import Row, words
from affray.results.wording import health_left
from affray.scenarios.walls import lines_along
from affray.sim.board.bodies import outline

_LOOK_NUMBERS = {name: number for number, name in enumerate(LOOKS)}
_FIXED_BORDERS = ("walls", "open_doors", "locked_doors", "windows")
_HARM, _HELP, _PLAIN = "harm", "help", "plain"
# By kind of event, and by its outcome or a status's name. A token has room for five letters.
_LABELS = {
    ("attack", "hit"): ("hit", _HARM),
    ("attack", "miss"): ("miss", _PLAIN),
    ("roll", "success"): ("pass", _HELP),
    ("roll", "failure"): ("fail", _PLAIN),
    ("wound", None): ("wound", _HARM),
    ("status", "down"): ("down", _HARM),
    ("status", "dead"): ("dead", _HARM),
    ("status", "fleeing"): ("flees", _PLAIN),
    ("status", "fighting"): ("back", _HELP),
}


class Scene(NamedTuple):
    name: str
    caption: str
    scenario: Mapping[str, Any]
    told: Retelling
    pictures: Sequence[bytes | None] = ()  # by fight


def script_of(scenes: Sequence[Scene]) -> dict[str, Any]:
    boards: list[dict[str, Any]] = []
    battles = [_battle(scene, boards) for scene in scenes]
    return {"looks": list(LOOKS.values()), "boards": boards, "battles": battles}


def _battle(scene: Scene, boards: list[dict[str, Any]]) -> dict[str, Any]:
    """A battle's script. Its boards join those that the page has so far."""
    rows, names = scene.told.rows(), fight_names(scene.scenario)
    marks = marks_of(_sides_by_unit(rows))
    reasons = deque(brief_reasons(scene.told.options()))
    fights = []
    for encounter, group in groupby(rows, itemgetter("encounter")):
        events, plan = list(group), stored_plan(scene.scenario, encounter)
        board = _board(plan, scene.pictures[encounter] if scene.pictures else None)
        boards += [board] * (board not in boards)
        fight = _fight(plan, events, marks, reasons)
        fight["board"] = boards.index(board)
        if len(names) > 1:
            fight["name"] = names[encounter] or f"fight {encounter + 1}"
            fight["steps"].insert(0, _opening(fight_heading(encounter, names), fight["steps"]))
        fights.append(fight)
    sides = [
        {"name": side, "colour": colour, "ink": ink_on(colour)}
        for side, colour in side_colours(sides_of(scene.scenario)).items()
    ]
    return {"name": scene.name, "caption": scene.caption, "sides": sides, "fights": fights}


def _sides_by_unit(events: Iterable[Row]) -> dict[str, str]:
    return {event["actor"]: event["actor_side"] for event in events if event["kind"] == "place"}


def _board(plan: FloorPlan, picture: bytes | None) -> dict[str, Any]:
    """A board for the player's script, which works out where squares and hexes lie."""
    board: dict[str, Any] = {
        "kind": plan.kind,
        "columns": plan.columns,
        "looks": "".join(str(_LOOK_NUMBERS[look]) for look in plan.looks),
        "heights": {cell: height for cell, height in enumerate(plan.heights) if height},
    }
    if plan.kind == "areas":
        joins = {"links": plan.links, "windows": plan.area_windows}
        return board | {"names": plan.names, "centres": plan.centres} | joins
    board |= {kind: lines_along(getattr(plan, kind)) for kind in _FIXED_BORDERS}
    board["doors"] = list(map(lines_along, plan.doors))
    board["picture"] = picture and f"data:image/webp;base64,{b64encode(picture).decode()}"
    return board


def _fight(
    plan: FloorPlan, events: list[Row], marks: Mapping[str, str], reasons: deque[Aside]
) -> dict[str, Any]:
    placed = _sides_by_unit(events)
    units = {name: number for number, name in enumerate(placed)}
    cells = {name: number for number, name in enumerate(plan.names)}
    doors = {
        frozenset(f"{x},{y}" for x, y in border): number
        for number, door in enumerate(plan.doors)
        for border in door
    }
    steps = []
    for line in lines_of(events):
        first, why = line.events[0], []
        while reasons and reasons[0][:2] <= (first["encounter"], first["seq"]):
            why.append(reasons.popleft().lines)
        steps.append(_step(line, units, cells, doors) | ({"why": why} if why else {}))
    footprints = {event["amount"] or 1 for event in events if event["kind"] == "place"}
    return {
        "units": [
            {"name": name, "side": side, "mark": marks[name]} for name, side in placed.items()
        ],
        "outlines": {size: outline(plan.kind == "hex", size) for size in footprints | {1}},
        "steps": steps,
    }


def _opening(heading: str, steps: list[dict[str, Any]]) -> dict[str, Any]:
    """The heading of one of a day's fights, at which everyone is already in place."""
    changes = [change for step in steps if step["round"] == 0 for change in step["changes"]]
    kept = [change for change in changes if change[1] != "condition"]
    return {"text": heading, "depth": 0, "kind": "fight", "round": 0, "changes": kept}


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
    logged = (each["dice"] for each in line.events if each["kind"] == "shape")
    subject = first["actor"] if first["kind"] == "roll" else first["target"] or first["actor"]
    named = [
        name for name in (first["actor"], first["target"]) if name and line.text.startswith(name)
    ]
    step = {
        "text": line.text,
        "depth": line.depth,
        "kind": first["kind"],
        "round": first["round"],
        "actor": units.get(first["actor"]),
        "target": units.get(first["target"]),
        "subject": units.get(subject),  # whom it happens to, and who gets the label
        "speaker": units.get(max(named, key=len, default="")),  # whom the line begins with
        "label": _label(first),
        "opens": doors.get(border) if first["kind"] == "door" else None,
        "shape": next(logged, first["shape"]),
        "zone": _zone(first) if first["kind"] == "zone" else None,
        "route": [cells[name] for name in route] or None,
        "changes": [change for event in line.events for change in _changes(event, units, cells)],
    }
    return {key: value for key, value in step.items() if value is not None}


def _label(event: Row) -> tuple[str, str] | None:
    kind, amount = event["kind"], event["amount"]
    if kind == "heal":
        return f"+{amount}", _HELP
    if kind == "damage":
        return (f"\N{MINUS SIGN}{amount}", _HARM) if amount else ("0", _PLAIN)
    return _LABELS.get((kind, event["name"] if kind == "status" else event["outcome"]))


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
        found.append([subject, "healthText", health_left(event["health"])])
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
