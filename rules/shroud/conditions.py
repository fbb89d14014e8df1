"""Being distracted, cover, untrained weapons, and what a weapon's hit does beyond damage."""

from __future__ import annotations

from typing import Final

from affray.rules.shroud.checks import chance_to_resist, resists
from affray.rules.shroud.damage import afflict, wound
from affray.rules.shroud.hooks import ATTACK_ROLL, HIT, Attack
from affray.rules.shroud.unit import ShroudUnit
from affray.sim.board.cells import DARK, NO_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.items import AGAINST
from affray.sim.core.traits import Trait
from affray.sim.kit.itemising import (
    add_item,
)
from affray.sim.kit.senses import sees_in_the_dark


def _off_guard(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    attack.ac -= 1


def _off_target(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    attack.bonus -= 1


DISTRACTED: Final = EffectDef(
    "distracted", ATTACK_ROLL.as_target(_off_guard), ATTACK_ROLL.as_actor(_off_target)
)


def _shelter(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    if (
        attack.weapon.is_ranged
        and battle.board.cover_from(attack.actor.position, owner.position) != NO_COVER
    ):
        attack.ac += 1
        add_item(battle, attack, "cover", 1, AGAINST)
    is_dark = battle.board.ground(owner.position).light == DARK
    if is_dark and not sees_in_the_dark(battle, attack.actor, owner):
        attack.ac += 1


SURROUNDINGS: Final = Trait("surroundings", ATTACK_ROLL.as_target(_shelter).called("darkness"))


def _fumble(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
    attack.bonus -= 3


UNTRAINED: Final = Trait("untrained", ATTACK_ROLL.as_actor(_fumble))


def _stake(target: ShroudUnit, afflictions: int, wounds: int) -> float:
    """How far Afflictions and Wounds take a target towards insanity or death, as staying power."""
    sheet = target.sheet
    way = afflictions / max(1, sheet.sa - target.afflictions)
    return target.staying_power() * min(1.0, way + wounds / max(1, sheet.sw - target.wounds))


def inflicts(skill: str, afflictions: int, wounds: int) -> Trait:
    def take_hold(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
        target = attack.target
        if not target.is_active():
            return
        if not resists(battle, target, skill, attack.actor, _stake(target, afflictions, wounds)):
            if afflictions > 0:
                afflict(battle, target, afflictions)
            if wounds > 0:
                wound(battle, target, wounds)

    def forecaster(battle: Battle, owner: ShroudUnit, attack: Attack) -> None:
        fails = 1.0 - chance_to_resist(battle, attack.target, skill, attack.actor)
        attack.side_effects = fails * _stake(attack.target, afflictions, wounds)

    return Trait("inflicts", HIT.as_actor(take_hold), ATTACK_ROLL.as_actor(forecaster))
