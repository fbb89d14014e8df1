"""Playing variants side by side into one folder, as a study asks for them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from rich.console import Group
from tqdm import tqdm

from affray.results.display import in_plain_text, table
from affray.results.folder import VARIANTS, encode
from affray.results.summary import heading
from affray.results.wording import plural, with_interval
from affray.runner.command_line import CommandLine
from affray.runner.lineup import Lineup
from affray.runner.manifest import begin, stamp
from affray.runner.options import StoppingRule, check_log, progress_bar
from affray.runner.resume import SAME_BATTLES, check_unchanged
from affray.runner.session import RunOptions, check_reach
from affray.runner.store import ShardStore
from affray.runner.totals import Variant, variants_table
from affray.sim.play.batch import engine
from affray.sim.spec.errors import AgentError, Interrupted
from affray.studies.plans import StudyPlan, T

SAMPLED_BATTLES = 20


class Session:
    """A resumed study asks for all that it asked before, and is answered from the folder."""

    def __init__(
        self,
        call: CommandLine,
        manifest: dict[str, Any],
        store: ShardStore,
        bar: tqdm[Any],
        logged: int,
    ) -> None:
        self.seed: int = manifest["seed"]
        self.logged = logged
        self.folder = store.folder
        self.variants: list[Variant] = []
        self.summary: dict[str, Any] = {}  # for the study to fill
        self.featured = [0]  # the variants that a report shows in detail
        self.has_begun = False
        self._call = call
        self._manifest = manifest
        self._earlier: list[dict[str, Any]] = manifest[VARIANTS]
        self._noted = 0  # variants, in the manifest on disk
        self._store = store
        self._bar = bar

    def add(
        self,
        lineup: Lineup,
        label: str,
        changes: Mapping[str, object],
        seed: int | None = None,
        logged: int = 0,
    ) -> Variant:
        seed = self.seed if seed is None else seed
        number = len(self.variants)
        variant = Variant(number, label, changes, lineup, seed, max(logged, self.logged))
        if number < len(self._earlier):
            check_unchanged(self.folder, self._earlier[number], variant.manifest(0), SAME_BATTLES)
        self.variants.append(variant)
        return variant

    def execute(self, plan: StudyPlan[T], stage: str = "") -> T:
        self._bar.set_description(stage)
        while True:
            try:
                wanted = next(plan)
            except StopIteration as stop:
                answer: T = stop.value
                return answer
            self._play({each: most for each, most in wanted.items() if most > each.battles})

    def _play(self, wanted: dict[Variant, int]) -> None:
        self._bar.total = self._bar.n + sum(most - each.battles for each, most in wanted.items())
        for variant, most in wanted.items():
            variant.asked = most
        self._note_variants()
        store = self._store
        work = [shard for each, most in wanted.items() for shard in each.unplayed(most, store)]
        with closing(store.gather(work, lambda number: self.variants[number].lineup)) as finished:
            for played in finished:
                with store.keeping(played):
                    self.variants[played.variant].add(played)
                self._bar.update(played.tallies[0].battles)

    def _note_variants(self) -> None:
        """Before any of their rows, so that no row is ever there without its scenario."""
        if not self.has_begun:
            begin(self._store, self.manifest(), self._call)
            self.has_begun = True
        elif len(self.variants) > max(self._noted, len(self._earlier)):
            self.folder.write_manifest(self.manifest())
        for variant in self.variants[self._noted :]:
            variant.keep_policies(self.folder)
        self._noted = len(self.variants)

    def idle_lines(self) -> list[str]:
        """Of tactics, those that fired in no variant."""
        fired = {line for each in self.variants for line, times in each.fired.items() if times}
        return list(
            dict.fromkeys(text for each in self.variants for text in each.idle_lines(fired))
        )

    def manifest(self) -> dict[str, Any]:
        variants = [
            {"label": each.label, "set": each.changes, **each.manifest(each.asked)}
            for each in self.variants
        ]
        variants += self._earlier[len(variants) :]
        return self._manifest | {"featured": self.featured, VARIANTS: variants}

    def totals(self, name: str) -> dict[str, Any]:
        battles = sum(variant.battles for variant in self.variants)
        return {"scenario": name, "seed": self.seed, "engine": engine(), "battles": battles}


@contextmanager
def open_lab(
    options: RunOptions,
    call: CommandLine,
    question: Mapping[str, object],
    log: str = "summary",
    extent: StoppingRule | None = None,
    sampled: int = SAMPLED_BATTLES,
) -> Iterator[Session]:
    """The folder is complete once the block is left without an error."""
    logged = check_log(log, sampled)
    asked = {"log": log, "question": question} | ({"extent": extent._asdict()} if extent else {})
    with options.open(asked) as (store, earlier), progress_bar(0, options.progress) as bar:
        folder = store.folder
        if extent is not None:
            check_reach(store, extent.most)
        manifest = stamp(options.kind, False) | {
            "command": call.line(folder),
            "seed": options.seed,
        }
        session = Session(
            call,
            manifest | asked | {VARIANTS: earlier[VARIANTS] if earlier else []},
            store,
            bar,
            logged,
        )
        try:
            yield session
            for number in session.featured:
                session.variants[number].keep_highlights(store, number)
        except AgentError as error:
            failed = session.manifest()
            failed[VARIANTS][error.variant]["failed_battle"] = error.battle
            folder.write_manifest(failed)
            raise session.variants[error.variant].with_advice(
                error, folder, error.variant
            ) from error
        except KeyboardInterrupt:
            if session.has_begun:
                with suppress(OSError):
                    folder.write_manifest(session.manifest())
            raise _interruption(session, options.name) from None
        folder.write_shard(0, 0, {VARIANTS: encode(variants_table(session.variants))})
        summary = session.totals(options.name) | session.summary
        folder.write_manifest(session.manifest() | {"complete": True, "summary": summary})


def _interruption(session: Session, name: str) -> Interrupted:
    variants = [
        {
            "variant": each.number,
            "label": each.label,
            "battles": each.battles,
            "outcomes": each.totals.wins(),
        }
        for each in session.variants
        if each.battles
    ]
    summary: dict[str, Any] = session.totals(name) | {
        "complete": False,
        "folder": str(session.folder),
        VARIANTS: variants,
    }
    rows = [
        (each.number, each.label, side, with_interval(won), f"{each.battles:,}")
        for each in session.variants
        for side, won in list(each.totals.wins().items())[:1]
    ]
    title = heading(name, summary, plural(summary["battles"], "battle"))
    drawn = table(("#", "Variant", "Side", "Wins", "Battles"), rows, text_columns=3)
    return Interrupted(summary, in_plain_text(Group(title, "", drawn)))
