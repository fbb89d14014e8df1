"""Abilities that a weapon sets off when its target fails a save against critical harm."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.damage import harm
from affray.rules.terra.hooks import CRITICAL_HARM, Roll
from affray.rules.terra.unit import INSIGHT, TerraUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.traits import Trait
from affray.sim.core.units import DEAD
from affray.sim.dice.notation import Formula
from affray.sim.dice.streams import DAMAGE
from affray.sim.kit.actions import is_fighting_ally
from affray.sim.kit.healing import heal


def _kill(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
    battle.set_status(attack.target, DEAD, "slain")


KILLS: Final = Trait("kills", CRITICAL_HARM.as_actor(_kill))


def feeds(grit: Formula) -> Trait:
    def feed(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
        heal(battle, owner, owner, "feeding", battle.roll_formula(owner.index, DAMAGE, grit))

    return Trait("feeds", CRITICAL_HARM.as_actor(feed))


def horrifies(stress: Formula) -> Trait:
    def horrify(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
        victim = attack.target
        for unit in units_of(battle):
            if is_fighting_ally(victim, unit) and battle.board.sees(unit.position, victim.position):
                amount = max(0, battle.roll_formula(owner.index, DAMAGE, stress))
                harm(battle, owner, unit, amount, INSIGHT)

    return Trait("horrifies", CRITICAL_HARM.as_actor(horrify))
