"""Carrying out a plan in its folder. A plain run is a study with one variant."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from rich.console import Group
from tqdm import tqdm

from affray.results import ownership
from affray.results.display import in_plain_text, table
from affray.results.folder import HIGHLIGHTS, VARIANTS, decode, encode, picture_name, policy_name
from affray.results.shell import shell_line
from affray.results.summary import heading, summary_view
from affray.results.wording import plural, with_interval
from affray.runner.executors.dispatch import Dispatcher, open_dispatcher
from affray.runner.lineup import Lineup
from affray.runner.manifest import Json, VariantManifest
from affray.runner.options import progress_bar
from affray.runner.plan import RunPlan, VariantPlan
from affray.runner.resume import check_resumable, check_same_battles
from affray.runner.scheduling import cut_run, cut_step, gather, in_order
from affray.runner.shards import Shard
from affray.runner.store import ShardStore
from affray.runner.totals import Variant, variants_table
from affray.sim.spec import plugins
from affray.sim.spec.errors import AgentError, Interrupted


@contextmanager
def open_session(plan: RunPlan) -> Iterator[Session]:
    """Take the plan's folder, which is complete once the block is left without an error."""
    options, lineups = plan.options, [each.lineup for each in plan.variants]
    claim = ownership.claim(options.out, options.title, options.overwrite, options.resume)
    folder = None
    try:
        # The workers first, so that forked ones do not hold the folder's lock.
        with (
            open_dispatcher(plan.jobs, options.executor, options.scheduler, lineups) as dispatcher,
            claim as (folder, earlier),
        ):
            store = ShardStore(folder)
            resumed = [] if earlier is None else check_resumable(plan, store, earlier)
            if not plan.is_study:
                store.forget_unaligned(plan.variants[0].shard_size)
            total = plan.rule.most if plan.rule and not plan.is_study else 0
            with progress_bar(total, options.progress) as bar:
                session = Session(plan, store, dispatcher, bar, resumed)
                try:
                    yield session
                    session.write_highlights()
                except AgentError as error:
                    raise (session.styles or session).fail(error) from error
                except KeyboardInterrupt:
                    raise session.interrupt() from None
                session.finish()
    except (OSError, BrokenExecutor, Interrupted) as error:
        if folder is not None:
            flags = shell_line(["--resume", "--out", str(folder)])
            error.add_note(f"What was done is kept. To go on, repeat the command with {flags}")
        raise


class Session:
    """Plays a plan's variants into its folder, reading back the shards that are already there."""

    def __init__(
        self,
        plan: RunPlan,
        store: ShardStore,
        dispatcher: Dispatcher,
        bar: tqdm[Any],
        resumed: list[Json],
    ) -> None:
        self.plan = plan
        self.folder = store.folder
        self.bar = bar
        self.variants = [Variant(each, plan.is_study) for each in plan.variants]
        self.summary: Json = {}  # for the caller to fill
        self.featured = [0]  # the variants that a report shows in detail
        self.styles: Session | None = None  # once a run has gone on to its styles of play
        self._store = store
        self._dispatcher = dispatcher
        self._manifest = plan.manifest(self.folder)
        self._resumed = resumed  # the variants in the folder's earlier manifest
        self._recorded = 0  # variants, in the manifest on disk

    def add(
        self,
        lineup: Lineup,
        label: str,
        changes: Mapping[str, object],
        seed: int | None = None,
        logged: int = 0,
    ) -> Variant:
        """Add a variant that a study's search has led to."""
        options, number = self.plan.options, len(self.variants)
        seed = options.seed if seed is None else seed
        plan = VariantPlan(number, lineup, label, changes, seed, max(logged, options.logged))
        if number < len(self._resumed):
            check_same_battles(self.folder, self._resumed[number], plan)
        self.variants.append(Variant(plan, keeps_figures=True))
        return self.variants[-1]

    def check_styles(self, plan: RunPlan) -> list[Json]:
        """Refuse styles that are not those in the folder, and return the variants of those."""
        if not ownership.has_styles(self.folder):
            return []
        folder = self.folder.styles()
        return check_resumable(plan, ShardStore(folder), folder.read_manifest())

    def open_styles(self, plan: RunPlan) -> Session:
        """Begin the study within a run's folder, with the run's workers, bar and lock."""
        folder = self.folder.styles()
        folder.storage.make()
        resumed = self.check_styles(plan)
        self.styles = Session(plan, ShardStore(folder), self._dispatcher, self.bar, resumed)
        self.styles._manifest = replace(self.styles._manifest, command=self._manifest.command)
        return self.styles

    def play(self, wanted: Mapping[Variant, int]) -> None:
        """Bring each variant up to so many battles. A plain run stops early at its precision."""
        wanted = {each: most for each, most in wanted.items() if most > each.battles}
        self.bar.total = self.bar.n + sum(most - each.battles for each, most in wanted.items())
        for variant, most in wanted.items():
            variant.asked = most
        self._record_variants()
        store, rule, is_study = self._store, self.plan.rule, self.plan.is_study
        early_stop = rule if rule and rule.precision and not is_study else None
        cut = cut_step if is_study else cut_run
        work = chain(*(cut(each.plan, each.battles, each.asked, store) for each in wanted))
        plans = [each.plan for each in self.variants]
        with closing(gather(work, plans, store, self._dispatcher)) as finished:
            # In order, so that where a run stops cannot depend on which worker was quicker.
            for played in in_order(finished) if early_stop else finished:
                variant = self.variants[played.variant]
                with _interrupts_deferred():  # so that what is counted is what is stored
                    store.write(played)
                    variant.add(played)
                if early_stop:
                    wins = variant.totals.wins().values()
                    self.bar.total = early_stop.needed(variant.battles, wins)
                self.bar.update(played.battles)
                if early_stop and self.bar.total == variant.battles:
                    break

    def _record_variants(self) -> None:
        """Write new variants before their rows, so that no row is there without its scenario."""
        if not self._recorded or len(self.variants) > max(self._recorded, len(self._resumed)):
            self._write_manifest()  # which marks the folder before anything else in it changes
        if not self._recorded:
            ownership.forget_conclusions(self.folder)
            self._store.remove_partial()
            self.plan.command.write_scenarios(self.folder)
        for variant in self.variants[self._recorded :]:
            for policy in variant.plan.lineup.policies().values():
                self.folder.write({policy_name(policy.digest): policy.content})
            for digest, content in filter(None, variant.plan.pictures):
                if not self.folder.storage.has(picture_name(digest)):
                    self.folder.write({picture_name(digest): content})
        self._recorded = len(self.variants)

    def _write_manifest(
        self, summary: Json | None = None, complete: bool = False, error: AgentError | None = None
    ) -> None:
        variants: list[VariantManifest | Json] = [
            each.plan.manifest(
                each.battles if complete else each.asked,
                each.highlights.choose() if summary or self.plan.is_study else None,
                error.battle if error and error.variant == each.number else None,
            )
            for each in self.variants
        ]
        variants += self._resumed[len(variants) :]
        manifest = replace(self._manifest, variants=variants, featured=self.featured)
        self.folder.write_manifest(replace(manifest, complete=complete, summary=summary).as_json())

    def write_highlights(self) -> None:
        """Replay the highlights for their events, which an agent with a memory may not repeat."""
        for variant in (self.variants[number] for number in self.featured):
            plan = variant.plan
            numbers = {each for each in variant.highlights.choose().values() if each is not None}
            for played in self._dispatcher.play(
                Shard(plan.lineup.packed, plan.seed, number, 1, number + 1, plan.number)
                for number in sorted(numbers)
                if number >= plan.logged
            ):
                part = played.variant, played.first
                rows = {dataset: decode(content) for dataset, content in played.files.items()}
                if self.folder.has_rows(*part, rows):
                    self.folder.write_shard(*part, {HIGHLIGHTS: played.files["events"]})

    def finish(self) -> None:
        if self.plan.is_study:
            self.folder.write_shard(0, 0, {VARIANTS: encode(variants_table(self.variants))})
            self.summary = self._study_heading() | self.summary
        self._write_manifest(self.summary, complete=True)

    def _study_heading(self) -> Json:
        return {
            "scenario": self.plan.options.name,
            "seed": self._manifest.seed,
            "engine": self._manifest.engine,
            "battles": sum(variant.battles for variant in self.variants),
        }

    def fail(self, error: AgentError) -> AgentError:
        """Record the battle in which an agent failed, and add how to replay it to the error."""
        self._write_manifest(error=error)
        folder, number, lineup = (
            self.folder,
            error.variant,
            self.variants[error.variant].plan.lineup,
        )
        if any(record.get("passed") for record in lineup.agent_records.values()):
            arguments = f"{str(folder)!r}, {error.battle}" + f", variant={number}" * (number > 0)
            advice = f"affray.replay({arguments}, agents=...), with the same agents"
        else:
            flags = ["--variant", str(number)] * (number > 0) + ["--battle", str(error.battle)]
            classes = [name for name in lineup.agent_records if name not in lineup.policies()]
            named = [name.partition(":")[0] for name in classes if ":" in name]
            for module in dict.fromkeys([*plugins.given_modules(), *named]):
                flags += ["--plugin", module]
            advice = shell_line(["affray", "replay", str(folder), *flags])
        return AgentError(f"{error}\nTo replay it: {advice}", error.battle)

    def interrupt(self) -> Interrupted:
        """Record what was played before Ctrl-C, and return the error that shows it."""
        where = {"complete": False, "folder": str(self.folder)}
        if self.plan.is_study:
            if self._recorded:
                with suppress(OSError):
                    self._write_manifest()
            return _interrupted_study(self.variants, self._study_heading() | where)
        (variant,) = self.variants
        if variant.battles == 0:
            return Interrupted({"complete": False, "battles": 0} | where, "")
        # While stored shards are still being read back, the totals lack some of the folder's.
        if len(self.folder.parts("battles")) == variant.shards:
            self._write_manifest(variant.summary())
        summary = variant.summary() | where
        return Interrupted(summary, in_plain_text(summary_view(summary)))


def _interrupted_study(variants: list[Variant], summary: Json) -> Interrupted:
    played: list[Json] = [
        {"variant": each.number, "label": each.plan.label, "battles": each.battles}
        | {"outcomes": each.totals.wins()}
        for each in variants
        if each.battles
    ]
    rows = [
        (each["variant"], each["label"], side, with_interval(won), f"{each['battles']:,}")
        for each in played
        for side, won in list(each["outcomes"].items())[:1]
    ]
    title = heading(summary["scenario"], summary, plural(summary["battles"], "battle"))
    drawn = table(("#", "Variant", "Side", "Wins", "Battles"), rows, text_columns=3)
    return Interrupted(summary | {VARIANTS: played}, in_plain_text(Group(title, "", drawn)))


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and callable(signal.getsignal(signal.SIGINT))):
        yield
        return
    caught: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if caught:
        signal.raise_signal(signal.SIGINT)
