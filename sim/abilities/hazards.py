"""Hazards: abilities that belong to the place, such as a lair action, a trap or rising water."""

from __future__ import annotations

from typing import Final, final

from affray.sim.abilities.zones import Harm, WrittenZone
from affray.sim.board.bodies import HIGH, ON_GROUND, UNDERGROUND
from affray.sim.board.shapes import CUBE, SHAPES, Shape, nearest_cell
from affray.sim.core.battle import Battle
from affray.sim.core.units import NOBODY, Unit
from affray.sim.core.zones import Hazard, lay_zone, note_struck, spread_zone, was_struck

_PICKING: Final = 1 << 24  # sets its tiebreaks apart from those among positions


@final
class WrittenHazard(Hazard):
    def __init__(self, name: str, index: int, number: int, harm: Harm) -> None:
        self.name = name
        self.index = index  # among the encounter's hazards
        self.number = number
        self.harm = harm
        self.zones: list[WrittenZone] = []
        self.is_a_trap = False
        self.targets = "foe"
        self.side = NOBODY  # with none, every unit is its foe
        self.keepers: list[int] | None = (
            None  # if a unit is named, its copies: one of them must be fighting
        )
        self.first_round = 1
        self.every = 1
        self.uses = 0  # no limit
        self.spreads = 0
        self.shape: Shape | None = None
        self.place: list[int] = []
        self._mask: set[int] = set()

    def put_at(self, cells: list[int]) -> None:
        self.place = sorted(set(cells))
        self._mask = set(cells)

    def start_round(self, battle: Battle) -> None:
        is_due = (battle.round - self.first_round) % self.every == 0
        if self.is_a_trap or not (is_due and self._is_ready(battle)):
            return
        if self.targets != "foe" and (self.place or self.shape is None):
            self._act(battle, None)
            return
        # By each unit's own tiebreak, so that the order of the file does not matter.
        ranked = [
            (battle.tiebreak(unit.index, _PICKING + self.index), unit.index)
            for unit in battle.units
            if unit.is_fighting()
            and unit.side != self.side
            and self._catches(battle, unit, self._mask if self.place else None)
        ]
        if ranked:
            self._act(battle, battle.units[min(ranked)[1]])

    def notice(self, battle: Battle, unit: Unit) -> None:
        if (
            self.is_a_trap
            and unit.side != self.side
            and battle.board.altitude(unit.position) == ON_GROUND
            and self._catches(battle, unit, self._mask)
            and self._is_ready(battle)
            and not was_struck(battle, self.number, unit)
        ):
            note_struck(battle, self.number, unit)
            self._act(battle, unit)

    def _is_ready(self, battle: Battle) -> bool:
        if battle.round < self.first_round or 0 < self.uses <= battle.hazard_uses[self.index]:
            return False
        keepers = self.keepers
        return keepers is None or any(battle.units[each].is_fighting() for each in keepers)

    def _catches(self, battle: Battle, unit: Unit, cells: set[int] | None) -> bool:
        """Whether a unit is in these cells, and not high above them; with none, on the board."""
        if not unit.is_active():
            return False
        altitude = battle.board.altitude(unit.position)
        if cells is None or altitude == UNDERGROUND:
            return altitude != UNDERGROUND
        return altitude != HIGH and not cells.isdisjoint(battle.board.cells_of(unit.position))

    def _act(self, battle: Battle, victim: Unit | None) -> None:
        board, shape = battle.board, self.shape
        centre = victim.position if victim is not None else self.place[0] if self.place else -1
        if shape is not None:
            centre = nearest_cell(board, centre, centre) if shape.kind == CUBE else centre
            cells = shape.cells(board, centre, centre)
        elif victim is not None and not self.is_a_trap:
            cells = board.cells_of(centre)
        else:
            cells = self._spread(battle)
        caught = self._caught(battle, victim, cells) if self.harm.effects else []
        if victim is None and not caught and not self._changes_zones(battle, cells):
            return
        uses = battle.hazard_uses.copy()
        uses[self.index] += 1
        battle.hazard_uses = uses
        target = NOBODY if victim is None else victim.index
        trigger = "enter" if self.is_a_trap else "round"
        point = -1 if victim is None and len(self.place) != 1 else centre
        cause = battle.record("hazard", NOBODY, self.name, target, trigger, to_cell=point)
        battle.cause = cause
        if cells and self.harm.effects and self.targets != "foe":
            kind = "place" if shape is None else SHAPES[shape.kind]
            battle.record("shape", NOBODY, self.name, detail=kind, to_cell=point, faces=cells)
        for unit in caught:
            self.harm.strike(battle, unit, NOBODY, centre)
        for definition in self.zones:
            self._lay(battle, definition, cells)

    def _caught(self, battle: Battle, victim: Unit | None, cells: list[int]) -> list[Unit]:
        if victim is not None and self.targets == "foe":
            return [victim]
        mask = set(cells) if self.place or self.shape is not None else None
        return battle.in_fair_order(
            [
                unit.index
                for unit in battle.units
                if (self.targets == "everyone" or unit.side != self.side)
                and (unit is victim or self._catches(battle, unit, mask))
            ]
        )

    def _spread(self, battle: Battle) -> list[int]:
        """Its place, or the cells to which its zone now spreads. Walls and shut doors stop it."""
        cells = battle.board.cells
        for zone in battle.zones:
            if self.spreads > 0 and zone.definition is self.zones[0]:
                reached = set(zone.cells)
                front = zone.cells
                for _ in range(self.spreads):
                    onward = {each for cell in front for each in cells[cell].neighbours}
                    front = sorted(onward - reached)
                    reached.update(front)
                    if not front:
                        break
                return sorted(reached)
        return self.place

    def _changes_zones(self, battle: Battle, cells: list[int]) -> bool:
        for definition in self.zones:
            laid = [zone.cells for zone in battle.zones if zone.definition is definition]
            if definition.rounds > 0 or cells not in laid:
                return True
        return False

    def _lay(self, battle: Battle, definition: WrittenZone, cells: list[int]) -> None:
        for zone in battle.zones:
            if definition.rounds == 0 and zone.definition is definition:
                spread_zone(battle, zone, cells)
                return
        lay_zone(battle, definition, cells, NOBODY, definition.rounds)
