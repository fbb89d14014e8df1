"""Effort: a PC takes Harm to make a roll Enhanced."""

from __future__ import annotations

from typing import Final, final

from affray.rules.terra.attack import forecast_dice
from affray.rules.terra.character import RESOLVE, Character
from affray.rules.terra.harm import add_harm, harm
from affray.rules.terra.hooks import ABOUT_TO_ROLL, Roll
from affray.rules.terra.rolls import results
from affray.sim.battle import Battle
from affray.sim.decisions import offer_reaction
from affray.sim.dice import SURVIVAL
from affray.sim.options import Forecast, Reaction
from affray.sim.traits import Trait

EFFORT_DIE: Final = 6


@final
class Effort(Reaction[Character, Roll]):
    """Its forecast gives the Enhanced roll's chance, and what that gains over the plain roll."""

    def __init__(self) -> None:
        super().__init__("effort", 0, 0)

    def forecast_reaction(self, battle: Battle, unit: Character, event: Roll) -> Forecast:
        enhanced = Roll(unit, event.target, event.dice, event.limit, event.purpose)
        enhanced.is_impaired = event.is_impaired
        enhanced.is_enhanced = True
        forecast = Forecast(results(enhanced).at_least(1))
        if event.weapon is not None:
            plain = forecast_dice(battle, unit, event.target, event.weapon, results(event))
            forecast.dealt = (
                forecast_dice(battle, unit, event.target, event.weapon, results(enhanced)).harm
                - plain.harm
            )
        elif event.purpose == SURVIVAL:
            forecast.taken = (results(event).at_least(1) - forecast.chance) * unit.staying_power()
        strain = Forecast()
        for face in range(1, EFFORT_DIE + 1):
            add_harm(battle, strain, unit, face, RESOLVE, 1 / EFFORT_DIE)
        forecast.risk = strain.harm
        return forecast


EFFORT: Final = Effort()


def _strain(battle: Battle, owner: Character, roll: Roll) -> None:
    if roll.is_enhanced or not roll.allows_effort or owner.abilities[RESOLVE] == 0:
        return
    if offer_reaction(battle, owner, EFFORT, roll):
        status = owner.status
        harm(battle, owner, owner, battle.roll(owner.index, SURVIVAL, EFFORT_DIE), RESOLVE)
        roll.is_enhanced = True
        roll.cancelled = owner.status != status


MAKES_EFFORTS: Final = Trait("makes_efforts", ABOUT_TO_ROLL.as_actor(_strain))
