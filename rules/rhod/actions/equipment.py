"""Equipment, used by one Interact after another."""

from __future__ import annotations

from typing import final

from affray.rules.rhod.attack import forecast_attack, strike
from affray.rules.rhod.distances import can_target, can_touch
from affray.rules.rhod.unit import RhodUnit, Weapon
from affray.sim.abilities.amounts import Amount
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.health import Healing
from affray.sim.abilities.lasting import Cure
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.options import (
    ATTACK,
    HEAL,
    PREPARE,
    SUPPORT,
    Action,
    Forecast,
    Option,
    best_forecast,
)
from affray.sim.core.resources import FREE_OF_COST, NEVER, Resource, Resources, one_of_each
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice.notation import Formula
from affray.sim.dice.streams import CHECK
from affray.sim.kit.actions import ActionOnAlly, ActionOnFoe, forecast_change


@final
class Item:
    """A piece of equipment, used step by step over any turns. The last step spends a charge."""

    def __init__(self, name: str, resources: Resources, charges: int | None) -> None:
        self.name = name
        self.steps: list[Action[RhodUnit]] = []
        self.progress = resources.declare(Resource(f"{name} progress"))
        self.has_charges = charges is not None
        self.use = FREE_OF_COST
        if charges is not None:
            self.use = one_of_each(
                resources.declare(Resource(f"{name} charges", charges, NEVER, limits=name))
            )

    def is_at(self, unit: RhodUnit, step: int) -> bool:
        return unit.amount(self.progress) == step and unit.can_pay(self.use)

    def advance(self, unit: RhodUnit) -> None:
        progress = (unit.amount(self.progress) + 1) % len(self.steps)
        unit.set_amount(self.progress, progress)
        if progress == 0:
            unit.pay(self.use)


@final
class IdleStep(Action[RhodUnit]):
    """A step with no effect of its own, which is forecast as a share of the next effect."""

    def __init__(self, item: Item, verb: str) -> None:
        super().__init__("interact", PREPARE, 1)
        self.item = item
        self.step = len(item.steps)
        self.detail = f"{verb} {item.name}"

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return self.item.is_at(unit, self.step)

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        self.item.advance(unit)
        return True

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        forecast = Forecast()
        for later in range(self.step + 1, len(self.item.steps)):
            step = self.item.steps[later]
            if step.asks_further:
                effect = best_forecast(battle, unit, step.options(battle, unit))
                forecast.dealt = (effect.harm + effect.dealt) / (later - self.step + 1)
                forecast.taken = effect.taken / (later - self.step + 1)
                break
        return forecast


@final
class TendingStep(ActionOnAlly[RhodUnit]):
    """A step that heals or cures the user or an adjacent ally."""

    def __init__(self, item: Item, verb: str, heals: Formula, cures: list[EffectDef]) -> None:
        super().__init__("interact", SUPPORT | HEAL if heals.highest > 0 else SUPPORT, 1)
        self.item = item
        self.step = len(item.steps)
        self.healing = Healing(item.name, Amount(heals, None, CHECK)) if heals.highest > 0 else None
        self.cures = [Cure([condition], [], []) for condition in cures]
        self.is_scarce = item.has_charges
        self.detail = f"{verb} {item.name}"

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return self.item.is_at(unit, self.step)

    def can_target(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        return target.index == unit.index or can_touch(battle, unit, target)

    def perform_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        self.item.advance(unit)
        context = EvalContext(battle, unit, target)
        if self.healing is not None:
            self.healing.apply(context, target)
        for cure in self.cures:
            cure.apply(context, target)
        return True

    def forecast_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Forecast:
        context = EvalContext(battle, unit, target)
        preview = target.clone()
        for cure in self.cures:
            cure.apply_preview(context, preview)
        forecast = forecast_change(battle, unit.side, target, preview)
        if self.healing is not None:
            self.healing.forecast(context, target, forecast)
        return forecast


@final
class HarmingStep(ActionOnFoe[RhodUnit]):
    """An attack with the item as its weapon."""

    def __init__(self, item: Item, verb: str, weapon: Weapon) -> None:
        super().__init__("interact", ATTACK, 1)
        self.item = item
        self.step = len(item.steps)
        self.weapon = weapon
        self.detail = f"{verb} {item.name}"

    def weapon_used(self) -> WeaponBase | None:
        return self.weapon

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return self.item.is_at(unit, self.step)

    def can_target(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        return can_target(battle, unit, target, self.weapon.reach)

    def perform_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> bool:
        self.item.advance(unit)
        return strike(battle, unit, target, self.weapon, self.weapon.defence)

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.set_amount(self.item.progress, len(self.item.steps))

    def forecast_on(self, battle: Battle, unit: RhodUnit, target: RhodUnit) -> Forecast:
        return forecast_attack(battle, unit, target, self.weapon, self.weapon.defence)
