"""Declaring actions (§5.1.4), and changing them (§5.6.2)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.actions.attack import WeaponAttack, count_ability
from affray.rules.heroes3d6.actions.movement import COWER, FLEE
from affray.rules.heroes3d6.actions.simple import SimpleAction
from affray.rules.heroes3d6.attack import can_strike
from affray.rules.heroes3d6.forecast import action_points, best_threat, is_terrified
from affray.rules.heroes3d6.unit import NO_PLAN, HeroesUnit, unit_at, units_of
from affray.sim.board.cells import NO_DOOR
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Declaration, choose_action
from affray.sim.core.events import Event
from affray.sim.core.options import APPROACH, ATTACK, CONTROL, END_TURN, Forecast, Option
from affray.sim.core.restrictions import NO_REACTIONS, RESTRICTIONS
from affray.sim.core.units import FLEEING, NOBODY
from affray.sim.kit.actions import gain
from affray.sim.kit.doors import look_through
from affray.sim.kit.reactions import SimpleReaction


def declare_together(battle: Battle) -> list[list[Option]]:
    """Everyone's secret plan. Those who may call on their allies make theirs first."""
    coming: list[list[Declaration]] = [[] for _ in battle.fighting]
    plans = [NO_PLAN] * len(battle.units)
    calls: list[tuple[HeroesUnit, SimpleAction]] = []
    for unit in units_of(battle):
        if unit.creature.declares_first:
            plan = _declare(battle, unit, action_points(battle, unit), coming[unit.side], calls)
            plans[unit.index] = plan
            calls += _calls_in(unit, plan)
    for unit in units_of(battle):
        if not unit.creature.declares_first:
            points = action_points(battle, unit)
            plans[unit.index] = _declare(battle, unit, points, coming[unit.side], calls)
    return plans


def _calls_in(unit: HeroesUnit, plan: list[Option]) -> list[tuple[HeroesUnit, SimpleAction]]:
    calls: list[tuple[HeroesUnit, SimpleAction]] = []
    for option in plan:
        action = option.action
        if isinstance(action, SimpleAction) and action.preview_for_ally is not None:
            calls.append((unit, action))
    return calls


def _calls_to_come(battle: Battle, unit: HeroesUnit) -> list[tuple[HeroesUnit, SimpleAction]]:
    allies = [ally for ally in units_of(battle) if ally.side == unit.side and ally.is_fighting()]
    return [call for ally in allies for call in _calls_in(ally, ally.plan)]


def _as_it_will_start(
    battle: Battle, unit: HeroesUnit, points: int, calls: list[tuple[HeroesUnit, SimpleAction]]
) -> HeroesUnit:
    """A clone on which to try out declarations, so that the unit itself gives nothing away."""
    preview = unit.clone()
    preview.action_points = points
    for caller, action in calls:
        if action.preview_for_ally is not None:
            action.preview_for_ally(battle, caller, preview)
    return preview


def _declare(
    battle: Battle,
    unit: HeroesUnit,
    points: int,
    coming: list[Declaration] | None,
    calls: list[tuple[HeroesUnit, SimpleAction]],
) -> list[Option]:
    """Ask for a unit's plan: in secret, if its side's attacks are `coming`."""
    if not unit.is_active() or battle.is_surprised(unit):
        return NO_PLAN
    if unit.status == FLEEING:
        return [Option(FLEE, points)]
    if unit.effects and is_terrified(battle, unit):
        return [Option(COWER, points)]
    preview = _as_it_will_start(battle, unit, points, calls)
    plan: list[Option] = []
    board = battle.board
    while preview.action_points > 0:
        option = choose_action(battle, preview, preview.creature.menu, plan, coming)
        if option.action is END_TURN:
            break
        plan.append(option)
        is_on_a_foe = option.action.tags & (ATTACK | CONTROL) != 0 and option.target != NOBODY
        if coming is not None and is_on_a_foe:
            coming.append(Declaration(preview.clone(), option))
        preview.action_points -= option.cost
        option.action.apply_preview(battle, preview, option)
        if battle.encounter.has_abilities:
            count_ability(preview, option.action)
        look_through(battle, option)
    battle.board = board
    return plan


def _points_wasted(battle: Battle, unit: HeroesUnit) -> int:
    """The AP of a unit's plan that would lapse, as things now stand."""
    preview = _as_it_will_start(battle, unit, unit.budget, _calls_to_come(battle, unit))
    wasted = 0
    board = battle.board
    for option in unit.plan:
        action = option.action
        target = preview if option.target == NOBODY else unit_at(battle, option.target)
        is_an_approach = action.tags & APPROACH and option.door == NO_DOOR
        leg = action.aim(battle, preview, target) if is_an_approach else option
        is_in_vain = (
            leg is None
            or not (target.is_fighting() and action.is_ready(battle, preview))
            or (
                isinstance(action, WeaponAttack)
                and not can_strike(battle, preview, target, action.mode)
            )
        )
        if is_in_vain:
            wasted += option.cost
        elif leg is not None:
            leg.action.apply_preview(battle, preview, leg)
            look_through(battle, leg)
    battle.board = board
    return wasted


def _forecast_changing(battle: Battle, unit: HeroesUnit, turn: Event[HeroesUnit]) -> Forecast:
    """Forecast Change Actions: the AP saved go to the best attacks, each weaker than the last."""
    share = _points_wasted(battle, unit) / max(1, unit.budget)
    return gain(share * best_threat(battle, unit) * (1.0 + share) / 2)


CHANGE_ACTIONS: Final = SimpleReaction("change_actions", _forecast_changing)


def reconsider(battle: Battle, unit: HeroesUnit) -> None:
    outer = battle.cause
    can_choose = not (battle.is_surprised(unit) or (unit.effects and is_terrified(battle, unit)))
    if can_choose and CHANGE_ACTIONS.offer(battle, unit, Event(unit, unit)):
        _declare_again(battle, unit)
    battle.cause = outer


def note_declaring(unit: HeroesUnit) -> None:
    unit.declared_for = unit.side if unit.is_fighting() else NOBODY
    unit.declared_under = unit.traits.flags & RESTRICTIONS


def _declare_again(battle: Battle, unit: HeroesUnit) -> None:
    unit.plan = _declare(battle, unit, unit.budget, None, _calls_to_come(battle, unit))
    note_declaring(unit)


def declare_if_freed(battle: Battle, unit: HeroesUnit) -> None:
    """Let a unit declare afresh if it has been freed, rallied or turned since it did."""
    is_freed = unit.declared_under & ~unit.traits.flags & ~NO_REACTIONS != 0
    if unit.is_fighting() and (is_freed or unit.declared_for != unit.side):
        _declare_again(battle, unit)
