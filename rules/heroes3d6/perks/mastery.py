"""Mastery perks (§6.7)."""

from __future__ import annotations

from collections.abc import Callable

from affray.rules.heroes3d6.actions.reactions import opening_roll, risk_of_exposure
from affray.rules.heroes3d6.actions.simple import with_condition
from affray.rules.heroes3d6.actions.tricks import TAUNT
from affray.rules.heroes3d6.actions.wrestling import DISARM, SHOVE, TRIP
from affray.rules.heroes3d6.attack import can_strike, forecast_attack, strike
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN, SLOWED, STUNNED
from affray.rules.heroes3d6.damage import make_damage_check, restore_endurance
from affray.rules.heroes3d6.durations import afflict, for_the_round
from affray.rules.heroes3d6.hooks import (
    AIM,
    AIM_ROLL,
    ANY_ROLL,
    ATTACK_DECLARED,
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    EXPOSED,
    FORECAST_OPPOSED_ROLL,
    FORECAST_STRIKE,
    JOURNEY_SHAPE,
    OPPOSED_ENDED,
    OPPOSED_SHAPE,
    OPPOSED_WON,
    REACTION_POINTS,
    ROUND_ENDS,
    Attack,
    Damage,
    ForecastEvent,
    Journey,
    OpposedRoll,
    Roll,
)
from affray.rules.heroes3d6.perks.martial_arts import send_flying
from affray.rules.heroes3d6.perks.registry import (
    PerkRegistry,
    changing_attack,
    for_weapons,
    free_action,
    has_defeated,
)
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, thresholds
from affray.rules.heroes3d6.unit import RESOURCES, RUN, HeroesUnit, units_of
from affray.rules.heroes3d6.weapons import AttackMode
from affray.rules.heroes3d6.wounds import edge_penalty
from affray.sim.board.cells import MEDIUM_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, REPLACE, EffectDef
from affray.sim.core.events import STATUS_CHANGED, Event, Value, signal
from affray.sim.core.options import Forecast
from affray.sim.core.traits import Handler, Trait
from affray.sim.core.units import Unit
from affray.sim.kit.actions import gain
from affray.sim.kit.bodies import is_together, nearest_cell
from affray.sim.kit.reactions import SimpleReaction

SECTION = PerkRegistry("6.7")


def _is_parried_well(attack: Attack) -> bool:
    return attack.margin <= -CRITICAL_STEP


def _forecast_best_offence(battle: Battle, unit: HeroesUnit, attack: Attack) -> Forecast:
    """Forecast an opening, which takes a second RP, or an ally's, to use."""
    preview = unit.clone()
    preview.reaction_points -= 1
    near = [
        preview if ally is unit else ally
        for ally in units_of(battle)
        if is_together(battle.board, ally.position, attack.actor.position)
    ]
    return gain(max([0.0, *(risk_of_exposure(battle, ally, attack.actor) for ally in near)]))


_BEST_OFFENCE = SimpleReaction("best_offence", _forecast_best_offence)


def _open_it_up(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if _is_parried_well(attack) and _BEST_OFFENCE.offer(battle, owner, attack):
        signal(EXPOSED, battle, attack.actor)


SECTION.active("best_offence", 3, ATTACK_ENDED.as_target(_open_it_up))


def _has_momentum(opposed: OpposedRoll) -> bool:
    return opposed.name == SHOVE.name and opposed.actor.gait == RUN


def _barge(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    opposed.edge += _has_momentum(opposed)


def _stampede(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    opposed.more_targets += max(0, 1 + owner.sheet.might) if _has_momentum(opposed) else 0


_TRAMPLED = for_the_round("has_trampled")


def _trample(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if _has_momentum(opposed) and opposed.margin >= 0 and not owner.has(_TRAMPLED):
        owner.set_stacks(_TRAMPLED, 1)
        make_damage_check(battle, opening_roll(battle, owner, opposed.target))


_PAIN_TRAIN = SimpleReaction(
    "pain_train",
    lambda battle, unit, opposed: with_condition(battle, unit.side, opposed.target, KNOCKED_DOWN),
    0,
)


def _run_it_down(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if _has_momentum(opposed) and _PAIN_TRAIN.offer(battle, owner, opposed):
        opposed.cancelled = True
        send_flying(battle, owner, opposed.target, 1, MEDIUM_COVER)


SECTION.passive("bull_headed", 2, OPPOSED_SHAPE.as_actor(_barge))
SECTION.upgrade("stampede", 2, "bull_headed", OPPOSED_SHAPE.as_actor(_stampede))
SECTION.upgrade("trample", 3, "bull_headed", OPPOSED_ENDED.as_actor(_trample))
SECTION.upgrade("pain_train", 3, "bull_headed", OPPOSED_WON.as_actor(_run_it_down))

_IMPROVISE = free_action("combat_improvisation", [TRIP, DISARM])
_IMPROVISING = RESOURCES.counter("improvising")


def _improvise(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if attack.is_close and attack.margin < 0:
        owner.set_amount(_IMPROVISING, 1)
        _IMPROVISE(battle, owner, attack.actor)
        owner.set_amount(_IMPROVISING, 0)


def _flourish(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    opposed.bonus += owner.amount(_IMPROVISING)


SECTION.active("combat_improvisation", 5, ATTACK_ENDED.as_target(_improvise))
SECTION.upgrade("flourish", 2, "combat_improvisation", OPPOSED_SHAPE.as_actor(_flourish))


def _riposte(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if owner.has_marked(_COUNTERING, roll.target) and (
        roll.name == AIM or owner.knows("vicious_riposte")
    ):
        roll.bonus += owner.stacks(_COUNTERING)


_COUNTERING: EffectDef = EffectDef(
    "countering", AIM_ROLL.as_actor(_riposte), DAMAGE_ROLL.as_actor(_riposte), stacking=REPLACE
)
_COUNTER = SimpleReaction(
    "counter_attack",
    lambda battle, unit, attack: with_condition(
        battle, unit.side, unit, _COUNTERING, thresholds(-attack.margin), attack.actor
    ),
)


def _counter(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if _is_parried_well(attack) and _COUNTER.offer(battle, owner, attack):
        bonus = thresholds(-attack.margin)
        afflict(battle, owner, _COUNTERING, 1, owner.index, bonus, attack.actor.index)


SECTION.active("counter_attack", 4, ATTACK_ENDED.as_target(_counter))
SECTION.upgrade("vicious_riposte", 3, "counter_attack")


def _is_duelling(unit: HeroesUnit) -> bool:
    """Whether a duelist has one weapon and a free hand. A `defence_bonus` is taken for a shield."""
    has_a_free_hand = unit.creature.off_hand is None and unit.sheet.defence_bonus <= 0
    return unit.knows("duelist") and unit.weapon.hands == 1 and has_a_free_hand


def _duel(battle: Battle, owner: HeroesUnit, points: Value) -> None:
    points.amount += _is_duelling(owner)


def _buckle(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    owner.reaction_points += _is_duelling(owner) and _is_parried_well(attack)


def _as_often_as_it_likes(name: str, change: Callable[[Attack], None]) -> Handler:
    offer = changing_attack(name, change)

    def spend(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
        while _is_duelling(owner) and offer(battle, owner, attack):
            pass

    return ATTACK_DECLARED.as_actor(spend)


def _pierce(attack: Attack) -> None:
    attack.penetration += 1


def _flash(attack: Attack) -> None:
    attack.cleave += 1


SECTION.passive("duelist", 3, REACTION_POINTS.as_actor(_duel))
SECTION.upgrade("buckle_your_swash", 3, "duelist", ATTACK_ENDED.as_target(_buckle))
SECTION.upgrade(
    "swash_their_buckle", 2, "duelist", _as_often_as_it_likes("swash_their_buckle", _pierce)
)
SECTION.upgrade("flashing_blade", 3, "duelist", _as_often_as_it_likes("flashing_blade", _flash))


def _see_far(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.free_doublings += 1


def _aim_true(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    aim.bonus += not aim.is_close


SECTION.passive("eagle_eye", 3, ATTACK_SHAPE.as_actor(_see_far))
SECTION.upgrade("eagle_aye_aye", 3, "eagle_eye", AIM_ROLL.as_actor(_aim_true))

_ROUNDS_WITHOUT_IT = 2


def _forecast_snatching(battle: Battle, unit: HeroesUnit, opposed: OpposedRoll) -> Forecast:
    lost = DISARM.if_won(battle, opposed)
    return gain(_ROUNDS_WITHOUT_IT * lost.dealt, -_ROUNDS_WITHOUT_IT * lost.taken)


_MINE = SimpleReaction("mine", _forecast_snatching)


def _snatch(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    weapon = opposed.target.weapon
    if opposed.name == DISARM.name and _MINE.offer(battle, owner, opposed):
        opposed.cancelled = True
        DISARM.take_effect(battle, opposed)
        opposed.target.set_amount(weapon.dropped, len(battle.board.cells) + 1)  # in no area


SECTION.active("mine", 4, OPPOSED_WON.as_actor(_snatch))


def _at_ease(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.is_at_ease = True
    attack.earlier = 0


_FROM_THE_HIP = Trait("plan_b style", ATTACK_SHAPE.as_actor(_at_ease))


def _plans_b(battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> list[AttackMode]:
    modes = []
    for weapon in unit.creature.weapons:
        if (
            weapon.is_small
            and weapon is not unit.weapon
            and weapon.is_carried(unit)
            and weapon.can_be_fired(unit)
        ):
            mode = AttackMode(weapon, [_FROM_THE_HIP], "plan_b")
            mode.is_close = False
            mode.is_thrown = not weapon.is_shooting
            mode.is_long_shot = True
            mode.seen_as = weapon.as_thrown() if mode.is_thrown else weapon
            modes.append(mode)
    return [mode for mode in modes if can_strike(battle, unit, target, mode)][:1]


_PLAN_B = SimpleReaction(
    "plan_b",
    lambda battle, unit, attack: forecast_attack(
        battle, unit, attack.target, _plans_b(battle, unit, attack.target)[0]
    ),
)


def _fall_back_on(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    has_missed = attack.margin < 0 and attack.mode.name != "plan_b" and _is_duelling(owner)
    for mode in _plans_b(battle, owner, attack.target) if has_missed else []:
        if _PLAN_B.offer(battle, owner, attack, attack.target.index):
            strike(battle, owner, attack.target, mode)


SECTION.active("plan_b", 3, ATTACK_ENDED.as_actor(_fall_back_on)).needs("duelist")


def _save_face(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    if owner.has_marked(_HUMILIATED, damage.target):
        battle.lift(owner, _HUMILIATED)


_HUMILIATED: EffectDef = EffectDef(
    "humiliated",
    ANY_ROLL.as_actor(edge_penalty),
    DAMAGE_SUFFERED.as_actor(_save_face),
    stacking=REPLACE,
)


def _stun(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if opposed.name != TAUNT.name:
        return
    afflict(battle, opposed.target, STUNNED)
    if owner.knows("humiliation"):
        opposed.cancelled = True
        afflict(battle, opposed.target, _HUMILIATED, source=owner.index, subject=owner.index)


def _forecast_stunning(battle: Battle, owner: HeroesUnit, previews: OpposedRoll) -> None:
    if previews.name == TAUNT.name:
        previews.target.set_stacks(STUNNED, 1)
        if owner.knows("humiliation"):
            previews.target.set_stacks(_HUMILIATED, 1)


SECTION.passive(
    "stunning_epithet",
    3,
    OPPOSED_WON.as_actor(_stun),
    FORECAST_OPPOSED_ROLL.as_actor(_forecast_stunning),
)
SECTION.upgrade("humiliation", 5, "stunning_epithet")

_SUPPRESSED_AREA = RESOURCES.counter("suppressed area")
_SUPPRESSED_UNTIL = RESOURCES.counter("suppressed until")


def _pin_down(battle: Battle, owner: HeroesUnit, journey: Journey) -> None:
    area = owner.amount(_SUPPRESSED_AREA) - 1
    way = (journey.actor.position, *journey.route)
    journey.extra_cost += any(battle.board.overlap(area, position) for position in way)


def _cease_fire(battle: Battle, owner: HeroesUnit, end_of_round: Event[Unit]) -> None:
    if battle.round > owner.amount(_SUPPRESSED_UNTIL):
        battle.lift(owner, _SUPPRESSING)


_SUPPRESSING: EffectDef = EffectDef(
    "suppressing", JOURNEY_SHAPE.as_anyone(_pin_down), ROUND_ENDS.as_actor(_cease_fire)
)


def _suppress(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    afflict(battle, owner, _SUPPRESSING)
    owner.set_amount(_SUPPRESSED_AREA, nearest_cell(battle, owner, attack.target.position) + 1)
    owner.set_amount(_SUPPRESSED_UNTIL, battle.round + 1)


def _forecast_suppressing(battle: Battle, owner: HeroesUnit, strike: ForecastEvent) -> None:
    area = nearest_cell(battle, owner, strike.target.position)
    for unit in units_of(battle):
        if (
            battle.board.overlap(area, unit.position)
            and unit.is_fighting()
            and not unit.is_hidden_from(owner.side)
        ):
            strike.forecast.taken += with_condition(battle, owner.side, unit, SLOWED).taken


SECTION.active("suppressing_fire", 4).grants(
    for_weapons(
        "suppressing_fire",
        2,
        lambda creature, weapon: weapon.is_shooting and weapon.reload == 0,
        ATTACK_ENDED.as_actor(_suppress),
        FORECAST_STRIKE.as_actor(_forecast_suppressing),
    )
)


_OVERRUN = EffectDef("overrun", stacking=ADD)


def _press_on(battle: Battle, owner: HeroesUnit, change: Event[Unit]) -> None:
    if has_defeated(battle, owner, change, _OVERRUN):
        restore_endurance(battle, owner, owner, 1, "unrelenting")


SECTION.passive("unrelenting", 4, STATUS_CHANGED.as_anyone(_press_on))
