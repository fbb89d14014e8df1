"""`affray.list_bundled`: the scenarios, creatures, systems and so on that come with Affray."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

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
from affray.sim.spec.schema import Table

_ARENA = "A mirror match, on which agents are measured."
_PLUGIN = "From a plugin."
_MOST_ROWS = 100  # of one system's creatures; more are shown several to a row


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
        for rows in (
            *self._creature_tables(),
            pa.Table.from_pylist(gear),
            self.systems,
            self.agents,
        ):
            parts += ["", text_table(rows)]
        if self.house_rules.num_rows:
            parts += ["", text_table(self.house_rules.rename_columns(["house rule"]))]
        return Group(*parts)

    def _creature_tables(self) -> list[pa.Table]:
        creatures = self.creatures.to_pylist()
        counts = Counter(each["system"] for each in creatures)
        alike: dict[tuple[str, str], list[str]] = {}
        for each in creatures:
            if counts[each["system"]] > _MOST_ROWS:
                alike.setdefault((each["system"], each["description"]), []).append(each["creature"])
        single = [each for each in creatures if counts[each["system"]] <= _MOST_ROWS]
        grouped = [
            {"system": system, "kind": text.removesuffix("."), "creatures": ", ".join(names)}
            for (system, text), names in alike.items()
        ]
        return [pa.Table.from_pylist(rows) for rows in (single, grouped) if rows]


def _challenge(creature: Table) -> Fraction:
    """Its challenge rating, or -1 if it has none."""
    rating = creature.get("challenge")
    return Fraction(rating if isinstance(rating, int | float) else -1).limit_denominator()


def _description(creature: Table, is_in_party: bool) -> str:
    if "class" in creature and "description" not in creature:
        return "Party member." if is_in_party else "Character."
    usual = f"Challenge {_challenge(creature)}." if _challenge(creature) >= 0 else ""
    return str(creature.get("description", usual)) + " In the reference party." * is_in_party


def _bestiaries() -> dict[str, Table]:
    """Each system's, and then those of its later editions, by the names that commands take."""
    books = {}
    for name in rules.all_names():
        books[name] = bestiary(name)
        for edition in rules.load(name).editions[1:]:
            books[f"{name}-{edition}"] = bestiary(name, {"edition": edition})
    return books


def _creatures(system: str, book: Table) -> list[dict[str, str]]:
    creatures = sorted(book["creatures"].items(), key=lambda each: _challenge(each[1]))
    return [
        {
            "system": system,
            "creature": name,
            "description": _description(creature, name in book["party"]),
        }
        for name, creature in creatures
    ]


def list_bundled() -> Catalogue:
    """List the scenarios, creatures, gear, systems, agents and house rules that can be named."""
    scenarios = [load(BUNDLED / f"{name}.toml") for name in bundled_names()]
    systems = [rules.load(name) for name in rules.all_names()]
    books = _bestiaries()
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
        pa.Table.from_pylist([row for each in books.items() for row in _creatures(*each)]),
        pa.Table.from_pylist(
            [
                {"system": system, "gear": shelf, "names": list(book[shelf])}
                for system, book in books.items()
                for shelf in ("weapons", "armours")
                if book.get(shelf)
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
