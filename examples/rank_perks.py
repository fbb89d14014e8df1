"""Ranks Heroes3D6's combat perks by the win rate that each experience point buys.

usage: python rank_perks.py [--battles N] [--seed S] [PERK...]

Two fighters who have the perk, and an ally, face three of the same build without it. An upgrade is
measured on top of the perks that it needs. Perks that suit one build share a sweep, and so its
dice. A star marks a fight in which some are under orders, so that the perk has something to act on.

An action that the tactician never takes is measured again, under orders to take it. The script
exits with 1 if that clearly wins, if any other perk changes no battle, or if one clearly loses.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

from perk_builds import DECLINED, is_scripted, scenario_for, written

import affray
from affray.results.intervals import z_among
from affray.rules.heroes3d6.perks import PERKS

PATH = "creatures.with.perks"


def needs(name):
    parents = [parent for parent in PERKS[name].requires if parent in PERKS]
    return [each for parent in parents for each in (*needs(parent), parent)]


def measure(names, battles, seed, pool):
    """Each perk's paired differences, by figure, from the build without it."""
    groups = defaultdict(list)
    for name in names:
        groups[json.dumps(scenario_for(name, needs(name)))].append(name)
    found = {}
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


def under_orders(name, battles, seed, pool):
    """The change in wins, if those who have the perk use it whenever they can."""
    plain, ordered = (json.loads(json.dumps(scenario_for(name, needs(name)))) for _ in range(2))
    ordered["creatures"]["with"]["perks"].append(written(name))
    ordered["tactics"]["use it"] = {"lines": [{"do": DECLINED[name]}]}
    ordered["sides"]["with"]["units"]["with"]["agent"] = "use it"
    with tempfile.TemporaryDirectory() as folder:
        comparison = affray.compare(plain, ordered, battles, seed=seed, out=folder, executor=pool)
    return comparison.summary["differences"]["with"]


def in_points(change, cost=1):
    gain, low, high = (100 * change[key] / cost for key in ("mean", "low", "high"))
    return f"{gain:+6.1f} ({low:+5.1f} to {high:+5.1f})"


def clear_side(change, claims):
    """1 for a gain and -1 for a loss. Among many perks, the usual 95% would invent some."""
    mean, stretch = change["mean"], z_among(claims) / z_among(1)
    low, high = (mean + (change[end] - mean) * stretch for end in ("low", "high"))
    return (low > 0) - (high < 0)


def rank(names, battles, seed, pool):
    """Print the ranking, and return what is amiss."""
    found = measure(names, battles, seed, pool)
    print(f"{'Perk':29} XP   Points an XP (95%)     Battles changed")
    faults, idle = [], []
    for name in sorted(found, key=lambda name: -found[name]["with"]["mean"] / PERKS[name].cost):
        wins, cost = found[name]["with"], PERKS[name].cost
        changed = max(each["changed"] for each in found[name].values()) / wins["pairs"]
        label = name + "*" * is_scripted(name, needs(name))
        print(f"{label:29} {cost:2} {in_points(wins, cost)} {changed:16.1%}")
        faults += [f"{name} clearly loses"] * (clear_side(wins, len(found)) < 0)
        idle += [name] * (changed == 0)
    for name in idle:
        if name not in DECLINED:
            faults.append(f"{name} changes no battle")
            continue
        wins = under_orders(name, battles, seed, pool)
        print(f"The tactician never uses {name}. Ordering it to gains {in_points(wins)} points.")
        faults += [f"{name} changes no battle"] * (wins["changed"] == 0)
        faults += [f"{name} pays, but is not used"] * (clear_side(wins, len(idle)) > 0)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perks", nargs="*", default=[n for n in PERKS if not PERKS[n].is_idle])
    parser.add_argument("--battles", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.perks if name not in PERKS]:
        parser.error(f"no such perk: {', '.join(unknown)}")
    with ProcessPoolExecutor() as pool:
        faults = rank(arguments.perks, arguments.battles, arguments.seed, pool)
    print(f"\nAmiss: {'; '.join(faults) or 'nothing'}.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
