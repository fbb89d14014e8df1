import pytest
from heroes_table import (
    LINE,
    acts,
    adept,
    give,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    roll,
)
from tabletop import road, set_up


def company(*perks, **fields):
    ann = adept(*perks, skills={"leadership": "proficient"}, **fields)
    red = {"ann": ann, "amy": adept(), "ava": adept()}
    return set_up("heroes3d6", red, {"bob": adept(), "ben": adept(endurance=0)}, LINE)


def test_at_the_double():
    table = company("at_the_double")
    table["bob"].position = table["ben"].position = 3
    assert acts(table, [], "at_the_double", amy=["approach walk bob"]).where("amy") == "gate"
    assert acts(table, [], ava=["approach walk bob"]).where("ava") == "yard"


def test_by_example():
    table = company("by_example")
    acts(
        table, hit_with(11) + roll(10) + hit_with(), "attack bob", "inspire amy", amy=["attack bob"]
    )
    assert (last_attack(table), table["ann"].reaction_points) == ((11, 10), 1)


def test_decisive_leadership():
    table = give(company("decisive_leadership"), "amy", "fear")
    is_attacked(table, roll(10), "decisive_leadership", "snap_out_of_it amy", bob=[])
    assert (has(table, "amy", "fear"), table["ann"].reaction_points) == (0, 0)


def test_deeds_not_words():
    table = company("deeds_not_words")
    acts(table, hit_with(18) + roll(13), "attack ben", "deeds_not_words", "alert amy")
    assert (table["amy"].reaction_points, table["ann"].reaction_points) == (2, 1)


def test_inspiring_oratory():
    table = company("inspiring_oratory")
    table["ava"].endurance = 3
    assert acts(table, roll(12), "alert amy")["ava"].endurance == 3
    assert acts(table, roll(13), "alert amy")["ava"].endurance == 4


def test_lead_the_charge():
    table = company("lead_the_charge", resolve=2)
    acts(table, roll(11) + hit_with(), "alert amy", "attack bob")
    assert (last_attack(table), last_roll(table)) == ((12, 10), (10, 8))
    assert last_attack(acts(table, hit_with(), "attack bob")) == (10, 10)


def test_now_for_wrath():
    table = company("now_for_wrath")
    acts(table, roll(10) + hit_with() * 2, "now_for_wrath", amy=["attack bob"], ava=["attack bob"])
    assert [row.total for row in table.events("attack")] == [11, 11]
    assert last_roll(table) == (8, 8)
    acts(table, roll(10) + hit_with(), "now_for_wrath", amy=["attack bob"])
    assert last_attack(table) == (10, 10)


def test_now_for_ruin():
    table = company("now_for_wrath", "now_for_ruin")
    acts(table, roll(12) + hit_with() * 2, "now_for_wrath", amy=["attack bob"], ava=["attack bob"])
    assert (last_roll(table, "leadership"), last_roll(table)) == ((12, 12), (9, 8))


def test_lead_the_charge_lasts_through_a_cleave():
    ann = adept(
        "lead_the_charge", weapon={"cleave": 1}, resolve=2, skills={"leadership": "proficient"}
    )
    table = set_up("heroes3d6", {"ann": ann, "amy": adept()}, {"bob": adept(), "ben": adept()})
    acts(table, roll(11) + hit_with() + roll(10) + roll(8), "alert amy", "attack bob")
    assert (last_attack(table), last_roll(table)) == ((12, 10), (10, 8))


def marching(order, caller="hall"):
    leader = adept("at_the_double", skills={"leadership": "adept"})
    units = {"ann": (leader, caller), "amy": adept(), "ava": (adept(), caller)}
    red = {name: units[name] for name in order}
    board = road("hall", *"bcdefg")
    return set_up("heroes3d6", red, {"bob": (adept(), "e")}, board)


@pytest.mark.parametrize("order", [("ann", "amy"), ("amy", "ann")])
def test_allies_declare_with_the_movement_of_at_the_double(order):
    amy = ["approach walk bob", "approach walk bob", "attack bob"]
    table = acts(marching(order), hit_with(), "at_the_double", amy=amy)
    assert (table.where("amy"), table["bob"].endurance) == ("e", 8)
    assert not table.was_offered("bob", "walk g")


def test_nobody_counts_on_a_call_that_is_undeclared_or_out_of_earshot():
    assert acts(marching(("ann", "amy")), [], "at_the_double").was_offered("amy", "walk c")
    assert not acts(marching(("ann", "amy")), []).was_offered("amy", "walk c")
    table = acts(marching(("ann", "amy", "ava"), "g"), [], "at_the_double")
    assert table.was_offered("ava", "walk e")
    assert not table.was_offered("amy", "walk c")
