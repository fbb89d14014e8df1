"""Traits that belong to a weapon."""

from __future__ import annotations

from affray.rules.rhod.hooks import (
    ATTACK_ROLL,
    CHECK_MADE,
    FORECAST_HIT,
    HIT,
    Attack,
    Check,
    ForecastEvent,
)
from affray.rules.rhod.unit import RhodUnit, Weapon
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.lasting import ApplyEffect
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.traits import Trait


def inflicts(condition: EffectDef, stacks: int, rounds: int) -> Trait:
    effect = ApplyEffect(condition, stacks, rounds, None)

    def impose(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
        if attack.target.is_active():
            effect.apply(EvalContext(battle, owner, attack.target), attack.target)

    def forecaster(battle: Battle, owner: RhodUnit, event: ForecastEvent) -> None:
        effect.apply_preview(EvalContext(battle, owner, event.target), event.target)

    return Trait(
        f"inflicts {condition.name}", HIT.as_actor(impose), FORECAST_HIT.as_actor(forecaster)
    )


def jams(weapon: Weapon, highest_natural: int) -> Trait:
    def misfire(battle: Battle, owner: RhodUnit, attack: Attack) -> None:
        attack.fails_on = max(attack.fails_on, highest_natural)

    def jam(battle: Battle, owner: RhodUnit, check: Check) -> None:
        if check.natural <= highest_natural:
            owner.set_amount(weapon.jammed, 1)
            battle.record("effect", owner.index, "jammed", detail=weapon.name)

    return Trait("jams", ATTACK_ROLL.as_actor(misfire), CHECK_MADE.as_actor(jam))
