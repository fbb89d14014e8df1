"""Small random scenarios, on every kind of board and ground."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

BOARDS = ("grid", "hex", "areas")
_GROUNDS: dict[str, dict[str, Any]] = {
    "r": {"terrain": "rough", "cover": "soft"},
    "x": {"terrain": "dangerous"},
    "c": {"cover": "heavy"},
    "h": {"height": 2},
    "l": {"light": "low", "opaque": True},
    "d": {"light": "dark"},
    "g": {"light": "blinding"},
    "w": {"airless": True},
}
_MOST_UNITS = 6


@dataclass
class Sampler:
    system: str
    creatures: Sequence[Mapping[str, Any]]
    rulings: Sequence[Mapping[str, Any]]
    rng: Random

    def scenario(self, kind: str) -> dict[str, Any]:
        rng = self.rng
        board, places = self._areas() if kind == "areas" else self.cells(kind)
        count = rng.randint(2, _MOST_UNITS)
        sides = min(count, rng.randint(2, 3))
        return {
            "system": self.system,
            "max_rounds": 6,
            "rulings": dict(rng.choice(self.rulings)),
            "board": board,
            "creatures": {f"u{index}": rng.choice(self.creatures) for index in range(count)},
            "sides": {
                f"side{side}": {
                    "units": {f"u{at}": {"at": places[at]} for at in range(side, count, sides)}
                }
                for side in range(sides)
            },
        }

    def _areas(self) -> tuple[dict[str, Any], list[Any]]:
        rng = self.rng
        names = [f"area{index}" for index in range(rng.randint(1, 5))]
        areas = {
            name: {"links": rng.sample(names[:index], min(index, rng.randint(1, 2)))}
            | rng.choice([{}, {}, *_GROUNDS.values()])
            for index, name in enumerate(names)
        }
        return {"kind": "areas", "areas": areas}, rng.choices(names, k=_MOST_UNITS)

    def cells(self, kind: str) -> tuple[dict[str, Any], list[Any]]:
        rng = self.rng
        width, height = rng.randint(3, 6), rng.randint(2, 4)
        places = rng.sample([[x, y] for y in range(height) for x in range(width)], _MOST_UNITS)
        floor = "." * 12 + "".join(_GROUNDS)
        rows = [
            "".join(rng.choice(floor + "##" * ([x, y] not in places)) for x in range(width))
            for y in range(height)
        ]
        board: dict[str, Any] = {"kind": kind, "map": "\n".join(rows), "legend": _GROUNDS}
        for key in ("walls", "doors") if kind == "grid" else ():
            corners = [
                (rng.randrange(width), rng.randrange(height)) for _ in range(rng.randint(0, 2))
            ]
            board[key] = [[x, y, *rng.choice([(x + 2, y), (x, y + 2)])] for x, y in corners]
        return board, places
