import json

import pytest
from any_system import shipped
from tabletop import grid, road, scenario
from watching import battles, events_of, standing_still

import affray
from affray.runner.lineup import load_lineup

SLING = {"name": "sling", "damage": 1, "range": 12, "bonus": 9}
MACE = {"name": "mace", "damage": 6, "bonus": 9}


def hunter(*weapons, **stats):
    return {"hp": 10, "ac": 3, "sw": 3, "weapons": list(weapons or [MACE]), **stats}


def with_lines(*lines, **tactics):
    """Ann follows the lines against three who stand still."""
    blue = {
        "near": (hunter(hp=90), [3, 1]),
        "leader": (hunter(MACE | {"damage": 9}, hp=90), [6, 1]),
        "far": (hunter(hp=90), [11, 1]),
    }
    red = {"ann": (hunter(SLING, MACE), [2, 1])}
    document = scenario("shroud", grid(*["." * 12] * 3), red=red, blue=blue) | {"max_rounds": 2}
    document["sides"]["red"]["agent"] = "orders"
    document["tactics"] = {"orders": {"lines": list(lines), "fallback": "basic", **tactics}}
    return standing_still(document, "blue")


def attacks(document):
    return [
        (each["target"], each["name"])
        for each in events_of(next(battles(document)), "ann", "attack")
    ]


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ({"do": "attack"}, ("near", "mace")),
        ({"do": "attack", "using": "sling"}, ("near", "sling")),
        ({"do": "attack", "target": "leader"}, ("leader", "sling")),
        ({"do": "attack", "target": "strongest"}, ("leader", "sling")),
        ({"do": "attack", "target": "farthest"}, ("far", "sling")),
        ({"do": "attack", "when": "distance > 5"}, ("far", "sling")),
        ({"do": "engage", "target": "leader", "using": "mace"}, ("leader", "mace")),
        ({"do": "attack", "target": "leader", "using": "mace"}, ("near", "sling")),
    ],
)
def test_a_line_picks_its_target_and_weapon_or_else_the_fallback_plays(line, first):
    assert attacks(with_lines(line))[0] == first


def test_the_first_applicable_line_wins():
    finish = {"do": "attack", "target": "weakest", "using": "sling", "when": "target.health < 1"}
    assert (
        attacks(with_lines(finish, {"do": "attack", "target": "far"}, {"do": "attack"}))
        == [("far", "sling")] * 2
    )


def test_a_system_s_own_action_goes_by_its_name():
    events = next(battles(with_lines({"do": "distract", "target": "leader"})))
    assert (
        events_of(events, "ann", "action")[0] | {"name": "distract", "target": "leader"} in events
    )


@pytest.mark.parametrize("system", ["shroud", "terra", "rhod", "heroes3d6", "winterdawn"])
@pytest.mark.parametrize("kind", ["grid", "areas"])
def test_holding_a_place_and_withdrawing_work_in_every_system(system, kind):
    creature = {"extend": shipped(system)["party"][0]}
    board = grid(*["." * 9] * 3) if kind == "grid" else road("0,1", "3,1", "4,1", "door", "8,1")
    start, door, foe = ([3, 1], [5, 0], [8, 1]) if kind == "grid" else ("3,1", "door", "8,1")
    document = scenario(
        system, board, red={"ann": (creature, start)}, blue={"bob": (creature, foe)}
    )
    lines = [{"do": "withdraw", "when": "round > 3"}, {"do": "hold", "at": door}]
    document |= {"max_rounds": 8, "tactics": {"sentry": {"lines": lines}}}
    events = next(battles(standing_still(document, "blue"), red="sentry"))
    assert events_of(events, "ann", "move", 3)[-1]["to"] in ("5,0", "door")
    assert events_of(events, "ann", "move")[-1]["to"].startswith("0,")


def test_a_line_that_never_fired_is_reported_after_the_run():
    document = with_lines({"do": "withdraw", "when": "self.health < 0.5"}, {"do": "attack"})
    with pytest.warns(
        affray.ScenarioWarning, match=r"orders\.lines\.0: this line never fired"
    ) as told:
        run = affray.run(document, 300, seed=1, jobs=2)
    assert [each.category for each in told].count(affray.ScenarioWarning) == 1
    assert run.summary["lines_fired"]["orders"] == [0, 600]
    assert "never fired" in run.summary["warnings"][0]


def test_an_agent_for_one_unit_is_logged_and_yields_to_a_side_s_on_the_command_line():
    document = with_lines({"do": "attack"})
    document["sides"]["blue"]["units"]["far"]["agent"] = "coward"
    run = affray.run(document, 1, seed=1, agents={"blue.near": "brute(skill=0.5)"})
    assert run.units["agent"].to_pylist() == ["orders", "brute(skill=0.5)", "statue", "coward"]
    assert "far: coward" in str(run)
    stored = json.loads((run.folder / "run.json").read_text())["scenario"]
    assert affray.run(stored, 1, seed=1).events.equals(run.events)
    assert (
        affray.check(document, agents={"blue": "basic"}).units["agent"].to_pylist()[1:]
        == ["basic"] * 3
    )


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (with_lines({"do": "atack"}), "tactics.orders.lines.0.do: .* did you mean 'attack'"),
        (with_lines({"do": "attack", "target": "leeder"}), "target: .* did you mean 'leader'"),
        (with_lines({"do": "attack", "target": "self"}), "only a foe"),
        (with_lines({"do": "attack", "using": "slang"}), "using: .* did you mean 'sling'"),
        (with_lines({"do": "attack", "at": [0, 0]}), "only 'hold' has a place"),
        (with_lines({"do": "hold", "at": [40, 0]}), "at: nobody can stand"),
        (with_lines({"do": "wait", "when": "self.helth < 1"}), "when: .* did you mean 'health'"),
        (with_lines({"do": "wait", "when": "self.has('distractd')"}), "did you mean 'distracted'"),
        (with_lines({"do": "wait", "when": "damage > 1"}), "only an ability"),
        (with_lines(fallback="basik"), "tactics.orders: .* did you mean 'basic'"),
        (with_lines(fallback="orders"), "break the cycle"),
        (with_lines(fallback="brute", settings={"skil": 1}), "did you mean 'skill'"),
    ],
)
def test_a_mistake_is_reported_at_load(document, message):
    with pytest.raises(affray.InputError, match=message):
        affray.check(document)


def test_a_place_is_still_held_once_the_named_target_has_fallen():
    document = with_lines({"do": "hold", "target": "near"}) | {"max_rounds": 4}
    document["creatures"]["near"]["hp"] = 1
    assert [target for target, _ in attacks(document)] == ["near"]


def test_a_word_that_is_both_the_user_s_and_ours_is_warned_of():
    document = with_lines({"do": "hold"}, {"do": "attack", "target": "nearest"})
    hold = {"name": "hold", "trigger": "action", "range": 3, "effects": [{"damage": 1}]}
    document["creatures"]["ann"]["abilities"] = [hold]
    document["sides"]["blue"]["units"]["nearest"] = {"creature": "near", "at": [9, 0]}
    first, second = load_lineup(document).warnings()
    assert "lines.0.do: this names both an action and an ability" in first
    assert "lines.1.target: this is read as a way to pick a target" in second


def with_abilities(line):
    bolt = {"name": "bolt", "trigger": "action", "range": 12, "effects": [{"damage": 1}]}
    abilities = [
        bolt | {"spend": [{"mana": 1}, {"mana": 2}]},
        bolt | {"name": "tail", "trigger": "legendary"},
        {"name": "spite", "trigger": "reaction", "after": "hurt", "effects": [{"damage": 1}]},
        {"name": "mend", "trigger": "turn_start", "effects": [{"heal": 1}]},
    ]
    document = with_lines(line)
    document["creatures"]["ann"] |= {"abilities": abilities, "resources": {"mana": 2}}
    document["creatures"]["far"] |= {"tags": "undead"}
    return document


def test_a_line_names_a_level_and_asks_about_tags_and_resources():
    when = "target.is('undead') and self.resource('mana') > 1 and self.moved == 0"
    document = with_abilities({"do": "bolt (level 2)", "when": when})
    used = events_of(next(battles(document)), "ann", "ability")
    assert [each["target"] for each in used if each["name"] == "bolt (level 2)"] == ["far"]


@pytest.mark.parametrize(
    ("line", "mistake"),
    [
        ({"do": "tail"}, "do: 'tail' is a legendary action"),
        ({"do": "ability", "using": "spite"}, "using: 'spite' is a reaction"),
        ({"do": "mend"}, "do: 'mend' happens by itself"),
        ({"do": "attack", "when": "melee"}, "only an ability can ask for 'melee'"),
        ({"do": "attack", "when": "weapon.is('iron')"}, "only an ability can ask for 'weapon.is'"),
        ({"do": "attack", "when": "self.resource('mama')"}, "did you mean 'mana'"),
        ({"do": "attack", "when": "target.moved > 1"}, "counts 'moved', and only its own"),
    ],
)
def test_what_a_line_cannot_choose_or_know_is_refused(line, mistake):
    with pytest.raises(affray.InputError, match=mistake):
        load_lineup(with_abilities(line))


def test_a_tag_that_nobody_has_gets_a_warning():
    lineup = load_lineup(with_abilities({"do": "attack", "when": "target.is('undaed')"}))
    assert "the fight has no tag 'undaed'" in str(lineup.scenario.warnings)
