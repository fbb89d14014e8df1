"""A record of one decision, for explaining a battle: the options, their scores, and the choice."""

from __future__ import annotations

from typing import final

from affray.sim.core.decisions import Decision, Note
from affray.sim.core.options import Forecast, Option


@final
class DecisionTrace:
    def __init__(self, decision: Decision) -> None:
        battle = decision.battle
        self.before = 0 if battle.log is None else len(battle.log.rows)  # the next event's seq
        self.round = battle.round
        self.unit = decision.unit.index
        self.kind = decision.kind
        self.notes: list[Note] = []
        self.forecasts: list[Forecast] = []  # one for each note
        self.chosen = 0
        decision.notes = []

    def close(self, decision: Decision, chosen: Option) -> None:
        """Keep the agent's last note on each option, and add the options that it did not score."""
        places: dict[str, int] = {}
        scored = decision.notes or []
        weighed = [chosen.action, *[note.option.action for note in scored]]
        others = [
            each for each in decision.options() if not (each.is_open and each.action in weighed)
        ]
        for note in [*[Note(option, None, "") for option in [*others, chosen]], *scored]:
            place = places.setdefault(repr(note.option), len(self.notes))
            self.notes[place : place + 1] = [note]
        self.chosen = places[repr(chosen)]
        self.forecasts = [decision.forecast(note.option) for note in self.notes]
