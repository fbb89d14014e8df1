"""Agents' options and their scores for them, as a table and as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

import pyarrow as pa

from affray.results.narration import Aside
from affray.results.rows import Row, words
from affray.results.wording import plural
from affray.sim.core.decision_trace import DecisionTrace
from affray.sim.play.batch import Batch

_FIGURES = ("chance", "harm", "finish", "risk", "dealt", "taken")
_WORDINGS = {
    "chance": "{:.0%} to succeed",
    "harm": "harm {:.0%}",
    "finish": "{:.0%} to fell it",
    "risk": "risk {:.0%}",
    "dealt": "later harm dealt {:+.0%}",
    "taken": "later harm taken {:+.0%}",
}
_MOST_RIVALS = 2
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
    for shown, unscored in _ranked(rows):
        first = shown[0]
        others = ", ".join(dict.fromkeys(map(_label, unscored)))
        lines = [f"? {first['unit']} ({first['agent']}) chooses its {first['kind']}:"]
        lines += [f"?   {'>' if row['chosen'] else ' '} {_scored(row)}" for row in shown]
        lines += [f"?     not scored: {others}"] if others else []
        asides.append(Aside(first["encounter"], first["before"], lines))
    return asides


def brief_reasons(rows: Iterable[Row]) -> list[Aside]:
    """For the player: each choice, and its closest rivals."""
    asides = []
    for (chosen, *scored), unscored in _ranked(rows):
        rivals = scored[:_MOST_RIVALS]
        lines = [f"{chosen['unit']} ({chosen['agent']}) chose {_in_words(chosen)}"]
        lines += [f"over {_in_words(row)}" for row in rivals]
        if more := len(scored) + len(unscored) - len(rivals):
            lines.append(f"{'and' if rivals else 'over'} {plural(more, 'other option')}")
        asides.append(Aside(chosen["encounter"], chosen["before"], lines))
    return asides


def _ranked(rows: Iterable[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """For each decision, the choice and then the scored options from the best; and the rest."""
    for _, group in groupby(rows, lambda row: (row["encounter"], row["decision"])):
        shown: list[Row] = []
        unscored: list[Row] = []
        for row in group:
            (shown if row["chosen"] or row["score"] is not None else unscored).append(row)
        yield sorted(shown, key=lambda row: (not row["chosen"], -(row["score"] or 0.0))), unscored


def _label(row: Row, before_target: str = "->") -> str:
    return "".join(
        [
            words(row["option"]),
            f" {row['amount']}" if row["amount"] else "",
            f" ({words(row['detail'])})" if row["detail"] else "",
            f" {before_target} {row['target']}" if row["target"] else "",
            f" to {row['destination']}" if row["destination"] else "",
        ]
    )


def _notes(row: Row, wordings: Mapping[str, str]) -> str:
    usual = dict.fromkeys(_FIGURES, 0.0) | {"chance": 1.0}
    figures = [
        wording.format(row[name])
        for name, wording in wordings.items()
        if abs(row[name] - usual[name]) >= 0.005
    ]
    cost = f"cost {row['cost']}" if row["cost"] > 1 else None
    notes = ", ".join([*filter(None, [row["remark"], cost]), *figures])
    return f": {notes}" if notes else ""


def _scored(row: Row) -> str:
    score = "" if row["score"] is None else f"{row['score']:+.3f}  "
    return f"{score}{_label(row)}{_notes(row, {name: name + ' {:.0%}' for name in _FIGURES})}"


def _in_words(row: Row) -> str:
    score = "" if row["score"] is None else f", scored {row['score']:+.3f}"
    return f"{_label(row, 'on')}{score}{_notes(row, _WORDINGS)}"
