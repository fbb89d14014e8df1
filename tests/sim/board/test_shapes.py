"""Shapes as masks of cells, and the patches that zones lay."""

import pytest
from kits import KITS
from tabletop import grid, road

from affray.sim.board.patches import GroundChange, Patch
from affray.sim.board.shapes import BURST, CONE, CUBE, LINE, Shape

SHROUD = KITS[2]
OPEN = ["." * 9] * 9


def board_of(written, footprint=1, at=(0, 0)):
    places = ("a", "a") if written["kind"] == "areas" else (list(at), [1, 0])
    red = {"ann": (SHROUD.sturdy | {"footprint": footprint}, places[0])}
    table = SHROUD.table(red, {"bob": (SHROUD.sturdy, places[1])}, written)
    return table.battle.board, table["ann"].position


def names(board, cells):
    return " ".join(board.cells[cell].name for cell in cells)


@pytest.mark.parametrize(
    ("kind", "shape", "size", "count"),
    [
        *[("grid", BURST, 2, 25), ("grid", CUBE, 2, 4), ("grid", CUBE, 3, 9)],
        *[("hex", BURST, 2, 19), ("hex", CUBE, 2, 3), ("hex", CUBE, 3, 7)],
    ],
)
def test_the_size_of_a_placed_shape(kind, shape, size, count):
    board, _ = board_of(grid(*OPEN, kind=kind))
    cells = Shape(shape, size).cells(board, 0, 40)
    assert len(cells) == count
    assert 40 in cells


@pytest.mark.parametrize("kind", ["grid", "hex"])
def test_a_line_has_one_cell_at_each_distance_in_every_direction(kind):
    board, _ = board_of(grid(*OPEN, kind=kind))
    for point in set(range(81)) - {40}:
        cells = Shape(LINE, 4).cells(board, 40, point)
        assert sorted(board.distance(40, cell) for cell in cells) == [1, 2, 3, 4]
        assert point in cells or board.distance(40, point) > 4


def test_a_cone_starts_at_the_edge_of_a_big_body():
    board, dragon = board_of(grid(*OPEN), 3, (0, 3))
    assert names(board, Shape(CONE, 2).cells(board, dragon, 44)) == "4,3 3,4 4,4 4,5"


def test_walls_and_shut_doors_stop_a_shape_and_fog_does_not():
    board, _ = board_of(grid("..f..#.", f={"opaque": True}) | {"doors": [[4, 0, 4, 1]]})
    line = Shape(LINE, 6)
    assert line.cells(board, 0, 1) == [1, 2, 3]
    assert line.cells(board.with_open(0), 0, 1) == [1, 2, 3, 4]
    assert line.cells(board, 0, 1) == [1, 2, 3]


def test_shapes_among_areas():
    board, _ = board_of(road("a", "b", "c", "d"))
    found = [Shape(kind, size).cells(board, 0, 2) for kind, size in enumerate([1, 1, 2, 2])]
    assert [names(board, cells) for cells in found] == ["b c d", "c", "c", "b c"]


def test_a_patch_of_wall_stops_steps_sight_and_shapes_on_its_own_board_alone():
    board, _ = board_of(grid("......"))
    wall = GroundChange()
    wall.wall = True
    walled, line = board.with_patches([Patch([3], wall)]), Shape(LINE, 5)
    assert [each.is_a_step(2, 3) for each in (walled, board)] == [False, True]
    assert [each.sees(0, 5) for each in (walled, board)] == [False, True]
    assert [len(line.cells(each, 0, 1)) for each in (walled, board)] == [2, 5]
    assert walled.with_patches([]) is board
