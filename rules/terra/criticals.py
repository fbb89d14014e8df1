"""Abilities that a weapon sets off when its target fails a save against critical harm."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from affray.rules.terra.hooks import CRITICAL_HARM, Roll
from affray.rules.terra.unit import TerraUnit, units_of
from affray.sim.abilities.amounts import Amount
from affray.sim.abilities.effects import Effect
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.falling import Kill
from affray.sim.abilities.health import Damage, Healing
from affray.sim.core.battle import Battle
from affray.sim.core.traits import Trait
from affray.sim.dice.notation import Formula
from affray.sim.kit.actions import is_fighting_ally


def _on_critical(
    name: str, effect: Effect, affects: Callable[[Battle, Roll, TerraUnit], bool]
) -> Trait:
    def apply(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
        for unit in units_of(battle):
            if affects(battle, attack, unit):
                effect.apply(EvalContext(battle, owner, attack.target), unit)

    return Trait(name, CRITICAL_HARM.as_actor(apply))


def _is_the_victim(battle: Battle, attack: Roll, unit: TerraUnit) -> bool:
    return unit is attack.target


def _is_the_attacker(battle: Battle, attack: Roll, unit: TerraUnit) -> bool:
    return unit is attack.actor


def _is_a_witness(battle: Battle, attack: Roll, unit: TerraUnit) -> bool:
    victim = attack.target
    return is_fighting_ally(victim, unit) and battle.board.sees(unit.position, victim.position)


KILLS: Final = _on_critical("kills", Kill(), _is_the_victim)


def feeds(grit: Formula) -> Trait:
    return _on_critical("feeds", Healing("feeding", Amount(grit)), _is_the_attacker)


def horrifies(stress: Formula) -> Trait:
    return _on_critical("horrifies", Damage(Amount(stress), "stress", None), _is_a_witness)
