import pytest
from doorways import TWO_ROOMS, fight
from tabletop import grid, scenario

import affray

STATES = "tokens => Object.fromEntries(tokens.map(t => [t.dataset.unit, {...t.dataset}]))"


def player(visit, name, width=1200):
    run = affray.run(name, 1, seed=1, jobs=1)
    told = affray.replay(run, html="battle.html")
    return run, told, visit("battle.html", width)


def line(page):
    return int(page.input_value("#scrubber"))


@pytest.mark.parametrize(
    "name", ["rhod-toll-bridge", "terra-salt-road", "heroes3d6-river-ford", "shroud-undercroft"]
)
def test_the_player_ends_as_the_battle_did(visit, name):
    run, told, page = player(visit, name, 360)
    page.keyboard.press("End")
    shown = page.locator(".token").evaluate_all(STATES)
    units = [unit for unit in run.units.to_pylist() if unit["status"] not in ("absent", "fled")]
    for unit in (unit for unit in units if unit["encounter"] == units[-1]["encounter"]):
        assert shown[unit["unit"]]["status"] == unit["status"]
        assert float(shown[unit["unit"]]["health"]) == pytest.approx(unit["health"], abs=1e-3)
    assert page.inner_text("#narration [aria-current]") == told.text.splitlines()[-1]


def test_the_controls_and_the_keys(visit):
    _, _, page = player(visit, "rhod-toll-bridge")
    start = line(page)
    before = page.locator(".token").evaluate_all(STATES)
    assert before["knight"]["cell"] == str(3 * 16 + 3)
    page.click("#next")
    page.keyboard.press("ArrowRight")
    assert line(page) == start + 2
    page.click("#back")
    assert line(page) == start + 1
    page.keyboard.press("PageDown")
    assert page.inner_text("#narration [aria-current]") == page.inner_text("#position") == "Round 2"
    assert page.locator(".token").evaluate_all(STATES) != before
    page.fill("#scrubber", str(start))
    assert page.locator(".token").evaluate_all(STATES) == before

    page.clock.install()
    page.click("#play")
    page.clock.run_for(1900)
    page.click("#play")
    paused = line(page)
    assert paused >= start + 4
    page.clock.run_for(5000)
    assert line(page) == paused
    page.locator("#narration .attack").first.click()
    assert page.locator("#labels text").text_content() in ("hit", "miss")
    page.locator("#narration .action", has_text="from").first.click()
    assert page.locator("#routes polyline").count() == 1


def test_tokens_face_their_foes(visit):
    _, _, page = player(visit, "winterdawn-arena")
    facing = page.locator("[data-unit='blue.reaver'] .facing")
    assert facing.get_attribute("transform") in ("rotate(150)", "rotate(210)")


def test_a_door_is_shown_open_only_once_it_has_been_opened(visit):
    _, _, page = player(visit, fight("shroud", TWO_ROOMS, [0, 2], [7, 2]))
    door = page.locator("#doors path")
    page.locator("#narration .door").click()
    assert door.get_attribute("class") == "open"
    page.click("#back")
    assert door.get_attribute("class") == "shut"


def test_windows_and_open_and_locked_doors_are_drawn(visit):
    lines = {
        "windows": [[4, 0, 4, 1]],
        "open_doors": [[4, 1, 4, 2]],
        "locked_doors": [[4, 3, 4, 4]],
    }
    _, _, page = player(visit, fight("shroud", TWO_ROOMS | lines, [0, 2], [7, 2]))
    for name, row in (("windows", 0), ("open-doors", 1), ("locked-doors", 3)):
        assert page.locator(f"#{name}").get_attribute("d") == f"M3.5 {row - 0.5} 3.5 {row + 0.5}"
    assert "locked door" in page.inner_text("#legend")


def test_a_window_between_areas_is_not_drawn_as_a_link(visit):
    areas = {"hall": {"windows": ["yard"], "links": ["porch"]}, "porch": {"links": ["yard"]}}
    board = {"kind": "areas", "areas": areas | {"yard": {}}}
    _, _, page = player(visit, fight("shroud", board, "hall", "yard"))
    assert [page.locator(f"#board .{kind}").count() for kind in ("link", "window")] == [2, 1]


def test_a_big_flier_a_shape_and_a_zone_are_drawn(visit):
    rocks = {"name": "rocks", "trigger": "round", "at": [2, 2], "burst": 1}
    rocks["effects"] = [{"damage": 0}, {"zone": {"terrain": "rough"}, "rounds": 1}]
    document = {
        "system": "shroud",
        "max_rounds": 2,
        "board": {"kind": "grid", "size": [30, 6]},
        "hazards": [rocks | {"uses": 1}],
        "sides": {
            "red": {"units": {"templar": {"at": [2, 2]}}},
            "blue": {"units": {"large_drake": {"at": [26, 1], "altitude": "high"}}},
        },
    }
    _, _, page = player(visit, document)
    drake = page.locator("[data-unit=large_drake]")
    assert "translate(27px, 2px) scale(3)" in drake.get_attribute("style")
    assert drake.locator(".altitude").text_content() == "▲"
    page.locator("#narration li", has_text="The zone of rocks").first.click()
    for kind in ("shape", "zone"):
        assert page.locator(f"#regions .{kind}").get_attribute("d").count("M") == 9
    page.keyboard.press("End")
    assert page.locator("#regions *").count() == 0


def test_a_thrall_takes_its_master_s_colour(visit):
    body = {"hp": 9, "ac": 3, "sw": 3, "weapons": [{"name": "claw", "damage": 1}]}
    charm = {"name": "charm", "trigger": "fight_start", "burst": 1}
    charm["effects"] = [{"condition": "charmed"}]
    red = {"ann": (body | {"abilities": [charm]}, [0, 0])}
    blue = {"bob": (body, [1, 0]), "cy": (body, [5, 0])}
    document = scenario("shroud", grid("......"), red=red, blue=blue)
    document |= {"conditions": {"charmed": {"controlled": True}}, "max_rounds": 1}
    affray.replay(affray.run(document, 1, seed=1, jobs=1), html="battle.html")
    page = visit("battle.html", 1200)

    def colour(name):
        return page.locator(f'.token[data-unit="{name}"] .body').get_attribute("fill")

    assert colour("bob") == colour("cy")
    page.locator("#narration .side").first.click()
    assert colour("bob") == colour("ann")
    assert "fighting for red" in page.inner_text("#roster")
