"""Trip, Disarm, Shove and Grapple (§5.4.6, §5.4.10, §5.4.14, §5.4.18)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.opposed import Contest
from affray.rules.heroes3d6.attack import can_strike, drop
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN, held_fast, knock_down, stagger
from affray.rules.heroes3d6.hooks import ACTION_POINTS, AIM, ROUND_STARTS, OpposedRoll
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, thresholds
from affray.rules.heroes3d6.sizes import has_room
from affray.rules.heroes3d6.terrain import brave_terrain, forecast_terrain
from affray.rules.heroes3d6.travel import arrive, pace
from affray.rules.heroes3d6.unit import HeroesUnit, unit_at, units_of
from affray.rules.heroes3d6.wounds import lose_a_point
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import EFFECT, choose
from affray.sim.core.effects import ADD, ActiveEffect, EffectDef
from affray.sim.core.events import MOVED, STATUS_CHANGED, Event
from affray.sim.core.options import (
    CONTROL,
    DECLINE,
    DEFEND,
    Action,
    Forecast,
    Option,
    best_forecast,
)
from affray.sim.core.restrictions import IMMOVABLE, SWALLOWED
from affray.sim.core.units import NOBODY, Unit
from affray.sim.core.zones import forecast_pushing
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.actions import forecast_change, gain
from affray.sim.kit.bodies import is_airborne, is_out_of_reach, is_together
from affray.sim.kit.grapples import grapplers_of
from affray.sim.kit.reactions import SimpleReaction

_EITHER: Final = ["athletics", "coordination"]
SHARE_LOST: Final = 0.5  # of a round's attacks, by each whose foe is moved out of its range


def _is_too_high(battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
    """Range 1 is a step and a lunge, which do not take a weapon up to a high flier."""
    return is_out_of_reach(
        battle, unit, target, 0 if unit.weapon.is_shooting else unit.weapon.reach
    )


def _step_to(battle: Battle, unit: HeroesUnit, position: int) -> int:
    """Where a unit steps to be in an area with the body at a position, or -1 if it cannot."""
    board = battle.board
    if max(unit.position, position) < board.size:
        return position
    if is_together(board, unit.position, position):
        return unit.position
    here = board.positions[unit.position]
    can_fly = not battle.rules.mechanics.is_knocked_down(battle, unit)
    ranked = [
        (step in here.crossings, battle.tiebreak(unit.index, step), step)
        for step in here.neighbours + here.crossings
        if is_together(board, step, position) and (can_fly or not is_airborne(board, step))
    ]
    return min(ranked)[2] if ranked else -1


class ArmsLength(Contest):
    """A Contest that a weapon with Reach can make from that far."""

    def adjust(self, battle: Battle, opposed: OpposedRoll) -> None:
        if not opposed.actor.weapon.is_shooting:
            opposed.reach = max(opposed.reach, opposed.actor.weapon.reach)


@final
class Trip(ArmsLength):
    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return not (
            target.has(KNOCKED_DOWN)
            or target.is_immune_to(KNOCKED_DOWN)
            or _is_too_high(battle, unit, target)
        )

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        knock_down(battle, opposed.target)
        stagger(battle, opposed.target, thresholds(opposed.margin))

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        target.set_stacks(KNOCKED_DOWN, 1)


@final
class Disarm(ArmsLength):
    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return target.weapon.hands > 0 and not _is_too_high(battle, unit, target)

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        battle.record("effect", opposed.target.index, "drops", detail=opposed.target.weapon.name)
        self.preview_success(battle, opposed.actor, opposed.target)
        stagger(battle, opposed.target, thresholds(opposed.margin))

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        drop(target, target.weapon, target.cell)


def displace(battle: Battle, unit: HeroesUnit, cell: int) -> None:
    battle.move(unit, cell, "pushed")
    brave_terrain(battle, unit)


def _attacks_lost(
    battle: Battle, pusher: HeroesUnit, target: HeroesUnit, moved: HeroesUnit
) -> float:
    """The harm lost by a push: attacks are declared ahead, and lapse on a foe out of range."""
    lost = 0.0
    for each in units_of(battle):
        ally = pusher if each.index == pusher.index else each
        if (
            ally.side == pusher.side
            and ally.is_fighting()
            and can_strike(battle, ally, target, ally.basic_mode())
            and not can_strike(battle, ally, moved, ally.basic_mode())
        ):
            lost += SHARE_LOST * battle.threat(ally, target)
    return lost


@final
class PushTo(Action[HeroesUnit]):
    def __init__(self, name: str) -> None:
        super().__init__(name, CONTROL, 0)

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target)
        preview = target.clone()
        arrive(preview, option.route[-1], 0)
        forecast = forecast_change(battle, unit.side, target, preview)
        entering = forecast_terrain(battle, preview)
        forecast_pushing(battle, target, option.route, entering)
        if target.side == unit.side:
            forecast.risk = entering.harm
        else:
            forecast.harm, forecast.finish = entering.harm, entering.finish
            forecast.dealt -= _attacks_lost(battle, unit, target, preview)
        return forecast


PUSH: Final = PushTo("push")
STEP_IN: Final = PushTo("step_in")


def pushes(battle: Battle, target: HeroesUnit) -> list[Option]:
    if target.is_flagged(IMMOVABLE | SWALLOWED):
        return []
    return [
        Option(PUSH, 0, target.index, [cell])
        for cell in battle.board.positions[target.position].neighbours
        if has_room(battle, target, cell)
    ]


def _can_step_in(battle: Battle, unit: HeroesUnit, cell: int) -> bool:
    return pace(battle, unit, 1) > 0 and not battle.board.is_window_between(unit.position, cell)


@final
class Shove(Contest):
    """A Shove, which may pull as well, since the victim goes to any area next to its own."""

    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return not (
            target.is_flagged(IMMOVABLE | SWALLOWED) or is_out_of_reach(battle, unit, target, 0)
        )

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        shover = opposed.actor
        origin = _step_to(battle, shover, opposed.target.position)
        ways = pushes(battle, opposed.target)
        if ways:
            displace(battle, opposed.target, choose(battle, shover, EFFECT, ways).route[-1])
        if opposed.margin >= CRITICAL_STEP:
            knock_down(battle, opposed.target)
        if ways and origin not in (-1, shover.position) and _can_step_in(battle, shover, origin):
            follow = [Option(DECLINE, 0), Option(STEP_IN, 0, shover.index, [origin])]
            if choose(battle, shover, EFFECT, follow).route:
                battle.move(
                    shover, origin, battle.board.way_of_moving(shover.position, origin) or "walk"
                )
                brave_terrain(battle, shover)

    def if_won(self, battle: Battle, opposed: OpposedRoll) -> Forecast:
        forecast = best_forecast(battle, opposed.actor, pushes(battle, opposed.target))
        forecast.chance = 1.0
        return forecast


def let_go(battle: Battle, grappler: Unit) -> None:
    held = battle.units[grappler.grappling]
    grappler.grappling = NOBODY
    battle.lift(grappler, GRAPPLING)
    battle.lift(held, GRAPPLED, 1)


def _lose_grip(battle: Battle, owner: HeroesUnit, change: Event[Unit]) -> None:
    held = battle.units[owner.grappling] if owner.grappling != NOBODY else None
    if held is not None and not (
        owner.is_fighting()
        and held.is_active()
        and is_together(battle.board, held.position, owner.position)
    ):
        let_go(battle, owner)


def _forecast_letting_go(battle: Battle, unit: HeroesUnit, start: Event[Unit]) -> Forecast:
    forecast = gain()
    for before, condition in ((unit, GRAPPLING), (unit_at(battle, unit.grappling), GRAPPLED)):
        after = before.clone()
        after.add_stacks(condition, -1)
        score_change(battle, unit.side, before, after, 1.0, forecast)
    return forecast


LET_GO: Final = SimpleReaction("let_go", _forecast_letting_go, 0)


def _hold_on_or_not(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
    if LET_GO.offer(battle, owner, start):
        let_go(battle, owner)


GRAPPLING: Final[EffectDef] = EffectDef(
    "grappling",
    ACTION_POINTS.as_actor(lose_a_point),
    ROUND_STARTS.as_actor(_hold_on_or_not),
    MOVED.as_anyone(_lose_grip),
    STATUS_CHANGED.as_anyone(_lose_grip),
)
# Immobilised, with a stack for each grappler.
GRAPPLED: Final[EffectDef] = EffectDef("grappled", *held_fast(True), stacking=ADD)


def _slip_free(battle: Battle, unit: Unit, ended: ActiveEffect) -> None:
    """End the holds on a unit that an ability has cured of them."""
    if not unit.has(GRAPPLED):
        for grappler in grapplers_of(battle, unit):
            let_go(battle, grappler)


GRAPPLED.on_end = _slip_free


@final
class Grapple(Contest):
    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return super().is_ready(battle, unit) and unit.grappling == NOBODY

    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        if target.is_immune_to(GRAPPLED):
            return False
        step = _step_to(battle, unit, target.position)
        can_get_there = step == unit.position or (step >= 0 and _can_step_in(battle, unit, step))
        return unit.grappling == NOBODY and unit.is_not_dwarfed_by(target) and can_get_there

    def adjust(self, battle: Battle, opposed: OpposedRoll) -> None:
        opposed.edge += opposed.target.stacks(GRAPPLED)

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        origin = opposed.actor.position
        step = _step_to(battle, opposed.actor, opposed.target.position)
        if step < 0:  # a reaction has parted them
            return
        if step != origin:
            battle.move(opposed.actor, step, battle.board.way_of_moving(origin, step) or "walk")
        opposed.actor.grappling = opposed.target.index
        battle.impose(opposed.actor, GRAPPLING)
        battle.impose(opposed.target, GRAPPLED, source=opposed.actor.index)
        stagger(battle, opposed.target, thresholds(opposed.margin))

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        step = _step_to(battle, actor, target.position)
        arrive(actor, actor.position if step < 0 else step, 0)
        actor.set_stacks(GRAPPLING, 1)
        target.add_stacks(GRAPPLED, 1)


@final
class Escape(Contest):
    """An escape from all grapplers, rolled against the one that is the target."""

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        return unit.has(GRAPPLED)

    def applies(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        return target.grappling == unit.index

    def adjust(self, battle: Battle, opposed: OpposedRoll) -> None:
        opposed.resistance_edge += max(0, opposed.actor.stacks(GRAPPLED) - 1)

    def take_effect(self, battle: Battle, opposed: OpposedRoll) -> None:
        for grappler in grapplers_of(battle, opposed.actor):
            let_go(battle, grappler)

    def preview_success(self, battle: Battle, actor: HeroesUnit, target: HeroesUnit) -> None:
        actor.set_stacks(GRAPPLED, 0)


TRIP: Final = Trip("trip", "coordination", ["coordination"], 1)
DISARM: Final = Disarm("disarm", AIM, [AIM, "coordination"], 1)
SHOVE: Final = Shove("shove", "athletics", _EITHER, 1)
GRAPPLE: Final = Grapple("grapple", "athletics", _EITHER, 1)
ESCAPE: Final = Escape("escape", "athletics", ["athletics"], 0)
# Its victim has declared already, so it stays down for this round and about half of the next.
TRIP.rounds = 1.5
SHOVE.is_joint = GRAPPLE.is_joint = True
ESCAPE.blunders_expose = False
ESCAPE.tags = DEFEND
