"""Tunes the tactician's weights on generated encounters, by an evolution strategy.

usage: tune.py FOLDER... [--steps N] [--seconds S] [--only WEIGHT,...]
The folders hold scenarios from `affray generate`. Run it with the Python of a compiled install.

In each trial the weights are nudged at random, one way and then the other, and both play the same
battle against the same opponent. A step moves the weights towards the nudges that did better.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Iterator
from itertools import count
from multiprocessing import Pipe, Process, cpu_count
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from affray.agents.loading.built_in import built_in, defaults
from affray.scenarios.loading import load
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Agent
from affray.sim.core.encounter import Encounter
from affray.sim.play.batch import Batch

Vector = NDArray[np.float64]
OPPONENTS = ("tactician", "basic", "tactician", "brute")
# Waiting longer beats any opponent that comes, but two who do so bore the table.
FIXED = ("skill", "patience")
NUDGE = 0.45  # of a weight's logarithm
LONGEST_STEP = 0.3
# A win counts 1. The health left tells close results apart, and a table likes short fights.
HEALTH = 0.5
A_ROUND = 0.015


def score(battle: Battle, side: int) -> float:
    units = list(zip(battle.units, battle.encounter.slots, strict=True))
    shares = [
        statistics.fmean(unit.health() for unit, slot in units if (slot.side == side) == is_own)
        for is_own in (True, False)
    ]
    return (battle.winner == side) + HEALTH * (shares[0] - shares[1]) - A_ROUND * battle.round


def tactician(names: list[str], logarithms: Vector) -> Agent:
    weights = dict(zip(names, np.exp(logarithms).tolist(), strict=True))
    return built_in(
        "tactician", weights | {k: min(1, v) for k, v in weights.items() if k == "spread"}
    )


def play(encounter: Encounter, agent: Agent, side: int, opponent: Agent, number: int) -> float:
    agents = [agent if slot.side == side else opponent for slot in encounter.slots]
    battle = Batch(encounter, agents, 0).begin(number, False)
    battle.run()
    return score(battle, side)


def trials(
    encounters: list[Encounter], names: list[str], centre: Vector, rng: np.random.Generator
) -> Iterator[Vector]:
    """Each trial's estimate of the gradient."""
    opponents = [tactician(names, centre) if n == "tactician" else built_in(n) for n in OPPONENTS]
    for _ in count():
        nudge = rng.choice([-NUDGE, NUDGE], len(names))
        encounter = encounters[rng.integers(len(encounters))]
        game = (
            int(rng.integers(2)),
            opponents[rng.integers(len(opponents))],
            int(rng.integers(2**30)),
        )
        up, down = (play(encounter, tactician(names, centre + s * nudge), *game) for s in (1, -1))
        yield (up - down) / (2 * nudge)


def work(pipe: Connection, files: list[Path], names: list[str], seconds: float, seed: int) -> None:
    warnings.simplefilter("ignore")
    encounters = [load(file).encounter for file in files]
    rng = np.random.default_rng(seed)
    while (centre := pipe.recv()) is not None:
        end = time.process_time() + seconds
        found = []
        for gradient in trials(encounters, names, centre, rng):
            found.append(gradient)
            if time.process_time() > end:
                break
        pipe.send(np.array(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=60, help="for each step")
    parser.add_argument("--only", help="the weights to tune; by default, all above 0 but patience")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    start = {k: v for k, v in defaults("tactician").items() if v > 0 and k not in FIXED}
    names = arguments.only.split(",") if arguments.only else list(start)
    centre = np.log([start[name] for name in names])
    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.toml"))
    pipes = []
    for number in range(cpu_count()):
        ours, theirs = Pipe()
        share = files[number :: cpu_count()]
        settings = (theirs, share, names, arguments.seconds, arguments.seed * 1000 + number)
        Process(target=work, args=settings, daemon=True).start()
        pipes.append(ours)
    for step in range(arguments.steps):
        for pipe in pipes:
            pipe.send(centre)
        gradients = np.concatenate([pipe.recv() for pipe in pipes])
        # In standard errors, so that noise moves a weight little.
        evidence = gradients.mean(0) / gradients.std(0) * np.sqrt(len(gradients))
        centre += np.clip(0.04 * evidence * np.abs(evidence), -LONGEST_STEP, LONGEST_STEP)
        found = zip(names, np.exp(centre), evidence, strict=True)
        print(
            step + 1,
            f"({len(gradients):,} trials)",
            *[f"{n}={w:.2f} ({e:+.1f})" for n, w, e in found],
            flush=True,
        )
    for pipe in pipes:
        pipe.send(None)


if __name__ == "__main__":
    main()
