"""Prints a digest of the logs and forecasts of each bundled scenario, to compare two installs."""

import hashlib
import sys
import tempfile

import affray
from affray.agents.loading.built_in import built_in
from affray.scenarios.files import bundled_names
from affray.scenarios.loading import load
from affray.sim.core.decisions import Decision, FunctionAgent
from affray.sim.core.options import Option
from affray.sim.play.batch import Batch, engine

BATTLES = {"basic": 12, "random": 12, "tactician": 2, "pack(skill=0.6)": 1}


def logs(name: str, agent: str) -> list[object]:
    agents = dict.fromkeys(load(name).file.sides, agent)
    with tempfile.TemporaryDirectory() as folder:
        run = affray.run(
            name, BATTLES.get(agent, 1), seed=1, out=folder, agents=agents, log="events"
        )
        return [table.to_pylist() for table in (run.battles, run.units, run.events)]


def forecasts(name: str) -> list[object]:
    seen: list[object] = []

    def choose(decision: Decision) -> Option:
        option = built_in("random").choose(decision)
        forecast = decision.forecast(option)
        seen.append(
            (
                forecast.chance,
                forecast.harm,
                forecast.finish,
                forecast.risk,
                forecast.dealt,
                forecast.taken,
            )
        )
        return option

    encounter = load(name).encounter
    encounter.max_rounds = 5
    Batch(encounter, [FunctionAgent("looking", choose)] * len(encounter.slots), 1).play(0, False)
    return seen


if __name__ == "__main__":
    if engine() != sys.argv[1]:
        sys.exit(f"the engine is {engine()}, not {sys.argv[1]}")
    print(logs("shroud-whispering-chapel", "search(rollouts=12)"))
    for scenario in bundled_names():
        found = {agent: logs(scenario, agent) for agent in BATTLES}
        for what, rows in (found | {"forecasts": forecasts(scenario)}).items():
            print(scenario, what, hashlib.sha256(repr(rows).encode()).hexdigest())
