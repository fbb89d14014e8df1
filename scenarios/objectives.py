"""Building the engine's objectives from those that a side writes."""

from __future__ import annotations

from collections.abc import Mapping

from affray.scenarios import schema
from affray.scenarios.boards import as_place, check_place
from affray.scenarios.problems import Problem
from affray.sim.core.encounter import Slot
from affray.sim.core.objectives import Objective
from affray.sim.core.units import NOBODY
from affray.sim.spec.graphs import Graph, cell_numbers
from affray.sim.spec.schema import suggest


def build_objectives(
    sides: Mapping[str, schema.Side],
    slots: list[Slot],
    graph: Graph,
    max_rounds: int,
    are_cells_shared: bool,
    problems: list[Problem],
) -> list[Objective]:
    names = list(sides)
    numbers = cell_numbers(graph)
    objectives = []
    for side, name in enumerate(names):
        for index, model in enumerate(sides[name].objectives):
            key = f"sides.{name}.objectives.{index}"
            kind = model.kind()
            places = [as_place(place) for place in model.hold or model.reach or ()]
            cells = [
                numbers[place]
                for place in places
                if check_place(graph, place, f"{key}.{kind}", problems)
            ]
            pool = [
                at
                for at, slot in enumerate(slots)
                if (slot.side == side) != (kind == "kill") and slot.summoner == NOBODY
            ]
            wanted = model.kill or model.protect or model.unit
            units = [at for at in pool if wanted in (None, *names_of(slots[at], names))]
            if not units:
                known = dict.fromkeys(slots[at].entry for at in pool)
                whose = "a foe" if kind == "kill" else "one of this side's units"
                problems.append(
                    Problem(
                        f"{key}.{'unit' if model.unit else kind}",
                        f"{wanted!r} is not {whose}; {suggest(wanted, known)}",
                    )
                )
            objective = Objective(kind, side, cells, [] if kind in ("hold", "survive") else units)
            objective.count = model.count or 1
            objective.rounds = model.survive or model.rounds or (1 if kind == "hold" else 0)
            objective.deadline = model.by or 0
            if max(objective.rounds, objective.deadline) > max_rounds:
                problems.append(
                    Problem(key, f"the battle ends after round {max_rounds}; raise max_rounds")
                )
            if units and objective.count > len(units):
                problems.append(
                    Problem(f"{key}.count", f"there are only {len(units)} such units; lower it")
                )
            if kind == "reach" and not are_cells_shared and objective.count > len(set(cells)) > 0:
                text = (
                    f"only {len(set(cells))} can stand there at once; list every cell, not corners"
                )
                problems.append(Problem(f"{key}.count", text))
            if 0 < objective.deadline < objective.rounds:
                problems.append(
                    Problem(f"{key}.by", "that is too soon for so many rounds; raise it")
                )
            objectives.append(objective)
    return objectives


def names_of(slot: Slot, sides: list[str]) -> tuple[str, ...]:
    return slot.name, slot.entry, f"{sides[slot.side]}.{slot.entry}"
