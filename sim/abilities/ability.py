"""An ability: whom it affects, their saves, its uses, and its forecast."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.effects import Effect
from affray.sim.abilities.expressions import EvalContext, Expression
from affray.sim.abilities.zones import WrittenZone
from affray.sim.board.board import Board
from affray.sim.board.bodies import HIGH, UNDERGROUND
from affray.sim.board.cells import AREAS
from affray.sim.board.shapes import BURST, SHAPES, Shape, lies_against, nearest_cell, point_against
from affray.sim.core.battle import Battle
from affray.sim.core.options import NO_POINT, NO_ROUTE, Forecast
from affray.sim.core.resources import FREE_OF_COST, LONG_REST, Resource, Resources, one_of_each
from affray.sim.core.units import DOWN, Unit
from affray.sim.core.zones import lay_zone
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
        self.shape: Shape | None = None
        self.is_pointed = False  # aimed at a point
        self.is_masked = False  # its shape alone says whom it catches, and sight does not
        self.zones: list[WrittenZone] = []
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

    def aiming_range(self) -> int:
        """How far off a unit may be to be aimed at, or -1."""
        shape = self.shape
        if self.reach >= 0 or shape is None or shape.kind == BURST:
            return self.reach
        return shape.size

    def can_aim_at(self, board: Board, owner: Unit, point: int) -> bool:
        shape = self.shape
        if shape is None or board.altitude(owner.position) == UNDERGROUND:
            return False
        if shape.is_directed:
            return board.kind != AREAS or board.span(owner.position, point) >> 1 <= shape.size
        if board.ground(point).is_solid():
            return False
        if self.reach >= 0:
            return board.reaches(owner.position, point, self.reach)
        return lies_against(board, shape, owner.position, point)

    def point_for(self, board: Board, owner: Unit, aimed: Unit) -> int:
        """The point of a shape that is aimed at a unit."""
        shape = self.shape
        if shape is None or shape.kind == BURST:
            return aimed.position if self.reach >= 0 else owner.position
        if shape.is_directed:
            return nearest_cell(board, aimed.position, owner.position)
        if self.reach >= 0:
            return nearest_cell(board, aimed.position, aimed.position)
        return point_against(board, shape, owner.position, aimed.position)

    def can_hold(self, owner: Unit, unit: Unit) -> bool:
        """Whether a unit could be in the area. Its owner is only in one placed at a range."""
        return unit.index != owner.index or (self.is_pointed and self.reach >= 0)

    def may_affect(self, owner: Unit, unit: Unit) -> bool:
        """Whether a unit is of a side that the ability affects in its area."""
        spared = "foes" if unit.side == owner.side else "allies"
        return self.targets != spared and self.can_hold(owner, unit)

    def is_level_with(self, board: Board, owner: Unit, unit: Unit) -> bool:
        """Whether a unit is neither underground, nor too far above or below for the shape."""
        if not board.has_layers or self.shape is None:
            return True
        own, other = board.altitude(owner.position), board.altitude(unit.position)
        if UNDERGROUND in (own, other):
            return False
        if (own == HIGH) == (other == HIGH):
            return True
        return board.distance(owner.position, unit.position) <= max(0, self.reach) + self.shape.size

    def covers(
        self, battle: Battle, owner: Unit, aimed: Unit, unit: Unit, point: int = NO_POINT
    ) -> bool:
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
        if not self.may_affect(owner, unit):
            return False
        board = battle.board
        if self.is_masked:
            return self._is_in_shape(board, owner, aimed, unit, point)
        if self.cone < 0:
            return board.reaches(
                aimed.position if self.reach >= 0 else owner.position, unit.position, self.burst
            )
        if not board.reaches(owner.position, unit.position, self.cone):
            return False
        if board.has_layers and max(owner.position, aimed.position, unit.position) >= board.size:
            return self._is_in_shape(board, owner, aimed, unit, point)
        if board.kind == AREAS or owner.position in (aimed.position, unit.position):
            return unit.position == aimed.position
        return alignment(board, owner.position, aimed.position, unit.position) >= _CONE_ALIGNMENT

    def _is_in_shape(self, board: Board, owner: Unit, aimed: Unit, unit: Unit, point: int) -> bool:
        shape = self.shape
        unit = owner if unit.index == owner.index else unit  # the owner may be a preview
        point = self.point_for(board, owner, aimed) if point == NO_POINT else point
        if shape is None or point == NO_POINT or not self.is_level_with(board, owner, unit):
            return False
        start = shape.start(board, owner.position, point)
        return shape.touches(board, owner.position, start, point, unit.position)

    def affected(
        self, battle: Battle, owner: Unit, aimed: Unit, point: int = NO_POINT
    ) -> list[Unit]:
        return battle.in_fair_order(
            [unit.index for unit in battle.units if self.covers(battle, owner, aimed, unit, point)]
        )

    def _cells(self, battle: Battle, owner: Unit, aimed: Unit, point: int) -> list[int]:
        point = self.point_for(battle.board, owner, aimed) if point == NO_POINT else point
        if self.shape is None or point == NO_POINT:
            return []
        return self.shape.cells(battle.board, owner.position, point)

    def _centre(self, point: int) -> int:
        """The point, if the ability's pushes are away from there."""
        return point if self.reach >= 0 else NO_POINT

    def use(self, battle: Battle, owner: Unit, aimed: Unit, point: int = NO_POINT) -> bool:
        """Play the ability under the current cause, and return whether `aimed` did not save."""
        owner.pay(self.spends)
        cause = battle.cause
        has_succeeded = True
        affected = self.affected(battle, owner, aimed, point)
        down = [unit for unit in affected if not unit.is_active()]
        shape = self.shape
        if shape is not None and self.is_masked and self.effects and battle.log is not None:
            cells = self._cells(battle, owner, aimed, point)
            kind = SHAPES[shape.kind]
            battle.record("shape", owner.index, self.name, detail=kind, to_cell=point, faces=cells)
        zoned = self._cells(battle, owner, aimed, point) if self.zones else NO_ROUTE
        for unit in affected:
            battle.cause = cause
            if self.blast is not None and unit in down:
                self.blast.apply(battle, owner, unit)
            elif not self.affect(battle, owner, unit, point) and unit.index == aimed.index:
                has_succeeded = False
        for effect in self.effects:
            battle.cause = cause
            if effect.is_own:
                effect.apply(battle, owner, owner)
        for zone in self.zones:
            battle.cause = cause
            lay_zone(battle, zone, zoned, owner.index, zone.rounds)
        return has_succeeded

    def affect(self, battle: Battle, owner: Unit, unit: Unit, point: int = NO_POINT) -> bool:
        cause = battle.cause
        if not unit.is_active():
            return False
        has_saved = self.save != "" and battle.rules.mechanics.save(
            battle, unit, self.save, self.difficulty
        )
        for effect in self.effects_if_saved if has_saved else self.effects:
            battle.cause = cause
            if unit.is_active() and not effect.is_own:
                effect.apply(battle, effect.source_at(owner, self._centre(point)), unit)
        return not has_saved

    def forecast_on(
        self, battle: Battle, owner: Unit, unit: Unit, point: int = NO_POINT
    ) -> Forecast:
        """The forecast for one affected unit. `chance` is that the unit fails its save."""
        saves = (
            battle.rules.mechanics.chance_to_save(battle, unit, self.save, self.difficulty)
            if self.save
            else 0.0
        )
        forecast = Forecast(0.0)
        centre = self._centre(point)
        forecast.add(_forecast(battle, owner, unit, self.effects, False, centre), 1.0 - saves)
        forecast.add(_forecast(battle, owner, unit, self.effects_if_saved, False), saves)
        forecast.chance = 1.0 - saves
        return forecast

    def forecast(self, battle: Battle, owner: Unit, aimed: Unit, point: int = NO_POINT) -> Forecast:
        forecast = _forecast(battle, owner, owner, self.effects, True)
        forecast.risk = forecast.harm
        forecast.harm = forecast.finish = 0.0
        for zone in self.zones:
            zone.score(battle, owner, self._cells(battle, owner, aimed, point), forecast)
        for unit in self.affected(battle, owner, aimed, point):
            if self.is_masked and unit.is_hidden_from(owner.side):
                continue
            if self.blast is not None and not unit.is_active():
                part = _forecast(battle, owner, unit, [self.blast], False)
                forecast.taken += part.harm if unit.side == owner.side else 0.0
                continue
            part = self.forecast_on(battle, owner, unit, point)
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
    battle: Battle,
    owner: Unit,
    unit: Unit,
    effects: list[Effect],
    own: bool,
    centre: int = NO_POINT,
) -> Forecast:
    forecast = Forecast()
    for effect in effects:
        if effect.is_own == own:
            effect.forecast(battle, effect.source_at(owner, centre), unit, forecast)
    return forecast
