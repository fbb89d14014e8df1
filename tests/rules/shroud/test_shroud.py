import pytest
from tabletop import HALL, Table, grid, road, scenario, set_up

from affray.rules.shroud.turns import take_turn
from affray.sim.core.resources import LONG_REST
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLED, FLEEING

FLOOR = grid(*["." * 16] * 7)
RED_FIRST = [6, 1]


def someone(weapon=None, **fields):
    """20 HP, and hit on a 4."""
    return {
        "hp": 20,
        "ac": 3,
        "sw": 3,
        "weapons": [{"name": "sword", "damage": "1d20", **(weapon or {})}],
        **fields,
    }


def monster(**fields):
    return someone(**{"hp": 40, "wt": 6, "sw": 4, **fields})


def fight(red=None, blue=None, **options):
    return set_up("shroud", red or {"ann": someone()}, blue or {"bob": someone()}, **options)


def turn(table, name, *wishes, dice=(), **others):
    with table.script(dice, **{name: wishes}, **others):
        take_turn(table.battle, table[name])
    return table


def turn_order(table):
    return "".join(table.names[row.actor] for row in table.events("turn"))


def test_five_split_into_three_and_two_and_tied_groups_roll_again_once_for_all():
    table = fight({name: someone() for name in "abcde"}, {"z": someone()})
    assert turn_order(table.round([3, 3, 5, 1, 2]).round()) == "zdeabc" * 2


def test_a_group_chooses_its_own_order():
    table = fight({name: someone() for name in "abc"}, {"z": someone()})
    assert turn_order(table.round(RED_FIRST, a=["go_next c", "go_next b"])) == "cbaz"


def test_a_turn_is_a_move_of_six_and_one_action():
    table = fight(
        {"ann": (someone(), [0, 3])}, {"bob": (someone(), [13, 3])}, board=FLOOR, basic=["ann"]
    )
    assert turn(table, "ann").where("ann") == "6,3"
    assert (turn(table, "ann", dice=[1]).where("ann"), table["ann"].attacks) == ("12,3", 1)


def test_among_areas_a_move_is_one_and_six_cells_of_range_are_one():
    table = fight(
        {"ann": (someone({"range": 11}), "a")},
        {"bob": (someone(), "c")},
        board=road(*"abc"),
        basic=["ann"],
    )
    assert turn(table, "ann", dice=[1]).where("ann") == "b"


@pytest.mark.parametrize(
    ("weapon", "face"), [({}, 4), ({"bonus": 2}, 2), ({"bonus": 1, "untrained": True}, 6)]
)
def test_an_attack_must_exceed_ac(weapon, face):
    table = fight({"ann": someone(weapon)})
    assert turn(table, "ann", "attack", dice=[face - 1])["bob"].hp == 20
    assert turn(table, "ann", "attack", dice=[face, 3])["bob"].hp == 17


@pytest.mark.parametrize(("ac", "needed"), [(3, 5), (5, 6)])
def test_cover_raises_ac_but_never_past_five(ac, needed):
    board = road("a", "b", b={"cover": "soft"})
    table = fight(
        {"ann": (someone({"range": 6}), "a")}, {"bob": (someone(ac=ac), "b")}, board=board
    )
    assert turn(table, "ann", "attack", dice=[1]).events("attack")[0].against == needed


@pytest.mark.parametrize(("ac", "needed"), [(3, 3), (1, 2)])
def test_distraction_lowers_ac_but_never_below_one_and_spoils_attacks_for_a_round(ac, needed):
    table = fight(
        {"ann": someone(skills={"deception": 2}), "cat": someone()}, {"bob": someone(ac=ac)}
    )
    table.round([*RED_FIRST, 3, 1, 4], ann=["distract bob"], cat=["attack"], bob=["attack ann"])
    assert [(row.total, row.against) for row in table.events("attack")] == [(1, needed), (3, 4)]
    assert table.round()["bob"].count("distracted") == 0


def test_an_attack_on_two_foes_rolls_for_each():
    table = fight(
        {"ann": someone({"targets": 2})}, {"bob": someone(), "cat": someone()}, basic=["ann"]
    )
    turn(table, "ann", dice=[1, 4, 5])
    assert (table["bob"].hp, table["cat"].hp) == (20, 15)


def test_an_area_attack_rolls_once_and_only_a_ranged_one_hits_allies():
    def hps(weapon, dice):
        table = fight(
            {"ann": someone(weapon), "dan": someone()}, {"bob": someone(), "cat": someone(ac=4)}
        )
        turn(table, "ann", "attack bob", dice=dice)
        return [table[name].hp for name in ("bob", "cat", "dan")]

    assert hps({"area": 1}, [4, 2]) == [18, 20, 20]
    assert hps({"area": 1, "range": 6}, [4, 2, 3]) == [18, 20, 17]


def test_damage_past_the_threshold_in_one_group_s_turn_is_one_wound():
    table = fight({name: someone() for name in "abc"}, {"bob": monster()})
    table.round([*RED_FIRST, 6, 3, 6, 3], a=["attack"], b=["attack"])
    assert table["bob"].wounds == 0
    table.round([6, 3, 6, 4, 6, 9], a=["attack"], b=["attack"], c=["attack"])
    assert table["bob"].wounds == 1


def test_a_weakness_wounds_and_sustainable_wounds_kill():
    table = fight(
        {"ann": someone({"damage_type": "silver"})},
        {"bob": monster(sw=2, fearless=True, weaknesses=["silver"])},
    )
    assert turn(table, "ann", "attack", dice=[6, 1])["bob"].wounds == 1
    assert turn(table, "ann", "attack", dice=[6, 1])["bob"].status == DEAD


@pytest.mark.parametrize(
    ("bob", "rulings", "damage", "status"),
    [
        (monster(hp=20, wt=30), {}, 14, FIGHTING),
        (monster(hp=20, wt=30), {}, 15, FLEEING),
        (monster(hp=20, wt=30), {"flee_at": 0.5}, 10, FLEEING),
        (monster(sw=2), {}, 7, FLEEING),
        (monster(sw=1), {}, 6, FIGHTING),
        (monster(sw=2, fearless=True), {}, 7, FIGHTING),
        (someone(), {}, 19, FIGHTING),
    ],
)
def test_a_monster_near_death_flees(bob, rulings, damage, status):
    assert (
        turn(fight(blue={"bob": bob}, rulings=rulings), "ann", "attack", dice=[6, damage])[
            "bob"
        ].status
        == status
    )


def test_the_fleeing_run_for_the_edge_and_provoke_only_with_the_switch():
    def flight(rulings, dice):
        blue = {"bob": (monster(sw=2), [8, 3]), "cat": (someone(), [0, 0])}
        table = fight(
            {"ann": (someone(), [7, 3])}, blue, board=FLOOR, rulings=rulings, basic=["ann"]
        )
        table.round([*RED_FIRST, 6, 7, *dice])
        return table["bob"].status, table["ann"].attacks

    assert flight({}, []) == (FLED, 1)
    assert flight({"opportunity_attacks": True}, [1]) == (FLED, 2)


def felled(cat=None):
    table = fight(blue={"bob": someone(), "cat": cat or someone()})
    return table.round([*RED_FIRST, 6, 20], ann=["attack bob"])


def test_the_fallen_take_a_wound_and_die_after_three_rounds_unaided():
    table = felled().round().round()
    assert (table["bob"].status, table["bob"].wounds) == (DOWN, 1)
    assert table.round()["bob"].status == DEAD


def test_aid_keeps_the_fallen_alive_but_down():
    assert felled().round().round(cat=["aid bob"]).round().round()["bob"].status == DOWN


def test_healing_raises_the_fallen_and_uses_run_out():
    table = felled(someone(remedies=[{"name": "mend", "uses": 1, "heals": "1d6"}]))
    table.round([4], cat=["remedy bob"]).round().round().round()
    assert (table["bob"].status, table["bob"].hp) == (FIGHTING, 4)
    assert not table.was_offered("cat", "remedy")


def test_healing_for_everyone_rolls_for_each_up_to_the_maximum():
    hymn = {"name": "hymn", "uses": 1, "heals": "1d6", "everyone": True}
    table = fight({"ann": someone(remedies=[hymn]), "cat": someone()})
    table["ann"].hp, table["cat"].hp = 10, 19
    turn(table, "ann", "remedy hymn", dice=[2, 6])
    assert (table["ann"].hp, table["cat"].hp) == (12, 20)


def test_an_attack_s_uses_run_out():
    table = turn(fight({"ann": someone({"uses": 1})}), "ann", "attack", dice=[1])
    assert not turn(table, "ann").was_offered("ann", "attack")


def test_a_skill_check_must_exceed_the_skill_and_a_heroic_point_makes_it_succeed():
    table = fight(
        {"ann": someone({"wounds": 1})},
        {"bob": someone(skills={"fortitude": 2})},
        extras={"blue": {"heroic_points": 1}},
    )
    turn(table, "ann", "attack", dice=[6, 1, 3])
    assert turn(table, "ann", "attack", dice=[6, 1, 2], bob=["heroic_point"])["bob"].wounds == 0
    assert turn(table, "ann", "attack", dice=[6, 1, 2])["bob"].wounds == 1
    assert not table.was_offered("bob", "heroic_point")


def test_a_heroic_point_lands_an_attack_only_with_the_switch():
    points = {"red": {"heroic_points": 1}}
    assert not turn(fight(extras=points), "ann", "attack", dice=[1]).was_offered(
        "ann", "heroic_point"
    )
    table = fight(extras=points, rulings={"heroic_attacks": True})
    assert turn(table, "ann", "attack", "heroic_point", dice=[1, 5])["bob"].hp == 15


def maddened():
    cat = someone(remedies=[{"name": "song", "uses": 1, "calms": 2}])
    table = fight({"ann": someone({"afflictions": 1})}, {"bob": someone(sa=1), "cat": cat})
    return turn(table, "ann", "attack bob", dice=[6, 1, 3])


def test_the_insane_flee_cower_or_strike_anyone_in_reach():
    assert turn(maddened(), "bob", dice=[1])["bob"].status == FLED
    assert not turn(maddened(), "bob", dice=[2]).offered
    victims = {
        turn(maddened(), "bob", dice=[3, face, 1]).events("attack")[-1].target for face in (1, 2, 3)
    }
    assert victims == {0, 1, 2}


def test_the_insane_fail_core_checks_until_calmed():
    table = turn(maddened(), "ann", "attack bob", dice=[6, 1])
    assert table["bob"].afflictions == 2
    assert turn(turn(table, "cat", "remedy bob"), "bob").was_offered("bob", "attack")


def test_a_sweep_does_not_reach_round_a_corner():
    blue = {"bob": (someone(), [1, 0]), "cat": (someone(), [2, 2])}
    board = grid("...", "##.", "...")
    table = fight({"ann": (someone({"area": 3}), [0, 0])}, blue, board=board)
    turn(table, "ann", "attack bob", dice=[6, 5])
    assert (table["bob"].hp, table["cat"].hp) == (15, 20)


def test_each_wave_of_reinforcements_is_a_group():
    blue = {name: (someone(), "hall") for name in "xyz"}
    document = scenario("shroud", HALL, red={"a": (someone(), "hall")}, blue=blue)
    document["sides"]["blue"]["units"]["y"]["arrives"] = 2
    document["sides"]["blue"]["units"]["z"]["arrives"] = 3
    assert turn_order(Table(document).round([3, 2, 1, 6]).round().round()) == "ax" + "axy" + "zaxy"


def test_untreated_wounds_lower_the_maximum_that_healing_reaches():
    table = fight({"ann": someone(remedies=[{"name": "mend", "uses": 1, "heals": "1d20"}])})
    ann, yesterday = table["ann"], table["ann"].clone()
    yesterday.wounds = 2
    with table.script([3, 4]):
        table.battle.rules.mechanics.carry(table.battle, ann, yesterday, LONG_REST)
    ann.hp -= 5
    assert turn(table, "ann", "remedy", dice=[20])["ann"].hp == 13


def test_aid_is_worth_a_life_only_at_the_last_chance():
    early = felled().round(cat=["aid bob"]).forecasts["aid bob"]
    last = felled().round().round(cat=["aid bob"]).forecasts["aid bob"]
    assert 0 < early.worth() < 0.1 < last.worth() == 1


def test_distracting_is_worth_nothing_to_attacks_that_come_after_it_has_worn_off():
    def worth(*wishes):
        table = fight({"ann": someone(skills={"deception": 2}), "cat": someone()})
        return table.round([*RED_FIRST, 1], ann=[*wishes, "distract bob"]).forecasts["distract bob"]

    assert worth().dealt > 0 == pytest.approx(worth("go_next cat").dealt)


def test_a_move_may_be_split_round_the_action():
    table = fight({"ann": (someone(), [8, 0])}, {"bob": (someone(), [11, 0])}, board=grid("." * 16))
    turn(table, "ann", "approach bob", "attack bob", "move withdraw", dice=[1])
    assert table.where("ann") == "6,0"
