"""Outmanoeuvring a foe, stabilising an ally, retreat and Sayonara."""

from __future__ import annotations

from typing import Final, final

from affray.rules.terra.conditions import FROZEN, LAST_SCENE, OBSESSED, OUTMANOEUVRED, STABLE
from affray.rules.terra.rolls import FAILURE, chance_to_save, chance_to_win, contest, save
from affray.rules.terra.unit import INSIGHT, PROWESS, TerraUnit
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
)
from affray.sim.core.units import DOWN, FLEEING
from affray.sim.dice.notation import Formula, parse
from affray.sim.dice.streams import SETUP
from affray.sim.forecast.scoring import score_condition
from affray.sim.kit.actions import ActionOnAlly, ActionOnFoe, forecast_change, is_anyone_down
from affray.sim.kit.moves import is_beside

GRIT_DICE: Final = parse("1d6")


def _grit_dice(unit: TerraUnit) -> Formula:
    written = unit.creature.stats["grit"]
    return written if written.terms else GRIT_DICE


def gains_by_new_grit(unit: TerraUnit) -> bool:
    """Whether a unit's Grit is below the roll's average, rounded so that a tie is exact."""
    return unit.grit < round(_grit_dice(unit).distribution().mean(), 6)


def roll_grit(battle: Battle, unit: TerraUnit) -> None:
    unit.grit = battle.roll_formula(unit.index, SETUP, _grit_dice(unit))
    whole = unit.sheet.undrained
    if whole is not None and unit.sheet.grit < whole.grit:
        unit.grit = min(unit.grit, unit.sheet.grit)
    battle.record("stat", unit.index, "grit", total=unit.grit)


@final
class Outmanoeuvre(ActionOnFoe[TerraUnit]):
    """A contest of Prowess, which makes attacks on the loser Enhanced for a round."""

    def can_target(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> bool:
        is_open = target.is_fighting() and not target.has(OUTMANOEUVRED)
        return (
            is_open and is_beside(battle, unit, target) and not target.is_immune_to(OUTMANOEUVRED)
        )

    def perform_on(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> bool:
        if not contest(battle, unit, target, PROWESS):
            return False
        battle.impose(target, OUTMANOEUVRED, 1, 1, unit.index)
        return True

    def forecast_on(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> Forecast:
        forecast = Forecast(chance_to_win(battle, unit, target, PROWESS))
        score_condition(battle, unit.side, target, OUTMANOEUVRED, forecast)
        # It has worn off by the time that the unit itself attacks.
        preview = target.clone()
        preview.add_stacks(OUTMANOEUVRED, 1)
        own_gain = battle.threat(unit, preview) - battle.threat(unit, target)
        forecast.dealt -= forecast.chance * own_gain
        return forecast


@final
class Stabilise(ActionOnAlly[TerraUnit]):
    def is_ready(self, battle: Battle, unit: TerraUnit) -> bool:
        return is_anyone_down(battle)

    def can_target(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> bool:
        return target.status == DOWN and not target.has(STABLE) and is_beside(battle, unit, target)

    def perform_on(self, battle: Battle, unit: TerraUnit, target: TerraUnit) -> bool:
        battle.impose(target, STABLE)
        return True


@final
class Retreat(Action[TerraUnit]):
    def is_ready(self, battle: Battle, unit: TerraUnit) -> bool:
        if unit.has(OBSESSED) or unit.has(FROZEN) or unit.abilities[INSIGHT] == 0:
            return False
        route = battle.router.to_exit(battle, unit)
        return battle.board.positions[route[-1] if route else unit.position].is_exit

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        if save(battle, unit, INSIGHT, "retreat") == FAILURE:
            return False
        battle.set_status(unit, FLEEING, "retreat")
        return True

    def forecast(self, battle: Battle, unit: TerraUnit, option: Option) -> Forecast:
        chance = chance_to_save(battle, unit, unit.abilities[INSIGHT])
        gone = unit.clone()
        gone.status = DOWN  # as good as off the board: it neither deals nor takes harm
        return forecast_change(battle, unit.side, unit, gone, chance)


@final
class Sayonara(Action[TerraUnit]):
    """New Grit and Enhanced rolls, at the price of the character once the fight is over."""

    def is_ready(self, battle: Battle, unit: TerraUnit) -> bool:
        return unit.action_points > 0 and not unit.has(LAST_SCENE)

    def perform(self, battle: Battle, unit: TerraUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        roll_grit(battle, unit)
        battle.impose(unit, LAST_SCENE)
        return True

    def forecast(self, battle: Battle, unit: TerraUnit, option: Option) -> Forecast:
        forecast = Forecast()
        # It takes no action, so nothing is lost by waiting for a foe to attack.
        if any(
            foe.side != unit.side
            and foe.is_fighting()
            and not foe.is_hidden_from(unit.side)
            and battle.board.reaches(unit.position, foe.position, unit.reach())
            for foe in battle.units
        ):
            score_condition(battle, unit.side, unit, LAST_SCENE, forecast)
        forecast.taken += unit.staying_power()
        return forecast


OUTMANOEUVRE: Final = Outmanoeuvre("outmanoeuvre", CONTROL, 1)
STABILISE: Final = Stabilise("stabilise", SUPPORT, 1)
RETREAT: Final = Retreat("retreat", DEFEND | LEAVE, 1)
SAYONARA: Final = Sayonara("sayonara", PREPARE, 0)
