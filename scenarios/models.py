"""The scenario file, apart from the creatures and rulings that each system defines."""

from __future__ import annotations

from typing import Annotated, Generic, TypeVar

from pydantic import Field, PlainValidator

from affray.sim import board
from affray.sim.schema import CreatureModel, Model, Name, RulingsModel, one_of

MOST_UNITS = 2000
MOST_CELLS_A_SIDE = 500

# Every system's words for a grade are understood in all.
TERRAINS = {
    "open": board.OPEN,
    "minor": board.MINOR,
    "rough": board.ROUGH,
    "medium": board.ROUGH,
    "severe": board.SEVERE,
    "extreme": board.EXTREME,
    "dangerous": board.DANGEROUS,
}
COVERS = {
    "none": board.NO_COVER,
    **dict.fromkeys(("soft", "low", "quarter"), board.SOFT_COVER),
    **dict.fromkeys(("medium", "half"), board.MEDIUM_COVER),
    **dict.fromkeys(("heavy", "high", "three_quarters"), board.HEAVY_COVER),
    "full": board.FULL_COVER,
}
LIGHTS = {
    "dark": board.DARK,
    "low": board.LOW_LIGHT,
    "full": board.FULL_LIGHT,
    "high": board.FULL_LIGHT,
    "blinding": board.BLINDING,
}


def _check_place(place: object) -> str | list[int]:
    if isinstance(place, str):
        return place
    if isinstance(place, list) and len(place) == 2 and all(type(part) is int for part in place):
        return place
    raise ValueError(f"write an area's name or [column, row], not {place!r}")


Place = Annotated[
    str | list[int], PlainValidator(_check_place, json_schema_input_type=str | list[int])
]
Light = Annotated[str, one_of("light", LIGHTS)]


class Ground(Model):
    terrain: Annotated[str, one_of("terrain", TERRAINS)] = "open"
    difficulty: Annotated[int, Field(ge=1, le=100)] | None = None
    cover: Annotated[str, one_of("cover", COVERS)] = "none"
    light: Light | None = None
    height: Annotated[int, Field(ge=-1000, le=1000)] = 0
    opaque: bool = False
    airless: bool = False


class Symbol(Ground):
    wall: bool = False
    blocked: bool = False


class Area(Ground):
    links: list[str] = []


class Board(Model):
    kind: Annotated[str, one_of("kind of board", ("grid", "hex", "areas"))]
    size: (
        Annotated[
            list[Annotated[int, Field(ge=1, le=MOST_CELLS_A_SIDE)]],
            Field(min_length=2, max_length=2),
        ]
        | None
    ) = None
    map: str | None = None
    legend: dict[str, Symbol] = {}
    areas: dict[Name, Area] = {}
    light: Light = "full"
    exits: list[Place] | None = None


class Unit(Model):
    creature: str | None = None
    count: Annotated[int, Field(ge=0, le=MOST_UNITS)] = 1
    at: Place


class Side(Model):
    agent: str | None = None
    units: dict[Name, Unit]


SideModel = TypeVar("SideModel", bound=Side)


class ScenarioFile(Model, Generic[CreatureModel, RulingsModel, SideModel]):
    system: str
    description: str = ""
    max_rounds: Annotated[int, Field(ge=1, le=10_000)] = 50
    rulings: RulingsModel = Field(default={}, validate_default=True)
    board: Board
    creatures: dict[Name, CreatureModel]
    sides: dict[Name, SideModel]
