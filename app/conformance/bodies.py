"""The checks of big, flying and burrowing creatures."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import Any

from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play, require, watching
from affray.scenarios.loading import load
from affray.sim.board.bodies import UNDERGROUND, outline
from affray.sim.board.cells import GRID, HEX
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import ACTION, Decision
from affray.sim.core.options import Option
from affray.sim.core.units import Unit


def _at_each_action(document: dict[str, Any], check: Callable[[Battle], None]) -> None:
    def inspect(decision: Decision, chosen: Option) -> None:
        if decision.kind == ACTION:  # in mid-move, a unit may be passing through an ally
            check(decision.battle)

    for encounter in load(document).encounters:
        for agent in ("random", "basic", "tactician"):
            play(encounter, watching(inspect, agent=built_in(agent)))


def keeps_bodies_apart(document: dict[str, Any]) -> None:
    """Bodies keep their size, and overlap no wall, nor each other unless cells are shared."""

    def check(battle: Battle) -> None:
        present = [unit for unit in battle.units if unit.is_active()]
        for unit in present:
            _check_body(battle, unit)
        cells = [cell for unit in present for cell in battle.board.cells_of(unit.position)]
        require(battle.router.shared or len(set(cells)) == len(cells), "two bodies overlap")

    _at_each_action(document, check)


def _check_body(battle: Battle, unit: Unit) -> None:
    """Judge by the cells themselves, and not by the board's own note of where a body fits."""
    board, slot = battle.board, battle.encounter.slots[unit.index]
    layer, cells = board.layer_of(unit.position), board.cells_of(unit.position)
    home = slot.rings[0][0] if unit.form is None else unit.form.template.home
    require(layer.body is board.body_at(home), f"{slot.name} has another's body")
    whole = len(outline(board.kind == HEX, layer.body.footprint))
    require(len(cells) == whole, f"{slot.name} sticks out of the board")
    for cell in cells if layer.altitude != UNDERGROUND else []:
        ground = board.ground(cell)
        is_barred = ground.is_solid() if layer.is_airborne else ground.blocked
        require(not is_barred, f"{slot.name} is in a wall")
        for onward in (cell + 1, cell + board.columns) if board.kind == GRID else ():
            is_parted = onward in cells and onward not in board.cells[cell].touching
            require(
                not is_parted or board.span(cell, onward) > 2, f"a wall runs through {slot.name}"
            )


def sight_is_mutual(document: dict[str, Any]) -> None:
    """Whoever is seen sees, and range is the same both ways."""

    def check(battle: Battle) -> None:
        board = battle.board
        positions = [unit.position for unit in battle.units if unit.is_active()]
        for one, other in combinations(positions, 2):
            require(board.sees(one, other) == board.sees(other, one), "sight is not mutual")
            require(board.distance(one, other) == board.distance(other, one), "range is not mutual")

    _at_each_action(document, check)
