"""Rolling initiative: at the start, when surprised, and on reassessing."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.dice_allocation import FOR_A_TEST
from affray.rules.winterdawn.hooks import FREE
from affray.rules.winterdawn.pools import itemise_pool, log, new_test, ready, throw
from affray.rules.winterdawn.unit import WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.options import PREPARE, Action, Forecast, Option
from affray.sim.dice.streams import ORDER


def roll_initiative(battle: Battle, unit: WinterDawnUnit, is_surprised: bool) -> None:
    """Roll initiative. The surprised pay from their first round's pools, and may roll fewer."""
    unit.initiative = 0
    for skill in ("reflex", "perception"):
        test = ready(battle, new_test(unit, unit, unit.skill(skill), FREE, ORDER))
        if battle.is_itemising:
            itemise_pool(battle, test)
        if is_surprised:
            pool = test.committed
            options = [Option(FOR_A_TEST.commit, 0, amount=dice) for dice in range(pool, -1, -1)]
            test.committed = choose(battle, unit, DETAIL, options, test).amount
            if skill == "reflex":
                unit.reaction_dice, unit.reaction_pool = test.committed, pool
            else:
                unit.action_dice, unit.action_pool = test.committed, pool
        result = max(0, throw(battle, test))
        log(battle, test, result)
        unit.initiative += result
    battle.record("roll", unit.index, "initiative", total=unit.initiative)


def acts_later(other: WinterDawnUnit, unit: WinterDawnUnit) -> bool:
    """Whether, as far as the table can tell, another's turn is yet to come in a unit's round."""
    return other.initiative <= unit.initiative and not other.has_rolled_an_action


@final
class Reassess(Action[WinterDawnUnit]):
    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        roll_initiative(battle, unit, False)
        return True

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        return Forecast()  # the order of turns is nothing to a round's harm


REASSESS: Final = Reassess("reassess", PREPARE, 1)
