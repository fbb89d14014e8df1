"""How well the agents play the five arenas, and how often the tactician's battles time out.

usage: strength.py [--only basic|random|search|timeouts] [--seed S]
Run it with the Python of a compiled install. It exits with 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import NamedTuple

import affray

DEEP = ("heroes3d6", "rhod", "winterdawn")
BASIC = ("shroud", "terra")
MOST_TIMEOUTS = 0.02


class Match(NamedTuple):
    agent: str
    against: str
    battles: int
    in_deep_systems: float
    in_plain_systems: float | None  # None: not significantly below a half


MATCHES = {
    "basic": Match("tactician", "basic", 4000, 0.65, 0.55),
    "random": Match("tactician", "random", 4000, 0.90, 0.85),
    "search": Match("search", "tactician", 400, 0.57, None),
}


def play(match: Match, seed: int) -> Iterator[tuple[bool, str]]:
    for system in (*DEEP, *BASIC):
        start = time.perf_counter()
        agents = [match.agent, match.against]
        played = affray.tournament(f"{system}-arena", agents, match.battles, seed=seed)
        (row,) = played.matches.to_pylist()
        target = match.in_deep_systems if system in DEEP else match.in_plain_systems
        is_met = row["high"] >= 0.5 if target is None else row["rate"] >= target
        wanted = "not significantly below 50%" if target is None else f"at least {target:.0%}"
        yield (
            is_met,
            f"{system}: {match.agent} wins {row['rate']:.1%} ({row['low']:.1%} to "
            f"{row['high']:.1%}) against {match.against} ({wanted}), "
            f"in {time.perf_counter() - start:.0f} s",
        )


def count_timeouts(seed: int) -> Iterator[tuple[bool, str]]:
    for name in affray.list_bundled().scenarios["scenario"].to_pylist():
        with tempfile.TemporaryDirectory() as folder:
            summary = affray.run(name, 500, seed=seed, out=folder).summary
        share = summary["ends"]["round_limit"] / summary["battles"]
        yield share < MOST_TIMEOUTS, f"{name}: {share:.1%} time out (under {MOST_TIMEOUTS:.0%})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*MATCHES, "timeouts"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    parts = {name: play(match, arguments.seed) for name, match in MATCHES.items()}
    parts["timeouts"] = count_timeouts(arguments.seed)
    has_missed = False
    for name in [arguments.only] if arguments.only else parts:
        for is_met, text in parts[name]:
            print(f"{'met   ' if is_met else 'MISSED'} {text}", flush=True)
            has_missed = has_missed or not is_met
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
