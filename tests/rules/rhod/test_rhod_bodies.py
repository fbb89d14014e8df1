"""Footprints and ways of moving in Roll High or Die."""

import pytest
from rhod_table import BOW, duel, fighter
from tabletop import grid, road

from affray.rules.rhod.stances import PRONE, set_stance
from affray.rules.rhod.surroundings import dice_on_landing
from affray.sim.core.flight import drop_fliers

WINGS = {"fly": 20}
WINS = [1, 20]


def test_a_speed_is_the_feet_in_a_maneuver():
    field = grid("." * 30)
    table = duel(fighter(speeds=WINGS), board=field, at=([0, 0], [29, 0]))
    assert table.turn("ann", "approach bob").where("ann") == "20,0"


@pytest.mark.parametrize(("levels", "dice"), [(2, 1), (3, 0), (4, 5), (9, 0), (10, 8)])
def test_the_dice_that_a_fall_ends_with(levels, dice):
    assert dice_on_landing(levels) == dice


def test_a_prone_flier_falls_by_the_book():
    table = duel(bob=fighter(speeds=WINGS)).lift("bob", "high")
    set_stance(table["bob"], PRONE)
    drop_fliers(table.battle)
    assert (table.altitude("bob"), table["bob"].count("falling")) == ("ground", 4)
    assert table.turn("bob").turn("bob", dice=[1] * 5)["bob"].vitality == 5


def test_a_grappled_flier_comes_down_and_cannot_fly_off():
    table = duel(bob=fighter(speeds=WINGS)).lift("bob", "in_reach")
    table.turn("ann", "grapple bob", dice=WINS).turn("bob")
    assert table.altitude("bob") == "ground"
    assert not table.was_offered("bob", "move")


def test_a_flier_does_not_go_prone_in_the_air():
    table = duel(fighter(speeds=WINGS)).lift("ann", "in_reach").turn("ann")
    assert table.was_offered("ann", "change_stance low_ready")
    assert not table.was_offered("ann", "change_stance prone")


def test_a_flier_is_pushed_past_a_ledge_without_falling():
    board = grid("TT...", T={"height": 4})
    table = duel(bob=fighter(speeds=WINGS), board=board, at=([0, 0], [1, 0]))
    table.lift("bob", "in_reach").turn("ann", "shove bob", "push 2,0", dice=WINS)
    assert (table.altitude("bob"), table["bob"].count("falling")) == ("in_reach", 0)


def test_a_giant_is_crushed_against_a_narrow_gap_but_not_against_the_maps_edge():
    def shove(*rows):
        table = duel(bob=fighter(footprint=2), board=grid(*rows), at=([0, 0], [1, 0]))
        return table.turn("ann", "shove bob", dice=WINS)

    narrow, wide = shove("...#.", "....."), shove(".....", ".....")
    assert narrow.was_offered("ann", "crush")
    assert not narrow.was_offered("ann", "push")
    assert wide.was_offered("ann", "push 2,0")
    assert not wide.was_offered("ann", "crush")


@pytest.mark.parametrize(
    "place", [{}, {"board": road("hall", "yard"), "at": ("hall", "hall")}], ids=["grid", "areas"]
)
def test_a_high_flier_attacks_from_above(place):
    table = duel(fighter(BOW, speeds=WINGS), **place).lift("ann", "high")
    assert table.turn("ann", "attack bob", dice=[1, 1]).last_attack()[0] == 1 + 2 + 5


def test_only_a_weapon_that_reaches_a_high_flier_threatens_it():
    def threat(ann):
        table = duel(ann, fighter(speeds=WINGS)).lift("bob", "high")
        return table.battle.threat(table["ann"], table["bob"])

    sling = BOW | {"damage": "1d2"}
    both = fighter(sling)
    both["weapons"] += fighter()["weapons"]
    assert threat(fighter()) == 0 < threat(fighter(sling)) == threat(both)
