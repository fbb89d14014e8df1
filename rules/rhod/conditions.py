"""The conditions that hinder a unit without hurting it."""

from __future__ import annotations

from typing import Final

from affray.rules.rhod.hooks import ACTION_POINTS, ATTACK_ROLL, SIGHT, Attack
from affray.rules.rhod.unit import RhodUnit
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import Value
from affray.sim.kit.modifiers import set_to_zero

POINTS_AN_EXHAUSTION: Final = 2


def _exhausted_defences(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
    attack.defence -= owner.stacks(EXHAUSTED)


def _exhausted_points(battle: Battle, owner: RhodUnit, points: Value) -> None:
    points.amount -= POINTS_AN_EXHAUSTION * owner.stacks(EXHAUSTED)


EXHAUSTED: Final[EffectDef] = EffectDef(
    "exhausted",
    ATTACK_ROLL.as_target(_exhausted_defences),
    ACTION_POINTS.as_actor(_exhausted_points),
    stacking=ADD,
)


def _dazed_points(battle: Battle, owner: RhodUnit, points: Value) -> None:
    points.amount -= owner.stacks(DAZED)


DAZED: Final[EffectDef] = EffectDef("dazed", ACTION_POINTS.as_actor(_dazed_points), stacking=ADD)


BLINDED: Final = EffectDef("blinded", SIGHT.as_actor(set_to_zero))

# The game counts these stacks, but neither its book nor its glossary gives them an effect.
NEEDS: Final = (
    EffectDef("hungry", stacking=ADD),
    EffectDef("starving", stacking=ADD),
    EffectDef("dehydrated", stacking=ADD),
)
