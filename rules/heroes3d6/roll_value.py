"""What a change to a roll or to an attack under way is worth."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from affray.rules.heroes3d6.attack import (
    add_further_targets,
    aim_roll,
    defence_roll,
    forecast_margins,
    forecast_shaped,
    shape_attack,
)
from affray.rules.heroes3d6.damage import (
    add_harm,
    criticals,
    felt_from,
    forecast_damage_check,
)
from affray.rules.heroes3d6.hooks import AIM, DAMAGE_CHECK, DEFENCE, Attack, Roll
from affray.rules.heroes3d6.rolls import margins, totals
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.dice.distribution import certain
from affray.sim.kit.actions import gain

_EVEN_ODDS: Final = 11


def _worth_to_its_roller(battle: Battle, roll: Roll) -> float:
    attack = roll.attack
    if roll.name == DAMAGE_CHECK:
        return forecast_damage_check(battle, roll).harm
    if attack is not None and roll.name == AIM:
        return forecast_margins(battle, attack, margins(roll, defence_roll(battle, attack))).harm
    if attack is not None and roll.name == DEFENCE:
        return -forecast_margins(battle, attack, margins(aim_roll(battle, attack), roll)).harm
    return roll.stake * totals(roll).at_least(roll.needed or _EVEN_ODDS)


def forecast_boost(battle: Battle, roll: Roll, edge: int, bonus: int) -> Forecast:
    """Forecast more Edge or a bonus on a roll that is yet to be made."""
    before = _worth_to_its_roller(battle, roll)
    roll.edge_bonuses += edge
    roll.bonus += bonus
    change = _worth_to_its_roller(battle, roll) - before
    roll.edge_bonuses -= edge
    roll.bonus -= bonus
    return gain(0.0, change) if roll.name == DEFENCE else gain(change)


def worth_of_margin(battle: Battle, roll: Roll, margin: int) -> Forecast:
    """What an action's roll does if it ends with this margin."""
    if roll.attack is not None and roll.name == AIM:
        return forecast_margins(battle, roll.attack, certain(margin))
    forecast = Forecast()
    if margin >= 0 and roll.name == DAMAGE_CHECK:
        dealt = felt_from(battle, roll, certain(roll.lethality + criticals(roll, margin)))
        add_harm(forecast, roll.target, dealt, 1.0)
    elif margin >= 0:
        forecast.dealt = roll.stake
    return forecast


def forecast_attack_change(
    battle: Battle, unit: HeroesUnit, attack: Attack, change: Callable[[Attack], None]
) -> Forecast:
    """Forecast a change to an attack under way, for a unit on either side."""
    worths: list[float] = []
    for is_changed in (False, True):
        copy = shape_attack(battle, attack.actor, attack.target, attack.mode)
        copy.earlier = attack.earlier
        copy.margin = attack.margin
        copy.is_sneak = attack.is_sneak
        copy.damage_checks = attack.damage_checks
        copy.cleave = attack.cleave
        copy.penetration = attack.penetration
        copy.defence_edge = attack.defence_edge
        copy.damage_edge = attack.damage_edge
        if is_changed:
            change(copy)
        forecast = forecast_shaped(battle, copy)
        add_further_targets(battle, copy, forecast)
        worths.append(forecast.worth() + forecast.finish * copy.target.health())
    gained = worths[1] - worths[0]
    return gain(gained) if unit.side == attack.actor.side else gain(0.0, -gained)
