import tomllib
from itertools import product
from math import dist

import pytest
from tabletop import grid

import affray
from affray.scenarios.boards import build_graph
from affray.scenarios.schema import Board
from affray.sim.spec.graphs import flatten

SHOT_BETWEEN_TWO_CRATES = '''
system = "shroud"
max_rounds = 1
sides.party = { agent = "basic", units.archer = { at = [0, 0] } }
sides.foes = { agent = "basic", units.lookout = { at = [4, 4] } }
creatures.archer = { hp = 50, ac = 3, sw = 9, weapons = [{ name = "bow", damage = 1, range = 12 }] }
creatures.lookout = { extend = "archer" }

[board]
kind = "grid"
map = """
......
......
......
....c.
...c..
......
"""
legend.c = { blocked = true, cover = "high" }
'''


def flat(document):
    return flatten(build_graph(Board.model_validate(document), []))


def test_a_shot_on_an_exact_diagonal_is_hindered():
    units = affray.run(tomllib.loads(SHOT_BETWEEN_TWO_CRATES), 600, seed=1, jobs=1).units
    hits = [row["hits"] for row in units.to_pylist() if row["unit"] == "archer"]
    assert sum(hits) / 600 == pytest.approx(1 / 3, abs=0.06)


@pytest.mark.parametrize("origin", [0, 4, 8])
def test_the_better_of_the_two_cells_counts(origin):
    legend = {"l": {"cover": "low"}, "h": {"cover": "high"}}
    board = flat(grid("...", "..l", ".h.", **legend))
    assert board.cover_from(origin, 8) == (0 if origin == 8 else 3)


def test_cover_counts_past_the_end_of_a_thin_wall():
    board = flat(grid("...", ".c.", "...", c={"cover": "high"}) | {"walls": [[2, 2, 3, 2]]})
    assert board.cover_from(0, 8) == 3


@pytest.mark.parametrize("kind", ["grid", "hex"])
def test_a_cell_beside_the_target_covers_it_just_when_the_line_touches_that_cell(kind):
    """Against plain geometry: a point is in the cells whose centres are nearest to it."""
    side, target = 13, 6 * 13 + 6
    centres = [
        (x + y % 2 / 2, y * 3**0.5 / 2) if kind == "hex" else (x, y)
        for y, x in product(range(side), repeat=2)
    ]
    beside = flat({"kind": kind, "size": [side, side]}).cells[target].neighbours
    boards = {}
    for cell in beside:
        marks = "." * cell + "c" + "." * (side * side - cell - 1)
        rows = [marks[start : start + side] for start in range(0, len(marks), side)]
        boards[cell] = flat(grid(*rows, kind=kind, c={"cover": "high"}))
    near = [centre for centre in centres if dist(centre, centres[target]) < 3]
    (x, y), touched = centres[target], set()
    for origin, (far_x, far_y) in enumerate(centres):
        for part in range(0 if origin == target else 121):
            point = (x + (far_x - x) * part / 120, y + (far_y - y) * part / 120)
            if dist(point, (x, y)) < 2.2:
                least = min(dist(point, centre) for centre in near) + 1e-9
                touched |= {(origin, c) for c in beside if dist(point, centres[c]) <= least}
    touched = {(origin, cell) for origin, cell in touched if origin != cell}
    covered = {
        (origin, cell)
        for origin, cell in product(range(len(centres)), beside)
        if boards[cell].cover_from(origin, target)
    }
    assert covered == touched
