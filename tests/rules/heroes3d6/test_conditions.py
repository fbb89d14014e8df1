import pytest
from heroes_table import (
    acts,
    adept,
    give,
    has,
    hit_with,
    is_attacked,
    roll,
    versus,
)
from tabletop import road


def poisoned(kind, resistance, concentration=2):
    ann = adept(weapon={"poison": {"kind": kind, "concentration": concentration}})
    return acts(versus(ann), hit_with() + roll(resistance), "attack")


@pytest.mark.parametrize(
    ("condition", "remedy"), [("bleeding", "staunch"), ("burning", "put_out_flames")]
)
def test_bleeding_and_burning_hurt_each_round_until_seen_to(condition, remedy):
    table = acts(give(versus(adept()), "ann", condition), [])
    acts(table, roll(3), remedy, bob=["exploit_weakness"])
    assert acts(table, [])["ann"].endurance == 7


def test_the_blind_lose_two_edges_and_wander():
    table = give(versus(adept(), at=("yard", "yard")), "ann", "blind")
    acts(table, hit_with(aim=-2) + hit_with(defence=-2), "attack", bob=["attack"])
    assert {
        acts(
            give(versus(adept(), at=("yard", "wood")), "ann", "blind"), [die], "approach walk"
        ).where("ann")
        for die in (1, 2)
    } == {"hall", "gate"}


def test_a_curse_takes_a_level_off_a_critical_success():
    assert (
        acts(give(versus(adept()), "ann", "cursed"), hit_with(14, margin=3), "attack")[
            "bob"
        ].endurance
        == 7
    )


def test_the_dazed_cannot_react():
    table = is_attacked(give(versus(adept()), "ann", "dazed"), hit_with())
    assert not table.was_offered("ann", "all_out_defence")


def test_the_hardened_take_one_lethality_from_so_many_blows():
    table = give(versus(adept()), "bob", "hardened")
    assert (
        acts(table, hit_with(14) + hit_with(14, aim=-1), "attack", "attack")["bob"].endurance == 5
    )


def test_the_immobilised_cannot_move_and_lose_edge():
    table = is_attacked(give(versus(adept()), "ann", "immobilised"), hit_with(defence=-1))
    assert not table.was_offered("ann", "walk")


def test_the_slowed_pay_more_to_move():
    table = acts(give(versus(adept(), at=("hall", "wood")), "ann", "slowed"), [], "approach walk")
    assert table.events("action", "approach")[0].amount == 2


def test_the_stunned_lose_a_point_for_one_turn():
    table = give(versus(adept()), "ann", "stunned")
    assert [acts(table, [])["ann"].budget for _ in range(2)] == [2, 3]


def test_the_terrified_run_for_cover_unless_enraged():
    board = road("hall", "yard", "gate", gate={"cover": "soft"})
    table = acts(give(versus(adept(), board=board), "ann", "terror"), [])
    assert (table.where("ann"), has(table, "ann", "in_cover")) == ("gate", 1)
    assert (
        acts(give(versus(adept(), board=board), "ann", "terror", "enraged"), []).where("ann")
        == "hall"
    )


def test_the_enraged_hit_harder_defend_worse_and_do_not_back_off():
    table = give(versus(adept()), "ann", "enraged")
    acts(table, hit_with(check=1) + hit_with(defence=-1), "attack", bob=["attack"])
    assert not table.was_offered("ann", "walk")


@pytest.mark.parametrize(
    ("total", "conditions"),
    [
        (14, {}),
        (11, {"stunned": 1}),
        (10, {"mangle_mind": 1}),
        (8, {"mangle_mind": 1, "staggered": 1}),
    ],
)
def test_poison_by_how_well_it_is_resisted(total, conditions):
    bob = poisoned("mangle_mind", total)["bob"]
    assert {each.name: bob.stacks(each) for each in bob.definitions()} == conditions


def test_lead_limb_stops_running_and_makes_attacks_dearer():
    table = is_attacked(poisoned("lead_limb", 10), hit_with())
    assert not table.was_offered("bob", "run")
    assert (
        sum(
            name == "bob" and "attack" in (words[0] for words in options)
            for name, options in table.offered
        )
        == 1
    )


@pytest.mark.parametrize(("total", "edge"), [(10, -1), (8, -2)])
def test_jitter_juice_loses_edge_on_every_roll(total, edge):
    assert (
        is_attacked(poisoned("jitter_juice", total), hit_with(aim=edge, check=edge))[
            "ann"
        ].endurance
        == 8
    )


@pytest.mark.parametrize(("total", "left"), [(10, 7), (8, 6)])
def test_death_dealer_does_damage(total, left):
    assert poisoned("death_dealer", total)["bob"].endurance == left


def test_a_laden_creature_defends_worse():
    assert is_attacked(versus(adept(laden=True)), hit_with(defence=-1))["ann"].endurance == 8


def test_conditions_that_do_not_stack():
    table = give(versus(adept()), "ann", "fear", "fear", "stunned", "mangle_mind")
    assert acts(table, hit_with(aim=-1), "attack")["ann"].budget == 2


def test_one_who_is_slowed_after_declaring_still_moves():
    table = acts(versus(adept("hamstring")), hit_with(), "hamstring", bob=["walk yard"])
    assert table.where("bob") == "yard"


def test_fists_need_their_own_proficiency():
    table = acts(versus(adept(weapon_skills={})), hit_with(aim=-1, check=-1), "attack unarmed")
    assert table["bob"].endurance == 8
