"""Traits that belong to a weapon (§5.3.4, §5.12.2)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.combatant import Combatant
from affray.rules.heroes3d6.conditions import edge_penalty
from affray.rules.heroes3d6.hooks import AIM_ROLL, ATTACK_SHAPE, DAMAGE_ROLL, Attack, Roll
from affray.sim.battle import Battle
from affray.sim.traits import Trait

PENETRATION_FLOOR: Final = 11


def burst(extra_checks: int) -> Trait:
    def hail(battle: Battle, owner: Combatant, attack: Attack) -> None:
        attack.damage_checks += extra_checks

    return Trait("burst", ATTACK_SHAPE.as_actor(hail))


def penetration(amount: int) -> Trait:
    def pierce(battle: Battle, owner: Combatant, damage: Roll) -> None:
        if damage.needed > PENETRATION_FLOOR:
            damage.needed = max(PENETRATION_FLOOR, damage.needed - amount)

    return Trait("penetration", DAMAGE_ROLL.as_actor(pierce))


def rending(power: int) -> Trait:
    def rend(battle: Battle, owner: Combatant, damage: Roll) -> None:
        if damage.penetration > 0:
            damage.bonus += power

    return Trait("rending", DAMAGE_ROLL.as_actor(rend))


def _too_close(battle: Battle, owner: Combatant, aim: Roll) -> None:
    if aim.target.cell == owner.cell:
        aim.edge_penalties += 1


SHOOTING: Final = Trait("shooting", AIM_ROLL.as_actor(_too_close))
UNFAMILIAR: Final = Trait(
    "unfamiliar", AIM_ROLL.as_actor(edge_penalty), DAMAGE_ROLL.as_actor(edge_penalty)
)
