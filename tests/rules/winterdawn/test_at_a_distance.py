import pytest
from tabletop import grid, road
from winterdawn_table import (
    BOW,
    KNIFE,
    SWORD,
    duel,
    mos,
    new_round,
    results,
    skirmish,
    turn,
    warrior,
)

from affray.rules.winterdawn.opportunity import forecast_opportunities
from affray.sim.core.options import Forecast
from affray.sim.core.units import DEAD, DOWN

WIZARD = warrior(skills={"evocation": 2}, spells=[{"name": "fireball", "skill": "evocation"}])


def assert_hits(table, hits, wish="attack bob", dice=3):
    """Ann shoots for 5 MoS, and Bob does not dodge."""
    turn(table, "ann", wish, dice=mos(5, dice) + [1] * hits, bob=["commit_dice x0"])
    assert results(table) == (hits, 0)
    return table


@pytest.mark.parametrize(("apart", "malus"), [(5, 0), (6, 1), (10, 1), (11, 2), (20, 3)])
def test_example_an_increment_of_five_metres(apart, malus):
    assert_hits(duel(warrior(BOW), apart=apart), 5 - malus)


@pytest.mark.parametrize(
    ("size", "malus"), [("micro", 2), ("mini", 1), ("large", -1), ("huge", -2)]
)
def test_size(size, malus):
    assert_hits(duel(warrior(BOW), warrior(size=size), 5), 5 - malus)


@pytest.mark.parametrize(("cover", "malus"), [("quarter", 1), ("half", 2), ("three_quarters", 3)])
def test_cover(cover, malus):
    board = grid("...c.", c={"cover": cover, "blocked": True})
    assert_hits(
        skirmish({"ann": (warrior(BOW), [0, 0])}, {"bob": (warrior(), [4, 0])}, board), 5 - malus
    )


def test_a_prone_target_and_a_prone_shooter():
    assert_hits(turn(duel(warrior(BOW), apart=6), "bob", "go_prone"), 5 - 1 - 2)
    assert_hits(turn(duel(warrior(BOW), apart=5), "ann", "go_prone"), 5 - 2)
    assert_hits(
        turn(duel(warrior(BOW | {"skill": "crossbows_firearms"}), apart=5), "ann", "go_prone"),
        5,
        dice=4,
    )


@pytest.mark.parametrize(
    ("weapon", "malus"), [(KNIFE, 1), (SWORD, 2 + 1), (SWORD | {"range": "long"}, 3 + 1)]
)
def test_throwing_a_weapon_not_made_for_it(weapon, malus):
    table = assert_hits(duel(warrior(weapon), apart=5), 5 - malus, "throw_weapon bob")
    assert table["ann"].weapon.name == "fists"


def test_a_dodge_takes_mos_off_and_costs_nobody_spirit():
    table = turn(duel(warrior(BOW), apart=5), "ann", "attack bob", dice=[*mos(3), 8, *mos(2, 1)])
    assert (table["bob"].ticks, table["bob"].spirit) == ([2, 0, 0], 24)


def test_a_dodge_roll_is_a_malus_for_each_metre_this_round():
    table = skirmish(
        {"ann": (warrior(BOW | {"increment": 50}), [0, 0])},
        {"bob": (warrior(), [4, 0])},
        grid("." * 9),
    )
    assert_hits(turn(table, "bob", "dodge_roll", "move withdraw", dice=[8]), 5 - 2)
    assert_hits(new_round(table), 5)


def test_reloading_takes_its_actions():
    table = duel(warrior(BOW | {"reload": 2}), apart=5, basic=["ann"])
    for dice in ([*mos(1), 4], [], [], [*mos(1), 4]):
        turn(new_round(table), "ann", dice=dice)
    assert [row.name for row in table.events("action")] == ["reload"] * 2


def test_drawing_is_free_and_drops_what_was_held():
    table = turn(
        duel(warrior(weapons=[BOW, SWORD])), "ann", "draw sword", "attack bob", dice=mos(1) + mos(1)
    )
    assert table["ann"].count("bow dropped") == table["ann"].position + 1


def test_inspiring_gives_allies_two_spirit_a_mos():
    red = {"ann": (warrior(), [0, 0]), "cat": (warrior(), [1, 0]), "dan": (warrior(), [2, 0])}
    table = skirmish(red, {"bob": (warrior(), [20, 2])})
    table["cat"].spirit, table["dan"].spirit = 5, 7
    turn(table, "ann", "inspire", dice=[8])
    assert (table["cat"].spirit, table["dan"].spirit) == (8, 8)


def test_intimidation_costs_two_spirit_a_hit_with_an_increment_of_five_metres():
    table = turn(
        duel(warrior(skills={"insult_intimidation": 2}), apart=6),
        "ann",
        "intimidate bob",
        dice=[*mos(4), 4],
    )
    assert table["bob"].spirit == 24 - 2 * (4 - 1 - 1)


def test_example_a_taunt_of_three_hits_wears_off_a_die_a_turn():
    red = {"ann": (warrior(skills={"insult_intimidation": 2}), [0, 2]), "cat": (warrior(), [2, 2])}
    table = skirmish(red, {"bob": (warrior(rank=4), [4, 2])})
    turn(table, "ann", "taunt bob", dice=[*mos(4), 4])
    for dice in (2, 3, 4, 5):
        turn(new_round(table), "bob", "attack cat", dice=mos(1, dice) + mos(1))
    assert [len(row.faces) for row in table.events("attack")] == [2, 3, 4, 5]


def test_example_a_fireball_of_three_mos_and_a_leap_of_two_metres():
    blue = {"bob": (warrior(armour={"piercing": 9}), [9, 0]), "cat": (warrior(), [10, 0])}
    table = skirmish({"ann": (WIZARD, [0, 0])}, blue, grid("." * 16))
    turn(table, "ann", "cast bob", dice=[*mos(3), *mos(3), 8], bob=["commit_dice x0"])
    assert (table["bob"].ticks, table["cat"].ticks, table.where("cat")) == (
        [3, 0, 0],
        [1, 0, 0],
        "12,0",
    )


def test_any_damage_kills_the_incapacitated():
    table = skirmish(
        {"ann": (WIZARD, [0, 0])},
        {"bob": (warrior(), [9, 0]), "cat": (warrior(), [10, 0])},
        grid("." * 16),
    )
    table.battle.set_status(table["cat"], DOWN, "test")
    assert turn(table, "ann", "cast bob", dice=[*mos(1), 4, 4])["cat"].status == DEAD


def test_a_hit_spoils_a_casting():
    table = turn(
        duel(WIZARD),
        "ann",
        "cast bob",
        dice=mos(2, 4) + mos(1),
        bob=["attack_of_opportunity", "decline"],
    )
    assert table.events("lapse")[0].detail == "interrupted"


def test_basic_closes_in_on_a_foe_that_it_cannot_hit_and_makes_no_attack_without_dice():
    table = duel(warrior(BOW | {"increment": 2}), apart=14, basic=["ann"])
    assert turn(table, "ann", dice=[*mos(2), 4]).where("ann") == "11,2"
    table = duel(warrior(BOW), basic=["ann", "bob"])
    table["ann"].bleeding = [1, 1, 1]
    assert not turn(table, "ann").events("attack")


@pytest.mark.parametrize(("virtue", "dice", "result"), [("daring", 5, 5), ("prudent", 3, 3)])
def test_courage_bears_on_shots_and_castings(virtue, dice, result):
    call = f"call_on_virtue {virtue} x0"
    assert_hits(
        turn(duel(warrior(BOW, size="mini"), apart=5), "ann", call, dice=[8]), result, dice=dice
    )
    table = turn(
        duel(WIZARD | {"size": "mini"}, apart=9),
        "ann",
        call,
        "cast",
        dice=[8, *mos(5, dice), *[1] * result],
    )
    assert table.events("roll", "evocation")[0].total == result


@pytest.mark.parametrize(("length", "reflex", "boxes"), [(16, 4, 3), (16, 8, 2), (11, 8, 3)])
def test_a_fireball_burns_by_where_the_leap_ends(length, reflex, boxes):
    red = {"ann": (WIZARD, [0, 0]), "cat": (warrior(), [8, 0])}
    table = skirmish(red, {"bob": (warrior(), [9, 0])}, grid("." * length))
    turn(table, "ann", "cast bob", dice=[*mos(3), *mos(3), reflex], cat=["commit_dice x0"])
    assert table["bob"].ticks == [boxes, 0, 0]


def test_a_fireball_s_forecast_counts_a_fallen_ally_in_the_blast():
    def cost(cell):
        red = {"ann": (WIZARD, [0, 0]), "cat": (warrior(), [cell, 0])}
        table = skirmish(red, {"bob": (warrior(), [20, 0])}, grid("." * 24))
        table.battle.set_status(table["cat"], DOWN, "test")
        return turn(table, "ann", "cast bob", dice=[*mos(1), 1]).forecasts["cast bob"].taken

    assert cost(19) > cost(1) + 0.1


def test_a_caster_is_a_threat_from_afar():
    def threat(ann):
        table = duel(ann, apart=21)
        return table.battle.threat(table["ann"], table["bob"])

    assert threat(WIZARD) > 2 * threat(warrior())


def test_a_guard_who_strikes_the_shooter_is_not_forecast_to_strike_the_dodger_too():
    archer = (warrior(BOW), "a")
    table = skirmish({"ann": archer}, {"bob": archer, "cat": (warrior(), "a")}, road("a"))
    battle, ann, bob = table.battle, table["ann"], table["bob"]
    table["cat"].side = 2  # a foe of both
    alone, after_ann = Forecast(), Forecast()
    forecast_opportunities(battle, bob, [], alone)
    forecast_opportunities(battle, bob, [], after_ann, first=ann)
    assert alone.risk > after_ann.risk == 0
