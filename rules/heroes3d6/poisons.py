"""The four poisons (§5.12.1)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.conditions import STUNNED, deny, stagger
from affray.rules.heroes3d6.damage import hurt
from affray.rules.heroes3d6.durations import afflict
from affray.rules.heroes3d6.hooks import (
    ACTION_POINTS,
    ANY_ROLL,
    ATTACK_COST,
    DAMAGE_SUFFERED,
    FORECAST_STRIKE,
    RUN_RANGE,
    Damage,
    ForecastEvent,
    Roll,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, chance_to_pass, check, resistance_roll
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import Event, Trigger, Value
from affray.sim.core.options import Forecast
from affray.sim.core.traits import Trait
from affray.sim.forecast.scoring import score_condition
from affray.sim.kit.modifiers import add_one
from affray.sim.kit.resistance import felt

BASE_DIFFICULTY: Final = 9
DEATH_DEALER: Final = "death_dealer"

# Its actor's poison has taken hold of its target.
POISON_TAKES: Final[Trigger[Event[HeroesUnit]]] = Trigger("poison_takes")


def _dull(battle: Battle, owner: HeroesUnit, points: Value) -> None:
    points.amount -= 0 if owner.has(STUNNED) else 1  # it is Stunned for good, which does not stack


def _jitter(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.edge_penalties += owner.stacks(JITTER_JUICE)


LEAD_LIMB: Final = EffectDef("lead_limb", RUN_RANGE.as_actor(deny), ATTACK_COST.as_actor(add_one))
JITTER_JUICE: Final[EffectDef] = EffectDef("jitter_juice", ANY_ROLL.as_actor(_jitter), stacking=ADD)
MANGLE_MIND: Final = EffectDef("mangle_mind", ACTION_POINTS.as_actor(_dull))
LINGERING: Final = {poison.name: poison for poison in (LEAD_LIMB, JITTER_JUICE, MANGLE_MIND)}
# Death Dealer is never laid. It has a definition so that a creature can be immune to it.
POISON_EFFECTS: Final = {**LINGERING, DEATH_DEALER: EffectDef(DEATH_DEALER)}
POISONS: Final = list(POISON_EFFECTS)


def poison(
    battle: Battle, source: HeroesUnit, victim: HeroesUnit, kind: str, difficulty: int
) -> None:
    if victim.is_immune_to(POISON_EFFECTS[kind]):
        battle.record("effect", victim.index, "immune", detail=kind)
        return
    outer = battle.cause
    battle.cause = battle.record("effect", source.index, kind, victim.index)
    margin = check(battle, resistance_roll(battle, victim, "resolve", difficulty))
    is_critical = margin <= -CRITICAL_STEP
    if 0 <= margin < CRITICAL_STEP:
        afflict(battle, victim, STUNNED)
    elif margin < 0:
        if kind == DEATH_DEALER:
            hurt(battle, source, victim, 2 if is_critical else 1, "poison")
        else:
            afflict(battle, victim, LINGERING[kind])
        if is_critical and kind == JITTER_JUICE.name:
            battle.impose(victim, JITTER_JUICE)
        elif is_critical and kind != DEATH_DEALER:
            stagger(battle, victim, 1)
        POISON_TAKES.announce(battle, Event(source, victim))
    battle.cause = outer


def forecast_poison(battle: Battle, strike: ForecastEvent, kind: str, difficulty: int) -> None:
    assert strike.attack is not None
    victim = strike.target
    if victim.is_immune_to(POISON_EFFECTS[kind]):
        return
    fails = 1.0 - chance_to_pass(resistance_roll(battle, victim, "resolve", difficulty))
    effect = Forecast(max(0.0, strike.attack.chance_of_damage - strike.forecast.finish) * fails)
    if kind == DEATH_DEALER:
        effect.dealt = effect.chance * victim.share_of(felt(victim, 1, "poison", None))
    elif not victim.has(LINGERING[kind]):
        score_condition(battle, strike.actor.side, victim, LINGERING[kind], effect)
    strike.forecast.dealt += effect.dealt
    strike.forecast.taken += effect.taken


def poisoned(kind: str, concentration: int) -> Trait:
    """The trait of a poisoned weapon."""
    difficulty = BASE_DIFFICULTY + concentration

    def taint(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
        poison(battle, owner, damage.target, kind, difficulty)

    def forecaster(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
        forecast_poison(battle, strike, kind, difficulty)

    return Trait("poisoned", DAMAGE_SUFFERED.as_actor(taint), FORECAST_STRIKE.as_actor(forecaster))
