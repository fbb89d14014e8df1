"""Loading a scenario: read, override, validate, and build its encounter."""

from __future__ import annotations

import os
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from pydantic import ValidationError, create_model

from affray import rules as systems
from affray.scenarios import files, forces
from affray.scenarios.boards import build_graph
from affray.scenarios.models import ScenarioFile, Side
from affray.scenarios.overrides import override
from affray.scenarios.problems import Problem, explain, refuse
from affray.sim.encounter import Encounter, Rules
from affray.sim.schema import GROUND_FEATURES, AnySystem, Model, suggest

# A path, a bundled name, or what a file would hold.
ScenarioSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Scenario:
    source: str  # what messages call it
    name: str
    system: AnySystem
    file: ScenarioFile[Any, Any, Any]
    encounter: Encounter
    warnings: list[Problem]

    def resolved(self) -> dict[str, Any]:
        """The scenario with its overrides made and its defaults written out."""
        return self.file.model_dump(mode="json", exclude_none=True)


def load(scenario: ScenarioSource, overrides: Mapping[str, object] | None = None) -> Scenario:
    if isinstance(scenario, Mapping):
        source = name = "scenario"
        document = deepcopy(dict(scenario))
    else:
        path = files.locate(scenario)
        source, name = str(scenario), path.stem
        document = files.read(path, source)
    for key, value in (overrides or {}).items():
        try:
            override(document, key, deepcopy(value))
        except ValueError as error:
            raise refuse(source, [Problem(f"cannot set {key}", str(error))]) from None
    system = _system_of(document, source)
    model = _file_model(system)
    try:
        file = model.model_validate(document)
    except ValidationError as error:
        raise refuse(source, explain(error, model)) from None
    encounter, warnings = _build(file, system, source)
    return Scenario(source, name, system, file, encounter, warnings)


@cache
def _file_model(system: AnySystem) -> type[ScenarioFile[Any, Any, Any]]:
    side = Side if system.side is Model else create_model("Side", __base__=(Side, system.side))
    return ScenarioFile[system.creature, system.rulings, side]  # type: ignore[name-defined,valid-type]


def _system_of(document: Mapping[str, Any], source: str) -> AnySystem:
    name = document.get("system")
    if name is None:
        text = f"this key is required; add it, with one of: {', '.join(systems.NAMES)}"
    elif name not in systems.NAMES:
        text = f"unknown system {name!r}; {suggest(name, systems.NAMES)}"
    else:
        return systems.load(name)
    raise refuse(source, [Problem("system", text)])


def _build(
    file: ScenarioFile[Any, Any, Any], system: AnySystem, source: str
) -> tuple[Encounter, list[Problem]]:
    problems: list[Problem] = []
    graph = build_graph(file.board, problems)
    groups = forces.find_groups(file.sides, file.creatures, graph, problems)
    if graph is None or problems:
        raise refuse(source, problems)
    rules = system.build_rules(graph, file.rulings)
    if not rules.router.shared:
        forces.check_room(groups, graph, problems)
    if problems:
        raise refuse(source, problems)
    used = {group.creature: file.creatures[group.creature] for group in groups}
    blueprints = {
        name: system.build_creature(model, rules, file.rulings) for name, model in used.items()
    }
    sides = list(file.sides)
    slots = forces.build_slots(groups, sides, blueprints, graph, rules)
    names = [slot.name for slot in slots]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise refuse(source, [Problem("sides", f"two units would be called {twice!r}; rename one")])
    warnings = forces.find_cut_off(groups, graph) + _find_idle(system, rules, used)
    pools = [
        {name: int(getattr(side, name)) for name in system.side.model_fields}
        for side in file.sides.values()
    ]
    return Encounter(rules, sides, slots, file.max_rounds, pools), warnings


def _find_idle(system: AnySystem, rules: Rules, creatures: Mapping[str, Any]) -> list[Problem]:
    warnings = [
        Problem("board", f"{feature} has no effect in {system.title}")
        for feature in system.idle_ground
        if any(GROUND_FEATURES[feature](cell.ground) for cell in rules.board.cells)
    ]
    if system.find_idle_stats is not None:
        for name, creature in creatures.items():
            found = system.find_idle_stats(creature)
            warnings += [Problem(f"creatures.{name}.{key}", text) for key, text in found.items()]
    return warnings
