"""From a user's trait to the engine's."""

from __future__ import annotations

from collections.abc import Callable

from affray.sim.core import traits
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ACCURACY, DAMAGE_BONUS, ON_DAMAGED, ON_HIT, DamageEvent
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import STATUS_CHANGED, TURN_STARTS, Event, Value
from affray.sim.core.units import Unit
from affray.sim.homebrew.bases import Trait, put_in_play
from affray.sim.homebrew.calls import Method, whole_number
from affray.sim.homebrew.table import Table
from affray.sim.homebrew.vetting import overridden
from affray.sim.spec.plugins import name_of

MODIFIERS = ("accuracy", "defence", "damage", "resistance")


def adapt(trait: Trait, name: str, is_named: bool = False) -> traits.Trait:
    """The engine's trait for a user's. `name` orders traits; the log names one that `is_named`."""
    return traits.Trait(name, *_handlers(trait, is_named))


def adapt_condition(trait: Trait) -> EffectDef:
    condition = EffectDef(name_of(type(trait)), *_handlers(trait, False), stacking=ADD)
    condition.is_homebrew = True
    return condition


def _handlers(trait: Trait, is_named: bool) -> list[traits.Handler]:
    put_in_play(trait)
    name = name_of(type(trait)).replace("_", " ")

    def adding(modifier: str) -> Callable[[Battle, Unit, Value], None]:
        method = Method(trait, modifier, whole_number)

        def add(battle: Battle, owner: Unit, value: Value) -> None:
            value.amount += method.ask(Table(battle), owner, value.target)

        return add

    def taking(modifier: str) -> Callable[[Battle, Unit, Value], None]:
        method = Method(trait, modifier, whole_number)

        def take(battle: Battle, owner: Unit, value: Value) -> None:
            value.amount -= method.ask(Table(battle), owner, value.actor)

        return take

    def play(effect: str, battle: Battle, owner: Unit, *others: object) -> None:
        Method(trait, effect).play(battle, name, owner, *others, is_named=is_named)

    def on_turn(battle: Battle, owner: Unit, turn: Event[Unit]) -> None:
        if owner.is_active():
            play("on_turn", battle, owner)

    def on_hit(battle: Battle, owner: Unit, damage: DamageEvent) -> None:
        play("on_hit", battle, owner, damage.target)

    def on_hurt(battle: Battle, owner: Unit, damage: DamageEvent) -> None:
        play("on_hurt", battle, owner, damage.actor, damage.amount, damage.damage_type)

    def on_fall(battle: Battle, owner: Unit, change: Event[Unit]) -> None:
        if change.actor.has_fallen() and (owner.is_active() or owner is change.actor):
            play("on_fall", battle, owner, change.actor)

    handlers = {
        "accuracy": ACCURACY.as_actor(adding("accuracy")),
        "defence": ACCURACY.as_target(taking("defence")),
        "damage": DAMAGE_BONUS.as_actor(adding("damage")),
        "resistance": DAMAGE_BONUS.as_target(taking("resistance")),
        "on_turn": TURN_STARTS.as_actor(on_turn),
        "on_hit": ON_HIT.as_actor(on_hit),
        "on_hurt": ON_DAMAGED.as_target(on_hurt),
        "on_fall": STATUS_CHANGED.as_anyone(on_fall),
    }
    return [handlers[hook].called(name) for hook in overridden(type(trait), Trait)]
