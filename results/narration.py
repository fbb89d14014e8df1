"""A battle's events as text, each indented under its cause."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

Row: TypeAlias = dict[str, Any]


class Aside(NamedTuple):
    """Lines to tell just before an event."""

    encounter: int
    seq: int
    lines: list[str]


def narrate(events: Iterable[Row], asides: Iterable[Aside] = ()) -> str:
    untold = deque(asides)
    lines: list[str] = []
    depths: dict[int, int] = {}
    encounter = 0
    for event in _with_steps_joined(events):
        if event["encounter"] != encounter:
            encounter = event["encounter"]
            lines += ["", f"Fight {encounter + 1} of the day"]
        while untold and untold[0][:2] <= (encounter, event["seq"]):
            lines += [f"    {line}" for line in untold.popleft().lines]
        if event["kind"] in ("round", "end"):
            depth = 0
            lines.append("")
        else:
            depth = depths.get(event["cause"], 0) + 1
        depths[event["seq"]] = depth
        lines.append("  " * depth + _TELLERS.get(event["kind"], _other)(event))
    return "\n".join(lines + [f"    {line}" for aside in untold for line in aside.lines])


def _with_steps_joined(events: Iterable[Row]) -> Iterator[Row]:
    """A move is logged a cell at a time, but told as one."""
    held: Row | None = None
    for event in events:
        if held is not None and all(
            event[key] == held[key] for key in ("kind", "actor", "name", "cause")
        ):
            held["to_cell"] = event["to_cell"]
            continue
        if held is not None:
            yield held
        held = dict(event) if event["kind"] == "move" else None
        if held is None:
            yield event
    if held is not None:
        yield held


def words(name: str | None) -> str:
    return (name or "").replace("_", " ")


def _aside(event: Row) -> str:
    return f" ({words(event['detail'])})" if event["detail"] else ""


def _on_target(event: Row) -> str:
    return f" -> {event['target']}" if event["target"] else ""


def _dice(event: Row) -> str:
    return f"{event['dice']} " if event["dice"] else ""


def _result(event: Row) -> str:
    text = "" if event["total"] is None else f": {_dice(event)}{event['total']}"
    if event["against"] is not None:
        text += f" against {event['against']}"
    return f"{text}, {words(event['outcome'])}" if event["outcome"] else text


def _health(event: Row) -> str:
    return f"health {event['health']:.0%}"


def _attack(event: Row) -> str:
    weapon = f"{event['name']}{_aside(event)}"
    return f"{event['actor']} attacks {event['target']} with {weapon}{_result(event)}"


def _roll(event: Row) -> str:
    if event["actor"] is None:
        return f"{event['detail']} rolls {words(event['name'])}{_result(event)}"
    return f"{event['actor']} rolls {words(event['name'])}{_aside(event)}{_result(event)}"


def _damage(event: Row) -> str:
    kind = " ".join(words(word) for word in (event["detail"], event["name"], "damage") if word)
    rolled = (
        f" (rolled {_dice(event)}{event['total']})"
        if event["dice"] or event["total"] not in (None, event["amount"])
        else ""
    )
    return f"{event['target']} takes {event['amount']} {kind}{rolled}, {_health(event)}"


def _heal(event: Row) -> str:
    source = f"{words(event['name'])} {_dice(event)}".strip()
    return f"{event['target']} regains {event['amount']} ({source}), {_health(event)}"


def _condition(event: Row) -> str:
    name, stacks = words(event["name"]), event["amount"]
    if stacks == 0:
        return f"{event['actor']} is no longer {name}"
    return f"{event['actor']} is {name}" + (f" ({stacks})" if stacks > 1 else "")


def _resource(event: Row) -> str:
    change = f"{'gains' if event['amount'] > 0 else 'loses'} {abs(event['amount'])}"
    return f"{event['actor']} {change} {event['name']}{_aside(event)}, and has {event['total']}"


def _status(event: Row) -> str:
    verb = "has" if event["name"] in ("fled", "surrendered") else "is"
    return f"{event['actor']} {verb} {event['name']}{_aside(event)}"


def _move(event: Row) -> str:
    verb = "is pushed" if event["name"] == "pushed" else "moves"
    return f"{event['actor']} {verb} from {event['from_cell']} to {event['to_cell']}"


def _place(event: Row) -> str:
    verb = "joins" if event["round"] else "starts for"
    return f"{event['actor']} {verb} {event['actor_side']} at {event['to_cell']}"


def _end(event: Row) -> str:
    verdict = "A draw" if event["name"] is None else f"Won by {event['name']}"
    return f"{verdict} in round {event['round']}: {words(event['outcome'])}."


def _other(event: Row) -> str:
    who = f"{event['actor']}: " if event["actor"] else ""
    what = words(event["name"] or event["kind"])
    return f"{who}{what}{_aside(event)}{_on_target(event)}{_result(event)}"


_TELLERS: dict[str, Callable[[Row], str]] = {
    "place": _place,
    "stat": _roll,
    "round": lambda event: f"Round {event['round']}",
    "turn": lambda event: f"{event['actor']}'s turn",
    "reaction": lambda event: f"{event['actor']} reacts: {words(event['name'])}{_on_target(event)}",
    "ability": lambda event: f"{event['actor']} uses {event['name']}{_on_target(event)}",
    "lapse": lambda event: f"{event['actor']} loses its {words(event['name'])}{_aside(event)}",
    "attack": _attack,
    "roll": _roll,
    "damage": _damage,
    "heal": _heal,
    "wound": lambda event: f"{event['actor']} is wounded ({event['amount']} in all)",
    "condition": _condition,
    "stance": lambda event: f"{event['actor']} is now {words(event['name'])}",
    "status": _status,
    "move": _move,
    "resource": _resource,
    "chain_cut": lambda event: f"The chain of reactions is cut, {event['amount']} deep",
    "end": _end,
}
