"""Rough and dangerous terrain (§5.7), and bad falls (§4.4.1, §4.4.6)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.damage import (
    add_harm,
    criticals,
    hurt,
    lethalities,
    softened,
    total_lethalities,
)
from affray.rules.heroes3d6.hooks import DAMAGE_CHECK, JOURNEY_SHAPE, Journey, Roll
from affray.rules.heroes3d6.rolls import (
    CRITICAL_STEP,
    check,
    log,
    skill_roll,
    thresholds,
    throw,
    totals,
)
from affray.rules.heroes3d6.unit import STILL, HeroesUnit
from affray.sim.board.board import Board
from affray.sim.board.cells import DANGEROUS, OPEN
from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.dice.distribution import certain
from affray.sim.dice.streams import DAMAGE

# By grade of terrain: the book's range for rough ground, and the middle of that for dangerous.
_DIFFICULTIES: Final = (0, 10, 12, 13, 14, 14)


def is_rough(board: Board, cell: int) -> bool:
    return OPEN < board.ground(cell).terrain < DANGEROUS


def is_dangerous(board: Board, cell: int) -> bool:
    return board.ground(cell).terrain == DANGEROUS


def footing_roll(battle: Battle, unit: HeroesUnit, cell: int) -> Roll:
    ground = battle.board.ground(cell)
    difficulty = ground.difficulty or _DIFFICULTIES[ground.terrain]
    roll = skill_roll(battle, unit, "coordination", difficulty, "footing")
    roll.stake = unit.share_of(1)
    return roll


def ignores_terrain(battle: Battle, unit: HeroesUnit, cell: int) -> bool:
    if not JOURNEY_SHAPE.is_heard(battle, unit, unit):
        return False
    journey = Journey(unit, STILL, [cell])
    JOURNEY_SHAPE.ask(battle, journey)
    return cell in journey.at_home_in


def brave_terrain(battle: Battle, unit: HeroesUnit) -> None:
    """Make the check for entering or staying in an area, if the area is dangerous."""
    cell = unit.position
    if not is_dangerous(battle.board, cell) or ignores_terrain(battle, unit, cell):
        return
    unit.has_braved_terrain = True
    outer = battle.cause
    battle.cause = battle.record("effect", unit.index, "dangerous_terrain")
    margin = check(battle, footing_roll(battle, unit, unit.position))
    if margin < 0:
        hurt(battle, unit, unit, 1 + thresholds(-margin))
    battle.cause = outer


def forecast_terrain(battle: Battle, unit: HeroesUnit) -> Forecast:
    """The forecast of `brave_terrain`."""
    forecast = Forecast()
    cell = unit.position
    if is_dangerous(battle.board, cell) and not ignores_terrain(battle, unit, cell):
        roll = footing_roll(battle, unit, cell)
        results = totals(roll)
        for total in range(results.low, roll.needed):
            dealt = certain(1 + thresholds(roll.needed - total))
            felt = softened(battle, unit, unit, dealt)
            add_harm(forecast, unit, felt, results.exactly(total))
    return forecast


def peril(battle: Battle, unit: HeroesUnit) -> float:
    is_at_risk = is_dangerous(battle.board, unit.position)
    return forecast_terrain(battle, unit).harm if is_at_risk else 0.0


def _landing_roll(unit: HeroesUnit) -> Roll:
    """The ground's Damage Check, which nobody's traits or reactions change."""
    roll = Roll(DAMAGE_CHECK, unit, unit, 0, DAMAGE)
    roll.lethality = 1
    roll.needed = unit.sheet.toughness
    return roll


def land_badly(battle: Battle, unit: HeroesUnit, margin: int) -> None:
    """Make a Damage Check for each threshold by which a jump or a ride has failed."""
    hit_the_ground(battle, unit, thresholds(-margin))


def hit_the_ground(battle: Battle, unit: HeroesUnit, checks: int) -> None:
    outer = battle.cause
    for _ in range(checks):
        roll = _landing_roll(unit)
        throw(battle, roll)
        battle.cause = log(battle, roll)
        if roll.total >= roll.needed:
            hurt(battle, unit, unit, 1 + criticals(roll, roll.total - roll.needed))
        battle.cause = outer


def forecast_hitting_the_ground(battle: Battle, unit: HeroesUnit, checks: int) -> Forecast:
    forecast = Forecast()
    if checks > 0:
        add_harm(forecast, unit, total_lethalities(battle, _landing_roll(unit), checks), 1.0)
    return forecast


def risk_of_landing_badly(battle: Battle, feat: Roll) -> float:
    each = lethalities(battle, _landing_roll(feat.actor))
    results = totals(feat)
    forecast = Forecast()
    dealt = certain(0)
    for worst in range(feat.needed - CRITICAL_STEP, results.low - 1, -CRITICAL_STEP):
        dealt = dealt.plus(each)
        chance = results.at_least(worst + 1 - CRITICAL_STEP) - results.at_least(worst + 1)
        add_harm(forecast, feat.actor, dealt, chance)
    return forecast.harm
