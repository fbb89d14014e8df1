"""The parts that sentences share."""

from __future__ import annotations

import re

from affray.results.modifiers import worded
from affray.results.rows import Row, words
from affray.results.wording import health_left

# An ability's lasting effects are logged under its name, numbered after the first.
LATER_EFFECT = re.compile(r"(.+) ([2-5])$")
_OPTIONAL = re.compile(r"\[([^][|]*)\{(\w+)\}([^][|]*)(?:\|([^][]*))?\]")
_OUTCOMES = {
    "hit": ", and hits",
    "miss": ", and misses",
    "success": ", and succeeds",
    "failure": ", and fails",
    "discarded": ", which is set aside",
}


def other_of(event: Row) -> str:
    """An event's target, unless that is its actor."""
    return "" if event["target"] in (None, event["actor"]) else str(event["target"])


def filled(template: str, event: Row) -> str:
    """A template with an event's words. `[at {target}|else]` is `else` where there is no target.

    A detail that the template has no place for follows in brackets.
    """
    fields = {"target": other_of(event), "detail": words(event["detail"])}

    def part(found: re.Match[str]) -> str:
        before, field, after, otherwise = found.groups("")
        return f"{before}{fields[field]}{after}" if fields[field] else otherwise

    return _OPTIONAL.sub(part, template) + ("" if "{detail}" in template else aside(event))


def aside(event: Row) -> str:
    return f" ({words(event['detail'])})" if event["detail"] else ""


def on_target(event: Row) -> str:
    return f" on {other_of(event)}" if other_of(event) else ""


def dice_of(event: Row) -> str:
    dice, total = event["dice"], event["total"]
    if not dice:
        return str(total)
    return str(dice) if dice == [total] else f"{dice} for {total}"


def faces_of(event: Row) -> str:
    return f" (rolled {event['dice']})" if event["dice"] else ""


def result_of(event: Row) -> str:
    text = "" if event["total"] is None else f": {dice_of(event)}"
    text += "" if event["against"] is None else f" against {event['against']}"
    text += f" ({worded(event['modifiers'])})" if event.get("modifiers") else ""
    outcome = event["outcome"]
    return text + (_OUTCOMES.get(outcome, f", which means {words(outcome)}") if outcome else "")


def health_after(event: Row) -> str:
    return f", and is at {health_left(event['health'])}"
