"""Small random scenarios, on every kind of board and ground."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from affray.conformance.zones import with_zones
from affray.scenarios.loading import load
from affray.sim.spec.errors import InputError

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
_FOR_BODIES: dict[str, dict[str, Any]] = {
    "_": {"blocked": True},
    "~": {"water": True},
    "n": {"low_ceiling": True},
}
_MOST_UNITS = 6
_TRIES = 20


@dataclass
class Sampler:
    system: str
    creatures: Sequence[Mapping[str, Any]]
    rulings: Sequence[Mapping[str, Any]]
    rng: Random

    def with_bodies(self, kind: str) -> dict[str, Any]:
        """A scenario whose creatures have zones, and bodies of other kinds if the system allows."""
        for _ in range(_TRIES):
            document = self.scenario(kind, is_roomy=True)
            with suppress(InputError):
                loaded = load(document)
                for name, creature in document["creatures"].items():
                    walk = loaded.system.walking_speed(
                        loaded.file.creatures[name], loaded.file.rulings
                    )
                    document["creatures"][name] = {**creature, **self._body(walk)}
                load(document)
                break
        else:
            document = self.scenario(kind)
        return with_zones(document, self.rng)

    def _body(self, walk: int) -> dict[str, Any]:
        rng = self.rng
        ways = rng.sample(["fly", "fly", "climb", "swim", "burrow"], rng.choice([0, 1, 1, 2]))
        speeds = {way: rng.randint((walk + 1) // 2, 2 * walk) for way in ways}
        return {"footprint": rng.choice([1, 1, 2, 2, 3]), "speeds": speeds}

    def scenario(self, kind: str, is_roomy: bool = False) -> dict[str, Any]:
        rng = self.rng
        board, places = self._areas() if kind == "areas" else self.cells(kind, is_roomy)
        starts = [{"at": place} for place in places]
        if is_roomy and kind != "areas":
            rows = board["map"].split()
            starts = [{"zone": [[0, 0], [len(rows[0]) - 1, len(rows) - 1]]}] * len(places)
        count = rng.randint(2, _MOST_UNITS)
        sides = min(count, rng.randint(2, 3))
        return {
            "system": self.system,
            "max_rounds": 6,
            "rulings": dict(rng.choice(self.rulings)),
            "board": board,
            "creatures": {
                f"u{index}": _small(rng.choice(self.creatures)) for index in range(count)
            },
            "sides": {
                f"side{side}": {"units": {f"u{at}": starts[at] for at in range(side, count, sides)}}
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

    def cells(self, kind: str, is_roomy: bool = False) -> tuple[dict[str, Any], list[Any]]:
        rng = self.rng
        width, height = rng.randint(3, 6) + 5 * is_roomy, rng.randint(2, 4) + 5 * is_roomy
        legend = _GROUNDS | (_FOR_BODIES if is_roomy else {})
        places = rng.sample([[x, y] for y in range(height) for x in range(width)], _MOST_UNITS)
        floor = "." * (30 if is_roomy else 12) + "".join(legend)
        rows = [
            "".join(rng.choice(floor + "##" * ([x, y] not in places)) for x in range(width))
            for y in range(height)
        ]
        board: dict[str, Any] = {"kind": kind, "map": "\n".join(rows), "legend": legend}
        for key in ("walls", "doors") if kind == "grid" else ():
            corners = [
                (rng.randrange(width), rng.randrange(height)) for _ in range(rng.randint(0, 2))
            ]
            board[key] = [[x, y, *rng.choice([(x + 2, y), (x, y + 2)])] for x, y in corners]
        return board, places


def _small(creature: Mapping[str, Any]) -> Mapping[str, Any]:
    """A creature that fits on any cell, until `with_bodies` gives it a size."""
    return {**creature, "footprint": 1} if isinstance(creature.get("footprint"), int) else creature
