"""Effort: a PC takes Harm to make a roll Enhanced."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.attack import declared_on, forecast_gain
from affray.rules.terra.damage import add_harm, harm, harm_felt
from affray.rules.terra.hooks import ABOUT_TO_ROLL, Roll
from affray.rules.terra.rolls import results
from affray.rules.terra.unit import RESOLVE, TerraUnit
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import offer_reaction
from affray.sim.core.options import Forecast
from affray.sim.core.traits import Trait
from affray.sim.core.units import DOWN
from affray.sim.dice.distribution import certain
from affray.sim.dice.streams import SURVIVAL
from affray.sim.kit.actions import forecast_change
from affray.sim.kit.reactions import SimpleReaction

EFFORT_DIE: Final = 6


def _forecast_effort(battle: Battle, unit: TerraUnit, event: Roll) -> Forecast:
    """Forecast an Effort: the Enhanced roll's chance, and its gain over the roll without."""
    enhanced = Roll(unit, event.target, event.dice, event.limit, event.purpose)
    enhanced.is_impaired = event.is_impaired
    enhanced.is_enhanced = True
    forecast = Forecast(results(enhanced).at_least(1))
    strain = Forecast()
    for face in range(1, EFFORT_DIE + 1):
        add_harm(
            battle, strain, unit, harm_felt(unit, face, RESOLVE, "", None), RESOLVE, 1 / EFFORT_DIE
        )
    forecast.risk = strain.harm
    forecast.taken = strain.dealt  # by its own panic
    stands = 1.0 - strain.finish
    if event.weapon is not None:
        others = declared_on(battle, event.target).higher_of(certain(event.to_beat))
        forecast.dealt = stands * forecast_gain(battle, event, results(enhanced), others).worth()
        forecast.dealt -= forecast_gain(battle, event, results(event), others).worth()
    elif event.purpose == SURVIVAL:
        gain = stands * forecast.chance - results(event).at_least(1)
        forecast.taken -= gain * unit.staying_power()
    # If it falls, it will not attack next round.
    gone = unit.clone()
    gone.status = DOWN
    forecast.dealt += forecast_change(battle, unit.side, unit, gone, strain.finish).dealt
    return forecast


EFFORT: Final = SimpleReaction("effort", _forecast_effort, 0)


def _could_help(roll: Roll) -> bool:
    if roll.is_enhanced or not roll.allows_effort or roll.limit == 0:
        return False
    return roll.weapon is None or (roll.target.side != roll.actor.side and roll.target.is_active())


def _strain(battle: Battle, owner: TerraUnit, roll: Roll) -> None:
    if (
        owner.abilities[RESOLVE] > 0
        and _could_help(roll)
        and offer_reaction(battle, owner, EFFORT, roll)
    ):
        status = owner.status
        harm(battle, owner, owner, battle.roll(owner.index, SURVIVAL, EFFORT_DIE), RESOLVE)
        roll.is_enhanced = True
        roll.cancelled = owner.status != status


MAKES_EFFORTS: Final = Trait("makes_efforts", ABOUT_TO_ROLL.as_actor(_strain).called("effort"))
