"""`affray.list_bundled`: the scenarios, creatures, systems and so on that come with Affray."""

from __future__ import annotations

from dataclasses import dataclass

import pyarrow as pa
from rich.console import Group, RenderableType

from affray import rules
from affray.agents.loading.built_in import DESCRIPTIONS
from affray.api.check import describe
from affray.results.display import Displayable, text_table
from affray.scenarios.files import BUNDLED, bundled_names
from affray.scenarios.library import bestiary
from affray.scenarios.loading import load
from affray.sim.spec import plugins

_ARENA = "A mirror match, on which agents are measured."
_PLUGIN = "From a plugin."


@dataclass(frozen=True)
class Catalogue(Displayable):
    """Tables of what comes with Affray and its plugins."""

    scenarios: pa.Table
    creatures: pa.Table
    gear: pa.Table
    systems: pa.Table
    agents: pa.Table
    house_rules: pa.Table  # of plugins

    def __rich__(self) -> RenderableType:
        scenarios = self.scenarios.drop_columns("system")
        parts: list[RenderableType] = [text_table(scenarios)]
        gear = [each | {"names": ", ".join(each["names"])} for each in self.gear.to_pylist()]
        for rows in (self.creatures, pa.Table.from_pylist(gear), self.systems, self.agents):
            parts += ["", text_table(rows)]
        if self.house_rules.num_rows:
            parts += ["", text_table(self.house_rules.rename_columns(["house rule"]))]
        return Group(*parts)


def _creatures(system: str) -> list[dict[str, str]]:
    book = bestiary(system)
    return [
        {
            "system": system,
            "creature": name,
            "description": creature.get("description", "")
            + (" In the reference party." if name in book["party"] else ""),
        }
        for name, creature in book["creatures"].items()
    ]


def list_bundled() -> Catalogue:
    scenarios = [load(BUNDLED / f"{name}.toml") for name in bundled_names()]
    systems = [rules.load(name) for name in rules.all_names()]
    return Catalogue(
        pa.Table.from_pylist(
            [
                {
                    "scenario": scenario.name,
                    "system": scenario.system.name,
                    "board": describe(scenario.encounter.rules.board),
                    "description": scenario.file.description or _ARENA,
                }
                for scenario in scenarios
            ]
        ),
        pa.Table.from_pylist([row for system in rules.all_names() for row in _creatures(system)]),
        pa.Table.from_pylist(
            [
                {"system": system, "gear": shelf, "names": list(bestiary(system)[shelf])}
                for system in rules.all_names()
                for shelf in ("weapons", "armours")
                if bestiary(system).get(shelf)
            ]
        ),
        pa.Table.from_pylist(
            [
                {"system": system.name, "game": system.title, "author": system.author}
                for system in systems
            ]
        ),
        pa.Table.from_pylist(
            [
                {"agent": name, "play": play}
                for name, play in (
                    DESCRIPTIONS | dict.fromkeys(plugins.names(plugins.AGENTS), _PLUGIN)
                ).items()
            ]
        ),
        pa.table({"house_rule": pa.array(plugins.names(plugins.TRAITS), pa.string())}),
    )
