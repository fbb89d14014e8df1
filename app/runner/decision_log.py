"""The `decisions` dataset: what each agent saw and chose, and how its battle ended."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.recording import Recorder, Transcript
from affray.agents.learned.situation import SITUATION
from affray.agents.learned.unit_rows import UNIT
from affray.results.tables import battle_columns
from affray.sim.play.batch import Batch


def record_decisions(batch: Batch) -> Transcript:
    """Make a batch's agents record their choices in the transcript that is returned."""
    transcript = Transcript()
    batch.agents = [Recorder(agent, transcript) for agent in batch.agents]
    return transcript


def decisions_table(
    day: Sequence[Batch], transcripts: Sequence[Transcript], variant: int
) -> pa.Table:
    table = pa.concat_tables(
        _of_a_fight(*each, variant) for each in zip(day, transcripts, strict=True)
    )
    return table if len(day) == 1 else table.sort_by("battle")  # which is stable


def _of_a_fight(batch: Batch, transcript: Transcript, variant: int) -> pa.Table:
    slots, sides = batch.encounter.slots, batch.encounter.sides
    battles = np.array(transcript.battles, dtype=np.int32)
    deciders = np.array(transcript.deciders, dtype=np.int32)
    counts = np.array(transcript.counts, dtype=np.int32)
    ended = battle_columns(batch)
    winners = ended["winner"][np.searchsorted(ended["battle"], battles)]
    own_sides = np.array([slot.side for slot in slots])[deciders]
    return pa.table(
        {
            "variant": np.full(len(battles), variant, dtype=np.int32),
            "battle": battles,
            "encounter": np.full(len(battles), batch.encounter_index, dtype=np.int32),
            "step": (np.arange(len(battles)) - np.searchsorted(battles, battles)).astype(np.int32),
            "round": pa.array(transcript.rounds, pa.int32()),
            "side": pa.array([sides[slot.side] for slot in slots]).take(deciders),
            "unit": pa.array([slot.name for slot in slots]).take(deciders),
            "agent": pa.array([agent.name for agent in batch.agents]).take(deciders),
            "kind": pa.array(transcript.kinds, pa.string()),
            "situation": _rows(transcript.situations.getvalue(), len(SITUATION.names)),
            "units": _lists(
                _rows(transcript.units.getvalue(), len(UNIT.names)),
                np.full(len(battles), len(slots)),
            ),
            "options": _lists(_rows(transcript.options.getvalue(), len(OPTION.names)), counts),
            "targets": _lists(pa.array(transcript.targets, pa.int32()), counts),
            "names": _lists(pa.array(transcript.names, pa.string()), counts),
            "details": _lists(pa.array(transcript.details, pa.string()), counts),
            "choice": pa.array(transcript.chosen, pa.int32()),
            "outcome": np.where(winners < 0, 0, np.where(winners == own_sides, 1, -1)).astype(
                np.int32
            ),
        }
    )


def _rows(content: bytes, width: int) -> pa.ListArray:
    features = np.frombuffer(content, dtype="<f4").astype(np.float32)
    return _lists(pa.array(features), np.full(len(features) // width, width))


def _lists(values: pa.Array, lengths: NDArray[Any]) -> pa.ListArray:
    offsets = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values)
