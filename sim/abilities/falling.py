"""Effects that take a unit out of the fight or bring it back: death, rising and morale."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.amounts import Amount
from affray.sim.abilities.effects import Effect, add_loss, expected_rounds, gain
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.health import call_off_return, note_felling, raise_up, score_rising
from affray.sim.core.battle import Battle
from affray.sim.core.effects import REPLACE, ActiveEffect, EffectDef
from affray.sim.core.options import Forecast
from affray.sim.core.restrictions import DEFEATED, FEARLESS
from affray.sim.core.units import DEAD, FIGHTING, FLEEING, Unit
from affray.sim.forecast.scoring import score_change, score_finish

MORALE: Final = ("check", "flee", "rally")


@final
class Kill(Effect):
    def __init__(self) -> None:
        super().__init__()
        self.works_on_the_fallen = True

    def apply(self, context: EvalContext, target: Unit) -> None:
        note_felling(target, context.own.index)
        context.battle.set_status(target, DEAD, "slain")
        if target.has_fallen():
            call_off_return(context.battle, target)

    def forecast(self, context: EvalContext, target: Unit, forecast: Forecast) -> None:
        if target.is_active():
            add_loss(forecast, target, target.staying_power(), 1.0)


@final
class Rise(Effect):
    """Keeps its owner from falling, or brings it back: at once, or so many `rounds` later."""

    def __init__(self, name: str, share: float, points: Amount, rounds: int) -> None:
        super().__init__()
        self.works_on_the_fallen = True
        self.name = name
        self.share = share
        self.points = points
        self.rounds = rounds
        self.definition = EffectDef("returning", stacking=REPLACE)
        self.definition.is_a_return = True
        self.definition.on_end = self._return

    def apply(self, context: EvalContext, target: Unit) -> None:
        battle = context.battle
        if not target.has_fallen():
            if context.event is not None:
                context.event.cancelled = True
            self._raise(context, target)
        elif target.is_gone() and not target.is_flagged(DEFEATED):
            # Even with no delay it waits for the agenda, so that the rules finish with its fall.
            effect = ActiveEffect(self.definition, target.index, 1)
            battle.await_unit(target.side, 1)
            battle.lay_until(target, effect, battle.round + self.rounds)

    def _raise(self, context: EvalContext, unit: Unit) -> None:
        raise_up(context.battle, unit, unit, self.name, self.share, self.points.roll(context))

    def _return(self, battle: Battle, unit: Unit, effect: ActiveEffect) -> None:
        if unit.has_fallen() and battle.awaited[unit.side] > 0:
            self._raise(EvalContext(battle, unit, unit), unit)
        battle.await_unit(unit.side, -1)

    def forecast(self, context: EvalContext, target: Unit, forecast: Forecast) -> None:
        score_rising(context, target, self.share, self.points.typical(context), forecast)


@final
class Morale(Effect):
    """Forces the system's check of morale, puts a unit to flight, or brings it back from flight."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__()
        self.name = name
        self.kind = kind

    def apply(self, context: EvalContext, target: Unit) -> None:
        battle = context.battle
        if self.kind == "rally":
            if target.status == FLEEING:
                battle.rules.mechanics.rally(battle, target)
                battle.restore(target, self.name)
        elif target.is_fighting() and target.is_flagged(FEARLESS):
            battle.record("effect", target.index, "immune", detail="fear")
        elif target.is_fighting() and (
            self.kind == "flee" or not battle.rules.mechanics.holds_morale(battle, target)
        ):
            battle.set_status(target, FLEEING, self.name)

    def forecast(self, context: EvalContext, target: Unit, forecast: Forecast) -> None:
        battle, owner = context.battle, context.own
        if self.kind == "rally" and target.status == FLEEING:
            preview = target.clone()
            preview.status = FIGHTING
            score_change(battle, owner.side, target, preview, expected_rounds(0), forecast)
            gain(forecast, owner, target, target.staying_power())
        elif self.kind != "rally" and target.is_fighting() and not target.is_flagged(FEARLESS):
            holds = (
                0.0
                if self.kind == "flee"
                else battle.rules.mechanics.chance_to_hold_morale(battle, target)
            )
            gain(forecast, owner, target, (holds - 1.0) * target.staying_power())
            if target.side != owner.side:
                gone = Forecast()
                gone.finish = 1.0 - holds
                score_finish(battle, owner.side, target, gone)
                forecast.taken += gone.taken
