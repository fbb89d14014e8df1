"""The movement actions (§5.3.3, §5.5), standing up, and flight."""

from __future__ import annotations

from typing import Any, Final, final

from affray.rules.heroes3d6.actions.cover import IN_COVER
from affray.rules.heroes3d6.actions.simple import can_pay_an_rp
from affray.rules.heroes3d6.attack import can_strike, forecast_strike, range_of
from affray.rules.heroes3d6.conditions import ENRAGED, KNOCKED_DOWN, MOUNTED, knock_down
from affray.rules.heroes3d6.durations import afflict
from affray.rules.heroes3d6.forecast import worth_of_a_reaction
from affray.rules.heroes3d6.hooks import EXPOSED, RISING, Roll
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, chance_to_pass, check, skill_roll, totals
from affray.rules.heroes3d6.sizes import has_room
from affray.rules.heroes3d6.terrain import land_badly, risk_of_landing_badly
from affray.rules.heroes3d6.travel import (
    arrive,
    cost_of,
    extra_cost_of_moving,
    forecast_journey,
    leaves_its_mount,
    most_steps,
    pace,
    shape_journey,
    travel,
    within_a_move,
)
from affray.rules.heroes3d6.unit import RUN, WALK, HeroesUnit, unit_at, units_of
from affray.sim.board.bodies import ON_GROUND
from affray.sim.board.cells import NO_COVER, OPEN, STEP
from affray.sim.core.battle import Battle
from affray.sim.core.events import signal
from affray.sim.core.options import (
    ANYWHERE,
    APPROACH,
    BASIC,
    MOVE,
    RECOVER,
    STAND,
    Action,
    Forecast,
    Option,
)
from affray.sim.core.units import FLED
from affray.sim.core.zones import forecast_crossing
from affray.sim.forecast.destinations import destinations
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.doors import is_at_a_door, open_door
from affray.sim.kit.log_entries import lapse
from affray.sim.kit.moves import Movement

_JUMP: Final = 11


class Travel(Movement[HeroesUnit]):
    """A Walk or a Run. One with a `perk` is paid for with an RP instead of an AP."""

    def __init__(self, name: str, tags: int, gait: int, perk: str = "") -> None:
        super().__init__(name, tags, 0 if perk else 1, True)
        self.gait = gait
        self.perk = perk

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        if self.perk and not (unit.knows(self.perk) and can_pay_an_rp(battle, unit)):
            return False
        return not (unit.effects and unit.has(KNOCKED_DOWN))

    def along(self, battle: Battle, unit: HeroesUnit, route: list[int]) -> Option | None:
        return self.head_along(battle, unit, route)

    def plan(
        self, battle: Battle, unit: HeroesUnit, route: list[int], target: int
    ) -> Option | None:
        route = within_a_move(battle, unit, self.gait, route)
        cost = self.price(battle, unit, route)
        return Option(self, cost, target, route) if route and cost <= unit.action_points else None

    def price(self, battle: Battle, unit: HeroesUnit, route: list[int]) -> int:
        return cost_of(battle, unit, self.gait, route) - (1 if self.perk else 0)

    def set_off(self, battle: Battle, unit: HeroesUnit, option: Option, route: list[int]) -> bool:
        route = within_a_move(battle, unit, self.gait, route)
        journey = shape_journey(battle, unit, self.gait, route)
        # What has hindered it since it declared costs nothing until it next does (§5.1.2).
        if not route or self.price(battle, unit, route) - journey.extra_cost > option.cost:
            return lapse(battle, unit, option, "dangerous_terrain" if route else "no_way")
        unit.reaction_points -= 1 if self.perk else 0
        battle.record_action(unit, option)
        return travel(battle, journey)

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        preview.reaction_points -= 1 if self.perk else 0
        if leaves_its_mount(battle, preview, option.route):
            preview.set_stacks(MOUNTED, 0)
        arrive(preview, option.route[-1], self.gait)

    def forecast_way(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        forecast = forecast_journey(battle, shape_journey(battle, unit, self.gait, option.route))
        if self.perk:
            forecast.dealt -= worth_of_a_reaction(battle, unit) / max(1, unit.reaction_points)
        return forecast


def _is_nearest(battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
    distance = battle.board.distance(unit.position, target.position)
    for foe in units_of(battle):
        if unit.knows_of_foe(foe) and battle.board.distance(unit.position, foe.position) < distance:
            return False
    return True


@final
class Approach(Travel):
    """One move towards wherever a foe stands when the move resolves, stopping once in range.

    If by then a shut door is its next step, the AP goes to opening that.
    """

    def __init__(self, gait: int, perk: str = "") -> None:
        super().__init__("approach", MOVE | APPROACH | (BASIC if gait == WALK else 0), gait, perk)
        self.detail = perk or ("walk" if gait == WALK else "run")

    def _route(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> list[int]:
        reach = 0 if target.is_hidden() else range_of(battle, unit, target, unit.basic_mode())
        return battle.router.toward(battle, unit, target.position_known_to(unit.side), reach)

    def aim(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Option | None:
        if target.side == unit.side or not target.is_active():
            return None
        if unit.effects and unit.has(ENRAGED) and not _is_nearest(battle, unit, target):
            return None
        return self.head_along(battle, unit, self._route(battle, unit, target), target.index)

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        route = self._route(battle, unit, unit_at(battle, option.target))
        if is_at_a_door(battle, unit, route) and option.cost >= battle.rules.door_cost:
            open_door(battle, unit, route[0])
            return False
        return (
            self.set_off(battle, unit, option, route)
            if route
            else lapse(battle, unit, option, "no_need")
        )


class Move(Travel):
    """One move to a set place."""

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return super().is_ready(battle, unit) and not unit.has(ENRAGED)

    def options(self, battle: Battle, unit: HeroesUnit) -> list[Option]:
        options: list[Option] = []
        areas = pace(battle, unit, self.gait)
        steps = most_steps(battle, unit, self.gait)
        for destination in destinations(battle, unit, 2 * STEP * areas, steps) if areas else []:
            option = self.along(battle, unit, destination.route)
            if option is not None and len(option.route) == len(destination.route):
                option.detail = destination.reason
                options.append(option)
        return options

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        if not battle.board.is_a_step(unit.position, option.route[0]):
            return lapse(battle, unit, option, "out_of_place")
        return self.set_off(battle, unit, option, option.route)


@final
class Crawl(Move):
    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return unit.has(KNOCKED_DOWN) and not unit.has(ENRAGED)


@final
class Jump(Move):
    """A jump into or out of bad ground, which ignores the terrain."""

    def _roll(self, battle: Battle, unit: HeroesUnit) -> Roll:
        return skill_roll(battle, unit, "athletics", _JUMP, "jump")

    def options(self, battle: Battle, unit: HeroesUnit) -> list[Option]:
        board = battle.board
        here = board.ground(unit.position)
        cost = 1 + extra_cost_of_moving(battle, unit)
        return [
            Option(self, cost, route=[cell])
            for cell in board.positions[unit.position].neighbours
            if max(here.terrain, board.ground(cell).terrain) > OPEN
            and board.ground(cell).height <= here.height
            and not (here.water or board.ground(cell).water)
            and cost <= unit.action_points
            and pace(battle, unit, WALK) > 0
            and has_room(battle, unit, cell)
        ]

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        cell = option.route[0]
        if (
            cell not in battle.board.positions[unit.position].neighbours
            or pace(battle, unit, WALK) == 0
        ):
            return lapse(battle, unit, option, "out_of_place")
        battle.record_action(unit, option)
        margin = check(battle, self._roll(battle, unit))
        if margin <= -CRITICAL_STEP:
            knock_down(battle, unit)
            land_badly(battle, unit, margin)
        elif margin >= 0:
            unit.gait = max(unit.gait, WALK)
            unit.has_braved_terrain = True
            battle.move(unit, cell, "jump")
        return margin >= 0

    def forecast_way(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        roll = self._roll(battle, unit)
        forecast = Forecast(chance_to_pass(roll))
        forecast.risk = risk_of_landing_badly(battle, roll)
        fallen = unit.clone()
        fallen.set_stacks(KNOCKED_DOWN, 1)
        falls = 1.0 - totals(roll).at_least(roll.needed - CRITICAL_STEP + 1)
        score_change(battle, unit.side, unit, fallen, falls, forecast)
        forecast_crossing(battle, unit, option.route, forecast)
        return forecast

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        """Forecast the jump. Arriving is no gain where a Walk would get there as soon."""
        if unit.has(MOUNTED) or cost_of(battle, unit, WALK, option.route) > option.cost:
            return super().forecast(battle, unit, option)
        return self.forecast_way(battle, unit, option)


def _rise(battle: Battle, unit: HeroesUnit) -> bool:
    if signal(RISING, battle, unit):
        battle.lift(unit, KNOCKED_DOWN)
    return not unit.has(KNOCKED_DOWN)


@final
class StandUp(Action[HeroesUnit]):
    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return len(unit.effects) > 0 and unit.has(KNOCKED_DOWN)

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        return _rise(battle, unit)

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        preview.set_stacks(KNOCKED_DOWN, 0)

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        """Add what standing gains for the attacks that the unit's other points could make."""
        forecast = super().forecast(battle, unit, option)
        risen = unit.clone()
        self.apply_preview(battle, risen, option)
        mode = unit.basic_mode()
        best = 0.0
        for foe in units_of(battle):
            if foe.side != unit.side and can_strike(battle, unit, foe, mode):
                prone = forecast_strike(battle, unit, foe, mode).harm
                best = max(best, forecast_strike(battle, risen, foe, mode).harm - prone)
        forecast.dealt += best * max(0, unit.action_points - option.cost)
        return forecast


@final
class Bolt(Action[HeroesUnit]):
    """A round of Running: in Panic for a way out, and in Terror for cover to cower in."""

    def __init__(self, name: str) -> None:
        super().__init__(name, MOVE, 1)

    def _route(self, battle: Battle, unit: HeroesUnit) -> list[int]:
        if self is FLEE:
            return battle.router.to_exit(battle, unit)
        board = battle.board
        first = board.body_at(unit.position).firsts[ON_GROUND]
        shelters = [
            (board.distance(unit.position, cell), battle.tiebreak(unit.index, cell), cell)
            for cell in range(first, first + board.size)
            if board.ground(cell).cover != NO_COVER and not board.ground(cell).blocked
        ]
        return battle.router.to_position(battle, unit, min(shelters)[2]) if shelters else []

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        points = option.cost
        if unit.has(KNOCKED_DOWN):
            points -= 1
            if not _rise(battle, unit):
                return False
        gait = RUN if pace(battle, unit, RUN) > 0 else WALK
        while pace(battle, unit, gait) > 0:
            route = self._route(battle, unit)
            if is_at_a_door(battle, unit, route) and points >= battle.rules.door_cost:
                points -= battle.rules.door_cost
                open_door(battle, unit, route[0])
                continue
            route = within_a_move(battle, unit, gait, route)
            points -= cost_of(battle, unit, gait, route)
            if points < 0:
                return False
            if self is FLEE and battle.board.positions[unit.position].is_exit:
                signal(EXPOSED, battle, unit)
                battle.set_status(unit, FLED, "escaped")
                return True
            if self is COWER and battle.board.ground(unit.position).cover != NO_COVER:
                afflict(battle, unit, IN_COVER)
                return True
            if not (route and travel(battle, shape_journey(battle, unit, gait, route))):
                return False
        return False


FLEE: Final = Bolt("flee")
COWER: Final = Bolt("cower")
_WALK_UP: Final = Approach(WALK)
MOVES: Final[list[Action[Any]]] = [
    _WALK_UP,
    Approach(RUN),
    Move("walk", MOVE | ANYWHERE, WALK),
    Move("run", MOVE | ANYWHERE, RUN),
    StandUp("stand", MOVE | STAND | RECOVER, 1),
    Crawl("crawl", MOVE, WALK),
    Jump("jump", MOVE, WALK),
]


def on_past_the_door(battle: Battle, option: Option) -> Option:
    """The option to open a door on the way to a foe, or a Walk if another has opened the door."""
    is_open = battle.board.is_open(option.door)
    return Option(_WALK_UP, option.cost, option.target) if is_open else option
