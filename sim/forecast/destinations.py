"""The destinations that matter, so that a move offers a few cells rather than all."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, BLINDING, DANGEROUS, FULL_LIGHT, UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit
from affray.sim.forecast.caching_rules import caches_of
from affray.sim.forecast.destination_cache import Destination, Survey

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
_ON_ANY_BOARD: Final = 3  # the first so many reasons apply on any board


def destinations(battle: Battle, unit: Unit, budget: int, most_steps: int = 0) -> list[Destination]:
    """For each reason to move, the cheapest cell within `budget` that serves it best.

    Among areas, every area within the budget is one. `most_steps`, if given, limits the route too.
    """
    destination_cache = caches_of(battle).destinations.as_things_stand(battle, unit)
    for survey in destination_cache:
        if survey.dearest <= budget <= survey.budget and survey.most_steps == most_steps:
            return survey.found
    cells = battle.router.survey(battle, unit, budget)
    dearest = battle.router.spent(cells[len(cells) - 1]) if len(cells) > 0 else 0
    found = _choose_among(battle, unit, cells, most_steps)
    destination_cache.append(Survey(dearest, budget, most_steps, found))
    return found


def can_step_back(battle: Battle, unit: Unit, budget: int) -> bool:
    """Whether one step leads further from the foes: a quick proof that there are `destinations`."""
    board = battle.board
    if board.kind == AREAS:
        return False
    foes = _foes_of(battle, unit)
    gap = _gap(board, unit.position, foes)
    for cell in battle.router.first_steps(battle, unit, budget):
        if _gap(board, cell, foes) > gap:
            return True
    return False


def _foes_of(battle: Battle, unit: Unit) -> vec[i64]:
    """Where a unit's foes are known to be."""
    foes = vec[i64](capacity=len(battle.units))
    for other in battle.units:
        if other.side != unit.side and other.is_fighting():
            foes = append(foes, other.position_known_to(unit.side))
    return foes


def _gap(board: Board, cell: i64, foes: vec[i64]) -> i64:
    gap: i64 = UNREACHABLE
    for foe in foes:
        distance: i64 = board.distance(cell, foe)
        gap = distance if distance < gap else gap
    return gap


def _choose_among(
    battle: Battle, unit: Unit, cells: vec[i64], most_steps: int
) -> list[Destination]:
    router = battle.router
    if most_steps > 0:
        cells = vec[i64](
            [cell for cell in cells if len(router.surveyed_route(battle, unit, cell)) <= most_steps]
        )
    if battle.board.kind == AREAS:
        ranked = sorted([(int(router.spent(cell)), int(cell)) for cell in cells])
        return [Destination("", router.surveyed_route(battle, unit, cell)) for _, cell in ranked]
    best_cells = _best_cells(battle, unit, cells)
    found: list[Destination] = []
    for reason in range(len(best_cells)):
        cell = best_cells[reason]
        is_new = cell != unit.position
        for earlier in range(reason):
            is_new = is_new and best_cells[earlier] != cell
        if is_new:
            found.append(Destination(_REASONS[reason], router.surveyed_route(battle, unit, cell)))
    return found


def _best_cells(battle: Battle, unit: Unit, cells: vec[i64]) -> vec[i64]:
    """The best cell for each reason. The unit's own cell stands for none."""
    router = battle.router
    scorer = _CellScorer(battle, unit)
    scorer.judge(unit.position)
    best_cells = vec[i64]([unit.position] * len(_REASONS))
    best_merits = scorer.merits[:]
    reasons = scorer.reasons
    best_costs = vec[i64]([-1] * len(_REASONS))
    merits = scorer.merits
    for cell in cells:
        scorer.judge(cell)
        spent = router.spent(cell)
        for reason in reasons:
            merit = merits[reason]
            if merit > best_merits[reason] or (
                merit == best_merits[reason]
                and spent == best_costs[reason]
                and battle.tiebreak(unit.index, cell)
                < battle.tiebreak(unit.index, best_cells[reason])
            ):
                best_cells[reason] = cell
                best_merits[reason] = merit
                best_costs[reason] = spent
    return best_cells


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class _CellScorer:
    """Judges how well cells serve each reason. `foe` is the one of `foes` that is now nearest."""

    def __init__(self, battle: Battle, unit: Unit) -> None:
        foes = _foes_of(battle, unit)
        self.battle = battle
        self.board = battle.board
        self.foe: i64 = _nearest(battle, unit, foes)
        self.foes = foes
        self.reach: i64 = unit.reach()
        self.goals = [each for each in battle.encounter.objectives if each.side == unit.side]
        self.merits = vec[i64]([0] * len(_REASONS))
        self.reasons = _reasons_on(battle.board, len(self.goals) > 0)

    def judge(self, cell: i64) -> None:
        board = self.board
        merits = self.merits
        gap: i64 = UNREACHABLE
        has_a_shot = False
        for other in self.foes:
            distance: i64 = board.distance(cell, other)
            gap = distance if distance < gap else gap
            has_a_shot = has_a_shot or (distance <= self.reach and board.sees(cell, other))
        merits[0] = -i64(board.distance(cell, self.foe))
        merits[1] = gap
        merits[2] = gap if has_a_shot else i64(-1)
        if len(self.reasons) > _ON_ANY_BOARD:
            self._judge_the_ground(cell)

    def _judge_the_ground(self, cell: i64) -> None:
        board = self.board
        merits = self.merits
        ground = board.ground(cell)
        harmful = ground.airless or ground.light == BLINDING or ground.terrain == DANGEROUS
        merits[3] = board.cover_from(self.foe, cell)
        merits[4] = 0 if board.sees(self.foe, cell) else 1
        merits[5] = ground.height
        merits[6] = -i64(min(ground.light, FULL_LIGHT))
        merits[7] = 0 if harmful or ground.is_harmful else 1
        if self.goals:
            to_goal = UNREACHABLE
            for objective in self.goals:
                to_goal = min(to_goal, objective.distance(self.battle, cell))
            merits[8] = -i64(to_goal)


def _reasons_on(board: Board, has_goals: bool) -> vec[i64]:
    """The reasons in which a board's cells can differ."""
    is_varied = board.grounds > 1 or board.has_cover or board.has_thin_walls
    is_varied = is_varied or len(board.patches) > 0
    can_differ = [
        True,
        True,
        True,
        board.has_cover,
        is_varied,
        board.has_heights,
        board.has_odd_light,
        is_varied,
        has_goals,
    ]
    reasons = vec[i64](capacity=len(can_differ))
    for reason in range(len(can_differ)):
        if can_differ[reason]:
            reasons = append(reasons, reason)
    return reasons


def _nearest(battle: Battle, unit: Unit, cells: vec[i64]) -> i64:
    nearest: i64 = unit.position
    least: i64 = -1
    for cell in cells:
        distance: i64 = battle.board.distance(unit.position, cell)
        if (
            least < 0
            or distance < least
            or (distance == least and _is_luckier(battle, unit, cell, nearest))
        ):
            nearest = cell
            least = distance
    return nearest


def _is_luckier(battle: Battle, unit: Unit, cell: i64, other: i64) -> bool:
    luck, other_luck = battle.tiebreak(unit.index, cell), battle.tiebreak(unit.index, other)
    return luck < other_luck or (luck == other_luck and cell < other)
