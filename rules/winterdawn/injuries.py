"""Injury lines, sacrificed armour, bleeding, stun, incapacitation and death."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.conditions import PRONE
from affray.rules.winterdawn.holds import MOS_TO_WAKE, UNCONSCIOUS
from affray.rules.winterdawn.hooks import MAJOR_INJURY, Injury
from affray.rules.winterdawn.pools import free_test
from affray.rules.winterdawn.unit import (
    ARMOURED_TYPES,
    BLUDGEONING,
    CUTTING,
    DAMAGE_TYPES,
    NO_LIMIT,
    NONE_YET,
    PIERCING,
    WinterDawnUnit,
)
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.decisions import DETAIL, choose, takes_defaults
from affray.sim.core.effects import ActiveEffect, EffectDef
from affray.sim.core.log import NO_NUMBER
from affray.sim.core.options import DECLINE, DEFEND, Forecast, Option, Response
from affray.sim.core.units import DEAD, DOWN, NOBODY
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.actions import forecast_change
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.resistance import absorb, changes_damage, felt_odds

BLEEDING_OUT: Final = FIRST_OF_RULES
ROUNDS_A_MINUTE: Final = 10
WORST_BLEEDING: Final = 3

INCAPACITATED: Final = EffectDef("incapacitated")
# These stand for a unit's `bleeding` and its stun limits, so that abilities can cure or block them.
BLEEDING: Final = EffectDef("bleeding")
STUNNED: Final = EffectDef("stunned")


def _stop_bleeding(battle: Battle, unit: WinterDawnUnit, ended: ActiveEffect) -> None:
    unit.bleeding = NONE_YET


def _end_stun(battle: Battle, unit: WinterDawnUnit, ended: ActiveEffect) -> None:
    unit.stun_limit = unit.next_stun_limit = NO_LIMIT


def _worth_of_lost_dice(battle: Battle, unit: WinterDawnUnit) -> float:
    return -0.5 * unit.share_of(1)  # a guess: a preview that is cured still lacks the dice


BLEEDING.on_end = _stop_bleeding
STUNNED.on_end = _end_stun
BLEEDING.worth_a_round = _worth_of_lost_dice
STUNNED.worth_a_round = _worth_of_lost_dice


def mark_ailments(battle: Battle, unit: WinterDawnUnit) -> None:
    """Silently bring `BLEEDING` and `STUNNED` into line with a unit's wounds."""
    if battle.encounter.has_abilities:
        _mark(battle, unit, BLEEDING, len(unit.bleeding) > 0)
        limit = min(unit.stun_limit, unit.next_stun_limit)
        _mark(battle, unit, STUNNED, limit < unit.creature.largest_pool)


def _mark(battle: Battle, unit: WinterDawnUnit, ailment: EffectDef, has_it: bool) -> None:
    if has_it and not (unit.has(ailment) or unit.is_immune_to(ailment)):
        battle.lay(unit, ActiveEffect(ailment, NOBODY, 1), False)
    elif not has_it and unit.has(ailment):
        unit.set_stacks(ailment, 0)


def _loss(target: WinterDawnUnit, ticked: int, boxes: int) -> float:
    """The staying power lost by ticking so many boxes on a line."""
    return target.health() if ticked + boxes > target.line_length() else target.share_of(boxes)


@final
class TickLine(Response[WinterDawnUnit, Injury]):
    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Injury, option: Option
    ) -> Forecast:
        forecast = Forecast()
        forecast.risk = _loss(unit, unit.ticks[option.amount], event.boxes)
        return forecast


@final
class SacrificeArmour(Response[WinterDawnUnit, Injury]):
    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Injury, option: Option
    ) -> Forecast:
        preview = unit.clone()
        _wear_down(preview, option.amount)
        forecast = forecast_change(battle, unit.side, unit, preview)
        ticked = min(unit.ticks)
        forecast.taken += _loss(unit, ticked, event.boxes - option.amount) - _loss(
            unit, ticked, event.boxes
        )
        return forecast


TICK_LINE: Final = TickLine("tick_line", 0, 0)
SACRIFICE_ARMOUR: Final = SacrificeArmour("sacrifice_armour", DEFEND, 0)


def _wear_down(unit: WinterDawnUnit, points: int) -> int:
    """Take points, one at a time, off the best piece of armour. Return how many were taken."""
    armour = unit.armour.copy()
    worn = 0
    while worn < points and armour and max(armour) > 0:
        piece = armour.index(max(armour)) // ARMOURED_TYPES * ARMOURED_TYPES
        for position in range(piece, piece + ARMOURED_TYPES):
            armour[position] = max(0, armour[position] - 2)
        worn += 1
    unit.armour = armour
    unit.armour_lost += worn
    return worn


def _offer_sacrifice(battle: Battle, injury: Injury) -> None:
    target = injury.target
    options = [Option(DECLINE, 0)]
    for points in range(1, _wear_down(target.clone(), injury.boxes) + 1):
        options.append(Option(SACRIFICE_ARMOUR, 0, amount=points))
    points = choose(battle, target, DETAIL, options, injury).amount
    if points > 0:
        injury.boxes -= _wear_down(target, points)
        battle.record("reaction", target.index, SACRIFICE_ARMOUR.name, amount=points)


def _choose_line(battle: Battle, injury: Injury) -> int:
    """Ask which line to tick: by default, the emptiest. Lines that are alike are offered once."""
    ticks = injury.target.ticks
    if takes_defaults(battle, injury.target):
        return ticks.index(injury.target.fewest_ticks())
    options = [Option(TICK_LINE, 0, amount=ticks.index(ticked)) for ticked in sorted(set(ticks))]
    return choose(battle, injury.target, DETAIL, options, injury).amount


def injure(battle: Battle, injury: Injury, rolled: int = NO_NUMBER, can_spare: bool = True) -> None:
    """Tick an injury's boxes. `rolled` is the damage roll's MoS, whose dice are logged with it."""
    target = injury.target
    name = DAMAGE_TYPES[injury.damage_type]
    injury.boxes = absorb(battle, injury.actor, target, injury.boxes, name, injury.weapon)
    faces = battle.take_faces()
    line = NOBODY
    if injury.boxes > 0 and target.is_active():
        if can_spare and target.armour and not takes_defaults(battle, target):
            _offer_sacrifice(battle, injury)
        line = _choose_line(battle, injury) if injury.boxes > 0 else NOBODY
    ticked = 0
    if line != NOBODY:
        ticks = target.ticks.copy()
        ticked = ticks[line] + injury.boxes
        ticks[line] = min(ticked, target.line_length())
        target.ticks = ticks
    outer = record_damage(battle, injury.actor, target, name, rolled, injury.boxes, faces)
    if injury.boxes > 0 and target.status == DOWN:
        battle.set_status(target, DEAD, "injured_while_down")
    elif ticked > target.creature.minor:
        _suffer_major_injury(battle, injury, ticked > target.line_length())
    announce_damage(battle, injury.actor, target, injury.boxes, name, injury.weapon)
    battle.cause = outer


def _suffer_major_injury(battle: Battle, injury: Injury, overflows: bool) -> None:
    target = injury.target
    if injury.damage_type in (PIERCING, CUTTING) and not target.is_immune_to(BLEEDING):
        level = 1 if injury.damage_type == PIERCING else 2
        target.bleeding = sorted([*target.bleeding, level])
        battle.record(
            "condition", target.index, "bleeding", outcome="gained", amount=len(target.bleeding)
        )
        mark_ailments(battle, target)
    if overflows:
        incapacitate(battle, target)
        if injury.damage_type == BLUDGEONING and target.status == DOWN:
            battle.impose(target, UNCONSCIOUS, MOS_TO_WAKE)
        return
    if injury.damage_type == BLUDGEONING and _can_be_stunned(target):
        target.next_stun_limit = min(
            target.next_stun_limit, free_test(battle, target, "resist_shock")
        )
        battle.record("condition", target.index, "stunned", outcome="gained", amount=1)
        mark_ailments(battle, target)
    MAJOR_INJURY.announce(battle, injury)


def _can_be_stunned(unit: WinterDawnUnit) -> bool:
    """The ailment is "stun", which leaves "stunned" to users' conditions. Either word blocks it."""
    return not (unit.is_immune_to(STUNNED) or STUNNED.name in unit.traits.blocked_states)


def incapacitate(battle: Battle, unit: WinterDawnUnit) -> None:
    battle.set_status(unit, DOWN, "incapacitated")
    if unit.is_active():
        return
    unit.set_stacks(PRONE, 1)
    unit.set_stacks(INCAPACITATED, 1)
    if unit.bleeding:
        minutes = free_test(battle, unit, "natural_healing") + 1
        unit.bleeds_out_in = battle.round + minutes * ROUNDS_A_MINUTE
        battle.agenda.schedule(Entry(unit.bleeds_out_in, battle.tick, BLEEDING_OUT, unit.index))


def bleed_out(battle: Battle, unit: WinterDawnUnit) -> None:
    if unit.bleeding and unit.bleeds_out_in == battle.round:
        battle.set_status(unit, DEAD, "bled_to_death")


def aggravate(battle: Battle, unit: WinterDawnUnit, wounds: int) -> None:
    """Worsen the mildest bleeding wounds, which were not favoured."""
    if wounds == 0 or not unit.is_active():
        return
    levels = [level + (1 if place < wounds else 0) for place, level in enumerate(unit.bleeding)]
    unit.bleeding = sorted([min(WORST_BLEEDING, level) for level in levels])
    battle.record("effect", unit.index, "wounds_worsen", amount=wounds)
    if levels and max(levels) > WORST_BLEEDING:
        incapacitate(battle, unit)


def add_harm(
    forecast: Forecast,
    target: WinterDawnUnit,
    mos: Distribution,
    chance: float,
    stopped: int,
    damage_type: int,
    weapon: WeaponBase | None,
) -> None:
    """Add to a forecast a box for each MoS that is not `stopped`, with the given chance."""
    if changes_damage(target):
        mos = felt_odds(target, mos.shifted(-stopped), DAMAGE_TYPES[damage_type], weapon)
        stopped = 0
    room = target.line_length() - target.fewest_ticks()
    overflows = mos.at_least(stopped + room + 1)
    boxes = mos.mean_within(stopped, stopped + room) - overflows * float(room)
    forecast.harm += chance * boxes * target.share_of(1)
    if overflows > 0.0:
        forecast.harm += chance * overflows * target.health()
        forecast.finish += chance * overflows
