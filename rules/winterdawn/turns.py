"""Initiative, the countdown, and turns whole, delayed or split."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.winterdawn.actions.movement import STAND_UP, movement_of, riding_cost, speed_of
from affray.rules.winterdawn.actions.virtues import reckon_virtue
from affray.rules.winterdawn.conditions import MOUNTED, PRONE, ROLLING, metres_between, slowness_of
from affray.rules.winterdawn.forecast import pair_key, threat
from affray.rules.winterdawn.holds import UNCONSCIOUS
from affray.rules.winterdawn.initiative import acts_later, roll_initiative
from affray.rules.winterdawn.injuries import BLEEDING_OUT, INCAPACITATED, bleed_out, mark_ailments
from affray.rules.winterdawn.mounts import forecast_balking
from affray.rules.winterdawn.opportunity import forecast_opportunities
from affray.rules.winterdawn.pools import free_test
from affray.rules.winterdawn.positions import turn_to
from affray.rules.winterdawn.spirit import break_the_spent, surge
from affray.rules.winterdawn.unit import (
    METRE,
    METRES_BETWEEN_AREAS,
    NO_LIMIT,
    WinterDawnUnit,
    unit_at,
    units_of,
)
from affray.sim.board.cells import AREAS
from affray.sim.core.agenda import Entry
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose, takes_defaults
from affray.sim.core.events import TURN_ENDS, TURN_STARTS, signal
from affray.sim.core.options import DEFEND, PREPARE, Action, Forecast, Option
from affray.sim.core.router import Router
from affray.sim.core.units import DOWN, FLEEING, Unit
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.forecast.destination_cache import DestinationCache
from affray.sim.forecast.nearest import Nearest
from affray.sim.kit.bodies import at_best_speed
from affray.sim.kit.facing import FRONT, arc, facing_towards
from affray.sim.kit.moves import run_if_fleeing
from affray.sim.kit.turns import begin_turn, end_turn, next_action, schedule_turn

TURN: Final = BLEEDING_OUT + 1
REST_OF_TURN: Final = TURN + 1
_FOES_FACED: Final = 6
_CHANCE_TO_COME: Final = 0.5


@final
class Hold(Action[WinterDawnUnit]):
    """Delaying the turn, or its rest and a second action, to the negative of initiative."""

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return unit.can_hold

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        """With nobody to strike now, the attack on a foe who may come nearer in the meantime."""
        forecast = Forecast()
        if unit.action_points == 0 or unit.weapon.is_far() or unit.creature.spells:
            return forecast
        reach = unit.movement // METRE + _metres_of_reach(battle, unit)
        comer: WinterDawnUnit | None = None
        nearest = 0
        for foe in units_of(battle):
            if foe.side == unit.side or not foe.is_fighting() or foe.is_hidden():
                continue
            metres = metres_between(battle, unit, foe)
            if metres <= reach:
                return forecast
            is_coming = acts_later(foe, unit) and not (foe.weapon.is_far() or foe.creature.spells)
            is_nearest = is_coming and (comer is None or metres < nearest)
            if is_nearest and metres <= reach + speed_of(battle, foe):
                comer, nearest = foe, metres
        if comer is not None and battle.board.sees(unit.position, comer.position):
            speed = max(1, speed_of(battle, unit))
            moves = max(1, (nearest - unit.weapon.farthest + speed - 1) // speed)
            # A threat is divided by the square of the moves that it needs.
            forecast.dealt = _CHANCE_TO_COME * moves * moves * battle.threat(unit, comer)
        return forecast


def _metres_of_reach(battle: Battle, unit: WinterDawnUnit) -> int:
    return 0 if battle.board.kind == AREAS else unit.weapon.farthest


@final
class Face(Action[WinterDawnUnit]):
    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.facing = option.amount


HOLD: Final = Hold("hold", PREPARE, 0)
FACE: Final = Face("face", DEFEND, 0)


@final
class WinterDawn(CachingRules):
    _riding_router: Router | None = None

    def route_for(self, battle: Battle, is_riding: bool) -> None:
        """Have the battle find and price routes as for a rider, or as for one on foot."""
        router = self.router
        if is_riding and self.board.has_heights:
            if self._riding_router is None:
                self._riding_router = Router(self.board, riding_cost, router.shared)
            router = self._riding_router
        elif self.board.has_heights:
            self.destinations = DestinationCache()  # those made from the saddle no longer hold
        battle.router = router

    def open(self, battle: Battle) -> None:
        for unit in units_of(battle):
            self.on_arrival(battle, unit)
            unit.refill_pools()
            mark_ailments(battle, unit)
            roll_initiative(battle, unit, battle.is_surprised(unit))

    def on_arrival(self, battle: Battle, unit: Unit) -> None:
        arrival = cast(WinterDawnUnit, unit)
        for cell in [] if battle.board.kind == AREAS else _foes_by_distance(battle, arrival)[:1]:
            turn_to(battle, arrival, facing_towards(battle, arrival, cell))

    def start_round(self, battle: Battle) -> None:
        for unit in units_of(battle):
            if battle.round > 1:
                unit.refill_pools()
                unit.stun_limit = min(unit.stun_limit + 1, unit.next_stun_limit)
                unit.next_stun_limit = NO_LIMIT
                battle.lift(unit, ROLLING)
                mark_ailments(battle, unit)
            may_rise = battle.encounter.has_abilities and unit.has_fallen()
            if unit.is_active() or may_rise or (unit.status == DOWN and unit.has(UNCONSCIOUS)):
                _schedule(battle, unit, unit.initiative, TURN)

    def play(self, battle: Battle, entry: Entry) -> None:
        unit = unit_at(battle, entry.unit)
        if entry.kind == BLEEDING_OUT:
            bleed_out(battle, unit)
        elif unit.is_active():
            take_turn(battle, unit, entry.kind == TURN)
        elif unit.status == DOWN and unit.has(UNCONSCIOUS) and entry.kind == TURN:
            _try_to_wake(battle, unit)

    def close(self, battle: Battle) -> None:
        for unit in units_of(battle):
            reckon_virtue(battle, unit)
            if unit.side == battle.winner and not unit.has_fallen():
                surge(battle, unit)

    def forecast_walk(
        self, battle: Battle, unit: Unit, route: list[int], forecast: Forecast
    ) -> None:
        forecast_balking(battle, cast(WinterDawnUnit, unit), route, forecast)
        forecast_opportunities(battle, cast(WinterDawnUnit, unit), route, forecast)

    def pace(self, battle: Battle, unit: Unit) -> float:
        mover = cast(WinterDawnUnit, unit)
        movement = at_best_speed(battle.board, unit.position, movement_of(battle, mover))
        metres = float(movement) / (METRE * slowness_of(battle, mover))
        return metres / METRES_BETWEEN_AREAS if battle.board.kind == AREAS else metres

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return threat(battle, cast(WinterDawnUnit, attacker), cast(WinterDawnUnit, target))

    def pair_key(self, battle: Battle, attacker: Unit, target: Unit) -> int:
        return pair_key(battle, cast(WinterDawnUnit, attacker), cast(WinterDawnUnit, target))


def _schedule(battle: Battle, unit: WinterDawnUnit, count: int, kind: int) -> None:
    """Schedule a turn: the highest count first, then the most Spirit, then at random."""
    schedule_turn(battle, unit, (count << 12) + unit.spirit, kind)


def take_turn(battle: Battle, unit: WinterDawnUnit, is_fresh: bool = True) -> None:
    turn = begin_turn(battle, unit)
    count = unit.initiative
    if is_fresh:
        unit.is_in_stance = False
        signal(TURN_STARTS, battle, unit)
        unit.movement = movement_of(battle, unit)
    unit.action_points = 1
    unit.can_hold = is_fresh and count > 0
    unit.is_in_second_action = not is_fresh and unit.has_rolled_an_action
    unit.is_acting = unit.can_draw = True
    is_held = False
    _route_for(battle, unit)
    while not is_held and (option := next_action(battle, unit, turn)) is not None:
        if option.action is HOLD:
            battle.record_action(unit, option)
            _schedule(battle, unit, -count, REST_OF_TURN)
            is_held = True
        else:
            option.action.perform(battle, unit, option)
            break_the_spent(battle)
            _route_for(battle, unit)
    battle.cause = turn
    if unit.status == FLEEING and not battle.is_decided() and STAND_UP.is_ready(battle, unit):
        STAND_UP.perform(battle, unit, Option(STAND_UP, 0))
        battle.cause = turn
    run_if_fleeing(battle, unit)
    battle.router = battle.rules.router
    unit.is_acting = unit.can_follow_up = unit.is_in_second_action = False
    unit.action_points = 0
    if unit.is_fighting() and battle.board.kind != AREAS and not battle.is_decided():
        _choose_facing(battle, unit)
    if not is_held:
        unit.movement = 0
        if battle.encounter.has_abilities:
            end_turn(battle, unit, turn)
        else:
            signal(TURN_ENDS, battle, unit)  # which a taunt hears


def _route_for(battle: Battle, unit: WinterDawnUnit) -> None:
    if unit.creature.mount is not None:
        cast(WinterDawn, battle.rules).route_for(battle, unit.has(MOUNTED))


def _foes_by_distance(battle: Battle, unit: WinterDawnUnit) -> list[int]:
    """The cells of a unit's nearest few foes."""
    ranking = Nearest(_FOES_FACED)
    for foe in battle.units:
        if foe.side != unit.side and foe.is_fighting():
            distance = battle.board.distance(unit.position, foe.position)
            if ranking.has_room_at(distance):
                ranking.offer(foe.position, distance, battle.tiebreak(unit.index, foe.position))
    return ranking.chosen()


def _choose_facing(battle: Battle, unit: WinterDawnUnit) -> None:
    """Ask which near foe a unit faces. The default is to keep a nearest foe in front."""
    board = battle.board
    foes = _foes_by_distance(battle, unit)
    if not foes:
        return
    least = board.distance(unit.position, foes[0])
    is_facing_one = any(
        board.distance(unit.position, cell) == least
        and arc(board, unit.position, unit.facing, cell) == FRONT
        for cell in foes
    )
    if is_facing_one and takes_defaults(battle, unit):
        return
    facings = [unit.facing] if is_facing_one else []
    for cell in foes:
        if not any(arc(board, unit.position, facing, cell) == FRONT for facing in facings):
            facings.append(facing_towards(battle, unit, cell))
    options = [Option(FACE, 0, amount=facing) for facing in facings]
    facing = choose(battle, unit, DETAIL, options).amount
    if facing != unit.facing:
        turn_to(battle, unit, facing)


def _try_to_wake(battle: Battle, unit: WinterDawnUnit) -> None:
    """Roll to come round. The choked fight on, and the incapacitated stay down."""
    was_choked = not unit.has(INCAPACITATED)
    mos = free_test(battle, unit, "resist_fatigue" if was_choked else "resist_shock")
    if mos > 0:
        battle.lift(unit, UNCONSCIOUS, mos)
    if was_choked and not unit.has(UNCONSCIOUS):
        unit.set_stacks(PRONE, 1)
        battle.restore(unit, "came_round")
