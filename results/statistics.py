"""Running totals over battles, and the summary with its intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.results.tables import battle_columns, unit_columns
from affray.sim.batch import Batch
from affray.sim.encounter import Encounter
from affray.sim.endings import END_NAMES
from affray.sim.log import HEALTH_SCALE
from affray.sim.units import ABSENT, DEAD, DOWN, FLED, FLEEING, STATUS_NAMES

Z_95 = 1.959963984540054
_UNIT_TOTALS = ("health", "damage_dealt", "damage_taken", "attacks", "hits")


def wilson(count: int, trials: int) -> dict[str, float]:
    """A count as a rate, with its 95% Wilson interval."""
    rate = count / trials
    weight = Z_95**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    margin = Z_95 * sqrt(rate * (1 - rate) / trials + weight / (4 * trials)) / (1 + weight)
    low = 0.0 if count == 0 else centre - margin
    high = 1.0 if count == trials else centre + margin
    return {"count": count, "rate": rate, "low": low, "high": high}


@dataclass(frozen=True)
class Tally:
    """Whole-number totals, so that the order in which shards are added cannot matter."""

    outcomes: NDArray[np.int64]  # draws, then each side's wins
    ends: NDArray[np.int64]
    rounds: NDArray[np.int64]  # battles of each length
    statuses: NDArray[np.int64]  # by unit and status
    unit_totals: NDArray[np.int64]  # by figure and unit

    @classmethod
    def of(cls, batch: Batch) -> Tally:
        battles, units = battle_columns(batch), unit_columns(batch)
        encounter = batch.encounter
        slots, statuses = len(encounter.slots), len(STATUS_NAMES)
        by_status = np.bincount(
            units["slot"] * statuses + units["status"], minlength=slots * statuses
        )
        return cls(
            np.bincount(battles["winner"] + 1, minlength=len(encounter.sides) + 1),
            np.bincount(battles["end"], minlength=len(END_NAMES)),
            np.bincount(battles["rounds"], minlength=encounter.max_rounds + 1),
            by_status.reshape(slots, statuses),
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
            "rounds": _describe_rounds(self.rounds),
            "units": [self._unit(encounter, index) for index in range(len(encounter.slots))],
        }

    def _unit(self, encounter: Encounter, index: int) -> dict[str, Any]:
        slot, statuses = encounter.slots[index], self.statuses[index]
        totals = zip(_UNIT_TOTALS, self.unit_totals[:, index], strict=True)
        means = {name: int(total) / self.battles for name, total in totals}
        means["health"] /= HEALTH_SCALE
        return {
            "side": encounter.sides[slot.side],
            "unit": slot.name,
            "creature": slot.creature,
            "joins": wilson(self.battles - int(statuses[ABSENT]), self.battles),
            "falls": wilson(int(statuses[DOWN] + statuses[DEAD]), self.battles),
            "dies": wilson(int(statuses[DEAD]), self.battles),
            "flees": wilson(int(statuses[FLEEING] + statuses[FLED]), self.battles),
            **means,
        }


def _describe_rounds(*counts: NDArray[np.int64]) -> dict[str, float | None]:
    lengths: Counter[int] = Counter()
    for each in counts:
        lengths += Counter(dict(enumerate(each.tolist())))
    battles = lengths.total()
    total = sum(length * count for length, count in lengths.items())
    squares = sum(length**2 * count for length, count in lengths.items())
    mean = total / battles
    figures: dict[str, float | None] = {"mean": mean, "sd": None, "low": None, "high": None}
    if battles > 1:
        sd = sqrt((battles * squares - total**2) / (battles * (battles - 1)))
        margin = Z_95 * sd / sqrt(battles)
        figures |= {"sd": sd, "low": mean - margin, "high": mean + margin}
    return figures | {"min": min(lengths), "max": max(lengths)}


def summarise(tallies: Sequence[Tally], encounters: Sequence[Encounter]) -> dict[str, Any]:
    """A day goes to the party if it wins every fight, and else as the fight that stopped it."""
    if len(encounters) == 1:
        return tallies[0].summarise(encounters[0])
    days = tallies[0].battles
    party = encounters[0].sides[encounters[0].party]
    wins = Counter({party: 0})
    fights = []
    for tally, encounter in zip(tallies, encounters, strict=True):
        won = dict(zip(["draw", *encounter.sides], tally.outcomes.tolist(), strict=True))
        wins[party] = won.pop(party)
        wins.update(won)
        fights.append(
            {
                "name": encounter.name,
                "reached": wilson(tally.battles, days),
                "stops_party": wilson(tally.battles - wins[party], days),
                **(tally.summarise(encounter) if tally.battles else {"battles": 0}),
            }
        )
    wins["draw"] = wins.pop("draw")  # last, as in any run
    ends = sum(tally.ends for tally in tallies)
    return {
        "battles": days,
        "party": party,
        "outcomes": {side: wilson(count, days) for side, count in wins.items()},
        "ends": dict(zip(END_NAMES, np.asarray(ends).tolist(), strict=True)),
        "rounds": _describe_rounds(*(tally.rounds for tally in tallies)),
        "encounters": fights,
    }
