import pytest
from heroes_table import (
    BOW,
    LINE,
    acts,
    adept,
    cost,
    enemy,
    give,
    has,
    hit_with,
    last_attack,
    opposed,
    roll,
    versus,
)
from tabletop import set_up

from affray.sim.core.units import DEAD, FIGHTING

REGIONS = [{"name": "head", "vital": True}, {"name": "arm"}, {"name": "leg"}, {"name": "tail"}]


def test_the_small_are_hard_to_hit():
    assert last_attack(acts(versus(adept(), adept(size="small")), opposed(), "attack")) == (10, 11)


@pytest.mark.parametrize(
    ("size", "endurance", "power", "lethality", "targets"),
    [("medium", 2, 0, 1, 1), ("large", 4, 1, 1, 2), ("huge", 6, 2, 2, 2), ("titanic", 8, 3, 2, 3)],
)
def test_size_brings_endurance_power_lethality_and_cleave(
    size, endurance, power, lethality, targets
):
    foes = ["bob", "ben", "bud", "bev"]
    ann = enemy("monster", size=size)
    table = set_up("heroes3d6", {"ann": ann}, dict.fromkeys(foes, adept()))
    acts(table, roll(10) + (roll(10) + roll(8 - power)) * targets, "attack bob")
    assert table["ann"].endurance == endurance
    assert (
        sorted(9 - table[name].endurance for name in foes if table[name].damage_taken)
        == [lethality] * targets
    )


def test_a_titan_reaches_two_areas_covers_four_and_shrugs_off_a_lethality():
    table = versus(adept(), adept(size="titanic"), at=("hall", "yard"))
    assert acts(table, hit_with(14), "attack bob")["bob"].endurance == 7
    assert (
        acts(versus(adept(size="titanic"), at=("hall", "gate")), hit_with(5), "attack")[
            "bob"
        ].endurance
        == 7
    )


def test_three_mortally_wounded_regions_kill():
    table = versus(adept(weapon={"lethality": 3}), adept(size="huge", endurance=0, regions=REGIONS))
    for region, status in (("arm", FIGHTING), ("leg", FIGHTING), ("tail", DEAD)):
        edge = -1 if region != "arm" else 0
        acts(table, hit_with(defence=edge), "attack", f"wound_region {region}")
        assert table["bob"].status == status


def test_a_destroyed_vital_region_kills():
    table = versus(adept(weapon={"lethality": 4}), adept(size="huge", endurance=0, regions=REGIONS))
    assert acts(table, hit_with(), "attack", "wound_region head")["bob"].status == DEAD


def test_what_cannot_evade_is_hit_on_seven():
    assert last_attack(acts(versus(adept(), adept(evades=False)), roll(7) + roll(8), "attack")) == (
        7,
        7,
    )


def test_the_mindless_have_no_special_action_but_grapple_and_shove():
    table = acts(versus(adept(mindless=True)), [])
    offered = [table.was_offered("ann", name) for name in ("grapple", "shove", "trip", "feint")]
    assert offered == [True, True, False, False]
    assert not table.was_offered("bob", "intimidate")


def test_a_blast_has_one_aim_roll_and_spares_no_friend():
    red = {"ann": (adept(weapon=BOW | {"blast": 1}), "hall"), "amy": (adept(), "field")}
    table = set_up("heroes3d6", red, {"bob": (adept(), "gate")}, LINE)
    acts(table, hit_with() + roll(10) + roll(8), "attack bob")
    assert [table[name].endurance for name in ("ann", "amy", "bob")] == [9, 8, 8]


def test_reach_is_free_and_a_cumbersome_weapon_is_not():
    table = versus(adept(weapon={"reach": 2, "cumbersome": True}), at=("hall", "gate"))
    assert (acts(table, hit_with(), "attack")["bob"].endurance, cost(table, "ann", "attack")) == (
        8,
        2,
    )


def test_a_sweep_is_one_roll_and_each_target_may_react_and_has_its_own_weaknesses():
    ann = adept("cunning_plan", "kick_em_while_theyre_down", weapon={"cleave": 1})
    table = set_up("heroes3d6", {"ann": ann}, {"bob": adept(), "ben": adept("reactive_defence")})
    give(give(table, "ann", *["staggered"] * 2), "bob", "knocked_down")
    dice = roll(3, -1) + roll(18, -3) + roll(18, 1)
    acts(table, dice, "attack bob", ben=["reactive_defence"])
    assert has(table, "ann", "staggered") == 1
