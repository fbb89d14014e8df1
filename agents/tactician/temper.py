"""How careful a unit should be, given the clock, its wounds and its side's objectives."""

from __future__ import annotations

from typing import Final

from affray.agents.evaluation.valuation import Valuation
from affray.sim.core.objectives import Objective

# A unit whose fall loses the battle fights only if it has this share of its side's offence.
_ESCORTED: Final = 0.6
_HUNTED: Final = 0.25
_CAN_WIN_OUTRIGHT: Final = 2.0  # odds
_OUTSHOOTS: Final = 1.5  # times the share of a side that the other's shots take in a round
FIT: Final = 0.5  # of health: one with less may leave the charge to others
_HASTE: Final = 2.0
_SAFE_MARGIN: Final = 2.5  # times the rounds that it must last


def impatience(view: Valuation) -> float:
    """A number from 0 that grows with each round in which nobody is hurt. 1 is a stand-off."""
    battle = view.battle
    side = view.unit.side
    for objective in battle.encounter.objectives:
        if _is_won_by_waiting(objective):
            return 0.0 if objective.side == side else 1.0
        if objective.cells or (objective.side == side and objective.deadline > 0):
            return 1.0
    since = max(battle.last_damage_round, view.encounter_profile.rounds_to_meet[side])
    quiet = float(battle.round - 1 - since) / (1.0 + view.weights.patience)
    # Someone must give way long before the round limit.
    lateness = 3.0 * float(battle.round) / float(battle.encounter.max_rounds) - 0.5
    return min(1.0, max(0.0, max(quiet, lateness)))


def urge_to_close(view: Valuation) -> float:
    """From 0 to 1, how little a fighter gains by waiting for its foes to come.

    It pays while they may be on their way, and for as long as its side outshoots them.
    """
    own, theirs = view.own_fire / view.foe_toughness, view.foe_fire / view.own_toughness
    if own > _OUTSHOOTS * theirs:
        return 0.0
    if theirs > _OUTSHOOTS * own:
        return 1.0
    if view.unit.health() <= FIT:
        return 0.0
    late = view.battle.round - view.encounter_profile.rounds_to_meet[view.unit.side]
    return min(1.0, max(0.0, _HASTE * float(late) / (1.0 + view.weights.patience)))


def is_a_stand_off(view: Valuation) -> bool:
    """Whether nobody has been hurt for so long that a poor attack is better than none."""
    quiet = view.battle.round - 1 - view.battle.last_damage_round
    return quiet > view.weights.patience and impatience(view) >= 1.0


def _is_won_by_waiting(objective: Objective) -> bool:
    return objective.rounds > 0 and not objective.cells


def wants_to_withdraw(view: Valuation) -> bool:
    """Whether the unit is too hurt, or does more for its side by living than by fighting."""
    battle, unit = view.battle, view.unit
    if view.weights.withdraw_below > 0.0 and unit.health() < view.weights.withdraw_below:
        return True
    if not battle.encounter.objectives:
        return False
    is_protected = view.encounter_profile.is_protected[unit.index]
    share = view.profile.offence / view.own_offence
    for objective in battle.encounter.objectives:
        needed = {"protect": _ESCORTED, "kill": _HUNTED}.get(objective.kind, 0.0)
        if is_protected and share < needed and unit.index in objective.units:
            return True
        is_at_stake = objective.kind == "survive" or unit.index in objective.units
        if objective.side == unit.side and is_at_stake and _is_won_by_waiting(objective):
            toughness = view.profile.toughness * unit.staying_power()
            lasts = (toughness if is_protected else view.own_toughness) / view.foe_offence
            left = float(objective.rounds - battle.round + 1)
            return view.odds < _CAN_WIN_OUTRIGHT and lasts < _SAFE_MARGIN * left
    return False
