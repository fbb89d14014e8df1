"""Users' actions, dying and order of turns, vetted and wrapped for compiled code to call."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.units import DEAD, DOWN, FIGHTING, Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.homebrew import calls, vetting
from affray.sim.homebrew.bases import Action, put_in_play
from affray.sim.homebrew.calls import Method
from affray.sim.homebrew.extensions import AreaAction, Dying, TurnOrder
from affray.sim.homebrew.table import Table

_FATES = {"up": FIGHTING, "down": DOWN, "dead": DEAD}


class CheckedAction:
    def __init__(self, action: Action) -> None:
        vetting.vet_action(action)
        put_in_play(action)
        self.name, self.detail = action.name, action.detail
        self.cost, self.targets = action.cost, action.targets
        own = vetting.overridden(type(action), Action)
        self.is_ready, self.can_target = (
            Method(action, name, calls.yes_or_no).ask if name in own else getattr(action, name)
            for name in ("is_ready", "can_target")
        )
        self.weapon: WeaponBase | None = None  # of an attack
        self._is_an_area = isinstance(action, AreaAction)
        self._forecast = Method(action, "forecast", calls.forecast)
        self._perform = Method(action, "perform", calls.success)

    def perform(self, table: Table, unit: Unit, target: Unit | list[Unit]) -> bool:
        table._open(unit, "")
        table._wield(unit, self.weapon, self._is_an_area)
        if self.weapon is not None and table._battle.encounter.has_abilities:
            unit.pay(self.weapon.shared_cost)
            if isinstance(target, Unit) and target.is_active():
                target = table.intercept(unit, target)
                if not (unit.is_active() and target.is_active()):
                    return False
        has_succeeded = bool(self._perform.call(table, unit, target))
        table._close(self.name)
        return has_succeeded

    def forecast(self, table: Table, unit: Unit, target: Unit) -> Forecast:
        table._wield(unit, self.weapon)
        forecast: Forecast = self._forecast.ask(table, unit, target)
        return forecast


class CheckedDying:
    def __init__(self, system: Dying) -> None:
        own = vetting.overridden(type(system), Dying)
        self.has_downed_turns = "on_downed_turn" in own
        self.chance_to_fall = (
            Method(system, "chance_to_fall", calls.chance).ask
            if "chance_to_fall" in own
            else system.chance_to_fall
        )
        self._at_zero_hp = Method(system, "at_zero_hp", _status)
        self._on_turn = Method(system, "on_downed_turn")
        self._on_hurt = Method(system, "on_downed_hurt")
        self._on_rise = Method(system, "on_rise")

    def at_zero_hp(self, battle: Battle, unit: Unit, *blow: object) -> int:
        return int(self._at_zero_hp.play(battle, "dying", unit, *blow))

    def on_downed_turn(self, battle: Battle, unit: Unit) -> None:
        self._on_turn.play(battle, "dying", unit)

    def on_rise(self, battle: Battle, unit: Unit) -> None:
        self._on_rise.play(battle, "dying", unit)

    def on_downed_hurt(self, battle: Battle, unit: Unit, *blow: object) -> None:
        self._on_hurt.play(battle, "dying", unit, *blow)


class CheckedOrder:
    """It answers with the indices of units."""

    def __init__(self, system: TurnOrder) -> None:
        self._system = system

    def on_round(self, battle: Battle, units: list[Unit]) -> None:
        Method(self._system, "on_round").play_for_all(battle, "the round", units)

    def turn_order(self, battle: Battle, units: list[Unit]) -> Any:
        given = list(units)  # the method may change its own list

        def indices(answer: Any) -> list[int]:
            wanted = "a list of the units that it is given"
            if not isinstance(answer, Iterable):
                raise ValueError(f"{wanted}, not {answer!r:.100}")
            return [_index(battle, each, given, wanted) for each in answer]

        return Method(self._system, "turn_order", indices).play_for_all(battle, "order", units)

    def next_turn(self, battle: Battle, waiting: list[Unit], last: Unit | None) -> Any:
        given = list(waiting)

        def index(answer: Any) -> int:
            return _index(battle, answer, given, "one of the waiting units")

        return Method(self._system, "next_turn", index).play_for_all(battle, "order", waiting, last)


def _status(answer: Any) -> int:
    if not (isinstance(answer, str) and answer in _FATES):
        raise ValueError(f"'down', 'dead' or 'up', not {answer!r:.100}")
    return _FATES[answer]


def _index(battle: Battle, answer: Any, given: list[Unit], wanted: str) -> int:
    is_a_unit = isinstance(answer, Unit)
    if not (is_a_unit and any(answer.index == each.index for each in given)):
        shown = Table(battle).name_of(answer) if is_a_unit else answer
        raise ValueError(f"{wanted}, not {shown!r:.100}")
    return int(answer.index)
