"""Recording what any agent saw and chose, step by step as an environment would ask it."""

from __future__ import annotations

from typing import final

from librt.strings import BytesWriter

from affray.agents.learned.choices import candidate_for, place_of
from affray.agents.learned.columns import write_row
from affray.agents.learned.steps import DecisionStep, step_for
from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.options import Option


@final
class Transcript:
    """Recorded decisions. Each list has an entry for each step, or for each of their options."""

    def __init__(self) -> None:
        self.battles: list[int] = []
        self.rounds: list[int] = []
        self.deciders: list[int] = []
        self.kinds: list[str] = []
        self.counts: list[int] = []
        self.chosen: list[int] = []
        self.names: list[str] = []
        self.details: list[str] = []
        self.targets: list[int] = []
        self.situations = BytesWriter()
        self.units = BytesWriter()
        self.options = BytesWriter()

    def note(self, step: DecisionStep, chosen: int) -> None:
        if len(step.candidates) < 2:
            return
        context = step.context
        self.battles.append(context.battle.dice.battle)
        self.rounds.append(context.battle.round)
        self.deciders.append(context.unit.index)
        self.kinds.append(step.kind)
        self.counts.append(len(step.candidates))
        self.chosen.append(chosen)
        write_row(self.situations, step.situation)
        self.units.write(step.unit_rows())
        for candidate in step.candidates:
            write_row(self.options, candidate.row(context))
            self.names.append(candidate.option.name)
            self.details.append(candidate.option.detail)
            self.targets.append(candidate.meant().target)


@final
class Recorder(Agent):
    def __init__(self, agent: Agent, transcript: Transcript) -> None:
        super().__init__(agent.name, agent.version, agent.forks)
        self.agent = agent
        self.transcript = transcript
        self._second_step: DecisionStep | None = None

    def choose(self, decision: Decision) -> Option:
        option = self.agent.choose(decision)
        step = self._second_step or step_for(decision)
        self._second_step = None
        for place, candidate in enumerate(step.candidates):
            if candidate.follow_ups and candidate.option.action is option.action:
                self.transcript.note(step, place)
                step = step.narrowed(candidate.follow_ups)
                if option.is_open:
                    self._second_step = step
                    return option
                break
        chosen = place_of(option, step.candidates)
        if chosen < 0:
            chosen = len(step.candidates)
            step.candidates.append(candidate_for(decision, option))
        self.transcript.note(step, chosen)
        return option
