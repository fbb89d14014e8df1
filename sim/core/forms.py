"""A unit that takes another creature's form, and keeps its place, its effects and its wounds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from affray.sim.core.resources import Stock
from affray.sim.core.units import Form, Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle
    from affray.sim.core.encounter import UnitTemplate


def model_of(battle: Battle, unit: Unit, template: UnitTemplate, is_in_play: bool) -> Unit:
    """The unit as it last was in a form, or else a fresh one. A forecast rolls no real dice."""
    known = None if unit.form is None else unit.form.left.get(template)
    if known is not None:
        return known
    source = battle.clone() if template.is_rolled and not is_in_play else battle
    if source is not battle:
        source.dice = battle.agent_rng.clone()
    fresh = template.spawn(source, unit.index, unit.side)
    fresh.stock = template.resources.full
    return fresh


def take_form(
    battle: Battle, unit: Unit, present: UnitTemplate, model: Unit, new: UnitTemplate
) -> None:
    """Silently make a unit like `model`, a unit of the `new` creature. It does not move."""
    left = {} if unit.form is None else unit.form.left.copy()
    left[present] = unit.clone()
    health = unit.health() if unit.form is None else unit.form.true_share(unit.health())
    traits = new.traits
    for trait in unit.traits.in_order:
        traits = traits if present.traits.has(trait) else traits.plus(trait)
    for trait in new.traits.in_order:
        # What both creatures start with, such as a stance, and the unit has since lost.
        is_lost = present.traits.has(trait) and not unit.has(trait)
        traits = traits.minus(trait) if is_lost else traits
    for effect in new.effects:
        traits = traits.minus(effect.definition)
    for definition in unit.definitions():
        traits = traits.plus(definition)
    unit.traits = traits
    unit.stock = _with_common_resources(model.stock, unit.stock)
    form = Form(new, left)
    unit.form = form
    unit.cache_key = None
    mechanics = battle.rules.mechanics
    mechanics.take_form(unit, model)
    mechanics.set_health(unit, health)
    form.brought, form.rounded = health, unit.health()


def _with_common_resources(own: Stock, present: Stock) -> Stock:
    """A form's stock, with the amounts that the unit has now of what both forms have."""
    amounts = own.amounts.copy()
    for resource in own.declared:
        for other in present.declared:
            if other is resource or (
                resource.is_written and other.is_written and other.name == resource.name
            ):
                amounts[resource.slot] = present.amount(other)
    return Stock(own.declared, amounts, present.own_counts)


def carry_forms(battle: Battle, unit: Unit, earlier: Unit) -> None:
    """Let a fresh unit's other forms lack what its `earlier` self had spent in them."""
    if earlier.form is None:
        return
    own = battle.template_of(unit)
    stocks = {template.name: model.stock for template, model in earlier.form.left.items()}
    stocks[earlier.form.template.name] = earlier.stock
    left = {own: unit.clone()}
    for template in battle.encounter.forms:
        if template is not own and template.name in stocks:
            model = model_of(battle, unit, template, True)
            model.stock = model.stock.after_rest(stocks[template.name], battle.encounter.rest)
            left[template] = model
    unit.form = Form(own, left)


def in_true_form(battle: Battle, unit: Unit) -> Unit:
    """A unit, or a clone of it as it would be if it changed back."""
    form = unit.form
    if form is None:
        return unit
    true_form = next(iter(form.left))
    twin = unit.clone()
    if form.template is not true_form:
        take_form(battle, twin, form.template, form.left[true_form], true_form)
    return twin
