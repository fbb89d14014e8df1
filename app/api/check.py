"""`affray.check`: validate a scenario without playing it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray.results.board_data import FloorPlan, plan_of, stored_plan
from affray.results.display import MOST_UNITS_SHOWN, Displayable, text_table
from affray.results.drawing import Token, draw
from affray.results.wording import plural
from affray.runner.lineup import AgentSource, Lineup, assign_agents, check_agents
from affray.scenarios import files
from affray.scenarios.importers.maps import MAP_SUFFIXES, import_map
from affray.scenarios.loading import Scenario, ScenarioSource, Written, build, read
from affray.scenarios.pictures import open_picture
from affray.scenarios.problems import Absence
from affray.scenarios.starters import check_board
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, HEX
from affray.sim.core.encounter import Encounter, Slot
from affray.sim.core.units import NOBODY
from affray.sim.spec.errors import InputError
from affray.sim.spec.graphs import flatten

_MOST_CHECKED = 500  # for warnings; every creature is checked for mistakes


@dataclass(frozen=True)
class Check(Displayable):
    """A checked scenario: its units, its warnings, and its document with defaults written out."""

    heading: str
    units: pa.Table
    warnings: list[str]
    scenario: dict[str, Any]
    builds: pa.Table  # of its creatures, in a system that prices them
    board: Text | None = None  # with `show`
    notes: list[str] = field(default_factory=list)  # on what importing a map left out or guessed
    picture: Path | None = None
    # For each fight of characters against monsters in fifth edition, by the 2024 budget.
    difficulty: list[dict[str, Any]] = field(default_factory=list)

    @property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "heading": self.heading,
            "units": self.units.to_pylist(),
            "builds": self.builds.to_pylist(),
            "difficulty": self.difficulty,
            "notes": self.notes,
            "warnings": self.warnings,
            "picture": None if self.picture is None else str(self.picture),
        }

    def __rich__(self) -> RenderableType:
        more = max(0, self.units.num_rows - MOST_UNITS_SHOWN)
        return Group(
            Text(self.heading),
            *([] if self.board is None else [Text(), self.board]),
            *([Group("", text_table(self.units[:MOST_UNITS_SHOWN]))] if len(self.units) else []),
            *([Text(f"and {more} more units")] if more else []),
            *([Group("", text_table(self.builds))] if self.builds.num_rows else []),
            *([Text()] if self.difficulty else []),
            *(Text(_in_words(each)) for each in self.difficulty),
            *(Text(f"Note: {note}") for note in self.notes),
            *(Text(f"Warning: {warning}", style="yellow") for warning in self.warnings),
            *([] if self.picture is None else [Text(f"The picture is {self.picture}")]),
        )


def _in_words(rating: dict[str, Any]) -> str:
    fight = f" of {rating['fight']}" if rating["fight"] else ""
    budget = ", ".join(f"{grade} {points:,}" for grade, points in rating["budget"].items())
    left_out = f" It leaves out {', '.join(rating['left_out'])}." if rating["left_out"] else ""
    return (
        f"Difficulty{fight} by the 2024 budget: {rating['difficulty']}. {rating['xp']:,} XP "
        f"against {plural(len(rating['levels']), 'character')} ({budget}).{left_out}"
    )


class _Start(NamedTuple):
    """A fight's board, with its units where they start."""

    title: str
    plan: FloorPlan
    tokens: list[Token]
    map_file: Path | None


def check(
    scenario: ScenarioSource,
    *,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
    show: bool = False,
    picture: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Check:
    """Check a scenario, a bestiary or a map. Mistakes raise one `InputError`.

    `show` draws the board in text, and `picture` names a PNG file to draw it in.
    """
    if picture is None and overwrite:
        raise InputError(
            "--overwrite: it replaces the file in --picture; name one, or leave it out"
        )
    if picture is not None and Path(picture).suffix.lower() != ".png":
        raise InputError("--picture: end its name in .png")
    if _is_a_map(scenario):
        if overrides or agents:
            raise InputError(f"{scenario} is only a map, so leave out --set and --agent")
        result, starts = _check_map(Path(str(scenario)))
    else:
        is_drawn = show or picture is not None
        result, starts = _check_scenario(read(scenario), overrides, agents, is_drawn)
    if show and starts:
        drawings = [
            Text.assemble((f"{title}\n" * bool(title), "bold"), draw(plan, tokens))
            for title, plan, tokens, _ in starts
        ]
        result = replace(result, board=Text("\n\n", no_wrap=True, overflow="ignore").join(drawings))
    return result if picture is None else _with_picture(result, starts, picture, overwrite)


def _is_a_map(scenario: ScenarioSource) -> bool:
    suffix = "" if isinstance(scenario, Mapping) else Path(scenario).suffix.lower()
    return suffix in MAP_SUFFIXES and suffix != ".json"


def _check_map(path: Path) -> tuple[Check, list[_Start]]:
    found = import_map(path, str(path))
    graph = check_board(found.board, str(path))
    heading = f"{path} is sound: a map of {describe(flatten(graph))}."
    notes = [f"{path}: {note}" for note in found.notes]
    result = Check(heading, pa.table({}), [], {"board": found.board}, pa.table({}), notes=notes)
    return result, [_Start("", plan_of(graph), [], found.backdrop and path)]


def _check_scenario(
    written: Written,
    overrides: Mapping[str, object] | None,
    agents: Mapping[str, AgentSource] | None,
    is_drawn: bool,
) -> tuple[Check, list[_Start]]:
    creatures = written.document.get("creatures")
    if isinstance(creatures, dict) and creatures and not {"board", "sides"} & set(written.document):
        return _check_bestiary(written, list(creatures), overrides), []
    lineup = assign_agents(build(written, overrides), check_agents(agents))
    loaded = lineup.scenario
    board = loaded.encounter.rules.board
    units = [
        {
            **({"fight": encounter.name} if len(loaded.encounters) > 1 else {}),
            "side": encounter.sides[slot.side],
            "unit": slot.name,
            "creature": slot.creature,
            "agent": agent,
            "start": _start(slot, encounter),
        }
        for encounter_index, encounter in enumerate(loaded.encounters)
        for slot, agent in zip(encounter.slots, lineup.names(encounter_index), strict=True)
    ]
    heading = (
        f"{loaded.source} is sound: {loaded.system.title}, {len(units)} units on {describe(board)}."
    )
    notes = [f"{loaded.source}: {note}" for note in loaded.notes]
    table = pa.Table.from_pylist(units)
    result = Check(heading, table, lineup.warnings(), lineup.document, _builds(loaded), notes=notes)
    return replace(result, difficulty=_difficulty(loaded)), _starts(lineup) if is_drawn else []


def _difficulty(loaded: Scenario) -> list[dict[str, Any]]:
    """Reinforcements count, and those who may be summoned do not."""
    rate, ratings = loaded.system.rate_fight, []
    for fight in loaded.encounters:
        sides: dict[str, list[tuple[str, Any]]] = {side: [] for side in fight.sides}
        for slot in fight.slots:
            if slot.summoner == NOBODY:
                creature = loaded.file.creatures[slot.creature]
                sides[fight.sides[slot.side]].append((slot.creature, creature))
        if rate is not None and (rating := rate(sides, loaded.party)):
            ratings.append({"fight": fight.name if len(loaded.encounters) > 1 else None, **rating})
    return ratings


def _check_bestiary(
    written: Written, creatures: list[str], overrides: Mapping[str, object] | None
) -> Check:
    """Load a bestiary's creatures, and any party that it lists, as if they met in one room."""
    document = dict(written.document)
    party = document.pop("party", [])
    first = creatures[:_MOST_CHECKED] + (party if isinstance(party, list) else [party])
    units = {str(name): {"at": "room"} for name in first}
    other = {" other": {"creature": creatures[0], "at": "room"}}
    document |= {
        "board": {"kind": "areas", "areas": {"room": {}}},
        "sides": {"all": {"units": units}, "other": {"units": other}},
    }
    loaded = build(written._replace(document=document), overrides)
    count = plural(len(creatures), "creature")
    heading = f"{loaded.source} is sound: {loaded.system.title}, a bestiary of {count}."
    doubts = [each for each in loaded.warnings if not isinstance(each, Absence)]
    warnings = [f"{loaded.source}: {each}" for each in doubts]
    resolved = {key: loaded.resolved()[key] for key in ("system", "creatures")}
    return Check(heading, pa.table({}), warnings, resolved, _builds(loaded))


def _builds(loaded: Scenario) -> pa.Table:
    describe_build = loaded.system.describe_build
    models = loaded.file.creatures.items()
    return pa.Table.from_pylist(
        [{"creature": name, **describe_build(model)} for name, model in models]
        if describe_build
        else []
    )


def _starts(lineup: Lineup) -> list[_Start]:
    """One way that the units may start, since copies and zones are placed at random."""
    starts = []
    for batch in lineup.day(0):
        fight = batch.encounter
        tokens = [
            Token(
                slot.entry, fight.sides[slot.side], tuple(fight.rules.board.cells_of(unit.position))
            )
            for slot, unit in zip(fight.slots, batch.begin(0, False).units, strict=True)
            if unit.is_active()
        ]
        plan = stored_plan(lineup.document, batch.encounter_index)
        title = fight.name * (len(lineup.scenario.encounters) > 1)
        picture = lineup.scenario.pictures.get(batch.encounter_index)
        starts.append(_Start(title, plan, tokens, picture))
    return starts


def _with_picture(
    result: Check, starts: list[_Start], out: str | os.PathLike[str], overwrite: bool
) -> Check:
    from affray.results.pages import picture  # matplotlib is slow to load

    panels, notes = [], list(result.notes)
    for title, plan, tokens, map_file in starts:
        if plan.kind == "areas":
            notes.append(f"the picture leaves out {title}, whose board is of areas")
            continue
        panel = picture.Panel(title, plan, tokens)
        if map_file is not None:
            rows = len(plan.names) // plan.columns
            panel = panel._replace(image=open_picture(map_file, plan.columns, rows))
            if panel.image is None:
                notes.append(f"{map_file} holds no image that can be read, so the picture has none")
        panels.append(panel)
    if not panels:
        raise InputError("--picture: it takes a board of squares or hexes; for areas, use --show")
    path = files.write(out, picture.picture_of(panels), overwrite, "--picture")
    return replace(result, notes=list(dict.fromkeys(notes)), picture=path)


def _start(slot: Slot, encounter: Encounter) -> str:
    if slot.summoner != NOBODY:
        return "if summoned"
    where = encounter.rules.board.positions[slot.rings[0][0]].name
    if len(slot.rings[0]) > 1:
        where = f"in a zone from {where}"
    elif slot.copy and not encounter.rules.router.shared:
        where = f"near {where}"
    return f"{where}, in round {slot.arrives}" if slot.arrives else where


def describe(board: Board) -> str:
    cells = len(board.cells)
    if board.kind == AREAS:
        return f"{cells} area{'s' * (cells > 1)}"
    return (
        f"{board.columns} x {cells // board.columns} {'hexes' if board.kind == HEX else 'squares'}"
    )
