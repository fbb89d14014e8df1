"""The destinations that matter, so that a move offers a few cells rather than all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board import AREAS, BLINDING, DANGEROUS, FULL_LIGHT, UNREACHABLE
from affray.sim.units import Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle

_REASONS: Final = (
    "advance",
    "withdraw",
    "long_shot",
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
    foes = [
        other.cell_known_to(unit.side)
        for other in battle.units
        if other.side != unit.side and other.is_fighting()
    ]
    foe = _nearest(battle, unit, foes)
    best_cells = [unit.cell] * len(_REASONS)
    best_merits = _merits(battle, unit, unit.cell, foe, foes)
    for cell in cells:
        merits = _merits(battle, unit, cell, foe, foes)
        for reason in range(len(merits)):
            if merits[reason] < best_merits[reason]:
                continue
            held = best_cells[reason]
            if merits[reason] > best_merits[reason] or (
                held != unit.cell
                and router.spent(cell) == router.spent(held)
                and battle.lot(unit.index, cell) < battle.lot(unit.index, held)
            ):
                best_cells[reason] = cell
                best_merits[reason] = merits[reason]
    found: list[Destination] = []
    for reason, cell in enumerate(best_cells):
        if cell != unit.cell and cell not in best_cells[:reason]:
            found.append(Destination(_REASONS[reason], router.surveyed_route(battle, unit, cell)))
    return found


def _merits(battle: Battle, unit: Unit, cell: int, foe: int, foes: list[int]) -> vec[i64]:
    """How well a cell serves each reason. `foe` is the one of `foes` that is now nearest."""
    board = battle.board
    ground = board.ground(cell)
    harmful = ground.airless or ground.light == BLINDING or ground.terrain == DANGEROUS
    gap = UNREACHABLE
    reach = unit.reach()
    has_a_shot = False
    for other in foes:
        distance = board.distance(cell, other)
        gap = min(gap, distance)
        has_a_shot = has_a_shot or (distance <= reach and board.sees(cell, other))
    to_goal = UNREACHABLE
    for objective in battle.encounter.objectives:
        if objective.side == unit.side:
            to_goal = min(to_goal, objective.distance(battle, cell))
    cover = board.cover_from(foe, cell)
    return vec[i64](
        [
            -board.distance(cell, foe),
            gap,
            gap if has_a_shot else -1,
            cover,
            0 if board.sees(foe, cell) else 1,
            ground.height,
            -min(ground.light, FULL_LIGHT),
            0 if harmful else 1,
            -to_goal,
        ]
    )


def _nearest(battle: Battle, unit: Unit, cells: list[int]) -> int:
    ranked = [
        (battle.board.distance(unit.cell, cell), battle.lot(unit.index, cell), cell)
        for cell in cells
    ]
    return min(ranked)[2] if ranked else unit.cell
