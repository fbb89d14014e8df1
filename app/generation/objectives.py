"""Objectives: what one side is there to do, and whom that needs among the teams."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from affray.generation.fields import Field
from affray.generation.survey import Survey
from affray.generation.teams import Squad, Team
from affray.runner.lineup import Document

# Each kind, with the lead in rating that its side is first given.
LEADS = {"hold": 0.0, "reach": -0.15, "kill": -0.2, "protect": 0.0, "survive": -0.7}


def cast(kind: str, own: Team, foes: Team, survey: Survey, rng: Random) -> tuple[Team, Team]:
    """The teams, with the unit that the objective names."""
    if kind == "kill":
        return own, _single_out(foes, "leader")
    if kind == "reach":
        return _single_out(own, "runner"), foes
    if kind == "protect":
        people = [each for each in survey.fighters if each.is_person] or survey.fighters
        ward = replace(rng.choice(people[: 1 + len(people) // 2]), stands_back=True)
        return own._replace(squads=(*own.squads, Squad(ward, title="ward"))), foes
    return own, foes


def _single_out(team: Team, title: str) -> Team:
    """Give a title to the strongest unit that is there from the start."""
    squads = team.squads
    present = [place for place, each in enumerate(squads) if not each.arrives]
    place = max(present, key=lambda place: squads[place].fighter.strength)
    squad = squads[place]
    rest = [squad._replace(size=squad.size - 1, fewest=1)] * (squad.size > 1)
    chosen = Squad(squad.fighter, title=title)
    return team._replace(squads=(chosen, *squads[:place], *rest, *squads[place + 1 :]))


def draw_objectives(kind: str, side: int, field: Field, rng: Random) -> dict[int, Document]:
    """The objective of a side, and of its foes if they are after the same."""
    rounds = field.moves_apart + rng.randint(2, 4)
    if kind == "hold":
        hold = {"hold": field.middle(), "rounds": rng.randint(2, 3)}
        return dict.fromkeys([side, 1 - side][: rng.randint(1, 2)], hold)
    deadline = {"by": rounds + 5} if rng.random() < 0.4 else {}
    objectives: dict[str, Document] = {
        "reach": {"reach": field.rear(1 - side), "unit": "runner", **deadline},
        "kill": {"kill": "leader", **deadline},
        "protect": {"protect": "ward", **({"rounds": rounds + 2} if deadline else {})},
        "survive": {"survive": rounds},
    }
    return {side: objectives[kind]}
