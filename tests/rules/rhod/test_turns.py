import pytest
from rhod_table import SWORD, RhodTable, duel, fighter, melee
from tabletop import road, scenario

from affray.sim.core.units import FIGHTING, FLED, FLEEING


def turn_order(table):
    return [table.names[turn.actor] for turn in table.events("turn")]


def test_the_sheet_rounds_halves_down():
    sheet = duel(
        fighter(strength=9, dexterity=13, constitution=15, wisdom=17, tmk=5, skills={"will": 2})
    )["ann"].sheet
    assert sheet.modifiers[:3] == [-1, 1, 2]
    assert (sheet.action_points, sheet.vitality, sheet.hit_dice) == (6, 10, 2)
    assert sheet.defences == [9, 10, 13]


def test_vitality_counts_a_modifier_of_at_least_one():
    assert duel(fighter(constitution=6, tmk=4))["ann"].vitality == 4


def test_armoring_is_material_plus_style_times_size():
    armour = [
        {"material": "chain", "style": "chestplate", "size": "medium"},
        {"material": 3, "style": 1, "size": 1},
    ]
    assert duel(fighter(armour=armour))["ann"].armoring == (6 + 4) * 2 + 4


def test_a_score_given_as_dice_is_rolled_as_the_book_says():
    assert duel(fighter(dexterity="4d6kh3"), dice=[6, 1, 5, 5])["ann"].sheet.action_points == 8


def test_initiative_adds_dexterity_skill_and_stance_and_is_rolled_once():
    table = duel(fighter(stance="low_ready"), fighter(dexterity=14, skills={"initiative": 2}))
    table.round(dice=[14, 10]).round()
    assert [roll.total for roll in table.events("roll", "initiative")] == [14, 15]
    assert turn_order(table) == ["bob", "ann"] * 2


def test_tied_initiative_is_an_even_chance():
    firsts = [turn_order(duel(number=number).round(dice=[7, 7]))[0] for number in range(120)]
    assert 40 < firsts.count("ann") < 80


def test_action_points_pay_for_actions_and_do_not_carry_over():
    table = duel().turn("ann", "attack bob", dice=[1])
    assert table["ann"].action_points == 0
    assert not any("attack" in words for words in table.offered[-1][1])


@pytest.mark.parametrize(
    ("conditions", "attacks"),
    [({}, 5), ({"exhausted": 1}, 3), ({"dazed": 3}, 2), ({"exhausted": 3}, 0)],
)
def test_conditions_cost_action_points(conditions, attacks):
    table = duel(fighter(SWORD | {"ap": 1}, conditions=conditions), basic=["ann"])
    assert table.turn("ann", dice=[1] * attacks)["ann"].attacks == attacks


def test_a_maneuver_runs_ten_feet():
    table = duel(at=([0, 1], [7, 1])).turn("ann", "approach bob")
    assert (table.where("ann"), table.events("action")[0].amount) == ("6,1", 3)


@pytest.mark.parametrize(("diagonals", "cost"), [(5, 2), (7.5, 2), (10, 4)])
def test_diagonals(diagonals, cost):
    table = duel(at=([0, 0], [4, 4]), rulings={"diagonals": diagonals}).turn("ann", "approach bob")
    assert table.events("action")[0].amount == cost


def test_alternating_diagonals_lengthen_range():
    pike = fighter(SWORD | {"range": 10})
    assert duel(pike, at=([0, 0], [2, 2])).turn("ann").was_offered("ann", "attack")
    assert (
        not duel(pike, at=([0, 0], [2, 2]), rulings={"diagonals": 7.5})
        .turn("ann")
        .was_offered("ann", "attack")
    )


def test_areas_are_thirty_feet_apart_and_maneuvers_towards_one_are_kept():
    table = duel(
        fighter(SWORD | {"range": 30}), board=road("a", "b", "c"), at=("a", "c"), basic=["ann"]
    )
    assert table.turn("ann").where("ann") == "b"
    assert table.turn("ann", dice=[1]).where("ann") == "c"


def test_there_is_no_morale_without_the_switch():
    table = melee(
        {"ann": (fighter(), [1, 1])}, {"bob": (fighter(tmk=1), [2, 1]), "cat": (fighter(), [6, 2])}
    )
    assert table.turn("ann", "attack bob", dice=[15, 9])["cat"].status == FIGHTING


def test_morale_is_a_will_check_at_half_and_those_who_fail_run_for_the_edge():
    blue = {
        "bob": (fighter(tmk=1), [2, 1]),
        "cat": (fighter(tmk=1), [2, 2]),
        "dan": (fighter(), [6, 2]),
        "eve": (fighter(wisdom=12), [8, 2]),
    }
    table = melee({"ann": (fighter(dexterity=12), [1, 1])}, blue, rulings={"morale": True})
    table.turn("ann", "attack bob", "attack cat", dice=[15, 9, 15, 9, 9, 9])
    assert (table["dan"].status, table["eve"].status) == (FLEEING, FIGHTING)
    table.turn("dan")
    assert table["dan"].status == FLED
    assert table.where("dan") in ("6,0", "6,4")


def test_a_third_side_fights_on_after_the_first_falls():
    sides = {
        "red": {"ann": (fighter(), [1, 1])},
        "blue": {"bob": (fighter(tmk=1), [2, 1])},
        "green": {"cat": (fighter(), [9, 1])},
    }
    table = RhodTable(scenario("rhod", {"kind": "grid", "size": [12, 3]}, **sides))
    table.round(dice=[20, 10, 1, 15, 9], ann=["attack bob"])
    assert turn_order(table) == ["ann", "cat"]
    assert not table.events("end")


def test_any_other_action_gives_up_the_maneuvers_put_towards_an_area():
    table = duel(fighter(dexterity=4), board=road("a", "b"), at=("a", "b"))
    table.turn("ann", "approach bob").turn("ann", "change_stance", "approach bob")
    assert table.where("ann") == "a"
    assert table.turn("ann", "approach bob").where("ann") == "b"
