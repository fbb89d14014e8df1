from heroes_table import (
    BLUE_FIRST,
    LINE,
    acts,
    adept,
    enemy,
    give,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    opposed,
    roll,
    versus,
)
from tabletop import scenario, set_up

import affray
from affray.sim.core.units import DEAD, DOWN, FIGHTING


def company(**amy):
    red = {"ann": adept(skills={"leadership": "proficient"}), "amy": adept(**amy), "ava": adept()}
    return set_up("heroes3d6", red, {"bob": adept()})


def test_heroism_raises_a_result_by_one_level():
    table = acts(versus(adept()), opposed(-2) + roll(8), "attack", "raise_result")
    assert (table["bob"].endurance, table["ann"].heroism) == (8, 0)
    assert acts(versus(adept()), hit_with(check=1), "attack", "raise_result")["bob"].endurance == 8
    assert acts(versus(adept()), opposed(-3), "attack", "raise_result")["bob"].endurance == 9


def test_heroism_borrows_a_perk_for_a_round():
    table = versus(adept(borrows=["power_attack"]))
    acts(table, hit_with(aim=-1, check=1), "borrow_perk power_attack", "power_attack")
    assert not acts(table, []).was_offered("ann", "power_attack")


def risen():
    table = versus(adept(endurance=0), adept(weapon={"lethality": 3}))
    return is_attacked(table, hit_with(), "rise")


def test_a_hero_rises_for_two_rounds_without_penalties():
    table = acts(risen(), hit_with(), "attack")
    assert (table["ann"].status, table["ann"].budget) == (FIGHTING, 3)
    assert acts(table, [])["ann"].status == DOWN


def test_any_damage_kills_one_who_has_risen():
    table = risen()
    table["bob"].weapon.lethality = 1
    assert table.round(BLUE_FIRST + hit_with(), bob=["attack"])["ann"].status == DEAD


def test_felling_a_leader_is_a_moment_of_glory():
    blue = {"bob": enemy("leader", endurance=0), "ben": adept()}
    table = acts(set_up("heroes3d6", {"ann": adept()}, blue), hit_with(18), "attack bob")
    acts(table, opposed(-1) + roll(8), "attack ben", "raise_result")
    assert (table["ann"].heroism, has(table, "ann", "moment_of_glory")) == (1, 0)


def test_snap_out_of_it_and_again_after_a_critical_success():
    table = give(give(company(), "amy", "fear"), "ava", "knocked_down")
    acts(table, roll(13) + roll(10), "snap_out_of_it amy")
    assert (has(table, "amy", "fear"), has(table, "ava", "knocked_down")) == (0, 0)


def test_inspiring_adds_one_and_one_more_for_each_threshold():
    table = acts(company(), roll(13) + hit_with(), "inspire amy", amy=["attack"])
    assert last_attack(table) == (12, 10)


def test_enthusing_is_harder_the_more_endurance_is_missing():
    table = company()
    table["amy"].endurance = 6
    assert last_roll(acts(table, roll(16), "enthuse amy"), "leadership") == (16, 13)
    assert table["amy"].endurance == 8


def test_an_alert_is_easier_for_the_cunning():
    assert acts(company(cunning=2), roll(11), "alert amy")["amy"].reaction_points == 2


def test_each_kind_of_enemy_has_its_own_agent_unless_it_is_given_one():
    def agents(ranks, **chosen):
        blue = {rank: (enemy(rank), "hall") for rank in ranks}
        document = scenario("heroes3d6", LINE, red={"ann": (adept(), "hall")}, blue=blue)
        return affray.check(document, agents=chosen).units["agent"].to_pylist()

    assert agents(["mundane", "elite", "monster"]) == ["tactician", "brute", "pack", "predator"]
    assert agents(["mundane", "leader"])[1:] == ["pack", "skirmisher"]
    assert agents(["mundane"], blue="basic")[1:] == ["basic"]
