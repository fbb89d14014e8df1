"""What a scenario's zones do to the ground, which the board must know before it is built."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from affray.scenarios.problems import Problem
from affray.scenarios.schema import Hazard
from affray.sim.board.cells import Ground
from affray.sim.board.patches import SAME_LIGHT, GroundChange
from affray.sim.dice.notation import parse
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.spec.effect_schema import LIGHTS, TERRAINS, Zone
from affray.sim.spec.schema import GROUND_FEATURES, AnySystem

IDLE_FIXES = {"the danger of terrain": "; to make ground harmful, give it 'damage'"}


def change_of(zone: Zone) -> GroundChange:
    change = GroundChange()
    change.terrain = TERRAINS[zone.terrain or "open"]
    change.light = SAME_LIGHT if zone.light is None else LIGHTS[zone.light]
    change.opaque, change.wall = bool(zone.opaque), bool(zone.wall)
    change.water, change.airless = bool(zone.water), bool(zone.airless)
    change.is_harmful = any(
        effect.kind() in ("damage", "condition", "drain", "disadvantage")
        or (effect.modifier is not None and parse(effect.amount or 0).highest < 0)
        for effect in zone.harms()
    )
    # Bad footing and water lie on the ground. Anything else fills the air above it too.
    change.harms_fliers = change.is_harmful and not (zone.terrain or zone.water)
    return change


def _zones(
    creatures: Mapping[str, CreatureBase], hazards: Sequence[Hazard]
) -> Iterator[tuple[str, Zone]]:
    lists = {f"hazards.{index}": hazard.effects for index, hazard in enumerate(hazards)}
    for name, creature in creatures.items():
        for index, ability in enumerate(creature.abilities):
            lists[f"creatures.{name}.abilities.{index}"] = ability.effects
    for key, effects in lists.items():
        for place, effect in enumerate(effects):
            if effect.zone is not None:
                yield f"{key}.effects.{place}.zone", effect.zone


def changes_in(
    creatures: Mapping[str, CreatureBase], hazards: Sequence[Hazard]
) -> list[GroundChange]:
    return [change_of(zone) for _, zone in _zones(creatures, hazards)]


def find_idle_zones(
    creatures: Mapping[str, CreatureBase],
    hazards: Sequence[Hazard],
    system: AnySystem,
    idle_ground: Sequence[str],
) -> list[Problem]:
    return [
        Problem(key, f"{feature} has no effect in {system.title}{IDLE_FIXES.get(feature, '')}")
        for key, zone in _zones(creatures, hazards)
        for feature in idle_ground
        if GROUND_FEATURES[feature](change_of(zone).applied_to(Ground()))
    ]
