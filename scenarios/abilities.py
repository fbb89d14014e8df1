"""Turning creatures' written abilities into traits, actions and resources."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from affray.scenarios.effect_definitions import Definitions
from affray.scenarios.ground_changes import change_of
from affray.sim.abilities import effects, lasting
from affray.sim.abilities.ability import Ability
from affray.sim.abilities.auras import Aura, apply_auras
from affray.sim.abilities.expressions import parse_condition
from affray.sim.abilities.pointed import PointedAction
from affray.sim.abilities.suppression import suppressions_of
from affray.sim.abilities.triggers import AbilityAction, AbilitySet
from affray.sim.abilities.zones import Harm, WrittenZone
from affray.sim.board.shapes import SHAPES, Shape
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.events import TURN_STARTS
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.traits import Trait
from affray.sim.dice.notation import parse
from affray.sim.spec import ability_schema


def add_abilities(
    templates: Mapping[str, UnitTemplate],
    creatures: Mapping[str, ability_schema.CreatureBase],
    mechanics: Mechanics[Any],
    definitions: Definitions,
) -> None:
    """Give all the creatures of one encounter their abilities."""
    written = [ability for creature in creatures.values() for ability in creature.abilities]
    asks_of_others = any(
        parse_condition(ability.when).asks_of_target("hurt_by")
        for ability in written
        if ability.when is not None
    )
    for name in sorted(creatures):  # so that no id depends on the order of the file
        if creatures[name].abilities or asks_of_others:
            _equip(templates[name], creatures[name].abilities, mechanics, definitions)
    if any(not aura.is_modifier for each in templates.values() for aura in each.auras):
        exposed = definitions.numbered(Trait("in auras", TURN_STARTS.as_actor(apply_auras)))
        for template in templates.values():
            template.traits = template.traits.plus(exposed)


def _equip(
    template: UnitTemplate,
    written: list[ability_schema.Ability],
    mechanics: Mechanics[Any],
    definitions: Definitions,
) -> None:
    abilities = [_build(model, mechanics, definitions) for model in written]
    template.suppressions = suppressions_of(abilities)
    traits = [
        AbilitySet(abilities).trait(),
        *(suppression.trait() for suppression in template.suppressions),
    ]
    for ability, model in zip(abilities, written, strict=True):
        ability.limit(template.resources, model.uses or 0, model.recharge or 0)
        if model.trigger == "aura":
            traits += _add_aura(template, ability, model)
        elif ability.is_pointed and ability.shape is not None:
            template.menu = [*template.menu, PointedAction(ability, ability.shape)]
        elif model.trigger == "action":
            template.menu = [*template.menu, AbilityAction(ability)]
    for trait in traits:
        template.traits = template.traits.plus(trait)


def _add_aura(
    template: UnitTemplate, ability: Ability, model: ability_schema.Ability
) -> list[Trait]:
    """Give a creature an aura, and return the traits of its modifiers."""
    amounts: Counter[str] = Counter()
    for effect in model.effects:
        if effect.modifier is not None:
            amounts[effect.modifier] += effect.amount or 0
    traits = []
    for modifier, amount in amounts.items():
        aura = Aura(ability, [f"{modifier} modifier"], [float(abs(amount)), float(amount)])
        template.auras.append(aura)
        traits.append(Trait("auras", aura.as_modifier(modifier, amount)))
    others = [effect for effect in model.effects if effect.modifier is None]
    if others:
        kinds = [effect.condition or effect.kind() for effect in others]
        template.auras.append(Aura(ability, kinds, [*_sizes(others), float(ability.difficulty)]))
    return traits


def _sizes(written: list[ability_schema.Effect]) -> list[float]:
    """An aura's strength: its total damage and healing, stacks, duration and push."""
    dice = [(each.damage or each.heal, each.rounds or 1) for each in written]
    conditions = [each for each in written if each.condition is not None]
    return [
        sum(effects.mean_of(parse(each)) * rounds for each, rounds in dice if each is not None),
        float(sum(each.stacks or 1 for each in conditions)),
        float(sum(each.rounds or float("inf") for each in conditions)),
        float(sum(each.push or 0 for each in written)),
    ]


def _build(
    model: ability_schema.Ability, mechanics: Mechanics[Any], definitions: Definitions
) -> Ability:
    ability = Ability(model.name, model.trigger, model.whom())
    ability.answers = model.after or ""
    if model.when is not None:
        ability.condition = parse_condition(model.when)
    ability.reach, ability.burst, ability.cone = (
        -1 if distance is None else mechanics.cells(distance)
        for distance in (model.range, model.burst, model.cone)
    )
    if model.range is None and ability.targets in ("foe", "ally"):
        ability.reach = mechanics.adjacent
    for kind in model.shapes():
        ability.shape = build_shape(kind, getattr(model, kind), mechanics)
        ability.is_pointed = model.aim == "point"
        ability.is_masked = ability.is_pointed or kind in ("line", "cube")
    ability.cost = 1 if model.cost is None else model.cost
    ability.zones = build_zones(model.name, model.effects, mechanics, definitions)
    for place, written in enumerate(model.effects):
        if written.zone is not None:
            continue
        if model.trigger == "aura" and written.modifier is not None:
            continue
        effect = _build_effect(model, place, mechanics, definitions)
        effect.is_own = effect.is_own or written.on == "self"
        ability.effects.append(effect)
        is_halved = model.save is not None and model.save.halves
        if is_halved and written.damage is not None and not effect.is_own:
            ability.effects_if_saved.append(_halved(model, place, effect, definitions))
    if mechanics.blasts_harm_the_down and model.has_area() and model.trigger != "aura":
        damages = [e for e in ability.effects if isinstance(e, effects.Damage) and not e.is_own]
        ability.blast = damages[0] if damages else None
    if model.save is not None:
        ability.save, ability.difficulty = model.save.roll, model.save.difficulty or 0
    return ability


def build_shape(kind: str, size: int, mechanics: Mechanics[Any]) -> Shape:
    cells = mechanics.cells(size)
    return Shape(SHAPES.index(kind), max(1, cells) if kind == "cube" else cells)


def build_zones(
    name: str,
    written: list[ability_schema.Effect],
    mechanics: Mechanics[Any],
    definitions: Definitions,
    hazard: int = -1,
) -> list[WrittenZone]:
    """The zones among some effects. Abilities of one name share a zone that they write alike."""
    zones = []
    for effect in written:
        if effect.zone is not None:
            key = (hazard, name, effect.model_dump_json())
            if key not in definitions.zones:
                harm = build_harm(
                    name, effect.zone.harms(), effect.zone.save, mechanics, definitions
                )
                zone = WrittenZone(name, definitions.next_number(), change_of(effect.zone), harm)
                zone.rounds = effect.rounds or 0
                definitions.zones[key] = zone
            zones.append(definitions.zones[key])
    return zones


def build_harm(
    name: str,
    written: Sequence[ability_schema.PlainEffect],
    save: ability_schema.Save | None,
    mechanics: Mechanics[Any],
    definitions: Definitions,
) -> Harm:
    whole = [ability_schema.Effect.model_construct(**dict(each)) for each in written]
    model = ability_schema.Ability.model_construct(
        name=name, trigger="hit", save=save, effects=whole
    )
    ability = _build(model, mechanics, definitions)
    harm = Harm()
    harm.save, harm.difficulty = ability.save, ability.difficulty
    harm.effects, harm.effects_if_saved = ability.effects, ability.effects_if_saved
    return harm


def _build_effect(
    ability: ability_schema.Ability, place: int, mechanics: Mechanics[Any], definitions: Definitions
) -> effects.Effect:
    model = ability.effects[place]
    rounds = model.rounds or 0
    if model.summon is not None:
        return effects.Summons(model.summon, model.count or 1)
    if model.push is not None:
        return effects.Push(mechanics.cells(model.push))
    if model.condition is not None:
        return lasting.ApplyEffect(mechanics.conditions[model.condition], model.stacks or 1, rounds)
    if model.modifier is not None:
        return lasting.ApplyEffect(definitions.modifier(ability, place).definition, 1, rounds)
    once = (
        effects.Healing(ability.name, parse(model.heal))
        if model.heal is not None
        else effects.Damage(parse(model.damage or 0), model.type or "")
    )
    return (
        lasting.ApplyOverTime(definitions.over_time(ability, place, once), rounds)
        if rounds
        else once
    )


def _halved(
    ability: ability_schema.Ability, place: int, whole: effects.Effect, definitions: Definitions
) -> effects.Effect:
    model = ability.effects[place]
    once = effects.Damage(parse(model.damage or 0), model.type or "", 2)
    if not isinstance(whole, lasting.ApplyOverTime):
        return once
    half = lasting.ApplyOverTime(definitions.over_time(ability, place, once, True), whole.turns)
    half.counterpart, whole.counterpart = whole.over_time.definition, half.over_time.definition
    return half
