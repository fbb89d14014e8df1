"""Running, charging, dodge rolls, and going prone and getting up."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.actions.control import fall
from affray.rules.winterdawn.attack import attack_test, fight, forecast_attack
from affray.rules.winterdawn.conditions import MOUNTED, PRONE, ROLLING, metres_between, slowness_of
from affray.rules.winterdawn.dice_allocation import attempt
from affray.rules.winterdawn.holds import PINNED
from affray.rules.winterdawn.hooks import ACTION, DARING, FREE, PRUDENT, SPEED, Test
from affray.rules.winterdawn.mounts import forecast_balking
from affray.rules.winterdawn.opportunity import (
    CHARGING,
    after_provoking,
    forecast_opportunities,
    provoke,
)
from affray.rules.winterdawn.pools import die_for, log, result_odds, skill_test, throw, whole_pool
from affray.rules.winterdawn.positions import is_a_face, ranges_off
from affray.rules.winterdawn.unit import (
    METRE,
    METRES_BETWEEN_AREAS,
    RESOURCES,
    Skill,
    Weapon,
    WinterDawnUnit,
    unit_at,
)
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.options import (
    ATTACK,
    DECLINE,
    DEFEND,
    PREPARE,
    RECOVER,
    STAND,
    Action,
    Forecast,
    Option,
    TargetedAction,
)
from affray.sim.core.restrictions import NO_MOVING
from affray.sim.core.router import before_doors
from affray.sim.core.weapons import WeaponBase
from affray.sim.core.zones import forecast_crossing
from affray.sim.dice.streams import CHECK
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.bodies import is_airborne
from affray.sim.kit.itemising import (
    credit,
)
from affray.sim.kit.moves import MOVE_ACTION, affordable, levels_between, walk

_CANNOT_RUN: Final = 1000
_BEYOND_ANY_MOUNT: Final = 100_000  # in half metres
# By grade of terrain; dangerous counts as severe.
_HALF_METRES: Final = (2, 3, 4, 6, 8, 6)
_MOS_NOT_TO_FALL: Final = (0, 1, 2, 3, _CANNOT_RUN, 3)
_CHARGE_METRES_A_MOS: Final = 2
_MOUNT_RAN: Final = RESOURCES.counter("round in which its mount ran")


def step_cost(board: Board, cell: int, onward: int) -> int:
    if board.kind == AREAS:
        return METRES_BETWEEN_AREAS * METRE
    climb = levels_between(board, cell, onward)
    return max(_HALF_METRES[board.ground(onward).terrain], climb * METRE)


def riding_cost(board: Board, cell: int, onward: int) -> int:
    """A step's cost to a mount, which cannot climb. A route goes round a face, or else up to it."""
    return _BEYOND_ANY_MOUNT if is_a_face(board, cell, onward) else step_cost(board, cell, onward)


def speed_of(battle: Battle, unit: WinterDawnUnit) -> int:
    speed = SPEED.of(battle, unit, unit.creature.speed)
    # Among areas, whoever can move at all covers one in a turn.
    return max(speed, METRES_BETWEEN_AREAS) if speed > 0 and battle.board.kind == AREAS else speed


def movement_of(battle: Battle, unit: WinterDawnUnit) -> int:
    """A turn's movement. Among areas, even one at half speed has enough for a move."""
    speed = speed_of(battle, unit)
    if speed > 0 and battle.board.kind == AREAS:
        speed = max(speed, METRES_BETWEEN_AREAS * slowness_of(battle, unit))
    return speed * METRE


def _footing(battle: Battle, cells: list[int]) -> int:
    board = battle.board
    footing = 0
    for cell in cells:
        ground = board.ground(cell)
        if not (ground.water and board.body_at(cell).swim > 0):
            footing = max(footing, _MOS_NOT_TO_FALL[ground.terrain])
    return footing


def _can_run(battle: Battle, unit: WinterDawnUnit) -> bool:
    return (
        speed_of(battle, unit) > 0
        and not (unit.has(PRONE) or unit.is_flagged(NO_MOVING))
        and _footing(battle, [unit.position]) < _CANNOT_RUN
    )


def _running_test(battle: Battle, unit: WinterDawnUnit, leaning: int) -> Test:
    mount = unit.creature.mount
    if mount is None or not unit.has(MOUNTED):
        return skill_test(battle, unit, "running", ACTION, leaning)
    test = Test(unit, unit, Skill("running", mount.running, []), FREE, CHECK)
    test.sides = die_for(mount.strength)
    test.committed = 0 if unit.amount(_MOUNT_RAN) == battle.round else 1 + mount.running
    return test


def _run(battle: Battle, test: Test, footing: int, usual: int) -> int:
    """Roll to run (a mount rolls its own pool). Return the MoS left, or below 0 for a fall."""
    if test.source == ACTION:
        result = attempt(battle, test, usual)
    else:
        test.actor.set_amount(_MOUNT_RAN, battle.round)
        result = throw(battle, test)
        log(battle, test, result)
    if result < footing and test.actor.is_active():
        fall(battle, test.actor, test.actor, 0)
    return result - footing if test.actor.is_fighting() else -1


@final
class Run(Action[WinterDawnUnit]):
    """A running test, each MoS of which adds half the unit's speed to the turn's movement."""

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return _can_run(battle, unit) and _running_test(battle, unit, PRUDENT).committed > 0

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        mos = _run(
            battle, _running_test(battle, unit, PRUDENT), _footing(battle, [unit.position]), -1
        )
        unit.movement += max(0, mos) * speed_of(battle, unit) * METRE // 2
        return mos > 0

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        results = result_odds(_running_test(battle, preview, PRUDENT))
        mos = results.mean_within(_footing(battle, [preview.position]), results.high)
        preview.movement += int(mos * speed_of(battle, preview) * METRE / 2)

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        return Forecast(
            result_odds(_running_test(battle, unit, PRUDENT)).at_least(
                _footing(battle, [unit.position]) + 1
            )
        )


@final
class Charge(TargetedAction[WinterDawnUnit]):
    """A running test and an attack from one pool, which by default they share equally."""

    def __init__(self, weapon: Weapon, detail: str) -> None:
        super().__init__("charge", ATTACK, 1)
        self.weapon = weapon
        self.detail = detail

    def weapon_used(self) -> WeaponBase | None:
        return self.weapon

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        if not unit.weapon.is_one_with(self.weapon) or unit.has_rolled_an_action:
            return False
        is_fresh = unit.movement == movement_of(battle, unit)
        return is_fresh and _can_run(battle, unit) and unit.can_pay(self.weapon.shared_cost)

    def _strikes_with(self, unit: WinterDawnUnit) -> Weapon:
        """Its weapon, or its fists if it has been disarmed on the way."""
        return self.weapon if unit.weapon.is_one_with(self.weapon) else unit.melee_weapon()

    def aim(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Option | None:
        if (
            target.side == unit.side
            or not target.is_active()
            or not battle.board.sees(unit.position, target.position)
        ):
            return None
        if metres_between(battle, unit, target) < speed_of(battle, unit):
            return None
        reach = 0 if battle.board.kind == AREAS else self.weapon.farthest
        route = battle.router.toward(
            battle, unit, target.position, reach, min(reach, self.weapon.nearest)
        )
        if not route or ranges_off(battle, self.weapon, route[-1], target.position) > 0:
            return None
        if len(before_doors(battle.board, unit.position, route)) < len(route):
            return None
        running = self._running(battle, unit, target)
        needed = _footing(battle, route) + _mos_to_cover(battle, unit, route)
        return (
            Option(self, self.cost, target.index, route)
            if running.committed > 0 and result_odds(running).high >= needed
            else None
        )

    def _running(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Test:
        running = _running_test(battle, unit, DARING)
        if running.source == ACTION:
            striking = attack_test(battle, unit, target, self.weapon, ACTION).committed
            running.committed = min(running.committed, max(running.committed, striking) // 2)
        return running

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        target = unit_at(battle, option.target)
        running = self._running(battle, unit, target)
        needed = _mos_to_cover(battle, unit, option.route)
        mos = _run(battle, running, _footing(battle, option.route), running.committed)
        if mos < 0:
            return False
        unit.movement += min(mos, needed) * _CHARGE_METRES_A_MOS * METRE
        unit.set_amount(CHARGING, target.index + 1)
        walk(battle, unit, affordable(battle, unit, option.route))
        unit.set_amount(CHARGING, 0)
        unit.movement = 0
        weapon = self._strikes_with(unit)
        if (
            not (unit.is_fighting() and target.is_active() and unit.may_target(target))
            or unit.position != option.route[-1]
            or not (self.is_allowed(unit) and unit.can_pay(weapon.shared_cost))
        ):
            return False
        return fight(battle, _charging_attack(battle, unit, target, weapon, mos - needed))

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target).clone()
        running = self._running(battle, unit, target)
        preview = unit.clone()
        preview.set_amount(CHARGING, target.index + 1)
        approach = Forecast()
        forecast_balking(battle, preview, option.route, approach)
        forecast_opportunities(battle, preview, option.route, approach, target)
        forecast_crossing(battle, preview, option.route, approach)
        preview.position = option.route[-1]
        if running.source == ACTION:
            preview.action_dice += running.committed
            preview.action_pool = max(preview.action_pool, whole_pool(running, 0))
        needed = _footing(battle, option.route) + _mos_to_cover(battle, unit, option.route)
        results = result_odds(running)
        attacks = Forecast(0.0)
        for mos in range(needed, results.high + 1):
            hit = forecast_attack(
                battle, _charging_attack(battle, preview, target, self.weapon, mos - needed)
            )
            attacks.add(hit.after(approach), results.exactly(mos))
        attacks.harm = min(attacks.harm, target.health())
        return attacks


def _mos_to_cover(battle: Battle, unit: WinterDawnUnit, route: list[int]) -> int:
    cost = battle.router.cost_along(battle, unit.position, route) * slowness_of(battle, unit)
    short = cost - unit.movement
    a_mos = _CHARGE_METRES_A_MOS * METRE
    return max(0, (short + a_mos - 1) // a_mos)


def _charging_attack(
    battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit, weapon: Weapon, unused_mos: int
) -> Test:
    attack = attack_test(battle, unit, target, weapon, ACTION)
    attack.is_charge = True
    attack.malus -= unused_mos
    credit(battle, attack, "charge")
    return attack


def _acrobatics(battle: Battle, unit: WinterDawnUnit, leaning: int) -> Test:
    return skill_test(battle, unit, "acrobatics", ACTION, leaning)


@final
class DodgeRoll(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        is_held = unit.has(MOUNTED) or unit.has(PRONE) or unit.is_flagged(NO_MOVING)
        is_free = speed_of(battle, unit) > 0 and not is_held
        return is_free and _acrobatics(battle, unit, PRUDENT).committed > 0

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        mos = attempt(battle, _acrobatics(battle, unit, PRUDENT))
        metres = mos
        if mos > 0 and battle.board.kind != AREAS and unit.is_fighting():
            movement = unit.movement
            unit.movement = mos * METRE
            route = choose(battle, unit, TARGET, [*_rolls(battle, unit), Option(DECLINE, 0)]).route
            walk(battle, unit, route)
            metres = len(route)
            unit.movement = movement if speed_of(battle, unit) > 0 else 0
        if metres > 0:
            battle.impose(unit, ROLLING, metres)
        return mos > 0

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        results = result_odds(_acrobatics(battle, unit, PRUDENT))
        forecast = Forecast(results.at_least(1))
        preview = unit.clone()
        preview.set_stacks(ROLLING, round(results.mean()))
        score_change(battle, unit.side, unit, preview, 1.0, forecast)
        for mos in range(1, 1 if battle.board.kind == AREAS else results.high + 1):
            preview = unit.clone()
            preview.movement = mos * METRE
            for roll in _rolls(battle, preview)[:1]:
                provoked = Forecast()
                forecast_opportunities(battle, preview, roll.route, provoked)
                forecast_crossing(battle, preview, roll.route, provoked)
                forecast.risk += results.exactly(mos) * provoked.risk
        return forecast


def _rolls(battle: Battle, unit: WinterDawnUnit) -> list[Option]:
    """The places to which a unit could roll with its movement, the furthest first."""
    options = MOVE_ACTION.options(battle, unit)
    if battle.board.body_at(unit.position).has_speeds:  # which make a roll no longer
        for option in options:
            steps = min(len(option.route), unit.movement // METRE)
            option.route = battle.router.shortened(battle, unit, option.route, steps)
        options = [option for option in options if option.route]
    return sorted(options, key=lambda option: -len(option.route))


@final
class GoProne(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        if unit.is_immune_to(PRONE):
            return False
        is_off_the_ground = unit.has(MOUNTED) or is_airborne(battle.board, unit.position)
        return unit.movement >= 2 * METRE and not (unit.has(PRONE) or is_off_the_ground)

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        unit.movement -= 2 * METRE
        battle.impose(unit, PRONE)
        return True

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.set_stacks(PRONE, 1)

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        """Only a shooter gains by it. Anyone else is shot at for longer, as it closes slowly."""
        forecast = super().forecast(battle, unit, option)
        if not unit.weapon.is_far():
            forecast.taken = max(0.0, forecast.taken)
        return forecast


def _effort_to_stand(unit: WinterDawnUnit) -> int:
    return unit.creature.speed * METRE // 2


class StandUp(Action[WinterDawnUnit]):
    def __init__(self, name: str = "stand", tags: int = STAND | RECOVER, cost: int = 0) -> None:
        super().__init__(name, tags, cost)

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return (
            unit.has(PRONE)
            and not (unit.has(PINNED) or unit.is_flagged(NO_MOVING))
            and unit.movement >= max(1, _effort_to_stand(unit))
        )

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        return _rise(battle, unit, 0)

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.set_stacks(PRONE, 0)


def _rise(battle: Battle, unit: WinterDawnUnit, metres_saved: int) -> bool:
    effort = max(0, _effort_to_stand(unit) - metres_saved * METRE)
    if not unit.is_active() or unit.has(PINNED) or effort > unit.movement:
        return False
    unit.movement -= effort
    battle.lift(unit, PRONE)
    return True


@final
class KickUp(StandUp):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        is_free = unit.has(PRONE) and not (unit.has(PINNED) or unit.is_flagged(NO_MOVING))
        return is_free and _acrobatics(battle, unit, 0).committed > 0

    def chance(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> float:
        short = _effort_to_stand(unit) - unit.movement
        return result_odds(_acrobatics(battle, unit, 0)).at_least((short + METRE - 1) // METRE)

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        provoke(battle, unit)
        return unit.is_fighting() and _rise(
            battle, unit, attempt(battle, _acrobatics(battle, unit, 0))
        )

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        return after_provoking(battle, unit, super().forecast(battle, unit, option))


STAND_UP: Final = StandUp()
RUN: Final = Run("run", PREPARE, 1)
TUMBLING_ACTIONS: Final = (
    DodgeRoll("dodge_roll", DEFEND, 1),
    GoProne("go_prone", DEFEND, 0),
    STAND_UP,
    KickUp("kick_up", PREPARE, 1),
)
