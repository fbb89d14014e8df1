"""Putting units on the board."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from affray.sim.board.bodies import ON_GROUND
from affray.sim.board.cells import AREAS
from affray.sim.core.effects import EffectDef
from affray.sim.core.forms import carry_forms, in_true_form
from affray.sim.core.log import NO_NUMBER
from affray.sim.core.units import ABSENT, DEAD, DOWN, NOBODY, Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle

_LOST_EARLIER: Final = EffectDef("died in an earlier fight")
_LEFT_BEHIND: Final = EffectDef("too hurt to fight")
_NONE: Final[list[int]] = []
_TURNS_A_CELL: Final = 1 << 16  # more than any unit has copies


def spawn_units(battle: Battle, earlier: Battle | None) -> None:
    """Make the units and place them. Those without a cell of their own go in random order."""
    slots = battle.encounter.slots
    unplaced: list[tuple[int, int, int]] = []
    for index, slot in enumerate(slots):
        unit = slot.template.spawn(battle, index, slot.side)
        battle.units.append(unit)
        unit.effects = slot.template.effects
        unit.stock = slot.template.resources.full
        unit.position = slot.rings[0][0]
        unit.board_size = battle.board.size
        is_present = slot.arrives == 0 and slot.summoner == NOBODY
        if earlier is not None and slot.previous_index != NOBODY:
            is_present = _carry(battle, unit, earlier.units[slot.previous_index])
        elif slot.start is not None:
            slot.start.wear(battle, unit)
        if not is_present:
            unit.status = ABSENT
        elif len(slot.rings[0]) > 1 or (slot.copy > 0 and not battle.router.shared):
            # The biggest go first, while there is room for them.
            turn = slot.copy - _TURNS_A_CELL * (battle.board.body_at(unit.position).footprint - 1)
            unplaced.append((turn, battle.tiebreak(index, -1), index))
    if earlier is not None:
        party, left = battle.encounter.party, earlier.pools[earlier.encounter.party]
        battle.set_pool(party, battle.pools[party].after_rest(left, battle.encounter.rest))
    for _, _, index in unplaced:
        battle.units[index].position = -1
    for _, _, index in sorted(unplaced):
        battle.units[index].position = _free_cell(battle, battle.units[index])
    if battle.board.has_layers and not all(
        is_free_for(battle, battle.units[index], battle.units[index].position)
        for _, _, index in unplaced
    ):
        _pack(battle, [battle.units[index] for _, _, index in unplaced])
    if battle.log is not None:
        for unit in battle.units:
            if unit.is_active():
                record_placing(battle, unit)
        for side, name in enumerate(battle.encounter.sides):
            if battle.encounter.surprised[side]:
                battle.record("effect", NOBODY, "surprise", detail=name)
    for unit in battle.units:
        afflict_on_arrival(battle, unit)


def afflict_on_arrival(battle: Battle, unit: Unit) -> None:
    slot = battle.encounter.slots[unit.index]
    if slot.start is not None and slot.previous_index == NOBODY and unit.is_active():
        slot.start.afflict(battle, unit)


def _pack(battle: Battle, units: list[Unit]) -> None:
    """Place units as the scenario's check did, when chance has left no room for some body."""
    slots = battle.encounter.slots
    turns: list[tuple[bool, int, str, int]] = []
    for unit in units:
        footprint = battle.board.body_at(unit.position).footprint
        slot = slots[unit.index]
        turns.append((slot.copy > 0, -footprint, slot.name, unit.index))
        unit.position = -1
    for _, _, _, index in sorted(turns):
        unit = battle.units[index]
        choices = [position for ring in slots[index].rings for position in ring]
        free = [position for position in choices if is_free_for(battle, unit, position)]
        unit.position = free[0] if free else room_near(battle, unit, choices[0])


def record_placing(battle: Battle, unit: Unit, reason: str = "") -> None:
    form = unit.form
    creature = battle.encounter.slots[unit.index].creature if form is None else form.template.name
    footprint = battle.board.body_at(unit.position).footprint
    across = footprint if footprint > 1 else NO_NUMBER
    battle.record(
        "place", unit.index, creature, detail=reason, amount=across, to_cell=unit.position
    )
    if battle.board.altitude(unit.position) != ON_GROUND:
        battle.record_altitude(unit, "place")


def _carry(battle: Battle, unit: Unit, earlier: Unit) -> bool:
    if earlier.status == DEAD or earlier.has(_LOST_EARLIER):
        unit.set_stacks(_LOST_EARLIER, 1)
        return False
    carry_forms(battle, unit, earlier)
    earlier = in_true_form(battle, earlier)
    unit.stock = unit.stock.after_rest(earlier.stock, battle.encounter.rest)
    if earlier.has(_LEFT_BEHIND):
        earlier = earlier.clone()
        earlier.status = DOWN
    can_fight: bool = battle.rules.mechanics.carry(battle, unit, earlier, battle.encounter.rest)
    unit.set_stacks(_LEFT_BEHIND, 0 if can_fight else 1)
    return can_fight


def _free_cell(battle: Battle, unit: Unit) -> int:
    """A random free cell from the first of a unit's rings that has one."""
    rings = battle.encounter.slots[unit.index].rings
    taken = (
        set()
        if battle.router.shared
        else {other.position for other in battle.units if other.is_active()}
    )
    is_plain = not (battle.board.has_layers or battle.board.patches)
    for ring in rings:
        free = [
            (battle.tiebreak(unit.index, cell), cell)
            for cell in ring
            if cell not in taken and (is_plain or is_free_for(battle, unit, cell))
        ]
        if free:
            return min(free)[1]
    return room_near(battle, unit, rings[0][0])


def call_reinforcements(battle: Battle) -> None:
    if max(battle.awaited) == 0:
        return
    due = [
        index for index, slot in enumerate(battle.encounter.slots) if slot.arrives == battle.round
    ]
    for unit in battle.in_fair_order(due):
        if battle.awaited[unit.side] > 0:
            battle.bring_in(unit, _free_cell(battle, unit))


def forget_hidden_foes(battle: Battle, side: int) -> None:
    """Put a side's hidden foes where it last saw them, or as near as there is room."""
    hidden = [unit for unit in battle.units if unit.is_active() and unit.is_hidden_from(side)]
    for unit in hidden:
        unit.position = -1
    for unit in hidden:
        unit.position = room_near(battle, unit, unit.last_seen)


def is_free_for(battle: Battle, unit: Unit, position: int) -> bool:
    return battle.router.holder(battle, unit, position) is None and battle.board.fits(position)


def room_near(battle: Battle, unit: Unit, wanted: int) -> int:
    """The wanted position if it is free, or else the nearest that is.

    Another body's position stands for the same place, on the ground.
    """
    board = battle.board
    if board.has_layers or board.patches:
        return _room_for_body(battle, unit, wanted)
    front = [wanted]
    for cell in front:
        if battle.router.holder(battle, unit, cell) is None:
            return cell
        front.extend(_shuffled(battle, unit, board.positions[cell].neighbours, front))
    return wanted


def _shuffled(battle: Battle, unit: Unit, cells: list[int], seen: list[int]) -> list[int]:
    ranked = [(battle.tiebreak(unit.index, cell), cell) for cell in cells if cell not in seen]
    return [cell for _, cell in sorted(ranked)]


def _room_for_body(battle: Battle, unit: Unit, wanted: int) -> int:
    """Search outwards by cells, never through walls, for a free position that covers one."""
    board = battle.board
    form = unit.form
    slot = battle.encounter.slots[unit.index]
    body = board.body_at(slot.rings[0][0] if form is None else form.template.home)
    is_own = board.body_at(wanted).number == body.number
    if is_own and is_free_for(battle, unit, wanted):
        return wanted
    layer = board.layer_of(wanted if is_own else body.firsts[ON_GROUND])
    crosses_gaps = board.kind != AREAS and (body.fly > 0 or board.altitude(wanted) != ON_GROUND)
    front = board.cells_of(wanted).copy()
    seen = set(front)
    for cell in front:
        for position in _shuffled(battle, unit, board.positions_over(cell, layer), _NONE):
            if is_free_for(battle, unit, position):
                return position
        here = board.unpatched.cells[cell]
        for onward in _shuffled(
            battle, unit, here.touching if crosses_gaps else here.neighbours, _NONE
        ):
            if onward not in seen and not board.unpatched.ground(onward).is_solid():
                seen.add(onward)
                front.append(onward)
    return layer.first + board.cell_of(wanted)
