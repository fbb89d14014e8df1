"""Warnings about abilities that can never be used, or will not do what their author expects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from affray.scenarios.problems import Problem
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.spec import creature_schema


def find_idle(
    name: str,
    creature: creature_schema.CreatureBase,
    template: UnitTemplate,
    mechanics: Mechanics[Any],
) -> Iterator[Problem]:
    """Find abilities that can never be used, or will not do what their author expects."""
    for index, ability in enumerate(creature.abilities):
        key = f"creatures.{name}.abilities.{index}"
        points = mechanics.most_points(template, ability.trigger == "reaction")
        if (ability.cost or 0) > points:
            yield Problem(f"{key}.cost", f"the creature has only {points} to spend")
        is_on_a_foe = ability.targets is None and ability.whom() in ("other", "foe", "foes")
        for place, effect in enumerate(ability.effects):
            if is_on_a_foe and effect.heal is not None and effect.on is None:
                fix = 'add `on = "self"` to it, or give the ability its `targets`'
                yield Problem(f"{key}.effects.{place}", f"this heals a foe; {fix}")
            if ability.trigger == "aura" and effect.modifier and effect.rounds:
                text = "an aura's modifier lasts as long as a unit is in it; take this out"
                yield Problem(f"{key}.effects.{place}.rounds", text)
        for field in ("range", "burst", "cone", "line", "cube"):
            if mechanics.is_on_cells and 0 < (getattr(ability, field) or 0) < mechanics.scale:
                yield Problem(
                    f"{key}.{field}", f"this is less than a cell, which is {mechanics.scale}"
                )
