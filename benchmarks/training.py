"""How a policy trained on a system plays the tactician, in encounters that it never saw.

usage: training.py [--minutes M] [--jobs J] [--seed S] [--keep DIR] [SYSTEM...]
Run it with the Python of a compiled install. It exits with 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import AFFRAY, measure

import affray
from affray.results.intervals import share_of_decided
from affray.results.wording import with_interval

SYSTEMS = ["rhod", "shroud", "terra", "winterdawn", "heroes3d6", "srd5"]
FLOOR, TARGET, MAY_FALL_SHORT = 0.50, 0.55, 2
ENCOUNTERS, BATTLES = 40, 100  # half in each seat


def win_rate(system: str, folder: Path, minutes: str, jobs: int, seed: int) -> float:
    policy, unseen = str(folder / f"{system}.npz"), folder / system
    flags = ["--out", policy, "--minutes", minutes, "--seed", str(seed), "--jobs", str(jobs)]
    seconds = measure(AFFRAY, "train", system, *flags).seconds
    affray.generate(system, ENCOUNTERS, seed=seed + 1, out=unseen, jobs=jobs)
    paths = sorted(unseen.glob("*.toml"))
    played = affray.tournament(paths, [policy, "tactician"], BATTLES, seed=seed + 2, jobs=jobs)
    won, lost, drawn = (sum(played.matches[key].to_pylist()) for key in ("won", "lost", "drawn"))
    share = share_of_decided(won, lost, drawn)
    print(
        f"{system}, after {seconds:.0f} s: {with_interval(share)} "
        f"of {won + lost + drawn:,} battles, {drawn} drawn",
        flush=True,
    )
    return float(share["rate"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=SYSTEMS)
    parser.add_argument("--minutes", default="10")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", metavar="DIR", help="where to leave the policies and encounters")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(given.keep or scratch)
        rates = [
            win_rate(system, folder, given.minutes, given.jobs, given.seed)
            for system in given.systems
        ]
    is_missed = min(rates) < FLOOR or sum(rate < TARGET for rate in rates) > MAY_FALL_SHORT
    is_whole = set(given.systems) == set(SYSTEMS)
    print("MISSED" if is_missed else "met" if is_whole else "the target needs all six systems")
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
