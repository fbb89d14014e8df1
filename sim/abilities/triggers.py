"""Setting abilities off: by events, and as actions and reactions."""

from __future__ import annotations

from typing import final

from affray.sim.abilities.ability import Ability
from affray.sim.abilities.effects import Damage, Healing
from affray.sim.abilities.expressions import EvalContext
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ON_DAMAGED, ON_HIT, DamageEvent
from affray.sim.core.decisions import offer_reaction
from affray.sim.core.events import STATUS_CHANGED, TURN_STARTS, Event
from affray.sim.core.options import (
    ATTACK,
    FORECAST_ATTACK,
    HEAL,
    SUPPORT,
    Action,
    AttackForecast,
    Forecast,
    Option,
    Reaction,
)
from affray.sim.core.traits import Trait
from affray.sim.core.units import NOBODY, UNHURT, Unit


class AbilityAction(Action[Unit]):
    def __init__(self, ability: Ability) -> None:
        self.is_aimed = ability.targets in ("foe", "ally") or ability.aiming_range() >= 0
        self.is_friendly = ability.targets in ("self", "ally", "allies")
        super().__init__(
            "ability", SUPPORT if self.is_friendly else ATTACK, ability.cost, self.is_aimed
        )
        self.ability = ability
        self.detail = ability.name
        self.is_scarce = ability.is_scarce
        if any(isinstance(effect, Healing) for effect in ability.effects):
            self.tags |= HEAL

    def inflicts(self, damage_type: str) -> bool:
        return any(
            isinstance(effect, Damage) and effect.damage_type == damage_type
            for effect in self.ability.effects
        )

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        return self.ability.is_charged(unit)

    def aim(self, battle: Battle, unit: Unit, target: Unit) -> Option | None:
        ability = self.ability
        if (
            (target.side == unit.side) != self.is_friendly
            or target.is_hidden_from(unit.side)
            or not target.is_active()
        ):
            return None
        if not battle.board.reaches(unit.position, target.position, ability.aiming_range()):
            return None
        if ability.is_masked and not ability.covers(battle, unit, target, target):
            return None
        return (
            Option(self, self.cost, target.index)
            if ability.applies(EvalContext(battle, unit, target))
            else None
        )

    def options(self, battle: Battle, unit: Unit) -> list[Option]:
        if self.is_aimed:
            aimed = [self.aim(battle, unit, target) for target in battle.units]
            return [option for option in aimed if option is not None]
        in_sight = [
            each
            for each in self.ability.affected(battle, unit, unit)
            if each.is_active() and not each.is_hidden_from(unit.side)
        ]
        return (
            [Option(self, self.cost)]
            if in_sight and self.ability.applies(EvalContext(battle, unit, unit))
            else []
        )

    def aimed(self, battle: Battle, unit: Unit, option: Option) -> Unit:
        return unit if option.target in (NOBODY, unit.index) else battle.units[option.target]

    def perform(self, battle: Battle, unit: Unit, option: Option) -> bool:
        aimed = self.aimed(battle, unit, option)
        # One that was declared ahead may have lost its target since.
        if self.is_aimed and self.aim(battle, unit, aimed) is None:
            battle.record("lapse", unit.index, self.name, option.target, "out_of_range")
            return False
        battle.cause = battle.record("ability", unit.index, self.ability.name, option.target)
        return self.ability.use(battle, unit, aimed)

    def apply_preview(self, battle: Battle, preview: Unit, option: Option) -> None:
        preview.pay(self.ability.spends)

    def forecast(self, battle: Battle, unit: Unit, option: Option) -> Forecast:
        return self.ability.forecast(battle, unit, self.aimed(battle, unit, option))


@final
class AbilityReaction(Reaction[Unit, DamageEvent]):
    def __init__(self, ability: Ability) -> None:
        super().__init__("ability", 0, ability.cost)
        self.ability = ability
        self.detail = ability.name

    def forecast_reaction(self, battle: Battle, unit: Unit, event: DamageEvent) -> Forecast:
        return self.ability.forecast(
            battle, unit, event.target if event.actor is unit else event.actor
        )


@final
class AbilitySet:
    """A creature's abilities, in the order written, as the handlers of one trait."""

    def __init__(self, abilities: list[Ability]) -> None:
        self.abilities = abilities
        self.reactions = {
            each.name: AbilityReaction(each) for each in abilities if each.trigger == "reaction"
        }

    def trait(self) -> Trait:
        return Trait(
            "abilities",
            ON_HIT.as_actor(self._on_hit),
            ON_DAMAGED.as_target(self._on_hurt),
            TURN_STARTS.as_actor(self._on_turn),
            STATUS_CHANGED.as_actor(self._on_status),
            FORECAST_ATTACK.as_actor(self._forecast_hitting),
            FORECAST_ATTACK.as_target(self._forecast_being_hit),
        )

    def _fire(self, trigger: str, context: EvalContext, event: Event[Unit]) -> None:
        battle = context.battle
        owner = context.own
        cause = battle.cause
        for ability in self.abilities:
            battle.cause = cause
            if trigger not in (ability.trigger, ability.answers) or battle.chain_is_cut:
                continue
            if not ((owner.is_active() or trigger == "death") and ability.applies(context)):
                continue
            if ability.targets == "other" and not _is_of_use(
                ability, battle, owner, context.target
            ):
                continue
            other = NOBODY if context.target is owner else context.target.index
            if ability.trigger != "reaction" or offer_reaction(
                battle, owner, self.reactions[ability.name], event
            ):
                battle.cause = battle.record("ability", owner.index, ability.name, other)
                ability.use(battle, owner, context.target)

    def _on_hit(self, battle: Battle, owner: Unit, event: DamageEvent) -> None:
        self._fire("hit", EvalContext(battle, owner, event.target), event)

    def _on_hurt(self, battle: Battle, owner: Unit, event: DamageEvent) -> None:
        if event.damage_type not in owner.hurt_by:
            owner.hurt_by = (*owner.hurt_by, event.damage_type)
        self._fire(
            "hurt", EvalContext(battle, owner, event.actor, event.amount, event.damage_type), event
        )

    def _on_turn(self, battle: Battle, owner: Unit, turn: Event[Unit]) -> None:
        for ability in self.abilities:
            ability.try_to_recharge(battle, owner)
        self._fire("turn_start", EvalContext(battle, owner, owner), turn)
        owner.hurt_by = UNHURT

    def _on_status(self, battle: Battle, owner: Unit, change: Event[Unit]) -> None:
        if owner.has_fallen():
            self._fire("death", EvalContext(battle, owner, owner), change)

    def _forecast_hitting(self, battle: Battle, owner: Unit, attack: AttackForecast) -> None:
        if isinstance(attack.action, AbilityAction):
            return
        forecast = attack.forecast
        for ability in self.abilities:
            if ability.trigger == "hit" and ability.applies(
                EvalContext(battle, owner, attack.target)
            ):
                more = ability.forecast(battle, owner, attack.target)
                more.chance = 0.0
                forecast.add(more, max(0.0, forecast.chance - forecast.finish))
        forecast.harm = min(forecast.harm, attack.target.staying_power())

    def _forecast_being_hit(self, battle: Battle, owner: Unit, attack: AttackForecast) -> None:
        if isinstance(attack.action, AbilityAction):
            return
        forecast = attack.forecast
        for ability in self.abilities:
            if ability.trigger not in ("hurt", "death") or not ability.covers(
                battle, owner, attack.actor, attack.actor
            ):
                continue
            if ability.applies(EvalContext(battle, owner, attack.actor)):
                chance = (
                    forecast.finish
                    if ability.trigger == "death"
                    else max(0.0, forecast.chance - forecast.finish)
                )
                forecast.risk += chance * ability.forecast_on(battle, owner, attack.actor).harm


def _is_of_use(ability: Ability, battle: Battle, owner: Unit, other: Unit) -> bool:
    """Whether an ability would do anything. Effects on its owner apply even if the other fell."""
    if other.has_fallen():
        return any(effect.is_own for effect in ability.effects)
    return ability.covers(battle, owner, other, other)
