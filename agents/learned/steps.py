"""One step of a decision, and its observation as one block of bytes."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_i32_le
from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr

from affray.agents.learned.choices import Candidate, candidates_of
from affray.agents.learned.columns import write_row
from affray.agents.learned.context import FeatureContext
from affray.agents.learned.option_rows import IS_MORE, OPTION
from affray.agents.learned.situation import SITUATION, set_kind, situation_row
from affray.agents.learned.unit_rows import UNIT, position_of, unit_row
from affray.sim.core.decisions import TARGET, Decision
from affray.sim.core.units import NOBODY

_WORD: Final = 4  # bytes
_SITUATION_SIZE: Final = _WORD * len(SITUATION.names)
_UNIT_SIZE: Final = _WORD * len(UNIT.names)
_OPTION_SIZE: Final = _WORD * len(OPTION.names)


@final
@mypyc_attr(acyclic=True)
class DecisionStep:
    """One step of a decision: what to do, or after `narrowed`, whom or where."""

    def __init__(
        self, context: FeatureContext, situation: vec[float], candidates: list[Candidate]
    ) -> None:
        self.context = context
        self.kind = context.decision.kind
        self.situation = situation
        self.candidates = candidates
        self._units = b""
        self._packed = b""

    def narrowed(self, candidates: list[Candidate], kind: str = TARGET) -> DecisionStep:
        step = DecisionStep(self.context, self.situation[:], candidates)
        step.kind = kind
        step._units = self._units
        if self._packed:
            end = _SITUATION_SIZE + _UNIT_SIZE * len(self.context.battle.units)
            step._units = self._packed[_SITUATION_SIZE:end]
        set_kind(step.situation, kind)
        return step

    def unit_rows(self) -> bytes:
        if not self._units:
            writer = BytesWriter()
            self._write_units(writer)
            self._units = writer.getvalue()
        return self._units

    def _write_units(self, writer: BytesWriter) -> None:
        for unit in self.context.battle.units:
            write_row(writer, unit_row(self.context, unit))

    def shown(self, rows: int) -> int:
        """How many candidates fit in so many rows. If not all, the last row leads to the rest."""
        return len(self.candidates) if len(self.candidates) <= rows else rows - 1

    def pack(self, units: int, rows: int, writer: BytesWriter | None = None) -> bytes:
        """The padded observation: the situation, units, options, their targets and the mask.

        A `writer` that has been used before need not grow.
        """
        if not self._packed:
            self._packed = self._pack(units, rows, BytesWriter() if writer is None else writer)
        return self._packed

    def _pack(self, units: i64, rows: i64, writer: BytesWriter) -> bytes:
        shown: i64 = self.shown(rows)
        legal: i64 = min(rows, i64(len(self.candidates)))
        writer.truncate(0)
        write_row(writer, self.situation)
        if self._units:
            writer.write(self._units)
        else:
            self._write_units(writer)
        _pad(writer, _UNIT_SIZE * (units - len(self.context.battle.units)))
        for place in range(shown):
            self.candidates[place].write_to(writer, self.context)
        if legal > shown:
            more = OPTION.blank()
            more[IS_MORE] = 1.0
            write_row(writer, more)
        _pad(writer, _OPTION_SIZE * (rows - legal))
        for place in range(rows):
            target = self.candidates[place].meant().target if place < shown else NOBODY
            write_i32_le(writer, i32(target))
        for place in range(rows):
            writer.append(1 if place < legal else 0)
        return writer.getvalue()

    def unit_cells(self) -> list[int]:
        battle = self.context.battle
        return [battle.board.cell_of(position_of(self.context, unit)) for unit in battle.units]


_zeros: Final[dict[int, bytes]] = {}


def _pad(writer: BytesWriter, size: int) -> None:
    if size == 0:
        return
    zeros = _zeros.get(size)
    if zeros is None:
        zeros = bytes(size)
        if size < 1 << 16:
            _zeros[size] = zeros
    writer.write(zeros)


def step_for(decision: Decision, every_cell: bool = False, is_lazy: bool = False) -> DecisionStep:
    context = FeatureContext(decision)
    candidates = candidates_of(decision, every_cell, context.strikes, is_lazy)
    return DecisionStep(context, situation_row(context), candidates)
