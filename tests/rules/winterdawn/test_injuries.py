import pytest
from winterdawn_table import SWORD, duel, mos, new_round, skirmish, strike, turn, warrior

from affray.sim.core.units import DEAD, DOWN, FIGHTING


def wield(damage_type, **bob):
    return duel(warrior(SWORD | {"damage_type": damage_type}), warrior(**bob))


def wound(table, boxes, *more, **wishes):
    """Three hits, for so many MoS of damage."""
    return strike(table, 4, 1, mos(boxes), *more, **wishes)["bob"]


def test_the_damage_die_comes_from_strength_and_armour_pieces_add_up_rounding_down():
    armour = [{"cutting": 0.5}, {"cutting": 1}, {"cutting": 1}]
    table = duel(warrior(SWORD | {"damage": "strength+5"}), warrior(armour=armour))
    assert strike(table, 2, 1, [12])["bob"].ticks == [1, 0, 0]


def test_a_second_damage_type_may_have_a_malus():
    assert wound(wield(["cutting", "piercing-1"]), 3, wishes=["damage piercing"]).ticks == [2, 0, 0]


def test_basic_ticks_the_emptiest_line_and_others_may_choose():
    table = wield("cutting")
    wound(table, 2)
    assert wound(table, 1).ticks == [2, 1, 0]
    assert wound(table, 1, bob=["tick_line x0"]).ticks == [3, 1, 0]


@pytest.mark.parametrize(("damage_type", "levels"), [("piercing", [1]), ("cutting", [2])])
def test_only_a_major_box_bleeds(damage_type, levels):
    assert wound(wield(damage_type), 3).bleeding == []
    assert wound(wield(damage_type), 4).bleeding == levels


def test_example_rolling_four_of_five_dice_worsens_one_of_two_wounds():
    def after(wishes, dice):
        table = duel(warrior(rank=4))
        table["ann"].bleeding = [1, 2]
        return turn(table, "ann", "attack bob", *wishes, dice=mos(1, dice) + mos(1))["ann"].bleeding

    assert after([], 3) == [1, 2]
    assert after(["strain_wounds x1"], 4) == [2, 2]
    assert after(["strain_wounds x2"], 5) == [2, 3]


def test_worsening_a_wound_of_level_three_incapacitates():
    table = duel()
    table["ann"].bleeding = [3]
    assert (
        turn(table, "ann", "attack bob", "strain_wounds", dice=[*mos(1), *mos(1), 1])["ann"].status
        == DOWN
    )


def test_a_stun_limits_dice_from_the_next_round_and_eases_by_one_a_round():
    table = wield("bludgeoning")
    wound(table, 4, [4])
    turn(table, "bob", "attack ann", dice=mos(1) + mos(1))
    for dice in (1, 2, 3, 3):
        turn(new_round(table), "bob", "attack ann", dice=mos(1, dice) + mos(1))
    assert [len(row.faces) for row in table.events("attack")] == [3, 3, 1, 2, 3, 3]


def test_more_than_a_line_holds_incapacitates_and_bludgeoning_knocks_out():
    bob = wound(wield("bludgeoning"), 5)
    assert (bob.status, bob.count("unconscious")) == (DOWN, 10)


def dying():
    blue = {"bob": (warrior(), [4, 2]), "cat": (warrior(skills={"first_aid": 1}), [5, 2])}
    table = skirmish({"ann": (warrior(), [2, 2])}, blue)
    table.round(mos(4) + mos(1) + mos(5) + [4], ann=["attack bob"])
    return table


def test_the_incapacitated_bleed_to_death_in_mos_plus_one_minutes():
    table = dying()
    while table["bob"].status == DOWN:
        table.round()
    assert (table["bob"].status, table.battle.round) == (DEAD, 21)


def test_first_aid_against_the_wound_s_level_stops_the_bleeding():
    table = dying()
    assert table.round([4, 1], cat=["first_aid bob"])["bob"].bleeding == [2]
    table.round([8, 1], cat=["first_aid bob"])
    for _ in range(22):
        table.round()
    assert table["bob"].status == DOWN


def test_the_incapacitated_can_be_finished_off():
    table = dying()
    table["ann"].position += 1
    assert table.round(ann=["finish_off bob"])["bob"].status == DEAD


def test_example_a_shield_of_one_takes_one_of_three_hits_once_a_round():
    table = duel(warrior(rank=5), warrior(shield=1))
    turn(table, "ann", "attack bob", "commit_dice x3", dice=mos(4) + mos(1) + mos(1, 2))
    turn(table, "ann", "attack bob", dice=mos(3) + mos(1))
    assert [len(row.faces) for row in table.events("damage")] == [2, 3]


def test_a_shield_comes_off_a_defender_s_hits_before_they_are_halved():
    table = duel(warrior(shield=1))
    assert strike(table, 1, 3)["ann"].has_raised_shield


def test_armour_can_be_sacrificed_box_for_box_but_not_natural_armour():
    table = wield("cutting", armour={"piercing": 1, "cutting": 2})
    bob = wound(table, 5, bob=["sacrifice_armour x2"])
    assert (bob.ticks, bob.protection(0), bob.protection(1)) == ([1, 0, 0], 0, 0)
    table = wield("cutting", natural_armour={"cutting": 2})
    assert wound(table, 5).ticks == [3, 0, 0]
    assert not table.was_offered("bob", "sacrifice_armour")


@pytest.mark.parametrize(
    ("dice", "ticks"), [([8, 4], [1, 1, 0]), ([8, 1], [2, 1, 0]), ([1, 1, 8], [2, 1, 1])]
)
def test_shrugging_off_is_against_all_the_boxes_ticked(dice, ticks):
    table = duel(warrior(skills={"resist_pain": 1}))
    table["ann"].ticks = [2, 1, 0]
    ann = turn(table, "ann", "shrug_off x0", dice=dice)["ann"]
    assert (ann.ticks, ann.status) == (ticks, FIGHTING)


def test_a_line_with_a_major_injury_cannot_be_shrugged_off():
    table = duel()
    table["ann"].ticks = [4, 0, 0]
    assert not turn(table, "ann").was_offered("ann", "shrug_off")
