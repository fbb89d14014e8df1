"""Distances in a unit's own turns of moving, which mean the same in any encounter."""

from __future__ import annotations

from affray.agents.evaluation.profile import longest_pole
from affray.agents.learned.context import FeatureContext
from affray.sim.core.units import Unit


def is_shooter(context: FeatureContext, unit: Unit) -> bool:
    return unit.reach() > longest_pole(context.battle.board)


def pace_of(context: FeatureContext, unit: Unit) -> float:
    """The cells that a unit covers in a turn. A hidden foe's is taken to be the usual."""
    if unit.is_hidden_from(context.unit.side):
        return float(context.stride)
    profiles = context.view.encounter_profile
    return max(0.5, profiles.reach_of(context.battle, unit, profiles.of(unit)).stride)


def turns_to_reach(context: FeatureContext, unit: Unit, distance: int) -> float:
    """The turns of moving, in twos, before a unit could attack across a distance."""
    reach = 0 if unit.is_hidden_from(context.unit.side) else unit.reach()
    return 0.5 * float(max(0, distance - reach)) / pace_of(context, unit)
