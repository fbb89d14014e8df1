"""Calling users' rules, so that their mistakes stop a run plainly and never bend its odds."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.homebrew.table import Table
from affray.sim.spec.errors import AgentError, InputError
from affray.sim.spec.plugins import describe_error, user_traceback

_ROUNDING = 1e-9


class Method:
    """A method of a user's trait, action or system. `check` vets and converts the answer."""

    def __init__(self, owner: object, name: str, check: Callable[[Any], Any] = bool) -> None:
        self._call = getattr(owner, name)
        self._title = f"{type(owner).__name__}.{name}"
        self._check = check

    def ask(self, table: Table, unit: Unit, *others: Any) -> Any:
        """Call a method that must change nothing."""
        other = others[0] if others and isinstance(others[0], Unit) else unit
        before = (unit.stock, unit.effects, other.stock, other.effects)
        answer = self._answer(table, unit, others)
        if before != (unit.stock, unit.effects, other.stock, other.effects):
            problem = (
                "set a count, but forecasts ask it too; do that in `perform` or an `on_` method"
            )
            raise self._failure(table._battle, problem)
        return answer

    def play(
        self, battle: Battle, name: str, unit: Unit, *others: Any, is_named: bool = False
    ) -> Any:
        """Call a method with effects. Stray dice are logged as `name`; effects, if `is_named`."""
        table = Table(battle)
        table._open(unit, name if is_named else "")
        answer = self._answer(table, unit, others)
        table._close(name)
        return answer

    def call(self, table: Table, unit: Unit, *others: Any) -> Any:
        """Call a method with effects, on a table that the caller opens and closes."""
        return self._answer(table, unit, others)

    def play_for_all(self, battle: Battle, name: str, units: list[Unit], *others: Any) -> Any:
        """Call a method with effects that is no one unit's."""
        table = Table(battle)
        table._open(None, "")
        answer = self._answer(table, units, others)
        table._close(name)
        return answer

    def _answer(self, table: Table, unit: Unit | list[Unit], others: tuple[Any, ...]) -> Any:
        try:
            answer = self._call(table, unit, *others)
        except (AgentError, InputError):
            raise  # from what it set off, and already told
        except Exception as error:
            raise self._failure(
                table._battle, f"raised {describe_error(error)}{user_traceback(error)}"
            ) from error
        try:
            return self._check(answer)
        except ValueError as error:
            raise self._failure(table._battle, f"must return {error}") from None

    def _failure(self, battle: Battle, problem: str) -> InputError:
        return InputError(
            f"in battle {battle.dice.battle}, round {battle.round}, {self._title} {problem}"
        )


def whole_number(answer: Any) -> int:
    try:
        return int(operator.index(answer))
    except TypeError:
        raise ValueError(f"a whole number, not {answer!r:.100}") from None


def yes_or_no(answer: Any) -> bool:
    if answer is None:
        raise ValueError("True or False, not None")
    return bool(answer)


def success(answer: Any) -> bool:
    return answer is None or bool(answer)


def chance(answer: Any) -> float:
    if not (hasattr(answer, "__float__") and -_ROUNDING <= float(answer) <= 1 + _ROUNDING):
        raise ValueError(f"a chance from 0 to 1, not {answer!r:.100}")
    return float(answer)


def forecast(answer: Any) -> Forecast:
    """A copy of a user's forecast, since the engine adds to forecasts."""
    if not isinstance(answer, Forecast):
        raise ValueError(f"a Forecast, not {answer!r:.100}")
    chance(answer.chance)
    copy = Forecast(0.0)
    copy.add(answer, 1.0)
    return copy
