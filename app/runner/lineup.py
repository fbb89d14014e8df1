"""Choosing the agent that plays each unit."""

from __future__ import annotations

import json
import os
import pickle
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from affray.agents.loading import custom, tactics
from affray.agents.loading.built_in import DEFAULT, DESCRIPTIONS
from affray.agents.loading.factory import AgentFactory
from affray.agents.loading.policy_file import PolicyFile
from affray.agents.loading.policy_names import find_policy, guided_name, policy_of
from affray.results import expectations
from affray.runner import pickling
from affray.scenarios.loading import Scenario, ScenarioSource, load
from affray.scenarios.overrides import parts_of
from affray.scenarios.problems import Problem, refuse
from affray.scenarios.spaces import with_plain_spaces
from affray.sim.core.decisions import Agent
from affray.sim.core.encounter import Slot
from affray.sim.core.units import NOBODY
from affray.sim.play.batch import Batch
from affray.sim.spec import plugins
from affray.sim.spec.errors import InputError, ScenarioWarning
from affray.sim.spec.schema import suggest

MOST_UNITS_WEIGHED = 1000  # every agent but basic weighs each unit against every other
_IN_THE_FILE = ("sides.", "tactics.")  # how the keys of a scenario's own agents start

# A name, a policy's path, or a user's own class or instance of one.
AgentSource: TypeAlias = object
Document: TypeAlias = dict[str, Any]


class PackedLineup(NamedTuple):
    """A lineup as workers get it, because compiled objects cannot be pickled."""

    document: str  # JSON
    objects: bytes

    def unpack(self) -> Lineup:
        objects, registered = pickle.loads(self.objects)
        plugins.adopt(*registered)
        document = json.loads(self.document)
        return Lineup(load(document), document, objects, self.objects)


@dataclass(frozen=True)
class Lineup:
    """A scenario with an agent for each unit."""

    scenario: Scenario
    document: Document  # resolved, and naming every side's agent
    objects: Mapping[str, object]  # users' own agents, which never play, and policies, by name
    pickled: bytes  # those objects, and the registered plugins

    @cached_property
    def packed(self) -> PackedLineup:
        return PackedLineup(json.dumps(self.document), self.pickled)

    def moved_to(self, scenario: Scenario) -> Lineup:
        """The same agents for the same sides, in another scenario that names none of its own."""
        document = scenario.resolved()
        _assign(document, self.side_agents(), [])
        return replace(self, scenario=scenario, document=document)

    def factory(self) -> AgentFactory:
        """A factory of agents that are only to be inspected."""
        return AgentFactory(self.scenario.encounter, self.scenario.file.tactics, self.objects)

    def factories(self) -> list[AgentFactory]:
        """A factory for each encounter. Users' agents may hold state, so they are fresh copies."""
        has_custom = len(self.policies()) < len(self.objects)
        objects = pickle.loads(self.pickled)[0] if has_custom else self.objects
        scenario = self.scenario
        return [AgentFactory(each, scenario.file.tactics, objects) for each in scenario.encounters]

    def day(self, seed: int, factories: list[AgentFactory] | None = None) -> list[Batch]:
        """A batch for each encounter, ready to play."""
        return [
            Batch(each.encounter, [each.agent(name) for name in self.names(index)], seed, index)
            for index, each in enumerate(factories or self.factories())
        ]

    def names(self, encounter_index: int) -> list[str]:
        """The name of each unit's agent in an encounter. The summoned have their summoner's."""
        encounter = self.scenario.encounters[encounter_index]
        sides = self.document["sides"] | _fights(self.document)[encounter_index]["sides"]
        names: list[str] = []
        for slot in encounter.slots:
            side = sides[encounter.sides[slot.side]]
            names.append(
                side["units"][slot.entry].get("agent", side["agent"])
                if slot.summoner == NOBODY
                else names[slot.summoner]
            )
        return names

    def side_agents(self) -> dict[str, str]:
        return {name: side["agent"] for name, side in _sides(self.document)}

    def unit_agents(self) -> dict[str, dict[str, str]]:
        """The agents of the units that have their own, by side and unit."""
        found: dict[str, dict[str, str]] = {}
        for name, side in _sides(self.document):
            for entry, unit in side["units"].items():
                if "agent" in unit:
                    found.setdefault(name, {})[entry] = unit["agent"]
        return found

    def agents(self) -> dict[str, Agent]:
        """The agents that play, by name, for inspection."""
        factory, indices = self.factory(), range(len(self.scenario.encounters))
        return {name: factory.agent(name) for index in indices for name in self.names(index)}

    @cached_property
    def agent_records(self) -> dict[str, Document]:
        """What `run.json` keeps of each agent."""
        records: dict[str, Document] = {}
        for name, agent in self.agents().items():
            records[name] = {"version": agent.version}
            if custom.is_agent(passed := self.objects.get(name)):
                records[name] |= {"passed": True, "settings": custom.settings_of(passed)}
        return records

    def policies(self) -> dict[str, PolicyFile]:
        return {name: each for name, each in self.objects.items() if isinstance(each, PolicyFile)}

    def units_a_battle(self) -> int:
        return sum(len(encounter.slots) for encounter in self.scenario.encounters)

    def warnings(self) -> list[str]:
        found = [*self.scenario.warnings, *dict.fromkeys(self._understated())]
        return [f"{self.scenario.source}: {warning}" for warning in found]

    def _understated(self) -> Iterator[Problem]:
        for index, encounter in enumerate(self.scenario.encounters):
            for slot, agent in zip(encounter.slots, self.names(index), strict=True):
                if agent == "basic" and slot.template.beyond_basic:
                    unused = ", ".join(slot.template.beyond_basic)
                    text = f"`basic` never uses its {unused}, so the odds understate it"
                    yield Problem(f"creatures.{slot.creature}", f"{text}; use `tactician`")


def warn(texts: Iterable[str]) -> None:
    """Give each warning once, at the line that called the public function."""
    for text in dict.fromkeys(texts):
        warnings.warn(text, ScenarioWarning, stacklevel=3)


def _fights(document: Document) -> list[Document]:
    return [document, *document["then"]]


def _sides(document: Document) -> Iterator[tuple[str, Document]]:
    return (each for fight in _fights(document) for each in fight["sides"].items())


def load_lineup(
    source: ScenarioSource,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
) -> Lineup:
    """Load a scenario and assign its agents, which are keyed by `SIDE` or by `SIDE.UNIT`."""
    return assign_agents(load(source, overrides), check_agents(agents))


def check_agents(agents: Mapping[str, AgentSource] | None) -> dict[str, AgentSource]:
    if not isinstance(agents, Mapping | None):
        raise InputError("agents: map sides to agents, such as {'blue': 'basic'}")
    try:
        roles: dict[str, AgentSource] = with_plain_spaces(dict.fromkeys(agents or {}))
    except ValueError as error:
        raise InputError(f"agents: {error}") from None
    return dict(zip(roles, (agents or {}).values(), strict=True))


def assign_agents(
    scenario: Scenario,
    agents: Mapping[str, AgentSource],
    policies: Mapping[str, PolicyFile] | None = None,
    flags: Mapping[str, str] | None = None,
) -> Lineup:
    """Make a lineup. `policies` replace the files so named; `flags` chose each side's agent."""
    document = scenario.resolved()
    objects: dict[str, object] = dict(policies or {})
    taken = [
        *DESCRIPTIONS,
        *scenario.file.tactics,
        *(a for a in agents.values() if isinstance(a, str)),
    ]
    chosen = {role: name_for(agent, objects, taken) for role, agent in agents.items()}
    for name in agents.values():
        if isinstance(name, str) and ":" in name and not policy_of(name):  # as C:\bot.npz is
            plugins.allow(name)
    problems: list[Problem] = []
    _give_default_agents(scenario, document, chosen)
    given = _assign(document, chosen, problems)
    given += [(chosen[side], flag) for side, flag in (flags or {}).items() if side in chosen]
    _read_policies(scenario, given, objects)
    doubts = [*_overruled(scenario, chosen), *tactics.find_ambiguities(scenario)]
    scenario = replace(scenario, warnings=scenario.warnings + doubts)
    lineup = Lineup(scenario, document, *_copy_and_pickle(objects))
    problems += _find_mistakes(lineup, dict(given))
    problems += expectations.find_mistakes(scenario.file.expectations, scenario.sides)
    if problems:
        raise refuse(scenario.source, list(dict.fromkeys(problems)))
    return lineup


def _overruled(scenario: Scenario, chosen: Mapping[str, str]) -> list[Problem]:
    """A warning for each agent that `--set` asks for and `--agent` replaces."""
    found = []
    for path in scenario.overridden:
        parts = parts_of(path)
        roles = {".".join(parts[1:2]), ".".join(parts[1:4:2])}
        if parts[0] == "sides" and parts[-1] == "agent" and roles & set(chosen):
            found.append(Problem(f"--set {path}", "the agent that is given for it plays instead"))
    return found


def find_side(scenario: Scenario, side: str | None, flag: str) -> str:
    """Check a side's name. The default is the scenario's party."""
    side = with_plain_spaces(side)
    if side is not None and side not in scenario.sides:
        text = f"there is no side {side!r}; {suggest(str(side), scenario.sides)}"
        raise refuse(scenario.source, [Problem(flag, text)])
    return side or scenario.party


def name_for(agent: AgentSource, objects: dict[str, object], taken: list[str]) -> str:
    """An agent's name. An agent object is added to `objects`, under a name not yet taken."""
    if isinstance(agent, str | os.PathLike):
        return str(with_plain_spaces(os.fspath(agent)))
    if not custom.is_agent(agent):
        raise InputError(
            f"agents: {agent!r:.100} has no `choose` method; give it one, or use a name"
        )
    for name, known in objects.items():
        if known is agent:
            return name
    try:
        agent = plugins.instantiate(agent, {}) if isinstance(agent, type) else agent
    except ValueError as error:
        raise InputError(f"agents: {error}") from None
    name, copy = custom.name_of(agent), 1
    while name in objects or name in taken:
        copy += 1
        name = f"{custom.name_of(agent)}#{copy}"
    objects[name] = agent
    return name


def _read_policies(
    scenario: Scenario, given: list[tuple[str, str]], objects: dict[str, object]
) -> None:
    """Read into `objects` the policies of some agents, each with the key at which it was given."""
    tactics, known = scenario.file.tactics, set(objects)
    fallbacks = [
        (guided_name(each.fallback, each.settings), f"tactics.{name}.fallback")
        for name, each in tactics.items()
        if each.fallback is not None
    ]
    files: dict[str, dict[Path, str]] = {}
    for name, key in (*fallbacks, *given):
        path = None if name in known or name in tactics else policy_of(name)
        if path is not None:
            is_written = key.startswith(_IN_THE_FILE)
            file = find_policy(path, Path(scenario.source).parent) if is_written else Path(path)
            files.setdefault(name, {})[file] = key
    for name, keys in files.items():
        found = [each for each in keys if os.path.isfile(each)] or [*keys][-1:]
        for file in sorted(found, key=lambda each: not keys[each].startswith(_IN_THE_FILE)):
            try:
                policy = PolicyFile.read(file)
                if objects.setdefault(name, policy) != policy:
                    raise ValueError(
                        "the scenario has another policy of that name beside it; "
                        "to tell them apart, start this path with ./"
                    )
            except ValueError as error:
                problem = Problem(keys[file], f"{policy_of(name)}: {error}")
                raise refuse(scenario.source, [problem]) from None


def _copy_and_pickle(objects: dict[str, object]) -> tuple[dict[str, object], bytes]:
    try:
        pickled = pickling.dumps((objects, plugins.state()))
        return pickle.loads(pickled)[0], pickled
    except Exception as error:
        names = ", ".join(objects) or "the registered classes"
        raise InputError(
            f"agents: cannot copy {names} for the workers ({error}); "
            "open files and the like in `choose`, when first needed"
        ) from None


def _give_default_agents(scenario: Scenario, document: Document, chosen: dict[str, str]) -> None:
    """Give units the agents that their system's book prescribes, unless their side has one."""
    by_the_book = scenario.system.default_agent
    spoken_for = {*chosen, *(name for name, side in _sides(document) if "agent" in side)}
    for name, side in _sides(document):
        if by_the_book is None or name in spoken_for:
            continue
        units = {entry: unit for entry, unit in side["units"].items() if unit["count"]}
        models = {
            entry: scenario.file.creatures[unit.get("creature", entry)]
            for entry, unit in units.items()
        }
        for entry, unit in units.items():
            agent = by_the_book(models[entry], list(models.values()))
            if agent is not None:
                unit.setdefault("agent", agent)


def _assign(
    document: Document, chosen: dict[str, str], problems: list[Problem]
) -> list[tuple[str, str]]:
    """Write the agents into the document, and return each name with the key that gave it."""
    given: list[tuple[str, str]] = []
    roles: list[str] = []
    written = {name: side["agent"] for name, side in _sides(document) if "agent" in side}
    for name, side in _sides(document):
        if side.get("agent", written.get(name)) != written.get(name):
            text = "a side has one agent all day; give this fight's another name"
            problems.append(Problem(f"sides.{name}.agent", text))
        side["agent"] = chosen.get(name, written.get(name, DEFAULT))
        given.append(
            (side["agent"], f"--agent {name}" if name in chosen else f"sides.{name}.agent")
        )
        roles.append(name)
        for entry, unit in side["units"].items():
            role = f"{name}.{entry}"
            roles.append(role)
            if role in chosen:
                unit["agent"] = chosen[role]
                given.append((chosen[role], f"--agent {role}"))
            elif name in chosen:
                unit.pop("agent", None)
            elif "agent" in unit:
                given.append((unit["agent"], f"sides.{name}.units.{entry}.agent"))
    problems += [
        Problem(f"--agent {role}", f"there is no side or unit {role!r}; {suggest(role, roles)}")
        for role in chosen
        if role not in roles
    ]
    return given


def _find_mistakes(lineup: Lineup, keys: dict[str, str]) -> list[Problem]:
    scenario = lineup.scenario
    problems = []
    factory = lineup.factory()
    for name, key in (keys | {name: f"tactics.{name}" for name in scenario.file.tactics}).items():
        try:
            factory.agent(name)
        except ValueError as error:
            problems.append(Problem(key, str(error)))
    for name in scenario.file.tactics:
        if name in DESCRIPTIONS:
            problems.append(Problem(f"tactics.{name}", "a built-in agent has that name; rename it"))
        problems += tactics.find_mistakes(name, scenario, _followers(lineup, name))
    for encounter_index, encounter in enumerate(scenario.encounters):
        weighing = sorted(set(lineup.names(encounter_index)) - {"basic"})
        if weighing and len(encounter.slots) > MOST_UNITS_WEIGHED:
            text = f"{weighing[0]} plays fights of up to {MOST_UNITS_WEIGHED:,} units"
            problems.append(Problem("sides", f"{text}; use fewer, or give every side to basic"))
    return problems


def _followers(lineup: Lineup, name: str) -> list[Slot]:
    return [
        slot
        for encounter_index, encounter in enumerate(lineup.scenario.encounters)
        for slot, agent in zip(encounter.slots, lineup.names(encounter_index), strict=True)
        if agent == name
    ]
