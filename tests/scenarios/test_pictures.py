"""The picture under a board: naming it, importing it, and keeping it with a run."""

import json
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from doorways import fight
from PIL import Image

import affray
from affray.results.folder import RunFolder

FIELD = {"kind": "grid", "size": [4, 2]}


def write_map(name="cave.dd2vtt", columns=6):
    content = BytesIO()
    Image.new("RGB", (round(20 * columns), 80), "teal").save(content, "PNG")
    drawn = {"resolution": {"map_size": {"x": columns, "y": 4}}}
    Path(name).write_text(json.dumps(drawn | {"image": b64encode(content.getvalue()).decode()}))
    return name


def kept_by(source, **arguments):
    run = affray.run(source, 1, seed=1, jobs=1, out="run", overwrite=True, **arguments)
    folder = RunFolder(run.folder)
    return [Image.open(BytesIO(each)) for each in folder.read_pictures(folder.read_manifest())]


def on(board):
    return fight("terra", board, [0, 0], [3, 1])


def test_a_map_s_image_is_kept_with_the_run_and_goes_with_it():
    (image,) = kept_by(on({"file": write_map()}))
    assert image.size == (120, 80)
    assert kept_by(on({"file": write_map(), "picture": ""})) == []
    assert not Path("run/pictures").exists()


def test_a_map_that_ends_within_a_square_is_not_stretched():
    (image,) = kept_by(on({"file": write_map(columns=5.5)}))
    assert image.size == (120, 80)
    assert [image.getpixel((x, 40))[3] for x in (105, 115)] == [255, 0]


def test_an_import_writes_the_picture_beside_its_file():
    imported = affray.import_file(write_map(), system="terra", out="maps/cave.toml")
    Path("cave.dd2vtt").unlink()
    assert imported.document["board"]["picture"] == "cave.webp"
    assert [each.size for each in kept_by("maps/cave.toml")] == [(120, 80)]
    assert [each.size for each in kept_by(on({"file": "maps/cave.toml"}))] == [(120, 80)]


def test_an_import_replaces_no_picture_unasked():
    Path("cave.webp").write_text("mine")
    with pytest.raises(affray.InputError, match=r"cave\.webp is already there"):
        affray.import_file(write_map(), out="cave.toml")
    assert Path("cave.webp").read_text() == "mine"
    assert not Path("cave.toml").exists()


@pytest.mark.parametrize(
    ("name", "why"), [("gone.png", "is not there"), ("notes.txt", "is no PNG, JPEG or WebP image")]
)
def test_a_picture_that_cannot_be_shown_gets_a_warning(name, why):
    Path("notes.txt").write_text("a field")
    with pytest.warns(affray.ScenarioWarning, match=f"board.picture: '{name}' {why}"):
        assert kept_by(on(FIELD | {"picture": name})) == []


def test_a_picture_changes_no_battle():
    Image.new("RGB", (40, 20)).save("field.jpg")
    plain, drawn = (
        affray.run(on(FIELD | keys), 3, seed=1, jobs=1) for keys in ({}, {"Picture": "field.jpg"})
    )
    assert plain.events.equals(drawn.events)
    assert Path(drawn.folder, "pictures").is_dir()
