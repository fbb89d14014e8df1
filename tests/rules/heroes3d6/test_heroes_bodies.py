"""Footprints and ways of moving in Heroes3D6."""

import pytest
from heroes_table import BOW, LINE, acts, adept, give, has, hit_with, opposed, roll, versus
from tabletop import grid, road, set_up

import affray
from affray.rules.heroes3d6.sizes import footprint, has_room
from affray.rules.heroes3d6.travel import shape_journey, travel
from affray.rules.heroes3d6.unit import RUN

FLOOR = grid(*["......"] * 3)
WINGS = {"fly": 2}


def test_a_sword_reaches_any_area_that_a_giant_covers():
    table = versus(adept(), adept(footprint=2), FLOOR, ([2, 1], [1, 0]))
    assert acts(table, hit_with(8), "attack bob")["bob"].endurance == 8


@pytest.mark.parametrize(("gait", "end"), [("walk", "gate"), ("run", "wood")])
def test_a_speed_is_the_areas_in_a_walk(gait, end):
    table = acts(versus(adept(speeds=WINGS), at=("hall", "wood")), [], f"approach bob {gait}")
    assert table.where("ann") == end
    assert {row.name for row in table.events("move")} == {"fly"}


@pytest.mark.parametrize(
    ("way", "ground"),
    [
        ("swim", {"water": True}),
        ("climb", {"height": 3}),
        ("fly", {"water": True}),
        ("fly", {"height": 3}),
        ("fly", {"terrain": "rough"}),
    ],
)
def test_a_step_at_a_speed_needs_no_check(way, ground):
    speed = 2 if "terrain" in ground else 1
    board = road("hall", "yard", yard=ground)
    table = versus(adept(speeds={way: speed}), board=board, at=("hall", "yard"))
    acts(table, [], "approach bob run")
    assert [row.name for row in table.events("move")] == [way]


def test_a_high_flier_is_beyond_a_sword_a_lunge_and_a_hold_but_not_a_bow():
    table = acts(versus(adept(), adept(speeds=WINGS)).lift("bob", "high"), [])
    for wish in ("attack", "lunge", "trip", "disarm", "shove", "grapple"):
        assert not table.was_offered("ann", f"{wish} bob"), wish
    assert table.battle.threat(table["ann"], table["bob"]) == 0
    table = versus(adept(weapon=BOW), adept(speeds=WINGS)).lift("bob", "high")
    assert acts(table, hit_with(8), "attack bob")["bob"].endurance == 8


def test_a_tripped_flier_falls_and_suffers_a_damage_check_which_the_forecast_counts():
    def trip(altitude, dice):
        table = versus(adept(weapon={"reach": 1}), adept(speeds=WINGS)).lift("bob", altitude)
        acts(table, opposed() + dice, "trip bob")
        assert table.altitude("bob") == "ground"
        return table["bob"].endurance, table.forecasts["trip bob"].dealt

    low, high = trip("in_reach", []), trip("high", roll(8))
    assert (low[0], high[0]) == (9, 8)
    assert high[1] > low[1]


def test_a_grappler_keeps_its_own_body_and_pulls_a_flier_down():
    table = versus(adept(footprint=2), adept(speeds=WINGS), FLOOR, ([0, 0], [2, 0]))
    acts(table.lift("bob", "in_reach"), opposed(), "grapple bob")
    assert table.where("ann") == "1,0"
    assert table.battle.board.body_at(table["ann"].position).footprint == 2
    assert (table.altitude("bob"), has(table, "bob", "grappled")) == ("ground", 1)


def test_an_immobilised_flier_falls():
    table = give(versus(adept(), adept(speeds=WINGS)).lift("bob", "high"), "bob", "immobilised")
    table.round([*roll(7), 6, 1], bob=[])
    assert (table.altitude("bob"), has(table, "bob", "knocked_down")) == ("ground", 1)


def test_a_flier_drops_its_weapon_in_a_cell_and_can_pick_it_up():
    table = versus(adept(speeds=WINGS), at=("yard", "wood")).lift("ann", "in_reach")
    ann = acts(table, [], "discard")["ann"]
    assert ann.creature.weapons[0].lies_in(ann) == ann.cell
    assert acts(table, [], "pick_up")["ann"].weapon.name == "sword"


def test_a_footprint_replaces_a_titans_four_areas_and_takes_room_in_each():
    board = grid("......", "..c...", "......", c={"capacity": 1})
    table = versus(adept(), adept(size="large", footprint=2), board, ([5, 0], [1, 0]))
    assert not has_room(table.battle, table["ann"], 8)
    assert has_room(table.lift("bob", "ground").battle, table["ann"], 9)
    table = versus(adept(), adept(size="titanic", footprint=2), FLOOR, ([5, 0], [1, 0]))
    assert footprint(table.battle, table["bob"]) == [table["bob"].position]


def test_a_rider_cannot_have_speeds():
    with pytest.raises(affray.InputError, match="a rider moves as its mount does"):
        set_up("heroes3d6", {"ann": adept(mounted=True, speeds=WINGS)}, {"bob": adept()}, LINE)


@pytest.mark.parametrize(("start", "offers"), [([1, 0], 1), ([0, 0], 1), ([2, 0], 0)])
def test_a_running_giant_is_exposed_only_as_it_leaves_a_foe(start, offers):
    table = versus(adept(footprint=2), adept(), FLOOR, (start, [1, 0]))
    ann = table["ann"]
    journey = shape_journey(table.battle, ann, RUN, [ann.position + 1, ann.position + 2])
    with table.script([]):
        table["bob"].reaction_points = 2
        assert travel(table.battle, journey)
    assert len(table.offered) == offers
