"""Finding the party, and putting it on one shelf with the creatures that it may face."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from affray.agents.loading.policy_names import anchor_policies
from affray.agents.loading.tactics import PICKS
from affray.api.import_file import import_file
from affray.generation.shelf import Shelf, shelf_of
from affray.runner.lineup import Document, assign_agents
from affray.scenarios import files, loading, syntaxes
from affray.scenarios.documents import system_of
from affray.scenarios.library import Library, bestiary, hoist_creatures, merged
from affray.scenarios.loading import ScenarioSource, Written
from affray.scenarios.overrides import parts_of
from affray.scenarios.problems import Problem, refuse
from affray.sim.spec.errors import InputError
from affray.sim.words import plain_word
from affray.studies.rewriting import with_changes

PARTY, FOES = "party", "foes"  # the sides of every suggestion
LARGEST_PARTY = 20
_SETTABLE = ("rulings", "max_rounds", "creatures", "weapons", "armours", "conditions")
_OF_ONE_FIGHT = ("at", "zone", "arrives", "altitude", "surprised", "objectives")


class Party(NamedTuple):
    name: str  # in a sentence
    side: Document  # with its units, but not where they start
    tactics: Document
    starts: dict[str, Document]  # on the board of its own file
    path: Path | None  # of that file

    def creatures(self) -> dict[str, str]:
        return {name: unit.get("creature", name) for name, unit in self.side["units"].items()}

    def size(self) -> int:
        return sum(unit.get("count", 1) for unit in self.side["units"].values())


class Muster(NamedTuple):
    """The party, and the names of its possible foes, with a shelf that holds them all."""

    shelf: Shelf
    party: Party
    foes: list[str]
    head: Document  # the keys at the top of each file
    warnings: list[str]


def muster(
    source: ScenarioSource,
    party_file: str | os.PathLike[str] | None,
    overrides: Mapping[str, object],
) -> Muster:
    written = loading.read_system_or_file(source)
    is_system = written.path is None and written.source == source
    system = system_of(written.document, written.source)
    for path in overrides:
        if [*parts_of(path), ""][0] not in _SETTABLE:
            raise InputError(f"--set {path}: suggest can change only {', '.join(_SETTABLE)}")
    top, of_library = loading.split_overrides(overrides)
    home = written if party_file is None else _read_party(party_file, system.name)
    rulings = _joint_rulings(written, home)
    written, home = (
        each._replace(document=with_changes(each._replace(document=each.document | rulings), top))
        for each in (written, home)
    )
    warnings: list[str] = []
    party = _find_party(home, party_file is not None, warnings)
    offered = shelf_of(written, is_system)
    if party_file is not None:
        written, party = _with_party(written, offered, party, shelf_of(home, False))
    written = written._replace(document=with_changes(written, of_library))
    shelf = shelf_of(written, is_system)
    own = (
        _find_party(written, False, []).creatures().values() if "sides" in written.document else ()
    )
    friends = {*party.creatures().values(), *offered.party, *own}
    foes = [name for name in offered.names if name not in friends]
    if not foes:
        text = "it has only the party; name a bestiary or a system, and give this as --party"
        raise InputError(f"{written.source}: {text}")
    limit = {key: value for key, value in top.items() if key == "max_rounds"}
    return Muster(shelf, party, foes, shelf.head | limit, warnings)


def _read_party(file: str | os.PathLike[str], system: str) -> Written:
    """A scenario or a bestiary, or characters in any form that `affray import` reads."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"--party: name a file, not {file!r:.100}")
    path = Path(file) if os.path.isdir(file) else files.locate(file)
    written = loading.read(file) if path.suffix.lower() in syntaxes.SUFFIXES else None
    named = None if written is None else written.document.get("system")
    # A Foundry export has a `system` too, which is a table.
    if written is None or not (isinstance(named, str) or path.suffix.lower() == ".toml"):
        written = Written(import_file(path, system=system).document, path, str(file), path.stem)
    document = {"system": system} | written.document
    if (theirs := system_of(document, written.source).name) != system:
        raise InputError(f"--party: {file} is for {theirs}, and the creatures are for {system}")
    return written._replace(document=document)


def _joint_rulings(source: Written, home: Written) -> Document:
    ours, theirs = (each.document.get("rulings", {}) for each in (source, home))
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        raise InputError("rulings: write a table, such as [rulings]")
    for key in [key for key in ours if theirs.get(key, ours[key]) != ours[key]]:
        raise InputError(
            f"--party: rulings.{key} is {theirs[key]} in {home.source}, "
            f"and {ours[key]} in {source.source}; make them agree"
        )
    return {"rulings": ours | theirs} if ours or theirs else {}


def _find_party(written: Written, is_given: bool, warnings: list[str]) -> Party:
    """A scenario's party, or a bestiary's list, or else the file's characters or the system's."""
    document = written.document
    if "sides" in document:
        party = _of_scenario(written, warnings)
    else:
        listed, name = document.get("party"), "the party"
        if listed is None and is_given:
            shelf = shelf_of(written, False)
            listed = [each for each in shelf.names if "class" in shelf.library.creature(each)]
            listed = listed or shelf.names
        elif listed is None:
            listed = bestiary(document["system"], document.get("rulings"))["party"]
            name = "the reference party"
        if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
            raise InputError(
                f'{written.source}: party: list its creatures, as in ["knight", "mage"]'
            )
        units = {each: {"count": n} if (n := listed.count(each)) > 1 else {} for each in listed}
        party = Party(name, {"units": units}, {}, {}, None)
    if not 1 <= party.size() <= LARGEST_PARTY:
        raise InputError(
            f"{written.source}: the party has {party.size()} members; "
            f"list from 1 to {LARGEST_PARTY} as its `party`, or give another with --party"
        )
    return party


def _of_scenario(written: Written, warnings: list[str]) -> Party:
    document = deepcopy(written.document)
    sides = document["sides"]
    if isinstance(sides, dict) and len(sides) == 1:  # a file that holds the party alone
        (name,) = sides
    else:
        name = assign_agents(loading.build(written), {}).scenario.party
    hoist_creatures(document, system_of(document, written.source))
    Library(document, written.path, written.source).respell_creatures(document)
    try:
        units = {key: unit for key, unit in sides[name]["units"].items() if unit.get("count", 1)}
    except (AttributeError, KeyError, TypeError):
        problem = Problem(f"sides.{name}", "write its units as `affray new` does")
        raise refuse(written.source, [problem]) from None

    def lasting(table: Document) -> Document:
        return {key: value for key, value in table.items() if key not in _OF_ONE_FIGHT}

    for key in [key for key, unit in units.items() if unit.get("creature") == key]:
        del units[key]["creature"]
    side = lasting(sides[name]) | {"units": {key: lasting(unit) for key, unit in units.items()}}
    tactics: Document = {}
    for seat in (side, *side["units"].values()):
        tactics |= _carry_agent(seat, written, list(units), warnings)
    starts = {
        key: {how: unit[how] for how in ("at", "zone") if how in unit}
        for key, unit in units.items()
    }
    return Party("the party", side, tactics, starts, written.path)


def _carry_agent(
    seat: Document, written: Written, units: list[str], warnings: list[str]
) -> Document:
    """The tactics that a side or a unit follows. It loses those that suit only their own fight."""
    known, name = written.document.get("tactics", {}), seat.get("agent")
    used: Document = {}
    while isinstance(name, str) and name in known and name not in used:
        used[name] = dict(known[name])
        name = used[name].get("fallback")
    lines = [line for each in used.values() for line in each.get("lines", [])]
    if any("at" in line or line.get("target", "self") not in (*PICKS, *units) for line in lines):
        text = "names places or foes, so the party does not follow it here"
        warnings.append(f"{written.source}: tactics.{seat.pop('agent')} {text}")
        return {}
    for table in (seat, *used.values()):
        anchor_policies(table, written.path and written.path.absolute())
    return used


def _with_party(
    written: Written, offered: Shelf, party: Party, home: Shelf
) -> tuple[Written, Party]:
    """The source with the party's creatures added, under other names if it has their own."""
    members, known = party.creatures(), offered.library.sections
    theirs = carried(home, members.values(), written_out=True)
    document, side = deepcopy(written.document), deepcopy(party.side)
    hoist_creatures(document, system_of(document, written.source))
    for name in members.values():
        theirs["creatures"].setdefault(name, home.library.creature(name))
    for section, entries in theirs.items():
        for name, entry in entries.items():
            is_taken = name in known[section] and entry != (
                offered.library.creature(name) if section == "creatures" else known[section][name]
            )
            is_stock = known[section].get(name) == offered.bundled.sections[section].get(name)
            if (
                is_taken
                and name in members.values()
                and not (is_stock and "class" in known[section][name])
            ):
                for unit in [unit for unit in members if members[unit] == name]:
                    side["units"][unit]["creature"] = f"party_{name}"
                name = f"party_{name}"
            elif is_taken and not is_stock:
                text = f"{section}.{name} differs from that of {written.source}; rename one"
                raise InputError(f"--party: {text}")
            document.setdefault(section, {})[name] = entry
    return written._replace(document=document), party._replace(side=side)


def carried(shelf: Shelf, names: Iterable[str], written_out: bool = False) -> Document:
    """The creatures and conditions that a file needs for these units, each as briefly as can be."""
    units: Document = {"sides": {"": {"units": {name: {} for name in names}}}}
    whole = shelf.scenario(units, {}, {})
    creatures = {}
    for name, expanded in whole.get("creatures", {}).items():
        entry = shelf.library.creature(name)
        # A class is short for much else, which may use gear that the user has changed.
        alone = Library(shelf.head | {"creatures": {name: entry}}, None, shelf.library.source)
        entry = entry if alone.expanded(name) == expanded else expanded
        creatures[name] = entry if written_out else _briefly(shelf, name, entry)
    return {"creatures": creatures, "conditions": whole.get("conditions", {})}


def _briefly(shelf: Shelf, name: str, entry: Document) -> Document:
    """A creature as a change to the bundled one that it comes from, if it is one."""
    stock = shelf.bundled.sections["creatures"]
    parent = plain_word(str(shelf.library.sections["creatures"][name].get("extend", name)))
    if parent in stock and (parent == name or not shelf.is_own(parent)):
        base = shelf.bundled.creature(parent)
        changes = {key: value for key, value in entry.items() if base.get(key) != value}
        if merged(base, changes) == entry and len(changes) < len(entry) - 1:
            entry = {"extend": parent, **changes}
    weapons = entry.get("weapons")
    return entry | ({"weapons": shelf.briefly(weapons)} if isinstance(weapons, list) else {})
