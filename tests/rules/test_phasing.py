"""Creatures that pass through walls, in every system."""

import pytest
from tabletop import Table, grid, scenario
from watching import standing_still

import affray
from affray.conformance.bodies import keeps_bodies_apart
from affray.scenarios.loading import load
from affray.sim.board.patches import GroundChange, Patch
from affray.sim.kit.moves import STEPPING

SPEEDS = {"heroes3d6": 2, "rhod": 30, "shroud": 6, "terra": 6, "winterdawn": 9}
WOLF = {"extend": "wolf"}
SYSTEMS = pytest.mark.parametrize("system", SPEEDS)
BORDER = [[3, 0, 3, 3]]
BOARDS = {
    "rock": grid(*["..##..."] * 3),
    "hexes": grid(*[". . # # . . ."] * 3, kind="hex"),
    **{kind: grid(*["......."] * 3) | {kind: BORDER} for kind in ("walls", "doors", "windows")},
}


def haunting(system, board, speed=None, here=(0, 0), there=(6, 1), **more):
    ghost = WOLF | {"speeds": {"phase": speed or SPEEDS[system]}} | more
    here, there = (each if isinstance(each, str) else list(each) for each in (here, there))
    document = scenario(system, board, red={"ann": (ghost, here)}, blue={"bob": (WOLF, there)})
    return document | {"max_rounds": 4}


def haunt(document, folder, agent="basic"):
    """Play a battle, and check that the ghost gets to its foe by phasing."""
    run = affray.run(document, 1, seed=1, jobs=1, out=folder, log="events", agents={"red": agent})
    assert not [each for each in run.summary["warnings"] if "no path" in each or "wide" in each]
    events = [row for row in run.events.to_pylist() if row["actor"] == "ann"]
    assert ("move", "phase") in [(row["kind"], row["name"]) for row in events]
    assert agent != "basic" or "attack" in [row["kind"] for row in events]
    assert "door" not in [row["kind"] for row in events]
    return run


@pytest.mark.parametrize("system", [name for name in SPEEDS if name != "heroes3d6"])
@pytest.mark.parametrize("footprint", [1, 2])
@pytest.mark.parametrize("barrier", BOARDS)
def test_a_ghost_passes_and_attacks(system, footprint, barrier, tmp_path):
    document = haunting(system, BOARDS[barrier], footprint=footprint)
    haunt(standing_still(document, "blue"), tmp_path)  # or it would come to the door


@SYSTEMS
@pytest.mark.parametrize("agent", ["basic", "brute", "tactician"])
def test_among_areas_it_passes_a_window(system, agent, tmp_path):
    areas = {"crypt": {}, "vault": {"windows": ["crypt", "hall"]}, "hall": {}}
    board = {"kind": "areas", "areas": areas}
    run = haunt(haunting(system, board, here="crypt", there="hall"), tmp_path, agent)
    assert ", phasing" in affray.replay(run).text


@pytest.mark.parametrize("agent", ["brute", "pack", "tactician", "search"])
def test_every_agent_finds_the_way(agent, tmp_path):
    haunt(haunting("shroud", BOARDS["rock"]), tmp_path, agent)


@pytest.mark.parametrize("speeds", [{"phase": 9}, {"phase": 9, "fly": 18}])
@pytest.mark.parametrize("barrier", ["rock", "walls"])
def test_one_that_cannot_walk_gets_through(speeds, barrier, tmp_path):
    document = haunting("winterdawn", BOARDS[barrier], speeds=speeds)
    document["creatures"]["ann"]["speed"] = 0
    haunt(document, tmp_path)


@pytest.mark.parametrize("system", ["rhod", "winterdawn"])
@pytest.mark.parametrize("barrier", ["rock", "hexes", "doors"])
def test_no_move_ends_in_anything_solid(system, barrier):
    keeps_bodies_apart(haunting(system, BOARDS[barrier], footprint=2))


@pytest.mark.parametrize(
    ("board", "speed", "is_cut_off"),
    [
        (grid(*["..###.."] * 3), 4, False),
        (grid(*["..###.."] * 3), 3, True),
        (grid(*["...v..."] * 3, v={"blocked": True}), 6, True),
    ],
)
def test_too_thick_a_wall_or_a_chasm_cuts_it_off(board, speed, is_cut_off):
    warnings = load(haunting("shroud", board, speed)).warnings
    assert any("no path" in str(each) for each in warnings) == is_cut_off


def test_it_pays_its_speed_through_a_door_and_walks_once_that_is_open():
    battle = Table(haunting("shroud", BOARDS["doors"], 3, here=(2, 0))).battle
    here = battle.units[0].position
    assert battle.board.beyond_shut_doors(here) == []
    for way, half_cells in (("phase", 4), ("", 2)):
        assert battle.board.way_of_moving(here, here + 1) == way
        assert battle.router.cost_along(battle, here, [here + 1]) == half_cells
        battle.board = battle.board.with_open(0)


def test_it_does_not_come_out_in_a_wall_that_was_raised():
    battle = Table(haunting("shroud", BOARDS["rock"], here=(1, 0))).battle
    here, wall = battle.units[0].position, GroundChange()
    wall.wall = True
    assert battle.board.is_a_step(here, here + 3)
    assert not battle.board.with_patches([Patch([4], wall)]).is_a_step(here, here + 3)


def test_a_long_step_does_not_slip_past_a_guard():
    battle = Table(
        haunting("shroud", BOARDS["rock"]) | {"rulings": {"opportunity_attacks": True}}
    ).battle
    assert STEPPING.steps_unheard(battle, battle.units[0]) == 0
