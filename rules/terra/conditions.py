"""Conditions, and the traits of weapons, detachments and surroundings."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.hooks import ACTIONS, ANY_ROLL, ATTACK_ROLL, MOVEMENT, Roll
from affray.rules.terra.unit import TerraUnit
from affray.sim.board.cells import DARK, NO_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.traits import Trait
from affray.sim.kit.itemising import (
    credit,
)
from affray.sim.kit.modifiers import set_to_zero
from affray.sim.kit.senses import sees_in_the_dark


def _enhance(battle: Battle, owner: TerraUnit, roll: Roll) -> None:
    roll.is_enhanced = True


def _impair(battle: Battle, owner: TerraUnit, roll: Roll) -> None:
    roll.is_impaired = True


IMPAIRED: Final = Trait("impaired", ATTACK_ROLL.as_actor(_impair).called("its weapon"))
ENHANCED: Final = Trait("enhanced", ATTACK_ROLL.as_actor(_enhance).called("its weapon"))
OUTMANOEUVRED: Final = EffectDef("outmanoeuvred", ATTACK_ROLL.as_target(_enhance))
LAST_SCENE: Final = EffectDef("in_its_last_scene", ANY_ROLL.as_actor(_enhance))
FROZEN: Final = EffectDef("frozen", MOVEMENT.as_actor(set_to_zero))
WARY: Final = EffectDef("wary", MOVEMENT.as_actor(set_to_zero))
CURIOUS: Final = EffectDef("curious", MOVEMENT.as_actor(set_to_zero), ACTIONS.as_actor(set_to_zero))
OBSESSED: Final = EffectDef("obsessed")  # it will not retreat
SCARRED: Final = EffectDef(
    "scarred"
)  # the Condition gained at 0 Insight, for the Warden to describe
STABLE: Final = EffectDef("stable")


def _overwhelm(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
    if not attack.target.creature.is_detachment:
        attack.is_enhanced = True


def _shrug_off(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
    if (
        not attack.actor.creature.is_detachment
        and attack.weapon is not None
        and attack.weapon.radius < 0
    ):
        attack.is_impaired = True


DETACHMENT: Final = Trait(
    "detachment", ATTACK_ROLL.as_actor(_overwhelm), ATTACK_ROLL.as_target(_shrug_off)
)


def _shelter(battle: Battle, owner: TerraUnit, attack: Roll) -> None:
    is_shot = attack.weapon is not None and attack.weapon.is_ranged
    has_cover = (
        is_shot and battle.board.cover_from(attack.actor.position, owner.position) != NO_COVER
    )
    is_dark = battle.board.ground(owner.position).light == DARK
    if has_cover or (is_dark and not sees_in_the_dark(battle, attack.actor, owner)):
        attack.is_impaired = True
        credit(battle, attack, "cover" if has_cover else "darkness")


SURROUNDINGS: Final = Trait("surroundings", ATTACK_ROLL.as_target(_shelter))
