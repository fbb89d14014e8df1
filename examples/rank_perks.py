"""Ranks Heroes3D6's combat perks by the win rate that each experience point buys.

usage: python rank_perks.py [--battles N] [--seed S] [PERK...]

Two fighters who have the perk, and an ally, face three of the same build without it. An upgrade is
measured on top of the perks that it needs. Perks that suit one build share a sweep, and so its
dice. It exits with 1 if a perk clearly loses, or changes no battle at all.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

from perk_builds import scenario_for, written

import affray
from affray.results.intervals import z_among
from affray.rules.heroes3d6.perks import PERKS

PATH = "creatures.with.perks"


def needs(name):
    parents = [parent for parent in PERKS[name].requires if parent in PERKS]
    return [each for parent in parents for each in (*needs(parent), parent)]


def measure(names, battles, seed):
    """Each perk's paired differences, by figure, from the build without it."""
    groups = defaultdict(list)
    for name in names:
        groups[json.dumps(scenario_for(name, needs(name)))].append(name)
    found = {}
    with ProcessPoolExecutor() as pool:
        for text, group in groups.items():
            scenario = json.loads(text)
            base = scenario["creatures"]["with"]["perks"]
            builds = [base, *([*base, written(name)] for name in group)]
            with tempfile.TemporaryDirectory() as folder:
                sweep = affray.sweep(
                    scenario, {PATH: builds}, battles, seed=seed, out=folder, executor=pool
                )
            differences = [each["differences"] for each in sweep.summary["variants"][1:]]
            found |= dict(zip(group, differences, strict=True))
            print(f"{len(found)} of {len(names)}", end="\r", file=sys.stderr)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perks", nargs="*", default=[n for n in PERKS if not PERKS[n].is_idle])
    parser.add_argument("--battles", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    found = measure(arguments.perks, arguments.battles, arguments.seed)
    print(f"{'Perk':28} XP  Points an XP   95% interval  Battles changed")
    losers, idle = [], []
    for name in sorted(found, key=lambda name: -found[name]["with"]["mean"] / PERKS[name].cost):
        wins, cost = found[name]["with"], PERKS[name].cost
        gain, low, high = (100 * wins[key] / cost for key in ("mean", "low", "high"))
        changed = max(each["changed"] for each in found[name].values()) / wins["pairs"]
        print(f"{name:28} {cost:2} {gain:+13.1f} {low:+6.1f} to {high:+4.1f} {changed:16.0%}")
        # Among so many perks, some would lose at the usual 95% by chance alone.
        is_loser = gain + (high - gain) * z_among(len(found)) / z_among(1) < 0
        losers += [name] * is_loser
        idle += [name] * (changed == 0)
    print(f"\nClearly lose: {', '.join(losers) or 'none'}. No effect: {', '.join(idle) or 'none'}.")
    return int(bool(losers or idle))


if __name__ == "__main__":
    sys.exit(main())
