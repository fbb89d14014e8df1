"""An imported map's windows, rock and starter scenario, and how `check` shows it."""

import io
import json
import warnings
from base64 import b64encode
from pathlib import Path

import pytest
from doorways import TWO_ROOMS, fight
from PIL import Image

import affray
from affray.results.board_data import plan_of
from affray.results.drawing import Token, draw
from affray.scenarios.loading import load
from affray.scenarios.starters import check_board


def points(*numbers):
    return [{"x": x, "y": y} for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def box(left, top, right, bottom):
    return points(left, top, right, top, right, bottom, left, bottom, left, top)


def portal(*ends, **keys):
    return {"bounds": points(*ends), **keys}


def write_map(walls, portals=(), size=(20, 12), **keys):
    resolution = {"map_size": {"x": size[0], "y": size[1]}}
    content = {"resolution": resolution, "line_of_sight": walls, "portals": portals} | keys
    Path("map.dd2vtt").write_text(json.dumps(content))
    return "map.dd2vtt"


# Two rooms, which are much smaller than what is outside them.
TOMB = [box(2, 2, 10, 6), points(6, 2, 6, 6)]
DOOR = portal(6, 3, 6, 4)
INSIDE = {(x, y) for x in range(2, 10) for y in range(2, 6)}
EVERYWHERE = {(x, y) for x in range(20) for y in range(12)}


def floor_of(board):
    graph = check_board(board, "board")
    return {place for place, ground in graph.nodes(data="ground") if not ground.blocked}


def on_map(red=(3, 3), blue=(8, 3), **keys):
    return fight("terra", {"file": "map.dd2vtt", **keys}, list(red), list(blue))


@pytest.mark.parametrize(
    ("walls", "portals", "floor"),
    [
        (TOMB, [DOOR], INSIDE),
        (TOMB[:1], [], INSIDE),
        (TOMB, [DOOR, portal(2, 3, 2, 4)], EVERYWHERE),
        (TOMB, [DOOR, portal(2, 3, 2, 4, closed=False)], EVERYWHERE),
        ([points(9, 0, 9, 12)], [], EVERYWHERE),
        ([box(2, 2, 4, 3)], [], EVERYWHERE - {(2, 2), (3, 2)}),
        ([box(2, 2, 6, 6)], [], EVERYWHERE),
        ([*TOMB, box(3, 3, 5, 5)], [DOOR], INSIDE - {(3, 3), (3, 4), (4, 3), (4, 4)}),
        ([*TOMB, box(12, 2, 14, 4)], [DOOR], INSIDE | {(12, 2), (12, 3), (13, 2), (13, 3)}),
    ],
    ids=[
        *("tomb", "cave", "front door", "window", "no outer wall", "boulder", "unclear"),
        *("pillar", "sealed room"),
    ],
)
def test_what_becomes_rock(walls, portals, floor):
    found = affray.import_file(write_map(walls, portals))
    assert floor_of(found.document["board"]) == floor
    assert ("made rock" in str(found)) == (floor != EVERYWHERE)


@pytest.mark.parametrize("portals", [[DOOR], [DOOR, portal(2, 3, 2, 4)]], ids=["rock", "yard"])
def test_the_starter_puts_the_sides_in_different_rooms(portals):
    found = affray.import_file(write_map(TOMB, portals), system="rhod")
    party, foes = (
        {tuple(unit["at"]) for unit in side["units"].values()}
        for side in found.document["sides"].values()
    )
    assert party | foes <= INSIDE
    assert {x < 6 for x, _ in party} == {x >= 6 for x, _ in foes} != {True, False}
    assert load(found.document).warnings == []


def test_a_freestanding_window_makes_no_hole_in_a_wall_nearby():
    loose = portal(6.3, 3.1, 6.3, 3.4, closed=False, freestanding=True)
    assert "windows" not in affray.import_file(write_map(TOMB, [loose])).document["board"]


@pytest.mark.parametrize(
    "changes",
    [
        {"sides.red.units.ann.at": [0, 0]},
        {"sides.red.units.ann": {"creature": "reaver", "zone": [[0, 0], [1, 9]]}},
        {"sides.red.objectives": [{"reach": [[0, 0]]}]},
        {"board.exits": [[0, 0]]},
        {"tactics": {"post": {"lines": [{"do": "hold", "at": [0, 0]}]}}},
        {
            "party": "red",
            "then": [{"at": [0, 0], "sides": {"late": {"units": {"reaver": {"at": [3, 3]}}}}}],
        },
    ],
    ids=["at", "zone", "objective", "exit", "tactics", "later fight"],
)
def test_rock_that_a_scenario_uses_is_kept_as_floor(changes):
    write_map(TOMB, [DOOR])
    loaded = load(on_map(), changes)
    assert floor_of(loaded.resolved()["board"]) == EVERYWHERE
    assert any("kept as floor" in text for _, text in loaded.warnings)


def test_a_zone_leaves_out_the_rock():
    write_map(TOMB, [DOOR])
    loaded = load(
        on_map(), {"sides.red.units.ann": {"creature": "reaver", "zone": [[0, 0], [4, 9]]}}
    )
    assert (floor_of(loaded.resolved()["board"]), loaded.warnings) == (INSIDE, [])


def test_a_scenario_s_lines_take_the_place_of_the_map_s():
    write_map(TOMB, [DOOR, portal(6, 4, 6, 6, closed=False)])
    board = load(on_map(locked_doors=[[6, 3, 6, 4]], open_doors=[[6, 5, 6, 6]])).file.board
    assert (board.doors, board.windows) == ([], [[6, 4, 6, 5]])
    assert load(on_map(windows=[[6, 2, 6, 3]])).file.board.windows == [[6, 2, 6, 3], [6, 4, 6, 6]]
    for keys in ({"doors": [[6, 4, 6, 6]]}, {"walls": [[6, 0, 6, 12]]}, {"windows": []}):
        assert load(on_map(**keys)).file.board.windows == []


def test_a_door_that_a_scenario_adds_opens_the_outside():
    write_map(TOMB, [DOOR])
    assert floor_of(load(on_map(open_doors=[[2, 3, 2, 4]])).resolved()["board"]) == EVERYWHERE


def test_notes_are_said_by_check_and_not_by_a_run():
    write_map(TOMB, [DOOR])
    checked = affray.check(on_map())
    assert (len(checked.notes), checked.warnings) == (2, [])
    assert "made rock" in str(checked)
    with warnings.catch_warnings():
        warnings.simplefilter("error", affray.ScenarioWarning)
        assert affray.run(on_map(), 1, jobs=1).summary["warnings"] == []


def tiled(*layers, **keys):
    size = {"width": 8, "height": 6, "tilewidth": 10, "tileheight": 10}
    Path("map.tmj").write_text(json.dumps(size | {"layers": layers} | keys))
    return affray.import_file("map.tmj")


def upright(row, **keys):
    return {"x": 30, "y": 10 * row, "polyline": points(0, 0, 0, 10), **keys}


def test_tiled_s_doors_and_windows():
    locked = {"properties": [{"name": "locked", "value": True}]}
    found = tiled(
        {"name": "Walls", "objects": [upright(0), upright(1, type="Window")]},
        {"name": "Doors", "objects": [upright(2), upright(3, **locked), upright(4, name="open")]},
        {"objects": [upright(2, name="window"), {"name": "door", "width": 10, "height": 10}]},
        {"name": "Walls and doors", "objects": [upright(5)]},
    )
    assert {key: lines for key, lines in found.document["board"].items() if key[-1] == "s"} == {
        "walls": [[3, 0, 3, 1], [3, 5, 3, 6]],
        "windows": [[3, 1, 3, 2]],
        "doors": [[3, 2, 3, 3]],
        "locked_doors": [[3, 3, 3, 4]],
        "open_doors": [[3, 4, 3, 5]],
    }
    notes = " ".join(found.notes["note"].to_pylist())
    assert "draw them as polylines" in notes
    assert "lie on another" in notes


def test_what_is_outside_tiled_s_wall_tiles_is_rock():
    drawn = "........" + ".######." + ".#....#." * 3 + ".######."
    layer = {"name": "walls", "width": 8, "height": 6, "data": [int(c == "#") for c in drawn]}
    floor = floor_of(tiled(layer).document["board"])
    assert floor == {(x, y) for x in range(2, 6) for y in range(2, 5)}


def test_show_numbers_every_column_and_marks_each_border():
    board = {"kind": "grid", "size": [12, 2], "walls": [[1, 0, 1, 1]], "doors": [[2, 0, 2, 1]]}
    board |= {"open_doors": [[3, 0, 3, 1]], "locked_doors": [[4, 0, 4, 1]]}
    board |= {"windows": [[5, 0, 5, 1, 6, 1]]}
    drawn = str(draw(plan_of(check_board(board, "")), [Token("ogre", "red", (6, 7, 18, 19))]))
    assert [line.rstrip() for line in drawn.splitlines()[:5]] == [
        "                        1 1",
        "    0 1 2 3 4 5 6 7 8 9 0 1",
        "  0 .|./.,.%.=. O O . . . .",
        "              =",
        "  1 . . . . . . O O . . . .",
    ]
    assert "/ shut door; , open door; % locked door; = window" in drawn


def test_show_names_the_windows_of_areas():
    board = {"kind": "areas", "areas": {"hall": {"windows": ["yard"]}, "yard": {}}}
    drawn = str(affray.check(fight("terra", board, "hall", "yard"), show=True).board)
    assert "yard; has a window to hall" in drawn
    assert "leads to" not in drawn


def colours_in(path):
    return {colour for _, colour in Image.open(path).getcolors(1 << 24)}


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_a_picture_is_drawn_over_the_map_s_image(kind):
    image = io.BytesIO()
    Image.new("RGB", (40, 24), (0, 255, 0)).save(image, kind, lossless=True)
    name = write_map(TOMB, [DOOR], image=b64encode(image.getvalue()).decode())
    assert (0, 255, 0) in colours_in(affray.check(name, picture="map.png").picture)
    assert {(0, 255, 0), (0xD5, 0x5E, 0)} <= colours_in(
        affray.check(on_map(), picture="a.png").picture
    )


def test_an_image_that_cannot_be_read_is_noted():
    checked = affray.check(write_map(TOMB, image="maps/tomb.webp"), picture="map.png")
    assert "no image that can be read" in checked.notes[-1]
    assert checked.picture.exists()


def test_a_picture_replaces_a_file_only_if_told_to():
    document = fight("terra", {"kind": "hex", "size": [5, 4]}, [0, 0], [4, 3])
    Path("a.png").write_text("mine")
    with pytest.raises(affray.InputError, match="another --picture, or add --overwrite"):
        affray.check(document, picture="a.png")
    assert Path("a.png").read_text() == "mine"
    assert Image.open(affray.check(document, picture="a.png", overwrite=True).picture).width > 100


@pytest.mark.parametrize(
    ("scenario", "options", "message"),
    [
        (fight("terra", TWO_ROOMS, [0, 0], [7, 0]), {"picture": "a.jpg"}, "end its name in .png"),
        (fight("terra", TWO_ROOMS, [0, 0], [7, 0]), {"overwrite": True}, "name one"),
        ("heroes3d6-gatehouse", {"picture": "a.png"}, "squares or hexes"),
        ("map.dd2vtt", {"agents": {"red": "basic"}}, "only a map"),
    ],
)
def test_mistakes_in_asking_for_a_picture(scenario, options, message):
    with pytest.raises(affray.InputError, match=message):
        affray.check(scenario, **options)
    assert list(Path().iterdir()) == []
