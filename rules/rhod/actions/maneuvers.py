"""The Maneuver action in its forms: closing with a foe, moving, and changing stance."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.actions.prospects import known_foes
from affray.rules.rhod.distances import FEET_A_CELL, cells_in
from affray.rules.rhod.stances import CROUCHED, HIGH_READY, PRONE, STANCES, set_stance, take_stance
from affray.rules.rhod.travel import Travel, forecast_maneuver, pace_of, start_maneuver
from affray.rules.rhod.unit import RhodUnit, Weapon
from affray.sim.board.cells import AREAS, UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.options import (
    ANYWHERE,
    APPROACH,
    BASIC,
    MOVE,
    PREPARE,
    RECOVER,
    STAND,
    Action,
    Forecast,
    Option,
)
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.forecast.destinations import can_step_back, destinations
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.bodies import is_airborne

_LATER_ON: Final = 0.5  # rounds of attacks after the next, for which a stance is likely to be kept


@final
class Approach(Travel):
    """Maneuvers until a foe is within a weapon's range. A hidden foe is sought where last seen."""

    def __init__(self, weapon: Weapon, is_first: bool) -> None:
        super().__init__(
            "approach", MOVE | APPROACH | BASIC if is_first else MOVE | APPROACH, 1, True
        )
        self.weapon = weapon
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.has_at_hand(self.weapon) and pace_of(battle, unit) > 0

    def aim(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Option | None:
        if target.side == unit.side or not target.is_active():
            return None
        reach = cells_in(battle.board, FEET_A_CELL) if target.is_hidden() else self.weapon.reach
        route = battle.router.toward(battle, unit, target.position_known_to(unit.side), reach)
        return self.head_along(battle, unit, route, target.index)


@final
class Move(Travel):
    """A move to a cell that matters, within one Maneuver or all that the unit can pay for."""

    def __init__(self) -> None:
        super().__init__("move", MOVE | ANYWHERE, 1, True)

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return pace_of(battle, unit) > 0

    def options(self, battle: Battle, unit: RhodUnit) -> list[Option]:
        return self._within(battle, unit, [1, unit.action_points])

    def has_options(self, battle: Battle, unit: RhodUnit) -> bool:
        board = battle.board
        is_level = not (board.has_heights or board.has_layers)  # so a Maneuver covers its pace
        if is_level and can_step_back(battle, unit, pace_of(battle, unit)):
            return True
        return len(self._within(battle, unit, [1])) > 0 or len(self.options(battle, unit)) > 0

    def _within(self, battle: Battle, unit: RhodUnit, maneuvers: list[int]) -> list[Option]:
        options: list[Option] = []
        ends: list[int] = []
        for count in maneuvers:
            budget = count * pace_of(battle, unit) + (battle.board.diagonal & 1)
            if battle.board.kind == AREAS:
                here = battle.board.positions[unit.position]
                for area in here.neighbours + here.crossings:
                    budget = max(budget, battle.router.cost_along(battle, unit.position, [area]))
            for destination in destinations(battle, unit, budget):
                option = self.head_along(battle, unit, destination.route)
                if option is None:
                    continue
                end = option.route[-1] if option.route else unit.position
                if end not in ends:
                    option.detail = destination.reason
                    options.append(option)
                    ends.append(end)
        return options

    def along(self, battle: Battle, unit: RhodUnit, route: list[int]) -> Option | None:
        return self.head_along(battle, unit, route)


_STANCES_BY_NAME: Final = {stance.name: stance for stance in STANCES}


def _change_once_closed(battle: Battle, unit: RhodUnit, preview: RhodUnit) -> float:
    """What a stance taken out of reach does to later attacks, since it lasts until changed."""
    board, reach = battle.board, unit.reach()
    nearest: Unit | None = None
    least = UNREACHABLE
    for foe in known_foes(battle, unit.side, unit):
        distance = board.distance(unit.position, foe.position)
        if distance <= reach and board.sees(unit.position, foe.position):
            return 0.0
        if distance < least:
            nearest, least = foe, distance
    if nearest is None:
        return 0.0
    before, after = unit.clone(), preview.clone()
    before.position = after.position = nearest.position  # only its ground and distance are read
    change = _LATER_ON * (battle.threat(after, nearest) - battle.threat(before, nearest))
    return change if is_upright(preview) else min(0.0, change)  # at a crawl it may never get there


class ChangeStance(Action[RhodUnit]):
    def __init__(
        self, name: str = "change_stance", tags: int = PREPARE, asks_further: bool = True
    ) -> None:
        super().__init__(name, tags, 1, asks_further)

    def details(self) -> list[str]:
        return list(_STANCES_BY_NAME)

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.stance is not PRONE and pace_of(battle, unit) > 0

    def options(self, battle: Battle, unit: RhodUnit) -> list[Option]:
        is_flying = is_airborne(battle.board, unit.position)
        return [
            Option(self, 1, detail=stance.name)
            for stance in STANCES
            if stance is not unit.stance and not (is_flying and stance is PRONE)
        ]

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        if not start_maneuver(battle, unit):
            return False
        take_stance(battle, unit, _STANCES_BY_NAME[option.detail])
        return True

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        preview = unit.clone()
        forecast = forecast_maneuver(battle, preview)
        self.apply_preview(battle, preview, option)
        score_change(battle, unit.side, unit, preview, forecast.chance, forecast)
        if is_upright(unit):
            forecast.dealt += forecast.chance * _change_once_closed(battle, unit, preview)
        return forecast

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        set_stance(preview, _STANCES_BY_NAME[option.detail])


@final
class Stand(ChangeStance):
    """A change from Prone to any other stance. The unit's usual stance is offered first."""

    def __init__(self, usual: Trait) -> None:
        # One that lies prone by choice has not been knocked down.
        super().__init__("stand", STAND if usual is PRONE else STAND | RECOVER, False)
        first = HIGH_READY if usual is PRONE else usual
        self.stances = [first] + [other for other in STANCES if other not in (first, PRONE)]

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return unit.stance is PRONE and pace_of(battle, unit) > 0

    def options(self, battle: Battle, unit: RhodUnit) -> list[Option]:
        return [Option(self, 1, detail=stance.name) for stance in self.stances]


def is_upright(unit: RhodUnit) -> bool:
    return unit.stance is not PRONE and unit.stance is not CROUCHED


MOVE_ACTION: Final = Move()
CHANGE_STANCE: Final = ChangeStance()
