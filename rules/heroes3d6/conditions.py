"""Conditions (§5.3.6, §5.12.1), and the creature types that are traits (§5.12.3)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.combatant import Combatant
from affray.rules.heroes3d6.hooks import (
    ACTION_POINTS,
    AIM_ROLL,
    ANY_ROLL,
    DAMAGE_ROLL,
    DEFENCE_ROLL,
    FELT_WOUNDS,
    Roll,
)
from affray.sim.battle import Battle
from affray.sim.events import Value
from affray.sim.traits import Trait


def edge_penalty(battle: Battle, owner: Combatant, roll: Roll) -> None:
    roll.edge_penalties += 1


def _lose_a_point(battle: Battle, owner: Combatant, points: Value) -> None:
    points.amount -= 1


WOUNDED: Final = Trait("wounded", ACTION_POINTS.as_actor(_lose_a_point))
BADLY_WOUNDED: Final = Trait("badly_wounded", ANY_ROLL.as_actor(edge_penalty))


def _clumsy_in_close_combat(battle: Battle, owner: Combatant, aim: Roll) -> None:
    if not aim.weapon.is_shooting:
        aim.edge_penalties += 1


def _vulnerable_in_close_combat(battle: Battle, owner: Combatant, damage: Roll) -> None:
    if not damage.weapon.is_shooting:
        damage.edge_bonuses += 1


KNOCKED_DOWN: Final = Trait(
    "knocked_down",
    DEFENCE_ROLL.as_actor(edge_penalty),
    AIM_ROLL.as_actor(_clumsy_in_close_combat),
    DAMAGE_ROLL.as_target(_vulnerable_in_close_combat),
)


def _feel_nothing(battle: Battle, owner: Combatant, wounds: Value) -> None:
    wounds.amount = 0


MINDLESS: Final = Trait("mindless", FELT_WOUNDS.as_actor(_feel_nothing))
