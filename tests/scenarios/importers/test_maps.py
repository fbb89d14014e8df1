import gzip
import json
import struct
import zlib
from base64 import b64encode
from itertools import combinations, product
from math import dist
from pathlib import Path

import pyarrow as pa
import pytest
from paths import ROOT

import affray
from affray import InputError
from affray.scenarios.loading import load
from affray.scenarios.starters import check_board
from affray.sim.spec.graphs import flatten

SAMPLES = ROOT.parent / "shared" / "samples"
FLIPPED = [2 | bits << 28 for bits in (8, 4, 2, 1, 15)]
TILES = [FLIPPED[0], 1, FLIPPED[1], FLIPPED[2], 0, FLIPPED[3], FLIPPED[4], 1]
DRAWN = "#.##\n.##."
WALL = {"firstgid": 1, "tiles": [{"id": 1, "properties": [{"name": "wall", "value": True}]}]}
PACKERS = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": gzip.compress,
    "zstd": lambda content: pa.compress(content, "zstd", asbytes=True),
}


def imported(content, name="map.tmj", **options):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return affray.import_file(name, **options)


def board_of(content, name="map.tmj"):
    return imported(content, name).document["board"]


def shape(board):
    """Walls and blocked cells as #."""
    closed = {mark for mark, keys in board.get("legend", {}).items() if keys.get("blocked")}
    return "".join(
        "#" if mark in {"#", *closed} else mark if mark == "\n" else "." for mark in board["map"]
    )


def tiled(*layers, width=4, height=2, **keys):
    layers = [{"width": width, "height": height} | layer for layer in layers]
    size = {"width": width, "height": height, "tilewidth": 10, "tileheight": 10}
    return size | {"layers": layers, "tilesets": [WALL]} | keys


def tmx(data, more=""):
    return (
        '<?xml version="1.0"?><map width="4" height="2" tilewidth="10" tileheight="10" '
        f'{more}><tileset firstgid="1"><tile id="1" class="wall"/></tileset>'
        f'<layer width="4" height="2">{data}</layer></map>'
    )


def packed(compression, tiles=TILES):
    return b64encode(PACKERS[compression](struct.pack(f"<{len(tiles)}I", *tiles))).decode()


@pytest.mark.parametrize("compression", PACKERS)
def test_tiled_s_compressions(compression):
    layer = {"data": packed(compression), "encoding": "base64", "compression": compression}
    assert shape(board_of(tiled(layer))) == DRAWN
    data = f'<data encoding="base64" compression="{compression}">\n  {layer["data"]}\n</data>'
    assert shape(board_of(tmx(data), "map.tmx")) == DRAWN


def test_tiled_s_plain_encodings_and_chunks():
    text = ",\n".join(map(str, TILES))
    chunks = [
        {"x": -2, "y": 16, "width": 2, "height": 2, "data": TILES[:2] + TILES[4:6]},
        {"x": 0, "y": 16, "width": 2, "height": 2, "data": TILES[2:4] + TILES[6:]},
    ]
    for content in (tiled({"data": TILES}), tiled({"chunks": chunks}, infinite=True)):
        assert shape(board_of(content)) == DRAWN
    elements = "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in TILES)
    chunk = f'<chunk x="-16" y="0" width="4" height="2">{text}</chunk>'
    for content in (
        tmx(f'<data encoding="csv">{text}</data>'),
        tmx(f"<data>{elements}</data>"),
        tmx(f'<data encoding="csv">{chunk}</data>', 'infinite="1"'),
    ):
        assert shape(board_of(content, "map.tmx")) == DRAWN


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("set.tsj", json.dumps(WALL)),
        ("set.json", '{"tileproperties": {"1": {"collides": "true"}}}'),
        ("set.tsx", '<tileset><tile id="1"><objectgroup><object/></objectgroup></tile></tileset>'),
    ],
)
def test_external_tilesets(name, text):
    content = tiled({"data": TILES}, tilesets=[{"firstgid": 1, "source": name}])
    assert name in imported(content).notes["note"][0].as_py()
    Path(name).write_text(text)
    assert shape(board_of(content)) == DRAWN


@pytest.mark.parametrize("orientation", ["hexagonal", "staggered"])
@pytest.mark.parametrize(("axis", "index"), [*product("xy", ("odd", "even"))])
@pytest.mark.parametrize("corner", [(0, 0), (-3, 5)])
def test_neighbours_are_those_of_tiled_s_picture(orientation, axis, index, corner):
    cells = [(corner[0] + x, corner[1] + y) for y in range(5) for x in range(4)]
    tiles = [{"id": n, "properties": [{"name": "height", "value": n + 1}]} for n in range(20)]
    chunk = {"x": corner[0], "y": corner[1], "width": 4, "height": 5, "data": [*range(1, 21)]}
    keys = {"orientation": orientation, "staggeraxis": axis, "staggerindex": index}
    content = tiled({"chunks": [chunk]}, infinite=True, tilesets=[{"tiles": tiles}], **keys)
    graph = check_board(board_of(content), "")
    ours = {ground.height: place for place, ground in graph.nodes(data="ground")}

    def centre(cell):
        """In tile widths, of regular hexes or of square diamonds."""
        along, line = cell[::-1] if axis == "x" else cell
        step = 0.75**0.5 if orientation == "hexagonal" else 0.5
        return along + 0.5 * (line % 2 == (index == "odd")), line * step

    for (one, cell), (other, near) in combinations(enumerate(cells, 1), 2):
        assert graph.has_edge(ours[one], ours[other]) == (dist(centre(cell), centre(near)) < 1.01)


@pytest.mark.parametrize(
    ("axis", "index", "pixel", "place"),
    [
        ("y", "odd", (42, 38), (1, 1)),
        ("y", "even", (28, 38), (1, 2)),
        ("x", "odd", (38, 42), (1, 1)),
        ("x", "even", (38, 28), (1, 2)),
    ],
)
def test_an_object_lands_on_the_hex_under_it(axis, index, pixel, place):
    size = (28, 32) if axis == "y" else (32, 28)
    pixel = (pixel[0] + 14, pixel[1] + 2) if axis == "y" else (pixel[0] + 2, pixel[1] + 14)
    pond = {"name": "water", "x": pixel[0] - 3, "y": pixel[1] - 3, "width": 6, "height": 6}
    keys = {"staggeraxis": axis, "staggerindex": index, "hexsidelength": 16}
    keys |= {"orientation": "hexagonal", "tilewidth": size[0], "tileheight": size[1]}
    graph = check_board(board_of(tiled({"objects": [pond]}, height=4, **keys)), "")
    assert [each for each, ground in graph.nodes(data="ground") if ground.water] == [place]


@pytest.mark.parametrize(
    ("orientation", "alignment", "drawn"),
    [
        ("orthogonal", "unspecified", "..#.\n...."),
        ("orthogonal", "topleft", "....\n..#."),
        ("orthogonal", "topright", "....\n.#.."),
        ("isometric", "unspecified", ".#..\n...."),
    ],
)
def test_a_tile_object_is_aligned_as_its_tileset_says(orientation, alignment, drawn):
    rock = {"gid": 2, "x": 20, "y": 10, "width": 10, "height": 10}
    content = tiled({"objects": [rock]}, orientation=orientation)
    content["tilesets"] = [WALL | {"objectalignment": alignment}]
    assert shape(board_of(content)) == drawn


def test_templates_and_offsets_are_said_to_be_lost():
    found = imported(tiled({"data": TILES, "offsetx": 10}, {"objects": [{"template": "a.tx"}]}))
    assert "offset is ignored" in str(found)
    assert "templates is lost" in str(found)


def test_layers_and_objects_mean_what_they_are_called():
    line = {"class": "wall", "x": 30, "y": 0, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 20}]}
    box = {"name": "Obstacle", "x": 10, "y": 10, "width": 10, "height": 10}
    found = imported(
        tiled(
            {"name": "No collision", "data": [1] * 8},
            {"name": "grass", "data": [1] * 8, "properties": [{"name": "terrain", "value": "hay"}]},
            {"name": "Collisions", "visible": False, "data": [1] + [0] * 7},
            {"layers": [{"objects": [line, box]}]},
        )
    )
    assert shape(found.document["board"]) == "#...\n.#.."
    assert found.document["board"]["walls"] == [[3, 0, 3, 2]]
    assert "terrain = 'hay'" in str(found)
    assert "Collisions" in str(found)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *(
            (tiled({"data": packed(each, [0] * 10**5), "compression": each}), "not that of 4 x 2")
            for each in ("zlib", "gzip", "zstd")
        ),
        (tiled({"data": "AAAA", "compression": "zlib"}), "damaged"),
        (tiled({"data": "AAAA", "width": 2000, "height": 2000}), "over 250,000 tiles"),
        (tiled(width=501), "1 to 500 cells"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>', "entities"),
    ],
    ids=range(7),
)
def test_unsound_tiled_maps_are_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        imported(content, "map.tmx" if isinstance(content, str) else "map.tmj")


def points(*numbers):
    """From the corner of a map that is cut out of a larger drawing."""
    return [{"x": x + 10, "y": y + 20} for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def uvtt(**keys):
    resolution = {"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 6, "y": 3}}
    return {"resolution": resolution, "line_of_sight": [points(3, 0, 3, 3)]} | keys


def flat(content):
    return flatten(check_board(board_of(content, "map.dd2vtt"), ""))


def test_a_wall_stops_sight_and_steps():
    board = flat(uvtt())
    for left, right in product(range(18), repeat=2):
        if left % 6 < 3 <= right % 6:
            assert not board.sees(left, right)
            assert right not in board.cells[left].neighbours


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("ends", [(1, 2), (1.1, 1.4)], ids=["wide", "narrow"])
def test_a_closed_portal_is_a_door_and_any_other_a_window(closed, ends):
    board = flat(uvtt(portals=[{"bounds": points(3, ends[0], 3, ends[1]), "closed": closed}]))
    assert [cell for cell in board.ways_from(8) if cell % 6 == 3] == [9] * closed
    assert board.sees(6, 11) != closed


def test_each_portal_is_one_door_even_if_it_slants():
    portals = [{"bounds": points(3, 0, 3, 1)}, {"bounds": points(3, 1, 3, 2)}]
    assert len(flat(uvtt(portals=portals)).layout.doors) == 2
    (door,) = flat(uvtt(portals=[{"bounds": points(0.2, 0, 2.2, 2)}])).layout.doors
    assert len(door) > 2


def test_an_object_s_outline_is_a_pillar():
    outline = points(1.2, 1.2, 1.8, 1.2, 1.8, 1.8, 1.2, 1.8, 1.2, 1.2)
    assert board_of(uvtt(objects_line_of_sight=[outline]), "map.uvtt") == {
        "kind": "grid",
        "map": "......\n.#....\n......",
        "walls": [[3, 0, 3, 3]],
    }


def test_a_light_stops_at_a_wall():
    lights = [{"position": points(2.5, 1.5)[0], "range": 2.1}]
    content = uvtt(lights=lights, environment={"ambient_light": "ff101010"})
    assert board_of(content, "map.df2vtt")["map"] == "dl.ddd\nl..ddd\ndl.ddd"


def test_a_scenario_names_a_map_beside_it_and_is_warned_of_the_wall():
    Path("fights").mkdir()
    Path("fights/hall.uvtt").write_text(json.dumps(uvtt()))
    Path("fights/hall.toml").write_text(
        'system = "rhod"\nboard = { file = "hall.uvtt", light = "low" }\n'
        "sides.red.units.scout.at = [0, 0]\nsides.blue.units.vanguard.at = [5, 0]\n"
    )
    loaded = load("fights/hall.toml")
    assert [text for _, text in loaded.warnings].count("no path leads from here to any foe") == 2
    Path("fights/hall.uvtt").unlink()
    assert load(loaded.resolved()).file.board == loaded.file.board
    with pytest.raises(InputError, match=r"^\S+ line 2: board.file: .*cannot be read[^\n]*$"):
        load("fights/hall.toml")


@pytest.mark.parametrize("out", ["x.toml", "x.yaml", "x.json"])
def test_a_map_becomes_a_scenario_in_any_syntax(out):
    found = imported(tiled({"data": [2, 1, 1, 1, 1, 1, 1, 2]}), system="terra", out=out)
    assert load(out).file.board.map.split() == ["#...", "...#"]
    assert out == "x.json" or "\\n" not in found.text


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not beside this checkout")
@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("hexagonal-map.json", "10 x 10 hexes"),
        ("map-with-flippingflags.tmj", "5 x 5 squares"),
        ("prismatic_ballroom_main.uvtt", "33 x 46 squares"),
        ("red-tower-base.dd2vtt", "10 x 12 squares"),
    ],
)
def test_a_sample_imports_and_plays(name, size):
    affray.import_file(SAMPLES / name, system="rhod", out="x.toml")
    assert size in affray.check("x.toml").heading
    agents = {"party": "basic", "foes": "basic"}
    assert (
        affray.run("x.toml", 2, seed=1, jobs=1, agents=agents).summary["outcomes"]["draw"]["count"]
        == 0
    )
