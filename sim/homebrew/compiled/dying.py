"""Killing and reviving in a system with `Dying`, and what each is worth."""

from __future__ import annotations

from typing import Final, cast

from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.placement import is_free_for, room_near
from affray.sim.core.restrictions import DEFEATED
from affray.sim.core.units import DEAD, DOWN, FIGHTING, Unit
from affray.sim.dice.distribution import Distribution
from affray.sim.forecast.scoring import score_change
from affray.sim.homebrew.compiled.unit import HomebrewUnit

# The downed have no staying power, so their lives are counted as these shares of it.
A_DOWNED_ALLY: Final = 0.25
A_DOWNED_FOE: Final = 0.1
A_BLOW: Final = 0.5  # how far damage counts where there are no hp left to lose


def kill(battle: Battle, unit: Unit, reason: str) -> None:
    cast(HomebrewUnit, unit).hp = 0
    battle.set_status(unit, DEAD, reason)


def can_rise(battle: Battle, unit: Unit) -> bool:
    """Whether a unit is down, and has room to stand. No healing undoes a defeat."""
    if unit.is_flagged(DEFEATED):
        return False
    return unit.status == DOWN and is_free_for(battle, unit, room_near(battle, unit, unit.position))


def revive(battle: Battle, healer: Unit, unit: Unit, rolled: int) -> None:
    """Bring back a unit that `can_rise`, with at least 1 hp."""
    patient = cast(HomebrewUnit, unit)
    faces = battle.take_faces()
    hp = _hp_on_rising(patient, rolled)
    patient.hp = hp
    battle.restore(patient, "revived")
    battle.record("heal", healer.index, "healing", unit.index, total=rolled, amount=hp, faces=faces)


def _hp_on_rising(unit: HomebrewUnit, rolled: int) -> int:
    return max(1, min(unit.most_hp(), rolled))


def score_revival(
    battle: Battle, side: int, unit: Unit, rolls: Distribution, forecast: Forecast
) -> None:
    """Add to a forecast the health, the life and the next round's attacks of a unit that rises."""
    risen = cast(HomebrewUnit, unit.clone())
    risen.status = FIGHTING
    mean = 0.0
    for rolled in range(rolls.low, rolls.high + 1):
        mean += rolls.exactly(rolled) * _hp_on_rising(risen, rolled)
    risen.hp = max(1, int(mean + 0.5))
    # What it will take once it stands is not counted: its side would have taken that anyway.
    change = Forecast()
    score_change(battle, unit.side, unit, risen, 1.0, change)
    attacks, health = forecast.chance * change.dealt, forecast.chance * mean / risen.full_hp
    if unit.side == side:
        forecast.dealt += attacks
        forecast.taken -= health
    else:
        forecast.taken += attacks
        forecast.dealt -= health
    score_death(side, unit, -forecast.chance, forecast)


def score_death(side: int, unit: Unit, chance: float, forecast: Forecast) -> None:
    """Add to a forecast a change in the chance that a downed unit dies."""
    # A foe's death is counted as harm spared, since agents put no price on harm to the fallen.
    forecast.taken += chance * (A_DOWNED_ALLY if unit.side == side else -A_DOWNED_FOE)
