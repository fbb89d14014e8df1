"""`affray.check`: validate a scenario without playing it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray.results.board_data import stored_plan
from affray.results.display import MOST_UNITS_SHOWN, Displayable, text_table
from affray.results.drawing import Token, draw
from affray.results.wording import plural
from affray.runner.lineup import AgentSource, Lineup, assign_agents, check_agents
from affray.scenarios.loading import Scenario, ScenarioSource, Written, build, read
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, HEX
from affray.sim.core.encounter import Encounter, Slot
from affray.sim.core.units import NOBODY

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

    def __rich__(self) -> RenderableType:
        more = max(0, self.units.num_rows - MOST_UNITS_SHOWN)
        return Group(
            Text(self.heading),
            *([] if self.board is None else [Text(), self.board]),
            *([Group("", text_table(self.units[:MOST_UNITS_SHOWN]))] if len(self.units) else []),
            *([Text(f"and {more} more units")] if more else []),
            *([Group("", text_table(self.builds))] if self.builds.num_rows else []),
            *(Text(f"Warning: {warning}", style="yellow") for warning in self.warnings),
        )


def check(
    scenario: ScenarioSource,
    *,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
    show: bool = False,
) -> Check:
    """Check a scenario or a bestiary. Mistakes raise one `InputError`; `show` draws the board."""
    written = read(scenario)
    creatures = written.document.get("creatures")
    if isinstance(creatures, dict) and creatures and not {"board", "sides"} & set(written.document):
        return _check_bestiary(written, list(creatures), overrides)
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
    drawing = _draw_starts(lineup) if show else None
    table = pa.Table.from_pylist(units)
    return Check(heading, table, lineup.warnings(), lineup.document, _builds(loaded), drawing)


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
    warnings = [f"{loaded.source}: {each}" for each in loaded.warnings]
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


def _draw_starts(lineup: Lineup) -> Text:
    """Draw one way that the units may start, since copies and zones are placed at random."""
    drawings = []
    for batch in lineup.day(0):
        fight = batch.encounter
        tokens = [
            Token(slot.entry, fight.sides[slot.side], unit.cell)
            for slot, unit in zip(fight.slots, batch.begin(0, False).units, strict=True)
            if unit.is_active()
        ]
        plan = stored_plan(lineup.document, batch.encounter_index)
        title = f"{fight.name}\n" * (len(lineup.scenario.encounters) > 1)
        drawings.append(Text.assemble((title, "bold"), draw(plan, tokens)))
    return Text("\n\n", no_wrap=True, overflow="ignore").join(drawings)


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
