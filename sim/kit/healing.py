"""Healing by a roll, and its forecast. The system's `Mechanics.heal` says what points restore."""

from __future__ import annotations

from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.dice.distribution import Distribution


def heal(battle: Battle, healer: Unit, patient: Unit, name: str, rolled: int) -> None:
    healed = battle.rules.mechanics.heal(patient, max(0, rolled))
    battle.record("heal", healer.index, name, patient.index, total=rolled, amount=healed)


def score_healing(
    battle: Battle, side: int, patient: Unit, preview: Unit, rolls: Distribution, forecast: Forecast
) -> None:
    """Add to a forecast what success restores to a patient. `preview`, its clone, is used up."""
    before = patient.staying_power()
    given = 0
    restored = 0.0
    for rolled in range(rolls.low, rolls.high + 1):
        # One clone serves every roll, by taking only the points that this roll adds to the last.
        battle.rules.mechanics.heal(preview, max(0, rolled) - given)
        given = max(0, rolled)
        restored += forecast.chance * rolls.exactly(rolled) * (preview.staying_power() - before)
    forecast.add_loss_of(patient, side, -restored)
