"""The route of a scripted retreat."""

from __future__ import annotations

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit


def way_out(battle: Battle, unit: Unit, foes: list[Unit], most_steps: int) -> list[int]:
    """A route of retreat, each step to the free cell where the foes press least."""
    cells = vec[i64]([foe.position_known_to(unit.side) for foe in foes if foe.is_fighting()])
    route: list[int] = []
    cell = unit.position
    least = _pressure(battle, cell, cells)
    while len(route) < most_steps:
        best = cell
        for onward in battle.board.positions[cell].neighbours:
            pressure = _pressure(battle, onward, cells)
            is_better = pressure < least or (
                pressure == least
                and best != cell
                and battle.agent_rng.tiebreak(unit.index, 0, onward)
                < battle.agent_rng.tiebreak(unit.index, 0, best)
            )
            if is_better and battle.router.seems_free(battle, unit, onward):
                best = onward
                least = pressure
        if best == cell:
            break
        cell = best
        route.append(cell)
    return route


def _pressure(battle: Battle, cell: int, foes: vec[i64]) -> i64:
    # In whole numbers, so that the order of the foes cannot matter.
    pressure: i64 = 0
    for foe in foes:
        pressure += 1_000_000 // (1 + battle.board.span(cell, foe))
    return pressure
