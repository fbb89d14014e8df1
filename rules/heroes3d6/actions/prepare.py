"""Anticipate, Assist, Defensive Stance, prepared attacks, effort and remedies (§5.4)."""

from __future__ import annotations

from typing import Any, Final

from affray.rules.heroes3d6.actions.attack import can_use
from affray.rules.heroes3d6.actions.simple import SimpleAction
from affray.rules.heroes3d6.attack import (
    can_strike,
    forecast_attack,
    range_penalty,
    shape_attack,
    strike,
)
from affray.rules.heroes3d6.conditions import BLEEDING, BURNING
from affray.rules.heroes3d6.durations import for_one_roll, for_the_round
from affray.rules.heroes3d6.forecast import best_threat, worth_of_a_reaction
from affray.rules.heroes3d6.hooks import (
    ABOUT_TO_ROLL,
    ANTICIPATION,
    ANY_ROLL,
    ATTACK_COST,
    DEFENCE,
    ROLLED,
    STANCES,
    Roll,
)
from affray.rules.heroes3d6.roll_value import forecast_boost
from affray.rules.heroes3d6.unit import HeroesUnit, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import MOVED, Event
from affray.sim.core.options import ATTACK, BASIC, DEFEND, PREPARE, SUPPORT, Action, Forecast
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.units import Unit
from affray.sim.kit.actions import is_fighting_ally
from affray.sim.kit.bodies import is_together
from affray.sim.kit.reactions import SimpleReaction

_ROUNDS_OF_BLEEDING_SAVED: Final = 2  # beyond the next, which forecasts see
_CHANCE_THAT_ONE_COMES: Final = 0.15


def _always(battle: Battle, unit: HeroesUnit) -> bool:
    return True


def gain_reactions(unit: HeroesUnit, points: int) -> None:
    """Give a unit Reaction Points that last until the next round ends."""
    unit.reaction_points += points
    unit.reactions_to_keep += points


ANTICIPATE: Final = SimpleAction(
    "anticipate",
    DEFEND,
    1,
    _always,
    lambda battle, unit: gain_reactions(unit, ANTICIPATION.of(battle, unit, 1)),
)
ANTICIPATE.further_worth = lambda battle, unit: (
    ANTICIPATION.of(battle, unit, 1)
    * worth_of_a_reaction(battle, unit)
    / (1 + unit.reaction_points)
)

ON_GUARD: Final = for_one_roll("on_guard", DEFENCE, 1)
DEFENSIVE_STANCE: Final = SimpleAction(
    "defensive_stance",
    DEFEND,
    1,
    _always,
    lambda battle, unit: unit.add_stacks(ON_GUARD, STANCES.of(battle, unit, 1)),
)

LEND_A_HAND: Final = SimpleReaction(
    "lend_a_hand", lambda battle, unit, roll: forecast_boost(battle, roll, 1, 0)
)


def _lend_a_hand(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    ally = roll.actor
    is_beside = (
        ally is not owner
        and ally.side == owner.side
        and is_together(battle.board, ally.position, owner.position)
    )
    if is_beside and not roll.is_fixed and LEND_A_HAND.offer(battle, owner, roll, ally.index):
        roll.edge_bonuses += 1
        battle.lift(owner, ASSISTING)


ASSISTING: Final[EffectDef] = for_the_round("assisting", ABOUT_TO_ROLL.as_anyone(_lend_a_hand))


def _ally_s_gain(battle: Battle, unit: HeroesUnit) -> float:
    """What Assisting is worth: an ally's Edge+ is about a re-roll, and costs the helper's own."""
    best = 0.0
    for ally in units_of(battle):
        if is_together(battle.board, ally.position, unit.position) and is_fighting_ally(unit, ally):
            best = max(best, worth_of_a_reaction(battle, ally))
    return max(0.0, best - worth_of_a_reaction(battle, unit)) / 2


def _can_assist(battle: Battle, unit: HeroesUnit) -> bool:
    for ally in battle.units:
        if is_fighting_ally(unit, ally):
            return not unit.has(ASSISTING)
    return False


ASSIST: Final = SimpleAction(
    "assist",
    SUPPORT,
    1,
    _can_assist,
    lambda battle, unit: unit.set_stacks(ASSISTING, 1),
)
ASSIST.further_worth = _ally_s_gain


def _forecast_springing(battle: Battle, unit: HeroesUnit, move: Event[HeroesUnit]) -> Forecast:
    return forecast_attack(battle, unit, move.actor, unit.far_mode())


SPRING: Final = SimpleReaction("prepared_attack", _forecast_springing, 1, ATTACK | BASIC)


def _is_in_easy_range(battle: Battle, unit: HeroesUnit, foe: HeroesUnit) -> bool:
    mode = unit.far_mode()
    return can_strike(battle, unit, foe, mode) and not (
        mode.is_long_shot and range_penalty(battle, shape_attack(battle, unit, foe, mode)) > 0
    )


def _spring(battle: Battle, owner: HeroesUnit, move: Event[Unit]) -> None:
    foe = unit_at(battle, move.actor.index)
    is_due = (
        foe.side != owner.side
        and not owner.is_flagged(NO_ACTIONS)
        and can_use(owner, owner.weapon)
        and _is_in_easy_range(battle, owner, foe)
    )
    if is_due and SPRING.offer(battle, owner, move, foe.index):
        battle.lift(owner, PREPARED)
        strike(battle, owner, foe, owner.far_mode())


PREPARED: Final[EffectDef] = for_the_round("prepared", MOVED.as_anyone(_spring))


def _preparing(cost: int) -> SimpleAction:
    def can(battle: Battle, unit: HeroesUnit) -> bool:
        price = ATTACK_COST.of(battle, unit, 2 if unit.weapon.is_cumbersome else 1)
        return price == cost and can_use(unit, unit.weapon) and not unit.has(PREPARED)

    action = SimpleAction(
        "prepare_attack",
        DEFEND | PREPARE,
        cost,
        can,
        lambda battle, unit: unit.set_stacks(PREPARED, 1),
    )
    action.further_worth = lambda battle, unit: _CHANCE_THAT_ONE_COMES * best_threat(battle, unit)
    return action


# These wait for their moment from the start of the round, whoever has the initiative.
WAITING: Final[list[Action[Any]]] = [ASSIST, _preparing(1), _preparing(2)]


def _put_in_effort(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.bonus += owner.stacks(CONCENTRATING) if roll.is_skill else 0


def _relax(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.is_skill:
        battle.lift(owner, CONCENTRATING)


CONCENTRATING: Final[EffectDef] = for_the_round(
    "concentrating", ANY_ROLL.as_actor(_put_in_effort), ROLLED.as_actor(_relax), stacking=ADD
)
CONCENTRATE: Final = SimpleAction(
    "concentrate",
    SUPPORT,
    1,
    _always,
    lambda battle, unit: unit.add_stacks(CONCENTRATING, 1),
)


def _remedy(name: str, ailment: EffectDef) -> SimpleAction:
    remedy = SimpleAction(
        name,
        DEFEND,
        2,
        lambda battle, unit: unit.has(ailment),
        lambda battle, unit: unit.set_stacks(ailment, 0),
    )
    remedy.exposes = True
    remedy.further_worth = lambda battle, unit: unit.share_of(_ROUNDS_OF_BLEEDING_SAVED)
    return remedy


REMEDIES: Final[list[Action[Any]]] = [
    _remedy("staunch", BLEEDING),
    _remedy("put_out_flames", BURNING),
]
