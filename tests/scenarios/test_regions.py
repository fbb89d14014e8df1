import tomllib

import pytest
from doorways import SYSTEMS, TWO_ROOMS, fight
from tabletop import grid

import affray
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play
from affray.scenarios.loading import load
from affray.sim.spec.errors import InputError

ZONE_IN_ROCK = '''
system = "terra"
sides.party = { agent = "basic", units.warden = { at = [0, 1], count = 3 } }
sides.wild = { agent = "basic", units.lurker = { zone = [[4, 0], [8, 2]], count = 2 } }
creatures.lurker = { grit = 2, fearless = true }

[board]
kind = "grid"
map = """
.......##
.......#.
.......##
"""
'''
CAVE = grid(".#....##", "##....#.", "##....##")
WHOLE = [[0, 0], [7, 2]]
NO_PATH = "no path leads from here to any foe"


def in_the_cave(red, blue, system="shroud", board=CAVE):
    document = fight(system, board, None, None) | {"max_rounds": 2}
    document["sides"]["red"]["units"] = {"reaver": red}
    document["sides"]["blue"]["units"] = {"guard": blue}
    return document


def starts(document, count=40):
    """Every cell that anyone starts or arrives in."""
    encounter = load(document).encounter
    played = (play(encounter, built_in("basic"), number=number) for number in range(count))
    rows = [row for battle in played for row in battle.log.rows if row.kind == "place"]
    return {encounter.rules.board.cells[row.to_cell].name for row in rows}


def warnings(document):
    return [(key, text) for key, text in load(document).warnings if "path" in text]


def test_a_zone_that_takes_in_a_sealed_cell_gives_no_draws():
    run = affray.run(tomllib.loads(ZONE_IN_ROCK), 60, seed=1, jobs=1)
    assert run.summary["outcomes"]["draw"]["count"] == 0


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "red", [{"at": [2, 1]}, {"zone": WHOLE}, {"zone": WHOLE, "arrives": 2}], ids=str
)
def test_zones_use_all_of_the_fight_s_ground_and_no_other(system, red):
    document = in_the_cave(red, {"zone": WHOLE, "count": 3}, system)
    assert starts(document, 30) == {f"{x},{y}" for x in range(2, 6) for y in range(3)}
    assert warnings(document) == []


def test_among_areas_too():
    board = {"kind": "areas", "areas": {"vault": {}, "hall": {"links": ["yard"]}, "yard": {}}}
    document = in_the_cave({"at": "yard"}, {"zone": ["vault", "hall"]}, board=board)
    assert starts(document) == {"hall", "yard"}


def test_a_zone_keeps_each_room_that_has_a_foe():
    document = in_the_cave({"at": [0, 0]}, {"zone": [[1, 0], [3, 0]]}, board=grid("..#.."))
    document["sides"]["red"]["units"]["archer"] = {"at": [4, 0]}
    assert starts(document) == {"0,0", "1,0", "3,0", "4,0"}


def test_a_zone_that_is_all_cut_off_is_named():
    document = in_the_cave({"at": [2, 1]}, {"zone": [[6, 0], [7, 2]]})
    assert ("sides.blue.units.guard.zone", NO_PATH) in warnings(document)


def test_sealed_cells_are_no_room():
    with pytest.raises(InputError, match="13 units start where there are 12 open cells"):
        load(in_the_cave({"at": [2, 1]}, {"zone": WHOLE, "count": 12}))


@pytest.mark.parametrize(("count", "columns"), [(20, "0123"), (21, "01234")])
def test_copies_fill_their_room_before_any_starts_behind_its_door(count, columns):
    document = in_the_cave({"at": [3, 2], "count": count}, {"at": [7, 0]}, board=TWO_ROOMS)
    assert {name[0] for name in starts(document, 2)} == {*columns, "7"}


def test_an_exit_or_an_objective_out_of_reach_is_named():
    document = in_the_cave({"at": [2, 1]}, {"at": [5, 1]}, board=CAVE | {"exits": [[2, 0], [7, 1]]})
    document["sides"]["blue"]["objectives"] = [{"survive": 2}, {"hold": [[0, 0]]}]
    assert [key for key, _ in warnings(document)] == [
        "board.exits.1",
        "sides.blue.objectives.1.hold",
    ]


def test_a_sealed_cell_of_an_objective_draws_nobody():
    board = grid(".#......#.", "#########.", "..........")
    document = in_the_cave({"at": [2, 0]}, {"at": [0, 2]}, board=board)
    document["sides"]["red"]["objectives"] = [{"reach": [[0, 0], [7, 0]]}]
    assert play(load(document).encounter, built_in("tactician")).result_for("red") == 1
