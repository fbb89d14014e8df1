"""Sneaky tricks (§6.11)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from affray.rules.heroes3d6.actions.attack import WeaponAttack, can_use
from affray.rules.heroes3d6.actions.simple import SimpleAction, can_pay_an_rp, with_condition
from affray.rules.heroes3d6.actions.stealth import sneak
from affray.rules.heroes3d6.actions.tricks import DIRTY_TRICK, FEINT, FEINTING
from affray.rules.heroes3d6.actions.weapon_handling import load, wield
from affray.rules.heroes3d6.actions.wrestling import DISARM, GRAPPLED
from affray.rules.heroes3d6.attack import range_of, range_penalty, shape_attack
from affray.rules.heroes3d6.conditions import DAZED, IMMOBILISED, KNOCKED_DOWN, SLOWED, knock_down
from affray.rules.heroes3d6.damage import hurt
from affray.rules.heroes3d6.durations import (
    SPENT_BY_ATTACKING,
    add_edge,
    afflict,
    for_the_round,
    mark,
)
from affray.rules.heroes3d6.forecast import best_threat, worth_of_a_reaction
from affray.rules.heroes3d6.heroism import has_heroism, price_of_heroism, spend_heroism
from affray.rules.heroes3d6.hooks import (
    AIM_ROLL,
    ANTICIPATION,
    ANY_ROLL,
    ATTACK_DECLARED,
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    DEFENCE_ROLL,
    FORECAST_OPPOSED_ROLL,
    FORECAST_STRIKE,
    NEEDS_COVER,
    OPPOSED_ENDED,
    OPPOSED_SHAPE,
    OPPOSED_WON,
    ROUND_STARTS,
    Attack,
    Damage,
    ForecastEvent,
    OpposedRoll,
    Roll,
)
from affray.rules.heroes3d6.perks.offence import is_in_proportion, is_ranged
from affray.rules.heroes3d6.perks.registry import (
    PerkRegistry,
    for_weapons,
    free_action,
    keeping_rp_for,
)
from affray.rules.heroes3d6.poisons import POISON_TAKES, forecast_poison, poison
from affray.rules.heroes3d6.rolls import resist
from affray.rules.heroes3d6.turns import SEIZES_INITIATIVE
from affray.rules.heroes3d6.unit import RESOURCES, STILL, Creature, HeroesUnit, units_of
from affray.rules.heroes3d6.weapon_effects import ON_DAMAGE, inflicting
from affray.rules.heroes3d6.weapons import AttackMode, Weapon
from affray.sim.core.battle import Battle
from affray.sim.core.effects import REPLACE, EffectDef
from affray.sim.core.events import STATUS_CHANGED, TURN_STARTS, Event
from affray.sim.core.options import ATTACK, PREPARE, SUPPORT, Action, Forecast
from affray.sim.core.traits import Handler, Trait
from affray.sim.core.units import DOWN, Unit
from affray.sim.kit.bodies import is_together
from affray.sim.kit.modifiers import add_one, set_to_zero
from affray.sim.kit.reactions import SimpleReaction

SECTION = PerkRegistry("6.11")

_SPARE_USED = RESOURCES.counter("spare times used")


def _spares(creature: Creature) -> Iterator[Action[Any]]:
    for weapon in [each for each in creature.weapons if each.is_small and not each.is_shooting][:1]:
        yield _spare(weapon)


def _spare(weapon: Weapon) -> SimpleAction:
    def produce(battle: Battle, unit: HeroesUnit) -> None:
        unit.set_amount(_SPARE_USED, 1)
        unit.set_amount(weapon.dropped, 0)
        if unit.weapon is unit.creature.fists:
            wield(unit, weapon)

    def can(battle: Battle, unit: HeroesUnit) -> bool:
        return (
            unit.knows("always_carry_a_spare")
            and unit.amount(_SPARE_USED) == 0
            and not weapon.is_carried(unit)
        )

    return SimpleAction("always_carry_a_spare", PREPARE, 0, can, produce)


SECTION.active("always_carry_a_spare", 2).needs("perform: proficient").grants(_spares)


def _kneecap(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if attack.is_critical and owner.knows("knee_capped"):
        knock_down(battle, attack.target)


SECTION.passive("arrow_to_the_knee", 2).grants(
    for_weapons(
        "arrow_to_the_knee",
        2,
        is_ranged,
        *inflicting([SLOWED], ON_DAMAGE, 2),
        ATTACK_ENDED.as_actor(_kneecap),
        throws=True,
    )
)
SECTION.upgrade("knee_capped", 2, "arrow_to_the_knee")


def _blind_side(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    is_feinted = owner.has(FEINTING) and owner.has_marked(FEINTING, aim.target)
    aim.edge_bonuses += (
        is_feinted
        and not aim.is_close
        and is_together(battle.board, aim.target.position, owner.position)
    )


def _find_a_chink(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    if damage.is_close and (damage.target.has(KNOCKED_DOWN) or damage.target.has(GRAPPLED)):
        damage.penetration += 2


def _is_sneak(roll: Roll) -> bool:
    return roll.attack is not None and roll.attack.is_sneak


def _take_careful_aim(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    target = damage.target
    if _is_sneak(damage) and (
        target.gait == STILL or any(map(target.has, (SLOWED, IMMOBILISED, GRAPPLED)))
    ):
        damage.penetration += 2


def _sneaks_if(applies: Callable[[HeroesUnit, HeroesUnit], bool]) -> Handler:
    def shape(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
        attack.is_sneak = attack.is_sneak or applies(owner, attack.target)

    return ATTACK_SHAPE.as_actor(shape)


SECTION.passive("blind_side", 3, AIM_ROLL.as_actor(_blind_side))
SECTION.passive("chink_in_the_armour", 2, DAMAGE_ROLL.as_actor(_find_a_chink))
SECTION.passive("choose_your_targets", 3, DAMAGE_ROLL.as_actor(_take_careful_aim))
SECTION.upgrade(
    "low_blow", 3, "choose_your_targets", _sneaks_if(lambda unit, target: target.settled_wounds > 0)
)


def _price_of_an_rp(battle: Battle, unit: HeroesUnit) -> float:
    return worth_of_a_reaction(battle, unit) / max(1, unit.reaction_points)


def _with_an_rp(
    name: str, can: Callable[[HeroesUnit], bool], change: Callable[[HeroesUnit], None]
) -> SimpleAction:
    """An action that is declared like any other, and paid for with an RP."""

    def pay(battle: Battle, unit: HeroesUnit) -> None:
        unit.reaction_points -= 1
        change(unit)

    action = SimpleAction(
        name,
        PREPARE,
        0,
        lambda battle, unit: unit.knows(name) and can_pay_an_rp(battle, unit) and can(unit),
        pay,
    )
    action.needs_composure = False
    action.further_worth = lambda battle, unit: -_price_of_an_rp(battle, unit)
    return action


_HASTY_RELOAD = _with_an_rp(
    "desperate_mechanisms",
    lambda unit: not unit.weapon.is_loaded(unit),
    lambda unit: load(unit, unit.weapon),
)
SECTION.active("desperate_mechanisms", 3, keeping_rp_for("desperate_mechanisms")).grants(
    lambda creature: [_HASTY_RELOAD]
)


def _scheme(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    damage.bonus += max(0, 1 + owner.sheet.cunning) if _is_sneak(damage) else 0


def _looked(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if owner.has_marked(_MISDIRECTING, attack.target):
        battle.lift(owner, _MISDIRECTING)


_MISDIRECTING: EffectDef = EffectDef(
    "misdirecting",
    _sneaks_if(lambda unit, target: unit.has_marked(_MISDIRECTING, target)),
    ATTACK_ENDED.as_actor(_looked),
    stacking=REPLACE,
)
SPENT_BY_ATTACKING.add(_MISDIRECTING)


def _misdirect(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if opposed.name == FEINT.name:
        opposed.cancelled = True
        mark(battle, owner, _MISDIRECTING, opposed.target)


def _forecast_misdirecting(battle: Battle, owner: HeroesUnit, previews: OpposedRoll) -> None:
    if previews.name == FEINT.name:
        owner.set_stacks(FEINTING, 0)
        owner.mark(_MISDIRECTING, previews.target)


SECTION.passive("cunning_plan", 5, DAMAGE_ROLL.as_actor(_scheme))
SECTION.upgrade(
    "kick_em_while_theyre_down",
    4,
    "cunning_plan",
    _sneaks_if(lambda unit, target: target.has(KNOCKED_DOWN)),
)
SECTION.upgrade(
    "made_you_look",
    4,
    "cunning_plan",
    OPPOSED_WON.as_actor(_misdirect),
    FORECAST_OPPOSED_ROLL.as_actor(_forecast_misdirecting),
)


def _swift(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.edge_bonuses += owner.knows("swift_as_death")


_SEIZING = for_the_round(
    "seizing_the_initiative", SEIZES_INITIATIVE.as_actor(add_one), ANY_ROLL.as_actor(_swift)
)
_WORTH_OF_GOING_FIRST = 0.2  # of a round's attacks, for each of the side


def _forecast_seizing(battle: Battle, unit: HeroesUnit, start: Event[Unit]) -> Forecast:
    forecast = with_condition(battle, unit.side, unit, _SEIZING)
    for ally in units_of(battle):
        if ally.side == unit.side and ally.is_fighting():
            forecast.dealt += _WORTH_OF_GOING_FIRST * best_threat(battle, ally)
    forecast.dealt -= price_of_heroism(battle, unit)
    return forecast


_SEIZE = SimpleReaction("lightning_fast", _forecast_seizing)


def _seize(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
    if has_heroism(owner) and _SEIZE.offer(battle, owner, start):
        spend_heroism(battle, owner)
        afflict(battle, owner, _SEIZING)


SECTION.active("lightning_fast", 4, ROUND_STARTS.as_actor(_seize))
SECTION.upgrade("swift_as_death", 4, "lightning_fast")

_TRICK = free_action("quick_and_dirty", [DIRTY_TRICK])


def _play_dirty(battle: Battle, owner: HeroesUnit, turn: Event[Unit]) -> None:
    """Offer a Dirty Trick as the owner's resolution begins, or a foe's."""
    if turn.actor is owner or turn.actor.side != owner.side:
        _TRICK(battle, owner, None if turn.actor is owner else turn.actor)


SECTION.passive("quick_and_dirty", 3, TURN_STARTS.as_anyone(_play_dirty))
SECTION.active("now_you_see_me_now_you_dont", 5, NEEDS_COVER.as_actor(set_to_zero)).needs(
    "stealth: expert"
)
SECTION.passive("one_step_ahead", 4, ANTICIPATION.as_actor(add_one))


def _stalk(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    add_edge(roll, 1 if owner.has_marked(_HUNTING, roll.target) else -1)


def _hunt_is_over(battle: Battle, owner: HeroesUnit, change: Event[Unit]) -> None:
    if owner.has_marked(_HUNTING, change.actor):
        battle.lift(owner, _HUNTING)


_HUNTING: EffectDef = EffectDef(
    "hunting",
    AIM_ROLL.as_actor(_stalk),
    DEFENCE_ROLL.as_actor(_stalk),
    STATUS_CHANGED.as_anyone(_hunt_is_over),
    stacking=REPLACE,
)
_HUNT = SimpleReaction(
    "on_the_hunt",
    lambda battle, unit, prey: with_condition(battle, unit.side, unit, _HUNTING, 1, prey.target),
    0,
)


def _pick_prey(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if (
        not owner.has(_HUNTING)
        and attack.target.is_fighting()
        and _HUNT.offer(battle, owner, attack, attack.target.index)
    ):
        mark(battle, owner, _HUNTING, attack.target)


SECTION.active("on_the_hunt", 4, ATTACK_DECLARED.as_actor(_pick_prey))


def _knock_out(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    is_stunning = attack.is_sneak and attack.damage > 0 and is_in_proportion(attack)
    if is_stunning and resist(battle, attack.target, "resolve", owner, owner.sheet.might) >= 0:
        battle.set_status(attack.target, DOWN, "unconscious")


def _whips(creature: Creature) -> Iterator[Action[Any]]:
    style = Trait(
        "pistol_whip style",
        *inflicting([KNOCKED_DOWN], ON_DAMAGE, 0, is_in_proportion),
        *inflicting([DAZED], ON_DAMAGE, 1, is_in_proportion),
        ATTACK_ENDED.as_actor(_knock_out),
    )
    for pistol in creature.weapons:
        if pistol.is_shooting and pistol.hands == 1:
            whip = WeaponAttack(
                "pistol_whip",
                ATTACK,
                AttackMode(Weapon(pistol.name), [style], "pistol_whip"),
                1,
                "pistol_whip",
            )
            whip.held = pistol
            whip.mode.weapon.is_improvised = True
            yield whip


SECTION.active("pistol_whip", 3).grants(_whips)


def _potency(unit: HeroesUnit) -> int:
    return 10 + (max(0, 1 + unit.sheet.cunning) if unit.knows("skilled_poisoner") else 0)


def _taint(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    if damage.attack is not None and not damage.attack.weapon.is_unarmed():
        poison(battle, owner, damage.target, owner.creature.choices["poisoner"][0], _potency(owner))


def _forecast_tainting(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
    forecast_poison(battle, strike, owner.creature.choices["poisoner"][0], _potency(owner))


_ENVENOMED = EffectDef(
    "envenomed", DAMAGE_SUFFERED.as_actor(_taint), FORECAST_STRIKE.as_actor(_forecast_tainting)
)
_APPLY_POISON = SimpleAction(
    "apply_poison",
    SUPPORT,
    1,
    lambda battle, unit: (
        unit.knows("poisoner") and not (unit.has(_ENVENOMED) or unit.weapon.is_unarmed())
    ),
    lambda battle, unit: unit.set_stacks(_ENVENOMED, 1),
)
# It lasts the whole fight, adding about a third to each round's harm.
_APPLY_POISON.further_worth = lambda battle, unit: best_threat(battle, unit)


def _sap(battle: Battle, owner: HeroesUnit, poisoning: Event[HeroesUnit]) -> None:
    if poisoning.target.endurance > 0:
        hurt(battle, owner, poisoning.target, 1, "poison")


SECTION.passive("poisoner", 3).taken_for("poison").grants(lambda creature: [_APPLY_POISON])
SECTION.upgrade("skilled_poisoner", 2, "poisoner")
SECTION.upgrade("master_poisoner", 3, "skilled_poisoner", POISON_TAKES.as_actor(_sap))


_SURPRISING: EffectDef = for_the_round("surprising", ATTACK_SHAPE.as_actor(sneak))


def _quick_draw(weapon: Weapon) -> SimpleAction:
    def is_a_surprise(unit: HeroesUnit) -> bool:
        return unit.knows("deceptive_draw") and weapon.is_small and weapon.kind != unit.weapon.kind

    def draw(unit: HeroesUnit) -> None:
        if is_a_surprise(unit):
            unit.set_stacks(_SURPRISING, 1)
        wield(unit, weapon)

    def further_worth(battle: Battle, unit: HeroesUnit) -> float:
        """A forecast is of the next round, when the weapon is in hand and the surprise is over."""
        worth = -_price_of_an_rp(battle, unit)
        if is_a_surprise(unit):
            drawn = unit.clone()
            wield(drawn, weapon)
            worth -= with_condition(battle, unit.side, drawn, _SURPRISING).dealt
        return worth

    action = _with_an_rp(
        "quick_draw", lambda unit: unit.weapon is not weapon and weapon.is_carried(unit), draw
    )
    action.detail = weapon.name
    action.further_worth = further_worth
    return action


SECTION.passive("quick_draw", 2, keeping_rp_for("quick_draw")).grants(
    lambda creature: map(_quick_draw, creature.weapons)
)
SECTION.upgrade("deceptive_draw", 4, "quick_draw")


def _shoot_it_away(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if opposed.name == DISARM.name and owner.weapon.is_shooting and can_use(owner, owner.weapon):
        opposed.is_shot = True
        shot = shape_attack(battle, owner, opposed.target, owner.far_mode())
        opposed.reach = max(opposed.reach, range_of(battle, owner, opposed.target, shot.mode))
        opposed.edge -= range_penalty(battle, shot)
        opposed.bonus += owner.knows("underhanded")


def _spend_the_shot(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if opposed.is_shot:
        owner.weapon.fire(owner)


SECTION.passive(
    "too_hot_to_handle",
    2,
    OPPOSED_SHAPE.as_actor(_shoot_it_away),
    OPPOSED_ENDED.as_actor(_spend_the_shot),
)
SECTION.upgrade("underhanded", 2, "too_hot_to_handle")
