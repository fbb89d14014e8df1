"""Staying in the saddle, and mounts that are not trained for combat."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.conditions import MOUNTED
from affray.rules.winterdawn.control import fall
from affray.rules.winterdawn.hooks import FREE, MAJOR_INJURY, Injury
from affray.rules.winterdawn.pools import free_test, result_odds, skill_test
from affray.rules.winterdawn.positions import ranges_off
from affray.rules.winterdawn.warrior import Warrior, warrior_at
from affray.sim.battle import Battle
from affray.sim.moves import OFF_THE_BOARD, STEPPING, Step
from affray.sim.options import PREPARE, Action, Forecast, Option
from affray.sim.traits import Trait

_MAJOR_INJURIES: Final = "major injuries"


def _keep_seat(battle: Battle, owner: Warrior, injury: Injury) -> None:
    owner.set_count(_MAJOR_INJURIES, owner.count(_MAJOR_INJURIES) + 1)
    if owner.has(MOUNTED) and free_test(battle, owner, "riding") < owner.count(_MAJOR_INJURIES):
        owner.movement = 0
        fall(battle, owner, owner, 0)


RIDER: Final = Trait("rider", MAJOR_INJURY.as_target(_keep_seat))


def _difficulty_to_enter(battle: Battle, rider: Warrior, origin: int, cell: int) -> int:
    mount = rider.creature.mount
    difficulty = 0
    if mount is not None and rider.has(MOUNTED) and cell != OFF_THE_BOARD:
        for unit in battle.units:
            foe = warrior_at(battle, unit.index)
            if foe.side == rider.side or not foe.is_fighting() or foe.weapon.is_far():
                continue
            if (
                ranges_off(battle, foe.weapon, foe.cell, cell)
                == 0
                < ranges_off(battle, foe.weapon, foe.cell, origin)
            ):
                difficulty += 1 + max(0, foe.creature.size - mount.size)
    return difficulty


def _balk(battle: Battle, owner: Warrior, step: Step) -> None:
    difficulty = _difficulty_to_enter(battle, owner, step.origin, step.destination)
    if owner.is_acting and difficulty > 0 and free_test(battle, owner, "riding") < difficulty:
        battle.record("effect", owner.index, "mount_refuses")
        owner.movement = 0
        step.cancelled = True


UNTRAINED_MOUNT: Final = Trait("untrained_mount", STEPPING.as_actor(_balk))


def foresee_balking(battle: Battle, rider: Warrior, route: list[int], forecast: Forecast) -> None:
    origin = rider.cell
    for cell in route if rider.has(UNTRAINED_MOUNT) else []:
        difficulty = _difficulty_to_enter(battle, rider, origin, cell)
        forecast.chance *= result_odds(skill_test(battle, rider, "riding", FREE)).at_least(
            difficulty
        )
        origin = cell


@final
class Dismount(Action[Warrior]):
    def __init__(self) -> None:
        super().__init__("dismount", PREPARE, 1)

    def is_ready(self, battle: Battle, unit: Warrior) -> bool:
        return unit.has(MOUNTED)

    def perform(self, battle: Battle, unit: Warrior, option: Option) -> bool:
        battle.record_action(unit, option)
        unit.movement = 0
        battle.lift(unit, MOUNTED)
        return True

    def suppose(self, battle: Battle, ghost: Warrior, option: Option) -> None:
        ghost.set_stacks(MOUNTED, 0)


DISMOUNT: Final = Dismount()
