"""Declaring actions (§5.1.4), and changing them (§5.6.2)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.actions.attack import WeaponAttack
from affray.rules.heroes3d6.actions.movement import COWER, FLEE
from affray.rules.heroes3d6.actions.simple import Deed, Knack, gain
from affray.rules.heroes3d6.attack import can_strike
from affray.rules.heroes3d6.forecast import action_points, best_threat, is_terrified
from affray.rules.heroes3d6.unit import NO_PLAN, Combatant, combatant_at, combatants
from affray.sim.board.board import NO_DOOR
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Declaration, choose_action
from affray.sim.core.events import Event
from affray.sim.core.options import APPROACH, ATTACK, CONTROL, END_TURN, Forecast, Option
from affray.sim.core.units import FLEEING, NOBODY
from affray.sim.kit.doors import look_through


def declare_together(battle: Battle) -> list[list[Option]]:
    """Everyone's secret plan. Those who may call on their allies make theirs first."""
    coming: list[list[Declaration]] = [[] for _ in battle.fighting]
    plans = [NO_PLAN] * len(battle.units)
    calls: list[tuple[Combatant, Deed]] = []
    for unit in combatants(battle):
        if unit.creature.declares_first:
            plan = _declare(battle, unit, action_points(battle, unit), coming[unit.side], calls)
            plans[unit.index] = plan
            calls += _calls_in(unit, plan)
    for unit in combatants(battle):
        if not unit.creature.declares_first:
            points = action_points(battle, unit)
            plans[unit.index] = _declare(battle, unit, points, coming[unit.side], calls)
    return plans


def _calls_in(unit: Combatant, plan: list[Option]) -> list[tuple[Combatant, Deed]]:
    calls: list[tuple[Combatant, Deed]] = []
    for option in plan:
        action = option.action
        if isinstance(action, Deed) and action.herald is not None:
            calls.append((unit, action))
    return calls


def _calls_to_come(battle: Battle, unit: Combatant) -> list[tuple[Combatant, Deed]]:
    allies = [ally for ally in combatants(battle) if ally.side == unit.side and ally.is_fighting()]
    return [call for ally in allies for call in _calls_in(ally, ally.plan)]


def _as_it_will_start(
    battle: Battle, unit: Combatant, points: int, calls: list[tuple[Combatant, Deed]]
) -> Combatant:
    """A clone tries out each declaration, so that the unit itself gives nothing away."""
    ghost = unit.clone()
    ghost.action_points = points
    for caller, deed in calls:
        if deed.herald is not None:
            deed.herald(battle, caller, ghost)
    return ghost


def _declare(
    battle: Battle,
    combatant: Combatant,
    points: int,
    coming: list[Declaration] | None,
    calls: list[tuple[Combatant, Deed]],
) -> list[Option]:
    """In secret, if its side's attacks are `coming`."""
    if not combatant.is_active() or battle.is_surprised(combatant):
        return NO_PLAN
    if combatant.status == FLEEING:
        return [Option(FLEE, points)]
    if combatant.effects and is_terrified(battle, combatant):
        return [Option(COWER, points)]
    ghost = _as_it_will_start(battle, combatant, points, calls)
    plan: list[Option] = []
    board = battle.board
    while ghost.action_points > 0:
        option = choose_action(battle, ghost, ghost.creature.menu, plan, coming)
        if option.action is END_TURN:
            break
        plan.append(option)
        is_on_a_foe = option.action.tags & (ATTACK | CONTROL) != 0 and option.target != NOBODY
        if coming is not None and is_on_a_foe:
            coming.append(Declaration(ghost.clone(), option))
        ghost.action_points -= option.cost
        option.action.suppose(battle, ghost, option)
        look_through(battle, option)
    battle.board = board
    return plan


def _points_wasted(battle: Battle, unit: Combatant) -> int:
    """Those of its plan that would lapse, as things now stand."""
    ghost = _as_it_will_start(battle, unit, unit.budget, _calls_to_come(battle, unit))
    wasted = 0
    board = battle.board
    for option in unit.plan:
        action = option.action
        target = ghost if option.target == NOBODY else combatant_at(battle, option.target)
        is_an_approach = action.tags & APPROACH and option.door == NO_DOOR
        leg = action.aim(battle, ghost, target) if is_an_approach else option
        is_in_vain = (
            leg is None
            or not (target.is_fighting() and action.is_ready(battle, ghost))
            or (
                isinstance(action, WeaponAttack)
                and not can_strike(battle, ghost, target, action.stroke)
            )
        )
        if is_in_vain:
            wasted += option.cost
        elif leg is not None:
            leg.action.suppose(battle, ghost, leg)
            look_through(battle, leg)
    battle.board = board
    return wasted


def _foresee_changing(battle: Battle, unit: Combatant, turn: Event[Combatant]) -> Forecast:
    """The points that it saves go to its best attacks, of which the last are the weakest."""
    share = _points_wasted(battle, unit) / max(1, unit.budget)
    return gain(share * best_threat(battle, unit) * (1.0 + share) / 2)


CHANGE_ACTIONS: Final = Knack("change_actions", _foresee_changing)


def reconsider(battle: Battle, unit: Combatant) -> None:
    outer = battle.cause
    can_choose = not (battle.is_surprised(unit) or (unit.effects and is_terrified(battle, unit)))
    if can_choose and CHANGE_ACTIONS.offer(battle, unit, Event(unit, unit)):
        unit.plan = _declare(battle, unit, unit.budget, None, _calls_to_come(battle, unit))
    battle.cause = outer
