"""Loading a scenario: read, override, validate, and build its encounter."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pydantic import ValidationError, create_model

from affray import rules as systems
from affray.scenarios import files
from affray.scenarios.encounters import build_encounters
from affray.scenarios.library import SHELVES, Library
from affray.scenarios.models import ScenarioFile, Side
from affray.scenarios.overrides import override, parts_of
from affray.scenarios.problems import Problem, explain, refuse
from affray.sim.encounter import Encounter
from affray.sim.errors import InputError
from affray.sim.schema import AnySystem, Model, suggest

# A path, a bundled name, or what a file would hold.
ScenarioSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Scenarios: TypeAlias = ScenarioSource | Sequence[ScenarioSource]


@dataclass(frozen=True)
class Scenario:
    source: str  # what messages call it
    name: str
    system: AnySystem
    file: ScenarioFile[Any, Any, Any]
    encounters: list[Encounter]
    warnings: list[Problem]

    @property
    def encounter(self) -> Encounter:
        """The first, and in most scenarios the only one."""
        return self.encounters[0]

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(side for each in self.encounters for side in each.sides))

    @property
    def party(self) -> str:
        """The side that questions are about, unless they name another."""
        return self.file.party or self.encounter.sides[0]

    def resolved(self) -> dict[str, Any]:
        """The scenario with its overrides made and its defaults written out."""
        return self.file.model_dump(mode="json", exclude_none=True)


class Written(NamedTuple):
    """A scenario as it was read, before anything is checked."""

    document: dict[str, Any]
    path: Path | None
    source: str
    title: str


def read(scenario: ScenarioSource) -> Written:
    if isinstance(scenario, Mapping):
        return Written(dict(scenario), None, "scenario", "scenario")
    path = files.locate(scenario)
    return Written(files.read(path, str(scenario)), path, str(scenario), path.stem)


def load(scenario: ScenarioSource, overrides: Mapping[str, object] | None = None) -> Scenario:
    return build(read(scenario), overrides)


def load_all(scenarios: Scenarios, overrides: Mapping[str, object] | None = None) -> list[Scenario]:
    is_one = isinstance(scenarios, str | os.PathLike | Mapping)
    sources: Sequence[Any] = [scenarios] if is_one else scenarios  # type: ignore[assignment]
    if not (isinstance(sources, Sequence) and sources):
        raise InputError("name at least one scenario")
    return [load(source, overrides) for source in sources]


def build(written: Written, overrides: Mapping[str, object] | None = None) -> Scenario:
    document, path, source, title = written._replace(document=deepcopy(written.document))
    changes = dict(overrides or {})
    of_creatures = {key: changes.pop(key) for key in list(changes) if key.startswith("creatures.")}
    apply(document, changes, source)
    system = system_of(document, source)
    library = Library(document, path, source)
    own = list(document.get("creatures", {}))
    creatures = library.shelves["creatures"]
    for key, value in of_creatures.items():
        # Written out first, so that a path can lead into what a creature extends or wields.
        for name in parts_of(key)[1:2]:
            creatures |= {name: library.creature(name)} if name in creatures else {}
            own.append(name)
        apply({"creatures": creatures}, {key: value}, source)
    document = {key: value for key, value in document.items() if key not in ("include", *SHELVES)}
    document["creatures"] = library.creatures_for(document, own)
    model = _file_model(system)
    try:
        file = model.model_validate(document)
    except ValidationError as error:
        raise refuse(source, explain(error, model)) from None
    encounters, warnings = build_encounters(file, system, source, list(creatures))
    return Scenario(source, title, system, file, encounters, warnings)


def apply(document: dict[str, Any], changes: Mapping[str, object], source: str) -> None:
    for key, value in changes.items():
        try:
            override(document, key, deepcopy(value))
        except ValueError as error:
            raise refuse(source, [Problem(f"cannot set {key}", str(error))]) from None


@cache
def _file_model(system: AnySystem) -> type[ScenarioFile[Any, Any, Any]]:
    side = Side if system.side is Model else create_model("Side", __base__=(Side, system.side))
    return ScenarioFile[system.creature, system.rulings, side]  # type: ignore[name-defined,valid-type]


def system_of(document: Mapping[str, Any], source: str) -> AnySystem:
    name = document.get("system")
    if name is None:
        text = f"this key is required; add it, with one of: {', '.join(systems.NAMES)}"
    elif name not in systems.NAMES:
        text = f"unknown system {name!r}; {suggest(name, systems.NAMES)}"
    else:
        return systems.load(name)
    raise refuse(source, [Problem("system", text)])
