import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.scenarios import files

FIGHT = {
    "system": "terra",
    "max_rounds": 2,
    "board": {"kind": "grid", "size": [2, 1]},
    "sides": {
        "party": {"agent": "basic", "units": {"warden": {"at": [0, 0]}}},
        "wild": {"agent": "basic", "units": {"wolf": {"at": [1, 0]}}},
    },
}
OUTSIDE = "outside the scenario's folder"


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(content))


def tiled(tileset):
    sizes = {"width": 2, "height": 1}
    return sizes | {
        "orientation": "orthogonal",
        "tilewidth": 8,
        "tileheight": 8,
        "tilesets": [{"firstgid": 1, "source": tileset}],
        "layers": [sizes | {"data": [1, 1]}],
    }


@pytest.fixture(autouse=True)
def folders():
    for folder in ("game", "game/more", "game-notes"):
        write(f"{folder}/beasts.json", {"creatures": {"rat": {"grit": 1}}})
        write(f"{folder}/board.json", {"board": FIGHT["board"]})
        write(f"{folder}/tiles.tsj", {})
    write("game/more/far.json", {"include": ["../../game-notes/beasts.json"]})
    write("game/more/near.json", {"include": ["../beasts.json"]})
    write("game/far.tmj", tiled("../game-notes/tiles.tsj"))
    write("game/more/near.tmj", tiled("../tiles.tsj"))
    Path("game/link.json").symlink_to("../game-notes/beasts.json")
    Path("game/linked").symlink_to("../game-notes")
    Path("alias").symlink_to("game")


def warnings_of(folder="game", **keys):
    write("game/fight.json", FIGHT | keys)
    return [each for each in affray.check(f"{folder}/fight.json").warnings if OUTSIDE in each]


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"include": ["../game-notes/beasts.json"]}, "include: '../game-notes/beasts.json' is"),
        ({"include": ["more/far.json"]}, "'../../game-notes/beasts.json' is"),
        ({"include": ["link.json"]}, "'link.json' links to"),
        ({"include": ["linked/beasts.json"]}, "'linked/beasts.json' links to"),
        ({"board": {"file": "../game-notes/board.json"}}, "board.file: '../game-notes/board.json'"),
        ({"board": {"file": "game-notes/board.json"}}, "'game-notes/board.json'"),
        ({"board": {"file": "far.tmj"}}, "'../game-notes/tiles.tsj'"),
    ],
)
def test_each_way_out_is_warned_of(keys, named):
    (warning,) = warnings_of(**keys)
    assert named in warning


def test_so_is_an_absolute_path():
    assert len(warnings_of(include=[str(Path("game-notes/beasts.json").absolute())])) == 1


@pytest.mark.parametrize("folder", ["game", "alias"])
def test_what_is_inside_or_bundled_is_not(folder):
    inside = ["more/near.json", "../game/beasts.json", str(Path("game/beasts.json").absolute())]
    included = [*inside, str(files.BESTIARIES / "terra.toml")]
    assert warnings_of(folder, include=included, board={"file": "more/near.tmj"}) == []


def test_a_dictionary_has_the_working_folder(monkeypatch):
    monkeypatch.chdir("game")
    assert affray.check(FIGHT | {"include": ["beasts.json"]}).warnings == []
    for function in (affray.gym_env, affray.env):
        with pytest.warns(affray.ScenarioWarning, match=OUTSIDE):
            function(FIGHT | {"include": ["../game-notes/beasts.json"]})


@pytest.mark.parametrize(
    "line",
    [
        "run",
        "sweep --vary max_rounds=1,2",
        "balance --vary max_rounds=1,2",
        "compare --set-b max_rounds=1",
        "tournament --agents basic,random",
        "stress --creature wolf --set max_rounds=3",
        "train --out bot.npz",
    ],
)
def test_every_command_warns_before_it_writes(line):
    outside = {"include": ["link.json"], "board": {"file": "linked/board.json"}}
    write("game/fight.json", FIGHT | outside)
    Path("runs").touch()  # so that it stops there
    Path("bot.npz").touch()
    told = CliRunner().invoke(app, [*line.split(), "game/fight.json", "-j", "1"]).stderr
    assert told.count(OUTSIDE) == 2
    assert ("the gauntlet has its own" in told) == line.startswith("stress")
