"""Wound Levels (§5.3.6), and the body regions of huge creatures (§5.12.3)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.hooks import ACTION_POINTS, ANY_ROLL, FELT_WOUNDS, MORTAL_WOUND, Roll
from affray.rules.heroes3d6.unit import MORTALLY_WOUNDED, NOBODY_YET, HeroesUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import Value, signal
from affray.sim.core.options import Action, Forecast, Option
from affray.sim.core.starts import points_lost
from affray.sim.core.units import DEAD, DOWN

DEAD_AT: Final = 4


def edge_penalty(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.edge_penalties += 1


def lose_a_point(battle: Battle, owner: HeroesUnit, points: Value) -> None:
    points.amount -= 1


WOUNDED: Final = EffectDef("wounded", ACTION_POINTS.as_actor(lose_a_point))
BADLY_WOUNDED: Final = EffectDef("badly_wounded", ANY_ROLL.as_actor(edge_penalty))


def _wound_region(unit: HeroesUnit, region: int, wounds: int) -> None:
    """Wound a region. Until dead, a unit suffers as its worst region does, up to Badly Wounded."""
    regions = unit.region_wounds.copy()
    regions[region] = min(DEAD_AT, regions[region] + wounds)
    unit.region_wounds = regions
    unit.wounds = (
        DEAD_AT if unit.is_felled_by_regions() else min(MORTALLY_WOUNDED - 1, max(regions))
    )


@final
class WoundRegion(Action[HeroesUnit]):
    """The choice of a body region to wound. An option's `amount` is the Wounds."""

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target)
        preview = target.clone()
        _wound_region(preview, target.creature.regions.index(option.detail), option.amount)
        forecast = Forecast()
        forecast.harm = target.health() - preview.health()
        forecast.finish = 1.0 if preview.wounds == DEAD_AT else 0.0
        return forecast


WOUND_REGION: Final = WoundRegion("wound_region", 0, 0)


def add_wounds(battle: Battle, source: HeroesUnit, target: HeroesUnit, wounds: int) -> None:
    if not target.region_wounds or target.wounds >= MORTALLY_WOUNDED:
        target.wounds = min(DEAD_AT, target.wounds + wounds)
        return
    creature = target.creature
    whole = [
        region
        for region, taken in enumerate(target.region_wounds)
        if taken < MORTALLY_WOUNDED or region in creature.vital_regions
    ]
    # An attacker picks the region, and the default is the first listed.
    options = [
        Option(WOUND_REGION, 0, target.index, detail=creature.regions[region], amount=wounds)
        for region in (whole[:1] if source is target else whole)
    ]
    name = choose(battle, source, DETAIL, options).detail
    battle.record("effect", source.index, "region_wounded", target.index, name, amount=wounds)
    _wound_region(target, creature.regions.index(name), wounds)


def start_wounded(unit: HeroesUnit, wounds: int) -> None:
    """Give a fresh unit Wounds that do not fell it, each in the region nearest to doing so."""
    for _ in range(wounds if unit.region_wounds else 0):
        ranked: list[tuple[int, int]] = []
        for region in range(len(unit.region_wounds)):
            preview = unit.clone()
            _wound_region(preview, region, 1)
            ranked.append((preview.lethality_to_fall(), region))
        _wound_region(unit, min(ranked)[1], 1)
    unit.wounds = unit.settled_wounds = unit.wounds if unit.region_wounds else wounds


def set_health(unit: HeroesUnit, share: float) -> None:
    """Leave a unit a share of its health, lost as to damage. It forgets its earlier Wounds."""
    regions = len(unit.creature.regions)
    unit.region_wounds = [0] * regions if regions else NOBODY_YET
    is_doomed = unit.is_risen or unit.wounds != unit.settled_wounds
    if unit.wounds >= MORTALLY_WOUNDED and is_doomed:  # a change of form is no escape
        unit.endurance = 0
        return
    unit.wounds = 0
    unit.endurance = unit.sheet.full_endurance
    lost = points_lost(unit.lethality_to_fall(), share)
    start_wounded(unit, max(0, lost - unit.endurance))
    unit.endurance = min(unit.sheet.endurance, max(0, unit.endurance - lost))


def settle_wounds(battle: Battle, unit: HeroesUnit) -> None:
    """Let the Wounds of a resolution take effect, now that it has ended."""
    if unit.wounds == unit.settled_wounds:
        return
    unit.settled_wounds = unit.wounds
    if unit.wounds >= DEAD_AT:
        battle.set_status(unit, DEAD, "wounds")
    elif unit.wounds == MORTALLY_WOUNDED and signal(MORTAL_WOUND, battle, unit):
        battle.set_status(unit, DOWN, "mortally_wounded")
    else:
        feel_wounds(battle, unit)


def feel_wounds(battle: Battle, unit: HeroesUnit) -> None:
    felt = FELT_WOUNDS.of(battle, unit, unit.settled_wounds)
    for level, condition in enumerate([WOUNDED, BADLY_WOUNDED]):
        if felt <= level:
            battle.lift(unit, condition)
        elif not unit.has(condition):
            battle.impose(unit, condition)
