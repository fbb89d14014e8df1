"""Attacks (§5.3.4), and their forecasts."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.combatant import Combatant, Weapon, combatant_at
from affray.rules.heroes3d6.damage import add_harm, damage_roll, lethalities, make_damage_check
from affray.rules.heroes3d6.hooks import (
    AIM,
    AIM_ROLL,
    ANY_ROLL,
    ATTACK_DECLARED,
    ATTACK_SHAPE,
    DEFENCE,
    DEFENCE_ROLL,
    DEFENDING,
    RANGE,
    Attack,
    Roll,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, log, margins, oppose, thresholds
from affray.sim import dice
from affray.sim.battle import Battle
from affray.sim.blows import ACCURACY, announce_hit
from affray.sim.odds import Distribution
from affray.sim.options import (
    ATTACK,
    PLAIN,
    PREPARE,
    Forecast,
    Option,
    TargetedAction,
    weigh_finish,
)
from affray.sim.traits import Trait

# How far beyond its range a foe may be for a unit to declare an attack in the hope that it comes.
_WORTH_AWAITING: Final = 4


def _tire(battle: Battle, owner: Combatant, aim: Roll) -> None:
    if aim.attack is not None:
        aim.edge_penalties += aim.attack.earlier


# Everyone has this but monsters (§5.11.5).
REPEATED_ATTACKS: Final = Trait("repeated_attacks", AIM_ROLL.as_actor(_tire))


def range_against(battle: Battle, attacker: Combatant, target: Combatant) -> int:
    return RANGE.between(battle, attacker, target, attacker.weapon.reach)


def is_in_range(battle: Battle, attacker: Combatant, target: Combatant) -> bool:
    return battle.board.reaches(attacker.cell, target.cell, range_against(battle, attacker, target))


def shape_attack(battle: Battle, attacker: Combatant, target: Combatant, all_out: int) -> Attack:
    attack = Attack(attacker, target, attacker.weapon, all_out)
    ATTACK_SHAPE.ask(battle, attack)
    return attack


def aim_roll(battle: Battle, attack: Attack) -> Roll:
    bonus = attack.actor.sheet.wit + attack.weapon.aim + attack.all_out
    aim = Roll(AIM, attack.actor, attack.target, bonus, dice.ATTACK)
    aim.attack = attack
    aim.weapon = attack.weapon
    aim.gear = attack.weapon.effects
    ANY_ROLL.ask(battle, aim)
    AIM_ROLL.ask(battle, aim)
    aim.bonus = ACCURACY.between(battle, attack.actor, attack.target, aim.bonus)
    return aim


def defence_roll(battle: Battle, attack: Attack) -> Roll:
    defence = Roll(DEFENCE, attack.target, attack.actor, attack.target.sheet.defence, dice.DEFENCE)
    defence.attack = attack
    ANY_ROLL.ask(battle, defence)
    DEFENCE_ROLL.ask(battle, defence)
    return defence


def _use_weapon(attacker: Combatant) -> None:
    attacker.attacks_made += 1
    if attacker.weapon.reload > 0:
        attacker.set_count(attacker.weapon.unloaded, attacker.weapon.reload)


def strike(battle: Battle, attacker: Combatant, target: Combatant, all_out: int) -> bool:
    attack = shape_attack(battle, attacker, target, all_out)
    seq = battle.cause = battle.record(
        "attack", attacker.index, attack.weapon.name, target.index, "all_out" if all_out else ""
    )
    attacker.attacks += 1
    _use_weapon(attacker)
    if not ATTACK_DECLARED.announce(battle, attack):
        return False
    aim = aim_roll(battle, attack)
    defence = defence_roll(battle, attack)
    DEFENDING.announce(battle, defence)
    margin = oppose(battle, aim, defence)
    battle.settle(seq, "hit" if margin >= 0 else "miss", aim.total, defence.total, aim.faces)
    log(battle, defence)
    if margin < 0:
        return False
    attacker.hits += 1
    for _ in range(attack.damage_checks):
        make_damage_check(
            battle,
            damage_roll(battle, attacker, target, attack.weapon, all_out, thresholds(margin)),
        )
    announce_hit(battle, attacker, target)
    return True


def forecast_margins(battle: Battle, attack: Attack, odds: Distribution) -> Forecast:
    """What an attack does, given the odds of each margin of Aim over Defence."""
    forecast = Forecast(odds.at_least(0))
    left = forecast.chance
    level = 0
    while left > 0.0:
        better = odds.at_least((level + 1) * CRITICAL_STEP)
        each = lethalities(
            damage_roll(battle, attack.actor, attack.target, attack.weapon, attack.all_out, level)
        )
        dealt = each
        for _ in range(attack.damage_checks - 1):
            dealt = dealt.plus(each)
        add_harm(forecast, attack.target, dealt, left - better)
        left = better
        level += 1
    return forecast


def forecast_strike(
    battle: Battle, attacker: Combatant, target: Combatant, all_out: int
) -> Forecast:
    attack = shape_attack(battle, attacker, target, all_out)
    odds = margins(aim_roll(battle, attack), defence_roll(battle, attack))
    return forecast_margins(battle, attack, odds)


class WeaponAttack(TargetedAction[Combatant]):
    """Declared on a foe in range, and lost if the foe is out of range when it resolves."""

    def __init__(self, name: str, tags: int, weapon: Weapon, all_out: int) -> None:
        super().__init__(name, tags, 1 + all_out)
        self.weapon = weapon
        self.all_out = all_out
        self.detail = weapon.name

    def is_ready(self, battle: Battle, unit: Combatant) -> bool:
        return unit.weapon is self.weapon and (
            self.weapon.reload == 0 or unit.count(self.weapon.unloaded) == 0
        )

    def aim(self, battle: Battle, unit: Combatant, target: Combatant) -> Option | None:
        if target.side != unit.side and target.is_active() and is_in_range(battle, unit, target):
            return Option(self, self.cost, target.index)
        return None

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        target = combatant_at(battle, option.target)
        if target.is_active() and is_in_range(battle, unit, target):
            return strike(battle, unit, target, self.all_out)
        battle.record("lapse", unit.index, self.name, target.index, "out_of_range")
        return False

    def suppose(self, battle: Battle, ghost: Combatant, option: Option) -> None:
        _use_weapon(ghost)

    def forecast(self, battle: Battle, unit: Combatant, option: Option) -> Forecast:
        target = combatant_at(battle, option.target)
        if not is_in_range(battle, unit, target):
            return Forecast(0.0)
        forecast = forecast_strike(battle, unit, target, self.all_out)
        weigh_finish(battle, unit.side, target, forecast)
        return forecast


@final
class AwaitedAttack(WeaponAttack):
    """Declared on a foe that is not yet in range. Forecasts assume that nobody else moves."""

    def __init__(self, weapon: Weapon) -> None:
        super().__init__("await", ATTACK | PREPARE, weapon, 0)

    def aim(self, battle: Battle, unit: Combatant, target: Combatant) -> Option | None:
        if (
            target.side == unit.side
            or not target.is_fighting()
            or is_in_range(battle, unit, target)
        ):
            return None
        is_near = (
            battle.board.distance(unit.cell, target.cell) <= self.weapon.reach + _WORTH_AWAITING
        )
        return Option(self, self.cost, target.index) if is_near else None


def attacks_with(weapon: Weapon, is_first: bool) -> list[WeaponAttack]:
    return [
        WeaponAttack("attack", ATTACK | PLAIN if is_first else ATTACK, weapon, 0),
        WeaponAttack("all_out_attack", ATTACK, weapon, 1),
        WeaponAttack("all_out_attack", ATTACK, weapon, 2),
        AwaitedAttack(weapon),
    ]
