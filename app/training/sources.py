"""What a policy is trained on: scenarios, and the encounters drawn from systems and bestiaries."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from affray.generation.survey import survey
from affray.runner.lineup import warn
from affray.scenarios import loading
from affray.scenarios.loading import Scenario, Scenarios, ScenarioSource
from affray.training.generated import Draw, Series


class Source(NamedTuple):
    """A scenario, or a sample of a series."""

    scenario: Scenario
    series: Series | None

    @property
    def name(self) -> str:
        return self.series.title if self.series else self.scenario.name


def load_sources(sources: Scenarios, overrides: Mapping[str, object] | None) -> list[Source]:
    return [_load(each, overrides) for each in loading.listed_sources(sources)]


def _load(source: ScenarioSource, overrides: Mapping[str, object] | None) -> Source:
    written = loading.read_system_or_file(source)
    if "sides" in written.document:
        scenario = loading.build(written, overrides)
        return Source(scenario, None)
    surveyed = survey(source)
    warn(surveyed.warning_lines())
    series = Series.of(surveyed, overrides)
    return Source(Draw(series, 0, 0).scenario(), series)
