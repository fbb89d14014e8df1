"""Choosing the agent that plays each side."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from affray.agents import BUILT_IN, DEFAULT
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
        for side, name in self.agent_names().items():
            document["sides"][side]["agent"] = name
        return document

    def batch(self, seed: int) -> Batch:
        encounter = self.scenario.encounter
        return Batch(
            encounter, [self.agents[encounter.sides[slot.side]] for slot in encounter.slots], seed
        )

    def warnings(self) -> list[str]:
        return [f"{self.scenario.source}: {warning}" for warning in self.scenario.warnings]


def cast(
    source: ScenarioSource,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, str] | None = None,
) -> Cast:
    scenario = load(source, overrides)
    sides, chosen = scenario.file.sides, agents or {}
    problems = [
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
