"""Finding the users' traits that a creature's `house_rules` name."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from affray.scenarios.problems import Problem
from affray.sim.core.encounter import Rules, UnitTemplate
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.homebrew.bases import Trait
from affray.sim.homebrew.house_rules import MODIFIERS, adapt
from affray.sim.homebrew.vetting import overridden, vet_trait
from affray.sim.spec import plugins
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.spec.schema import suggest


def find_house_rules(names: list[str], key: str, problems: list[Problem]) -> list[Trait]:
    traits: dict[str, Trait] = {}
    for place, written in enumerate(names):
        try:
            name, settings = plugins.split_settings(written)
            kind = plugins.find(plugins.TRAITS, name)
            if kind is None:
                known = suggest(name, plugins.names(plugins.TRAITS))
                raise ValueError(f"unknown house rule {name!r}; {known} {plugins.TO_ADD}")
            if not issubclass(kind, Trait):
                raise ValueError(f"{name!r} must be a subclass of affray.homebrew.Trait")
            if plugins.name_of(kind) in traits:
                raise ValueError(f"{plugins.name_of(kind)!r} is listed twice; take one out")
            trait = plugins.instantiate(kind, settings)
            vet_trait(trait)
            if not overridden(kind, Trait):
                raise ValueError(f"{name!r} would do nothing; give it one of Trait's methods")
            traits[plugins.name_of(kind)] = trait
        except ValueError as error:
            problems.append(Problem(f"{key}.{place}", str(error)))
    return list(traits.values())


def add_house_rules(template: UnitTemplate, traits: list[Trait], rules: Rules) -> None:
    for trait in traits:
        key = f"house rule {plugins.name_of(type(trait))}"  # so that no rule takes it for a perk
        template.traits = template.traits.plus(adapt(trait, key, is_named=True))
        if any(hook in MODIFIERS for hook in overridden(type(trait), Trait)):
            cast(CachingRules, rules).threats.remember_nothing()


def versions_of_house_rules(creatures: Iterable[CreatureBase]) -> dict[str, int]:
    written = [name for creature in creatures for name in creature.house_rules]
    traits = [trait for name in written for trait in find_house_rules([name], "", [])]
    return {plugins.name_of(type(trait)): trait.version for trait in traits}
