"""The part of a report on what each creature's actions and abilities contributed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from affray.results.contributions import Contribution
from affray.results.event_stats import EventStats
from affray.results.pages.parts import Chart
from affray.results.wording import UNKNOWN, percent

NOTE = (
    "Uses are a battle's, by all units of the creature. Hits are the attacks that hit, "
    "or else the saves that failed, or else the checks that passed. Harm and healing are shares "
    "of the side's, in points of damage, with overkill and without friendly fire. "
    "Damage that an ability adds to a hit counts under the weapon."
)
_HEADINGS = ("Action or ability", "Uses", "Hits", "Harm", "Healing")


def contribution_tables(stats: EventStats, sides: Sequence[str]) -> Iterator[Chart]:
    """A table for each creature: side by side, and from the one that does most harm."""
    creatures: defaultdict[tuple[str, str], dict[str, Contribution]] = defaultdict(dict)
    harm, healing = Counter[str](), Counter[str]()
    for (side, creature, name), each in stats.contributions.items():
        if each != Contribution():
            creatures[side, creature][name] = each
        harm[side] += each.harm
        healing[side] += each.healing
    dealt = {key: sum(each.harm for each in rows.values()) for key, rows in creatures.items()}
    for side, creature in sorted(creatures, key=lambda key: (sides.index(key[0]), -dealt[key])):
        own = creatures[side, creature]
        ranked = sorted(own.items(), key=lambda row: (-row[1].harm, -row[1].healing, -row[1].uses))
        rows = [
            (
                name,
                _uses(each.uses / stats.fights),
                percent(each.hits / each.rolls) if each.rolls else UNKNOWN,
                _share(each.harm, harm[side]),
                _share(each.healing, healing[side]),
            )
            for name, each in ranked
        ]
        healed = sum(each.healing for each in own.values())
        totals = _share(dealt[side, creature], harm[side]), _share(healed, healing[side])
        rows.append(("In all", "", "", *totals))
        yield Chart(f"{creature} ({side})", "", None, _HEADINGS, rows)


def _uses(mean: float) -> str:
    return UNKNOWN if mean == 0 else "<0.01" if mean < 0.005 else f"{mean:.2f}"


def _share(part: int, whole: int) -> str:
    return percent(part / whole) if part else UNKNOWN
