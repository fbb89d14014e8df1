"""The fight between the party and the monster, as the user's file has it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from affray.agents.loading.policy_names import anchor_policies
from affray.runner.lineup import AgentSource, Document
from affray.scenarios.loading import Scenario
from affray.scenarios.overrides import parts_of


@dataclass(frozen=True)
class OwnFight:
    source: str  # as a command names it
    document: Document  # written out
    party: str
    members: list[str]  # the party's entries
    side: str  # the monster's
    entry: str  # the first of the monster's, whose count may be raised
    count: int
    others: int  # units of neither that entry nor the party
    roles: list[str]  # the monster's entries, as `--agent` names them
    changes: Mapping[str, object]  # what `--set` needs to make this of the file
    agents: dict[str, str]  # and `--agent`
    taken: list[str]  # the names of the file's tactics


def find_own_fight(
    scenario: Scenario,
    path: Path | None,
    party: str,
    monster: str,
    overrides: Mapping[str, object],
    agent: AgentSource,
) -> OwnFight | None:
    """The file's first fight, if both are in it."""
    document = scenario.resolved()
    units = {
        (side, entry): unit
        for side, written in document["sides"].items()
        for entry, unit in written["units"].items()
        if unit["count"]
    }
    members = [entry for side, entry in units if side == party]
    its = [
        key
        for key, it in units.items()
        if key[0] != party and it.get("creature", key[1]) == monster
    ]
    if not (members and its):
        return None
    changes = {key: it for key, it in overrides.items() if parts_of(key)[0] != "then"}
    changes |= {"then": []} if document["then"] else {}
    taken = list(document["tactics"])
    document |= {"then": [], "expectations": []}
    _keep_others_agents(document, party, agent, path)
    roles = [".".join(key) for key in its]
    agents = dict.fromkeys(roles, os.fspath(agent)) if isinstance(agent, str | os.PathLike) else {}
    for key in its if isinstance(agent, str) and agent in document["tactics"] else ():
        units[key]["agent"] = agent
    count = units[its[0]]["count"]
    others = sum(unit["count"] for (side, _), unit in units.items() if side != party) - count
    source = scenario.source if path else "SCENARIO"
    return OwnFight(
        source, document, party, members, *its[0], count, others, roles, changes, agents, taken
    )


def _keep_others_agents(
    document: Document, party: str, agent: AgentSource, path: Path | None
) -> None:
    """Drop the party's agents, and the tactics of later fights, which may name their units."""
    tactics, followed = document["tactics"], [agent]
    holders = []
    for name, side in document["sides"].items():
        for holder in (side, *side["units"].values()):
            if name == party:
                holder.pop("agent", None)
            followed.append(holder.get("agent"))
            holders.append(holder)
    for each in followed:  # which grows; loading has refused any circle
        if isinstance(each, str) and each in tactics:
            followed.append(tactics[each].get("fallback"))
    document["tactics"] = {name: each for name, each in tactics.items() if name in followed}
    for holder in (*holders, *tactics.values()):
        anchor_policies(holder, path)
