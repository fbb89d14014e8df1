"""How the tactician plays generated encounters, and how that compares with release 1.0.

usage: generated.py [--release PYTHON] [--count N] [--battles N] [--folder DIR] [PART...]
Run it with the Python of a compiled install. It exits with 1 if a target is missed.

  timeouts  the share of battles that run out of time
  unused    a listing of the actions that are offered and never taken
  mirrors   battles lost to `basic` in mirror matches, in times those that 1.0's tactician loses
  policy    a policy that 1.0 stored, against `basic`, here and in 1.0
The last two need --release, the Python of an install of 1.0.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
import warnings
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from encounters import add_arguments, batch_of, generate, watch
from timing import HERE
from verdicts import Verdicts, remark, show

from affray.scenarios.loading import load
from affray.scenarios.schema import OPENINGS
from affray.sim.core.endings import ROUND_LIMIT

MOST_TIMEOUTS = 0.01
MOST_LOSSES, MOST_IN_A_SYSTEM = 0.8, 1.0
MOST_DRIFT = 0.03
STORED_POLICY = HERE.parent / "tests" / "released" / "1.0" / "policy.npz"  # for Shroud's arena


class Score(NamedTuple):
    won: int
    lost: int
    played: int


def count_timeouts(battles: int, seed: int, path: Path) -> int:
    warnings.simplefilter("ignore")
    batch = batch_of(load(path).encounter, seed)
    return sum(batch.play(number, False).end == ROUND_LIMIT for number in range(battles))


def count_choices(battles: int, seed: int, path: Path) -> tuple[Counter[str], Counter[str]]:
    warnings.simplefilter("ignore")
    return watch(load(path).encounter, battles, seed)


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"failed: {' '.join(map(str, command[:5]))}\n{done.stderr}")
    return done.stdout


def against_basic(
    python: str, agent: str | Path, files: list[Path], battles: int, seed: int
) -> dict[Path, Score]:
    """The score in each file that an install can load. One process for each core plays them all."""
    jobs = min(len(files), os.cpu_count() or 1)
    shares = [files[job::jobs] for job in range(jobs)]
    command = (python, HERE / "matches.py", agent, str(battles), str(seed))
    with ThreadPoolExecutor() as threads:
        outputs = threads.map(lambda share: output_of(*command, *share), shares)
    return {
        file: Score(*score)
        for share, output in zip(shares, outputs, strict=True)
        for file, score in zip(share, json.loads(output), strict=True)
        if score is not None
    }


def has_doors(path: Path) -> bool:
    board = tomllib.loads(path.read_text())["board"]
    return any(board.get(key) for key in OPENINGS)


def losses_beside(what: str, now: int, then: int, played: int, most: float) -> tuple[bool, str]:
    if played == 0:
        return False, f"{what}: 1.0 loads none of the mirror matches"
    ratio = f"{now / then:.2f}" if then else "-"
    text = f"{what}: battles lost to basic, in times 1.0's: {ratio} (at most {most:g})"
    return now <= most * then, f"{text}; {now:,} and {then:,} of {played:,}"


@dataclass
class Benchmark:
    arguments: argparse.Namespace
    scratch: Path
    pool: Executor

    def files(self, system: str) -> list[Path]:
        folder = Path(self.arguments.folder or self.scratch, system)
        return generate(system, folder, self.arguments.count, self.arguments.seed)

    def released(self, *parts: str) -> Path:
        """A file among those that 1.0 ships in `affray.scenarios`."""
        code = "import affray.scenarios as s; print(s.__path__[0])"
        return Path(output_of(self.arguments.release, "-c", code).strip(), *parts)

    def timeouts(self) -> Verdicts:
        battles, late, played = self.arguments.battles, 0, 0
        for system in self.arguments.systems:
            files = self.files(system)
            found = self.pool.map(partial(count_timeouts, battles, self.arguments.seed), files)
            counts = Counter(dict(zip(files, found, strict=True)))
            worst = "".join(f"; {n} in {file.stem}" for file, n in counts.most_common(3) if n)
            remark(f"{system}: {counts.total()} of {battles * len(files):,} time out{worst}")
            late += counts.total()
            played += battles * len(files)
        text = f"{late / played:.2%} of {played:,} battles run out of time"
        yield late <= MOST_TIMEOUTS * played, f"{text} (at most {MOST_TIMEOUTS:.0%})"

    def unused(self) -> Verdicts:
        count = partial(count_choices, max(1, self.arguments.battles // 8), self.arguments.seed)
        for system in self.arguments.systems:
            offered: Counter[str] = Counter()
            taken: Counter[str] = Counter()
            for offers, choices in self.pool.map(count, self.files(system)):
                offered += offers
                taken += choices
            never = [f"{name} ({n:,})" for name, n in offered.most_common() if name not in taken]
            remark(f"{system}, never taken (times offered): {', '.join(never) or 'none'}")
        yield from ()

    def mirrors(self) -> Verdicts:
        arguments = self.arguments
        games = (max(1, arguments.battles // 2), arguments.seed)
        totals = [0, 0, 0]
        for system in arguments.systems:
            bestiary = self.released("bestiaries", f"{system}.toml")
            folder = self.scratch / "mirrors" / system
            drawn = generate(bestiary, folder, arguments.mirrors, arguments.seed, mirror=True)
            # A door costs nothing in 1.0, which makes it another fight.
            files = [file for file in drawn if not has_doors(file)]
            then = against_basic(arguments.release, "tactician", files, *games)
            now = against_basic(sys.executable, "tactician", list(then), *games)
            found = (
                sum(now[file].lost for file in then),
                sum(score.lost for score in then.values()),
                sum(score.played for score in then.values()),
            )
            totals = [total + each for total, each in zip(totals, found, strict=True)]
            wins = [sum(score.won for score in each.values()) for each in (now, then)]
            remark(f"{system}: {len(then)} of {len(drawn)} files; {wins[0]:,} and {wins[1]:,} won")
            yield losses_beside(system, *found, MOST_IN_A_SYSTEM)
        yield losses_beside("in all", totals[0], totals[1], totals[2], MOST_LOSSES)

    def policy(self) -> Verdicts:
        arguments = self.arguments
        yield self.compare("the stored policy", STORED_POLICY, "shroud")
        for system in arguments.systems if arguments.train else ():
            policy = self.scratch / f"{system}.npz"
            flags = ["--minutes", str(arguments.train), "--seed", str(arguments.seed)]
            command = [arguments.release, "-m", "affray", "train", f"{system}-arena", *flags]
            output_of(*command, "--out", policy)
            yield self.compare("a policy that 1.0 has just trained", policy, system)

    def compare(self, what: str, policy: Path, system: str) -> tuple[bool, str]:
        arena, shares = self.released("bundled", f"{system}-arena.toml"), []
        games = (50 * self.arguments.battles, self.arguments.seed)
        for python in (sys.executable, self.arguments.release):
            score = against_basic(python, policy, [arena], *games).get(arena)
            if score is None:
                return False, f"{what} does not load on {system}-arena with {python}"
            shares.append(score.won / max(1, score.won + score.lost))
        return (
            abs(shares[0] - shares[1]) <= MOST_DRIFT,
            f"{what} wins {shares[0]:.1%} of decided battles against basic on {system}-arena, "
            f"and {shares[1]:.1%} in 1.0 (within {100 * MOST_DRIFT:g} points)",
        )


def main() -> int:
    alone, beside = ["timeouts", "unused"], ["mirrors", "policy"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=alone + beside, help="all, if none is named")
    add_arguments(parser, count=30)
    parser.add_argument("--release", metavar="PYTHON", help="of an install of 1.0")
    parser.add_argument("--mirrors", type=int, default=60, help="to generate in each system")
    parser.add_argument(
        "--battles",
        type=int,
        default=40,
        help="in each encounter; `unused` plays an eighth as many, and a policy 100 times as many",
    )
    parser.add_argument(
        "--train", type=float, metavar="MINUTES", help="also have 1.0 train a policy on each arena"
    )
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in alone + beside:
            parser.error(f"there is no part {part!r}; choose from {', '.join(alone + beside)}")
        if part in beside and arguments.release is None:
            parser.error(f"{part} needs --release; give it, or name only {' and '.join(alone)}")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        benchmark = Benchmark(arguments, Path(scratch), pool)
        return show(each for part in arguments.parts for each in getattr(benchmark, part)())


if __name__ == "__main__":
    sys.exit(main())
