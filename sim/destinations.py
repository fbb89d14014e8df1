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
    best_cells = _best_cells(battle, unit, cells, foe, foes)
    found: list[Destination] = []
    for reason, cell in enumerate(best_cells):
        if cell != unit.cell and cell not in best_cells[:reason]:
            found.append(Destination(_REASONS[reason], router.surveyed_route(battle, unit, cell)))
    return found


def _best_cells(
    battle: Battle, unit: Unit, cells: list[int], foe: int, foes: list[int]
) -> list[int]:
    """By reason. The unit's own cell stands for none."""
    router = battle.router
    scout = _Scout(battle, unit, foe, foes)
    scout.judge(unit.cell)
    best_cells = [unit.cell] * len(_REASONS)
    best_merits = scout.merits[:]
    best_costs = vec[i64]([-1] * len(_REASONS))
    merits = scout.merits
    for cell in cells:
        scout.judge(cell)
        spent: i64 = router.spent(cell)
        for reason in range(len(merits)):
            merit = merits[reason]
            if merit > best_merits[reason] or (
                merit == best_merits[reason]
                and spent == best_costs[reason]
                and battle.lot(unit.index, cell) < battle.lot(unit.index, best_cells[reason])
            ):
                best_cells[reason] = cell
                best_merits[reason] = merit
                best_costs[reason] = spent
    return best_cells


@final
class _Scout:
    """Judges how well cells serve each reason. `foe` is the one of `foes` that is now nearest."""

    def __init__(self, battle: Battle, unit: Unit, foe: int, foes: list[int]) -> None:
        self.battle = battle
        self.foe = foe
        self.foes = vec[i64](foes)
        self.reach: i64 = unit.reach()
        self.goals = [each for each in battle.encounter.objectives if each.side == unit.side]
        self.merits = vec[i64]([0] * len(_REASONS))

    def judge(self, cell: int) -> None:
        board = self.battle.board
        ground = board.ground(cell)
        harmful = ground.airless or ground.light == BLINDING or ground.terrain == DANGEROUS
        gap: i64 = UNREACHABLE
        has_a_shot = False
        for other in self.foes:
            distance: i64 = board.distance(cell, other)
            gap = distance if distance < gap else gap
            has_a_shot = has_a_shot or (distance <= self.reach and board.sees(cell, other))
        to_goal = UNREACHABLE
        for objective in self.goals:
            to_goal = min(to_goal, objective.distance(self.battle, cell))
        merits = self.merits
        merits[0] = -i64(board.distance(cell, self.foe))
        merits[1] = gap
        merits[2] = gap if has_a_shot else -1
        merits[3] = board.cover_from(self.foe, cell)
        merits[4] = 0 if board.sees(self.foe, cell) else 1
        merits[5] = ground.height
        merits[6] = -i64(min(ground.light, FULL_LIGHT))
        merits[7] = 0 if harmful else 1
        merits[8] = -i64(to_goal)


def _nearest(battle: Battle, unit: Unit, cells: list[int]) -> int:
    ranked = [
        (battle.board.distance(unit.cell, cell), battle.lot(unit.index, cell), cell)
        for cell in cells
    ]
    return min(ranked)[2] if ranked else unit.cell
