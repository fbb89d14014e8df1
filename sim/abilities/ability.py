"""An ability: its cost, its test, its effects by outcome, and its forecast."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.amounts import Amount
from affray.sim.abilities.concentration import Concentration, score_stopping
from affray.sim.abilities.effects import Effect, forecast_all
from affray.sim.abilities.endings import reach_moment
from affray.sim.abilities.expressions import EvalContext, Expression
from affray.sim.abilities.health import Damage
from affray.sim.abilities.interrupts import ABILITY_USED, AbilityEvent
from affray.sim.abilities.lasting import ApplyEffect
from affray.sim.abilities.limits import Limits
from affray.sim.abilities.ongoing import Ongoing
from affray.sim.abilities.saves import SAVE_FAILED, UNKNOWN_STAKE, Save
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
from affray.sim.core.combat_hooks import RollEvent, announce_hit, announce_miss
from affray.sim.core.decisions import TARGET, choose
from affray.sim.core.effects import ActiveEffect, EffectDef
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
from affray.sim.core.resources import FREE_OF_COST, Cost
from affray.sim.core.units import DOWN, Unit
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.core.zones import lay_zone
from affray.sim.dice.distribution import Distribution
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.attacks import start_attack
from affray.sim.kit.senses import is_unseen_by

CHOSEN: Final = ("action", "reaction", "legendary")
CATCHES_OWNER: Final = "catches_owner"  # a tag: an area that spares allies does not spare its owner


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
        self.level = 1  # of the spell slot or the like that it spends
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
        self.doubled_effects: list[Effect] = []  # if any, they replace `effects` on a critical hit
        self.blast: Effect | None = None  # the only effect on downed units in the area
        self.is_distinct = False  # each repeat is on another target
        self.pool: Amount | None = None  # the points of health that it affects, the weakest first
        self.immunity: EffectDef | None = None  # which a save gives against its owner's use of it
        self.is_once_each = False  # a failed save gives the immunity too
        self.cheaper: list[Cost] = []  # of lower levels that do just as much
        self.ongoing: Ongoing | None = None  # what it starts
        self.needs: EffectDef | None = None  # of one that an ongoing ability repeats
        self.on_one = _OnOne(self)

    def is_charged(self, owner: Unit) -> bool:
        if self.needs is not None and not owner.has(self.needs):
            return False
        if not owner.can_pay(self.spends):
            return False
        for cost in self.cheaper:
            if owner.can_pay(cost):
                return False
        return self.ongoing is None or not self.ongoing.is_under_way(owner)

    def covers(
        self, battle: Battle, owner: Unit, aimed: Unit, unit: Unit, point: int = NO_POINT
    ) -> bool:
        return super().covers(battle, owner, aimed, unit, point) and not self._is_immune(
            owner, unit
        )

    def may_affect(self, owner: Unit, unit: Unit) -> bool:
        if unit.index == owner.index and CATCHES_OWNER in self.weapon.written_tags:
            return self.can_hold(owner, unit)
        return super().may_affect(owner, unit) and not self._is_immune(owner, unit)

    def _is_immune(self, owner: Unit, unit: Unit) -> bool:
        if self.immunity is not None:
            for effect in unit.effects:
                if effect.definition is self.immunity and effect.source == owner.index:
                    return True
        return False

    def _is_idle_on(self, context: EvalContext, unit: Unit) -> bool:
        """Whether a unit that failed its save would feel nothing."""
        for effect in self.effects:
            asks = effect.condition
            if not effect.is_idle_on(unit) and (
                effect.is_due(context, unit) or (asks is not None and asks.mentions(["margin"]))
            ):
                return False
        return not self.effects_if_saved

    def applies(self, context: EvalContext) -> bool:
        return self.is_charged(context.own) and self.applies_to(context)

    def applies_to(self, context: EvalContext) -> bool:
        return self.condition is None or self.condition.holds(context)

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
        if self._is_immune(owner, target):
            return False
        strikes = [each for each in self.own_effects if isinstance(each, Strike)]
        if strikes and not self.effects:
            return any(each.aim(battle, owner, target) is not None for each in strikes)
        needs_sight = self.attack is None and self.shape is None and not self.is_friendly
        if needs_sight and not battle.rules.mechanics.can_see(battle, owner, target):
            return False
        return owner.may_target(target) and not (
            needs_sight and is_unseen_by(battle, target, owner)
        )

    # Playing

    def use(self, context: EvalContext, point: int = NO_POINT) -> bool:
        """Play the ability under the current cause, and return whether it worked on its target."""
        battle, owner, aimed = context.battle, context.own, context.target
        owner.pay(self.spends)
        cause = battle.cause
        if (
            self.trigger in CHOSEN
            and self.needs is None
            and not self.is_uncountered(context, point)
        ):
            return False
        context.centre = self.centre(point)
        if self.concentration is not None:
            self.concentration.begin(context)
        held = None if self.needs is None else owner.effect(self.needs)
        context.parent = context.parent if held is None else held.parent
        zoned = self.cells(battle, owner, aimed, point) if self.zones else NO_ROUTE
        blow = context.damage
        if self.ongoing is not None:
            self.ongoing.begin(context)
        is_deferred = self.ongoing is not None and self.ongoing.is_an_aura
        has_succeeded = is_deferred or self._affect_all(context, point, blow)
        picked: list[int] = []
        for _ in range(self.repeats - 1):
            battle.cause = cause
            picked.append(context.target.index)
            if not self._pick_again(context, picked):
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

    def is_uncountered(self, context: EvalContext, point: int) -> bool:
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
        elif battle.is_itemising and shape is not None and not self.is_masked:
            battle.note_shape(cause, self.cells_in_sight(battle.board, owner, aimed))
        if self.pool is not None:
            affected = self._within_pool(context, affected, self.pool)
        if shape is not None and battle.rules.mechanics.rolls_area_damage_once:
            context.rolls = {}
        has_succeeded = self.pool is None or aimed in affected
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
        context.rolls = None
        if not self.is_friendly and self.trigger in CHOSEN and self.attack is None and self.effects:
            battle.cause = cause
            reach_moment(battle, owner, "attack")
        return has_succeeded

    def _weakest_first(self, context: EvalContext, units: list[Unit]) -> list[tuple[int, int]]:
        """The points of health and the place of each unit that would use up some of a pool."""
        battle = context.battle
        return sorted(
            [
                (int(battle.rules.mechanics.stat(battle, unit, "hit_points")), place)
                for place, unit in enumerate(units)
                if unit.is_active()
                and not self._is_idle_on(self._about(context, unit), unit)
                and not self._holds_already(unit)
            ]
        )

    def _holds_already(self, unit: Unit) -> bool:
        first = self.effects[0] if self.effects else None
        return isinstance(first, ApplyEffect) and unit.has(first.definition)

    def _within_pool(self, context: EvalContext, units: list[Unit], pool: Amount) -> list[Unit]:
        left = pool.roll(context)
        context.battle.record("roll", context.own.index, self.name, detail="pool", total=left)
        within: list[Unit] = []
        for points, place in self._weakest_first(context, units):
            left -= points
            if left >= 0:
                within.append(units[place])
        return within

    def _about(self, context: EvalContext, unit: Unit) -> EvalContext:
        """A copy for one affected unit. In an area, that unit is the `target` of every sum."""
        own = context.copy()
        if self.shape is not None:
            own.target = unit
        return own

    def _pick_again(self, context: EvalContext, picked: list[int]) -> bool:
        battle, owner = context.battle, context.own
        if not owner.is_fighting() or battle.is_decided():
            return False
        legal = [each for each in battle.units if self.can_pick(battle, owner, each)]
        if self.is_distinct:
            legal = [
                each
                for each in legal
                if each.index not in picked and self.applies_to(EvalContext(battle, owner, each))
            ]
        ranked = by_preference(battle, owner, legal, context.target)
        options = [Option(self.on_one, 0, each.index) for each in ranked]
        if options:
            context.target = battle.units[choose(battle, owner, TARGET, options).target]
        return len(options) > 0

    def affect(self, context: EvalContext, unit: Unit) -> bool:
        """Make the ability's tests on one unit, and apply the effects of their outcome."""
        battle, owner = context.battle, context.own
        if not unit.is_active():
            is_felt = any(each.works_on_the_fallen for each in self.effects)
            if self.save is not None and is_felt and unit.status == DOWN:
                return self._affect_unless_saved(context, unit, self.effects)
            _apply(context, self.effects, unit)
            return self.reaches_the_down
        if self.attack is None:
            return self._affect_unless_saved(context, unit, self.effects)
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
        is_doubled = outcome == CRITICAL and len(self.doubled_effects) > 0
        effects = self.doubled_effects if is_doubled else self.effects
        has_worked = self._affect_unless_saved(context, unit, effects)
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

    def _affect_unless_saved(self, context: EvalContext, unit: Unit, effects: list[Effect]) -> bool:
        battle, save = context.battle, self.save
        mechanics, cause = battle.rules.mechanics, battle.cause
        has_saved = False
        if save is not None:
            if mechanics.skips_idle_saves and self._is_idle_on(context, unit):
                return False
            may_answer = SAVE_FAILED.is_heard(battle, unit, context.own)
            margin = save.margin(
                context, unit, self._stake(context, unit) if may_answer else UNKNOWN_STAKE
            )
            has_saved = margin >= 0
            if mechanics.has_save_margins and not isinstance(context.event, RollEvent):
                context.margin = margin
            if self.immunity is not None and (has_saved or self.is_once_each):
                battle.lay(unit, ActiveEffect(self.immunity, context.own.index, 1), False)
        battle.cause = cause
        _apply(context, self.effects_if_saved if has_saved else effects, unit)
        return not (has_saved or context.has_failed)

    def _stake(self, context: EvalContext, unit: Unit) -> float:
        """What a unit loses by failing the save."""
        failed, saved = Forecast(), Forecast()
        forecast_all(context.copy(), self.effects, unit, failed)
        forecast_all(context.copy(), self.effects_if_saved, unit, saved)
        return abs(failed.worth() - saved.worth())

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
        if self.own_effects:
            self.forecast_tests(context, unit)  # for the damage that they may count on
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
        forecast = Forecast(hits)
        doubles = 0.0
        if self.doubled_effects:
            doubles = mechanics.chance_of_critical(battle, context.own, unit, self.weapon, forecast)
        outcomes = [
            (self.effects, (hits - doubles) * (1.0 - saves)),
            (self.doubled_effects, doubles * (1.0 - saves)),
            (self.effects_if_saved, hits * saves),
            (self.effects_if_missed, 1.0 - hits),
            (self.effects_if_critical, 0.0),
        ]
        dealt = 0.0
        for effects, chance in outcomes:
            if effects and effects is self.effects_if_critical:  # it may follow from the damage
                forecast.chance = hits
                chance = mechanics.chance_of_critical(
                    battle, context.own, unit, self.weapon, forecast
                )
            if effects and chance > 0.0:
                part, own = Forecast(), self._about(context, unit)
                _forecast_outcome(own, effects, unit, part)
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
        earlier = context.damage
        affected = self.affected(battle, owner, aimed, point)
        if self.pool is not None:
            self._add_pooled(context, affected, self.pool.odds(context), forecast)
        for unit in affected if self.pool is None else []:
            if not (self.is_masked and unit.is_hidden_from(owner.side)):
                own = context.copy()
                own.damage = earlier
                self._add_part(own, owner if unit.index == owner.index else unit, forecast)
                context.damage += self.repeats * (own.damage - earlier)
        if self.ongoing is not None:
            self.ongoing.score_later_rounds(aimed, owner.side, forecast)
        if self.concentration is not None:
            score_stopping(battle, owner, forecast)
        _forecast_own(context, self.own_effects, forecast)
        return forecast

    def _add_pooled(
        self, context: EvalContext, units: list[Unit], pool: Distribution, forecast: Forecast
    ) -> None:
        needed = 0
        forecast.chance = 0.0
        for points, place in self._weakest_first(context, units):
            needed += points
            if needed <= pool.high and not units[place].is_hidden_from(context.own.side):
                part = Forecast(0.0)
                self._add_part(context.copy(), units[place], part)
                forecast.add(part, pool.at_least(needed))

    def _times(self, context: EvalContext) -> int:
        """How often the ability will be repeated, given how many targets there are."""
        if not self.is_distinct or self.repeats == 1:
            return self.repeats
        battle, owner = context.battle, context.own
        legal = [
            each
            for each in battle.units
            if self.can_pick(battle, owner, each)
            and self.applies_to(EvalContext(battle, owner, each))
        ]
        return max(1, min(self.repeats, len(legal)))

    def _add_part(self, context: EvalContext, unit: Unit, forecast: Forecast) -> None:
        owner = context.own
        if self.blast is not None and not unit.is_active():
            part = Forecast()
            own = self._about(context, unit)
            if self.blast.is_due(own, unit):
                self.blast.forecast(own, unit, part)
            context.damage = own.damage
            forecast.taken += part.harm if unit.side == owner.side else 0.0
            blast = self.blast
            if isinstance(blast, Damage) and unit.side != owner.side and blast.is_due(own, unit):
                forecast.taken -= context.battle.rules.mechanics.worth_of_keeping_down(
                    context.battle, owner, unit, blast.damage_type
                )
            return
        part = self.forecast_on(context, unit)
        if unit.index == context.target.index:
            forecast.chance = part.chance
        times = self._times(context)
        if unit.side != owner.side and unit.index == context.target.index:
            for _ in range(1 if self.is_distinct else times):
                add_repeat(forecast, unit, part)
            if self.is_distinct:  # the others are taken to be like this one
                forecast.dealt += (times - 1) * (part.harm + part.dealt)
                forecast.taken += (times - 1) * part.taken
            score_finish(context.battle, owner.side, unit, forecast)
            return
        forecast.risk += part.risk + (part.harm if unit.index == owner.index else 0.0)
        forecast.add_side_effects(part, times)
        if unit.index != owner.index and part.harm != 0.0:
            forecast.add_loss_of(unit, owner.side, times * part.harm, part.finish)


def _forecast_outcome(
    context: EvalContext, effects: list[Effect], unit: Unit, forecast: Forecast
) -> None:
    for effect in effects:
        is_felt = not effect.is_own and (unit.is_active() or effect.works_on_the_fallen)
        if is_felt and effect.is_due(context, unit):
            effect.forecast(context, unit, forecast)
    for effect in effects:
        if effect.is_own:
            _forecast_own(context, [effect], forecast)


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
