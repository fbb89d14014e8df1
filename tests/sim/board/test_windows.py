"""Windows, locked doors and doors that start open."""

from itertools import pairwise

import pytest
from doorways import SYSTEMS, TWO_ROOMS, fight
from tabletop import Table
from watching import battles, events_of, standing_still

import affray
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play
from affray.rules.winterdawn.actions.control import Drag
from affray.rules.winterdawn.holds import take_hold
from affray.rules.winterdawn.hooks import Exchange
from affray.scenarios.loading import load
from affray.scenarios.starters import check_board
from affray.sim.spec.graphs import flatten

GRID = {"kind": "grid", "size": [8, 5]}
WALLED = GRID | {"walls": [[4, 0, 4, 5]]}
GAP = [[4, 2, 4, 3]]
GLASS = GRID | {"windows": [[4, 0, 4, 5]]}
WAY_ROUND = GRID | {"windows": [[4, 0, 4, 4]]}
BOOTHS = {"kind": "grid", "size": [2, 3], "windows": [[1, 0, 1, 3]]}
YARD = {"kind": "areas", "areas": {"hall": {"windows": ["yard"]}, "yard": {}}}
HOUSE = {
    "kind": "areas",
    "areas": {
        "hall": {"windows": ["yard"], "links": ["porch"]},
        "porch": {"links": ["path"]},
        "path": {"links": ["yard"]},
        "yard": {},
    },
}
LEFT, RIGHT = 19, 20  # either side of GAP

each_system = pytest.mark.parametrize("system", SYSTEMS)
both_agents = pytest.mark.parametrize("agent", ["basic", "tactician"])


def flat(board):
    return flatten(check_board(board, "board"))


def steps(board):
    return [cell.neighbours for cell in board.cells]


def moves(document, agent, count):
    """Every move of some battles, each of which must be a step that the board allows."""
    encounter, found = load(document).encounter, []
    for number in range(count):
        battle = play(encounter, built_in(agent), number=number)
        found += [row for row in battle.log.rows if row.kind == "move"]
    regions = encounter.rules.board.regions()
    assert [row.name for row in found if regions[row.from_cell] != regions[row.to_cell]] == []
    return found


def test_a_window_stops_the_steps_that_a_wall_would_and_no_sight():
    window, wall = flat(WAY_ROUND), flat(GRID | {"walls": WAY_ROUND["windows"]})
    assert steps(window) == steps(wall)
    assert all(window.sees(0, cell) for cell in range(40))
    assert window.distance(LEFT, RIGHT) == 1


def test_a_window_takes_the_place_of_a_wall():
    board = flat(WALLED | {"windows": GAP})
    assert steps(board) == steps(flat(WALLED))
    assert board.sees(16, 23)
    assert not board.sees(3, 4)


def test_a_window_is_between_the_squares_whose_steps_it_stops():
    board, field = flat(GRID | {"windows": [*GAP, [1, 1, 3, 1]]}), flat(GRID)
    for cell, near in enumerate(steps(field)):
        parted = [onward for onward in near if board.is_window_between(cell, onward)]
        assert parted == [onward for onward in near if onward not in steps(board)[cell]]


@pytest.mark.parametrize("key", ["locked_doors", "open_doors"])
def test_a_locked_door_is_a_wall_and_an_open_one_has_been_opened(key):
    board = flat(WALLED | {key: GAP})
    twin = flat(WALLED) if key == "locked_doors" else flat(TWO_ROOMS).with_open(0)
    assert steps(board) == steps(twin)
    for one in range(40):
        assert [board.sees(one, n) for n in range(40)] == [twin.sees(one, n) for n in range(40)]


def test_among_areas_a_window_counts_for_range_and_sight_but_not_steps():
    board = flat(HOUSE)
    assert (board.distance(0, 3), board.distance(1, 3), board.steps_to([0])[3]) == (1, 2, 3)
    assert (board.cells[0].neighbours, board.cells[3].neighbours) == ([1], [2])
    assert flat(YARD).sees(1, 0)
    assert flat(YARD).cells_apart(1) == (0, 1)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (TWO_ROOMS | {"windows": GAP}, r"windows.0: a line of 'doors' is also between \[3, 2\]"),
        (GRID | {"open_doors": GAP, "locked_doors": GAP}, "a line of 'open_doors' is also"),
        (GRID | {"windows": [[0, 0, 0, 5]]}, "windows.0: this line parts no two squares"),
        (GRID | {"locked_doors": [[4, 2]]}, "write the corners"),
        (GRID | {"kind": "hex", "windows": GAP}, "'hex' has no 'windows'"),
        (GRID | {"kind": "hex", "open_doors": GAP}, "'hex' has no 'open_doors'"),
        (YARD | {"windows": GAP}, "areas.hall.windows = "),
        (YARD | {"areas": {"hall": {"windows": ["hal"]}}}, "did you mean 'hall'"),
        (YARD | {"areas": {"hall": {"windows": ["hall"]}}}, "window to itself"),
        (YARD | {"areas": {"a": {"windows": ["b"]}, "b": {"links": ["a"]}}}, "a link also joins"),
    ],
)
def test_mistakes(board, message):
    with pytest.raises(affray.InputError, match=message):
        check_board(board, "board")


@pytest.mark.parametrize(
    ("board", "places", "cause"),
    [
        (WALLED | {"locked_doors": GAP}, ([0, 0], [7, 0]), "locked door between [3, 2] and [4, 2]"),
        (WALLED | {"windows": GAP}, ([0, 0], [7, 0]), "window between [3, 2] and [4, 2]"),
        (YARD, ("hall", "yard"), "window between 'hall' and 'yard'"),
        (WALLED | {"windows": [[1, 0, 1, 5]]}, ([0, 0], [7, 0]), "to any foe"),
    ],
)
def test_a_warning_of_no_path_names_its_cause(board, places, cause):
    document = fight("terra", board | {"exits": [places[1]]}, *places)
    document["sides"]["red"]["objectives"] = [{"reach": [places[1]]}]
    texts = [text for _, text in load(document).warnings if "no path" in text]
    assert len(texts) == 3
    assert all(text.endswith(cause) for text in texts[: 2 + ("between" in cause)])


def test_a_stored_board_gains_no_keys():
    assert "windows" not in str(load(fight("terra", TWO_ROOMS, [0, 0], [7, 0])).resolved()["board"])


@each_system
@pytest.mark.parametrize(
    ("board", "red", "blue"),
    [(BOOTHS, [0, 1], [1, 1]), (YARD, "hall", "yard")],
    ids=["grid", "areas"],
)
def test_nobody_gets_through_a_window(system, board, red, blue):
    document = fight(system, board, red, blue, count=2) | {"max_rounds": 6}
    gust = {"name": "gust", "trigger": "action", "range": 30, "effects": [{"push": 2}]}
    reaver = document["creatures"]["reaver"] | {"abilities": [gust]}
    moves(document | {"creatures": {"reaver": reaver}}, "random", 25)
    moves(document, "tactician", 1)


@each_system
@both_agents
@pytest.mark.parametrize(
    ("board", "red", "blue"),
    [(GLASS, [2, 2], [5, 2]), (YARD, "hall", "yard")],
    ids=["grid", "areas"],
)
def test_an_archer_shoots_through_a_window(system, agent, board, red, blue):
    document = standing_still(fight(system, board, red, blue, "archer"), "blue")
    (events,) = battles(document | {"max_rounds": 4}, red=agent)
    assert any(event["target"] == "bob" for event in events if event["kind"] != "action")


@each_system
@both_agents
@pytest.mark.parametrize(
    ("board", "red", "blue"),
    [(WAY_ROUND, [2, 0], [7, 0]), (HOUSE, "hall", "yard")],
    ids=["grid", "areas"],
)
def test_a_fighter_walks_round_a_window(system, agent, board, red, blue):
    document = standing_still(fight(system, board, red, blue), "blue")
    (events,) = battles(document | {"max_rounds": 10}, red=agent)
    cells = flat(board).cells
    way = [event["to"] for event in events_of(events, "ann", "move")]
    numbers = [next(n for n, cell in enumerate(cells) if cell.name == name) for name in way]
    assert all(b in cells[a].neighbours for a, b in pairwise(numbers))
    assert blue in way or any(
        event["target"] == "bob" for event in events if event["kind"] != "action"
    )


@pytest.mark.parametrize("board", [GRID, GLASS], ids=["no window", "window"])
def test_a_grappler_does_not_drag_itself_through_a_window(board):
    battle = Table(fight("winterdawn", board, [3, 2], [4, 2])).battle
    ann, bob = battle.units
    take_hold(battle, ann, bob)
    drags = Drag("drag", 1).offers(battle, Exchange(battle, ann, bob, ann.weapon, 3), 1)
    assert bool(drags) == (board is GRID)


@each_system
def test_a_door_that_starts_open_needs_no_opening(system):
    document = standing_still(fight(system, WALLED | {"open_doors": GAP}, [0, 0], [7, 0]), "blue")
    for events in battles(document | {"max_rounds": 10}, 2, red="basic"):
        assert not events_of(events, "ann", "door")
        assert "4,2" in [event["to"] for event in events_of(events, "ann", "move")]
