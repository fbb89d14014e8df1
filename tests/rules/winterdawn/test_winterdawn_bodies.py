"""Footprints and ways of moving in WinterDawn."""

import pytest
from tabletop import grid, road
from winterdawn_table import KNIFE, duel, mos, skirmish, strike, turn, warrior

import affray
from affray.rules.winterdawn.conditions import PRONE
from affray.rules.winterdawn.positions import arc_of_sight
from affray.sim.core.flight import drop_fliers
from affray.sim.kit.facing import REAR

WINGS = {"fly": 12}
FLOOR = grid(*["." * 12] * 7)
MAGE = {"spells": [{"name": "fireball", "skill": "evocation"}], "skills": {"evocation": 2}}


@pytest.mark.parametrize("speed", [0, 3, 9])
def test_a_flier_covers_its_own_speed_whatever_it_walks(speed):
    table = duel(warrior(speed=speed, speeds=WINGS), apart=20)
    assert turn(table, "ann", "approach bob").where("ann") == "14,2"


@pytest.mark.parametrize(("speed", "fly", "end"), [(3, 12, "b"), (9, 3, "b"), (9, 18, "c")])
def test_among_areas_a_flier_covers_its_own_speed_and_at_least_one(speed, fly, end):
    ann = warrior(speed=speed, speeds={"fly": fly})
    table = skirmish({"ann": (ann, "a")}, {"bob": (warrior(), "f")}, road(*"abcdef"))
    assert turn(table.lift("ann", "in_reach"), "ann", "approach bob").where("ann") == end


def test_a_prone_flier_falls_and_ticks_a_box_for_each_metre_after_the_first():
    table = duel(bob=warrior(speeds=WINGS)).lift("bob", "high")
    table.battle.impose(table["bob"], PRONE)
    drop_fliers(table.battle)
    assert (table.altitude("bob"), sum(table["bob"].ticks)) == ("ground", 3)


def test_a_flier_does_not_go_prone_in_the_air():
    table = turn(duel(warrior(speeds=WINGS)).lift("ann", "in_reach"), "ann")
    assert not table.was_offered("ann", "go_prone")


def test_a_spell_threatens_a_high_flier_and_a_sword_does_not():
    def threat(ann):
        table = duel(ann, warrior(speeds=WINGS)).lift("bob", "high")
        return table.battle.threat(table["ann"], table["bob"])

    assert threat(warrior()) == 0 < threat(warrior(**MAGE))


def test_a_grappler_drags_a_giant_and_each_keeps_its_body():
    red, blue = {"ann": (warrior(KNIFE), [2, 2])}, {"bob": (warrior(KNIFE, footprint=2), [3, 2])}
    table = strike(skirmish(red, blue, FLOOR), 3, 0, [8], wishes=["grapple", "drag 4,2"])
    board, ann, bob = table.battle.board, table["ann"], table["bob"]
    assert [board.body_at(unit.position).footprint for unit in (ann, bob)] == [1, 2]
    assert (table.where("bob"), board.distance(ann.position, bob.position)) == ("4,2", 1)
    assert ann.grappling == bob.index


@pytest.mark.parametrize(("own", "foes"), [(1, 2), (2, 1), (2, 3)])
def test_outflanking_goes_round_the_whole_body(own, foes):
    ann = warrior(footprint=own, speed=20)
    red, blue = {"ann": (ann, [0, 3])}, {"bob": (warrior(KNIFE, footprint=foes), [4, 3])}
    table = skirmish(red, blue, FLOOR)
    table["bob"].reaction_points = 0
    turn(table, "ann", "outflank bob")
    battle, position = table.battle, table["ann"].position
    assert battle.board.body_at(position).footprint == own
    assert battle.board.distance(position, table["bob"].position) == 2
    assert arc_of_sight(battle, table["bob"], position) == REAR


def test_a_fireball_bursts_on_the_near_side_of_a_giant():
    blue = {"bob": (warrior(footprint=3), [6, 2]), "ben": (warrior(), [9, 3])}
    table = skirmish({"ann": (warrior(**MAGE), [0, 3])}, blue, FLOOR)
    for name in ("bob", "ben"):
        table[name].spirit = 0  # no dice to leap with
    turn(table, "ann", "cast bob", dice=[*mos(2), 4, 4])
    assert (sum(table["bob"].ticks), sum(table["ben"].ticks)) == (2, 0)


def test_a_rider_cannot_have_speeds():
    with pytest.raises(affray.InputError, match="a rider moves as its mount does"):
        duel(warrior(mount={}, speeds=WINGS))
