from heroes_table import (
    acts,
    adept,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    opposed,
    versus,
)
from tabletop import set_up


def guarded(*perks):
    return set_up("heroes3d6", {"ann": adept(*perks), "amy": adept()}, {"bob": adept()})


def test_bastion_of_confidence():
    table = versus(adept("bastion_of_confidence"))
    table["ann"].endurance = 5
    assert not is_attacked(table, hit_with(6)).was_offered("ann", "bastion_of_confidence")
    assert is_attacked(table, hit_with(5), "bastion_of_confidence")["ann"].endurance == 6


def test_evasive():
    assert last_attack(is_attacked(versus(adept("evasive", toughness=10)), opposed())) == (10, 11)
    assert last_attack(is_attacked(versus(adept("evasive", toughness=12)), hit_with())) == (10, 10)


def test_grin_and_bear_it():
    table = is_attacked(
        versus(adept("grin_and_bear_it", endurance=1)), hit_with(), "grin_and_bear_it"
    )
    assert (table["ann"].endurance, has(table, "ann", "hardened")) == (1, 1)


def test_hardy():
    assert is_attacked(versus(adept("hardy", endurance=1)), hit_with(11))["ann"].wounds == 0


def test_indomitable():
    table = is_attacked(versus(adept("indomitable", toughness=12)), hit_with(6))
    assert has(table, "ann", "hardened") == 2
    assert is_attacked(table, hit_with(18))["ann"].endurance == 8


def test_juggernaut():
    table = versus(adept("indomitable", "juggernaut", toughness=12))
    assert last_roll(is_attacked(table, hit_with(6) + hit_with(8), "attack bob")) == (10, 8)


def test_interdiction():
    table = is_attacked(guarded("interdiction"), hit_with(), "interdiction", bob=["attack amy"])
    assert (table["ann"].endurance, table["amy"].endurance, table["ann"].reaction_points) == (
        8,
        9,
        0,
    )


def test_bodyguard():
    table = guarded("interdiction", "bodyguard")
    is_attacked(table, hit_with() + hit_with(aim=-1), *["interdiction"] * 2, bob=["attack amy"] * 2)
    assert (table["ann"].endurance, table["amy"].endurance) == (7, 9)


def test_all_out_interdiction():
    table = guarded("interdiction", "all_out_interdiction")
    assert last_attack(is_attacked(table, opposed(), "interdiction", bob=["attack amy"])) == (
        10,
        11,
    )


def test_reactive_defence():
    table = is_attacked(versus(adept("reactive_defence")), hit_with(defence=1), "reactive_defence")
    assert table["ann"].reaction_points == 0


def test_set_to_defend():
    dice = hit_with(defence=1) + hit_with(aim=-1, defence=1) + hit_with(aim=-2)
    table = acts(versus(adept("set_to_defend")), dice, "defensive_stance", bob=["attack ann"] * 3)
    assert has(table, "ann", "on_guard") == 0


def test_sixth_sense():
    table = versus(adept("sixth_sense"), adept("low_blow"))
    table["ann"].wounds = table["ann"].settled_wounds = 1
    assert len(is_attacked(table, hit_with(defence=-1)).events("roll", "defence")[-1].faces) == 4


def test_true_grit():
    table = is_attacked(versus(adept("true_grit", endurance=1)), hit_with(check=-1), "true_grit")
    assert not is_attacked(table, hit_with()).was_offered("ann", "true_grit")
