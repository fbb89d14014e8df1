"""Shove, and what a successful one can do: floor, push or crush."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.actions.grapple import chance_to_outwrestle, wrestle
from affray.rules.rhod.actions.prospects import known_foes, worst_threat
from affray.rules.rhod.actions.stealth import reveal
from affray.rules.rhod.conditions import DAZED
from affray.rules.rhod.damage import forecast_damage, hurt
from affray.rules.rhod.distances import can_touch
from affray.rules.rhod.hooks import FORECAST_MOVE, ForecastEvent
from affray.rules.rhod.stances import PRONE, set_stance, take_stance
from affray.rules.rhod.surroundings import CRUSH_DIE, FALLING, SHORTEST_FALL
from affray.rules.rhod.travel import forecast_maneuver, pace_of
from affray.rules.rhod.unit import RhodUnit, unit_at
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS, NO_COVER
from affray.sim.core.agenda import FIRST_OF_RULES
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import EFFECT, choose
from affray.sim.core.options import CONTROL, Action, Forecast, Option
from affray.sim.core.restrictions import IMMOVABLE, SWALLOWED
from affray.sim.core.units import Unit
from affray.sim.core.zones import forecast_pushing
from affray.sim.dice.distribution import pool
from affray.sim.dice.streams import DAMAGE
from affray.sim.forecast.scoring import score_change, score_finish
from affray.sim.kit.actions import ActionOnFoe, forecast_change, gain
from affray.sim.kit.bodies import is_airborne
from affray.sim.kit.moves import drop_to

_LAST_LEGS: Final = 0.3  # of staying power: the least that the last blows amount to
_ROUNDING: Final = 1e-9


@final
class KnockProne(Action[RhodUnit]):
    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        take_stance(battle, unit_at(battle, option.target), PRONE)
        return True

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        return _forecast_flooring(battle, unit, unit_at(battle, option.target), unit.action_points)


def _forecast_flooring(battle: Battle, shover: RhodUnit, target: RhodUnit, points: int) -> Forecast:
    """The gain to those who act before the target, the shover with the `points` it has left.

    The target then pays to stand, or stays down for the rest to profit: whichever costs it less.
    """
    floored = target.clone()
    set_stance(floored, PRONE)
    if is_airborne(battle.board, target.position):  # it falls
        return forecast_change(battle, shover.side, target, floored)
    foes = known_foes(battle, shover.side, target)
    due = _place_in_the_agenda(battle, target)
    usual = early = late = 0.0
    battle.rules.freeze_preview(floored)
    for foe in foes:
        threat = battle.threat(foe, target)
        usual += threat
        change = battle.threat(foe, floored) - threat
        if foe.index == shover.index:
            early += change * _share_of_a_turn(shover, points)
            late += change
        elif _place_in_the_agenda(battle, foe) >= due:
            early += change
        else:
            late += change
    upright = worst_threat(battle, target, foes)
    if_it_stays = upright - worst_threat(battle, floored, foes)
    battle.rules.freeze_preview(None)
    # Of more harm than it takes to fell the target, only a share is made surer.
    needed = min(1.0, max(_LAST_LEGS, target.staying_power()) / usual) if usual > 0.0 else 1.0
    forecast = gain(needed * (early + late), if_it_stays)
    if pace_of(battle, floored) == 0:
        return forecast
    risen = target.clone()
    risen.add_stacks(DAZED, 1)  # for the point that standing costs
    standing = gain(
        needed * early + forecast_maneuver(battle, floored).risk,
        upright - worst_threat(battle, risen, foes),
    )
    return standing if standing.worth() < forecast.worth() else forecast


def _place_in_the_agenda(battle: Battle, unit: Unit) -> int:
    """The higher, the sooner a unit's next turn. Before initiative, all are alike."""
    entries = battle.agenda.entries
    for place in range(len(entries)):
        if entries[place].unit == unit.index and entries[place].kind >= FIRST_OF_RULES:
            return place
    return -1


def _share_of_a_turn(unit: RhodUnit, points: int) -> float:
    """The share of a turn's attacks that so many action points pay for."""
    usual = unit.sheet.action_points
    for weapon in unit.creature.weapons:
        if 0 < weapon.cost <= usual and unit.can_wield(weapon):
            return float(max(0, min(points, usual)) // weapon.cost) / float(usual // weapon.cost)
    return 0.0


@final
class Push(Action[RhodUnit]):
    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        target = unit_at(battle, option.target)
        cell = option.route[0]
        lurker = battle.router.holder(battle, target, cell)
        if lurker is not None:
            reveal(battle, unit_at(battle, lurker.index))
            return False
        drop = drop_to(battle, target, cell)
        target.stride = 0
        battle.move(target, cell, "pushed")
        if drop >= SHORTEST_FALL:
            battle.impose(target, FALLING, drop)
        return True

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        forecast = Forecast()
        target = unit_at(battle, option.target)
        preview = target.clone()
        preview.position = option.route[0]
        if FORECAST_MOVE.is_heard(battle, preview, preview):
            FORECAST_MOVE.ask(battle, ForecastEvent(preview, preview, forecast))
        forecast_pushing(battle, target, option.route, forecast)
        drop = drop_to(battle, target, preview.position)
        if drop >= SHORTEST_FALL:
            preview.add_stacks(FALLING, drop)
        score_change(battle, unit.side, target, preview, 1.0, forecast)
        return forecast


@final
class Crush(Action[RhodUnit]):
    """Push the target into a wall, or against higher ground."""

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        rolled = battle.roll(unit.index, DAMAGE, CRUSH_DIE)
        hurt(battle, unit, unit_at(battle, option.target), rolled, "force", True)
        return True

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target)
        forecast = forecast_damage(target, pool(1, CRUSH_DIE, 1), "force", True)
        score_finish(battle, unit.side, target, forecast)
        return forecast


KNOCK_PRONE: Final = KnockProne("knock_prone", CONTROL, 0)
PUSH: Final = Push("push", CONTROL, 0)
CRUSH: Final = Crush("crush", CONTROL, 0)


def _pushes_that_matter(
    battle: Battle, shover: RhodUnit, target: RhodUnit, cells: list[int]
) -> list[int]:
    """The pushes worth forecasting: the most nearly straight back, and any on to other ground."""
    board = battle.board
    back = target.position
    farthest = -1
    for cell in cells:
        distance = board.distance(shover.position, cell)
        if distance < farthest or not _is_open(battle, shover, target, cell):
            continue
        if distance > farthest or _is_straighter(battle, shover, target, cell, back):
            back, farthest = cell, distance
    ground = board.ground(target.position)
    return [
        cell
        for cell in cells
        if cell == back
        or (board.ground(cell) is not ground and _is_open(battle, shover, target, cell))
    ]


def _is_straighter(
    battle: Battle, shover: RhodUnit, target: RhodUnit, cell: int, other: int
) -> bool:
    one = battle.board.off_line(shover.position, target.position, cell)
    another = battle.board.off_line(shover.position, target.position, other)
    if one != another:
        return one < another
    luck, other_luck = battle.tiebreak(shover.index, cell), battle.tiebreak(shover.index, other)
    return luck < other_luck or (luck == other_luck and cell < other)


def _is_solid(board: Board, position: int) -> bool:
    """Whether a body pushed there is crushed: not so against a river, or what it flies over."""
    if not board.ground(position).blocked:
        return False
    for cell in board.cells_of(position):
        ground = board.ground(cell)
        is_in_the_way = ground.cover > NO_COVER and not is_airborne(board, position)
        if ground.blocked and (ground.opaque or is_in_the_way):
            return True
    return False


def _is_open(battle: Battle, shover: RhodUnit, target: RhodUnit, position: int) -> bool:
    """Whether a position is a step from the target, and seems free."""
    if position not in battle.board.positions[target.position].neighbours:
        return False
    holder = battle.router.holder(battle, target, position)
    return holder is None or holder.is_hidden_from(shover.side)


def _is_by_a_thin_wall(board: Board, cell: int) -> bool:
    """Whether a thin wall runs beside a cell, so that a square next to it is not `touching`."""
    here = board.positions[cell]
    for near in board.cells_within(cell, 1):
        there = board.positions[near]
        if abs(there.x - here.x) + abs(there.y - here.y) == 1 and int(near) not in here.touching:
            return True
    return False


def _can_be_floored(target: RhodUnit) -> bool:
    return target.stance is not PRONE and PRONE.name not in target.traits.blocked_states


def _effects(
    battle: Battle, shover: RhodUnit, target: RhodUnit, is_brief: bool = False
) -> list[Option]:
    board = battle.board
    effects = [Option(KNOCK_PRONE, 0, target.index)] if _can_be_floored(target) else []
    if board.kind == AREAS or target.has(FALLING) or target.is_flagged(IMMOVABLE | SWALLOWED):
        return effects
    if is_brief and effects and board.is_bare() and not battle.encounter.has_zones:
        return effects  # with nothing to push it into, a step back does less than a fall
    beside_wall = board.has_thin_walls and any(
        _is_by_a_thin_wall(board, cell) for cell in board.cells_of(target.position)
    )
    cells: list[int] = []
    for cell in board.positions[target.position].touching:
        if board.step_span(target.position, cell) >> 1 > 1:  # a diagonal, where those are 10 ft
            continue
        if _is_solid(board, cell) or drop_to(battle, target, cell) < 0:
            beside_wall = True
        elif is_brief or _is_open(battle, shover, target, cell):
            cells.append(cell)
    if is_brief:
        cells = _pushes_that_matter(battle, shover, target, cells)
    effects += [Option(PUSH, 0, target.index, [cell]) for cell in cells]
    if beside_wall:
        effects.append(Option(CRUSH, 0, target.index))
    return effects


@final
class Shove(ActionOnFoe[RhodUnit]):
    def can_target(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        if not can_touch(battle, unit, target):
            return False
        return _can_be_floored(target) or len(_effects(battle, unit, target)) > 0

    def perform_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        if not wrestle(battle, unit, target, 0):
            return False
        effect = choose(battle, unit, EFFECT, _effects(battle, unit, target))
        battle.record_action(unit, effect)
        effect.action.perform(battle, unit, effect)
        return True

    def forecast_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Forecast:
        best: Forecast | None = None
        for effect in _effects(battle, unit, target, True):
            if effect.action is KNOCK_PRONE:
                forecast = _forecast_flooring(battle, unit, target, unit.action_points - self.cost)
            else:
                forecast = effect.action.forecast(battle, unit, effect)
            if best is None or forecast.worth() > best.worth() + _ROUNDING:
                best = forecast
        return (best or Forecast(0.0)).after(
            Forecast(chance_to_outwrestle(battle, unit, target, 0))
        )


SHOVE: Final = Shove("shove", CONTROL, 2)
