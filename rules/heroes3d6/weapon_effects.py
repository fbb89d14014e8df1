"""Traits that belong to a weapon (§5.3.4, §5.12.2)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from affray.rules.heroes3d6.conditions import STAGGERED, stagger
from affray.rules.heroes3d6.durations import afflict
from affray.rules.heroes3d6.hooks import (
    AIM_ROLL,
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DAMAGE_ROLL,
    FORECAST_STRIKE,
    Attack,
    ForecastEvent,
    Roll,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.rules.heroes3d6.wounds import edge_penalty
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.traits import Handler, Trait
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.bodies import is_together

# When an attack brings a condition with it.
# Of a condition that lasts one round: most attacks are already declared, and on other foes.
_USED_IN_TIME: Final = 0.5

ON_HIT: Final = 0
ON_PENETRATING_HIT: Final = 1
ON_DAMAGE: Final = 2


def burst(extra_checks: int) -> Trait:
    def hail(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
        attack.damage_checks += extra_checks

    return Trait("burst", ATTACK_SHAPE.as_actor(hail))


def cleave(extra_targets: int) -> Trait:
    def sweep(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
        attack.cleave += extra_targets

    return Trait("cleave", ATTACK_SHAPE.as_actor(sweep))


def blast(radius: int) -> Trait:
    def explode(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
        attack.blast = radius

    return Trait("blast", ATTACK_SHAPE.as_actor(explode))


def penetration(amount: int) -> Trait:
    def pierce(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
        damage.penetration += amount

    return Trait("penetration", DAMAGE_ROLL.as_actor(pierce))


def rending(power: int) -> Trait:
    def rend(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
        if damage.penetrating_hits > 0:
            damage.bonus += power

    return Trait("rending", DAMAGE_ROLL.as_actor(rend))


def _too_close(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    if is_together(battle.board, aim.target.position, owner.position) and not (
        aim.attack is not None and aim.attack.is_at_ease
    ):
        aim.edge_penalties += 1


SHOOTING: Final = Trait("shooting", AIM_ROLL.as_actor(_too_close))
UNFAMILIAR: Final = Trait(
    "unfamiliar", AIM_ROLL.as_actor(edge_penalty), DAMAGE_ROLL.as_actor(edge_penalty)
)


def inflicting(
    conditions: list[EffectDef],
    occasion: int,
    rounds: int = 0,
    applies: Callable[[Attack], bool] | None = None,
) -> list[Handler]:
    """The handlers by which attacks inflict conditions, and forecast doing so."""

    def inflict(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
        margin = CRITICAL_STEP if occasion == ON_PENETRATING_HIT else 0
        has_come = attack.damage > 0 if occasion == ON_DAMAGE else attack.margin >= margin
        if has_come and (applies is None or applies(attack)):
            for condition in conditions:
                if condition is STAGGERED:
                    stagger(battle, attack.target, 1)
                else:
                    afflict(battle, attack.target, condition, rounds, owner.index)

    def forecaster(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
        attack = strike.attack
        forecast = strike.forecast
        if attack is None or not (applies is None or applies(attack)):
            return
        chance = [forecast.chance, attack.chance_of_penetrating, attack.chance_of_damage][occasion]
        preview = strike.target.clone()
        for condition in conditions:
            preview.add_stacks(condition, 0 if preview.has(condition) else 1)
        chance = max(0.0, chance - forecast.finish) * (_USED_IN_TIME if rounds == 1 else 1.0)
        score_change(battle, owner.side, strike.target, preview, chance, forecast)

    return [ATTACK_ENDED.as_actor(inflict), FORECAST_STRIKE.as_actor(forecaster)]
