"""Martial arts perks (§6.6)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from affray.rules.heroes3d6.actions.attack import Charge, PairedAttack
from affray.rules.heroes3d6.actions.opposed import Contest
from affray.rules.heroes3d6.actions.wrestling import (
    DISARM,
    GRAPPLE,
    SHARE_LOST,
    SHOVE,
    TRIP,
    displace,
    pushes,
)
from affray.rules.heroes3d6.attack import aim_roll, defence_roll, is_unaware
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN, VULNERABLE, knock_down
from affray.rules.heroes3d6.damage import bare_damage_roll, hurt, make_damage_check
from affray.rules.heroes3d6.hooks import (
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DEFENCE_ROLL,
    FORECAST_STRIKE,
    OPPOSED_ENDED,
    OPPOSED_SHAPE,
    OPPOSED_WON,
    Attack,
    ForecastEvent,
    OpposedRoll,
    Roll,
)
from affray.rules.heroes3d6.perks.offence import is_in_proportion, one_check_only
from affray.rules.heroes3d6.perks.registry import PerkRegistry, for_weapons
from affray.rules.heroes3d6.rolls import make_opposed_roll
from affray.rules.heroes3d6.unit import (
    RESOURCES,
    UNARMOURED,
    Creature,
    HeroesUnit,
    unit_at,
    units_of,
)
from affray.rules.heroes3d6.weapon_effects import ON_DAMAGE, inflicting
from affray.rules.heroes3d6.weapons import AttackMode, Weapon
from affray.sim.board.cells import OPEN, SOFT_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import EFFECT, TARGET, choose
from affray.sim.core.options import ATTACK, DECLINE, Action, Option
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.forecast.scoring import score_fall
from affray.sim.kit.actions import is_fighting_ally
from affray.sim.kit.bodies import is_airborne, is_together
from affray.sim.kit.reactions import SimpleReaction

SECTION = PerkRegistry("6.6")


def _is_part_of_self(creature: Creature, weapon: Weapon) -> bool:
    return weapon.is_unarmed() or (
        not weapon.is_shooting and weapon.kind in creature.choices.get("extension_of_self", [])
    )


SECTION.passive("extension_of_self", 2).needs("unarmed").taken_for("weapon class")


def send_flying(
    battle: Battle, striker: HeroesUnit, victim: HeroesUnit, areas: int, least_cover: int
) -> None:
    """Send a victim where the striker chooses. An obstacle means a Damage Check of Might."""
    knock_down(battle, victim)
    origin = victim.position
    for flown in range(areas):
        ways = [way for way in pushes(battle, victim) if way.route[-1] != origin]
        way = choose(
            battle, striker, EFFECT, [*ways, *([Option(DECLINE, 0)] if flown or not ways else [])]
        )
        if not way.route:
            return
        displace(battle, victim, way.route[-1])
        ground = battle.board.ground(victim.position)
        if ground.terrain != OPEN or ground.cover >= least_cover:
            make_damage_check(
                battle, bare_damage_roll(battle, striker, victim, striker.sheet.might)
            )
            return


def _deal_no_damage(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if not (owner.knows("fist_of_steel") and attack.weapon.is_unarmed()):
        attack.damage_checks = 0


def _toss(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if attack.margin >= 0 and is_in_proportion(attack):
        send_flying(battle, owner, attack.target, 2, SOFT_COVER)


def _forecast_tossing(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
    """Forecast a toss: the victim lands out of reach, so the attacks to follow are lost."""
    if not owner.is_not_dwarfed_by(strike.target):
        return
    forecast, target = strike.forecast, strike.target
    chance = max(0.0, forecast.chance - forecast.finish)
    preview = target.clone()
    preview.set_stacks(KNOCKED_DOWN, 1)
    for way in pushes(battle, target)[:1]:
        preview.position = way.route[-1]
    forecast.taken -= chance * (battle.threat(target, owner) - battle.threat(preview, owner))
    if is_airborne(battle.board, preview.position):
        score_fall(battle, owner.side, preview, chance, forecast)
    allies = [ally for ally in battle.units if is_fighting_ally(owner, ally)]
    beside = [ally for ally in allies if is_together(battle.board, ally.position, target.position)]
    for ally in filter(Unit.is_fighting, [owner, *beside]):
        forecast.dealt -= chance * SHARE_LOST * battle.threat(ally, target)


SECTION.active("iron_hand", 3).grants(
    for_weapons(
        "iron_hand",
        2,
        lambda creature, weapon: not weapon.is_shooting,
        ATTACK_SHAPE.as_actor(_deal_no_damage),
        ATTACK_ENDED.as_actor(_toss),
        FORECAST_STRIKE.as_actor(_forecast_tossing),
    )
)
SECTION.upgrade("fist_of_steel", 3, "iron_hand")


def _kicks(creature: Creature) -> Iterator[Action[Any]]:
    style = Trait("meteor_kick style", *inflicting([KNOCKED_DOWN], ON_DAMAGE, 0, is_in_proportion))
    for weapon in dict.fromkeys([*creature.in_every_mode, creature.fists]):
        if _is_part_of_self(creature, weapon):
            yield Charge("meteor_kick", AttackMode(weapon, [style], "meteor_kick"), "meteor_kick")


SECTION.active("meteor_kick", 3).needs("unarmed").grants(_kicks)

_HURL_AT: Action[Unit] = Action("hurl_at", ATTACK, 0)


_SLAMMING = RESOURCES.counter("slamming")


def _slam(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if opposed.name == SHOVE.name and owner.grappling == opposed.target.index:
        owner.set_amount(_SLAMMING, 1)
        hurt(battle, owner, opposed.target, 1)


def _hurl(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    victim = opposed.target
    is_hurled = owner.amount(_SLAMMING) > 0 and not is_together(
        battle.board, victim.position, owner.position
    )
    owner.set_amount(_SLAMMING, 0)
    others = [
        foe
        for foe in units_of(battle)
        if owner.knows_of_foe(foe)
        and foe is not victim
        and owner.may_target(foe)
        and battle.board.reaches(owner.position, foe.position, 1)
    ]
    if not (is_hurled and others and owner.knows("projectile")):
        return
    other = unit_at(
        battle,
        choose(battle, owner, TARGET, [Option(_HURL_AT, 0, foe.index) for foe in others]).target,
    )
    throw = Attack(owner, other, owner.creature.basic_modes[0])
    throw.is_close = False
    throw.earlier = 0
    throw.is_sneak = is_unaware(battle, other)
    aim, defence = aim_roll(battle, throw), defence_roll(battle, throw)
    is_hit = make_opposed_roll(battle, aim, defence) >= 0
    for each in (victim, other) if is_hit else ():
        knock_down(battle, each)


SECTION.passive("take_down", 3, OPPOSED_WON.as_actor(_slam), OPPOSED_ENDED.as_actor(_hurl))
SECTION.upgrade("projectile", 4, "take_down")
SECTION.active("shatter_strike", 2).needs("unarmed").grants(
    for_weapons(
        "shatter_strike",
        2,
        _is_part_of_self,
        ATTACK_SHAPE.as_actor(one_check_only),
        *inflicting([VULNERABLE], ON_DAMAGE),
    )
)


def _snake(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    opposed.bonus += opposed.name in (TRIP.name, DISARM.name) and owner.weapon.is_unarmed()


def _flurries(creature: Creature) -> list[Action[Any]]:
    punch = creature.basic_modes[creature.fists.number]
    return [PairedAttack(punch, punch, "striking_serpent")]


SECTION.passive("snake_fist", 3, OPPOSED_SHAPE.as_actor(_snake)).needs("unarmed")
SECTION.upgrade("striking_serpent", 3, "snake_fist").grants(_flurries)


def _improvise(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.is_balanced = True


def _anticipate_attack(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    defence.edge_bonuses += owner.weapon.is_unarmed() and owner.creature.armour_class == UNARMOURED


SECTION.passive("spontaneous_brawler", 2, ATTACK_SHAPE.as_actor(_improvise))
SECTION.passive("third_eye", 4, DEFENCE_ROLL.as_actor(_anticipate_attack)).needs("unarmed")

_TURNED: dict[str, Contest] = {contest.name: contest for contest in (GRAPPLE, SHOVE)}
_TURN_THE_TABLES = SimpleReaction(
    "turn_the_tables",
    lambda battle, unit, opposed: _TURNED[opposed.name].if_won(
        battle, _TURNED[opposed.name].shape(battle, unit, opposed.actor)
    ),
)


def _turn_the_tables(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    contest = _TURNED.get(opposed.name)
    if (
        contest is None
        or opposed.margin >= 0
        or not contest.can_target(battle, owner, opposed.actor)
    ):
        return
    if _TURN_THE_TABLES.offer(battle, owner, opposed):
        turned = contest.shape(battle, owner, opposed.actor)
        turned.margin = 0
        contest.take_effect(battle, turned)


SECTION.active("turn_the_tables", 4, OPPOSED_ENDED.as_target(_turn_the_tables))
