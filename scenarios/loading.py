"""Loading a scenario: read, override, validate, and build its encounter."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pydantic import ValidationError

from affray import rules
from affray.scenarios import files
from affray.scenarios.absences import find_absences
from affray.scenarios.boards import build_graph
from affray.scenarios.documents import file_model, system_of, tidy_document
from affray.scenarios.encounters import build_encounters
from affray.scenarios.forces import find_groups
from affray.scenarios.importers.board_files import fill_in_boards
from affray.scenarios.library import SECTIONS, Library, head_of, hoist_creatures
from affray.scenarios.outside import find_outside_files
from affray.scenarios.overrides import override, parts_of, paths_and_values
from affray.scenarios.problems import Problem, explain, refuse, refuse_key
from affray.scenarios.schema import Board, ScenarioFile, Side, Unit
from affray.scenarios.spaces import with_plain_spaces
from affray.scenarios.spelling import LINK_KEYS
from affray.sim.core.encounter import Encounter
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import AnySystem, other_spellings
from affray.sim.words import nearest_word, plain_word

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
    overridden: tuple[str, ...] = ()  # the paths
    notes: Sequence[Problem] = ()  # on what importing its maps left out or guessed
    pictures: Mapping[int, Path] = field(default_factory=dict)  # under each fight's board
    written_abilities: Mapping[str, int] = field(default_factory=dict)  # see `Library`

    @property
    def encounter(self) -> Encounter:
        """The first encounter, which in most scenarios is the only one."""
        return self.encounters[0]

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(side for each in self.encounters for side in each.sides))

    @property
    def party(self) -> str:
        """The side that questions are about, unless they name another."""
        sides = self.encounter.sides
        return self.file.party or ("party" if "party" in sides else sides[0])

    def resolved(self) -> dict[str, Any]:
        """The scenario with its overrides applied and its defaults written out."""
        return self.file.model_dump(mode="json", exclude_none=True)


class Written(NamedTuple):
    """A scenario as it was read, before anything is checked."""

    document: dict[str, Any]
    path: Path | None
    source: str
    title: str


def read(scenario: ScenarioSource) -> Written:
    if isinstance(scenario, Mapping):
        try:
            written = Written(with_plain_spaces(scenario), None, "scenario", "scenario")
        except ValueError as error:
            raise InputError(f"scenario: {error}") from None
    else:
        path = files.locate(scenario)
        written = Written(files.read(path, str(scenario)), path, str(scenario), path.stem)
    with suppress(InputError):  # an override may yet name the system
        system = system_of(written.document, written.source)
        written = written._replace(document=tidy_document(written.document, system))
    return written


def read_system_or_file(source: ScenarioSource) -> Written:
    """A bestiary or a scenario. A system's name stands for a file that says nothing else."""
    if isinstance(source, str) and (head := head_of(source)) and not os.path.isfile(source):
        return Written(head, None, source, source)
    is_missing = isinstance(source, str) and not os.path.exists(source)
    near = nearest_word(str(source), rules.all_names()) if is_missing else None
    if near is not None:
        raise InputError(f"{source}: no such system or file; did you mean {near!r}?")
    return read(source)


def load(scenario: ScenarioSource, overrides: Mapping[str, object] | None = None) -> Scenario:
    return build(read(scenario), overrides)


def listed_sources(scenarios: Scenarios) -> Sequence[ScenarioSource]:
    is_one = isinstance(scenarios, str | os.PathLike | Mapping)
    sources: Sequence[Any] = [scenarios] if is_one else scenarios  # type: ignore[assignment]
    if not (isinstance(sources, Sequence) and sources):
        raise InputError("name at least one scenario")
    return sources


def load_all(scenarios: Scenarios, overrides: Mapping[str, object] | None = None) -> list[Scenario]:
    return [load(source, overrides) for source in listed_sources(scenarios)]


def build(written: Written, overrides: Mapping[str, object] | None = None) -> Scenario:
    document, path, source, title = written._replace(document=deepcopy(written.document))
    changes, library_changes = split_overrides(overrides)
    apply(document, changes, source)
    system = system_of(document, source)
    document["system"] = system.name
    hoist_creatures(document, system)
    problems: list[Problem] = []
    outside, notes, pictures = fill_in_boards(document, path, problems)
    library = Library(document, path, source)
    outside += find_outside_files(path, library.included)
    own = list(document.get("creatures", {}))
    own_conditions = list(document.get("conditions", {}))
    creatures = library.sections["creatures"]
    library_changes = _respelt(library_changes, system, source)
    own += _override_library(library, library_changes, source)
    library.respell_creatures(document)
    library.check_edition(document)
    document = {key: value for key, value in document.items() if key not in ("include", *SECTIONS)}
    document["creatures"] = library.creatures_for(document, own, problems)
    if conditions := library.conditions_for(document, own_conditions, problems):
        document["conditions"] = conditions
    document = tidy_document(document, system)
    model = file_model(system)
    try:
        file = model.model_validate(document)
    except ValidationError as error:
        is_unread = any(each.key.endswith("board.file") for each in problems)
        problems += [
            each for each in explain(error, model) if not (is_unread and "board" in each.key)
        ]
    if problems:
        raise refuse(source, problems + _layout_mistakes(document, list(creatures)))
    encounters, warnings = build_encounters(file, system, source, list(creatures))
    absences = find_absences(file, encounters, own_conditions, library.written_abilities)
    warnings += dict.fromkeys(absences)
    warnings += _idle_changes(library, library_changes, encounters)
    found = (outside + warnings, tuple(changes), notes, pictures, library.written_abilities)
    return Scenario(source, title, system, file, encounters, *found)


def change_library(library: Library, changes: Mapping[str, object], system: AnySystem) -> None:
    """Apply overrides of gear and creatures to a library that is not yet a scenario's."""
    _override_library(library, _respelt(changes, system, library.source), library.source)


def _respelt(changes: Mapping[str, object], system: AnySystem, source: str) -> dict[str, object]:
    """Overrides in which a creature's key has the spelling that its file was given on reading."""
    spellings = other_spellings(system.creature)
    respelt: dict[str, object] = {}
    for path, value in changes.items():
        table, _, key = path.rpartition(".")
        if key in spellings and len(parts_of(table)) == 2 and parts_of(table)[0] != "weapons":
            path = f"{table}.{spellings[key]}"
            if path in changes:
                text = f"this is another way to write {spellings[key]!r}, which is set too"
                raise refuse_key(source, f"cannot set {table}.{key}", f"{text}; keep one")
        respelt[path] = value
    return respelt


def _override_library(library: Library, changes: Mapping[str, object], source: str) -> list[str]:
    """Apply the overrides of gear and creatures, and return the names of those creatures.

    A creature is written out first, so that a path can lead into what it extends or wields. That
    cuts it off from those, so they are changed, or exchanged, before it.
    """
    creatures = library.sections["creatures"]
    for key in changes:
        library.detach(*parts_of(key)[:2])
    names = {key: parts_of(key)[1] for key in changes if parts_of(key)[0] == "creatures"}
    inner = [key for key in names if ".".join(parts_of(key)[2:]) not in ("", *LINK_KEYS)]
    apply(library.sections, {key: changes[key] for key in changes if key not in inner}, source)
    for key in sorted(inner, key=lambda key: library.generation(names[key])):
        if names[key] in creatures:
            creatures[names[key]] = library.creature(names[key])
        apply(library.sections, {key: changes[key]}, source)
    return list(names.values())


def _idle_changes(
    library: Library, changes: Mapping[str, object], encounters: list[Encounter]
) -> list[Problem]:
    fighting = {slot.creature for each in encounters for slot in each.slots}
    used = {each for name in fighting for each in library.sources.get(name, ())}
    return [
        Problem(f"--set {key}", f"no unit uses {parts_of(key)[1]!r}, so this changes nothing")
        for key in changes
        if tuple(parts_of(key)[:2]) not in used
        and not (
            parts_of(key)[0] == "conditions"
            and plain_word(parts_of(key)[1]) in encounters[0].rules.mechanics.conditions
        )
    ]


def split_overrides(
    overrides: Mapping[str, object] | None,
) -> tuple[dict[str, object], dict[str, object]]:
    """Split overrides into the file's own, and those of gear and then creatures in its library."""
    changes = dict(paths_and_values(overrides))
    library_changes = {
        key: changes.pop(key)
        for section in reversed(SECTIONS)
        for key in list(changes)
        if parts_of(key)[:-1][:1] == [section]
    }
    return changes, library_changes


def _layout_mistakes(document: dict[str, Any], creatures: list[str]) -> list[Problem]:
    """The mistakes in the board and units, which can be found even if creatures are invalid."""
    problems: list[Problem] = []
    graph = None
    with suppress(ValidationError):
        graph = build_graph(Board.model_validate(document.get("board")), problems)
    with suppress(AttributeError, KeyError, TypeError):
        written = {name: side["units"] for name, side in document["sides"].items()}
        sides = {name: Side.model_construct(units=_sound(units)) for name, units in written.items()}
        found: list[Problem] = []
        find_groups(sides, creatures, creatures, graph, found, None)  # any of them may fly
        # A side whose invalid units were dropped only seems to have none.
        thinned = [f"sides.{n}.units" for n in sides if len(sides[n].units) < len(written[n])]
        problems += [each for each in found if each.key not in thinned]
    return problems


def _sound(units: dict[str, Any]) -> dict[str, Unit]:
    sound = {}
    for name, unit in units.items():
        with suppress(ValidationError):
            sound[name] = Unit.model_validate(unit)
    return sound


def apply(document: dict[str, Any], changes: Mapping[str, object], source: str) -> None:
    for key, value in changes.items():
        try:
            override(document, key, deepcopy(value))
        except ValueError as error:
            raise refuse_key(source, f"cannot set {key}", str(error)) from None
