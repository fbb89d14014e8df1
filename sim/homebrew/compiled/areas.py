"""A user's action with a shape: where it may be placed, and whom it catches there."""

from __future__ import annotations

from typing import Any, Final, cast, final

from affray.sim.abilities.ability import Ability
from affray.sim.abilities.placements import Placement, Placements
from affray.sim.board.board import Board
from affray.sim.board.shapes import BURST, SHAPES, Shape
from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast, Option
from affray.sim.core.units import DOWN, FIGHTING, NOBODY, Unit
from affray.sim.forecast.scoring import score_finish
from affray.sim.homebrew.compiled.actions import ActionAdapter
from affray.sim.homebrew.compiled.unit import HomebrewUnit
from affray.sim.kit.moves import range_by_moves

_BEST_FEW: Final = 5


@final
class AreaAdapter(ActionAdapter):
    """An option's `target` is only the one that its forecast's `harm` is about."""

    def __init__(
        self, checked: Any, table: Any, tags: int, board: Board, kind: str, size: int, reach: int
    ) -> None:
        cells = range_by_moves(board, size)
        shape = Shape(SHAPES.index(kind), max(1, cells) if kind == "cube" else cells)
        super().__init__(checked, table, tags, range_by_moves(board, reach) if reach > 0 else cells)
        geometry = Ability(checked.name, "action", "everyone")
        geometry.shape = shape
        geometry.is_pointed = geometry.is_masked = True
        if reach > 0 or shape.kind == BURST:
            geometry.reach = range_by_moves(board, reach)
        self._shape = shape
        self._geometry = geometry
        self._placements = Placements(geometry, shape, not self.is_for_foes)
        self._spares_its_user = reach == 0

    def aim(self, battle: Battle, unit: HomebrewUnit, target: HomebrewUnit) -> Option | None:
        """The first listed placement that catches a unit, or a safe one if that is worth more."""
        catching = [each for each in self._offered(battle, unit) if target.index in each.sought]
        if not catching:
            return None
        option = self._option(battle, unit, catching[0])
        safe = [each for each in catching if each.others == 0]
        if not safe or safe[0] is catching[0]:
            return option
        other = self._option(battle, unit, safe[0])
        lead = self.forecast(battle, unit, option).worth()
        lead -= self.forecast(battle, unit, other).worth()
        return option if round(lead, 9) > 0.0 else other

    def options(self, battle: Battle, unit: HomebrewUnit) -> list[Option]:
        return [self._option(battle, unit, each) for each in self._offered(battle, unit)]

    def has_options(self, battle: Battle, unit: HomebrewUnit) -> bool:
        return len(self._offered(battle, unit)) > 0

    def _offered(self, battle: Battle, unit: HomebrewUnit) -> list[Placement]:
        """The best few placements, the best safe one, and the best for each unit that they miss."""
        units = battle.units
        if not self.is_for_foes:
            battle.units = _with_the_downed_standing(battle)
        ranked = self._placements.ranked(battle, unit)
        battle.units = units
        offered: list[Placement] = []
        suits: dict[int, bool] = {}
        reached: set[int] = set()
        has_a_safe_one = False
        for placement in ranked:
            for index in placement.sought:
                if index not in suits:
                    suits[index] = self._suits(battle, unit, units[index])
            sought = [index for index in placement.sought if suits[index]]
            is_needed = placement.others == 0 and not has_a_safe_one
            if sought and (len(offered) < _BEST_FEW or is_needed or not reached.issuperset(sought)):
                offered.append(Placement(placement.point, sought, placement.others))
                reached.update(sought)
                has_a_safe_one = has_a_safe_one or placement.others == 0
        return offered

    def _suits(self, battle: Battle, unit: HomebrewUnit, other: Unit) -> bool:
        if self._spares_its_user and other.index == unit.index:
            return False
        return bool(self.checked.can_target(self.table(battle), unit, other))

    def _option(self, battle: Battle, unit: HomebrewUnit, placement: Placement) -> Option:
        board = battle.board
        seen: list[tuple[int, int, int]] = []
        for index in placement.sought:
            position = battle.units[index].position
            if board.sees(unit.position, position):
                gap = int(board.span(placement.point, position))
                seen.append((gap, battle.tiebreak(index, -1), index))
        option = Option(self, self.cost, min(seen)[2] if seen else NOBODY)
        option.point = placement.point
        return option

    def _caught(self, battle: Battle, unit: HomebrewUnit, point: int) -> list[Unit]:
        units = battle.units
        battle.units = _with_the_downed_standing(battle)
        inside = self._geometry.affected(battle, unit, unit, point)
        battle.units = units
        caught: list[Unit] = []
        for each in inside:
            other: Unit = unit if each.index == unit.index else units[each.index]
            if self._suits(battle, unit, other):
                caught.append(other)
        return caught

    def perform(self, battle: Battle, unit: HomebrewUnit, option: Option) -> bool:
        point = option.point
        if battle.log is not None:
            title = f"{self.name} ({self.detail})" if self.detail else self.name
            battle.cause = battle.record("ability", unit.index, title, to_cell=point)
            cells = self._shape.cells(battle.board, unit.position, point)
            kind = SHAPES[self._shape.kind]
            battle.record("shape", unit.index, title, detail=kind, to_cell=point, faces=cells)
        self.checked.perform(self.table(battle), unit, self._caught(battle, unit, point))
        return True

    def forecast(self, battle: Battle, unit: HomebrewUnit, option: Option) -> Forecast:
        forecast = Forecast()
        for other in self._caught(battle, unit, option.point):
            if other.is_hidden_from(unit.side):
                continue
            part = cast(Forecast, self.checked.forecast(self.table(battle), unit, other))
            if other.index == unit.index:
                forecast.risk += part.harm
            elif other.side == unit.side:
                forecast.add_loss_of(other, unit.side, part.harm, part.finish)
            else:
                score_finish(battle, unit.side, other, part)
                if other.index == option.target:
                    forecast.harm, forecast.finish = part.harm, part.finish
                else:
                    forecast.dealt += part.harm
            forecast.risk += part.risk
            forecast.dealt += part.dealt
            forecast.taken += part.taken
        return forecast


def _with_the_downed_standing(battle: Battle) -> list[Unit]:
    """The units as a shape should see them: it holds only those who stand."""
    if not battle.rules.mechanics.blasts_harm_the_down:
        return battle.units
    units = battle.units.copy()
    for place, unit in enumerate(battle.units):
        if unit.status == DOWN:
            twin = unit.clone()
            twin.status = FIGHTING
            units[place] = twin
    return units
