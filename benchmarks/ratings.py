"""How long `affray rate` takes, how well it agrees with the book, and whether its intervals hold.

usage: ratings.py [--edition 2014|2024] [--jobs J] [--plot FILE] [--run DIR] [PART...]
Run it with the Python of a compiled install. It exits with 1 if a target is missed.
"""

import argparse
import json
import sys
import tempfile
import warnings
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from timing import AFFRAY, measure
from verdicts import Verdicts, remark, show

import affray
from affray.results.palette import BLUE, GREY, VERMILION
from affray.results.strengths import as_printed
from affray.rules.srd5.spec.data import read_data
from affray.rules.srd5.spec.yardstick import RATINGS, YARDSTICK
from affray.scenarios.library import bestiary

ONE_OF_EACH = (
    *(("srd5", name) for name in ("rat", "troll", "lich", "tarrasque")),
    *((system, "troll") for system in ("heroes3d6", "rhod", "shroud", "terra", "winterdawn")),
)
SEEDS, LONG = 10, 2400  # short ratings of each creature, and the battles of the one that they face
TO_REPEAT = {"srd5": ["rat", "goblin", "ogre", "troll"], "terra": ["raider", "troll"]}
OUTLIERS = 10
Row = dict[str, Any]


def one(arguments: argparse.Namespace) -> Verdicts:
    for system, name in ONE_OF_EACH:
        flags = ["--seed", "1", "--jobs", str(arguments.jobs), "--overwrite"]
        used = measure(AFFRAY, "rate", system, name, *flags, "--out", f"{arguments.out}/one")
        yield used.seconds < 10, f"{name} of {system}, with neighbours: {used.seconds:.1f} s"


def _ranks(values: list[float]) -> Any:
    """Ties share their mean rank."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def _rate_the_book(arguments: argparse.Namespace) -> list[Row]:
    creatures = bestiary("srd5", {"edition": arguments.edition})["creatures"]
    names = [name for name, each in creatures.items() if "challenge" in each]
    flags = ["--seed", "1", "--jobs", str(arguments.jobs), "--out", f"{arguments.out}/book"]
    used = measure(AFFRAY, "rate", f"srd5-{arguments.edition}", *names, *flags, "--json")
    remark(f"{used.seconds:.0f} s on {arguments.jobs} jobs, and {used.megabytes:.0f} MB")
    rows: list[Row] = json.loads(used.output)["creatures"]
    return rows


def book(arguments: argparse.Namespace) -> Verdicts:
    edition = arguments.edition
    rows = affray.Ratings(arguments.run).creatures if arguments.run else _rate_the_book(arguments)
    printed, strengths = ([row[key] for row in rows] for key in ("printed_challenge", "strength"))
    agreement = np.corrcoef(_ranks(printed), _ranks(strengths))[0, 1]
    yield agreement >= 0.9, f"rank correlation over {len(rows)} monsters: {agreement:.3f}"
    # A stored run has the ratings that an earlier table gave.
    rows = [row | {"challenge": YARDSTICK.amounts_to(row["strength"], edition)} for row in rows]
    steps = [abs(_step(row["challenge"]) - _step(row["printed_challenge"])) for row in rows]
    for most in (0, 1, 2):
        remark(f"{np.mean(np.array(steps) <= most):.0%} are within {most} of the printed rating")
    usual = dict(zip(RATINGS, read_data(f"strengths_{edition}.json")["usual"], strict=True))
    # This leaves out the weakest of challenge 0, which goes all the way down to the harmless.
    rated = [row for row in rows if row["challenge"] != row["printed_challenge"]]
    ratios = {row["name"]: row["strength"] / usual[row["printed_challenge"]] for row in rated}
    outliers = sorted(rated, key=lambda row: -abs(np.log(ratios[row["name"]] or 1e-3)))[:OUTLIERS]
    for row in outliers:
        both = (as_printed(row[key]) for key in ("printed_challenge", "challenge"))
        text = f"{ratios[row['name']]:.2f} times the usual strength (variant {row['variant']})"
        remark(f"{row['name']}: printed {', simulated '.join(both)}, {text}")
    if arguments.plot:
        plot(rows, outliers, usual, arguments.plot)


def _step(rating: float) -> float:
    return RATINGS.index(rating) if rating < 1 else RATINGS.index(1) + rating - 1


def plot(rows: list[Row], outliers: list[Row], usual: dict[float, float], path: str) -> None:
    figure = Figure((7.2, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot(list(usual), list(usual.values()), color=GREY, label="the usual strength of a rating")
    for some, colour, alpha in ((rows, BLUE, 0.4), (outliers, VERMILION, 1)):
        shown = [row for row in some if row["strength"]]
        points = ([row[key] for row in shown] for key in ("printed_challenge", "strength"))
        axes.plot(*points, "o", color=colour, alpha=alpha, ms=4, mew=0)
    for row in outliers:
        place = row["printed_challenge"], row["strength"]
        offset = (-4, 5) if row["strength"] > usual[row["printed_challenge"]] else (4, -11)
        axes.annotate(row["name"], place, offset, textcoords="offset points", size=8, ha="center")
    axes.set_xscale("asinh", linear_width=0.12)
    axes.set(yscale="log", xlabel="printed challenge rating", ylabel="simulated strength")
    ticks = (0, 0.125, 0.25, 0.5, 1, 2, 3, 5, 8, 13, 20, 30)
    axes.set_xticks(ticks, list(map(as_printed, ticks)))
    axes.set_xlim(-0.04, 36)
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
    Image.open(path).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        path, optimize=True
    )


def intervals(arguments: argparse.Namespace) -> Verdicts:
    def rate(system: str, battles: int | None, seed: int) -> list[Row]:
        settings: dict[str, Any] = {"jobs": arguments.jobs, "out": f"{arguments.out}/intervals"}
        with warnings.catch_warnings(action="ignore"):
            rated = affray.rate(
                system, TO_REPEAT[system], battles, seed=seed, overwrite=True, **settings
            )
        return rated.creatures

    held = []
    for system in TO_REPEAT:
        truths = [row["strength"] for row in rate(system, LONG, 0)]
        for seed in range(1, SEEDS + 1):
            rows = zip(rate(system, None, seed), truths, strict=True)
            held += [row["low"] <= truth <= row["high"] for row, truth in rows]
    text = f"{sum(held)} of {len(held)} intervals hold the strength found with {LONG:,} battles"
    yield sum(held) >= 0.88 * len(held), text


def main() -> int:
    parts = {each.__name__: each for each in (one, book, intervals)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--edition", type=int, default=2014)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "--plot", help="where `book` draws its picture, such as docs/images/ratings.png"
    )
    parser.add_argument("--run", help="a finished rating of every monster, for `book` to judge")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments.out = folder
        return show(each for part in arguments.parts for each in parts[part](arguments))


if __name__ == "__main__":
    sys.exit(main())
