"""What `run.json` holds. Field names are its keys, in order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from affray.runner.options import RUN, StoppingRule
from affray.sim.play.batch import engine
from affray.version import __version__

TRAIN = "train"
Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class VariantManifest:
    """Everything needed to play one of a variant's battles again."""

    label: str | None  # in a study
    set: Mapping[str, object] | None  # in a study
    rules: Mapping[str, object]
    house_rules: Mapping[str, object]
    agents: Mapping[str, Json]
    policies: Mapping[str, str]  # digests, by name
    pictures: Sequence[str | None] | None  # digests, by fight, if any has a picture
    seed: int
    battles: int
    logged_battles: int
    highlights: Mapping[str, int | None]
    source: str
    scenario: Json
    failed_battle: int | None

    def as_json(self) -> Json:
        return _without_none(vars(self))


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The manifest of a run, a study or a training."""

    kind: str
    complete: bool = False
    affray: str = __version__
    engine: str = field(default_factory=engine)
    command: str | None = None
    seed: int
    log: str | None = None
    question: Mapping[str, object] | None = None
    extent: StoppingRule | None = None
    features: Mapping[str, object] | None = None
    # A resumed study passes on, as stored, the variants that it has not yet asked for again.
    variants: Sequence[VariantManifest | Json] = ()
    featured: Sequence[int] = ()
    summary: Json | None = None

    def as_json(self) -> Json:
        keys = _without_none(vars(self) | {"extent": self.extent and self.extent._asdict()})
        variants = [each if isinstance(each, dict) else each.as_json() for each in self.variants]
        if self.kind not in (RUN, TRAIN):
            return keys | {"variants": variants}
        del keys["variants"], keys["featured"]
        if self.kind == TRAIN:
            return keys | {"summary": self.summary}
        # A run's one variant is written at the top level, and brings the seed.
        head = {key: keys[key] for key in keys if key not in ("seed", "summary")}
        return head | variants[0] | _without_none({"summary": self.summary})


def _without_none(keys: Json) -> Json:
    return {key: value for key, value in keys.items() if value is not None}
