import json
import re

import pytest
from duels import call
from engines import slow

import affray

CLAWS = {"name": "claws", "damage": "d6"}
SOUND = {"grit": 5, "prowess": 12, "armour": 1, "weapons": [CLAWS]}
ROAR = {
    "name": "roar",
    "trigger": "hit",
    "when": "round > 60",
    "effects": [{"damage": "1d6"}],
}
SPINES = {"name": "spines", "trigger": "hit", "effects": [{"damage": 1}]}


def stress(monster, system="terra", battles=100, **keys):
    written = {"system": system, "creatures": {"monster": monster}, **keys}
    return affray.stress(written, "monster", battles, seed=1, jobs=1)


def alarms(test):
    return {each["kind"]: each for each in test.summary["findings"] if each["is_alarm"]}


def told(test, finding):
    return affray.replay(test.folder, finding["battle"], variant=finding["variant"]).text


@slow
def test_a_sound_monster_raises_no_alarm():
    test = stress(SOUND | {"abilities": [SPINES]})
    assert (alarms(test), test.summary["is_sound"]) == ({}, True)
    match = test.summary["match"]
    assert match["low"] <= match["mean"] <= match["high"]
    worth = {row["name"]: row["worth"]["mean"] for row in test.summary["worth"]}
    assert min(worth["spines"], worth["armour"]) > 0
    for finding in test.summary["findings"]:
        assert "Round 1" in told(test, finding)
    figures = [row["worth"] for row in test.summary["worth"]]
    confirmed = [each for each in test.summary["findings"] if each["kind"] == "worth"]
    assert any(each["text"].startswith("A point of") for each in confirmed)
    assert all(each["evidence"] in figures for each in confirmed)


@slow
def test_a_useless_ability():
    found = alarms(stress(SOUND | {"abilities": [ROAR, SPINES]}, battles=24))
    assert list(found) == ["useless ability"]
    assert "roar is never used" in found["useless ability"]["text"]


@slow
def test_a_killer_on_round_one():
    blow = {"name": "doom", "trigger": "action", "range": 30, "effects": [{"damage": "10d6"}]}
    test = stress(SOUND | {"abilities": [blow]}, battles=40)
    finding = alarms(test)["first-round kills"]
    first_round = told(test, finding).split("Round 2")[0]
    assert "doom" in first_round
    assert re.search("is (killed|felled) by", first_round)


@slow
def test_one_that_can_be_kited():
    club = {"extend": "club", "ap": 2, "damage": "2d8"}
    slug = {
        "extend": "ogre",
        "conditions": {"dazed": 1},
        "armoring": 0,
        "tmk": 6,
        "weapons": [club],
    }
    test = stress(slug, "rhod", 60, party=["scout"] * 3)
    assert alarms(test)["kiting"]["evidence"]["low"] > 0.8


def test_the_command_and_its_fresh_dice():
    flags = "--creature ghoul --agent monsters=brute -n 8 --seed 1 -j 1 --json --out out"
    result = call("stress", flags)
    summary = json.loads(result.stdout)
    seeds = affray.Stress("out").variants["seed"].to_pylist()
    assert summary["findings"]
    played = affray.Stress("out").units.to_pylist()
    assert {row["agent"] for row in played if row["side"] == "monsters"} == {summary["agent"]}
    assert "ghoul (brute)" in str(affray.Stress("out"))
    assert all(seeds[each["variant"]] != 1 for each in summary["findings"])
    assert summary["verdict"] in str(affray.Stress("out"))
    switches = set(affray.list_rules("shroud").rulings["switch"].to_pylist()) - {None, ""}
    assert {each["ruling"].split()[0] for each in summary["rulings"]} == switches


@pytest.mark.parametrize(
    ("scenario", "creature", "complaint"),
    [("terra", "trol", "'troll'"), ("no-such-file.toml", "troll", "no-such-file")],
)
def test_mistakes(scenario, creature, complaint):
    result = call("stress", f"--creature {creature}", scenario)
    assert result.exit_code == 2
    assert complaint in result.stderr


@slow
def test_a_big_monster_is_tried_wherever_it_fits():
    test = stress({"extend": "large_drake"}, battles=8)
    assert "corridor" not in " ".join(test.variants["label"].to_pylist())
    assert "3 cells across" in told(test, test.summary["findings"][0])
