"""Choosing the agent that plays each side."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from affray.agents import BUILT_IN, DEFAULT
from affray.scenarios.encounters import stages
from affray.scenarios.loading import Scenario, ScenarioSource, load
from affray.scenarios.problems import Problem, refuse
from affray.sim.batch import Batch
from affray.sim.decisions import Agent
from affray.sim.schema import suggest


@dataclass(frozen=True)
class Cast:
    """A scenario with an agent for each side."""

    scenario: Scenario
    agents: dict[str, Agent]

    def agent_names(self) -> dict[str, str]:
        return {side: agent.name for side, agent in self.agents.items()}

    def resolved(self) -> dict[str, Any]:
        """A scenario that plays the same with no further arguments."""
        document = self.scenario.resolved()
        for fight in [document, *document["then"]]:
            for name, side in fight["sides"].items():
                side["agent"] = self.agents[name].name
        return document

    def day(self, seed: int) -> list[Batch]:
        """A batch for each encounter."""
        return [
            Batch(each, [self.agents[each.sides[slot.side]] for slot in each.slots], seed, stage)
            for stage, each in enumerate(self.scenario.encounters)
        ]

    def units_a_battle(self) -> int:
        return sum(len(encounter.slots) for encounter in self.scenario.encounters)

    def warnings(self) -> list[str]:
        return [f"{self.scenario.source}: {warning}" for warning in self.scenario.warnings]


def cast(
    source: ScenarioSource,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, str] | None = None,
) -> Cast:
    scenario = load(source, overrides)
    chosen = agents or {}
    written = [
        (name, side) for stage in stages(scenario.file) for name, side in stage.sides.items()
    ]
    sides = dict(written) | {name: side for name, side in written if side.agent}
    problems = [
        Problem(
            f"sides.{name}.agent", "a side has one agent all day; give this fight's another name"
        )
        for name, side in written
        if side.agent not in (None, sides[name].agent)
    ]
    problems += [
        Problem(f"--agent {side}", f"there is no side {side!r}; {suggest(side, sides)}")
        for side in chosen
        if side not in sides
    ]
    names = {name: chosen.get(name, side.agent or DEFAULT) for name, side in sides.items()}
    problems += [
        Problem(
            f"--agent {side}" if side in chosen else f"sides.{side}.agent",
            f"unknown agent {name!r}; {suggest(name, BUILT_IN)}",
        )
        for side, name in names.items()
        if name not in BUILT_IN
    ]
    if problems:
        raise refuse(scenario.source, problems)
    return Cast(scenario, {side: BUILT_IN[name] for side, name in names.items()})
