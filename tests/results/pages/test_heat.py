from base64 import b64decode
from collections import Counter

import pytest
from doorways import TWO_ROOMS

from affray.results.board_data import STROKES, cells_covered, plan_of
from affray.results.pages.heat import heat_map
from affray.scenarios.loading import load
from affray.scenarios.starters import check_board

LINES = {"windows": [[4, 0, 4, 1]], "open_doors": [[4, 1, 4, 2]], "locked_doors": [[4, 3, 4, 4]]}
AREAS = {"kind": "areas", "areas": {"hall": {"windows": ["yard"]}, "yard": {}}}


@pytest.mark.parametrize(
    ("board", "kinds"), [(TWO_ROOMS | LINES, [*LINES, "doors"]), (AREAS, ["windows"])]
)
def test_a_heat_map_draws_and_names_doors_and_windows(board, kinds):
    plan = plan_of(check_board(board, "board"))
    chart = heat_map("Falls", plan, Counter(plan.names[:1]), "#0072b2", "falls")
    drawn = b64decode(chart[2].partition(",")[2]).decode()
    for stroke in map(STROKES.get, kinds):
        assert stroke.words in drawn
        assert drawn.count(stroke.colour) > 1


@pytest.mark.parametrize("kind", ["grid", "hex"])
@pytest.mark.parametrize("corner", [[2, 0], [2, 1]])
def test_a_big_unit_is_counted_in_each_cell_that_it_covers(kind, corner):
    document = {
        "system": "shroud",
        "board": {"kind": kind, "size": [8, 5]},
        "sides": {
            "red": {"units": {"large_drake": {"at": corner}}},
            "blue": {"units": {"templar": {"at": [7, 0]}}},
        },
    }
    encounter = load(document).encounter
    board = encounter.rules.board
    covered = [board.cells[cell].name for cell in board.cells_of(encounter.slots[0].rings[0][0])]
    plan = plan_of(check_board(document["board"], "board"))
    assert cells_covered(plan, Counter([(covered[0], 3)])) == Counter(covered)
