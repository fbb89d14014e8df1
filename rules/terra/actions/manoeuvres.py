"""Outmanoeuvring a foe, stabilising an ally, retreat and Sayonara."""

from __future__ import annotations

from typing import Final, final

from affray.rules.terra.conditions import FROZEN, LAST_SCENE, OBSESSED, OUTMANOEUVRED, STABLE
from affray.rules.terra.rolls import FAILURE, chance_to_save, chance_to_win, contest, save
from affray.rules.terra.unit import INSIGHT, PROWESS, TerraUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.options import (
    CONTROL,
    DEFEND,
    LEAVE,
    PREPARE,
    SUPPORT,
    Action,
    Forecast,
    Option,
    TargetedAction,
)
from affray.sim.core.units import DOWN, FLEEING
from affray.sim.dice.notation import Formula, parse
from affray.sim.dice.streams import SETUP
from affray.sim.forecast.scoring import score_change, score_condition
from affray.sim.kit.moves import touch

GRIT_DICE: Final = parse("1d6")


def _grit_dice(unit: TerraUnit) -> Formula:
    written = unit.creature.stats["grit"]
    return written if written.terms else GRIT_DICE


def gains_by_new_grit(unit: TerraUnit) -> bool:
    """Whether its Grit is below the roll's average, which is rounded so that a tie is exact."""
    return unit.grit < round(_grit_dice(unit).distribution().mean(), 6)


def roll_grit(battle: Battle, unit: TerraUnit) -> None:
    unit.grit = battle.roll_formula(unit.index, SETUP, _grit_dice(unit))
    battle.record("stat", unit.index, "grit", total=unit.grit)


def _is_beside(battle: Battle, unit: TerraUnit, other: TerraUnit) -> bool:
    return battle.board.reaches(unit.cell, other.cell, touch(battle.board))


@final
class Outmanoeuvre(TargetedAction[TerraUnit]):
    """A contest of Prowess, which makes attacks on the loser Enhanced for a round."""

    def __init__(self) -> None:
        super().__init__("outmanoeuvre", CONTROL, 1)

    def aim(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> Option | None:
        if target.side == unit.side or not target.is_fighting() or target.has(OUTMANOEUVRED):
            return None
        return Option(self, self.cost, target.index) if _is_beside(battle, unit, target) else None

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        target = unit_at(battle, option.target)
        if not contest(battle, unit, target, PROWESS):
            return False
        battle.impose(target, OUTMANOEUVRED, 1, 1, unit.index)
        return True

    def forecast(self, battle: Battle, unit: TerraUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target)
        forecast = Forecast(chance_to_win(battle, unit, target, PROWESS))
        score_condition(battle, unit.side, target, OUTMANOEUVRED, forecast)
        # It has worn off by the time that the unit itself attacks.
        preview = target.clone()
        preview.add_stacks(OUTMANOEUVRED, 1)
        own_gain = battle.threat(unit, preview) - battle.threat(unit, target)
        forecast.dealt -= forecast.chance * own_gain
        return forecast


@final
class Stabilise(TargetedAction[TerraUnit]):
    def __init__(self) -> None:
        super().__init__("stabilise", SUPPORT, 1)

    def aim(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> Option | None:
        needs_it = target.side == unit.side and target.status == DOWN and not target.has(STABLE)
        return (
            Option(self, self.cost, target.index)
            if needs_it and _is_beside(battle, unit, target)
            else None
        )

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        battle.impose(battle.units[option.target], STABLE)
        return True


@final
class Retreat(Action[TerraUnit]):
    def __init__(self) -> None:
        super().__init__("retreat", DEFEND | LEAVE, 1)

    def is_ready(self, battle: Battle, unit: TerraUnit) -> bool:
        if unit.has(OBSESSED) or unit.has(FROZEN) or unit.abilities[INSIGHT] == 0:
            return False
        route = battle.router.to_exit(battle, unit)
        return battle.board.cells[route[-1] if route else unit.cell].is_exit

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        if save(battle, unit, INSIGHT, "retreat") == FAILURE:
            return False
        battle.set_status(unit, FLEEING, "retreat")
        return True

    def forecast(self, battle: Battle, unit: TerraUnit, option: Option) -> Forecast:
        forecast = Forecast(chance_to_save(battle, unit, unit.abilities[INSIGHT]))
        gone = unit.clone()
        gone.status = DOWN  # as good as off the board: it neither deals nor takes harm
        score_change(battle, unit.side, unit, gone, forecast.chance, forecast)
        return forecast


@final
class Sayonara(Action[TerraUnit]):
    """New Grit and Enhanced rolls, at the price of the character once the fight is over."""

    def __init__(self) -> None:
        super().__init__("sayonara", PREPARE, 0)

    def is_ready(self, battle: Battle, unit: TerraUnit) -> bool:
        return unit.action_points > 0 and not unit.has(LAST_SCENE)

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        roll_grit(battle, unit)
        battle.impose(unit, LAST_SCENE)
        return True

    def forecast(self, battle: Battle, unit: TerraUnit, option: Option) -> Forecast:
        forecast = Forecast()
        score_condition(battle, unit.side, unit, LAST_SCENE, forecast)
        forecast.taken += unit.staying_power()
        return forecast


OUTMANOEUVRE: Final = Outmanoeuvre()
STABILISE: Final = Stabilise()
RETREAT: Final = Retreat()
SAYONARA: Final = Sayonara()
