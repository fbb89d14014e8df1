"""Owning an option never hurts: each is taken from its owner in turn, in generated encounters.

usage: options.py [--count N] [--battles N] [--folder DIR] [--systems SYSTEM...] [--seed S]
Run it with the Python of a compiled install. It exits with 1 if a target is missed.

An option is an ability, spell or perk that is used by choice, or a weapon after the first. The same
battles are played with and without it, and pooled by its name. Among so many, some look harmful by
luck, so those that do are played again, longer and on other dice, and only that trial counts.
"""

import argparse
import copy
import math
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from encounters import add_arguments, batch_of, generate, watch
from verdicts import Verdicts, remark, show

from affray import InputError
from affray.rules.heroes3d6.perks import PERKS
from affray.scenarios.loading import load
from affray.sim.abilities.ability import CHOSEN
from affray.sim.core.encounter import Encounter
from affray.sim.core.units import NOBODY

Document = dict[str, Any]
SUSPECT = 0.05  # the first trial's p-value below which there is a second
FALSE_ALARMS = 0.01  # in one system, for all its second trials together
LEAST_HARM = 0.02  # of battles: any less is not clear, however sure
LONGER = 8  # times the battles, in a second trial
WATCHED = 2  # battles, to see which passive perks offer a choice


@dataclass
class Tally:
    """Pairs of battles, by whether the owner's side won only with the option or only without."""

    owners: int = 0
    battles: int = 0
    only_with: int = 0
    only_without: int = 0

    def add(self, other: "Tally") -> None:
        self.owners += other.owners
        self.battles += other.battles
        self.only_with += other.only_with
        self.only_without += other.only_without

    @property
    def harm(self) -> float:
        return (self.only_without - self.only_with) / max(1, self.battles)

    @property
    def p_value(self) -> float:
        """Of so much harm from an option that does nothing, by McNemar's test."""
        differing = max(1, self.only_with + self.only_without)
        return math.erfc((self.only_without - self.only_with - 1) / math.sqrt(2 * differing)) / 2

    def __str__(self) -> str:
        error = math.sqrt(self.only_with + self.only_without) / max(1, self.battles)
        return (
            f"{100 * self.harm:+.1f} points (± {196 * error:.1f}) without it, "
            f"in {self.battles:,} battles of {self.owners} owners"
        )


def perk_name(written: str) -> str:
    return written.partition(":")[0]


def is_chosen(name: str, offered: set[str]) -> bool:
    perk = PERKS[name]
    if perk.slot == "active" or perk.actions is not None or name in offered:
        return True
    return perk.slot == "upgrade" and is_chosen(perk.requires[0], offered)


def rests_on(name: str, other: str) -> bool:
    needed = [each for each in PERKS[name].requires if each in PERKS]
    return name == other or any(rests_on(each, other) for each in needed)


def removals(creature: Document, offered: set[str]) -> Iterator[tuple[str, Document]]:
    """Each option's name, with the keys that the creature has without it."""
    abilities = [each for each in creature["abilities"] if each["trigger"] in CHOSEN]
    for kind, key, options in (
        ("ability", "abilities", abilities),
        ("spell", "spells", creature.get("spells", [])),
        ("weapon", "weapons", creature.get("weapons", [])[1:]),
    ):
        for option in options:
            yield f"{kind} {option['name']!r}", {key: [e for e in creature[key] if e is not option]}
    perks = creature.get("perks", [])
    for name in dict.fromkeys(map(perk_name, perks)):
        if is_chosen(name, offered):
            yield (
                f"perk {name!r}",
                {"perks": [e for e in perks if not rests_on(perk_name(e), name)]},
            )


def without(document: Document, side: str, creature: str, keys: Document) -> Document:
    """The scenario with one side's units of a creature changed. Their dice stay the same."""
    changed = copy.deepcopy(document)
    changed["creatures"][f"lesser_{creature}"] = changed["creatures"][creature] | keys
    for name, unit in changed["sides"][side]["units"].items():
        if unit.get("creature", name) == creature:
            unit["creature"] = f"lesser_{creature}"
    return changed


def winners(encounter: Encounter, battles: int, seed: int) -> list[int]:
    batch = batch_of(encounter, seed)
    return [batch.play(number, False).winner for number in range(battles)]


def try_file(
    battles: int, seed: int, only: set[str] | None, path: Path
) -> list[tuple[str, Tally | None]]:
    """A tally for each option of each owner, or None if the creature cannot do without it."""
    warnings.simplefilter("ignore")
    scenario = load(path)
    document, encounter = scenario.resolved(), scenario.encounter
    has_perks = any(each.get("perks") for each in document["creatures"].values())
    offered = set(watch(encounter, WATCHED, 0)[0]) if has_perks else set()
    owners = [(slot.side, slot.creature) for slot in encounter.slots if slot.summoner == NOBODY]
    found: list[tuple[str, Tally | None]] = []
    before: list[int] = []
    for side, creature in dict.fromkeys(owners):
        for name, keys in removals(document["creatures"][creature], offered):
            if only is not None and name not in only:
                continue
            try:
                lesser = load(without(document, encounter.sides[side], creature, keys))
            except InputError:
                found.append((name, None))
                continue
            before = before or winners(encounter, battles, seed)
            pairs = zip(before, winners(lesser.encounter, battles, seed), strict=True)
            changes = [(after == side) - (first == side) for first, after in pairs]
            found.append((name, Tally(1, battles, changes.count(-1), changes.count(1))))
    return found


def try_all(
    pool: Executor, files: list[Path], battles: int, seed: int, only: set[str] | None = None
) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    needed = set()
    for found in pool.map(partial(try_file, battles, seed, only), files):
        for name, tally in found:
            if tally is None:
                needed.add(name)
            else:
                tallies[name].add(tally)
    if needed and only is None:
        remark(f"not taken from an owner that is invalid without it: {', '.join(sorted(needed))}")
    return dict(sorted(tallies.items(), key=lambda pair: pair[1].p_value))


def judge(
    pool: Executor, system: str, files: list[Path], arguments: argparse.Namespace
) -> Verdicts:
    first = try_all(pool, files, arguments.battles, arguments.seed)
    for name, tally in first.items() if arguments.all else ():
        remark(f"{system}, {name}: {tally}")
    suspects = {name for name, tally in first.items() if tally.p_value < SUSPECT}
    battles = LONGER * arguments.battles
    second = try_all(pool, files, battles, arguments.seed + 1, suspects) if suspects else {}
    harmful = 0
    for name, tally in second.items():
        is_harmful = tally.p_value < FALSE_ALARMS / len(second) and tally.harm >= LEAST_HARM
        remark(f"{system}, {name} {'HURTS' if is_harmful else 'is cleared'}: {tally}")
        harmful += is_harmful
    yield (
        harmful == 0 and len(first) > 0,
        f"{system}: {harmful} of {len(first)} options clearly lower their owners' wins, "
        f"in {len(files)} encounters (none)",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, count=16)
    parser.add_argument("--battles", type=int, default=40, help="for each option of each owner")
    parser.add_argument("--all", action="store_true", help="list every option's first trial")
    arguments = parser.parse_args()
    status = 0
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        for system in arguments.systems:
            folder = Path(arguments.folder or scratch, system)
            files = generate(system, folder, arguments.count, arguments.seed)
            status |= show(judge(pool, system, files, arguments))
    return status


if __name__ == "__main__":
    sys.exit(main())
