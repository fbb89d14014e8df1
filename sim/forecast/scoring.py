"""What a change to a unit or to the board is worth, in harm dealt and taken over a round."""

from __future__ import annotations

from typing import Final

from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.flight import landing, levels_to_fall, must_fall
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit

_LONG_SHOT: Final = 0.02  # a lesser chance of a fall is not worth the time to weigh


def score_bystander(side: int, bystander: Unit, hit: Forecast, forecast: Forecast) -> None:
    """Add to a forecast the harm to a unit other than its target."""
    if bystander.side == side:
        forecast.taken += hit.harm
    else:
        forecast.dealt += hit.harm


def score_change(
    battle: Battle, side: int, before: Unit, after: Unit, chance: float, forecast: Forecast
) -> None:
    """Add to a forecast the worth to `side` of the chance that a unit becomes its preview."""
    if after.position >= battle.board.size and after.is_active() and must_fall(battle, after):
        score_fall(battle, side, after, chance, forecast)
        after = after.clone()
        after.position = landing(battle, after)
    dealing = _harm_dealt(battle, side, after) - _harm_dealt(battle, side, before)
    taking = _harm_taken(battle, side, after) - _harm_taken(battle, side, before)
    if before.side == side:
        forecast.dealt += chance * dealing
        forecast.taken += chance * taking
    else:
        forecast.dealt += chance * taking
        forecast.taken += chance * dealing


def score_fall(battle: Battle, side: int, flier: Unit, chance: float, forecast: Forecast) -> None:
    """Add to a forecast the harm of a fall that has some chance."""
    levels = levels_to_fall(battle, flier)
    if levels > 0:
        harm = chance * battle.rules.mechanics.forecast_fall(battle, flier, levels).harm
        forecast.taken += harm if flier.side == side else 0.0
        forecast.dealt += 0.0 if flier.side == side else harm


def score_board(battle: Battle, unit: Unit, board: Board, forecast: Forecast) -> None:
    """Add to a forecast the worth to a unit of a change to the board."""
    present = battle.board
    dealt = _harm_dealt(battle, unit.side, unit)
    taken = _harm_taken(battle, unit.side, unit)
    battle.board = board
    forecast.dealt += _harm_dealt(battle, unit.side, unit) - dealt
    forecast.taken += _harm_taken(battle, unit.side, unit) - taken
    battle.board = present


def score_condition(
    battle: Battle, side: int, unit: Unit, condition: EffectDef, forecast: Forecast
) -> None:
    """Add to a forecast the worth of giving a unit a stack of a condition on a success."""
    preview = unit.clone()
    preview.add_stacks(condition, 1)
    score_change(battle, side, unit, preview, forecast.chance, forecast)


def score_finish(battle: Battle, side: int, target: Unit, forecast: Forecast) -> None:
    """Add to a forecast the harm that its target will not deal if it falls."""
    if forecast.finish > _LONG_SHOT:
        forecast.taken -= forecast.finish * _harm_dealt(battle, side, target)


def _harm_dealt(battle: Battle, side: int, unit: Unit) -> float:
    """A unit's harm in a round to the foe that it can hurt most, of those that `side` knows of."""
    best = 0.0
    if unit.is_fighting():
        for foe in battle.units:
            if foe.side != unit.side and foe.is_fighting() and not foe.is_hidden_from(side):
                best = max(best, battle.threat(unit, foe))
    return best


def _harm_taken(battle: Battle, side: int, unit: Unit) -> float:
    """The harm to a unit in a round from the foes that `side` knows of.

    `side` may all turn on one foe, but expects its foes to spread their attacks evenly.
    """
    if not unit.is_active():
        return 0.0
    total = 0.0
    for foe in battle.units:
        if foe.side != unit.side and foe.is_fighting() and not foe.is_hidden_from(side):
            total += battle.threat(foe, unit)
    targets = max(1, battle.fighting[side]) if unit.side == side else 1
    return total / targets + battle.rules.attrition(battle, unit)
