"""What the tactician would do, which a policy sees before it chooses."""

from __future__ import annotations

from typing import final

from affray.sim.core.decisions import Agent, Decision, Note
from affray.sim.core.options import Option


@final
class Advice:
    """An adviser's choice, and the options that it scored."""

    def __init__(self, adviser: Agent, decision: Decision) -> None:
        self.decision = decision
        self.notes: list[Note] = []
        wanted = decision.notes
        decision.notes = self.notes
        self.choice = adviser.choose(decision)
        decision.notes = wanted
        self.score = 0.0
        for note in self.notes:
            if note.option is self.choice:
                self.score = max(self.score, note.score or 0.0)

    def settle(self, option: Option) -> Option:
        """Return the option that is taken. The adviser's plan holds only if that is its choice."""
        if option is not self.choice:
            self.decision.battle.turn_plan = None
        return option
