"""Affray beside the hand-written script, on the same fight and in one go.

usage: speed.py [--battles N] [--repeats R] [PART...]
Run it with the Python of a compiled install.
It exits with 1 if a target is missed. Linux and macOS only.
"""

import argparse
import hashlib
import json
import statistics
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from timing import AFFRAY, FIGHT, Usage, measure, run_script
from verdicts import Verdicts, show

SYSTEMS = ("heroes3d6", "winterdawn", "shroud", "terra")
# The tactician's battles a second on each arena, in times the script's on its own fight.
ARENAS = {"heroes3d6": 0.16, "rhod": 0.35, "winterdawn": 0.13, "shroud": 0.6, "terra": 0.9}


class Run(NamedTuple):
    """Its time includes its start and its Parquet; the script times only its loop."""

    usage: Usage
    summary: dict[str, Any]

    @property
    def rate(self) -> float:
        return float(self.summary["battles"] / self.usage.cpu_seconds)

    @property
    def attacks(self) -> float:
        return float(
            self.summary["battles"] * sum(unit["attacks"] for unit in self.summary["units"])
        )

    @property
    def checksum(self) -> str:
        results = [self.summary[key] for key in ("outcomes", "rounds", "units")]
        return hashlib.sha256(json.dumps(results).encode()).hexdigest()[:12]


def run(battles: int, agent: str, *flags: str, fight: str = FIGHT, jobs: int = 1) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        options = ["-n", str(battles), "--seed", "1", "--jobs", str(jobs), "--json"]
        options += ["--agent", f"red={agent}", "--agent", f"blue={agent}", *flags]
        usage = measure(AFFRAY, "run", fight, *options, "--out", folder)
    return Run(usage, json.loads(usage.output))


def crowd(folder: str, a_side: int, size: int, ranks: int) -> str:
    """The benchmark fight with more soldiers, whose front ranks are as far apart."""
    fight = tomllib.loads(Path(FIGHT).read_text())
    files, middle = a_side // ranks, size // 2
    fight["board"]["size"] = [size, size]
    for side, front, way in (("red", middle - 4, -1), ("blue", middle + 3, 1)):
        places = [
            [front + way * (n // files), middle - files // 2 + n % files] for n in range(a_side)
        ]
        fight["sides"][side]["units"] = {
            f"{side}{n}": {"creature": "soldier", "at": at} for n, at in enumerate(places)
        }
    path = Path(folder, f"crowd-{a_side}-{ranks}.json")
    path.write_text(json.dumps(fight))
    return str(path)


class Benchmark(NamedTuple):
    battles: int
    repeats: int

    def ratio(
        self, take: Callable[[], float], what: str, least: float = 0, most: float = 0
    ) -> tuple[bool, str]:
        """Both sides of a ratio are taken in turns, so that a busy moment slows both."""
        ratios = [take() for _ in range(self.repeats)]
        ratio = statistics.median(ratios)
        target = f"at least {least:g}" if least else f"at most {most:g}"
        text = f"{what}: {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f}; {target})"
        return ratio >= least if least else ratio <= most, text

    def beside_script(self, figure: str, take: Callable[[], float]) -> float:
        before, ours, after = run_script(self.battles // 20), take(), run_script(self.battles // 20)
        return ours / statistics.harmonic_mean([before[figure], after[figure]])

    def core(self) -> Verdicts:
        def rate(agent: str, battles: int) -> float:
            played = run(battles, agent)
            found = f"{played.rate:,.0f} battles/s, {played.usage.megabytes:.0f} MB"
            print(f"       {played.summary['engine']} {agent}: {found}, checksum {played.checksum}")
            return played.rate

        for agent, battles, least in (
            ("basic", self.battles, 5),
            ("tactician", self.battles // 3, 2),
        ):
            yield self.ratio(
                lambda: self.beside_script("battles_per_s", lambda: rate(agent, battles)),  # noqa: B023
                f"{agent}, in times the script",
                least,
            )

    def arenas(self) -> Verdicts:
        def rate(system: str) -> float:
            battles = max(1, round(self.battles * ARENAS[system] / 4))  # about as long for each
            return run(battles, "tactician", fight=f"{system}-arena").rate

        for system, least in ARENAS.items():
            yield self.ratio(
                lambda: self.beside_script("battles_per_s", lambda: rate(system)),  # noqa: B023
                f"tactician on {system}-arena, in times the script",
                least,
            )

    def events(self) -> Verdicts:
        for agent, battles in (("basic", self.battles // 3), ("tactician", self.battles // 10)):
            yield self.ratio(
                lambda: run(battles, agent).rate / run(battles, agent, "--log", "events").rate,  # noqa: B023
                f"--log events with {agent}, in times a summary run",
                most=1.5,
            )

    def jobs(self) -> Verdicts:
        def seconds(jobs: int) -> float:
            return run(3 * self.battles, "basic", jobs=jobs).usage.seconds

        yield self.ratio(lambda: seconds(1) / seconds(2), "2 jobs, in times one", 1.8)

    def systems(self) -> Verdicts:
        def attacks(system: str) -> float:
            played = run(self.battles // 5, "basic", fight=f"{system}-arena")
            return played.attacks / played.usage.cpu_seconds

        for system in SYSTEMS:
            yield self.ratio(
                lambda: self.beside_script("attacks_per_s", lambda: attacks(system)),  # noqa: B023
                f"attacks on {system}-arena, in times the script's",
                1,
            )

    def start(self) -> Verdicts:
        yield self.ratio(
            lambda: run(100, "basic", jobs=2).usage.seconds, "seconds for 100 battles", most=1
        )
        yield self.ratio(lambda: measure(AFFRAY, "--help").seconds, "seconds for --help", most=0.3)
        yield self.ratio(lambda: 1 / run(20, "search").rate, "seconds a battle with search", most=2)

    def crowds(self) -> Verdicts:
        def cost(battles: int, agent: str, fight: str) -> float:
            """Of an attack, leaving out the start and the battles that keep their events."""
            few, many = (run(count, agent, fight=fight) for count in (100, 100 + battles))
            return (many.usage.cpu_seconds - few.usage.cpu_seconds) / (many.attacks - few.attacks)

        with tempfile.TemporaryDirectory() as folder:
            for agent, battles in (("basic", self.battles // 3), ("tactician", self.battles // 10)):
                for ranks in (1, 4):
                    large = crowd(folder, 40, 60, ranks)
                    yield self.ratio(
                        lambda: cost(battles // 40, agent, large) / cost(battles, agent, FIGHT),  # noqa: B023
                        f"an attack of 40 v 40 with {agent}, {ranks} deep, in times one of 4 v 4",
                        most=4,
                    )
            for agent in ("basic", "tactician"):
                usage = run(1, agent, fight=crowd(folder, 500, 200, 5)).usage
                text = f"500 v 500 with {agent}: {usage.seconds:.0f} s and {usage.megabytes:.0f} MB"
                yield usage.megabytes < 1000, f"{text} (under 1,000)"

    def million(self) -> Verdicts:
        before, large, after = (run(n * self.battles, "basic", jobs=2).usage for n in (1, 10, 1))
        times = large.seconds / statistics.mean([before.seconds, after.seconds])
        growth = large.megabytes / before.megabytes
        yield times <= 11, f"ten times the battles: {times:.1f} times the time (at most 11)"
        yield abs(growth - 1) <= 0.2, f"and {growth:.2f} times the memory (within 20%)"


def main() -> int:
    parts = ["core", "arenas", "events", "jobs", "systems", "start", "crowds", "million"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--battles", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.battles, arguments.repeats)
    return show(each for part in arguments.parts for each in getattr(benchmark, part)())


if __name__ == "__main__":
    sys.exit(main())
