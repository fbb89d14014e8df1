"""Random abilities whose names collide with each other and with the rules' own."""

from __future__ import annotations

from random import Random
from typing import Any

from affray.scenarios.loading import load
from affray.sim.abilities.modifiers import MODIFIERS
from affray.sim.core.encounter import Encounter

_NAMES_A_SCENARIO = 3


def words_of_the_rules(encounter: Encounter) -> list[str]:
    """The names of the traits, resources and actions in play that an ability may take."""
    words = set()
    for template in {slot.template for slot in encounter.slots}:
        words |= template.traits.names
        words |= {resource.name for resource in template.resources.full.declared}
        words |= {action.name for action in template.menu}
    mechanics = encounter.rules.mechanics
    return sorted(words - {*mechanics.conditions, *mechanics.states})


def with_namesakes(document: dict[str, Any], rng: Random) -> dict[str, Any]:
    """The scenario with two more abilities for each creature, from a handful of names."""
    scenario = load(document)
    names = ["venom", *rng.sample(words_of_the_rules(scenario.encounter), _NAMES_A_SCENARIO - 1)]
    resolved = scenario.resolved()
    for creature in resolved["creatures"].values():
        own = creature.get("abilities", [])
        new = [name for name in rng.sample(names, 2) if all(a["name"] != name for a in own)]
        creature["abilities"] = [*own, *(random_ability(name, rng) for name in new)]
    return resolved


def random_ability(name: str, rng: Random) -> dict[str, Any]:
    shapes: list[dict[str, Any]] = [
        {"trigger": "hit"},
        {"trigger": "hurt", "targets": "other", "uses": 2},
        {"trigger": "turn_start", "burst": 30, "recharge": 4},
        {"trigger": "action", "range": 30, "uses": 1},
        {"trigger": "aura", "burst": 30, "targets": "everyone"},
    ]
    shape = rng.choice(shapes)
    effects: list[dict[str, Any]] = [
        {"damage": rng.choice([1, 2, "1d3"])},
        {"heal": rng.randint(1, 2), **({} if shape["trigger"] == "aura" else {"on": "self"})},
        {"modifier": rng.choice(MODIFIERS[:4]), "amount": rng.choice([-2, -1, 1, 2])},
    ]
    effect = rng.choice(effects)
    if not (shape["trigger"] == "aura" and "modifier" in effect):
        effect["rounds"] = rng.randint(1, 3)
        effect["stacking"] = rng.choice(["replace", "replace", "strongest", "add"])
    return {"name": name, **shape, "effects": [effect]}
