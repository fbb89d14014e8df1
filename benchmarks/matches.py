"""Plays an agent against `basic` from both seats, in this release or in 1.0, for generated.py.

usage: matches.py AGENT BATTLES SEED FILE...
It prints a JSON list, with [won, lost, played] for each file, or null if the file does not load.
"""

import json
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import affray


def batch_of(path: str, agent: str, seat: int, seed: int) -> Any:
    """The public interface would store a run for each file, which takes longer than its battles."""
    scenario = import_module("affray.scenarios.loading").load(path)
    agents = {side: agent if n == seat else "basic" for n, side in enumerate(scenario.sides)}
    if find_spec("affray.runner") is not None:
        return import_module("affray.runner.lineup").assign_agents(scenario, agents).day(seed)[0]
    cast = import_module("affray.casting").cast_loaded(scenario, agents)
    return cast.day(seed, cast.troupes())[0]


def play(path: str, agent: str, battles: int, seed: int) -> list[int] | None:
    won = lost = 0
    for seat in (0, 1):
        try:
            batch = batch_of(path, agent, seat, seed)
        except affray.InputError:
            return None
        for number in range(battles):
            battle = batch.begin(number, False)
            battle.run()
            won += battle.winner == seat
            lost += battle.winner == 1 - seat
    return [won, lost, 2 * battles]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    name, count, first_seed, *paths = sys.argv[1:]
    print(json.dumps([play(path, name, int(count), int(first_seed)) for path in paths]))
