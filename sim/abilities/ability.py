"""An ability: its cost, its test, its effects by outcome, and its forecast."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.concentration import Concentration
from affray.sim.abilities.effects import Effect, forecast_all
from affray.sim.abilities.endings import reach_moment
from affray.sim.abilities.expressions import EvalContext, Expression
from affray.sim.abilities.interrupts import ABILITY_USED, AbilityEvent
from affray.sim.abilities.limits import Limits
from affray.sim.abilities.saves import Save
from affray.sim.abilities.strikes import (
    DEEPEST_FORECAST,
    Strike,
    add_repeat,
    by_preference,
    land_declared,
)
from affray.sim.abilities.targeting import Targeting
from affray.sim.abilities.zones import WrittenZone
from affray.sim.board.shapes import SHAPES
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_hit, announce_miss
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.mechanics import CRITICAL, MISS
from affray.sim.core.options import (
    ATTACK,
    NO_POINT,
    NO_ROUTE,
    SUPPORT,
    Action,
    Forecast,
    Option,
    full_forecast,
)
from affray.sim.core.resources import FREE_OF_COST
from affray.sim.core.units import Unit
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.core.zones import lay_zone
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.attacks import start_attack
from affray.sim.kit.senses import is_unseen_by

CHOSEN: Final = ("action", "reaction", "legendary")


@final
class Ability(Targeting):
    def __init__(self, name: str, trigger: str, targets: str) -> None:
        super().__init__(targets)
        self.name = name
        self.trigger = trigger
        self.answers = ""  # the trigger that a reaction follows
        self.condition: Expression | None = None
        self.weapon = WeaponBase(name, 0)  # its name and tags, where rules ask about a weapon's
        self.is_friendly = targets in ("self", "ally", "allies")
        self.cost = 0
        self.limits = Limits(name, 0, 0, 0, False)
        self.spends = FREE_OF_COST
        self.is_scarce = False
        self.concentration: Concentration | None = None
        self.repeats = 1
        self.attack: AttackTest | None = None
        self.save: Save | None = None
        self.zones: list[WrittenZone] = []
        self.own_effects: list[Effect] = []
        self.effects: list[Effect] = []
        self.effects_if_saved: list[Effect] = []
        self.effects_if_missed: list[Effect] = []
        self.effects_if_critical: list[Effect] = []  # besides `effects`
        self.blast: Effect | None = None  # the only effect on downed units in the area
        self.on_one = _OnOne(self)

    def is_charged(self, owner: Unit) -> bool:
        return owner.can_pay(self.spends)

    def applies(self, context: EvalContext) -> bool:
        return self.is_charged(context.own) and (
            self.condition is None or self.condition.holds(context)
        )

    def can_pick(self, battle: Battle, owner: Unit, target: Unit) -> bool:
        """Whether the ability can be aimed at a unit, its `when` aside."""
        if (target.side == owner.side) != self.is_friendly or target.is_hidden_from(owner.side):
            return False
        can_be_raised = self.is_friendly and self.blast is None and self.reaches_the_down
        if not (
            target.is_active() or (can_be_raised and self.covers(battle, owner, target, target))
        ):
            return False
        if not battle.board.reaches(owner.position, target.position, self.aiming_range()):
            return False
        if self.is_masked and not self.covers(battle, owner, target, target):
            return False
        strikes = [each for each in self.own_effects if isinstance(each, Strike)]
        if strikes and not self.effects:
            return any(each.aim(battle, owner, target) is not None for each in strikes)
        needs_sight = self.attack is None and self.shape is None and not self.is_friendly
        return owner.may_target(target) and not (
            needs_sight and is_unseen_by(battle, target, owner)
        )

    # Playing

    def use(self, context: EvalContext, point: int = NO_POINT) -> bool:
        """Play the ability under the current cause, and return whether it worked on its target."""
        battle, owner, aimed = context.battle, context.own, context.target
        owner.pay(self.spends)
        cause = battle.cause
        if self.trigger in CHOSEN and not self._is_uncountered(context, point):
            return False
        context.centre = self.centre(point)
        if self.concentration is not None:
            self.concentration.begin(context)
        zoned = self.cells(battle, owner, aimed, point) if self.zones else NO_ROUTE
        blow = context.damage
        has_succeeded = self._affect_all(context, point, blow)
        for _ in range(self.repeats - 1):
            battle.cause = cause
            if not self._pick_again(context):
                break
            self._affect_all(context, NO_POINT, blow)
        for effect in self.own_effects:
            battle.cause = cause
            land_declared(context, effect)
            if (owner.is_active() or effect.works_on_the_fallen) and effect.is_due(context, owner):
                effect.apply(context, owner)
        battle.cause = cause
        land_declared(context, None)
        for zone in self.zones:
            lay_zone(battle, zone, zoned, owner.index, zone.rounds, context.parent)
        if self.concentration is not None:
            self.concentration.settle(context)
        return has_succeeded

    def _is_uncountered(self, context: EvalContext, point: int) -> bool:
        battle, owner = context.battle, context.own
        if not ABILITY_USED.is_heard(battle, owner, context.target):
            return True
        worth = self.forecast(context, point).worth()
        stands = ABILITY_USED.announce(
            battle, AbilityEvent(owner, context.target, self.weapon, worth)
        )
        if not stands:
            battle.record("lapse", owner.index, self.name, detail="countered")
        return stands and owner.is_active()

    def _affect_all(self, context: EvalContext, point: int, earlier: int) -> bool:
        battle, owner, aimed = context.battle, context.own, context.target
        cause = battle.cause
        affected = self.affected(battle, owner, aimed, point)
        down = [unit for unit in affected if not unit.is_active()]
        shape = self.shape
        if shape is not None and self.is_masked and self.effects and battle.log is not None:
            cells = self.cells(battle, owner, aimed, point)
            kind = SHAPES[shape.kind]
            battle.record("shape", owner.index, self.name, detail=kind, to_cell=point, faces=cells)
        has_succeeded = True
        for unit in affected:
            battle.cause = cause
            # Each target's effects count its own damage, and the owner's count it all.
            own = self._about(context, unit)
            own.damage = earlier
            if self.blast is not None and unit in down:
                if self.blast.is_due(own, unit):
                    self.blast.apply(own, unit)
            elif not self.affect(own, unit) and unit.index == aimed.index:
                has_succeeded = False
            context.damage += own.damage - earlier
        if not self.is_friendly and self.trigger in CHOSEN and self.attack is None and self.effects:
            battle.cause = cause
            reach_moment(battle, owner, "attack")
        return has_succeeded

    def _about(self, context: EvalContext, unit: Unit) -> EvalContext:
        """A copy for one affected unit. In an area, that unit is the `target` of every sum."""
        own = context.copy()
        if self.shape is not None:
            own.target = unit
        return own

    def _pick_again(self, context: EvalContext) -> bool:
        battle, owner = context.battle, context.own
        if not owner.is_fighting() or battle.is_decided():
            return False
        legal = [each for each in battle.units if self.can_pick(battle, owner, each)]
        ranked = by_preference(battle, owner, legal, context.target)
        options = [Option(self.on_one, 0, each.index) for each in ranked]
        if options:
            context.target = battle.units[choose(battle, owner, TARGET, options).target]
        return len(options) > 0

    def affect(self, context: EvalContext, unit: Unit) -> bool:
        """Make the ability's tests on one unit, and apply the effects of their outcome."""
        battle, owner = context.battle, context.own
        if not unit.is_active():
            _apply(context, self.effects, unit)
            return self.reaches_the_down
        if self.attack is None:
            return self._affect_unless_saved(context, unit)
        unit = start_attack(battle, owner, unit, self.weapon)
        if not (unit.is_active() and owner.is_active()):
            return False
        context.target = unit  # an ally may have stepped in
        outcome = battle.rules.mechanics.attack(battle, owner, unit, self.attack)
        cause = battle.cause
        before = unit.damage_taken
        if outcome == MISS:
            _apply(context, self.effects_if_missed, unit)
            battle.cause = cause
            announce_miss(battle, owner, unit, self.weapon)
            return False
        criticals = battle.rules.mechanics.criticals_taken(unit)
        has_worked = self._affect_unless_saved(context, unit)
        if battle.rules.mechanics.criticals_taken(unit) > criticals:
            outcome = CRITICAL
        battle.cause = cause
        if outcome == CRITICAL:
            _apply(context, self.effects_if_critical, unit)
        battle.cause = cause
        announce_hit(
            battle, owner, unit, self.weapon, unit.damage_taken - before, outcome == CRITICAL
        )
        return has_worked

    def _affect_unless_saved(self, context: EvalContext, unit: Unit) -> bool:
        cause = context.battle.cause
        has_saved = self.save is not None and self.save.is_made(context, unit)
        context.battle.cause = cause
        _apply(context, self.effects_if_saved if has_saved else self.effects, unit)
        return not (has_saved or context.has_failed)

    # Forecasting

    def forecast_on(self, context: EvalContext, unit: Unit) -> Forecast:
        """The forecast for one affected unit. `chance` is that it is hit, and fails its save."""
        battle = context.battle
        if self.attack is None or battle.forecast_depth >= DEEPEST_FORECAST:
            return self.forecast_tests(context, unit)
        battle.forecast_depth += 1
        forecast = full_forecast(battle, context.own, Option(self.on_one, 0, unit.index))
        battle.forecast_depth -= 1
        forecast.chance *= 1.0 - self._chance_to_save(context, unit)
        self.forecast_tests(context, unit)  # for the damage that later effects count on
        return forecast

    def _chance_to_save(self, context: EvalContext, unit: Unit) -> float:
        return 0.0 if self.save is None else self.save.chance(self._about(context, unit), unit)

    def forecast_tests(self, context: EvalContext, unit: Unit) -> Forecast:
        """`forecast_on`, without other abilities. With an attack, `chance` is that it hits."""
        battle = context.battle
        mechanics = battle.rules.mechanics
        saves = self._chance_to_save(context, unit) if unit.is_active() else 0.0
        hits = (
            1.0
            if self.attack is None
            else mechanics.chance_to_hit(battle, context.own, unit, self.attack)
        )
        outcomes = [
            (self.effects, hits * (1.0 - saves)),
            (self.effects_if_saved, hits * saves),
            (self.effects_if_missed, 1.0 - hits),
            (self.effects_if_critical, 0.0),
        ]
        forecast = Forecast(0.0)
        dealt = 0.0
        for effects, chance in outcomes:
            if effects and effects is self.effects_if_critical:  # it may follow from the damage
                forecast.chance = hits
                chance = mechanics.chance_of_critical(
                    battle, context.own, unit, self.weapon, forecast
                )
            if effects and chance > 0.0:
                part, own = Forecast(), self._about(context, unit)
                forecast_all(own, [each for each in effects if not each.is_own], unit, part)
                _forecast_own(own, [each for each in effects if each.is_own], part)
                forecast.add(part, chance)
                dealt += chance * (own.damage - context.damage)
        context.damage += int(dealt + 0.5)
        forecast.chance = hits if self.attack is not None else 1.0 - saves
        if self.attack is not None and unit.is_active():
            forecast = forecast.after(
                mechanics.forecast_opening(battle, context.own, unit, self.attack)
            )
            forecast.harm = min(forecast.harm, unit.staying_power())
        return forecast

    def forecast(self, occasion: EvalContext, point: int = NO_POINT) -> Forecast:
        context = occasion.copy()
        battle, owner, aimed = context.battle, context.own, context.target
        context.centre = self.centre(point)
        forecast = Forecast()
        for zone in self.zones:
            zone.score(battle, owner, self.cells(battle, owner, aimed, point), forecast)
        if self.concentration is not None:
            self.concentration.score_switch(context, forecast)
        earlier = context.damage
        for unit in self.affected(battle, owner, aimed, point):
            if not (self.is_masked and unit.is_hidden_from(owner.side)):
                own = context.copy()
                own.damage = earlier
                self._add_part(own, owner if unit.index == owner.index else unit, forecast)
                context.damage += self.repeats * (own.damage - earlier)
        _forecast_own(context, self.own_effects, forecast)
        return forecast

    def _add_part(self, context: EvalContext, unit: Unit, forecast: Forecast) -> None:
        owner = context.own
        if self.blast is not None and not unit.is_active():
            part = Forecast()
            own = self._about(context, unit)
            if self.blast.is_due(own, unit):
                self.blast.forecast(own, unit, part)
            context.damage = own.damage
            forecast.taken += part.harm if unit.side == owner.side else 0.0
            return
        part = self.forecast_on(context, unit)
        if unit.index == context.target.index:
            forecast.chance = part.chance
        if unit.side != owner.side and unit.index == context.target.index:
            for _ in range(self.repeats):
                add_repeat(forecast, unit, part)
            score_finish(context.battle, owner.side, unit, forecast)
            return
        forecast.risk += part.risk + (part.harm if unit.index == owner.index else 0.0)
        forecast.add_side_effects(part, self.repeats)
        if unit.index != owner.index and part.harm != 0.0:
            forecast.add_loss_of(unit, owner.side, self.repeats * part.harm, part.finish)


def _forecast_own(context: EvalContext, effects: list[Effect], forecast: Forecast) -> None:
    for effect in effects:
        if isinstance(effect, Strike):
            forecast_all(context, [effect], context.own, forecast)
        else:
            part = Forecast()
            forecast_all(context, [effect], context.own, part)
            forecast.risk += part.harm
            forecast.add_side_effects(part, 1.0)


def _apply(context: EvalContext, effects: list[Effect], unit: Unit) -> None:
    battle = context.battle
    cause = battle.cause
    for effect in effects:
        battle.cause = cause
        land_declared(context, effect)
        target = context.own if effect.is_own else unit
        if (target.is_active() or effect.works_on_the_fallen) and effect.is_due(context, target):
            effect.apply(context, target)
    land_declared(context, None)


@final
class _OnOne(Action[Unit]):
    """An ability's tests on one unit: a further target, or an attack that others may answer."""

    def __init__(self, ability: Ability) -> None:
        super().__init__("ability", SUPPORT if ability.is_friendly else ATTACK, 0)
        self.ability = ability
        self.detail = ability.name

    def weapon_used(self) -> WeaponBase | None:
        return None if self.ability.attack is None else self.ability.weapon

    def forecast(self, battle: Battle, unit: Unit, option: Option) -> Forecast:
        target = battle.units[option.target]
        return self.ability.forecast_tests(EvalContext(battle, unit, target), target)
