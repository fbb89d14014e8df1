"""`affray.stress`: the stages of the gauntlet, in order."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from affray.results.wording import listed
from affray.runner.command_line import Invocation
from affray.runner.lineup import AgentSource, roles_and_agents
from affray.runner.manifest import warn
from affray.runner.options import check_battles
from affray.runner.session import Premises
from affray.scenarios.loading import ScenarioSource
from affray.scenarios.spaces import with_plain_spaces
from affray.sim.spec.errors import InputError
from affray.studies.questions import plain_changes
from affray.studies.session import Lab, open_lab
from affray.studies.stress import exploits, matching, variance, worth
from affray.studies.stress.findings import Finding
from affray.studies.stress.roster import muster
from affray.studies.stress.suite import MONSTERS, Gauntlet, Trial
from affray.studies.stress.verdict import Stress


def stress(
    scenario: ScenarioSource,
    creature: str,
    battles: int | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    overrides: Mapping[str, object] | None = None,
    agents: Mapping[str, AgentSource] | None = None,
    log: str = "summary",
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Stress:
    """Take a creature through a gauntlet against a scenario's party, or the reference party.

    `scenario` may also be a bestiary file, or a system's name. `battles` is the size of a trial;
    by default it suits the system and the fight. `agents` may say who plays the side "monsters".
    The other arguments are those of `run`.
    """
    agents = roles_and_agents(agents)
    if set(agents) - {MONSTERS}:
        raise InputError(f"--agent: the gauntlet plays the party; write {MONSTERS}=AGENT")
    creature, agent = with_plain_spaces([creature, agents.get(MONSTERS)])
    roster = muster(scenario, creature, plain_changes(overrides), agent)
    gauntlet = Gauntlet(roster, None if battles is None else check_battles(battles))
    gauntlet.cast(Trial(1, len(roster.members)))  # for its mistakes
    warn(roster.warnings)
    where = (out, overwrite, resume, executor, scheduler, progress)
    premises = Premises("stress", roster.title, seed, jobs, *where)
    question = {"creature": creature, "battles": gauntlet.asked_battles}
    call = Invocation(
        "stress",
        scenario,
        creature=creature,
        battles=battles,
        seed=premises.seed,
        overrides=overrides,
        agents=agents,
        log=log,
    )
    with open_lab(premises, call, question, log) as lab:
        lab.summary = _run_the_gauntlet(gauntlet, lab)
    return Stress(lab.folder.location)


def _run_the_gauntlet(gauntlet: Gauntlet, lab: Lab) -> dict[str, Any]:
    gauntlet.lab = lab
    roster = gauntlet.roster
    even, match = lab.pursue(matching.find_even_fight(gauntlet), "1/6 an even fight")
    conditions, of_conditions = lab.pursue(
        matching.vary_conditions(gauntlet, even), "2/6 conditions"
    )
    swing, of_swings = lab.pursue(variance.measure_swings(gauntlet, even), "3/6 luck")
    ploys, of_ploys = lab.pursue(exploits.find_exploits(gauntlet, even), "4/6 exploits")
    parts = worth.find_parts(gauntlet, even)
    worths, of_parts = lab.pursue(worth.weigh_parts(gauntlet, even, parts), "5/6 its parts")
    unused = lab.pursue(worth.find_unused(gauntlet, even, parts), "5/6 its parts")
    rulings, of_rulings = lab.pursue(worth.switch_rulings(gauntlet, even), "6/6 rulings")
    lab.featured = [gauntlet.variant(even).number]
    findings = [
        matching.describe_match(gauntlet, even, match),
        *(*of_ploys, *of_swings, *unused, *of_conditions, *of_parts, *of_rulings),
    ]
    players = gauntlet.cast(even)
    return {
        "creature": roster.monster,
        "agent": players.unit_agents().get(MONSTERS, {}).get(roster.monster)
        or players.side_agents()[MONSTERS],
        "system": roster.system.name,
        "party": [member.name for member in gauntlet.members(len(roster.members))],
        "verdict": _verdict(roster.monster, findings),
        "is_sound": not any(finding.is_alarm for finding in findings),
        "findings": [finding._asdict() for finding in findings],
        "match": match,
        "even_fight": even.terms() | {"variant": gauntlet.variant(even).number},
        "conditions": conditions,
        "worth": worths,
        "swings": swing,
        "exploits": ploys,
        "rulings": rulings,
        "warnings": roster.warnings,
    }


def _verdict(monster: str, findings: list[Finding]) -> str:
    flaws = list(dict.fromkeys(finding.kind for finding in findings if finding.is_alarm))
    if flaws:
        return f"{monster} needs a look: {listed(flaws)}."
    return f"{monster} looks sound: no exploit, useless ability or wild swing was found."
