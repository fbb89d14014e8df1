"""What an ability leaves on its target: a condition, a modifier, or damage or healing each turn."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.effects import Damage, Effect, Healing, gain, is_offence, stat_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, REPLACE, ActiveEffect, EffectDef, Expiry
from affray.sim.core.events import TURN_STARTS, Event, Value
from affray.sim.core.options import Forecast
from affray.sim.core.units import NOBODY, Unit

_WITH_ITS_LAST_STACK: Final = Expiry(0)


class Lasting:
    """A lasting effect's definition, shared by all the abilities that write it alike."""

    def __init__(self, definition: EffectDef, strength: float) -> None:
        self.definition = definition
        self.strength = strength
        self.outranked_by: list[EffectDef] = []  # dormant on a unit that has one of these

    def holds(self, unit: Unit) -> bool:
        return not (self.outranked_by and any(unit.has(each) for each in self.outranked_by))


@final
class LastingModifier(Lasting):
    def __init__(self, name: str, stacking: int, modifier: str, amount: int) -> None:
        stat = stat_of(modifier)
        self._amount = amount if is_offence(modifier) else -amount
        handler = stat.as_actor(self._add) if is_offence(modifier) else stat.as_target(self._add)
        super().__init__(EffectDef(name, handler, stacking=stacking), float(abs(amount)))

    def _add(self, battle: Battle, owner: Unit, value: Value) -> None:
        if self.holds(owner):
            value.amount += self._amount * owner.stacks(self.definition)


@final
class OverTime(Lasting):
    """Damage or healing at the start of each of the target's next turns: a stack for each."""

    def __init__(self, name: str, stacking: int, each_turn: Damage | Healing) -> None:
        self.each_turn = each_turn
        definition = EffectDef(name, TURN_STARTS.as_actor(self._tick), stacking=stacking)
        super().__init__(definition, each_turn.size())

    def _tick(self, battle: Battle, owner: Unit, turn: Event[Unit]) -> None:
        cause = battle.cause
        instances = [effect for effect in owner.effects if effect.definition is self.definition]
        for effect in instances:
            counts = self.definition.stacking == ADD or effect is instances[-1]
            if counts and owner.is_active() and self.holds(owner):
                battle.cause = cause
                battle.cause = battle.record("effect", owner.index, self.definition.name)
                # The source gets the credit, but makes no attack for the target to answer.
                battle.damage_source = effect.source
                self.each_turn.apply(battle, owner, owner)
                battle.damage_source = NOBODY
            battle.wear_off(owner, effect.serial, 1)


@final
class ApplyEffect(Effect):
    """Applies one of the system's conditions, or a modifier."""

    def __init__(self, definition: EffectDef, stacks: int, rounds: int) -> None:
        super().__init__()
        self.definition = definition
        self.stacks = stacks
        self.rounds = rounds

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        battle.impose(target, self.definition, self.stacks, self.rounds, owner.index)

    def apply_preview(self, battle: Battle, owner: Unit, preview: Unit) -> None:
        preview.add_stacks(self.definition, self.stacks)


@final
class ApplyOverTime(Effect):
    """Applies damage or healing over time."""

    def __init__(self, over_time: OverTime, turns: int) -> None:
        super().__init__()
        self.over_time = over_time
        self.turns = turns
        self.counterpart: EffectDef | None = None  # the same, halved by a save or not

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        self.lay(battle, owner.index, target)

    def lay(self, battle: Battle, source: int, target: Unit) -> None:
        definition = self.over_time.definition
        if self.counterpart is not None and definition.stacking == REPLACE:
            battle.lift(target, self.counterpart)
        battle.lay(target, ActiveEffect(definition, source, self.turns, _WITH_ITS_LAST_STACK))

    def forecast(self, battle: Battle, owner: Unit, target: Unit, forecast: Forecast) -> None:
        definition = self.over_time.definition
        is_new = definition.stacking == ADD or not target.has(definition)
        if is_new and self.over_time.holds(target):
            once = Forecast()
            self.over_time.each_turn.forecast(battle, owner, target, once)
            gain(forecast, owner, target, -once.harm)
            forecast.dealt += once.dealt
            forecast.taken += once.taken
