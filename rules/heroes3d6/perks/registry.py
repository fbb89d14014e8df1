"""What a perk is, and what several of them do alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from affray.rules.heroes3d6.actions.attack import WeaponAttack, is_for_throwing
from affray.rules.heroes3d6.hooks import Attack
from affray.rules.heroes3d6.roll_value import forecast_attack_change
from affray.rules.heroes3d6.unit import Creature, HeroesUnit, unit_at
from affray.rules.heroes3d6.weapons import Weapon, any_range, throw_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.effects import ActiveEffect, EffectDef
from affray.sim.core.events import REACTIONS, Event, Value
from affray.sim.core.options import ATTACK, MOVE, Action, Forecast, Option, best_forecast, permitted
from affray.sim.core.traits import Handler, Trait
from affray.sim.core.units import Unit
from affray.sim.kit.reactions import SimpleReaction

Actions: TypeAlias = Callable[[Creature], Iterable[Action[Any]]]


@dataclass
class Perk:
    """A perk or upgrade. `requires` names perks, `SKILL: rank` or `unarmed`."""

    name: str
    section: str
    cost: int
    slot: str
    trait: EffectDef  # since a hero can borrow it
    requires: list[str] = field(default_factory=list)
    actions: Actions | None = None
    choice: str = ""  # what it must be taken for, if anything
    is_idle: bool = False  # it cannot touch a fight

    def needs(self, *requirements: str) -> Perk:
        self.requires += requirements
        return self

    def grants(self, actions: Actions) -> Perk:
        self.actions = actions
        return self

    def taken_for(self, choice: str) -> Perk:
        self.choice = choice
        return self


class PerkRegistry:
    def __init__(self, section: str) -> None:
        self.section = section
        self.perks: list[Perk] = []

    def _add(self, name: str, cost: int, slot: str, handlers: tuple[Handler, ...]) -> Perk:
        self.perks.append(Perk(name, self.section, cost, slot, EffectDef(name, *handlers)))
        return self.perks[-1]

    def active(self, name: str, cost: int, *handlers: Handler) -> Perk:
        return self._add(name, cost, "active", handlers)

    def passive(self, name: str, cost: int, *handlers: Handler) -> Perk:
        return self._add(name, cost, "passive", handlers)

    def upgrade(self, name: str, cost: int, parent: str, *handlers: Handler) -> Perk:
        """Add an upgrade, in its parent's slot. The parent's handlers heed one that has none."""
        return self._add(name, cost, "upgrade", handlers).needs(parent)


def for_weapons(
    perk: str,
    cost: int,
    fits: Callable[[Creature, Weapon], bool],
    *style: Handler,
    throws: bool = False,
) -> Actions:
    """A special attack, named for its perk, with each weapon that it fits.

    If it `throws`, it is also a way to throw each weapon that is made for that.
    """
    trait = Trait(f"{perk} style", *style)

    def actions(creature: Creature) -> list[Action[Any]]:
        weapons = dict.fromkeys([*creature.in_every_mode, creature.fists])
        modes = [any_range(each, [trait], perk) for each in weapons if fits(creature, each)]
        if throws:
            modes += [throw_of(each, [trait], perk) for each in filter(is_for_throwing, weapons)]
        return [WeaponAttack(perk, ATTACK, mode, cost, perk) for mode in modes]

    return actions


def changing_attack(
    name: str, change: Callable[[Attack], None]
) -> Callable[[Battle, HeroesUnit, Attack], bool]:
    """Make a reaction that changes an attack under way, and return the function that offers it."""
    reaction = SimpleReaction(
        name, lambda battle, unit, attack: forecast_attack_change(battle, unit, attack, change)
    )

    def offer(battle: Battle, owner: HeroesUnit, attack: Attack) -> bool:
        is_taken = reaction.offer(battle, owner, attack)
        if is_taken:
            change(attack)
        return is_taken

    return offer


def has_defeated(battle: Battle, owner: HeroesUnit, change: Event[Unit], heeded: EffectDef) -> bool:
    """Whether a foe that the owner was the last to hurt has stopped fighting.

    It is so once only for each perk, which leaves its own `heeded` on the foe.
    """
    foe = unit_at(battle, change.actor.index)
    is_its_doing = foe.side != owner.side and foe.struck_by == owner.index
    is_new = is_its_doing and owner.is_fighting()
    is_new = is_new and not any(
        each.definition is heeded and each.source == owner.index for each in foe.effects
    )
    if is_new:
        foe.add_effect(ActiveEffect(heeded, owner.index, 1))
    return is_new


def _ways(
    battle: Battle, unit: HeroesUnit, actions: Iterable[Action[Any]], target: Unit | None
) -> list[Option]:
    preview = unit.clone()
    preview.action_points = 1
    preview.reaction_points = 0
    ways = [
        option
        for action in actions
        if action.cost <= 1 and action.is_available(battle, preview)
        for option in permitted(battle, preview, action.options(battle, preview))
        if target is None or option.target == target.index
    ]
    for option in ways:
        option.cost = 0
    return ways


def best_for_free(
    battle: Battle, unit: HeroesUnit, actions: Iterable[Action[Any]], target: Unit | None = None
) -> Forecast | None:
    """The best forecast among the actions that would cost 1 AP; None if there is none to take."""
    ways = _ways(battle, unit, actions, target)
    return best_forecast(battle, unit, ways) if ways else None


def take_for_free(
    battle: Battle, unit: HeroesUnit, actions: Iterable[Action[Any]], target: Unit | None = None
) -> None:
    ways = _ways(battle, unit, actions, target)
    if ways:
        option = choose(battle, unit, TARGET, ways)
        if option.route:  # a move goes only as far as it has paid for
            option = Option(option.action, 1, option.target, option.route, option.detail)
        option.action.perform(battle, unit, option)


def free_action(
    name: str, actions: list[Action[Any]], cost: int = 1
) -> Callable[[Battle, HeroesUnit, Unit | None], None]:
    """Make a reaction that is one of these actions, and return the function that offers it."""

    def forecaster(battle: Battle, unit: HeroesUnit, chance: Event[HeroesUnit]) -> Forecast:
        target = None if chance.target is unit else chance.target
        return best_for_free(battle, unit, actions, target) or Forecast(0.0)

    reaction = SimpleReaction(name, forecaster, cost)

    def offer(battle: Battle, owner: HeroesUnit, target: Unit | None) -> None:
        can = (
            owner.is_fighting()
            and owner.reaction_points >= cost
            and _ways(battle, owner, actions, target)
        )
        if can and reaction.offer(battle, owner, Event(owner, target or owner)):
            take_for_free(battle, owner, actions, target)

    return offer


def keeping_rp_for(name: str) -> Handler:
    """A handler that keeps reactions from spending the RP that this action was declared with."""

    def set_aside(battle: Battle, owner: HeroesUnit, points: Value) -> None:
        declared = sum(
            name == (each.action.detail if each.action.tags & MOVE else each.action.name)
            for each in owner.plan
        )
        points.amount = max(0, points.amount - declared)

    return REACTIONS.as_actor(set_aside)
