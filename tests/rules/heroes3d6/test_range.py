"""Doubled range (§5.3.4), with every kind of shot and throw."""

import pytest
from heroes_table import BOW, acts, adept, hit_with, is_attacked, opposed, roll, versus
from tabletop import road

FAR = road(*"abcdefghij")
JAVELIN = {"name": "javelin", "throw": 2}
# With the Edge of each on Aim, and the dice of its Damage Checks.
SPECIAL = {
    "aimed_shot": (1, roll(8, 1)),
    "arrow_to_the_knee": (0, roll(8)),
    "butchers_blow": (0, roll(8)),
    "furious_assault": (-1, roll(8) * 2),
    "guard_breaker": (0, roll(8)),
    "hamstring": (0, roll(8)),
}
# The chance that 3d6 with so much Edge is at least a plain 3d6.
HITS = {1: 0.6996, 0: 0.5464, -1: 0.3860}


@pytest.mark.parametrize("weapon", [BOW, JAVELIN])
@pytest.mark.parametrize("perk", SPECIAL)
@pytest.mark.parametrize(
    ("eyes", "place", "penalty"),
    [([], "c", 0), ([], "e", 1), ([], "f", 2), (["eagle_eye"], "e", 0), (["eagle_eye"], "i", 1)],
)
def test_a_special_attack_doubles_its_range(weapon, perk, eyes, place, penalty):
    edge, checks = SPECIAL[perk]
    edge -= penalty
    table = versus(adept(perk, *eyes, weapon=weapon), board=FAR, at=("a", place))
    acts(table, roll(10, edge) + roll(10) + checks, perk)
    assert table["bob"].endurance < 9
    if edge in HITS:
        assert table.forecasts[perk].chance == pytest.approx(HITS[edge], abs=0.01)


@pytest.mark.parametrize("weapon", [BOW, JAVELIN])
def test_so_does_an_all_out_attack(weapon):
    table = versus(adept(weapon=weapon), board=FAR, at=("a", "e"))
    assert acts(table, hit_with(aim=-1), "all_out_attack")["bob"].endurance == 8
    assert (table["ann"].weapon.name == "unarmed") == (weapon is JAVELIN)


def test_and_a_pair_of_pistols_each_by_its_own_range():
    pistols = [
        {"name": name, "range": far, "small": True} for name, far in (("long", 4), ("short", 2))
    ]
    table = versus(adept(weapons=pistols, off_hand="short"), board=FAR, at=("a", "e"))
    assert acts(table, hit_with() + hit_with(aim=-1), "two_weapon_attack")["bob"].endurance == 7


def test_and_a_disarming_shot():
    table = versus(adept("too_hot_to_handle", weapon=BOW), board=FAR, at=("a", "e"))
    assert acts(table, opposed(edge=-1), "disarm")["bob"].weapon.name == "unarmed"


def test_a_prepared_shot_waits_for_a_range_that_costs_nothing():
    table = versus(adept("eagle_eye", weapon=BOW), board=FAR, at=("a", "g"))
    is_attacked(table, hit_with(), "prepare_attack", bob=["walk f", "walk e"])
    assert table["bob"].endurance == 8
    kinds = [row.kind for row in table.battle.log.rows if row.kind in ("move", "attack")]
    assert kinds == ["move", "move", "attack"]


@pytest.mark.parametrize(("weapon", "wish"), [(BOW, "long_shot"), (JAVELIN, "throw")])
@pytest.mark.parametrize(("place", "edge"), [("c", -1), ("d", -1), ("e", -2)])
def test_a_strict_range_is_one_less_than_the_doubled_one(weapon, wish, place, edge):
    strict = {"strict_range": True}
    table = versus(adept(weapon=weapon), board=FAR, at=("a", place), rulings=strict)
    assert acts(table, hit_with(aim=edge), wish)["bob"].endurance == 8
