"""The modifiers of a battle's rolls, which only playing it again reveals, and their wording."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from affray.sim.core.items import AGAINST, DICE, EDGE, POOL, RESULT, TAKEN, TOTAL
from affray.sim.play.batch import Batch


class Modifier(NamedTuple):
    source: str
    amount: int
    measure: str


Modifiers: TypeAlias = Mapping[tuple[int, int], list[Modifier]]  # by encounter and seq

# The measures that are amounts, in the order told. Any other is a state, such as advantage.
_HEADINGS = {
    TOTAL: "",
    DICE: "dice: ",
    POOL: "pool: ",
    EDGE: "edge: ",
    AGAINST: "target number: ",
    TAKEN: "then ",
}


def modifiers_of(day: Sequence[Batch]) -> Modifiers:
    return {
        (batch.encounter_index, seq): [
            Modifier(item.source, item.amount, TOTAL if item.measure == RESULT else item.measure)
            for item in items
        ]
        for batch in day
        for seq, items in (batch.log.items or {}).items()
    }


def rows_with(events: pa.Table, modifiers: Modifiers | None) -> list[dict[str, Any]]:
    """One battle's events as rows to narrate, each with its `modifiers`."""
    known = modifiers or {}
    return [
        row | {"modifiers": known.get((row["encounter"], row["seq"]), [])}
        for row in events.to_pylist()
    ]


def worded(modifiers: Sequence[Modifier]) -> str:
    """Such as "+3 Strength, -3 low cover; advantage from prone"."""
    parts = []
    for measure, heading in _HEADINGS.items():
        found = [f"{each.amount:+d} {each.source}" for each in modifiers if each.measure == measure]
        parts += [heading + ", ".join(found)] * bool(found)
    parts += [
        f"{each.measure} {'from' if each.amount > 0 else 'cancelled by'} {each.source}"
        for each in modifiers
        if each.measure not in _HEADINGS
    ]
    return "; ".join(parts).replace("_", " ")
