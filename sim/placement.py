"""Putting units on the board."""

from __future__ import annotations

from typing import TYPE_CHECKING

from affray.sim.units import Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle


def muster(battle: Battle) -> None:
    """Make the units and place them. Copies take the nearest free cells, and equals go by lot."""
    slots = battle.encounter.slots
    copies: list[tuple[int, int, int]] = []
    for index, slot in enumerate(slots):
        unit = slot.blueprint.spawn(battle, index, slot.side)
        battle.units.append(unit)
        if slot.copy == 0 or battle.router.shared:
            unit.cell = slot.rings[0][0]
        else:
            copies.append((slot.copy, battle.lot(index, -1), index))
    if copies:
        taken = {unit.cell for unit in battle.units}
        for _, _, index in sorted(copies):
            unit = battle.units[index]
            unit.cell = _free_cell(battle, unit, slots[index].rings, taken)
            taken.add(unit.cell)
    if battle.log is not None:
        for unit in battle.units:
            battle.record("place", unit.index, slots[unit.index].creature, to_cell=unit.cell)


def _free_cell(battle: Battle, unit: Unit, rings: list[list[int]], taken: set[int]) -> int:
    for ring in rings:
        free = [(battle.lot(unit.index, cell), cell) for cell in ring if cell not in taken]
        if free:
            return min(free)[1]
    raise ValueError(f"no room for {battle.encounter.slots[unit.index].name}")


def forget_hidden_foes(battle: Battle, side: int) -> None:
    """Put a side's hidden foes where it last saw them, or as near as there is room."""
    hidden = [unit for unit in battle.units if unit.is_active() and unit.is_hidden_from(side)]
    for unit in hidden:
        unit.cell = -1
    for unit in hidden:
        unit.cell = room_near(battle, unit, unit.last_seen)


def room_near(battle: Battle, unit: Unit, wanted: int) -> int:
    """The wanted cell if it is free, or else the nearest that is."""
    front = [wanted]
    for cell in front:
        if battle.router.holder(battle, unit, cell) is None:
            return cell
        ranked = [
            (battle.lot(unit.index, onward), onward)
            for onward in battle.board.cells[cell].neighbours
        ]
        front.extend([onward for _, onward in sorted(ranked) if onward not in front])
    return wanted
