"""An ability: whom it affects, their saves, its uses, and its forecast."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.effects import Effect
from affray.sim.abilities.expressions import EvalContext, Expression
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.resources import FREE_OF_COST, LONG_REST, Resource, Resources, one_of_each
from affray.sim.core.units import DOWN, Unit
from affray.sim.dice.streams import CHECK
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.facing import alignment

RECHARGE_DIE: Final = 6
_CONE_ALIGNMENT: Final = 0.75  # 30 degrees either way


@final
class Ability:
    def __init__(self, name: str, trigger: str, targets: str) -> None:
        self.name = name
        self.trigger = trigger
        self.targets = targets
        self.answers = ""  # the trigger that a reaction follows
        self.condition: Expression | None = None
        # In cells or areas; -1 where it has none.
        self.reach = -1
        self.burst = -1
        self.cone = -1
        self.save = ""
        self.difficulty = 0
        self.cost = 0
        self.spends = FREE_OF_COST
        self.is_scarce = False
        self.recharge = 0  # the least roll that brings its charge back
        self.effects: list[Effect] = []
        self.effects_if_saved: list[Effect] = []
        self.blast: Effect | None = None  # the only effect on downed units in the area
        self._charge = Resource(f"{name} recharging", 1, bears_on_threat=False, shows_spent=True)

    def limit(self, resources: Resources, uses: int, recharge: int) -> None:
        """Declare the owner's resources that the ability spends. 0 means no limit."""
        name = f"{self.name} times used"
        left = Resource(name, uses, LONG_REST, bears_on_threat=False, shows_spent=True)
        limits = ([left] if uses > 0 else []) + ([self._charge] if recharge > 0 else [])
        for first in limits[:1]:
            first.limits = self.name
        self.spends = one_of_each(*[resources.declare(each) for each in limits])
        self.is_scarce = uses > 0
        self.recharge = recharge

    def is_charged(self, owner: Unit) -> bool:
        return owner.can_pay(self.spends)

    def applies(self, context: EvalContext) -> bool:
        return self.is_charged(context.own) and (
            self.condition is None or self.condition.holds(context)
        )

    def try_to_recharge(self, battle: Battle, owner: Unit) -> None:
        if self.recharge > 0 and owner.amount(self._charge) == 0:
            face = battle.roll(owner.index, CHECK, RECHARGE_DIE)
            outcome = "success" if face >= self.recharge else "failure"
            battle.record(
                "roll",
                owner.index,
                "recharge",
                detail=self.name,
                outcome=outcome,
                total=face,
                against=self.recharge,
            )
            owner.set_amount(self._charge, 1 if face >= self.recharge else 0)

    def covers(self, battle: Battle, owner: Unit, aimed: Unit, unit: Unit) -> bool:
        """Whether the ability affects a unit. `aimed` is its target or trigger's other party."""
        if not (unit.is_active() or (unit.status == DOWN and self.blast is not None)):
            return False
        if self.targets == "self":
            return unit.index == owner.index
        if self.targets in ("other", "foe", "ally"):
            is_in_reach = self.reach < 0 or battle.board.reaches(
                owner.position, unit.position, self.reach
            )
            return (
                unit.index == aimed.index
                and is_in_reach
                and (self.targets == "ally" or unit.index != owner.index)
            )
        if unit.index == owner.index or self.targets == (
            "foes" if unit.side == owner.side else "allies"
        ):
            return False
        board = battle.board
        if self.cone < 0:
            return board.reaches(
                aimed.position if self.reach >= 0 else owner.position, unit.position, self.burst
            )
        if not board.reaches(owner.position, unit.position, self.cone):
            return False
        if board.kind == AREAS or owner.position in (aimed.position, unit.position):
            return unit.position == aimed.position
        return alignment(board, owner.position, aimed.position, unit.position) >= _CONE_ALIGNMENT

    def affected(self, battle: Battle, owner: Unit, aimed: Unit) -> list[Unit]:
        return battle.in_fair_order(
            [unit.index for unit in battle.units if self.covers(battle, owner, aimed, unit)]
        )

    def use(self, battle: Battle, owner: Unit, aimed: Unit) -> bool:
        """Play the ability under the current cause, and return whether `aimed` did not save."""
        owner.pay(self.spends)
        cause = battle.cause
        has_succeeded = True
        affected = self.affected(battle, owner, aimed)
        down = [unit for unit in affected if not unit.is_active()]
        for unit in affected:
            battle.cause = cause
            if self.blast is not None and unit in down:
                self.blast.apply(battle, owner, unit)
            elif not self.affect(battle, owner, unit) and unit.index == aimed.index:
                has_succeeded = False
        for effect in self.effects:
            battle.cause = cause
            if effect.is_own:
                effect.apply(battle, owner, owner)
        return has_succeeded

    def affect(self, battle: Battle, owner: Unit, unit: Unit) -> bool:
        cause = battle.cause
        if not unit.is_active():
            return False
        has_saved = self.save != "" and battle.rules.mechanics.save(
            battle, unit, self.save, self.difficulty
        )
        for effect in self.effects_if_saved if has_saved else self.effects:
            battle.cause = cause
            if unit.is_active() and not effect.is_own:
                effect.apply(battle, owner, unit)
        return not has_saved

    def forecast_on(self, battle: Battle, owner: Unit, unit: Unit) -> Forecast:
        """The forecast for one affected unit. `chance` is that the unit fails its save."""
        saves = (
            battle.rules.mechanics.chance_to_save(battle, unit, self.save, self.difficulty)
            if self.save
            else 0.0
        )
        forecast = Forecast(0.0)
        forecast.add(_forecast(battle, owner, unit, self.effects, False), 1.0 - saves)
        forecast.add(_forecast(battle, owner, unit, self.effects_if_saved, False), saves)
        forecast.chance = 1.0 - saves
        return forecast

    def forecast(self, battle: Battle, owner: Unit, aimed: Unit) -> Forecast:
        forecast = _forecast(battle, owner, owner, self.effects, True)
        forecast.risk = forecast.harm
        forecast.harm = forecast.finish = 0.0
        for unit in self.affected(battle, owner, aimed):
            if self.blast is not None and not unit.is_active():
                part = _forecast(battle, owner, unit, [self.blast], False)
                forecast.taken += part.harm if unit.side == owner.side else 0.0
                continue
            part = self.forecast_on(battle, owner, unit)
            forecast.dealt += part.dealt
            forecast.taken += part.taken
            if unit.index == aimed.index:
                forecast.chance = part.chance
            if unit.index == owner.index:
                forecast.risk += part.harm
            elif unit.side == owner.side:
                forecast.taken += part.harm
            elif unit.index != aimed.index:
                forecast.dealt += part.harm
            else:
                forecast.harm = part.harm
                forecast.finish = part.finish
                score_finish(battle, owner.side, unit, forecast)
        return forecast


def _forecast(
    battle: Battle, owner: Unit, unit: Unit, effects: list[Effect], own: bool
) -> Forecast:
    forecast = Forecast()
    for effect in effects:
        if effect.is_own == own:
            effect.forecast(battle, owner, unit, forecast)
    return forecast
