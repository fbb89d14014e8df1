"""The scenario file, apart from the creatures and rulings that each system defines."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated, Generic, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    PlainValidator,
    model_validator,
)

from affray.sim.board import cells
from affray.sim.board.bodies import ALTITUDES
from affray.sim.core.resources import RESTS
from affray.sim.spec import effect_schema
from affray.sim.spec.creature_schema import OwnCondition
from affray.sim.spec.effect_schema import Condition, Count, Distance, Effect, HarmKeys, Save
from affray.sim.spec.schema import CreatureModel, MistakeAt, Model, Name, RulingsModel, Word, one_of

MOST_UNITS = 2000
MOST_CELLS_A_SIDE = 500
MOST_AREAS = 10_000
MOST_POSITIONS = 750_000  # cells, times the layers of big and flying creatures
MOST_WALLS = 50_000
FARTHEST_POINT = 100_000

# Every system's words for a grade are understood in all.
TERRAINS = effect_schema.TERRAINS
COVERS = {
    "none": cells.NO_COVER,
    **dict.fromkeys(("soft", "low", "quarter"), cells.SOFT_COVER),
    **dict.fromkeys(("medium", "half"), cells.MEDIUM_COVER),
    **dict.fromkeys(("heavy", "high", "three_quarters"), cells.HEAVY_COVER),
    "full": cells.FULL_COVER,
}
LIGHTS = effect_schema.LIGHTS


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


class GroundKeys(HarmKeys):
    terrain: Annotated[str, one_of("terrain", TERRAINS)] = "open"
    difficulty: Annotated[int, Field(ge=1, le=100)] | None = None
    cover: Annotated[str, one_of("cover", COVERS)] = "none"
    light: Light | None = None
    height: Annotated[int, Field(ge=-1000, le=1000)] = 0
    opaque: bool = False
    airless: bool = False
    water: bool = False
    capacity: Annotated[int, Field(ge=1, le=MOST_UNITS)] | None = None
    environment: Word | None = None
    low_ceiling: bool | None = None


class Symbol(GroundKeys):
    wall: bool = False
    blocked: bool = False


class Area(GroundKeys):
    links: list[str] = []
    windows: list[str] | None = None


def _check_line(line: list[float]) -> list[float]:
    if len(line) < 4 or len(line) % 2:
        raise ValueError("write the corners that it joins, as in [3, 0, 3, 5]")
    return line


Coordinate = Annotated[float, Field(ge=-FARTHEST_POINT, le=FARTHEST_POINT)]
WallLine = Annotated[list[Coordinate], Field(max_length=1000), AfterValidator(_check_line)]
WallLines = Annotated[list[WallLine], Field(max_length=MOST_WALLS)]
# The keys of a board whose lines take the place of a wall.
OPENINGS = ("doors", "open_doors", "locked_doors", "windows")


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
    picture: str | None = None  # a file, which loading takes out
    legend: dict[str, Symbol] = {}
    walls: list[WallLine] = Field(default=[], max_length=MOST_WALLS)
    doors: list[WallLine] = Field(default=[], max_length=MOST_WALLS)
    # None is left out of run.json, so a run stored without these keys can still be resumed.
    open_doors: WallLines | None = None
    locked_doors: WallLines | None = None
    windows: WallLines | None = None
    areas: dict[Name, Area] = {}
    light: Light = "full"
    low_ceiling: bool | None = None
    exits: list[Place] | None = None

    def lines(self, key: str) -> list[list[float]]:
        return getattr(self, key) or []


Round = Annotated[int, Field(ge=1, le=10_000)]
Places = Annotated[list[Place], Field(min_length=1)]


class Start(Model):
    at: Place | None = None
    zone: Places | None = None

    @model_validator(mode="after")
    def _has_one_start(self) -> Self:
        if (self.at is None) == (self.zone is None):
            raise MistakeAt("at", "give either this or a 'zone'")
        return self


class StartingCondition(Model):
    condition: Word
    stacks: Count | None = None
    rounds: Count | None = None


def _as_conditions(written: object) -> object:
    """Conditions may be written as a list of names, or as a table of stacks."""
    if isinstance(written, dict) and "condition" not in written:
        return [{"condition": name, "stacks": stacks} for name, stacks in written.items()]
    listed = written if isinstance(written, list) else [written]
    return [{"condition": each} if isinstance(each, str) else each for each in listed]


def _as_share(written: object) -> object:
    if isinstance(written, str) and written.strip().endswith("%"):
        with suppress(ValueError):
            written = float(written.strip()[:-1].replace(",", ".")) / 100
    if isinstance(written, int | float) and not 0 < written <= 1:
        raise ValueError(
            'write the share that is left, above 0 and at most 1, such as 0.5 or "50%"'
        )
    return written


Share = Annotated[float, BeforeValidator(_as_share, json_schema_input_type=float | str)]
StartingConditions = Annotated[
    list[StartingCondition],
    BeforeValidator(
        _as_conditions, json_schema_input_type=list[str | StartingCondition] | dict[str, int]
    ),
]


class Unit(Start):
    agent: str | None = None
    creature: str | None = None
    count: Annotated[int, Field(ge=0, le=MOST_UNITS)] = 1
    arrives: Round | None = None
    altitude: Annotated[str, one_of("altitude", ALTITUDES)] | None = None
    health: Share | None = None
    conditions: StartingConditions | None = None
    spent: dict[Name, Annotated[int, Field(ge=0, le=1_000_000)]] | None = None


# Each kind of objective, with the other keys that it may have.
OBJECTIVES = {
    "hold": {"rounds", "by"},
    "reach": {"unit", "count", "by"},
    "kill": {"by"},
    "protect": {"rounds"},
    "survive": set(),
}


class Objective(Model):
    hold: Places | None = None
    reach: Places | None = None
    kill: str | None = None
    protect: str | None = None
    survive: Round | None = None
    unit: str | None = None
    count: Annotated[int, Field(ge=1, le=MOST_UNITS)] | None = None
    rounds: Round | None = None
    by: Round | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        self.kind()
        return self

    def kind(self) -> str:
        return self.one_kind("an objective", OBJECTIVES)


class Side(Model):
    agent: str | None = None
    surprised: bool = False
    objectives: list[Objective] = []
    units: dict[Name, Unit]


class Hazard(Model):
    name: Name
    trigger: Annotated[str, one_of("trigger", ("round", "enter"))]
    from_round: Round | None = None
    every: Round | None = None
    uses: Count | None = None
    side: str | None = None
    while_fighting: str | None = None
    at: Place | None = None
    zone: Places | None = None
    burst: Distance | None = None
    cube: Annotated[Distance, Field(ge=1)] | None = None
    spreads: Annotated[Distance, Field(ge=1)] | None = None
    targets: Annotated[str, one_of("kind of target", ("foe", "foes", "everyone"))] | None = None
    save: Save | None = None
    effects: list[Effect] = Field(min_length=1)


Hazards = Annotated[list[Hazard], Field(max_length=200)]
SideModel = TypeVar("SideModel", bound=Side)


class LaterFight(Start, Generic[SideModel]):
    """A later fight of a day. Its start, surprise and objectives are the party's."""

    name: Name | None = None
    rest: Annotated[str, one_of("rest", RESTS)] = "none"
    board: Board | None = None
    max_rounds: Round | None = None
    surprised: bool = False
    objectives: list[Objective] = []
    sides: dict[Name, SideModel]
    hazards: Hazards | None = None


ONLY_SOME_HAVE_PLACES = (
    "only 'hold' has a place, and an ability with aim = \"point\" that a line names, "
    "engages or approaches with; take it out"
)


class Line(Model):
    do: Name
    target: Name | None = None
    using: Name | None = None
    at: Place | None = None
    when: Condition | None = None

    @model_validator(mode="after")
    def _fits_its_verb(self) -> Self:
        is_a_bare_move = self.do in ("engage", "approach") and self.using is None
        if self.at is not None and (self.do in ("attack", "withdraw", "wait") or is_a_bare_move):
            raise MistakeAt("at", ONLY_SOME_HAVE_PLACES)
        if self.using is not None and self.do == "wait":
            raise MistakeAt("using", "waiting uses nothing; take it out")
        return self


class Tactics(Model):
    lines: list[Line] = Field(default=[], max_length=200)
    fallback: str | None = None
    settings: dict[str, JsonValue] = {}


Bound = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Expectation(Model):
    figure: str
    at_least: Bound | None = None
    at_most: Bound | None = None

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give 'at_least', 'at_most' or both")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise MistakeAt("at_most", "this is below 'at_least'; swap them")
        return self


class ScenarioFile(Model, Generic[CreatureModel, RulingsModel, SideModel]):
    system: str
    description: str = ""
    name: Name | None = None
    max_rounds: Round = 50
    rulings: RulingsModel = Field(default={}, validate_default=True)
    board: Board
    creatures: dict[Name, CreatureModel]
    conditions: Annotated[dict[Word, OwnCondition], Field(max_length=500)] | None = None
    tactics: dict[Name, Tactics] = {}
    sides: dict[Name, SideModel]
    hazards: Hazards | None = None
    party: str | None = None
    then: list[LaterFight[SideModel]] = Field(default=[], max_length=50)
    expectations: list[Expectation] = []
