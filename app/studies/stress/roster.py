"""Finding the monster and the party that it is to face, in whatever the user named."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

from affray.agents.loading.policy_names import anchor_policies
from affray.agents.loading.tactics import PICKS
from affray.runner.lineup import AgentSource, Document, assign_agents
from affray.scenarios import loading
from affray.scenarios.documents import system_of
from affray.scenarios.importers.board_files import fill_in_boards
from affray.scenarios.library import Library, bestiary, hoist_creatures
from affray.scenarios.loading import Scenario, ScenarioSource, Written
from affray.scenarios.overrides import parts_of
from affray.scenarios.problems import Problem, refuse
from affray.sim.spec.creature_schema import LARGEST_FOOTPRINT, CreatureBase
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import AnySystem
from affray.studies.questions import suggest_creature
from affray.studies.stress.own_fight import OwnFight, find_own_fight

LARGEST_PARTY = 20
_NEVER_USED = ("then", "expectations", "name", "max_rounds", "hazards")
_CARRIED = ("system", "rulings", "creatures", "conditions")
_LEFT_OUT = ("board", "sides", "party", "tactics", *_NEVER_USED)


class Member(NamedTuple):
    name: str
    creature: str
    shoots: bool = False
    start: Document | None = None  # on the file's own board


@dataclass(frozen=True)
class Roster:
    """The monster and the party, with all that the suite takes from the user's file."""

    title: str
    system: AnySystem
    monster: str
    members: list[Member]
    party_name: str  # in a sentence
    pools: Document  # what the party's side shares
    document: Document  # the system, rulings and creatures, written out
    stats: dict[str, int]  # the monster's, at their lowest, given or not
    footprints: dict[str, int]  # by creature
    monster_side: Document  # its agent and pools, and where it starts on the file's own board
    agent: AgentSource  # if one was given in place of that
    home: Document | None  # the file's board, if both start on it
    warnings: list[str]
    own_fight: OwnFight | None = None


def load_roster(
    scenario: ScenarioSource, monster: str, overrides: Mapping[str, object], agent: AgentSource
) -> Roster:
    written = loading.read_system_or_file(scenario)
    changes, of_shelves = loading.split_overrides(overrides)
    document = deepcopy(written.document)
    loading.apply(document, changes, written.source)
    written = written._replace(document=document)
    system = system_of(document, written.source)
    hoist_creatures(document, system)
    library = Library(document, written.path, written.source)
    library.respell_creatures(document)
    known = library.sections["creatures"]
    monster = library.spelt(monster) if isinstance(monster, str) else monster
    if not isinstance(monster, str) or monster not in known:
        if elsewhere := library.in_another_edition(monster):
            raise InputError(f"--creature: {elsewhere}")
        raise InputError(
            f"--creature: {written.source} has no {monster!r}; {suggest_creature(monster, known)}"
        )
    sides = document.get("sides", {})
    whole = None
    if isinstance(sides, dict) and len(sides) > 1:
        whole = loading.build(written, of_shelves)
        assign_agents(whole, {})  # for its mistakes
    notes = fill_in_boards(document, written.path, []).warnings
    try:
        party, members = _find_party(document, monster)
        monster_side = _find_monster(sides, monster, party, system)
    except (AttributeError, KeyError, TypeError):
        problem = Problem(
            "sides", "write each side's units as `affray new` does, or leave them out"
        )
        raise refuse(written.source, [problem]) from None
    if not 1 <= len(members) <= LARGEST_PARTY:
        raise InputError(f"{written.source}: the party must have from 1 to {LARGEST_PARTY} members")
    own_fight = None
    if whole is not None and party is not None:
        own_fight = find_own_fight(whole, written.path, party, monster, overrides, agent)
    for path in changes:
        if (key := parts_of(path)[0]) in _NEVER_USED:
            is_played = own_fight is not None and key in ("max_rounds", "hazards")
            what = "only the search of the file's own fight" if is_played else "nothing"
            notes.append(
                Problem(f"--set {path}", f"the gauntlet has its own, so this changes {what}")
            )
    loaded = _load_all(written, [monster, *(each.creature for each in members)], of_shelves)
    notes += [each for each in loaded.warnings if each.key != "board"]
    resolved = loaded.resolved()
    members = _describe(members, loaded, monster, resolved["creatures"])
    if isinstance(agent, str) and agent in document.get("tactics", {}):
        monster_side["agent"], agent = agent, None
    tactics, warnings = _portable_tactics(document, monster_side, written.source)
    tactics = deepcopy(tactics)
    for table in (monster_side, *tactics.values()):
        anchor_policies(table, written.path)
    is_at_home = "start" in monster_side and "board" in document and members[0].start is not None
    return Roster(
        written.title,
        system,
        monster,
        members,
        "the party" if party or "party" in document else "the reference party",
        _pools(sides[party], system) if party else {},
        {key: resolved[key] for key in _CARRIED if key in resolved} | {"tactics": tactics},
        {name: each.lowest for name, each in loaded.encounter.slots[0].template.stats.items()},
        {name: CreatureBase.cells_across(each) for name, each in loaded.file.creatures.items()},
        monster_side,
        agent,
        document["board"] if is_at_home and len(sides) > 1 else None,
        warnings + [f"{written.source}: {each}" for each in notes],
        own_fight,
    )


def _creature_of(entry: str, unit: Document) -> str:
    return str(unit.get("creature", entry))


def _start_of(unit: Document) -> Document:
    """A unit's start as a zone, which any number of units can start in."""
    at = unit.get("at")
    return {"zone": unit.get("zone") or ([at] if isinstance(at, str) else [at, at])}


def _pools(side: Document, system: AnySystem) -> Document:
    return {key: side[key] for key in system.side.model_fields if key in side}


def _find_party(document: Document, monster: str) -> tuple[str | None, list[Member]]:
    """The side named as the party, or the first without the monster, or a list of creatures."""
    sides, named = document.get("sides", {}), document.get("party")
    others = [
        name
        for name, side in sides.items()
        if all(_creature_of(*each) != monster for each in side["units"].items())
    ]
    others.sort(key=lambda name: name != "party")
    party = named if isinstance(named, str) else others[0] if others and named is None else None
    if party is None:
        listed = (
            bestiary(document["system"], document.get("rulings"))["party"]
            if named is None
            else named
        )
        return None, [Member(str(creature), str(creature)) for creature in listed]
    return party, [
        Member(entry, _creature_of(entry, unit), start=_start_of(unit))
        for entry, unit in sides[party]["units"].items()
        for _ in range(min(unit.get("count", 1), LARGEST_PARTY + 1))
    ]


def _find_monster(sides: Document, monster: str, party: str | None, system: AnySystem) -> Document:
    for name, side in sides.items():
        for entry, unit in side["units"].items():
            if name != party and _creature_of(entry, unit) == monster:
                agent = unit.get("agent", side.get("agent"))
                found = {"start": _start_of(unit), **_pools(side, system)}
                return found | ({"agent": agent} if agent else {})
    return {}


def _load_all(written: Written, creatures: list[str], overrides: Mapping[str, object]) -> Scenario:
    """Load a scenario with one of each creature, in the order first given."""
    creatures = list(dict.fromkeys(creatures))
    room = LARGEST_FOOTPRINT
    units = {name: {"at": [0, room * row]} for row, name in enumerate(creatures)}
    board = {"kind": "grid", "size": [2 * room, room * len(creatures)]}
    sides = {
        "all": {"units": units},
        "other": {"units": {" foe": {"creature": creatures[0], "at": [room, 0]}}},
    }
    kept = {key: value for key, value in written.document.items() if key not in _LEFT_OUT}
    return loading.build(
        written._replace(document=kept | {"board": board, "sides": sides}), overrides
    )


def _describe(
    members: list[Member], loaded: Scenario, monster: str, creatures: Document
) -> list[Member]:
    """Mark the members who shoot. One of the monster's kind gets a copy, safe from edits."""
    lineup = assign_agents(loaded, {})
    battle = lineup.day(0)[0].begin(0, False)
    reach = {
        slot.creature: unit.reach()
        for slot, unit in zip(loaded.encounter.slots, battle.units, strict=True)
    }
    longest_melee = 3
    described = []
    for member in members:
        member = member._replace(shoots=reach[member.creature] > longest_melee)
        if member.creature == monster:
            creatures[f"party's {monster}"] = deepcopy(creatures[monster])
            member = member._replace(creature=f"party's {monster}")
        described.append(
            member._replace(name=f"party's {monster}") if member.name == monster else member
        )
    return described


def _portable_tactics(
    document: Document, monster_side: Document, source: str
) -> tuple[Document, list[str]]:
    """The monster's tactics, or else a warning if they name the file's places or units."""
    all_tactics: dict[str, Any] = document.get("tactics", {})
    kept: Document = {}
    name = monster_side.get("agent")
    while name in all_tactics and name not in kept:
        kept[name] = all_tactics[name]
        name = kept[name].get("fallback")
    lines = [line for tactics in kept.values() for line in tactics.get("lines", [])]
    if all("at" not in line and line.get("target", "self") in PICKS for line in lines):
        return kept, []
    name = monster_side.pop("agent")
    return {}, [f"{source}: tactics.{name} names places or units, so the gauntlet does not use it"]
