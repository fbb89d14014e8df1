"""The event log: fixed-width records that numpy can view as columns."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_i32_le
from mypy_extensions import i32, i64, mypyc_attr

from affray.sim.core.items import Item

NO_NUMBER: Final = -(2**29)
NO_FACES: Final[list[int]] = []
HEALTH_SCALE: Final = 1_000_000

# Little-endian 32-bit whole numbers, in this order.
EVENT_FIELDS: Final = (
    "battle",
    "seq",
    "round",
    "kind",
    "actor",
    "target",
    "name",
    "detail",
    "outcome",
    "cause",
    "from_cell",
    "to_cell",
    "total",
    "against",
    "amount",
    "health",
    "dice",
)


@final
@mypyc_attr(acyclic=True)
class EventRow:
    """One event. It can be changed until the battle ends, so a roll can join its attack."""

    def __init__(self, round: i64, kind: str, actor: i64, name: str, cause: i64) -> None:
        self.round = round
        self.kind = kind
        self.actor = actor
        self.name = name
        self.cause = cause
        self.target: i64 = -1
        self.detail = ""
        self.outcome = ""
        self.from_cell: i64 = -1
        self.to_cell: i64 = -1
        self.total: i64 = NO_NUMBER
        self.against: i64 = NO_NUMBER
        self.amount: i64 = NO_NUMBER
        self.health: i64 = NO_NUMBER
        self.faces = NO_FACES


@final
class Log:
    """The events of one battle after another. Words are stored as codes into `words`."""

    def __init__(self) -> None:
        self.rows: list[EventRow] = []
        self.rolled: list[int] = []  # faces that no row has claimed yet
        self.words: dict[str, int] = {}
        self.records = BytesWriter()
        self.faces = BytesWriter()
        # By seq. Set this, for a log of one battle, to have its rolls itemised.
        self.items: dict[int, list[Item]] | None = None
        self.shapes: dict[int, list[int]] = {}  # likewise: the cells of an area that logs none
        self.expected: dict[int, tuple[int, list[Item]]] = {}  # by unit: damage yet to be logged

    def take_rolled(self) -> list[int]:
        if not self.rolled:
            return NO_FACES
        faces = self.rolled
        self.rolled = []
        return faces

    def close_battle(self, battle: i64) -> None:
        records = self.records
        seq: i64 = 0
        for row in self.rows:
            _write(records, battle)
            _write(records, seq)
            _write(records, row.round)
            _write(records, self._code(row.kind))
            _write(records, row.actor)
            _write(records, row.target)
            _write(records, self._code(row.name))
            _write(records, self._code(row.detail))
            _write(records, self._code(row.outcome))
            _write(records, row.cause)
            _write(records, row.from_cell)
            _write(records, row.to_cell)
            _write(records, row.total)
            _write(records, row.against)
            _write(records, row.amount)
            _write(records, row.health)
            _write(records, len(row.faces))
            for face in row.faces:
                _write(self.faces, face)
            seq += 1  # noqa: SIM113
        self.rows = []
        self.rolled = []

    def _code(self, word: str) -> i64:
        if len(word) == 0:
            return -1
        code = self.words.get(word)
        if code is None:
            code = self.words[word] = len(self.words)
        return code


def _write(records: BytesWriter, number: i64) -> None:
    write_i32_le(records, i32(number))
