"""Offence perks (§6.4)."""

from __future__ import annotations

from typing import Any

from affray.rules.heroes3d6.actions.attack import can_use
from affray.rules.heroes3d6.actions.reactions import opening_roll
from affray.rules.heroes3d6.actions.simple import with_condition
from affray.rules.heroes3d6.actions.wrestling import GRAPPLED
from affray.rules.heroes3d6.attack import can_strike
from affray.rules.heroes3d6.conditions import (
    BLEEDING,
    CONDITIONS,
    DAZED,
    ENRAGED,
    HARDENED,
    KNOCKED_DOWN,
    SLOWED,
    STAGGERED,
    STUNNED,
    TERROR,
    edge_bonus,
)
from affray.rules.heroes3d6.damage import (
    damage_roll,
    forecast_damage_check,
    make_damage_check,
    restore_endurance,
)
from affray.rules.heroes3d6.durations import adding_up, afflict, for_the_round, pile_on
from affray.rules.heroes3d6.hooks import (
    AIM_ROLL,
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DAMAGE_CHECK,
    DAMAGE_LANDING,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    DEFENCE,
    DEFENCE_ROLL,
    FORECAST_STRIKE,
    HIT,
    LETHALITY,
    ROUND_STARTS,
    Attack,
    Damage,
    ForecastEvent,
    Roll,
)
from affray.rules.heroes3d6.perks.registry import PerkRegistry, changing_attack, for_weapons
from affray.rules.heroes3d6.poisons import LINGERING
from affray.rules.heroes3d6.rolls import thresholds
from affray.rules.heroes3d6.unit import RESOURCES, Creature, HeroesUnit, units_of
from affray.rules.heroes3d6.weapon_effects import ON_DAMAGE, ON_HIT, ON_PENETRATING_HIT, inflicting
from affray.rules.heroes3d6.weapons import Weapon
from affray.rules.heroes3d6.wounds import edge_penalty
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import Event, Value
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.kit.actions import gain
from affray.sim.kit.reactions import SimpleReaction
from affray.sim.kit.resistance import felt

SECTION = PerkRegistry("6.4")


def _any(creature: Creature, weapon: Weapon) -> bool:
    return weapon in creature.in_every_mode


def is_close(creature: Creature, weapon: Weapon) -> bool:
    return not weapon.is_shooting and weapon in creature.in_every_mode


def is_ranged(creature: Creature, weapon: Weapon) -> bool:
    return weapon.is_shooting


def is_in_proportion(attack: Attack) -> bool:
    return attack.actor.is_not_dwarfed_by(attack.target)


def one_check_only(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.most_checks = 1


_RUSH = adding_up("rushing", DAMAGE_CHECK, 1)


def _victim_of_reprisal(
    battle: Battle, unit: HeroesUnit, assailant: HeroesUnit
) -> list[HeroesUnit]:
    foes = [foe for foe in [assailant, *units_of(battle)] if foe.side != unit.side]
    near = [foe for foe in foes if can_strike(battle, unit, foe, unit.close_mode())]
    return near[:1] if unit.knows("savage_reprisal") else []


def _forecast_rush(battle: Battle, unit: HeroesUnit, damage: Damage) -> Forecast:
    forecast = with_condition(battle, unit.side, unit, _RUSH)
    for victim in _victim_of_reprisal(battle, unit, damage.actor):
        forecast.dealt += forecast_damage_check(battle, opening_roll(battle, unit, victim)).harm
    return forecast


_ADRENALINE = SimpleReaction("adrenaline_rush", _forecast_rush)


def _rush(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    if _ADRENALINE.offer(battle, owner, damage):
        pile_on(battle, owner, _RUSH)
        for victim in _victim_of_reprisal(battle, owner, damage.actor):
            make_damage_check(battle, opening_roll(battle, owner, victim))


SECTION.active("adrenaline_rush", 3, DAMAGE_SUFFERED.as_target(_rush))
SECTION.upgrade("savage_reprisal", 3, "adrenaline_rush")
SECTION.active("aimed_shot", 5).grants(
    for_weapons(
        "aimed_shot",
        2,
        is_ranged,
        AIM_ROLL.as_actor(edge_bonus),
        DAMAGE_ROLL.as_actor(edge_bonus),
        ATTACK_SHAPE.as_actor(one_check_only),
        throws=True,
    )
)

_ENRAGE = SimpleReaction(
    "berserker", lambda battle, unit, event: with_condition(battle, unit.side, unit, ENRAGED)
)
_GONE_BERSERK = RESOURCES.counter("berserkergang times used")


def _enrage(battle: Battle, owner: HeroesUnit, event: Event[Any]) -> bool:
    is_taken = not owner.has(ENRAGED) and _ENRAGE.offer(battle, owner, event)
    if is_taken:
        afflict(battle, owner, ENRAGED)
    return is_taken


def _smell_blood(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    if damage.wounds > 0:
        _enrage(battle, owner, damage)


def _go_berserk(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
    if owner.amount(_GONE_BERSERK) == 0 and _enrage(battle, owner, start):
        owner.set_amount(_GONE_BERSERK, 1)


def _one_more_check(attack: Attack) -> None:
    attack.damage_checks += 1


_FURY = changing_attack("unleashed_fury", _one_more_check)


def _unleash(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if owner.has(ENRAGED):
        _FURY(battle, owner, attack)


def _seethe(battle: Battle, owner: HeroesUnit, lethality: Value) -> None:
    if owner.has(ENRAGED):
        lethality.amount = max(1, lethality.amount - 1)


_FED = for_the_round("fed_its_rage")


def _feed_rage(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    if owner.has(ENRAGED) and damage.target is not owner and not owner.has(_FED):
        owner.set_stacks(_FED, 1)
        restore_endurance(battle, owner, owner, 1, "endless_rage")


SECTION.active(
    "berserker", 3, DAMAGE_SUFFERED.as_actor(_smell_blood), DAMAGE_SUFFERED.as_target(_smell_blood)
)
SECTION.upgrade("berserkergang", 2, "berserker", ROUND_STARTS.as_actor(_go_berserk))
SECTION.upgrade("unleashed_fury", 3, "berserker", HIT.as_actor(_unleash))
SECTION.upgrade("seething_rage", 4, "berserker", LETHALITY.as_target(_seethe))
SECTION.upgrade("endless_rage", 3, "berserker", DAMAGE_SUFFERED.as_actor(_feed_rage))

SECTION.passive(
    "boom_headshot",
    3,
    *inflicting([DAZED], ON_PENETRATING_HIT, 1, lambda attack: not attack.is_close),
)
SECTION.passive("brute_force", 4)  # its close-combat weapons are built without Cumbersome
SECTION.active("butchers_blow", 3).grants(
    for_weapons(
        "butchers_blow",
        2,
        _any,
        *inflicting([STUNNED, STAGGERED], ON_DAMAGE, 0, is_in_proportion),
        throws=True,
    )
)

_HELPLESS = (BLEEDING, KNOCKED_DOWN, SLOWED, TERROR, DAZED, STUNNED)


def _execute(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    target = damage.target
    is_helpless = owner.knows("merciless") and any(map(target.has, _HELPLESS))
    damage.lethality += (target.settled_wounds > 0 or is_helpless) and owner.is_not_dwarfed_by(
        target
    )


SECTION.passive("executioner", 3, DAMAGE_ROLL.as_actor(_execute))
SECTION.upgrade("merciless", 4, "executioner")

_OFF_BALANCE = adding_up("off_balance", DEFENCE, -1)


def _overreach(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    pile_on(battle, owner, _OFF_BALANCE, 1)


def _forecast_overreaching(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
    strike.forecast.taken += with_condition(battle, owner.side, owner, _OFF_BALANCE).taken


def _hail(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    _one_more_check(attack)


_RISKY = (ATTACK_ENDED.as_actor(_overreach), FORECAST_STRIKE.as_actor(_forecast_overreaching))
SECTION.active("furious_assault", 4).grants(
    for_weapons(
        "furious_assault",
        1,
        lambda creature, weapon: _any(creature, weapon) and weapon.reload == 0,
        ATTACK_SHAPE.as_actor(_hail),
        AIM_ROLL.as_actor(edge_penalty),
        *_RISKY,
        throws=True,
    )
)

_ROUNDS_OF_BLEEDING = 2


def _forecast_bleeding(target: HeroesUnit, dealt: int, forgone: int) -> Forecast:
    left = target.lethality_to_fall() - dealt + forgone
    return gain(
        target.share_of(min(left, _ROUNDS_OF_BLEEDING) - forgone) if left > forgone else -1.0
    )


_GOUGE = SimpleReaction(
    "gouge", lambda battle, unit, damage: _forecast_bleeding(damage.target, damage.lethality, 1), 0
)
_TEAR = SimpleReaction(
    "rend_and_tear", lambda battle, unit, attack: _forecast_bleeding(attack.target, 0, 0)
)


def _can_draw_blood(damage: Damage) -> bool:
    weapon = None if damage.attack is None else damage.attack.mode.seen_as
    kind = "" if weapon is None else weapon.damage_type
    is_felt = felt(damage.target, damage.lethality, kind, weapon) > 0
    return is_felt and not damage.target.is_immune_to(BLEEDING)


def _gouge(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    if (
        damage.criticals > 0
        and _can_draw_blood(damage)
        and not damage.target.has(BLEEDING)
        and _GOUGE.offer(battle, owner, damage)
    ):
        damage.lethality -= 1
        afflict(battle, damage.target, BLEEDING)


def _tear(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    can_bleed = not (attack.target.has(BLEEDING) or attack.target.is_immune_to(BLEEDING))
    if attack.damage > 0 and can_bleed and _TEAR.offer(battle, owner, attack):
        afflict(battle, attack.target, BLEEDING)


SECTION.passive("gouge", 3, DAMAGE_LANDING.as_actor(_gouge))
SECTION.upgrade("rend_and_tear", 4, "gouge", ATTACK_ENDED.as_actor(_tear))

_GUARD_BROKEN = EffectDef("guard_broken", DEFENCE_ROLL.as_actor(edge_penalty))
SECTION.active("guard_breaker", 3).grants(
    for_weapons("guard_breaker", 2, _any, *inflicting([_GUARD_BROKEN], ON_HIT, 1), throws=True)
)
SECTION.active("hamstring", 3).grants(
    for_weapons("hamstring", 2, _any, *inflicting([SLOWED], ON_DAMAGE, 1), throws=True)
)
SECTION.active("power_attack", 3).grants(
    for_weapons(
        "power_attack",
        1,
        is_close,
        AIM_ROLL.as_actor(edge_penalty),
        DAMAGE_ROLL.as_actor(edge_bonus),
    )
)
SECTION.active("reckless_attack", 3).grants(
    for_weapons("reckless_attack", 1, is_close, AIM_ROLL.as_actor(edge_bonus), *_RISKY)
)

_AILMENTS = [*(each for each in CONDITIONS if each is not HARDENED), *LINGERING.values(), GRAPPLED]


def _gloat(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    aim.bonus += sum(map(aim.target.has, _AILMENTS))


def _sweep(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.cleave += 1 + owner.knows("whirlwind_of_steel")


SECTION.passive("schadenfreude", 3, AIM_ROLL.as_actor(_gloat))
SECTION.active("sweeping_strike", 3).grants(
    for_weapons("sweeping_strike", 2, is_close, ATTACK_SHAPE.as_actor(_sweep))
)
SECTION.upgrade("whirlwind_of_steel", 3, "sweeping_strike")


def _follow_up(battle: Battle, attack: Attack) -> list[Roll]:
    """The Damage Check of a loaded shooting weapon in either hand."""
    unit = attack.actor
    guns = [
        weapon for weapon in unit.creature.weapons if weapon.is_shooting and can_use(unit, weapon)
    ]
    shots = [Attack(unit, attack.target, unit.creature.basic_modes[gun.number]) for gun in guns[:1]]
    return [damage_roll(battle, shot, thresholds(max(0, attack.margin))) for shot in shots]


def _fire(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    for roll in _follow_up(battle, attack) if attack.margin >= 0 else []:
        assert roll.attack is not None
        roll.attack.weapon.fire(owner)
        make_damage_check(battle, roll)


def _forecast_firing(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
    assert strike.attack is not None
    forecast = strike.forecast
    for roll in _follow_up(battle, strike.attack):
        more = forecast.chance * forecast_damage_check(battle, roll).harm
        forecast.harm = min(strike.target.health(), forecast.harm + more)


def _can_open(creature: Creature, weapon: Weapon) -> bool:
    can_pair = "a_new_one_too" in creature.choices and weapon.hands < 2 and not weapon.is_shooting
    return any(each.is_shooting for each in creature.weapons) and (weapon.is_unarmed() or can_pair)


SECTION.active("the_old_one_two", 3).grants(
    for_weapons(
        "the_old_one_two",
        2,
        _can_open,
        ATTACK_ENDED.as_actor(_fire),
        FORECAST_STRIKE.as_actor(_forecast_firing),
    )
)
SECTION.upgrade("a_new_one_too", 3, "the_old_one_two")
