"""All that the suggestions share, and the scenario that it makes of a band of foes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

from affray.agents.loading.policy_names import move_policy
from affray.generation.kinship import is_harmless
from affray.generation.survey import Fighter, size_up
from affray.generation.teams import Squad, Team
from affray.results.wording import listed
from affray.runner.lineup import AgentSource, Document, Lineup, assign_agents
from affray.scenarios import loading
from affray.scenarios.overrides import parts_of
from affray.scenarios.problems import Problem
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import suggest
from affray.sim.words import plain_word
from affray.studies.questions import suggest_creature
from affray.studies.rewriting import with_agents
from affray.studies.suggest.bands import BOSS, MIXED, PACK, PAIR, Band, Recruiter
from affray.studies.suggest.ground import Ground
from affray.studies.suggest.party import FOES, PARTY, Muster, carried

_SHAPES = {BOSS: "A boss", PACK: "A pack", MIXED: "A mixed band", PAIR: "A pair"}
_UNPLAYED = "not_played"


class Wishes(NamedTuple):
    """What was asked of the foes."""

    tags: Sequence[str]
    creature: str | None
    fewest: int
    most: int
    allows_unplayed: bool


class Stage:
    """The party on its board, and the creatures that could believably meet it there."""

    def __init__(
        self,
        mustered: Muster,
        wishes: Wishes,
        board: str | os.PathLike[str] | None,
        agents: Mapping[str, AgentSource],
    ) -> None:
        self.shelf, self.party, foes, self._head, warnings = mustered
        self._wishes = wishes._replace(creature=self._find_required(wishes.creature, foes))
        self._agents = _check_agents(agents, list(self.party.creatures()))
        members, required = self.party.creatures(), self._wishes.creature
        panel = list(dict.fromkeys(members.values()))
        names = list(dict.fromkeys([*panel, *foes, *filter(None, [required])]))
        measured, doubts, terms = size_up(self.shelf, names, panel)
        fighters = {each.name: each for each in measured}
        self._squads = [
            Squad(fighters[members[name]], unit.get("count", 1), title=name)
            for name, unit in self.party.side["units"].items()
        ]
        self.party_rating = Team("", tuple(self._squads)).rating()
        self._ground = Ground(board, terms.shares_cells, self.party, wishes.most)
        self._starts = self._ground.place_party(self._squads)
        self.left_out: dict[str, str] = {}  # why, by creature
        fit = self._those_fit(
            [fighters[name] for name in names if name in (*foes, required)], doubts
        )
        self.recruiter = Recruiter(fit, required, wishes.fewest, wishes.most)
        self.warnings = warnings + self._ground.warnings
        if self.left_out and not self.shelf.is_a_system:
            reasons = "; ".join(f"{name} {why}" for name, why in self.left_out.items())
            self.warnings.append(f"{self.shelf.library.source}: left out: {reasons:.600}")

    def _find_required(self, typed: object, foes: list[str]) -> str | None:
        if typed is None:
            return None
        library = self.shelf.library
        name = library.spelt(str(typed))
        if name not in library.sections["creatures"]:
            text = f"{library.source} has no {name!r}; {suggest_creature(name, foes)}"
            raise InputError(f"--creature: {library.in_another_edition(name) or text}")
        return name

    def _those_fit(self, fighters: list[Fighter], doubts: list[Problem]) -> list[Fighter]:
        wishes, source = self._wishes, self.shelf.library.source
        known = sorted({tag for each in fighters for tag in each.tags})
        for tag in wishes.tags:
            if plain_word(tag) not in known:
                fix = suggest(tag, known) if known else "its creatures have no `tags`"
                raise InputError(f"--tag: no creature of {source} is {tag!r}; {fix}")
        tags, unplayed = set(map(plain_word, wishes.tags)), _with_unplayed(doubts)
        fit = []
        for each in fighters:
            is_required = each.name == wishes.creature
            if not is_required and tags and not tags & each.tags:
                continue
            if not is_required and (why := self._objection(each, unplayed)):
                self.left_out[each.name] = why
            else:
                fit.append(each)
        if not fit:
            name, why = next(iter(self.left_out.items()))
            raise InputError(
                f"{source}: no creature is fit to be a foe: {name} {why}; see --creature"
            )
        return fit

    def _objection(self, fighter: Fighter, unplayed: set[str]) -> str:
        name = fighter.name
        if fighter.is_aquatic and not self._ground.is_wet:
            return "belongs in water"
        if not fighter.can_move:
            return "cannot move"
        if name in unplayed and not self._wishes.allows_unplayed:
            return "has abilities that are not played (see --allow-unplayed)"
        if not self.shelf.is_a_system:
            return ""
        if fighter.is_character or is_harmless(fighter):
            return "is no monster"
        is_a_twin = name.startswith("large_") and name.removeprefix("large_") in self.shelf.names
        return "is another's double" * is_a_twin

    def sample(self) -> Lineup:
        """A fight with one foe, which raises any mistake that every encounter would have."""
        smallest = min(self.recruiter.fighters.values(), key=lambda each: each.footprint)
        return self._load(Band(((self._wishes.creature or smallest.name, 1),)))

    def describe(self, band: Band) -> str:
        shape = "A lone foe" if band.size == 1 else _SHAPES[self.recruiter.shape(band)]
        counts = {name.replace("_", " "): count for name, count in band.counts}
        foes = [f"{count} x " * (count > 1) + name for name, count in counts.items()]
        start = ("", ", starting far off", ", starting near")[band.gap]
        name, count = next(iter(counts.items()))
        who = f"{'Each' if count > 1 else 'The'} {name}"
        wounds = f" {who} starts wounded, with {band.health:.0%} of its health."
        return f"{shape}: {listed(foes)}{start}." + wounds * (band.health < 1)

    def document(self, band: Band) -> Document:
        """The scenario, which needs no other file."""
        squads = self.recruiter.squads(band)
        starts = self._ground.place_foes(squads, band.gap, self._squads, self._starts)
        foes = {
            name: ({"count": count} if count > 1 else {}) | start
            for (name, count), start in zip(band.counts, starts, strict=True)
        }
        if band.health < 1:
            foes[band.counts[0][0]]["health"] = band.health
        units = self.party.side["units"]
        ours = {name: units[name] | start for name, start in zip(units, self._starts, strict=True)}
        sides = {PARTY: self.party.side | {"units": ours}, FOES: {"units": foes}}
        entries = carried(self.shelf, [*self.party.creatures().values(), *foes])
        tables = entries | {"tactics": self.party.tactics, "sides": sides}
        head = self._head | {"description": self.describe(band), "board": self._ground.board}
        document = deepcopy(head | {key: each for key, each in tables.items() if each})
        return with_agents(document, self._agents)

    def lineup(self, band: Band) -> Lineup:
        """The band's fight. An InputError says why if it would not be a sound one."""
        lineup = self._load(band)
        scenario = lineup.scenario
        # A board's darkness or water can make more of what is not played matter.
        unplayed = _with_unplayed(scenario.warnings) & band.names - {self._wishes.creature}
        for warning in scenario.warnings:
            if warning.key.startswith(f"sides.{FOES}") or (
                _with_unplayed([warning]) & unplayed and not self._wishes.allows_unplayed
            ):
                raise InputError(str(warning))
        return lineup

    def _load(self, band: Band) -> Lineup:
        written = loading.Written(self.document(band), None, self.shelf.title, self.shelf.title)
        return assign_agents(loading.build(written), {})


def _with_unplayed(warnings: Sequence[Problem]) -> set[str]:
    return {
        each.key.removeprefix("creatures.").removesuffix(f".{_UNPLAYED}")
        for each in warnings
        if parts_of(each.key)[-1:] == [_UNPLAYED]
    }


def _check_agents(agents: Mapping[str, AgentSource], members: list[str]) -> dict[str, str]:
    """The agents' names, which are written into each file so that a plain run plays alike."""
    roles = [PARTY, FOES, *(f"{PARTY}.{name}" for name in members)]
    names = {}
    for role, agent in agents.items():
        if role not in roles:
            raise InputError(
                f"--agent {role}: there is no such side or unit; {suggest(role, roles)}"
            )
        if not isinstance(agent, str | os.PathLike):
            raise InputError(f"--agent {role}: a file cannot hold an object; give the agent's name")
        names[role] = move_policy(str(os.fspath(agent)), os.path.abspath)
    return names
