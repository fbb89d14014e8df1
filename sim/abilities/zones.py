"""The zones that abilities and hazards leave: their harm, and what laying one is worth."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.effects import Effect, forecast_all
from affray.sim.abilities.expressions import EvalContext
from affray.sim.abilities.health import Damage, Healing
from affray.sim.abilities.lasting import ApplyOverTime
from affray.sim.abilities.saves import Save
from affray.sim.board.board import Board
from affray.sim.board.cells import ROUGH
from affray.sim.board.patches import SAME_LIGHT, GroundChange, Patch
from affray.sim.core.battle import Battle
from affray.sim.core.effects import NO_SERIAL
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.core.zones import Zone, ZoneDef, free_of_units, was_struck

_HINDRANCE: Final = 0.05  # of staying power: a guess at what a condition or a penalty costs
_SECOND_STRIKE: Final = 0.5  # the chance that a unit is caught again in a zone that lasts
_SLOWED: Final = 0.3  # the share of a round's attacks that bad footing costs one who must close in
_ROUNDS_IT_PAYS: Final = 2


@final
class Harm:
    """A save and effects that fall on a unit with no attacker before it."""

    def __init__(self) -> None:
        self.save: Save | None = None
        self.effects: list[Effect] = []
        self.effects_if_saved: list[Effect] = []

    def strike(
        self, battle: Battle, unit: Unit, credited: int, centre: int, parent: int = NO_SERIAL
    ) -> None:
        """Apply it under the current cause. A push is away from `centre`."""
        cause = battle.cause
        if not (unit.is_active() and self.effects):
            return
        context = EvalContext(battle, unit, unit)
        context.centre = centre
        context.parent = parent
        has_saved = self.save is not None and self.save.is_made(context, unit)
        for effect in self.effects_if_saved if has_saved else self.effects:
            battle.cause = cause
            is_kept_up = parent == NO_SERIAL or any(z.parent == parent for z in battle.zones)
            if not (unit.is_active() and is_kept_up):
                break
            if effect.is_due(context, unit):
                effect.apply_for(context, credited, unit)
        battle.cause = cause

    def chance_to_save(self, battle: Battle, unit: Unit) -> float:
        save = self.save
        return 0.0 if save is None else save.chance(EvalContext(battle, unit, unit), unit)


@final
class WrittenZone(ZoneDef):
    def __init__(self, name: str, number: int, change: GroundChange | None, harm: Harm) -> None:
        super().__init__(name, number, change)
        self.harm = harm
        self.has_effects = len(harm.effects) > 0
        self.is_harmful = change is None or change.is_harmful
        self.rounds = 0  # for the rest of the fight

    def strike(self, battle: Battle, unit: Unit, owner: int, parent: int) -> None:
        self.harm.strike(battle, unit, owner, unit.position, parent)

    def forecast(self, battle: Battle, unit: Unit) -> Forecast:
        saves = self.harm.chance_to_save(battle, unit)
        forecast = Forecast(0.0)
        forecast.add(self._at_a_glance(battle, unit, self.harm.effects), 1.0 - saves)
        forecast.add(self._at_a_glance(battle, unit, self.harm.effects_if_saved), saves)
        return forecast

    def _at_a_glance(self, battle: Battle, unit: Unit, effects: list[Effect]) -> Forecast:
        """Only damage is forecast in full: other effects' forecasts ask about zones in turn."""
        forecast = Forecast()
        context = EvalContext(battle, unit, unit)
        for effect in effects:
            if not effect.is_due(context, unit):
                continue
            if isinstance(effect, Damage):
                effect.forecast(context, unit, forecast)
            elif isinstance(effect, ApplyOverTime):
                if isinstance(effect.over_time.each_turn, Damage):
                    effect.forecast(context, unit, forecast)
            elif self.is_harmful and not isinstance(effect, Healing):
                forecast.taken += _HINDRANCE
        return forecast

    def score(self, battle: Battle, owner: Unit, cells: list[int], forecast: Forecast) -> None:
        """Add to a forecast an estimate of what laying the zone is worth to its owner's side."""
        change = self.change
        if change is None:
            return
        zone = Zone(self, cells, owner.index, 0)
        known = [u for u in battle.units if u.is_fighting() and not u.is_hidden_from(owner.side)]
        known = [owner if unit.index == owner.index else unit for unit in known]
        rounds = min(_ROUNDS_IT_PAYS, self.rounds or _ROUNDS_IT_PAYS)
        for unit in known:
            if zone.holds(battle, unit.position) and not self._already_holds(battle, unit):
                strikes = 0.0 if was_struck(battle, self.number, unit) and rounds == 1 else 1.0
                strikes += _SECOND_STRIKE * (rounds - 1)
                self._score_strikes(battle, owner, unit, strikes, forecast)
                if change.terrain >= ROUGH or change.water:
                    _score_slowing(battle, owner, unit, known, forecast)
        if change.wall or change.opaque or change.light != SAME_LIGHT:
            patch = Patch(free_of_units(battle, cells) if change.wall else cells, change)
            board = battle.board.with_patches([*battle.board.patches, patch])
            for unit in known:
                lost = _best_threat(battle, battle.board, unit, known)
                lost -= _best_threat(battle, board, unit, known)
                _score_lost_attacks(owner, unit, rounds * lost, forecast)

    def _already_holds(self, battle: Battle, unit: Unit) -> bool:
        for zone in battle.zones:
            if zone.definition is self and zone.holds(battle, unit.position):
                return True
        return False

    def _score_strikes(
        self, battle: Battle, owner: Unit, unit: Unit, strikes: float, forecast: Forecast
    ) -> None:
        saves = self.harm.chance_to_save(battle, unit)
        for effects, chance in (
            (self.harm.effects, 1.0 - saves),
            (self.harm.effects_if_saved, saves),
        ):
            part = Forecast()
            forecast_all(EvalContext(battle, owner, unit), effects, unit, part)
            harm = chance * min(unit.staying_power(), strikes * part.harm)
            forecast.add_side_effects(part, chance * strikes)
            forecast.add_loss_of(unit, owner.side, harm)


def _score_lost_attacks(owner: Unit, unit: Unit, lost: float, forecast: Forecast) -> None:
    if unit.side == owner.side:
        forecast.dealt -= lost
    else:
        forecast.taken -= lost


def _score_slowing(
    battle: Battle, owner: Unit, unit: Unit, known: list[Unit], forecast: Forecast
) -> None:
    best = 0.0
    arrived = unit.clone()
    for foe in known:
        if foe.side != unit.side:
            if battle.board.reaches(unit.position, foe.position, unit.reach()):
                return
            arrived.position = foe.position  # what is put off is the attack at the end of its way
            best = max(best, battle.threat(unit, foe), battle.threat(arrived, foe))
    _score_lost_attacks(owner, unit, _SLOWED * best, forecast)


def _best_threat(battle: Battle, board: Board, unit: Unit, known: list[Unit]) -> float:
    """A unit's threat to the foe in sight that it can hurt most, on a board that may be."""
    present = battle.board
    battle.board = board
    best = 0.0
    for foe in known:
        if foe.side != unit.side and board.sees(unit.position, foe.position):
            best = max(best, battle.threat(unit, foe))
    battle.board = present
    return best
