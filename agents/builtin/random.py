"""The `random` agent."""

from __future__ import annotations

from typing import final

from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.options import Option


@final
class Random(Agent):
    def __init__(self) -> None:
        super().__init__("random", 1)

    def choose(self, decision: Decision) -> Option:
        options = decision.options()
        if len(options) == 1:
            return options[0]
        return options[decision.roll(len(options)) - 1]
