"""Cover, untrained weapons, and what a weapon's hit does beyond damage."""

from __future__ import annotations

from typing import Final

from affray.rules.shroud.character import Character
from affray.rules.shroud.checks import skill_check
from affray.rules.shroud.harm import afflict, wound
from affray.rules.shroud.hooks import ATTACK_ROLL, HIT, Attack
from affray.sim.battle import Battle
from affray.sim.board import DARK, NO_COVER
from affray.sim.traits import Trait


def _shelter(battle: Battle, owner: Character, attack: Attack) -> None:
    if (
        attack.weapon.is_ranged
        and battle.board.cover_from(attack.actor.cell, owner.cell) != NO_COVER
    ):
        attack.ac += 1
    if battle.board.ground(owner.cell).light == DARK:
        attack.ac += 1


SURROUNDINGS: Final = Trait("surroundings", ATTACK_ROLL.as_target(_shelter))


def _fumble(battle: Battle, owner: Character, attack: Attack) -> None:
    attack.bonus -= 3


UNTRAINED: Final = Trait("untrained", ATTACK_ROLL.as_actor(_fumble))


def inflicts(skill: str, afflictions: int, wounds: int) -> Trait:
    def take_hold(battle: Battle, owner: Character, attack: Attack) -> None:
        if attack.target.is_active() and not skill_check(battle, attack.target, skill):
            if afflictions > 0:
                afflict(battle, attack.target, afflictions)
            if wounds > 0:
                wound(battle, attack.target, wounds)

    return Trait("inflicts", HIT.as_actor(take_hold))
