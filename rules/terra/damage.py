"""Harm, critical harm and the Panic table."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.conditions import FROZEN, OBSESSED, SCARRED
from affray.rules.terra.hooks import HARMED
from affray.rules.terra.rolls import FAILURE, chance_to_save, make, save_roll
from affray.rules.terra.unit import HARMS, INSIGHT, PROWESS, RESOLVE, TerraUnit
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.events import signal
from affray.sim.core.options import Forecast
from affray.sim.core.restrictions import FEARLESS, NO_CRITICALS
from affray.sim.core.units import DEAD, DOWN, FLEEING
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.streams import SURVIVAL
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.resistance import absorb, changes_damage, felt

_FLIGHT_FACES: Final = 3  # of the Panic table's six


def harm(
    battle: Battle,
    source: TerraUnit,
    target: TerraUnit,
    rolled: int,
    ability: int,
    damage_type: str = "",
    weapon: WeaponBase | None = None,
) -> bool:
    """Take Harm from Grit and then from an ability. Return whether the target failed a save."""
    damage_type = damage_type or HARMS[ability]
    amount = absorb(battle, source, target, rolled, damage_type, weapon)
    excess = amount - target.grit
    target.grit = max(0, -excess)
    had_insight = target.abilities[INSIGHT] > 0
    if excess > 0:
        target.lose(ability, excess)
    outer = record_damage(battle, source, target, damage_type, rolled, amount)
    is_critical = False
    if amount > 0 and target.status == DOWN:
        battle.set_status(target, DEAD, "harmed_further")
    elif amount > 0:
        _scar(battle, target, had_insight)
        is_critical = excess > 0 and _suffer(battle, target, ability)
        signal(HARMED, battle, target)
        announce_damage(battle, source, target, amount, damage_type, weapon)
    battle.cause = outer
    return is_critical


def _scar(battle: Battle, unit: TerraUnit, had_insight: bool) -> None:
    if had_insight and unit.abilities[INSIGHT] == 0:
        battle.impose(unit, SCARRED)


def _suffer(battle: Battle, target: TerraUnit, ability: int) -> bool:
    if target.abilities[ability] == 0:
        if ability == PROWESS:
            battle.set_status(target, DEAD, "no_prowess")
            return False
        if ability == RESOLVE:
            if not target.is_flagged(FEARLESS):
                _panic(battle, target)
            return False
    if target.is_flagged(NO_CRITICALS):
        return False
    roll = save_roll(battle, target, target.abilities[ability], SURVIVAL)
    roll.allows_effort = ability != RESOLVE
    if make(battle, roll, ability, "critical_harm") != FAILURE or target.has_fallen():
        return False
    target.criticals += 1
    if target.creature.is_detachment:
        battle.set_status(target, FLEEING, "routed")
    else:
        battle.set_status(target, DOWN, "critical_harm")
    return True


def _panic(battle: Battle, unit: TerraUnit) -> None:
    face = battle.roll(unit.index, SURVIVAL, 6)
    event = "flight" if face <= _FLIGHT_FACES else "freeze" if face <= 5 else "fight"
    loss = battle.roll(unit.index, SURVIVAL, 6)
    battle.cause = battle.record(
        "roll", unit.index, "panic", outcome=event, total=face, amount=loss
    )
    if event == "flight":
        battle.set_status(unit, FLEEING, "panic")
        return
    had_insight = unit.abilities[INSIGHT] > 0
    unit.lose(PROWESS if event == "freeze" else INSIGHT, loss)
    _scar(battle, unit, had_insight)
    if unit.abilities[PROWESS] == 0:
        battle.set_status(unit, DEAD, "no_prowess")
    else:
        battle.impose(unit, FROZEN if event == "freeze" else OBSESSED)


def harm_felt(
    target: TerraUnit, amount: int, ability: int, damage_type: str, weapon: WeaponBase | None
) -> int:
    """The Harm that would come off a unit's Grit and ability."""
    if not changes_damage(target):
        return amount
    return felt(target, amount, damage_type or HARMS[ability], weapon)


def chance_of_critical_harm(battle: Battle, target: TerraUnit, amount: int, ability: int) -> float:
    """The chance that Harm which is felt calls for a save, and that the save fails."""
    score = max(0, target.abilities[ability] - (amount - target.grit))
    if (
        amount <= target.grit
        or (score == 0 and ability != INSIGHT)
        or target.is_flagged(NO_CRITICALS)
    ):
        return 0.0
    return 1.0 - chance_to_save(battle, target, score)


def add_harm(
    battle: Battle, forecast: Forecast, target: TerraUnit, amount: int, ability: int, chance: float
) -> None:
    """Add to a forecast the Harm that is felt with the given chance.

    One who is routed or panics keeps its staying power, so what it takes away goes in `dealt`.
    """
    excess = max(0, amount - target.grit)
    score = max(0, target.abilities[ability] - excess)
    falls = flees = 0.0
    if excess > 0:
        if score == 0 and ability == PROWESS:
            falls = 1.0
        elif score == 0 and ability == RESOLVE:
            flees = 0.0 if target.is_flagged(FEARLESS) else _FLIGHT_FACES / 6
        elif target.creature.is_detachment:
            flees = chance_of_critical_harm(battle, target, amount, ability)
        else:
            falls = chance_of_critical_harm(battle, target, amount, ability)
    prowess = score if ability == PROWESS else target.abilities[PROWESS]
    left = target.share_of(max(0, target.grit - amount) + prowess)
    forecast.harm += chance * (target.staying_power() - (1.0 - falls) * left)
    forecast.finish += chance * falls
    if target.is_fighting():
        forecast.dealt += chance * flees * left
