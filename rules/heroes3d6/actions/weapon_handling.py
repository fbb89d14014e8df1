"""Reloading, and changing, dropping and picking up weapons (§5.4.3, §5.4.7)."""

from __future__ import annotations

from typing import Any, final

from affray.rules.heroes3d6.actions.movement import Move
from affray.rules.heroes3d6.actions.simple import SimpleAction
from affray.rules.heroes3d6.attack import drop
from affray.rules.heroes3d6.forecast import best_threat
from affray.rules.heroes3d6.unit import WALK, Creature, HeroesUnit
from affray.rules.heroes3d6.weapons import Weapon
from affray.sim.core.battle import Battle
from affray.sim.core.options import MOVE, PREPARE, RECOVER, Action, Option
from affray.sim.kit.bodies import is_together


def wield(unit: HeroesUnit, weapon: Weapon) -> None:
    unit.set_amount(weapon.dropped, 0)
    unit.weapon = weapon


def load(unit: HeroesUnit, weapon: Weapon) -> None:
    """Spend one AP of a weapon's reload, which may run over several rounds."""
    unit.add_amount(weapon.unloaded, -1)


def _worth_of_loading(battle: Battle, unit: HeroesUnit, weapon: Weapon) -> float:
    """The worth of an AP that does not finish a reload: a share of the shot that depends on it."""
    left = unit.amount(weapon.unloaded)
    if left < 2 or weapon is not unit.weapon:
        return 0.0
    loaded = unit.clone()
    loaded.set_amount(weapon.unloaded, 0)
    shot = best_threat(battle, loaded)
    return shot if unit.action_points > left else shot / left


@final
class Fetch(Move):
    """A Walk towards where a weapon lies."""

    def __init__(self, weapon: Weapon, tags: int) -> None:
        super().__init__("fetch", MOVE | tags, WALK)
        self.asks_further = False
        self.weapon = weapon
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        is_needed = unit.weapon is unit.creature.fists and not self.weapon.is_carried(unit)
        is_on_the_board = self.weapon.lies_in(unit) < len(battle.board.cells)
        return is_needed and is_on_the_board and super().is_ready(battle, unit)

    def options(self, battle: Battle, unit: HeroesUnit) -> list[Option]:
        route = battle.router.toward(battle, unit, self.weapon.lies_in(unit), 0)
        option = self.along(battle, unit, route)
        return [] if option is None else [option]


def _lies_at_hand(battle: Battle, unit: HeroesUnit, weapon: Weapon) -> bool:
    cell = weapon.lies_in(unit)
    return cell < battle.board.size and is_together(battle.board, unit.position, cell)


def ways_to_handle(creature: Creature, weapon: Weapon) -> list[Action[Any]]:
    recovers = RECOVER if weapon is creature.weapons[0] else PREPARE
    simple: list[SimpleAction] = []
    if any(mode.reload > 0 and mode.main() is weapon for mode in creature.in_every_mode):
        reload = SimpleAction(
            "reload",
            RECOVER,
            1,
            lambda battle, unit: unit.holds(weapon) and not weapon.is_loaded(unit),
            lambda battle, unit: load(unit, weapon),
        )
        reload.further_worth = lambda battle, unit: _worth_of_loading(battle, unit, weapon)
        simple.append(reload)
    if len(creature.weapons) > 1:
        is_a_pair = weapon is creature.weapons[0] and creature.off_hand is not None
        simple.append(
            SimpleAction(
                "change_weapon",
                PREPARE,
                2 if is_a_pair and not creature.swaps_two_at_once else 1,
                lambda battle, unit: unit.weapon is not weapon and weapon.is_carried(unit),
                lambda battle, unit: wield(unit, weapon),
            )
        )
    if weapon.hands > 0:
        pick_up = SimpleAction(
            "pick_up",
            recovers,
            1,
            lambda battle, unit: _lies_at_hand(battle, unit, weapon),
            lambda battle, unit: wield(unit, weapon),
        )
        pick_up.exposes = True
        discard = SimpleAction(
            "discard",
            PREPARE,
            0,
            lambda battle, unit: unit.weapon is weapon,
            lambda battle, unit: drop(unit, weapon, unit.cell),
        )
        simple += [pick_up, discard]
    actions: list[Action[Any]] = [Fetch(weapon, recovers)] if weapon.hands > 0 else []
    for action in simple:
        action.detail = weapon.name
        action.needs_composure = False
        actions.append(action)
    return actions
