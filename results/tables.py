"""Turning a batch's fixed-width records into Arrow tables, with names in place of codes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from affray.sim.core.endings import END_NAMES
from affray.sim.core.log import EVENT_FIELDS, HEALTH_SCALE, NO_NUMBER
from affray.sim.core.units import STATUS_NAMES
from affray.sim.play.batch import BATTLE_FIELDS, UNIT_FIELDS, Batch

_ROWS_IN_CACHE = 2048
_NEVER_NULL = {
    *("variant", "battle", "encounter", "end", "rounds", "seq", "round", "kind", "dice", "side"),
    *("unit", "creature", "agent", "status", "damage_dealt", "damage_taken", "attacks", "hits"),
}

Column: TypeAlias = NDArray[np.int32]
Columns: TypeAlias = dict[str, Column]


def battle_columns(batch: Batch) -> Columns:
    return _columns(batch.battles.getvalue(), BATTLE_FIELDS)


def unit_columns(batch: Batch) -> Columns:
    return _columns(batch.units.getvalue(), UNIT_FIELDS)


def _columns(records: bytes, fields: Sequence[str]) -> Columns:
    rows = np.frombuffer(records, dtype="<i4").reshape(-1, len(fields))
    columns = np.empty(rows.shape[::-1], np.int32)
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        columns[:, start : start + _ROWS_IN_CACHE] = rows[start : start + _ROWS_IN_CACHE].T
    return dict(zip(fields, columns, strict=True))


def tables(day: Sequence[Batch], variant: int = 0) -> dict[str, pa.Table]:
    """The table of each dataset. There are no events unless some battle was logged."""
    fought = [batch for batch in day if len(batch.battles) > 0]
    parts = {
        "battles": [_battles(batch, variant) for batch in fought],
        "units": [_units(batch, variant) for batch in fought],
        "events": [_events(batch, variant) for batch in day if len(batch.log.records) > 0],
    }
    return {dataset: _in_order(each) for dataset, each in parts.items() if each}


def restore(batch: Batch, battles: pa.Table, units: pa.Table) -> None:
    """The reverse of `tables`: give an empty batch the records of its encounter's stored rows."""
    import pyarrow.compute as pc  # slow to load, and only resuming needs it

    sides, slots = batch.encounter.sides, [slot.name for slot in batch.encounter.slots]
    names = {
        "winner": sides,
        "first": sides,
        "end": END_NAMES,
        "slot": slots,
        "status": STATUS_NAMES,
    }
    for records, table, fields in (
        (batch.battles, battles, BATTLE_FIELDS),
        (batch.units, units, UNIT_FIELDS),
    ):
        columns = []
        for field in fields:
            column = table["unit" if field == "slot" else field]
            if field in names:
                column = pc.index_in(column, pa.array(names[field], pa.string()))
            scale = HEALTH_SCALE if field == "health" else 1
            columns.append(np.rint(column.fill_null(-1).to_numpy() * scale).astype("<i4"))
        is_own = table["encounter"].to_numpy() == batch.encounter_index
        records.write(np.stack(columns, 1)[is_own].tobytes())


def _in_order(encounters: list[pa.Table]) -> pa.Table:
    if len(encounters) == 1:
        return encounters[0]
    table = pa.concat_tables(encounters)
    return table.take(np.argsort(table["battle"].to_numpy(), kind="stable"))


def _battles(batch: Batch, variant: int) -> pa.Table:
    columns = battle_columns(batch)
    return _table(
        {
            **_join_keys(variant, columns["battle"], batch.encounter_index),
            "winner": _named(columns["winner"], batch.encounter.sides),
            "end": _named(columns["end"], END_NAMES),
            "rounds": columns["rounds"],
            "first": _named(columns["first"], batch.encounter.sides),
        }
    )


def _units(batch: Batch, variant: int) -> pa.Table:
    columns = unit_columns(batch)
    slots, slot = batch.encounter.slots, columns["slot"]
    return _table(
        {
            **_join_keys(variant, columns["battle"], batch.encounter_index),
            "side": _named(slot, _sides_of_slots(batch)),
            "unit": _named(slot, [each.name for each in slots]),
            "creature": _named(slot, [each.creature for each in slots]),
            "agent": _named(slot, [agent.name for agent in batch.agents]),
            "status": _named(columns["status"], STATUS_NAMES),
            "health": columns["health"] / HEALTH_SCALE,
            **{name: columns[name] for name in ("damage_dealt", "damage_taken", "attacks", "hits")},
            "fell": _unless(columns["fell"], columns["fell"] < 0),
        }
    )


def _events(batch: Batch, variant: int) -> pa.Table:
    columns = _columns(batch.log.records.getvalue(), EVENT_FIELDS)
    words = list(batch.log.words)
    units = [slot.name for slot in batch.encounter.slots]
    cells = [cell.name for cell in batch.encounter.rules.board.cells]
    offsets = np.concatenate(([0], np.cumsum(columns["dice"]))).astype(np.int32)
    faces = np.frombuffer(batch.log.faces.getvalue(), dtype="<i4").astype(np.int32)
    return _table(
        {
            **_join_keys(variant, columns["battle"], batch.encounter_index),
            "seq": columns["seq"],
            "round": columns["round"],
            "kind": _named(columns["kind"], words),
            "actor": _named(columns["actor"], units),
            "actor_side": _named(columns["actor"], _sides_of_slots(batch)),
            "target": _named(columns["target"], units),
            "target_side": _named(columns["target"], _sides_of_slots(batch)),
            **{name: _named(columns[name], words) for name in ("name", "detail", "outcome")},
            "cause": _unless(columns["cause"], columns["cause"] < 0),
            "from_cell": _named(columns["from_cell"], cells),
            "to_cell": _named(columns["to_cell"], cells),
            "dice": pa.ListArray.from_arrays(offsets, pa.array(faces)),
            **{
                name: _unless(columns[name], columns[name] == NO_NUMBER)
                for name in ("total", "against", "amount")
            },
            "health": _unless(columns["health"] / HEALTH_SCALE, columns["health"] == NO_NUMBER),
        }
    )


def _table(columns: dict[str, Any]) -> pa.Table:
    """A table with its never-null columns declared so, which makes them quicker to write."""
    table = pa.table(columns)
    fields = [field.with_nullable(field.name not in _NEVER_NULL) for field in table.schema]
    return pa.table(table.columns, schema=pa.schema(fields))


def _sides_of_slots(batch: Batch) -> list[str]:
    return [batch.encounter.sides[slot.side] for slot in batch.encounter.slots]


def _join_keys(variant: int, battle: Column, encounter: int) -> Columns:
    zeros = np.zeros(len(battle), dtype=np.int32)
    return {
        "variant": zeros + np.int32(variant),
        "battle": battle,
        "encounter": zeros + np.int32(encounter),
    }


def _named(codes: Column, names: Sequence[str]) -> pa.DictionaryArray:
    """A column of names, with null for the code -1."""
    distinct = {name: code for code, name in enumerate(dict.fromkeys(names))}
    missing = codes < 0
    if len(distinct) < len(names):
        codes = np.array([distinct[name] for name in names], dtype=np.int32).take(codes)
    words = pa.array(list(distinct), pa.string())
    return pa.DictionaryArray.from_arrays(_unless(codes, missing), words, safe=False)


def _unless(values: NDArray[Any], is_null: NDArray[np.bool_]) -> pa.Array:
    """The same as `pa.array` with a mask, but far quicker."""
    validity = pa.py_buffer(np.packbits(~is_null, bitorder="little")) if is_null.any() else None
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [validity, pa.py_buffer(values)])
