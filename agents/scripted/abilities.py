"""Aiming the ability that a line names, and moving into its range."""

from __future__ import annotations

from typing import Final

from affray.sim.abilities.actions import AbilityAction
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.pointed import PointedAction
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Decision
from affray.sim.core.options import ANYWHERE, HEAL, NO_POINT, Option
from affray.sim.core.units import NOBODY, Unit

_MOST_WEIGHED: Final = 8  # placements, of those that catch most


def can_raise(action: AbilityAction) -> bool:
    ability = action.ability
    return ability.is_friendly and ability.reaches_the_down and ability.blast is None


def use_on(decision: Decision, action: AbilityAction, target: Unit) -> Option | None:
    """The use of an ability that affects a unit."""
    battle, unit, ability = decision.battle, decision.unit, action.ability
    if not action.is_aimed:
        options = decision.options_of(action)
        return options[0] if options and ability.covers(battle, unit, unit, target) else None
    is_sought = target.is_active() and (target.side == unit.side) == action.is_friendly
    if isinstance(action, PointedAction) and not is_sought:
        return use_at(decision, action, ability.point_for(battle.board, unit, target), [target])
    option = decision.aim(action, target)
    if option is None or isinstance(action, PointedAction):
        return option
    return option if decision.forecast(option).chance > 0.0 else None


def use_best(decision: Decision, action: AbilityAction, targets: list[Unit]) -> Option | None:
    """The use that does most to any of the targets. A harmful one catches nobody of its side."""
    battle, unit = decision.battle, decision.unit
    options: list[Option | None] = []
    if isinstance(action, PointedAction):
        wanted = [each for each in targets if _is_allowed(battle, action, unit, each)]
        for placement in action.placements.ranked(battle, unit):
            caught = [each for each in wanted if each.index in placement.sought]
            if caught and (action.is_friendly or placement.others == 0):
                options.append(_offer(decision, action, placement.point, caught[0]))
            if len(options) == _MOST_WEIGHED:
                break
        options += [use_on(decision, action, each) for each in wanted if not each.is_active()]
    else:
        options += [
            use_on(decision, action, each)
            for each in targets
            if action.is_friendly or not _catches_an_ally(decision, action, each)
        ]
    best: Option | None = None
    most = 0.0
    for option in options:
        worth = 0.0 if option is None else round(decision.forecast(option).worth(), 9)
        if option is not None and (best is None or worth > most):
            best, most = option, worth
    return best


def in_need(action: AbilityAction, allies: list[Unit]) -> list[Unit]:
    """The allies for whom an ability could do something, the most hurt first."""
    ranked = sorted([(allies[place].health(), place) for place in range(len(allies))])
    only_heals = action.tags & HEAL != 0 and len(action.ability.effects) == 1
    return [allies[place] for health, place in ranked if health < 1.0 or not only_heals]


def use_at(
    decision: Decision, action: AbilityAction, point: int, targets: list[Unit]
) -> Option | None:
    """An ability aimed at a place, if its own `when` holds for any of the targets."""
    if _is_due_at(decision, action, decision.unit, point, targets):
        return _offer(decision, action, point, None)
    return None


def caught_at(
    decision: Decision, action: AbilityAction, point: int, targets: list[Unit]
) -> list[Unit]:
    """Those of the targets who stand in the ability's shape, were it aimed at a place."""
    battle, unit = decision.battle, decision.unit
    cells = action.ability.cells(battle, unit, unit, point)
    return [
        each for each in targets if any(at in cells for at in battle.board.cells_of(each.position))
    ]


def go_in_range_of(decision: Decision, action: AbilityAction, targets: list[Unit]) -> Option | None:
    """A move towards the first target on whom the ability could be used, unless it is in range."""
    battle, unit = decision.battle, decision.unit
    for target in targets:
        route = battle.router.toward(battle, unit, target.position, action.aiming_range())
        there = _at_the_end(unit, route)
        is_in_range = battle.board.reaches(there.position, target.position, action.aiming_range())
        aimed = target if action.is_aimed and target.index != unit.index else there
        if (route or is_in_range) and _is_allowed(battle, action, there, aimed):
            return _follow(decision, route)
    return None


def go_in_range_of_place(
    decision: Decision, action: AbilityAction, point: int, targets: list[Unit]
) -> Option | None:
    """A move to where the ability can be aimed at a place."""
    battle, unit = decision.battle, decision.unit
    if _can_aim(battle, action, unit, point):
        return None
    # A shape with no range starts at its owner, and may fall short from as far off as its size.
    farthest = action.aiming_range()
    for reach in range(farthest, farthest - 1 if action.ability.reach >= 0 else -1, -1):
        route = battle.router.toward(battle, unit, point, reach)
        if route and _is_due_at(decision, action, _at_the_end(unit, route), point, targets):
            return _follow(decision, route)
    return None


def _is_allowed(battle: Battle, action: AbilityAction, unit: Unit, target: Unit) -> bool:
    return action.ability.applies(EvalContext(battle, unit, target))


def _catches_an_ally(decision: Decision, action: AbilityAction, aimed: Unit) -> bool:
    battle, unit = decision.battle, decision.unit
    return any(action.ability.covers(battle, unit, aimed, ally) for ally in decision.allies())


def _can_aim(battle: Battle, action: AbilityAction, unit: Unit, point: int) -> bool:
    ability, shape = action.ability, action.ability.shape
    if shape is None or point == NO_POINT or not ability.can_aim_at(battle.board, unit, point):
        return False
    return not shape.is_directed or point in ability.cells(battle, unit, unit, point)


def _is_due_at(
    decision: Decision, action: AbilityAction, unit: Unit, point: int, targets: list[Unit]
) -> bool:
    battle = decision.battle
    return (
        _can_aim(battle, action, unit, point)
        and any(_is_allowed(battle, action, unit, each) for each in targets or [unit])
        and not _is_laid(decision, action, unit, point)
    )


def _is_laid(decision: Decision, action: AbilityAction, unit: Unit, point: int) -> bool:
    """Whether the ability does nothing but leave a zone, which is there or declared already."""
    battle, ability = decision.battle, action.ability
    if ability.effects or not ability.zones:
        return False
    if any(each.action is action and each.point == point for each in decision.declared):
        return True
    cells = set(ability.cells(battle, unit, unit, point))
    for zone in battle.zones:
        if any(zone.definition is own for own in ability.zones) and cells.issuperset(zone.cells):
            return True
    return False


def _offer(
    decision: Decision, action: AbilityAction, point: int, target: Unit | None
) -> Option | None:
    option = Option(action, action.cost, NOBODY)
    if target is not None and decision.battle.board.sees(decision.unit.position, target.position):
        option.target = target.index
    option.point = point
    return decision.offer(option)


def _at_the_end(unit: Unit, route: list[int]) -> Unit:
    if not route:
        return unit
    preview = unit.clone()
    preview.position = route[-1]
    return preview


def _follow(decision: Decision, route: list[int]) -> Option | None:
    for move in decision.menu:
        if route and move.tags & ANYWHERE and decision.is_usable(move):
            return decision.follow(move, route, decision.unit.action_points)
    return None
