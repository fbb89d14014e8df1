"""The Aid action and the Aided emboldenment."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.actions.prospects import known_foes
from affray.rules.rhod.distances import FEET_A_CELL, can_touch, is_within
from affray.rules.rhod.hooks import ATTACK_ROLL, CHECK_MADE, CHECK_ROLL, Attack, Check
from affray.rules.rhod.unit import RhodUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import MOVED, STATUS_CHANGED, Event
from affray.sim.core.options import SUPPORT, Forecast
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.units import NOBODY, Unit
from affray.sim.kit.actions import ActionOnAlly, gain

_IF_THE_FOE_COMES: Final = 0.5  # of Aid's worth, since it ends if the ally walks off to attack


def _helper(battle: Battle, aided: RhodUnit) -> RhodUnit | None:
    if aided.aided_by == NOBODY:
        return None
    helper = unit_at(battle, aided.aided_by)
    if helper.side != aided.side or helper.is_flagged(NO_ACTIONS):
        return None
    return (
        helper if helper.is_fighting() and is_within(battle, helper, aided, FEET_A_CELL) else None
    )


def _help_check(battle: Battle, owner: RhodUnit, check: Check) -> None:
    check.helper = _helper(battle, owner)


def _help_attack(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    attack.helper = _helper(battle, owner)


def _end(battle: Battle, aided: RhodUnit) -> None:
    aided.aided_by = NOBODY
    battle.lift(aided, AIDED)


def _use_up(battle: Battle, owner: RhodUnit, check: Check) -> None:
    _end(battle, owner)


def _lose_touch(battle: Battle, owner: RhodUnit, change: Event[Unit]) -> None:
    if _helper(battle, owner) is None:
        _end(battle, owner)


AIDED: Final[EffectDef] = EffectDef(
    "aided",
    CHECK_ROLL.as_actor(_help_check),
    ATTACK_ROLL.as_actor(_help_attack),
    CHECK_MADE.as_actor(_use_up),
    MOVED.as_anyone(_lose_touch),
    STATUS_CHANGED.as_anyone(_lose_touch),
)


@final
class Aid(ActionOnAlly[RhodUnit]):
    def can_target(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        is_unaided = target.index != unit.index and target.aided_by == NOBODY
        return is_unaided and can_touch(battle, unit, target)

    def perform_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        target.aided_by = unit.index
        battle.impose(target, AIDED, source=unit.index)
        return True

    def forecast_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Forecast:
        preview = target.clone()
        preview.aided_by = unit.index
        preview.set_stacks(AIDED, 1)
        reach = target.reach()
        most = 0.0
        battle.rules.freeze_preview(preview)
        for foe in known_foes(battle, unit.side, target):
            usual = battle.threat(target, foe)
            if usual > 0.0:
                is_in_reach = battle.board.reaches(target.position, foe.position, reach)
                share = 1.0 if is_in_reach else _IF_THE_FOE_COMES
                most = max(most, share * (battle.threat(preview, foe) - usual))
        battle.rules.freeze_preview(None)
        return gain(most if target.is_fighting() else 0.0)


AID: Final = Aid("aid", SUPPORT, 2)
