"""The default agent beside a better play, in small fights that each turn on one idea.

usage: puzzles.py [--battles N] [--seed S] [--folder DIR] [PUZZLE...]
Run it with the Python of a compiled install. It exits with 1 if a target is missed.

The folder's puzzles.csv gives the flags of each better play: a script, or an option taken away.
Its figures, and those in the files' comments, are of version 1 of the tactician.
"""

import argparse
import csv
import shlex
import sys
import tomllib
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from timing import HERE
from verdicts import show

from affray.runner.lineup import load_lineup

MOST_BEHIND = 0.05


def wins(path: Path, side: str, flags: list[str], battles: int, seed: int) -> int:
    given: dict[str, dict[str, str]] = {"--set": {}, "--agent": {}}
    for flag, setting in zip(flags[::2], flags[1::2], strict=True):
        key, _, value = setting.partition("=")
        given[flag][key] = value
    overrides = {key: tomllib.loads(f"x = {text}")["x"] for key, text in given["--set"].items()}
    (batch,) = load_lineup(path, overrides, given["--agent"]).day(seed)
    ours = batch.encounter.sides.index(side)
    return sum(batch.play(number, False).winner == ours for number in range(battles))


def solve(folder: Path, battles: int, seed: int, row: dict[str, str]) -> tuple[bool, str]:
    warnings.simplefilter("ignore")
    default, better = (
        wins(folder / f"{row['puzzle']}.toml", row["side"], flags, battles, seed)
        for flags in ([], shlex.split(row["better_args"]))
    )
    return (
        better - default <= MOST_BEHIND * battles,
        f"{row['puzzle']}: wins {default / battles:.1%}, and the better play "
        f"{better / battles:.1%} (at most {100 * MOST_BEHIND:g} points more)",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", help="all, if none is named")
    parser.add_argument("--battles", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=HERE / "puzzles")
    arguments = parser.parse_args()
    listed = csv.DictReader((arguments.folder / "puzzles.csv").read_text().splitlines())
    rows = {row["puzzle"]: row for row in listed}
    for name in set(arguments.puzzles) - set(rows):
        parser.error(f"there is no puzzle {name!r}; choose from {', '.join(rows)}")
    play = partial(solve, arguments.folder, arguments.battles, arguments.seed)
    with ProcessPoolExecutor() as pool:
        return show(pool.map(play, [rows[name] for name in arguments.puzzles or rows]))


if __name__ == "__main__":
    sys.exit(main())
