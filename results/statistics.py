"""Running totals over battles, and the summary with its intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.results.figures import OF_A_BATTLE, OF_A_SIDE, Figure, Figures, moments
from affray.results.intervals import Z_95, Estimate, mean_of, wilson
from affray.results.tables import battle_columns, unit_columns
from affray.sim.core.encounter import Encounter
from affray.sim.core.endings import END_NAMES
from affray.sim.core.log import HEALTH_SCALE
from affray.sim.core.units import ABSENT, DEAD, FLED, FLEEING, NOBODY, STATUS_NAMES
from affray.sim.play.batch import Batch

_UNIT_TOTALS = ("health", "damage_dealt", "damage_taken", "attacks", "hits")
_PERCENTILES = {"p5": 5, "p25": 25, "median": 50, "p75": 75, "p95": 95}


@dataclass(frozen=True)
class Tally:
    """One encounter's totals, in whole numbers so that the order of shards cannot matter."""

    outcomes: NDArray[np.int64]  # draws, then each side's wins
    ends: NDArray[np.int64]
    rounds: NDArray[np.int64]  # battles of each length
    statuses: NDArray[np.int64]  # by unit and status
    falls: NDArray[np.int64]  # by unit
    unit_totals: NDArray[np.int64]  # by figure and unit

    @classmethod
    def of(cls, batch: Batch) -> Tally:
        battles, units = battle_columns(batch), unit_columns(batch)
        encounter = batch.encounter
        slots, statuses = len(encounter.slots), len(STATUS_NAMES)
        by_status = np.bincount(
            units["slot"] * statuses + units["status"], minlength=slots * statuses
        )
        # One who was lost in an earlier fight of the day still counts.
        is_reserve = np.array([slot.previous_index == NOBODY for slot in encounter.slots])
        is_unseen = (units["status"] == ABSENT) & is_reserve[units["slot"]]
        units = units | {"health": np.where(is_unseen, 0, units["health"])}
        return cls(
            np.bincount(battles["winner"] + 1, minlength=len(encounter.sides) + 1),
            np.bincount(battles["end"], minlength=len(END_NAMES)),
            np.bincount(battles["rounds"], minlength=encounter.max_rounds + 1),
            by_status.reshape(slots, statuses),
            (units["fell"] >= 0).reshape(-1, slots).sum(0, dtype=np.int64),
            np.array(
                [units[name].reshape(-1, slots).sum(0, dtype=np.int64) for name in _UNIT_TOTALS]
            ),
        )

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(vars(self)[name] + vars(other)[name] for name in vars(self)))

    @property
    def battles(self) -> int:
        return int(self.outcomes.sum())

    def summarise(self, encounter: Encounter) -> dict[str, Any]:
        draws, *wins = (wilson(int(count), self.battles) for count in self.outcomes)
        return {
            "battles": self.battles,
            "outcomes": {**dict(zip(encounter.sides, wins, strict=True)), "draw": draws},
            "ends": {name: int(count) for name, count in zip(END_NAMES, self.ends, strict=True)},
            "rounds": _describe_rounds(_lengths(self.rounds)),
            "units": [self._unit(encounter, index) for index in range(len(encounter.slots))],
        }

    def _unit(self, encounter: Encounter, index: int) -> dict[str, Any]:
        slot, statuses = encounter.slots[index], self.statuses[index]
        totals = zip(_UNIT_TOTALS, self.unit_totals[:, index], strict=True)
        means = {name: int(total) / self.battles for name, total in totals}
        seen = self.battles - (int(statuses[ABSENT]) if slot.previous_index == NOBODY else 0)
        health = int(self.unit_totals[_UNIT_TOTALS.index("health"), index])
        means["health"] = health / seen / HEALTH_SCALE if seen else 1.0
        return {
            "side": encounter.sides[slot.side],
            "unit": slot.name,
            "creature": slot.creature,
            "joins": wilson(self.battles - int(statuses[ABSENT]), self.battles),
            "falls": wilson(int(self.falls[index]), self.battles),
            "dies": wilson(int(statuses[DEAD]), self.battles),
            "flees": wilson(int(statuses[FLEEING] + statuses[FLED]), self.battles),
            **means,
        }


def _lengths(counts: NDArray[np.int64]) -> Counter[int]:
    return +Counter(dict(enumerate(counts.tolist())))


def _describe_rounds(lengths: Counter[int]) -> dict[str, Any]:
    battles = lengths.total()
    total = sum(length * count for length, count in lengths.items())
    squares = sum(length**2 * count for length, count in lengths.items())
    ordered = sorted(lengths)
    so_far = np.cumsum([lengths[length] for length in ordered]) * 100
    spread = {
        name: ordered[np.searchsorted(so_far, share * battles)]
        for name, share in _PERCENTILES.items()
    }
    return mean_of(battles, total, squares) | {"min": ordered[0], **spread, "max": ordered[-1]}


def seen_units(units: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """A summary's units, without those that joined no battle."""
    return [unit for unit in units if unit["joins"]["count"]]


class Totals:
    """All that a summary needs of any number of battles, in a fixed amount of memory."""

    def __init__(self, encounters: Sequence[Encounter]) -> None:
        self.encounters = encounters
        self.tallies: list[Tally] = []  # by encounter
        self.moments: dict[Figure, tuple[int, ...]] = {}
        self.lengths: Counter[int] = Counter()

    def add(self, tallies: list[Tally], figures: Figures) -> None:
        self.tallies = list(map(add, self.tallies, tallies)) if self.tallies else tallies
        for figure, values in figures.items():
            so_far = self.moments.get(figure, (0, 0, 0))
            self.moments[figure] = tuple(map(add, so_far, moments(values)))
        self.lengths += _lengths(np.bincount(figures[Figure("rounds")]))

    @property
    def battles(self) -> int:
        return self.tallies[0].battles if self.tallies else 0

    def estimate(self, figure: Figure, z: float = Z_95) -> Estimate:
        trials, total, squares = self.moments[figure]
        return figure.estimate(trials, total, squares, z)

    def wins(self) -> dict[str, Estimate]:
        return {each.side: self.estimate(each) for each in self.moments if each.name == "wins"}

    def summarise(self) -> dict[str, Any]:
        is_day = len(self.encounters) > 1
        return {
            "battles": self.battles,
            "outcomes": {**self.wins(), "draw": self.estimate(Figure("draw"))},
            **{name: self.estimate(Figure(name)) for name in OF_A_BATTLE if name != "draw"},
            "rounds": _describe_rounds(self.lengths),
            "sides": {
                side: {name: self.estimate(Figure(name, side)) for name in OF_A_SIDE}
                for side in self.wins()
            },
            **(
                _summarise_day(self.tallies, self.encounters)
                if is_day
                else self.tallies[0].summarise(self.encounters[0])
            ),
        }


def _summarise_day(tallies: Sequence[Tally], encounters: Sequence[Encounter]) -> dict[str, Any]:
    days = tallies[0].battles
    party = encounters[0].sides[encounters[0].party]
    fights = []
    for tally, encounter in zip(tallies, encounters, strict=True):
        won = int(tally.outcomes[1 + encounter.party])
        fights.append(
            {
                "name": encounter.name,
                "reached": wilson(tally.battles, days),
                "stops_party": wilson(tally.battles - won, days),
                **(tally.summarise(encounter) if tally.battles else {"battles": 0}),
            }
        )
    ends = sum(tally.ends for tally in tallies)
    return {
        "party": party,
        "ends": dict(zip(END_NAMES, np.asarray(ends).tolist(), strict=True)),
        "encounters": fights,
    }
