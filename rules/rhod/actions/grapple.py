"""Grapple, the Grappled ailment, and escaping from it."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.checks import chance_to_lead, make, skill_check
from affray.rules.rhod.distances import can_touch
from affray.rules.rhod.hooks import PACE, Check
from affray.rules.rhod.unit import STRENGTH, RhodUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, ActiveEffect, EffectDef
from affray.sim.core.events import MOVED, STATUS_CHANGED, Event
from affray.sim.core.options import CONTROL, DEFEND, Forecast, Option, TargetedAction
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.units import NOBODY, Unit
from affray.sim.forecast.scoring import score_condition
from affray.sim.kit.actions import ActionOnFoe
from affray.sim.kit.grapples import grapplers_of, slipping_grapplers
from affray.sim.kit.modifiers import set_to_zero


def _athletics(battle: Battle, unit: RhodUnit, rival: RhodUnit) -> Check:
    return skill_check(battle, unit, "athletics", STRENGTH, rival)


def wrestle(battle: Battle, unit: RhodUnit, rival: RhodUnit, lead: int) -> bool:
    """Roll opposed Athletics, the rival first. Return whether the unit leads by `lead` or more."""
    resistance = _athletics(battle, rival, unit)
    make(battle, resistance)
    return make(battle, _athletics(battle, unit, rival), resistance.total + lead)


def chance_to_outwrestle(battle: Battle, unit: RhodUnit, rival: RhodUnit, lead: int) -> float:
    return chance_to_lead(_athletics(battle, unit, rival), _athletics(battle, rival, unit), lead)


def _let_go(battle: Battle, grappler: Unit, held: Unit) -> None:
    grappler.grappling = NOBODY
    battle.lift(held, GRAPPLED, 1)


def _lose_grip(battle: Battle, owner: RhodUnit, change: Event[Unit]) -> None:
    for grappler in slipping_grapplers(battle, owner):
        _let_go(battle, grappler, owner)


# One stack for each grappler.
GRAPPLED: Final[EffectDef] = EffectDef(
    "grappled",
    PACE.as_actor(set_to_zero),
    MOVED.as_anyone(_lose_grip),
    STATUS_CHANGED.as_anyone(_lose_grip),
    stacking=ADD,
)


def _free_grapplers(battle: Battle, held: RhodUnit, ended: ActiveEffect) -> None:
    if not held.has(GRAPPLED):
        for grappler in grapplers_of(battle, held):
            grappler.grappling = NOBODY


GRAPPLED.on_end = _free_grapplers


def slip_from_idle_grapplers(battle: Battle, held: RhodUnit) -> None:
    """End the holds of those who can no longer act, or are no longer foes."""
    for grappler in grapplers_of(battle, held):
        if grappler.side == held.side or grappler.is_flagged(NO_ACTIONS):
            _let_go(battle, grappler, held)


@final
class Grapple(ActionOnFoe[RhodUnit]):
    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        has_free_hand = unit.held == NOBODY or unit.creature.weapons[unit.held].fewest_hands < 2
        return has_free_hand and unit.grappling == NOBODY

    def can_target(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        return can_touch(battle, unit, target) and not target.is_immune_to(GRAPPLED)

    def perform_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        if not wrestle(battle, unit, target, 0):
            return False
        unit.grappling = target.index
        battle.impose(target, GRAPPLED, source=unit.index)
        return True

    def forecast_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Forecast:
        forecast = Forecast(chance_to_outwrestle(battle, unit, target, 0))
        score_condition(battle, unit.side, target, GRAPPLED, forecast)
        return forecast


@final
class Escape(TargetedAction[RhodUnit]):
    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.has(GRAPPLED)

    def aim(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Option | None:
        return Option(self, self.cost, target.index) if target.grappling == unit.index else None

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        grappler = unit_at(battle, option.target)
        if not wrestle(battle, unit, grappler, 1):
            return False
        _let_go(battle, grappler, unit)
        return True

    def chance(self, battle: Battle, unit: RhodUnit, option: Option) -> float:
        return chance_to_outwrestle(battle, unit, unit_at(battle, option.target), 1)

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.add_stacks(GRAPPLED, -1)


GRAPPLE: Final = Grapple("grapple", CONTROL, 2)
ESCAPE: Final = Escape("escape", DEFEND, 2)
