"""The events of Roll High or Die, and the hooks that traits hear them through."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.rules.rhod.unit import RhodUnit, Weapon
from affray.sim.core.events import Event, Modifier, Stat, Trigger
from affray.sim.core.items import AGAINST, TOTAL
from affray.sim.core.log import NO_FACES
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.dice.distribution import Distribution

NO_COVER: Final = 0
LOW_COVER: Final = 1
HIGH_COVER: Final = 2

# ATTRITION is a whole number, in this many parts of a unit's staying power.
ATTRITION_SCALE: Final = 1_000_000


class Check(Event[RhodUnit]):
    """A d20 plus `training` (ability and skill) plus `bonus` (all else)."""

    def __init__(
        self, actor: RhodUnit, target: RhodUnit, skill: str, ability: int, training: int
    ) -> None:
        super().__init__(actor, target)
        self.skill = skill
        self.ability = ability
        self.training = training
        self.bonus = 0
        self.advantage = False
        self.disadvantage = False
        self.helper: RhodUnit | None = None  # rolls it too, and the better result counts
        self.natural = 0
        self.total = 0
        self.faces = NO_FACES

    def numbers(self) -> dict[str, int]:
        return {
            TOTAL: self.training + self.bonus,
            "advantage": int(self.advantage),
            "disadvantage": int(self.disadvantage),
        }


@final
@mypyc_attr(free_list_len=1)
class Attack(Check):
    def __init__(self, attacker: RhodUnit, target: RhodUnit, weapon: Weapon, defence: int) -> None:
        training = attacker.sheet.to_hit(weapon)
        super().__init__(attacker, target, weapon.skill, weapon.ability, training)
        self.weapon = weapon
        self.gear = weapon.tags
        self.against = defence
        self.defence = target.sheet.defences[defence]
        self.cover = NO_COVER
        self.fails_on = 0  # the highest natural roll that misses whatever the total

    def numbers(self) -> dict[str, int]:
        return {**super().numbers(), AGAINST: self.defence}


@final
class Blow:
    """An attack that a forecast expects a unit to suffer."""

    def __init__(self, weapon: Weapon, chance: float, rolls: Distribution) -> None:
        self.weapon = weapon
        self.chance = chance  # to hit
        self.rolls = rolls  # of damage


@final
class ForecastEvent(Event[RhodUnit]):
    """An event that only forecasts ask. The target is a clone, which traits may change."""

    def __init__(self, actor: RhodUnit, preview: RhodUnit, forecast: Forecast) -> None:
        super().__init__(actor, preview)
        self.forecast = forecast
        self.weapon: Weapon | None = None
        self.blows: list[Blow] | None = None  # that Maneuvers have provoked so far

    def provoke(self, blow: Blow) -> None:
        if self.blows is None:
            self.blows = []
        self.blows.append(blow)


ACTION_POINTS: Final = Stat("action_points")
PACE: Final = Stat("pace")  # half cells for each Maneuver; at 0 there are no Maneuvers at all
SIGHT: Final = Stat("sight")  # 0 for a unit with no line of sight
ATTRITION: Final = Stat("attrition")

CHECK_ROLL: Final[Modifier[Check]] = Modifier("check_roll")
ATTACK_ROLL: Final[Modifier[Attack]] = Modifier("attack_roll")
FORECAST_HIT: Final[Modifier[ForecastEvent]] = Modifier("forecast_hit")
FORECAST_MANEUVER: Final[Modifier[ForecastEvent]] = Modifier("forecast_maneuver")
FORECAST_MOVE: Final[Modifier[ForecastEvent]] = Modifier("forecast_move")

MANEUVER_STARTS: Final[Trigger[Event[Unit]]] = Trigger("maneuver_starts")
CHECK_MADE: Final[Trigger[Check]] = Trigger("check_made")
HIT: Final[Trigger[Attack]] = Trigger("hit")
