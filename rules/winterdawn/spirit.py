"""Spirit: losing and regaining it, breaking, and the surge after a win."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.hooks import FREE, Test
from affray.rules.winterdawn.pools import free_test, result_odds, skill_test
from affray.rules.winterdawn.unit import WinterDawnUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.events import STATUS_CHANGED, Event, Trigger, signal
from affray.sim.core.restrictions import FEARLESS
from affray.sim.core.traits import Trait
from affray.sim.core.units import FLEEING, Unit

SPIRIT_A_MOS: Final = 2

SPENT: Final[Trigger[Event[Unit]]] = Trigger("spent")


def change_spirit(battle: Battle, unit: WinterDawnUnit, change: int, reason: str) -> None:
    spirit = max(0, min(unit.sheet.spirit, unit.spirit + change))
    if spirit != unit.spirit:
        battle.record(
            "resource",
            unit.index,
            "spirit",
            detail=reason,
            total=spirit,
            amount=spirit - unit.spirit,
        )
        unit.spirit = spirit


def reward_if_flawless(battle: Battle, test: Test) -> None:
    """Give Spirit for a test that succeeded, if the success was flawless."""
    if test.is_whole_pool and test.every_die_scored:
        change_spirit(battle, test.actor, test.mos, "flawless_success")


def punish_if_complete_failure(battle: Battle, test: Test) -> None:
    rank = test.skill.rank
    if (
        test.dice() > 0
        and test.mos == 0
        and rank > 0
        and free_test(battle, test.actor, "ego") < rank
    ):
        change_spirit(battle, test.actor, -rank, "complete_failure")


def break_the_spent(battle: Battle) -> None:
    """Break the units that have no Spirit left, once an exchange or action is over."""
    for unit in units_of(battle):
        if unit.spirit == 0 and unit.is_fighting():
            signal(SPENT, battle, unit)


def _break(battle: Battle, owner: WinterDawnUnit, spent: Event[Unit]) -> None:
    if not owner.is_flagged(FEARLESS):
        battle.set_status(owner, FLEEING, "no_spirit")


BREAKS: Final = Trait("breaks", SPENT.as_actor(_break))


def can_break(unit: WinterDawnUnit) -> bool:
    return unit.has(BREAKS) and not unit.is_flagged(FEARLESS)


def _mourn(battle: Battle, owner: WinterDawnUnit, change: Event[Unit]) -> None:
    ally = change.actor
    is_loss = ally.side == owner.side and ally.has_fallen() and owner.is_active()
    if (
        is_loss
        and not owner.is_flagged(FEARLESS)
        and battle.board.sees(owner.position, ally.position)
    ):
        change_spirit(battle, owner, -1, "ally_fell")


MOURNS: Final = Trait("mourns", STATUS_CHANGED.as_anyone(_mourn))


def surge(battle: Battle, victor: WinterDawnUnit) -> None:
    fatigue = result_odds(skill_test(battle, victor, "resist_fatigue", FREE)).mean()
    ego = result_odds(skill_test(battle, victor, "ego", FREE)).mean()
    mos = free_test(battle, victor, "resist_fatigue" if fatigue > ego else "ego")
    change_spirit(battle, victor, SPIRIT_A_MOS * mos, "surge")
