"""What is kept of the battles of one cast: in `run.json`, and as its summary."""

from __future__ import annotations

import json
import shlex
import warnings
from collections import Counter
from collections.abc import Container, Iterable
from typing import Any

from affray.results.expectations import judge
from affray.results.folder import HIGHLIGHTS, RunFolder, decode, policy_name
from affray.results.highlights import Highlights
from affray.results.ownership import forget_conclusions
from affray.results.statistics import Totals
from affray.runner.command_line import CommandLine
from affray.runner.lineup import Lineup
from affray.runner.shards import PlayedShard, Shard
from affray.runner.store import ShardStore
from affray.scenarios.house_rules import versions_of_house_rules
from affray.sim.play.batch import engine
from affray.sim.spec import plugins
from affray.sim.spec.errors import AgentError, ScenarioWarning
from affray.version import __version__


class Record:
    def __init__(self, lineup: Lineup, seed: int, logged: int) -> None:
        self.lineup = lineup
        self.seed = seed
        self.logged = logged  # battles numbered below this keep their events
        self.totals = Totals(lineup.scenario.encounters)
        self.highlights = Highlights()
        self.shards = 0
        self.fired: Counter[tuple[str, int]] = Counter()

    def add(self, played: PlayedShard) -> None:
        self.totals.add(played.tallies, played.figures)
        self.highlights.add(played.first, played.figures)
        self.fired.update(played.fired)
        self.shards += 1

    def manifest(self, battles: int) -> dict[str, Any]:
        """All that it takes to play one of them again."""
        scenario = self.lineup.scenario
        return {
            "rules": {"name": scenario.system.name, "version": scenario.system.version},
            "house_rules": versions_of_house_rules(scenario.file.creatures.values()),
            "agents": self.lineup.records(),
            "policies": {name: each.digest for name, each in self.lineup.policies().items()},
            "seed": self.seed,
            "battles": battles,
            "logged_battles": min(self.logged, battles),
            "highlights": self.highlights.choose(),
            "source": scenario.name,
            "scenario": self.lineup.document,
        }

    def keep_policies(self, folder: RunFolder) -> None:
        for policy in self.lineup.policies().values():
            folder.write({policy_name(policy.digest): policy.content})

    def keep_highlights(self, store: ShardStore, variant: int = 0) -> None:
        """Play them again for their events, which an agent with a memory may not repeat."""
        folder = store.folder
        numbers = {each for each in self.highlights.choose().values() if each is not None}
        scenario, objects = json.dumps(self.lineup.document), self.lineup.objects
        for played in store.dispatcher.play(
            Shard(scenario, objects, self.seed, number, 1, number + 1, variant=variant)
            for number in sorted(numbers)
            if number >= self.logged
        ):
            rows = {dataset: decode(content) for dataset, content in played.files.items()}
            if folder.has_rows(variant, played.first, rows):
                folder.write_shard(variant, played.first, {HIGHLIGHTS: played.files["events"]})

    def idle_lines(self, fired_elsewhere: Container[tuple[str, int]] = ()) -> list[str]:
        return [
            f"{self.lineup.scenario.source}: tactics.{name}.lines.{number}: this line never fired"
            for (name, number), times in sorted(self.fired.items())
            if times == 0 and (name, number) not in fired_elsewhere
        ]

    def summary(self) -> dict[str, Any]:
        lineup, scenario = self.lineup, self.lineup.scenario
        fired: dict[str, list[int]] = {}
        for (name, _), times in sorted(self.fired.items()):
            fired.setdefault(name, []).append(times)
        return {
            "scenario": scenario.name,
            "system": scenario.system.name,
            "seed": self.seed,
            "engine": engine(),
            "agents": lineup.side_agents(),
            "unit_agents": lineup.unit_agents(),
            **self.totals.summarise(),
            "expectations": [judge(each, self.totals) for each in scenario.file.expectations],
            "lines_fired": fired,
            "warnings": lineup.warnings() + self.idle_lines(),
        }

    def with_advice(self, error: AgentError, folder: RunFolder, variant: int = 0) -> AgentError:
        if any(record.get("passed") for record in self.lineup.records().values()):
            which = f", variant={variant}" * (variant > 0)
            advice = (
                f"affray.replay({str(folder)!r}, {error.battle}{which}, agents=...), "
                "with the same agents"
            )
        else:
            flags = ["--variant", str(variant)] * (variant > 0) + ["--battle", str(error.battle)]
            named = [name.partition(":")[0] for name in self.lineup.playing() if ":" in name]
            for module in dict.fromkeys([*plugins.given_modules(), *named]):
                flags += ["--plugin", module]
            advice = shlex.join(["affray", "replay", str(folder), *flags])
        return AgentError(f"{error}\nTo replay it: {advice}", error.battle)


def stamp(kind: str, is_complete: bool) -> dict[str, Any]:
    return {"kind": kind, "complete": is_complete, "affray": __version__, "engine": engine()}


def begin(store: ShardStore, unfinished: dict[str, Any], call: CommandLine) -> None:
    """Mark the folder before anything else in it changes."""
    store.folder.write_manifest(unfinished)
    forget_conclusions(store.folder)
    store.remove_partial()
    call.keep_scenarios(store.folder)


def warn(texts: Iterable[str]) -> None:
    for text in dict.fromkeys(texts):
        warnings.warn(text, ScenarioWarning, stacklevel=3)
