"""Staying in the saddle, leaving it, and mounts that are not trained for combat."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.actions.control import fall
from affray.rules.winterdawn.conditions import MOUNTED
from affray.rules.winterdawn.hooks import FREE, MAJOR_INJURY, Injury
from affray.rules.winterdawn.pools import free_test, result_odds, skill_test
from affray.rules.winterdawn.positions import is_a_face, ranges_off
from affray.rules.winterdawn.unit import RESOURCES, WinterDawnUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.options import PREPARE, Action, Forecast, Option
from affray.sim.core.restrictions import NO_MOVING
from affray.sim.core.traits import Trait
from affray.sim.kit.moves import OFF_THE_BOARD, STEPPING, Step

_MAJOR_INJURIES: Final = RESOURCES.counter("major injuries")
_WORTH_OF_GOING_ON: Final = 0.1  # as staying power: more than idling below


def _keep_seat(battle: Battle, owner: WinterDawnUnit, injury: Injury) -> None:
    owner.add_amount(_MAJOR_INJURIES, 1)
    if owner.has(MOUNTED) and free_test(battle, owner, "riding") < owner.amount(_MAJOR_INJURIES):
        owner.movement = 0
        fall(battle, owner, owner, 0)


RIDER: Final = Trait("rider", MAJOR_INJURY.as_target(_keep_seat))


def _difficulty_to_enter(battle: Battle, rider: WinterDawnUnit, origin: int, cell: int) -> int:
    mount = rider.creature.mount
    difficulty = 0
    if mount is not None and rider.has(MOUNTED) and cell != OFF_THE_BOARD:
        for foe in units_of(battle):
            if foe.side == rider.side or not foe.is_fighting() or foe.weapon.is_far():
                continue
            if (
                ranges_off(battle, foe.weapon, foe.position, cell)
                == 0
                < ranges_off(battle, foe.weapon, foe.position, origin)
            ):
                difficulty += 1 + max(0, foe.creature.size - mount.size)
    return difficulty


def _balk(battle: Battle, owner: WinterDawnUnit, step: Step) -> None:
    difficulty = _difficulty_to_enter(battle, owner, step.origin, step.destination)
    if owner.is_acting and difficulty > 0 and free_test(battle, owner, "riding") < difficulty:
        battle.record("effect", owner.index, "mount_refuses")
        owner.movement = 0
        step.cancelled = True


UNTRAINED_MOUNT: Final = Trait("untrained_mount", STEPPING.as_actor(_balk))


def forecast_balking(
    battle: Battle, rider: WinterDawnUnit, route: list[int], forecast: Forecast
) -> None:
    origin = rider.position
    for cell in route if rider.has(UNTRAINED_MOUNT) else []:
        difficulty = _difficulty_to_enter(battle, rider, origin, cell)
        forecast.chance *= result_odds(skill_test(battle, rider, "riding", FREE)).at_least(
            difficulty
        )
        origin = cell


def _steps_to_a_face(battle: Battle, rider: WinterDawnUnit, route: list[int]) -> int:
    cell = rider.position
    for steps, onward in enumerate(route):
        if is_a_face(battle.board, cell, onward):
            return steps
        cell = onward
    return len(route)


def _must_climb(battle: Battle, rider: WinterDawnUnit) -> bool:
    """Whether a rider has ridden as far as a mount can, towards an objective or every foe."""
    router = battle.router
    for objective in battle.encounter.objectives:
        if objective.side == rider.side and _is_stopped(
            battle, rider, objective.way(battle, rider)
        ):
            return True
    is_stopped = False
    for foe in battle.units:
        if foe.side != rider.side and foe.is_fighting():
            if router.can_strike(rider.position, foe.position, rider.reach()):
                return False
            route = router.toward(battle, rider, foe.position, rider.reach())
            if route and _steps_to_a_face(battle, rider, route) == len(route):
                return False
            is_stopped = is_stopped or _is_stopped(battle, rider, route)
    return is_stopped


def _is_stopped(battle: Battle, rider: WinterDawnUnit, route: list[int]) -> bool:
    steps = _steps_to_a_face(battle, rider, route)
    return steps < len(route) and not battle.router.shortened(battle, rider, route, steps)


@final
class Dismount(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return unit.has(MOUNTED) and not unit.is_flagged(NO_MOVING)

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        unit.movement = 0
        battle.lift(unit, MOUNTED)
        return True

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.set_stacks(MOUNTED, 0)

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        """Favour dismounting at a face. Threats ignore the way, so would keep a useless mount."""
        if not (battle.board.has_heights and _must_climb(battle, unit)):
            return super().forecast(battle, unit, option)
        forecast = Forecast()
        forecast.dealt = _WORTH_OF_GOING_ON
        return forecast


DISMOUNT: Final = Dismount("dismount", PREPARE, 1)
