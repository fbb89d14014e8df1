"""An ability's own attack: Aim against Defence, with no Damage Check."""

from __future__ import annotations

from affray.rules.heroes3d6.attack import aim_roll, defence_roll, roll_to_hit, shape_attack
from affray.rules.heroes3d6.hooks import AIM_ROLL, ATTACK_ENDED, Attack, Roll
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, margins
from affray.rules.heroes3d6.unit import HeroesUnit
from affray.rules.heroes3d6.weapons import AttackMode, Weapon
from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import CRITICAL, HIT, MISS
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.core.traits import Trait
from affray.sim.core.weapons import AttackTest
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.itemising import add_item


def _aiming_with(attribute: str) -> Trait:
    def replace_wit(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
        aim.bonus += owner.attribute(attribute) - owner.sheet.wit
        add_item(battle, aim, "Wit", -owner.sheet.wit)

    return Trait(attribute.capitalize(), AIM_ROLL.as_actor(replace_wit))


def mode_for(test: AttackTest) -> AttackMode:
    """An attack with a weapon that stands in for the ability."""
    weapon = Weapon(test.weapon.name)
    weapon.stand_in_for(test.weapon)
    weapon.aim = test.bonus
    mode = AttackMode(weapon, [] if test.roll == "wit" else [_aiming_with(test.roll)])
    mode.seen_as = test.weapon
    mode.is_close = not test.weapon.is_ranged
    return mode


def make_attack(battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode) -> int:
    """With no Damage Check to be critical, a Penetrating Hit is."""
    attack = shape_attack(battle, attacker, target, mode)
    roll_to_hit(battle, attack, None)
    ATTACK_ENDED.announce(battle, attack)
    if attack.margin >= CRITICAL_STEP and not target.is_flagged(NO_CRITICALS):
        return CRITICAL
    return HIT if attack.margin >= 0 else MISS


def margins_of(battle: Battle, attack: Attack) -> Distribution:
    return margins(aim_roll(battle, attack), defence_roll(battle, attack))
