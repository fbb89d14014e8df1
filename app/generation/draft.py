"""An encounter whose teams may yet change, and the scenario that it comes to."""

from __future__ import annotations

from typing import NamedTuple

from affray.generation.fields import BLUE, RED, SIDES, Field
from affray.generation.survey import Survey
from affray.generation.teams import Team
from affray.runner.lineup import Document
from affray.scenarios import loading
from affray.scenarios.loading import Scenario
from affray.sim.spec.errors import InputError


class Draft(NamedTuple):
    survey: Survey
    field: Field
    teams: tuple[Team, Team]
    objectives: dict[int, Document]  # by side
    surprised: int | None

    def lead(self) -> float:
        """By how much red's rating is above blue's."""
        return self.teams[RED].rating() - self.teams[BLUE].rating()

    def with_team(self, side: int, team: Team) -> Draft:
        return self._replace(
            teams=(team, self.teams[BLUE]) if side == RED else (self.teams[RED], team)
        )

    def document(self) -> Document:
        red, blue = self.teams
        fighters = [squad.fighter for team in self.teams for squad in team.squads]
        foes = "its double" if red == blue else blue.shape
        body = {
            "description": f"{red.shape.capitalize()} against {foes}, {self.field.setting}.",
            "board": self.field.board(),
            "sides": {name: self._side(side) for side, name in enumerate(SIDES)},
        }
        made = {each.name: each.made for each in fighters if each.made}
        laid = {name: condition for each in fighters for name, condition in each.lays.items()}
        return self.survey.shelf.scenario(body, made, laid)

    def _side(self, side: int) -> Document:
        team = self.teams[side]
        titles = {each.title for each in team.squads}
        units: Document = {}
        for squad, start in zip(team.squads, self.field.starts(team, side), strict=True):
            creature = squad.fighter.name
            name = squad.title or creature
            while not squad.title and name in {*titles, *units}:
                name = f"other_{name}"
            units[name] = {
                **({"creature": creature} if name != creature else {}),
                **({"count": squad.size} if squad.size > 1 else {}),
                **start,
                **({"arrives": squad.arrives} if squad.arrives else {}),
            }
        return {
            **({"surprised": True} if self.surprised == side else {}),
            **({"objectives": [self.objectives[side]]} if side in self.objectives else {}),
            "units": units,
        }

    def load(self) -> Scenario:
        """The scenario. Any warning is an error, unless the source gives it in every fight."""
        loaded = loading.load(self.document())
        for warning in loaded.warnings:
            if warning.text not in self.survey.warnings:
                raise InputError(str(warning))
        return loaded
