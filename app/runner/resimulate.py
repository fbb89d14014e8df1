"""Playing a stored battle again, and saying why if it no longer goes the same way."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import pyarrow as pa

from affray.agents.loading.policy_file import PolicyFile
from affray.results.explanation import decisions_table
from affray.results.folder import RunFolder, decode, encode, policy_name
from affray.results.modifiers import modifiers_of
from affray.results.retelling import Retelling, shapes_of
from affray.results.tables import tables
from affray.results.wording import listed
from affray.runner.lineup import AgentSource, Lineup, assign_agents
from affray.scenarios.loading import load
from affray.sim.play.batch import play_days
from affray.sim.spec.errors import AgentError, InputError
from affray.version import __version__

# Units in a fight that is explained unasked. In a crowd, forecasting every option is slow.
_MOST_EXPLAINED = 100


class Resimulation(NamedTuple):
    """A stored battle played again. It has either a `retelling` or an `error`."""

    is_same: bool | None
    error: str = ""
    retelling: Retelling | None = None
    ending: str = ""  # for the battle in which an agent failed

    def told_with(self, stored: pa.Table | None) -> Retelling | None:
        """The battle to tell. Stored events come first: they are what happened."""
        again = self.retelling
        if stored is None or (again and again.events.to_pylist() == stored.to_pylist()):
            return again
        return Retelling(stored)


def retell(
    folder: RunFolder, manifest: Mapping[str, Any], variant: int, battle: int, most_events: int
) -> Retelling | None:
    """A battle for a report, unless it is too long, or was not kept and cannot be played again."""
    stored = folder.read_events(variant, battle)
    if stored is not None and len(stored) > most_events:
        return None
    rerun = Resimulation(None)
    # The run has given its warnings already.
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        rerun = resimulate(folder, manifest, variant, battle, None, False)
    told = rerun.told_with(stored)
    return told if told and len(told.events) <= most_events else None


def resimulate(
    folder: RunFolder,
    manifest: Mapping[str, Any],
    variant: int,
    battle: int,
    agents: Mapping[str, AgentSource] | None,
    explain: bool,
) -> Resimulation:
    has_failed = manifest.get("failed_battle") == battle
    if not has_failed and folder.read_battle("battles", variant, battle) is None:
        if manifest.get("complete"):
            raise InputError(f"{folder}: battle {battle} is missing from battles/; repeat the run")
        # Shards finish in any order, so an earlier battle may be missing too.
        raise InputError(
            f"{folder}: this run is unfinished, and lacks battle {battle}; see --resume"
        )
    try:
        lineup = _stored_lineup(folder, manifest, agents)
    except InputError as error:
        return Resimulation(None, f"battle {battle} cannot be played again: {error}")
    day = lineup.day(manifest["seed"])
    explain = explain or all(len(each.encounter.slots) <= _MOST_EXPLAINED for each in day)
    for batch in day:
        batch.traces = [] if explain else None
        batch.log.items = {}
    changed = f"battle {battle} no longer plays as it was stored"
    ending = "This time no agent failed." * has_failed
    try:
        play_days(day, battle, 1, battle + 1)
    except AgentError as error:
        if not has_failed:
            return Resimulation(False, f"{changed}: {error}")
        for batch in day:
            batch.log.close_battle(battle)
        ending = f"It breaks off here: {error}"
    played = {name: decode(encode(table)) for name, table in tables(day, variant).items()}
    if not (has_failed or folder.has_rows(variant, battle, played)):
        cause = _what_changed(manifest, lineup)
        return Resimulation(False, f"{changed}, since {cause}")
    decisions = decisions_table(day) if explain else None
    retelling = Retelling(played["events"], modifiers_of(day), shapes_of(day), decisions)
    return Resimulation(None if has_failed else True, "", retelling, ending)


def unchanged_lineup(folder: RunFolder, manifest: Mapping[str, Any], variant: int) -> Lineup:
    """A run's lineup, or an `InputError` that says why it would not play as the run did."""
    if passed := [name for name, record in manifest["agents"].items() if record.get("passed")]:
        raise InputError(f"{listed(passed)} played as an object, which a run does not keep")
    lineup = _stored_lineup(folder, manifest, None)
    # One battle may go the same way under other rules, so the versions must agree too.
    if not (
        lineup.scenario.system.version == manifest["rules"]["version"]
        and lineup.agent_records == manifest["agents"]
        and resimulate(folder, manifest, variant, 0, None, False).is_same
    ):
        cause = _what_changed(manifest, lineup)
        raise InputError(f"the run no longer plays as it was stored, since {cause}; repeat it")
    return lineup


def _stored_lineup(
    folder: RunFolder, manifest: Mapping[str, Any], agents: Mapping[str, AgentSource] | None
) -> Lineup:
    passed = [name for name, record in manifest["agents"].items() if record.get("passed")]
    if passed and not agents:
        raise InputError(
            f"{', '.join(passed)} played as an object, which a run does not keep; "
            "call affray.replay with the same `agents`"
        )
    policies = {}
    for name, digest in manifest["policies"].items():
        try:
            policies[name] = PolicyFile(folder.storage.read(policy_name(digest)))
            policies[name].parameters()
        except (OSError, ValueError) as error:
            raise InputError(
                f"{folder}/{policy_name(digest)}: the copy of {name}: {error}"
            ) from None
    return assign_agents(load(manifest["scenario"]), agents or {}, policies)


def _what_changed(manifest: Mapping[str, Any], lineup: Lineup) -> str:
    system, before = lineup.scenario.system, manifest["rules"]["version"]
    causes = []
    if system.version != before:
        causes.append(f"the rules of {system.title} went from version {before} to {system.version}")
    for name, now in lineup.agent_records.items():
        then = manifest["agents"].get(name)
        if then is None:
            causes.append(f"{name} did not play in it")
        elif then["version"] != now["version"]:
            causes.append(f"agent {name} went from version {then['version']} to {now['version']}")
        elif then != now:
            causes.append(f"agent {name} has other settings")
    if manifest["affray"] != __version__:
        causes.append(f"it was stored by Affray {manifest['affray']}, and this is {__version__}")
    return listed(causes) or "an agent's code or run.json has changed"
