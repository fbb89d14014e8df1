"""A battle can be followed in the player, on a desk and on a phone."""

from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pytest
from doorways import fight
from PIL import Image
from tabletop import grid, scenario

import affray
from affray.results.pages.marks import marks_of

PHONE, DESK = 390, 1200
MEASURE = Path(__file__).with_name("measure.js").read_text("utf-8")
BODY = {"hp": 9, "ac": 3, "sw": 3, "weapons": [{"name": "claw", "damage": 2}]}
GIANTS_ON_HEXES = {
    "system": "srd5",
    "max_rounds": 3,
    "board": {"kind": "hex", "size": [14, 9]},
    "sides": {
        "red": {"units": {"ogre": {"at": [3, 3], "count": 3}, "griffon": {"at": [5, 7]}}},
        "blue": {"units": {"hill_giant": {"at": [7, 3]}, "goblin": {"at": [7, 1], "count": 4}}},
    },
}


def page_of(visit, source, width, **arguments):
    affray.replay(affray.run(source, 1, seed=1, jobs=1, **arguments), html="battle.html")
    return visit("battle.html", width)


def scale(page):
    return page.locator("#world").evaluate("world => world.getCTM().a")


@pytest.mark.parametrize(
    "source",
    ["winterdawn-shield-wall", "heroes3d6-river-ford", "rhod-barrow-day", GIANTS_ON_HEXES],
    ids=["hexes", "areas", "squares", "big bodies"],
)
def test_at_every_line_the_action_is_in_view_and_no_label_is_on_another_token(visit, source):
    page_of(visit, source, PHONE)
    for width, least in ((PHONE, 24), (DESK, 18)):
        found = visit("battle.html", width).evaluate(MEASURE, 1)
        assert found["faults"] == []
        assert found["labels"] > 10
        assert found["smallest"] >= least


def test_units_that_share_a_cell_each_get_a_part_of_it(visit):
    red, blue = {"ann": (BODY, [0, 0])}, {"bob": (BODY | {"hp": 1, "ac": 1, "sw": 9}, [1, 0])}
    document = scenario("shroud", grid("..."), red=red, blue=blue) | {"max_rounds": 2}
    document["sides"]["blue"]["units"]["cy"] = {"creature": "ann", "at": [1, 0], "arrives": 2}
    page = page_of(visit, document, PHONE, agents={"red": "basic"})
    page.locator("#narration .place", has_text="cy joins").click()
    for name in ("bob", "cy"):
        assert "scale(0.5)" in page.locator(f".token[data-unit={name}]").get_attribute("style")
    assert page.evaluate(MEASURE, 1)["faults"] == []


def test_every_unit_has_a_mark_of_its_own():
    names = ["goblin#1", "goblin#2", "gnoll#1", "red.guard", "blue.guard", "g", "gnoll#1/goblin#1"]
    names += ["G1", "狼", "狼 狼", "???", *(f"ab{'_' * number}" for number in range(40))]
    marks = marks_of({name: name.partition(".")[0] for name in names})
    assert [marks[name] for name in names[:5]] == ["G1", "G2", "Gn1", "Gu", "Ga"]
    assert len({mark.lower() for mark in marks.values()}) == len(names)


def test_the_board_zooms_and_pans_and_the_next_step_brings_the_action_back(visit):
    page = page_of(visit, "winterdawn-shield-wall", PHONE)
    usual = scale(page)
    page.click("#zoom-in")
    assert scale(page) == pytest.approx(1.4 * usual)
    page.click("#whole")
    ground, board = (page.locator(each).bounding_box() for each in ("#ground", "#board"))
    assert ground["width"] < board["width"]
    for _ in range(2):  # off, and on again
        page.click("#follow")
    assert scale(page) == pytest.approx(usual)

    page.locator("#narration .attack").first.click()
    before = page.locator(".label").bounding_box()["x"]
    page.mouse.move(60, board["y"] + 60)
    page.mouse.down()
    page.mouse.move(360, board["y"] + 60)
    page.mouse.up()
    assert page.locator(".label").bounding_box()["x"] > before + 100
    page.locator("#narration .attack").first.click()
    assert 30 < page.locator(".label").bounding_box()["x"] < 340


def test_two_fingers_zoom(visit):
    page = page_of(visit, "winterdawn-shield-wall", PHONE)
    usual, y = scale(page), page.locator("#board").bounding_box()["y"] + 80
    touch = page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
        fingers = [{"x": 200 + side * gap, "y": y, "id": side + 1} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert scale(page) == pytest.approx(2 * usual, rel=0.05)


def test_space_plays_and_pauses_after_a_button_was_clicked(visit):
    page = page_of(visit, "terra-salt-road", DESK)
    page.clock.install()
    page.clock.pause_at(2_000_000_000)
    for button in ("#next", "#back"):
        page.click(button)
        start = int(page.input_value("#scrubber"))
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Pause"
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Play"
        assert int(page.input_value("#scrubber")) == start + 1


def test_each_fight_of_a_day_has_a_heading_and_a_jump(visit):
    page = page_of(visit, "rhod-barrow-day", PHONE)
    assert page.locator("#fights button").all_inner_texts() == [
        "the camp",
        "the gallery",
        "the tomb",
    ]
    page.click("#fights button:text('the gallery')")
    assert page.inner_text("[aria-current]") == "Fight 2 of the day: the gallery"
    assert page.inner_text("#fights [aria-pressed=true]") == "the gallery"
    assert page.locator(".token[display=inline]").count() > 2


def test_a_toggle_shows_why_an_agent_chose(visit):
    run = affray.run("terra-salt-road", 1, seed=1, jobs=1)
    options = affray.replay(run, explain=True).decisions.to_pylist()
    first = next(row for row in options if row["chosen"] and row["score"] is not None)
    affray.replay(run, html="battle.html")
    page = visit("battle.html", PHONE)
    assert page.locator(".why:visible").count() == 0
    page.click("#why")
    reason = page.locator(".why:visible", has_text="scored").first.inner_text()
    assert reason.startswith(f"{first['unit']} (tactician) chose")
    assert f"scored {first['score']:+.3f}" in reason.splitlines()[0]
    assert page.locator(".why:visible").count() == sum(row["chosen"] for row in options)
    assert page.evaluate(MEASURE, 3)["faults"] == []


@pytest.mark.parametrize(("shape", "cells"), [({"burst": 1, "range": 9}, 9), ({"cone": 2}, 4)])
def test_an_area_that_is_aimed_at_a_unit_is_drawn(visit, shape, cells):
    blast = {"name": "blast", "trigger": "action", "effects": [{"damage": 20}]} | shape
    red, blue = {"ann": (BODY | {"abilities": [blast]}, [2, 2])}, {"bob": (BODY, [4, 2])}
    document = scenario("shroud", grid(*["......."] * 5), red=red, blue=blue)
    document["sides"]["blue"]["surprised"] = True
    page = page_of(visit, document, DESK)
    page.locator("#narration .damage").first.click()
    assert page.locator("#regions .shape").get_attribute("d").count("M") == cells


def test_heights_are_marked_from_the_lowest_ground(visit):
    board = grid(".^A.") | {"legend": {"^": {"height": 1}, "A": {"height": 3}}}
    document = fight("heroes3d6", board, [0, 0], [2, 0])
    page = page_of(visit, document | {"max_rounds": 1}, DESK)
    assert page.locator("#heights text").all_text_contents() == ["+1", "+3"]
    page.locator("#narration .place").last.click()
    assert "at height +3" in page.inner_text("#roster")


def test_a_board_s_picture_lies_under_it_after_the_file_has_gone(visit):
    Image.new("RGB", (80, 20), "teal").save("field.png")
    board = grid("....") | {"picture": "field.png"}
    document = scenario("shroud", board, red={"ann": (BODY, [0, 0])}, blue={"bob": (BODY, [3, 0])})
    run = affray.run(document, 1, seed=1, jobs=1)
    Path("field.png").unlink()
    picture = visit(affray.report(run)).locator("#ground image")
    assert [picture.get_attribute(key) for key in ("x", "width", "height")] == ["-0.5", "4", "1"]
    image = Image.open(BytesIO(b64decode(picture.get_attribute("href").partition(",")[2])))
    assert image.convert("RGB").getpixel((40, 10)) == pytest.approx((0, 128, 128), abs=4)
