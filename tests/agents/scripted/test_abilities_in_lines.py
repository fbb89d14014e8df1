import pytest
from any_system import shipped
from tabletop import grid, road, scenario
from watching import battles, events_of, standing_still

import affray
from affray.runner.lineup import load_lineup

ACTION = {"trigger": "action"}
POINTED = ACTION | {"aim": "point"}
HARM = {"effects": [{"damage": 1}]}
ABILITIES = [
    ACTION | HARM | {"name": "bolt", "range": 4, "spend": [{"mana": 1}, {"mana": 2}]},
    ACTION | HARM | {"name": "whirl", "burst": 1},
    ACTION | HARM | {"name": "bomb", "range": 20, "burst": 1, "targets": "everyone"},
    ACTION | {"name": "fell", "range": 20, "targets": "ally", "effects": [{"damage": 30}]},
    ACTION | {"name": "mend", "range": 2, "targets": "ally", "effects": [{"heal": 1}]},
    ACTION
    | {"name": "raise", "range": 2, "targets": "ally", "effects": [{"heal": 5, "revives": True}]},
    ACTION | {"name": "rest", "effects": [{"heal": 1}]},
    POINTED | HARM | {"name": "fireball", "range": 20, "burst": 1, "targets": "everyone"},
    POINTED | HARM | {"name": "breath", "cone": 3},
    POINTED | {"name": "wall", "range": 6, "cube": 1, "effects": [{"zone": {"wall": True}}]},
    POINTED | {"name": "fog", "range": 20, "burst": 1, "effects": [{"zone": {"opaque": True}}]},
]
FOES = {"near": [7, 0], "left": [13, 3], "right": [13, 4]}


def fight(*lines, friend=(6, 0), foes=FOES, rounds=3, **friends_stats):
    """Ann follows the lines. Her friend Bob and her foes stand still."""
    body = {"hp": 20, "ac": 3, "sw": 3, "weapons": ["sword"]}
    ann = body | {"abilities": ABILITIES, "resources": {"mana": 2}}
    red = {"ann": (ann, [0, 2]), "bob": (body | friends_stats, list(friend))}
    blue = {name: (body, at) for name, at in foes.items()}
    document = scenario("shroud", grid(*["." * 15] * 5), red=red, blue=blue)
    document |= {"max_rounds": rounds, "tactics": {"orders": {"lines": [*lines, {"do": "wait"}]}}}
    document = standing_still(standing_still(document, "blue"), "red")
    document["sides"]["red"]["units"]["ann"]["agent"] = "orders"
    return document


def played(document):
    return next(battles(document))


def uses(events):
    return [(e["name"], e["target"] or e["to"]) for e in events_of(events, "ann", "ability")]


def hurt(events):
    return {each["target"] for each in events if each["kind"] == "damage"}


def column(events):
    """Where Ann's moves end."""
    return int(events_of(events, "ann", "move")[-1]["to"].split(",")[0])


@pytest.mark.parametrize(
    "line", [{"do": "fireball"}, {"do": "ability"}, {"do": "attack"}, {"do": "hold"}]
)
def test_with_no_target_a_shape_goes_where_it_does_most(line):
    line = line if line["do"] == "fireball" else line | {"using": "fireball"}
    assert hurt(played(fight(line))) == {"left", "right"}


def test_with_no_target_a_shape_waits_rather_than_catch_an_ally():
    document = fight({"do": "fireball"}, friend=(13, 0), foes={"near": [14, 0]})
    document["creatures"]["ann"]["abilities"] = [ABILITIES[7] | {"burst": 30}]
    assert uses(played(document)) == []


def test_a_shape_catches_its_target_or_one_that_meets_the_condition():
    assert hurt(played(fight({"do": "fireball", "target": "near"}))) == {"near"}
    assert hurt(played(fight({"do": "fireball", "when": "distance < 9"}))) == {"near"}


def test_a_burst_that_is_aimed_at_a_unit_still_goes_to_the_nearest():
    assert uses(played(fight({"do": "bomb"})))[0] == ("bomb", "near")


def test_a_zone_is_laid_once_where_nobody_stands():
    assert uses(played(fight({"do": "wall", "at": [4, 2]}))) == [("wall", "4,2")]


def test_a_zone_can_be_laid_on_an_ally():
    assert uses(played(fight({"do": "fog", "target": "bob"}))) == [("fog", "6,0")]


def test_a_place_with_a_target_waits_for_the_target():
    assert uses(played(fight({"do": "fireball", "at": [10, 2], "target": "nearest"}))) == []
    events = played(fight({"do": "fireball", "at": [12, 3], "target": "nearest"}))
    assert uses(events)[0] == ("fireball", "12,3")


@pytest.mark.parametrize("name", ["wall", "breath"])
def test_a_place_out_of_range_is_reached_by_engaging(name):
    assert uses(played(fight({"do": name, "at": [11, 2]}))) == []
    events = played(fight({"do": "engage", "using": name, "at": [11, 2]}, rounds=5))
    assert uses(events)[0] == (name, "11,2")


def test_engaging_stops_at_the_ability_s_range_and_ends_when_it_is_spent():
    events = played(fight({"do": "engage", "using": "bolt (level 2)"}, rounds=5))
    assert uses(events) == [("bolt (level 2)", "near")]
    assert column(events) in (3, 4)


def test_approaching_only_moves():
    events = played(fight({"do": "approach", "using": "bolt"}, rounds=5))
    assert uses(events) == []
    assert column(events) in (3, 4)


def test_engaging_with_a_burst_round_itself_walks_up_to_the_foe():
    assert hurt(played(fight({"do": "engage", "using": "whirl"}))) == {"near"}


@pytest.mark.parametrize("target", [{}, {"target": "bob"}, {"target": "weakest_ally"}])
def test_a_healer_walks_to_a_hurt_ally(target):
    wound = {"do": "fell", "target": "bob", "when": "round == 1 and target.health == 1"}
    events = played(fight(wound, {"do": "engage", "using": "mend", **target}, hp=90))
    assert uses(events)[1] == ("mend", "bob")
    assert column(events) in (4, 5)


def test_with_no_target_nobody_unhurt_is_healed():
    assert uses(played(fight({"do": "mend"}, friend=(1, 2)))) == []


@pytest.mark.parametrize("target", [{}, {"target": "bob"}, {"target": "weakest_ally"}])
def test_only_an_ability_that_revives_is_aimed_at_the_fallen(target):
    fell = {"do": "fell", "target": "bob", "when": "round == 1"}
    lines = [
        {"do": "engage", "using": name, "when": "target.health == 0", **target}
        for name in ("mend", "raise")
    ]
    document = fight(fell, *lines, hp=29, sw=20)
    assert uses(played(document)) == [("fell", "bob"), ("raise", "bob")]


def test_one_who_lacks_the_ability_does_not_walk_to_an_ally():
    document = fight({"do": "engage", "using": "mend", "target": "ann"})
    document["sides"]["red"]["agent"] = "orders"
    assert events_of(played(document), "bob", "move") == []


@pytest.mark.parametrize("system", ["shroud", "terra", "rhod", "heroes3d6", "winterdawn"])
@pytest.mark.parametrize("kind", ["grid", "areas"])
def test_walking_to_lay_a_zone_works_in_every_system(system, kind):
    body = {"extend": shipped(system)["party"][0]}
    fog = POINTED | {"name": "fog", "range": 1, "cube": 1, "effects": [{"zone": {"opaque": True}}]}
    board = grid(*["." * 12] * 3) if kind == "grid" else road("0,1", "a", "b", "6,1", "c", "11,1")
    start, place, foe = ([0, 1], [6, 1], [11, 1]) if kind == "grid" else ("0,1", "6,1", "11,1")
    red = {"ann": (body | {"abilities": [fog]}, start)}
    document = scenario(system, board, red=red, blue={"bob": (body, foe)})
    lines = [{"do": "engage", "using": "fog", "at": place}, {"do": "wait"}]
    document |= {"max_rounds": 6, "tactics": {"orders": {"lines": lines}}}
    events = next(battles(standing_still(document, "blue"), red="orders"))
    assert uses(events) == [("fog", "6,1")]


@pytest.mark.parametrize(
    ("line", "mistake"),
    [
        ({"do": "bolt", "at": [3, 3]}, "at: 'bolt' is not aimed at a place"),
        ({"do": "distract", "at": [3, 3]}, "at: only 'hold' has a place"),
        ({"do": "engage", "at": [3, 3]}, "at: only 'hold' has a place"),
        ({"do": "engage", "using": "sword", "at": [3, 3]}, "at: only 'hold' has a place"),
        ({"do": "wall", "at": [30, 3]}, "at: nothing can be aimed at"),
        ({"do": "fireball", "target": "self"}, "target: 'fireball' is for foes"),
        ({"do": "engage", "using": "mend", "target": "nearest"}, "target: 'mend' is for allies"),
        ({"do": "engage", "using": "mend", "target": "near"}, "target: 'mend' is for allies"),
        ({"do": "fireball", "target": "bob"}, "target: 'fireball' is for foes"),
        ({"do": "engage", "using": "bolt", "target": "self"}, "target: only a foe"),
        ({"do": "engage", "using": "rest"}, "using: 'rest' has no range"),
        ({"do": "attack", "using": "mend"}, "using: .* it is no attack"),
        ({"do": "engage", "using": "mnd"}, "using: .* did you mean 'mend'"),
        ({"do": "bolt (level 3)"}, "do: .* did you mean 'bolt"),
    ],
)
def test_a_mistake_in_aiming_is_reported_at_load(line, mistake):
    with pytest.raises(affray.InputError, match=mistake):
        load_lineup(fight(line))


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ({"do": "mend", "target": "nearest"}, "'mend' is for allies"),
        ({"do": "bolt", "target": "weakest_ally"}, "'bolt' is for foes"),
        ({"do": "rest", "target": "weakest_ally"}, "'rest' is not aimed"),
    ],
)
def test_a_pick_that_does_nothing_is_warned_of(line, warning):
    assert warning in str(load_lineup(fight(line)).warnings())
