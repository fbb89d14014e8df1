"""Generated encounters for the benchmarks, and what the tactician is offered in them."""

import argparse
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import affray
from affray.agents.loading.built_in import built_in
from affray.sim.core.decisions import Agent, Decision, FunctionAgent
from affray.sim.core.encounter import Encounter
from affray.sim.core.options import PASS, Action, Option
from affray.sim.play.batch import Batch

SYSTEMS = ("heroes3d6", "rhod", "winterdawn", "shroud", "terra")


def add_arguments(parser: argparse.ArgumentParser, count: int) -> None:
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--count", type=int, default=count, help="encounters in each system")
    parser.add_argument("--seed", type=int, default=100, help="tune on other seeds")
    parser.add_argument(
        "--folder",
        type=Path,
        metavar="DIR",
        help="play the encounters in DIR/SYSTEM, which are generated and kept there if missing",
    )


def generate(
    source: str | Path, folder: Path, count: int, seed: int, mirror: bool = False
) -> list[Path]:
    """The first files of a folder, which is filled if it is empty."""
    if not any(folder.glob("*.toml")):
        with warnings.catch_warnings(action="ignore"):
            affray.generate(source, count, seed=seed, out=folder, mirror=mirror)
    return sorted(folder.glob("*.toml"))[:count]


def batch_of(encounter: Encounter, seed: int, agent: Agent | None = None) -> Batch:
    """Battles in which one agent, by default the tactician, plays every unit."""
    return Batch(encounter, [agent or built_in("tactician")] * len(encounter.slots), seed)


def watch(encounter: Encounter, battles: int, seed: int) -> tuple[Counter[str], Counter[str]]:
    """In how many of the tactician's decisions each action is offered, and in how many taken."""
    offered: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    tactician = built_in("tactician")

    def choose(decision: Decision) -> Option:
        actions = [option.action for option in decision.options()]
        chosen = tactician.choose(decision)
        offered.update({_label(each) for each in actions if not each.tags & PASS})
        taken[_label(chosen.action)] += 1
        return chosen

    batch = batch_of(encounter, seed, FunctionAgent("watched", choose))
    for number in range(battles):
        batch.begin(number, False).run()
    return offered, taken


def _label(action: Action[Any]) -> str:
    return f"ability {action.detail!r}" if action.name == "ability" else action.name
