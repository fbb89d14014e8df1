from base64 import b64decode
from collections import Counter

import pytest
from doorways import TWO_ROOMS

from affray.results.board_data import STROKES, plan_of
from affray.results.pages.heat import heat_map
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
