"""HP, Wounds, Wound Thresholds, Afflictions, dying, and a monster's flight."""

from __future__ import annotations

from typing import Final

from affray.rules.shroud.hooks import HURT
from affray.rules.shroud.unit import ShroudUnit, Weapon
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import Event, signal
from affray.sim.core.options import Forecast
from affray.sim.core.restrictions import FEARLESS
from affray.sim.core.traits import Trait
from affray.sim.core.units import DEAD, DOWN, FLEEING, Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.resistance import absorb, changes_damage, felt

LAST_BREATH: Final = FIRST_OF_RULES
ROUNDS_TO_AID: Final = 3

DYING: Final = EffectDef("dying")


def _crosses_threshold(target: ShroudUnit, damage: int) -> bool:
    return target.damage_this_turn <= target.sheet.wt < target.damage_this_turn + damage


def _wounds_from(target: ShroudUnit, damage: int) -> int:
    return (1 if _crosses_threshold(target, damage) else 0) + (1 if damage >= target.hp else 0)


def _reason_for_wounds(target: ShroudUnit, damage: int) -> str:
    if _crosses_threshold(target, damage):
        return "threshold_and_no_hp" if damage >= target.hp else "threshold"
    return "no_hp" if damage >= target.hp else ""


def hurt(
    battle: Battle,
    source: ShroudUnit,
    target: ShroudUnit,
    rolled: int,
    wounds: int,
    damage_type: str,
    weapon: WeaponBase | None = None,
) -> None:
    """Deal damage, and any `wounds` that come with it outright."""
    if target.status == DOWN and felt(target, rolled, damage_type, weapon) > 0:
        wound_the_unconscious(battle, target)
    if not target.is_active():
        return
    damage = absorb(battle, source, target, max(0, rolled), damage_type, weapon)
    reason = "" if battle.log is None else _reason_for_wounds(target, damage)
    wounds += _wounds_from(target, damage)
    target.hp = max(0, target.hp - damage)
    target.damage_this_turn += damage
    outer = record_damage(battle, source, target, damage_type, rolled, damage)
    if damage > 0 or wounds > 0:
        wound(battle, target, wounds, reason)
    announce_damage(battle, source, target, damage, damage_type, weapon)
    battle.cause = outer


def wound(battle: Battle, target: ShroudUnit, wounds: int, reason: str = "") -> None:
    """Add Wounds, perhaps none, and see what state that leaves the target in."""
    if wounds > 0:
        target.wounds += wounds
        battle.record("wound", target.index, detail=reason, amount=target.wounds)
    if target.wounds >= target.sheet.sw:
        battle.set_status(target, DEAD, "wounds")
    elif target.hp == 0:
        battle.set_status(target, DOWN, "unconscious")
        if target.status != DOWN:  # an ability has kept it up
            return
        battle.impose(target, DYING)
        target.falls += 1
        due = Entry(
            battle.round + ROUNDS_TO_AID, battle.tick + 1, LAST_BREATH, target.index, target.falls
        )
        battle.agenda.schedule(due)
    else:
        signal(HURT, battle, target)


def wound_the_unconscious(battle: Battle, target: ShroudUnit) -> None:
    """Give an unconscious unit one Wound, whatever the damage. The time left for aid stands."""
    target.wounds += 1
    battle.record("wound", target.index, detail="unconscious", amount=target.wounds)
    if target.wounds >= target.sheet.sw:
        battle.set_status(target, DEAD, "wounds")


def can_wound(target: ShroudUnit, weapon: Weapon) -> bool:
    """Whether a weapon, at its best, does an unconscious unit any harm."""
    if not changes_damage(target):
        return True
    return felt(target, max(1, weapon.damage.highest), weapon.damage_type, weapon) > 0


def share_of_its_life(target: ShroudUnit) -> float:
    """The share of an unconscious unit's life that a Wound takes: all, if the Wound is its last."""
    return 1.0 / max(1, target.sheet.sw - target.wounds)


def die_unless_aided(battle: Battle, unit: ShroudUnit, fall: int) -> None:
    if unit.has(DYING) and unit.falls == fall:
        battle.set_status(unit, DEAD, "unaided")


def dies_within_a_round(battle: Battle, unit: ShroudUnit) -> bool:
    for due in battle.agenda.entries:
        is_its_own = due.kind == LAST_BREATH and due.unit == unit.index
        if is_its_own and due.amount == unit.falls:
            return due.round <= battle.round + (1 if due.tick < battle.tick else 0)
    return False


def afflict(battle: Battle, target: ShroudUnit, afflictions: int) -> None:
    """Add Afflictions, or take some away."""
    was_insane = target.is_insane()
    target.afflictions = max(0, target.afflictions + afflictions)
    outcome = "gained" if afflictions > 0 else "lost"
    battle.record(
        "condition", target.index, "afflicted", outcome=outcome, amount=target.afflictions
    )
    if target.is_insane() != was_insane:
        battle.record(
            "condition", target.index, "insane", outcome=outcome, amount=0 if was_insane else 1
        )


def flees_near_death(share_of_hp: float) -> Trait:
    def quail(battle: Battle, owner: ShroudUnit, harm: Event[Unit]) -> None:
        if owner.is_flagged(FEARLESS):
            return
        if owner.hp <= share_of_hp * owner.sheet.hp or 0 < owner.wounds == owner.sheet.sw - 1:
            battle.set_status(owner, FLEEING, "near_death")

    return Trait("flees_near_death", HURT.as_actor(quail))


def forecast_damage(
    target: ShroudUnit, rolls: Distribution, wounds: int, chance: float
) -> Forecast:
    forecast = Forecast(chance)
    before = target.staying_power()
    for rolled in range(rolls.low, rolls.high + 1):
        damage = max(0, rolled)
        after = target.wounds + wounds + _wounds_from(target, damage)
        left = target.sheet.staying_power(max(0, target.hp - damage), after)
        forecast.harm += chance * rolls.exactly(rolled) * (before - left)
        if left == 0.0:
            forecast.finish += chance * rolls.exactly(rolled)
    return forecast
