"""`affray.encounters`: generated scenarios without end, drawn as they are needed."""

from __future__ import annotations

from copy import copy
from typing import Any

from affray.generation.encounter import draw_encounter
from affray.generation.survey import Survey, survey
from affray.runner.lineup import warn
from affray.runner.options import check_seed_and_jobs
from affray.scenarios.loading import ScenarioSource


class Encounters:
    """An endless iterator of scenarios, each a dictionary that `affray.run` takes."""

    def __init__(self, surveyed: Survey, seed: int | None, is_mirror: bool) -> None:
        self._survey = surveyed
        self._is_seeded = seed is not None
        self._seed = check_seed_and_jobs(seed, 1)[0]
        self._is_mirror = is_mirror
        self._drawn = 0

    def __iter__(self) -> Encounters:
        return self

    def __next__(self) -> dict[str, Any]:
        scenario = self._ahead(self._seed, 0)[1]
        self._drawn += 1
        return scenario

    def _ahead(self, seed: int, places: int) -> tuple[str, dict[str, Any]]:
        """The name and scenario so many places after the next. Its own seed overrules `seed`."""
        seed, number = self._seed if self._is_seeded else seed, self._drawn + places + 1
        scenario = draw_encounter(self._survey, seed, number, self._is_mirror, has_trials=False)
        return f"{self._survey.shelf.title}-{number:04}", scenario

    def __deepcopy__(self, memo: object) -> Encounters:
        return copy(self)  # the survey is large, and never changes

    def __repr__(self) -> str:
        return f"<Encounters: {self._survey.shelf.title}, {self._drawn:,} drawn>"


def encounters(
    source: ScenarioSource, *, seed: int | None = None, mirror: bool = False
) -> Encounters:
    """Endless encounters, as `generate` draws them but with no trials to make the sides even.

    An environment takes this as its `scenario`. Without a `seed`, it follows the seed of `reset`.
    """
    surveyed = survey(source)
    warn(surveyed.warning_lines())
    return Encounters(surveyed, seed, bool(mirror))
