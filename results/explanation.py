"""Agents' options and their scores for them, as a table and as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import pyarrow as pa

from affray.results.narration import Aside
from affray.results.rows import Row, words
from affray.sim.core.decision_trace import DecisionTrace
from affray.sim.play.batch import Batch

_FIGURES = ("chance", "harm", "finish", "risk", "dealt", "taken")
_SCHEMA = pa.schema(
    [
        *((name, pa.int32()) for name in ("encounter", "decision", "before", "round")),
        *((name, pa.string()) for name in ("unit", "agent", "kind", "option", "detail")),
        *((name, pa.string()) for name in ("target", "destination")),
        *((name, pa.int32()) for name in ("cost", "amount")),
        ("chosen", pa.bool_()),
        ("score", pa.float64()),
        ("remark", pa.string()),
        *((name, pa.float64()) for name in _FIGURES),
    ]
)


def decisions_table(day: Sequence[Batch]) -> pa.Table:
    """A row for each option of each decision that had more than one."""
    rows = [
        {"encounter": batch.encounter_index, "decision": number, **row}
        for batch in day
        for number, each in enumerate(each for each in batch.traces or () if len(each.notes) > 1)
        for row in _options(batch, each)
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def _options(batch: Batch, trace: DecisionTrace) -> Iterator[Row]:
    slots, cells = batch.encounter.slots, batch.encounter.rules.board.positions
    for place, note in enumerate(trace.notes):
        option = note.option
        end = option.route[-1] if option.route else option.point
        yield {
            "before": trace.before,
            "round": trace.round,
            "unit": slots[trace.unit].name,
            "agent": batch.agents[trace.unit].name,
            "kind": trace.kind,
            "option": option.name,
            "detail": option.detail or None,
            "target": slots[option.target].name if option.target >= 0 else None,
            "destination": cells[end].name if end >= 0 else None,
            "cost": option.cost,
            "amount": option.amount,
            "chosen": place == trace.chosen,
            "score": note.score,
            "remark": note.remark or None,
            **{name: getattr(trace.forecasts[place], name) for name in _FIGURES},
        }


def explain_decisions(rows: Iterable[Row]) -> list[Aside]:
    asides = []
    for _, group in groupby(rows, lambda row: (row["encounter"], row["decision"])):
        options = list(group)
        first = options[0]
        shown = [row for row in options if row["chosen"] or row["score"] is not None]
        shown.sort(key=lambda row: (not row["chosen"], -(row["score"] or 0.0)))
        others = ", ".join(dict.fromkeys(_label(row) for row in options if row not in shown))
        lines = [f"? {first['unit']} ({first['agent']}) chooses its {first['kind']}:"]
        lines += [f"?   {'>' if row['chosen'] else ' '} {_scored(row)}" for row in shown]
        lines += [f"?     not scored: {others}"] if others else []
        asides.append(Aside(first["encounter"], first["before"], lines))
    return asides


def _label(row: Row) -> str:
    return "".join(
        [
            words(row["option"]),
            f" {row['amount']}" if row["amount"] else "",
            f" ({words(row['detail'])})" if row["detail"] else "",
            f" -> {row['target']}" if row["target"] else "",
            f" to {row['destination']}" if row["destination"] else "",
        ]
    )


def _scored(row: Row) -> str:
    score = "" if row["score"] is None else f"{row['score']:+.3f}  "
    usual = dict.fromkeys(_FIGURES, 0.0) | {"chance": 1.0}
    figures = [
        f"{name} {row[name]:.0%}" for name in _FIGURES if abs(row[name] - usual[name]) >= 0.005
    ]
    cost = f"cost {row['cost']}" if row["cost"] > 1 else None
    notes = ", ".join([*filter(None, [row["remark"], cost]), *figures])
    return f"{score}{_label(row)}{f': {notes}' if notes else ''}"
