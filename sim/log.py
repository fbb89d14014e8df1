"""The event log: fixed-width records that numpy can view as columns."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_i32_le
from mypy_extensions import i32, mypyc_attr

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
class Row:
    """One event. It stays open until the battle ends, so that a roll can be added to its attack."""

    def __init__(self, round: int, kind: str, actor: int, name: str, cause: int) -> None:
        self.round = round
        self.kind = kind
        self.actor = actor
        self.name = name
        self.cause = cause
        self.target = -1
        self.detail = ""
        self.outcome = ""
        self.from_cell = -1
        self.to_cell = -1
        self.total = NO_NUMBER
        self.against = NO_NUMBER
        self.amount = NO_NUMBER
        self.health = NO_NUMBER
        self.faces = NO_FACES


@final
class Log:
    """The events of one battle after another. Words are stored as codes into `words`."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.rolled: list[int] = []  # faces that no row has claimed yet
        self.words: dict[str, int] = {}
        self.records = BytesWriter()
        self.faces = BytesWriter()

    def take_rolled(self) -> list[int]:
        if not self.rolled:
            return NO_FACES
        faces = self.rolled
        self.rolled = []
        return faces

    def close_battle(self, battle: int) -> None:
        for seq, row in enumerate(self.rows):
            self._write(battle)
            self._write(seq)
            self._write(row.round)
            self._write(self._code(row.kind))
            self._write(row.actor)
            self._write(row.target)
            self._write(self._code(row.name))
            self._write(self._code(row.detail))
            self._write(self._code(row.outcome))
            self._write(row.cause)
            self._write(row.from_cell)
            self._write(row.to_cell)
            self._write(row.total)
            self._write(row.against)
            self._write(row.amount)
            self._write(row.health)
            self._write(len(row.faces))
            for face in row.faces:
                write_i32_le(self.faces, i32(face))
        self.rows = []
        self.rolled = []

    def _write(self, number: int) -> None:
        write_i32_le(self.records, i32(number))

    def _code(self, word: str) -> int:
        if not word:
            return -1
        code = self.words.get(word)
        if code is None:
            code = self.words[word] = len(self.words)
        return code
