"""What a run or a study is going to play, fixed before its folder is touched."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from math import ceil

from affray.results.folder import DECISIONS, RunFolder
from affray.runner.command_line import CommandLine
from affray.runner.lineup import Lineup
from affray.runner.manifest import Manifest, VariantManifest
from affray.runner.options import RUN, RunOptions, StoppingRule
from affray.runner.shards import Shard, shard_size
from affray.scenarios.house_rules import versions_of_house_rules
from affray.scenarios.pictures import as_webp


@dataclass(frozen=True)
class VariantPlan:
    """One lineup on one seed. A plain run's only variant has no label and no changes."""

    number: int
    lineup: Lineup
    label: str | None
    changes: Mapping[str, object] | None
    seed: int
    logged: int  # battles numbered below this keep their events
    keeps_decisions: bool = False

    @cached_property
    def shard_size(self) -> int:
        return shard_size(self.lineup, self.keeps_decisions)

    @cached_property
    def pictures(self) -> list[tuple[str, bytes] | None]:
        """For each fight, the digest and the content of the picture under its board."""
        scenario, found = self.lineup.scenario, list[tuple[str, bytes] | None]()
        for number, fight in enumerate(scenario.encounters):
            board, path = fight.rules.board, scenario.pictures.get(number)
            content = path and as_webp(path, board.columns, len(board.cells) // board.columns)
            found.append((sha256(content).hexdigest(), content) if content else None)
        return found

    def shard(self, first: int, count: int) -> Shard:
        packed = self.lineup.packed
        return Shard(
            packed, self.seed, first, count, self.logged, self.number, self.keeps_decisions
        )

    def manifest(
        self,
        battles: int = 0,
        highlights: Mapping[str, int | None] | None = None,
        failed_battle: int | None = None,
    ) -> VariantManifest:
        scenario = self.lineup.scenario
        digests = [None if each is None else each[0] for each in self.pictures]
        return VariantManifest(
            label=self.label,
            set=self.changes,
            rules={"name": scenario.system.name, "version": scenario.system.version},
            house_rules=versions_of_house_rules(scenario.file.creatures.values()),
            agents=self.lineup.agent_records,
            policies={name: each.digest for name, each in self.lineup.policies().items()},
            pictures=digests if any(digests) else None,
            seed=self.seed,
            battles=battles,
            logged_battles=min(self.logged, battles),
            highlights=highlights or {},
            source=scenario.name,
            scenario=self.lineup.document,
            failed_battle=failed_battle,
        )


def plan_variants(
    options: RunOptions, variants: Iterable[tuple[Lineup, str | None, Mapping[str, object] | None]]
) -> tuple[VariantPlan, ...]:
    """Number some lineups, each given with its label and changes, and put them on the same dice."""
    return tuple(
        VariantPlan(number, *each, options.seed, options.logged, options.log == DECISIONS)
        for number, each in enumerate(variants)
    )


@dataclass(frozen=True)
class RunPlan:
    """A run or a study as it was asked. A study that searches adds its variants as it goes."""

    options: RunOptions
    command: CommandLine
    variants: tuple[VariantPlan, ...] = ()
    rule: StoppingRule | None = None
    question: Mapping[str, object] | None = None  # a study's own arguments
    features: Mapping[str, object] | None = None  # the columns of a decision log
    has_styles: bool = False  # a run goes on to play them

    @property
    def is_study(self) -> bool:
        return self.options.kind != RUN

    @property
    def jobs(self) -> int:
        """A plain run starts no more processes than it has shards."""
        options = self.options
        has_more = self.is_study or self.has_styles
        if has_more or self.rule is None or options.executor or options.scheduler:
            return options.jobs
        return min(options.jobs, ceil(self.rule.most / self.variants[0].shard_size))

    def manifest(self, folder: RunFolder) -> Manifest:
        """The manifest before any battle is played."""
        return Manifest(
            kind=self.options.kind,
            command=self.command.line(folder),
            seed=self.options.seed,
            log=self.options.log,
            question=self.question,
            extent=self.rule,
            features=self.features,
            variants=[each.manifest() for each in self.variants],
        )
