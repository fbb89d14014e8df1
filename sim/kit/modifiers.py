"""Handlers of a `Stat` that the conditions of several systems use."""

from __future__ import annotations

from affray.sim.core.battle import Battle
from affray.sim.core.events import Value
from affray.sim.core.units import Unit


def set_to_zero(battle: Battle, owner: Unit, value: Value) -> None:
    value.amount = 0


def add_one(battle: Battle, owner: Unit, value: Value) -> None:
    value.amount += 1
