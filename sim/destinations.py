"""The destinations that matter, so that a move offers a few cells rather than all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from affray.sim.board import AREAS, BLINDING, DANGEROUS, FULL_LIGHT, UNREACHABLE
from affray.sim.units import Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle

_REASONS: Final = (
    "advance",
    "withdraw",
    "cover",
    "out_of_sight",
    "high_ground",
    "shadow",
    "safety",
    "objective",
)


@final
class Destination:
    def __init__(self, reason: str, route: list[int]) -> None:
        self.reason = reason
        self.route = route


def destinations(battle: Battle, unit: Unit, budget: int, most_steps: int = 0) -> list[Destination]:
    """For each reason to move, the cheapest cell within `budget` that serves it best.

    Among areas, every area within the budget is one. `most_steps`, if given, limits the route too.
    """
    router = battle.router
    cells = router.survey(battle, unit, budget)
    if most_steps > 0:
        cells = [
            cell for cell in cells if len(router.surveyed_route(battle, unit, cell)) <= most_steps
        ]
    if battle.board.kind == AREAS:
        return [Destination("", router.surveyed_route(battle, unit, cell)) for cell in cells]
    foe = _nearest_foe_cell(battle, unit, unit.cell)
    best_cells = [unit.cell] * len(_REASONS)
    best_merits = _merits(battle, unit, unit.cell, foe)
    for cell in cells:
        for reason, merit in enumerate(_merits(battle, unit, cell, foe)):
            held = best_cells[reason]
            if merit > best_merits[reason] or (
                merit == best_merits[reason]
                and held != unit.cell
                and router.spent(cell) == router.spent(held)
                and battle.lot(unit.index, cell) < battle.lot(unit.index, held)
            ):
                best_cells[reason] = cell
                best_merits[reason] = merit
    found: list[Destination] = []
    for reason, cell in enumerate(best_cells):
        if cell != unit.cell and cell not in best_cells[:reason]:
            found.append(Destination(_REASONS[reason], router.surveyed_route(battle, unit, cell)))
    return found


def _merits(battle: Battle, unit: Unit, cell: int, foe: int) -> list[int]:
    """How well a cell serves each reason. `foe` is the cell of the foe now nearest."""
    board = battle.board
    ground = board.ground(cell)
    harmful = ground.airless or ground.light == BLINDING or ground.terrain == DANGEROUS
    goals = [
        each.distance(battle, cell)
        for each in battle.encounter.objectives
        if each.side == unit.side
    ]
    return [
        -board.distance(cell, foe),
        board.distance(cell, _nearest_foe_cell(battle, unit, cell)),
        board.cover_from(foe, cell),
        0 if board.sees(foe, cell) else 1,
        ground.height,
        -min(ground.light, FULL_LIGHT),
        0 if harmful else 1,
        -min(goals) if goals else 0,
    ]


def _nearest_foe_cell(battle: Battle, unit: Unit, cell: int) -> int:
    nearest = unit.cell
    least = UNREACHABLE
    for other in battle.units:
        if other.side != unit.side and other.is_fighting():
            known = other.cell_known_to(unit.side)
            distance = battle.board.distance(cell, known)
            if distance < least or (
                distance == least
                and battle.lot(unit.index, known) < battle.lot(unit.index, nearest)
            ):
                nearest = known
                least = distance
    return nearest
