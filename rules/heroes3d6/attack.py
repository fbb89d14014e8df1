"""Making an attack (§5.3.4), and its forecast."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.damage import (
    add_harm,
    damage_roll,
    make_damage_check,
    total_lethalities,
)
from affray.rules.heroes3d6.hooks import (
    AIM,
    AIM_ROLL,
    ANY_ROLL,
    ATTACK_DECLARED,
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DAMAGE_ROLL,
    DEFENCE,
    DEFENCE_ROLL,
    DEFENDING,
    FORECAST_STRIKE,
    HIT,
    LETHALITY,
    RANGE,
    STRIKE_ENDED,
    TARGETED,
    Attack,
    ForecastEvent,
    Roll,
)
from affray.rules.heroes3d6.rolls import (
    CRITICAL_STEP,
    conclude,
    log,
    margins,
    oppose,
    review_aim,
    thresholds,
    totals,
)
from affray.rules.heroes3d6.unit import HeroesUnit, unit_at, units_of
from affray.rules.heroes3d6.weapons import IMPROVISED_THROW, AttackMode, Weapon
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import (
    ACCURACY,
    ADVANTAGE,
    DAMAGE_BONUS,
    DISADVANTAGE,
    OWN_AURA,
    announce_hit,
    announce_miss,
)
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.events import Stat
from affray.sim.core.items import RESULT, TOTAL, Item
from affray.sim.core.options import ATTACK, Action, Forecast, Option
from affray.sim.core.traits import Trait
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution, certain
from affray.sim.forecast.caching_rules import caches_of
from affray.sim.forecast.scoring import score_bystander, score_finish
from affray.sim.kit.attacks import (
    credit_review,
    has_advantage,
    has_disadvantage,
    open_review,
    start_attack,
)
from affray.sim.kit.bodies import Blast, is_out_of_reach
from affray.sim.kit.itemising import (
    add_item,
    credit,
    credit_stat,
    list_items,
)
from affray.sim.kit.log_entries import record_attack, settle_attack

UNMISSABLE: Final = 7  # the Difficulty of hitting what cannot evade
_MOST_ATTACKS: Final = 1024  # in a round
_MOST_DOUBLINGS: Final = 4  # of a range


def _tire(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    if aim.attack is not None:
        aim.edge_penalties += aim.attack.earlier


# Everyone has this but monsters (§5.11.5).
REPEATED_ATTACKS: Final = Trait("repeated_attacks", AIM_ROLL.as_actor(_tire))


def _doubled_range(mode: AttackMode, times: int) -> int:
    weapon = mode.weapon
    is_thrown = mode.is_thrown
    usual = (weapon.throw or IMPROVISED_THROW) if is_thrown else weapon.reach + weapon.falls_short
    return (usual << times) - weapon.falls_short


def range_of(battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode) -> int:
    reach = mode.weapon.reach
    if mode.is_lunge:
        reach += 0 if is_out_of_reach(battle, attacker, target, reach) else 1
    elif mode.is_long_shot:
        reach = _doubled_range(mode, _MOST_DOUBLINGS)
    return RANGE.between(battle, attacker, target, reach)


def range_penalty(battle: Battle, attack: Attack) -> int:
    """The Edge- of a long shot: one for each doubling of its range that is not free."""
    distance = battle.board.distance(attack.actor.position, attack.target.position)
    times = 0
    while times < _MOST_DOUBLINGS and distance > RANGE.between(
        battle, attack.actor, attack.target, _doubled_range(attack.mode, times)
    ):
        times += 1
    return max(0, times - attack.free_doublings)


def can_strike(battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode) -> bool:
    return (
        target.is_active()
        and not target.is_hidden_from(attacker.side)
        and attacker.may_target(target)
        and battle.board.reaches(
            attacker.position, target.position, range_of(battle, attacker, target, mode)
        )
    )


def is_unaware(battle: Battle, unit: HeroesUnit) -> bool:
    """Whether a unit is open to Sneak Attacks (§5.10.4), in the round that surprise costs it."""
    return battle.round == 1 and battle.is_surprised(unit)


def shape_attack(
    battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode
) -> Attack:
    attack = Attack(attacker, target, mode)
    attack.is_sneak = is_unaware(battle, target)
    ATTACK_SHAPE.ask(battle, attack)
    return attack


def aim_roll(battle: Battle, attack: Attack) -> Roll:
    mode = attack.mode
    bonus = attack.actor.sheet.aim_with(attack.weapon) + mode.all_out
    aim = Roll(AIM, attack.actor, attack.target, bonus, streams.ATTACK)
    aim.attack = attack
    aim.gear = attack.gear
    aim.is_close = attack.is_close
    if battle.is_itemising:
        itemise_aim(battle, aim, attack.weapon)
    credit(battle, aim, "all-out")
    if mode.is_thrown and not attack.is_balanced:
        aim.edge_penalties += 1
        credit(battle, aim, "unbalanced throw")
    if mode.is_long_shot:
        aim.edge_penalties += range_penalty(battle, attack)
        credit(battle, aim, "long shot")
    ANY_ROLL.ask(battle, aim)
    AIM_ROLL.ask(battle, aim)
    credit_stat(battle, aim, ACCURACY, aim.bonus, TOTAL, mode.seen_as)
    aim.bonus = ACCURACY.of_attack(battle, attack.actor, attack.target, mode.seen_as, aim.bonus)
    if battle.encounter.has_abilities:
        _add_advantage(battle, aim, mode.seen_as)
    return aim


def itemise_aim(battle: Battle, aim: Roll, weapon: Weapon) -> None:
    wit = aim.actor.sheet.aim_with(weapon) - weapon.aim
    add_item(battle, aim, "Wit" if weapon.adds_wit else "drained Wit", wit)
    add_item(battle, aim, weapon.name, weapon.aim)


def _add_advantage(battle: Battle, aim: Roll, weapon: WeaponBase) -> None:
    """Advantage is one Edge+, however many sources it has, and disadvantage one Edge-."""
    if has_advantage(battle, aim.actor, aim.target, weapon):
        aim.edge_bonuses += 1
        _credit_first_source(battle, aim, ADVANTAGE, weapon)
    if has_disadvantage(battle, aim.actor, aim.target, weapon):
        aim.edge_penalties += 1
        _credit_first_source(battle, aim, DISADVANTAGE, weapon)


def _credit_first_source(battle: Battle, aim: Roll, stat: Stat, weapon: WeaponBase) -> None:
    if battle.is_itemising:
        credit(battle, aim, stat.items(battle, aim.actor, aim.target, 0, TOTAL, weapon)[0].source)


def defence_roll(battle: Battle, attack: Attack) -> Roll:
    target = attack.target
    defence = Roll(DEFENCE, target, attack.actor, target.sheet.defence, streams.DEFENCE)
    defence.attack = attack
    defence.is_close = attack.is_close
    defence.is_own_action = False
    if not target.creature.can_evade:
        defence.is_fixed = defence.is_rerolled = True
        defence.bonus = UNMISSABLE
        credit(battle, defence, "cannot evade")
        return defence
    credit(battle, defence, "Defence")
    defence.bonus += attack.defence_bonus
    defence.edge_bonuses += attack.defence_edge
    credit(battle, defence, "reaction")
    defence.edge_penalties += 2 if attack.is_sneak else 0
    credit(battle, defence, "sneak attack")
    ANY_ROLL.ask(battle, defence)
    DEFENCE_ROLL.ask(battle, defence)
    return defence


def use_weapon(attacker: HeroesUnit, mode: AttackMode, target: HeroesUnit) -> None:
    weapon = mode.weapon
    attacker.attacks_made += 1
    attacker.last_target = target.index
    if mode.is_thrown:
        drop(attacker, weapon.main(), target.cell)
        attacker.pay(weapon.shared_cost)
    else:
        weapon.fire(attacker)


def drop(unit: HeroesUnit, weapon: Weapon, cell: int) -> None:
    unit.set_amount(weapon.dropped, cell + 1)
    if unit.weapon is weapon:
        unit.weapon = unit.creature.fists


def strike(battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode) -> bool:
    """Make an attack, and return whether the first target was hit."""
    attack = shape_attack(battle, attacker, target, mode)
    outer = battle.cause
    was_hidden = attacker.is_hidden()
    use_weapon(attacker, mode, target)
    aim = _resolve(battle, attack, None)
    if aim is not None and (attack.cleave > 0 or attack.blast >= 0) and attack.most_checks > 1:
        for other in _further_targets(battle, attack):
            battle.cause = outer
            more = shape_attack(battle, attacker, other, mode)
            more.earlier = attack.earlier
            more.is_sneak = more.is_sneak or was_hidden
            more.penetration = attack.penetration
            _resolve(battle, more, aim)
    battle.cause = outer
    if STRIKE_ENDED.is_heard(battle, attacker, attack.target):
        STRIKE_ENDED.announce(battle, attack)
    return attack.margin >= 0


def _resolve(battle: Battle, attack: Attack, thrown: Roll | None) -> Roll | None:
    """Resolve an attack on one target, with the dice of an Aim roll already `thrown`, if any."""
    attacker = attack.actor
    mode = attack.mode
    if thrown is None and not ATTACK_DECLARED.announce(battle, attack):
        return None
    if battle.encounter.has_abilities and attack.blast < 0:
        guard = start_attack(battle, attacker, attack.target, mode.seen_as)
        if guard is not attack.target:
            attack.target = guard
            attack.is_sneak = shape_attack(battle, attacker, guard, mode).is_sneak
    if TARGETED.is_heard(battle, attacker, attack.target):
        TARGETED.announce(battle, attack)
    target = attack.target  # someone may have stepped in
    aim = roll_to_hit(battle, attack, thrown)
    if attack.margin >= 0:
        HIT.announce(battle, attack)
        for _ in range(min(attack.damage_checks, attack.most_checks)):
            make_damage_check(battle, damage_roll(battle, attack, thresholds(attack.margin)))
        announce_hit(battle, attacker, target, mode.seen_as, attack.damage, attack.is_critical)
    else:
        announce_miss(battle, attacker, target, mode.seen_as)
    ATTACK_ENDED.announce(battle, attack)
    return aim


def roll_to_hit(battle: Battle, attack: Attack, thrown: Roll | None) -> Roll:
    """Roll and log Aim against Defence, as the cause of what follows, and set the `margin`."""
    attacker = attack.actor
    target = attack.target
    seq = record_attack(battle, attacker, attack.weapon.name, target, attack.mode.name)
    aim = aim_roll(battle, attack)
    review = aim.review = open_review(battle, attacker, target, attack.mode.seen_as)
    attack.aim_bonus = aim.bonus
    defence = defence_roll(battle, attack)
    if not defence.is_fixed and DEFENDING.is_heard(battle, target, attacker):
        DEFENDING.announce(battle, defence)
    if thrown is not None and thrown.attack is not None:
        aim.total = thrown.total + attack.aim_bonus - thrown.attack.aim_bonus
        aim.faces = thrown.faces
        aim.added = thrown.added
        if battle.is_itemising:
            _share_items(aim, thrown, thrown.bonus - thrown.attack.aim_bonus)
    oppose(battle, aim, defence, thrown is not None)
    change = 0 if review is None else review_aim(battle, aim, defence, review)
    attack.margin = aim.margin
    settle_attack(battle, seq, attacker, attack.margin >= 0, aim.total, defence.total, aim.faces)
    list_items(battle, seq, aim)
    log(battle, defence)
    conclude(battle, aim, defence, thrown is not None)
    if change != 0:  # a parry is no help to those who share these dice
        aim.total -= change
        credit_review(battle, aim, -change)
    return aim


def _share_items(aim: Roll, thrown: Roll, helped: int) -> None:
    """Give a further target's Aim the Edge of the shared dice, and what was done to them."""
    own = [item for item in aim.items or [] if item.measure == TOTAL]
    shared = [item for item in thrown.items or [] if item.measure != TOTAL]
    aim.items = [*own, *shared, Item("help", helped, RESULT)]


def _is_by(centre: Blast, unit: HeroesUnit) -> bool:
    return centre.board.has_layers and centre.distance(unit.position) == 0


def _within_sweep(battle: Battle, attack: Attack) -> list[HeroesUnit]:
    attacker = attack.actor
    centre = Blast(battle, attacker, attack.target)
    others = [
        unit.index
        for unit in units_of(battle)
        if unit.index not in (attack.target.index, attacker.index)
        and unit.is_active()
        and (
            centre.reaches(unit.position, attack.blast) and unit.is_exposed_to(attacker)
            if attack.blast >= 0
            else unit.side != attacker.side
            and (attack.is_close or unit.position == centre.position or _is_by(centre, unit))
            and can_strike(battle, attacker, unit, attack.mode)
        )
    ]
    return [unit_at(battle, unit.index) for unit in battle.in_fair_order(others)]


@final
class CleaveInto(Action[HeroesUnit]):
    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        return forecast_strike(battle, unit, unit_at(battle, option.target), unit.basic_mode())


CLEAVE_INTO: Final = CleaveInto("cleave", ATTACK, 0)


def _further_targets(battle: Battle, attack: Attack) -> list[HeroesUnit]:
    others = _within_sweep(battle, attack)
    if attack.blast >= 0 or len(others) <= attack.cleave:
        return others
    chosen: list[HeroesUnit] = []
    while len(chosen) < attack.cleave:
        options = [Option(CLEAVE_INTO, 0, unit.index) for unit in others if unit not in chosen]
        chosen.append(unit_at(battle, choose(battle, attack.actor, TARGET, options).target))
    return chosen


def forecast_margins(battle: Battle, attack: Attack, odds: Distribution) -> Forecast:
    """What an attack does, given the odds of each margin of Aim over Defence."""
    forecast = Forecast(odds.at_least(0))
    attack.chance_of_penetrating = odds.at_least(CRITICAL_STEP)
    attack.chance_of_damage = 0.0
    checks = min(attack.damage_checks, attack.most_checks)
    left = forecast.chance
    level = 0
    while left > 0.0 and checks > 0:
        better = odds.at_least((level + 1) * CRITICAL_STEP)
        if better != left:
            dealt = total_lethalities(battle, damage_roll(battle, attack, level), checks)
            add_harm(forecast, attack.target, dealt, left - better)
            attack.chance_of_damage += (left - better) * dealt.at_least(1)
        left = better
        level += 1
    return forecast


def change_in_harm(
    battle: Battle, attack: Attack, before: Distribution, after: Distribution
) -> float:
    """What other odds of each margin do to an attack's harm. Each Damage Check is shaped once."""
    target = attack.target
    checks = min(attack.damage_checks, attack.most_checks)
    to_fall, share = target.lethality_to_fall(), target.share_of(1)
    harm_before = harm_after = 0.0
    least = 0
    while checks > 0 and max(before.at_least(least), after.at_least(least)) > 0.0:
        was = before.at_least(least) - before.at_least(least + CRITICAL_STEP)
        now = after.at_least(least) - after.at_least(least + CRITICAL_STEP)
        if was != 0.0 or now != 0.0:
            roll = damage_roll(battle, attack, thresholds(least))
            mean = total_lethalities(battle, roll, checks).mean_within(0, to_fall)
            harm_before += was * mean * share
            harm_after += now * mean * share
        least += CRITICAL_STEP
    return harm_after - harm_before


def chance_of_critical_hit(battle: Battle, attack: Attack, odds: Distribution) -> float:
    """The chance that one of an attack's Damage Checks is a Critical Success."""
    chance = 0.0
    checks = min(attack.damage_checks, attack.most_checks)
    for margin in range(max(0, odds.low), odds.high + 1):
        roll = damage_roll(battle, attack, thresholds(margin))
        once = totals(roll).at_least(roll.needed + CRITICAL_STEP)
        chance += odds.exactly(margin) * (1.0 - (1.0 - once) ** checks)
    return chance


def forecast_shaped(battle: Battle, attack: Attack) -> Forecast:
    """Forecast an attack from wherever it has got to."""
    if attack.margin >= 0:
        return forecast_margins(battle, attack, certain(attack.margin))
    odds = margins(aim_roll(battle, attack), defence_roll(battle, attack))
    return forecast_margins(battle, attack, odds)


def _forecast_fresh(battle: Battle, attack: Attack) -> Forecast:
    """Forecast an attack that has only been shaped, and so can be cached."""
    auras = ATTACK_SHAPE.bit | ANY_ROLL.bit | AIM_ROLL.bit | DEFENCE_ROLL.bit | DAMAGE_ROLL.bit
    auras |= OWN_AURA.bit | ACCURACY.bit | ADVANTAGE.bit | DISADVANTAGE.bit
    if battle.watched & (auras | DAMAGE_BONUS.bit | LETHALITY.bit) != 0:
        return forecast_shaped(battle, attack)
    memory = caches_of(battle).attack_forecasts
    manner = attack.mode.serial * _MOST_ATTACKS + min(attack.earlier, _MOST_ATTACKS - 1)
    first = memory.find(battle, attack.actor, attack.target, manner)
    figures = memory.figures
    if memory.is_known:
        forecast = Forecast(figures[first])
        forecast.harm = figures[first + 1]
        forecast.finish = figures[first + 2]
        attack.chance_of_damage = figures[first + 3]
        attack.chance_of_penetrating = figures[first + 4]
        return forecast
    forecast = forecast_shaped(battle, attack)
    if first >= 0:
        figures[first] = forecast.chance
        figures[first + 1] = forecast.harm
        figures[first + 2] = forecast.finish
        figures[first + 3] = attack.chance_of_damage
        figures[first + 4] = attack.chance_of_penetrating
    return forecast


def forecast_strike(
    battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode
) -> Forecast:
    """Forecast an attack's damage to its first target alone."""
    return _forecast_fresh(battle, shape_attack(battle, attacker, target, mode))


def forecast_attack(
    battle: Battle, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode
) -> Forecast:
    """Forecast an attack with its further targets, and all its other effects."""
    attack = shape_attack(battle, attacker, target, mode)
    forecast = _forecast_fresh(battle, attack)
    score_finish(battle, attacker.side, target, forecast)
    if attack.gear is not None or FORECAST_STRIKE.is_heard(battle, attacker, target):
        event = ForecastEvent(attacker, target, forecast)
        event.attack = attack
        event.gear = attack.gear
        FORECAST_STRIKE.ask(battle, event)
    add_further_targets(battle, attack, forecast)
    return forecast


def add_further_targets(battle: Battle, attack: Attack, forecast: Forecast) -> None:
    if (attack.cleave == 0 and attack.blast < 0) or attack.most_checks <= 1:
        return
    attacker = attack.actor
    others = [
        unit for unit in _within_sweep(battle, attack) if not unit.is_hidden_from(attacker.side)
    ]
    for other in others if attack.blast >= 0 else others[: attack.cleave]:
        hit = forecast_strike(battle, attacker, other, attack.mode)
        score_bystander(attacker.side, other, hit, forecast)
