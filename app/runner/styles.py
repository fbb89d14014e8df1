"""Styles of play: a run's scenario again, with the party or its foes played better or worse."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from affray.agents.loading import custom
from affray.agents.loading.built_in import search_effort
from affray.results.cautions.sample import read_samples
from affray.results.figures import Figure
from affray.results.folder import STYLES, RunFolder
from affray.results.intervals import mean_of, wilson
from affray.results.styles import CAREFUL, EXPERT, FOES, PARTY, SETS, answer
from affray.runner.command_line import CommandLine
from affray.runner.lineup import AgentSource, Lineup, assign_agents
from affray.runner.manifest import Json
from affray.runner.options import RUN
from affray.runner.plan import RunPlan, plan_variants
from affray.runner.session import Session
from affray.runner.totals import Variant
from affray.scenarios.loading import Scenario
from affray.sim.core.decisions import Agent
from affray.sim.spec.errors import InputError

# The agent that plays each style, from the weakest.
AGENTS = {
    "careless": "brute(skill=0.5)",
    "ordinary": "tactician(skill=0.7)",
    CAREFUL: "tactician",
    EXPERT: "search",
}
STYLED_BATTLES = 1000  # by default

# What a slow expert may have in a run of the usual size. Seconds are of one core, and are estimated
# from events and never timed, so that every machine plays the same battles.
_EXPERT_SECONDS = 50
_MOST_EXPERT_BATTLES = 400
_FEWEST_EXPERT_BATTLES = 10
_LONGEST_EXPERT_BATTLE = 12  # seconds
# Milliseconds to search an action, for each event of a round. Fitted to the bundled scenarios.
_SEARCH_COSTS = {"terra": 0.08, "shroud": 0.2, "rhod": 0.25, "winterdawn": 0.35, "srd5": 0.4}
_DEAREST_SEARCH = 1.1  # where actions are declared ahead, and in a system that is not compiled


class Styles(NamedTuple):
    """The lineups that a run's styles call for. Styles that come to the same share one."""

    lineups: list[Lineup]
    variants: dict[str, dict[str, int]]  # by the key of a set of styles, and by style

    def expert(self) -> Agent:
        """The agent that plays the party's expert, for inspection."""
        lineup = self.lineups[self.variants[PARTY][EXPERT]]
        return lineup.factory().agent(lineup.side_agents()[lineup.scenario.party])

    def label(self, variant: int) -> str:
        return ", or ".join(
            f"{style} {'party' if key == PARTY else 'foes'}"
            for key, own in self.variants.items()
            for style, number in own.items()
            if number == variant
        )


def without_sides(
    agents: Mapping[str, AgentSource], sides: Collection[str]
) -> dict[str, AgentSource]:
    """The agents that are given neither for these sides nor for their units."""
    return {
        role: agent
        for role, agent in agents.items()
        if not any(role == side or role.startswith(f"{side}.") for side in sides)
    }


def line_up_styles(
    scenario: Scenario, agents: Mapping[str, AgentSource], expert: AgentSource | None = None
) -> Styles:
    is_object = not isinstance(expert, str | os.PathLike | None)
    if is_object and not custom.is_agent(expert):
        raise InputError(f"expert: {expert!r:.100} has no `choose` method; give it one, or a name")
    players: dict[str, AgentSource] = {**AGENTS} | ({} if expert is None else {EXPERT: expert})
    styles = Styles([], {PARTY: {}, FOES: {}})
    foes = [side for side in scenario.sides if side != scenario.party]
    known: list[object] = []
    for key, sides in ((PARTY, [scenario.party]), (FOES, foes)):
        for style, agent in players.items():
            if (key, style) == (FOES, EXPERT) and not _suits_foes(styles.expert(), scenario):
                continue
            chosen = without_sides(agents, sides) | dict.fromkeys(sides, agent)
            flag = "--expert" if style == EXPERT and expert is not None else "--styles"
            lineup = assign_agents(scenario, chosen, flags=dict.fromkeys(sides, flag))
            # Two policies, or two objects, may go by one name.
            identity = (lineup.document, lineup.policies(), is_object and style == EXPERT and key)
            if identity not in known:
                known.append(identity)
                styles.lineups.append(lineup)
            styles.variants[key][style] = known.index(identity)
    return styles


def _suits_foes(expert: Agent, scenario: Scenario) -> bool:
    """A slow expert would halve the party's few battles, and tactics are written for one side."""
    return not expert.is_slow and expert.name not in scenario.file.tactics


def check_styles(run: Session, styles: Styles) -> None:
    """Refuse to resume a run with another expert, before anything in its folder changes."""
    run.check_styles(_plan(run.plan, styles))


def play_styles(run: Session, styles: Styles) -> Json:
    """Play the styles on the dice of a run that is played out, and return the summary's keys."""
    (written,) = run.variants
    scenario, agent = written.plan.lineup.scenario, styles.expert()
    session = run.open_styles(_plan(run.plan, styles))
    expert = session.variants[styles.variants[PARTY][EXPERT]]
    shared = {session.variants[number] for number in styles.variants[FOES].values()}
    is_rationed = agent.is_slow and expert not in shared
    run.bar.set_description("Styles")
    others = [each for each in session.variants if each is not expert or not is_rationed]
    session.play(dict.fromkeys(others, written.battles))
    if is_rationed:
        run.bar.set_description("Expert")
        seconds = search_seconds(run.folder, scenario) * search_effort(agent)
        session.play({expert: expert_battles(seconds, written.battles)})
    names = AGENTS | {EXPERT: agent.name}
    found: Json = {"party": scenario.party}
    for key, numbers in styles.variants.items():
        variants = {style: session.variants[number] for style, number in numbers.items()}
        found[key] = {style: _outcomes(each) for style, each in variants.items()}
        found[SETS[key].figures] = {
            style: {"agent": names[style], **_figures(each, variants[CAREFUL])}
            for style, each in variants.items()
        }
    found["styles_answer"] = answer(found)
    session.summary = found | {key: run.summary[key] for key in ("agents", "unit_agents")}
    session.featured = [styles.variants[PARTY][CAREFUL]]
    session.write_highlights()
    session.finish()
    return found


def _plan(run: RunPlan, styles: Styles) -> RunPlan:
    given = run.options
    log = "events" if given.log == "events" else "summary"
    options = replace(given, kind=STYLES, given_seed=given.seed, log=log, resume=False)
    lineups = enumerate(styles.lineups)
    variants = plan_variants(options, ((each, styles.label(at), {}) for at, each in lineups))
    question: Json = {"party": styles.lineups[0].scenario.party}
    if (expert := styles.expert().name) != AGENTS[EXPERT]:
        question[EXPERT] = expert
    question |= styles.variants
    return RunPlan(options, CommandLine(RUN, None), variants, question=question)


def expert_battles(seconds: float, battles: int) -> int:
    """How many of a run's battles a slow expert plays. A longer run never gives it fewer."""
    usual = min(_MOST_EXPERT_BATTLES, _EXPERT_SECONDS / max(seconds, 0.001))
    count = int(usual * battles / STYLED_BATTLES)
    if count < _FEWEST_EXPERT_BATTLES:
        count = _FEWEST_EXPERT_BATTLES if seconds <= _LONGEST_EXPERT_BATTLE else 0
    return min(count, battles)


def search_seconds(folder: RunFolder, scenario: Scenario) -> float:
    """An estimate for one battle, in which each of the party's actions is tried for a round."""
    samples = read_samples(folder, 0, scenario.encounters, _FEWEST_EXPERT_BATTLES)
    work = 0.0
    for sample in samples:
        sides = [sample.encounter.sides[slot.side] for slot in sample.encounter.slots]
        is_party = np.array([*(side == scenario.party for side in sides), False])
        actions = (sample.of_kind("action", "ability", "attack") & is_party[sample["actor"]]).sum()
        work += actions * len(sample.row) / max(1, sample.of_kind("round").sum())
    cost = _SEARCH_COSTS.get(scenario.system.name, _DEAREST_SEARCH)
    return float(work / len(samples[0].battles) * cost / 1000)


def _outcomes(variant: Variant) -> Json:
    if not variant.battles:
        return {side: wilson(0, 0) for side in (*variant.plan.lineup.scenario.sides, "draw")}
    return {**variant.totals.wins(), "draw": variant.estimate(Figure("draw"))}


def _figures(variant: Variant, careful: Variant) -> Json:
    party, is_played = variant.plan.lineup.scenario.party, variant.battles > 0
    rates = (Figure("falls", party), Figure("dies", party), Figure("timeout"))
    return {
        "variant": variant.number,
        "battles": variant.battles,
        **{each.name: variant.estimate(each) if is_played else wilson(0, 0) for each in rates},
        "rounds": variant.estimate(Figure("rounds")) if is_played else mean_of(0, 0, 0),
        "change": variant.change_from(careful, Figure("wins", party)) if is_played else None,
    }
