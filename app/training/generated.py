"""The generated encounters that a policy trains on, and those that are held out to test it."""

from __future__ import annotations

import hashlib
import json
import pickle
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from affray.generation.encounter import draw_encounter
from affray.generation.survey import Survey
from affray.runner import pickling
from affray.scenarios.loading import Scenario, build, read

HELD_OUT = 40  # the first of a series

_unpack = lru_cache(8)(pickle.loads)


class Series(NamedTuple):
    """What any process needs in order to draw a source's encounters."""

    title: str
    packed: bytes  # the survey and the overrides
    digest: str  # of the definitions, by which a resumed training knows that they are the same

    @classmethod
    def of(cls, surveyed: Survey, overrides: Mapping[str, object] | None) -> Series:
        shelf = surveyed.shelf
        text = json.dumps([shelf.names, shelf.library.sections, overrides], default=str)
        digest = hashlib.sha256(text.encode()).hexdigest()
        return cls(shelf.title, pickling.dumps((surveyed, overrides)), digest)


class Draw(NamedTuple):
    """One encounter of a series."""

    series: Series
    seed: int
    number: int

    def scenario(self) -> Scenario:
        surveyed, overrides = _unpack(self.series.packed)
        document = draw_encounter(surveyed, self.seed, self.number, has_trials=False)
        name = f"{self.series.title}-{self.number:04}"
        return build(read(document)._replace(source=name, title=name), overrides)
