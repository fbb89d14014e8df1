import pytest
from heroes_table import BLUE_FIRST, BOW, RED_FIRST, TOGETHER, duel, hero, hit, miss, roll
from tabletop import road

from affray.sim.core.endings import NO_SIDE_LEFT
from affray.sim.core.units import DEAD

KILLER = hero({"lethality": 9})


def test_one_who_falls_before_its_resolution_loses_its_actions():
    table = duel(KILLER, KILLER).round(BLUE_FIRST + hit(8), ann=["attack bob"], bob=["attack ann"])
    assert (table["ann"].attacks, table.battle.winner) == (0, 1)


def test_on_a_tie_both_can_die():
    table = duel(KILLER, KILLER).round(
        TOGETHER + hit(8) + hit(8), ann=["attack bob"], bob=["attack ann"]
    )
    assert (table["ann"].status, table["bob"].status, table.battle.end) == (
        DEAD,
        DEAD,
        NO_SIDE_LEFT,
    )


def test_wounds_change_no_roll_until_the_resolution_ends():
    table = duel(hero({"lethality": 4}))
    table.round(RED_FIRST + hit(8) + miss(-1), ann=["attack bob"] * 2)
    assert table["bob"].count("badly_wounded") == 1


def test_the_badly_wounded_keep_what_they_declared_then_have_two_points_and_lose_edge():
    table = duel(hero({"lethality": 4}), basic=["bob"])
    table.round(RED_FIRST + hit(8) + miss(-1) + miss(-2) + miss(-3), ann=["attack bob"])
    table.round(RED_FIRST + roll(3) + roll(18, -1) + miss(-1) + miss(-2), ann=["attack bob"])
    assert table["bob"].attacks == 5


def test_the_mindless_ignore_wound_penalties():
    table = duel(hero({"lethality": 4}), hero(mindless=True)).round(
        RED_FIRST + hit(8), ann=["attack bob"]
    )
    assert (table["bob"].wounds, table["bob"].count("wounded")) == (2, 0)


def test_range_is_judged_when_the_attack_resolves_after_all_opening_movement():
    table = duel(board=road("a", "b"), at=("a", "a")).round(
        TOGETHER, ann=["attack bob"], bob=["walk b"]
    )
    assert (table["ann"].attacks, table.events("lapse")[0].detail) == (0, "out_of_range")
    assert table.round(TOGETHER + miss(), ann=["await bob"], bob=["walk a"])["ann"].attacks == 1


def test_movement_declared_after_an_attack_comes_after_everyone_s_attacks():
    table = duel(board=road("a", "b"), at=("a", "a"))
    table.round(TOGETHER + miss() + miss(), ann=["attack bob", "walk b"], bob=["attack ann"])
    assert (table["bob"].attacks, table.where("ann")) == (1, "b")


def test_taking_cover_resolves_before_attacks():
    table = duel(hero(BOW), hero(BOW), road("a", "b", b={"cover": "soft"}), ("a", "b"))
    table.round(TOGETHER + miss() + miss(), ann=["attack bob"], bob=["attack ann", "take_cover"])
    assert sorted(row.against for row in table.events("attack")) == [18, 19]


def test_units_closing_together_meet_between_their_starts():
    table = duel(board=road(*"abcde"), at=("a", "e"), basic=["ann", "bob"]).round(TOGETHER)
    assert (table.where("ann"), table.where("bob")) == ("c", "c")


def test_a_declaration_does_not_show_in_the_enemy_s_options():
    def offered_to_bob(*wishes):
        table = duel(board=road("a", "b", "c"), at=("a", "c")).round(RED_FIRST, ann=wishes)
        return [options for name, options in table.offered if name == "bob"]

    assert offered_to_bob("run c") == offered_to_bob()


def test_running_from_a_foe_lets_it_exploit_weakness_but_walking_does_not():
    bob = hero({"burst": 2, "rending": 3, "penetration": 1})
    table = duel(hero(toughness=13), bob, road("a", "b", "c"), ("a", "a"))
    assert not table.round(RED_FIRST, ann=["walk b", "walk a"]).was_offered(
        "bob", "exploit_weakness"
    )
    table.round(RED_FIRST + roll(12), ann=["run c", "run a", "run b"], bob=["exploit_weakness"])
    assert (table["ann"].endurance, table.where("ann")) == (1, "b")
    assert table.forecasts["run c"].risk == pytest.approx(table.forecasts["exploit_weakness"].harm)


def test_all_out_defence_adds_one_and_takes_the_round_s_reaction_point():
    table = duel()
    table.round(
        RED_FIRST + roll(10) + roll(10) + hit(3, -1),
        ann=["attack bob"] * 2,
        bob=["all_out_defence"],
    )
    assert [(row.against, row.outcome) for row in table.events("attack")] == [
        (11, "miss"),
        (10, "hit"),
    ]
    assert len(table.events("reaction")) == 1 - table["bob"].reaction_points == 1
    assert table.forecasts["all_out_defence"].chance == pytest.approx(0.5 + 4332 / 46656 / 2)
    assert table.round(RED_FIRST + miss(), ann=["attack bob"]).was_offered("bob", "all_out_defence")


def test_desperate_effort_rerolls_a_failure_and_the_other_may_answer():
    table = duel()
    dice = RED_FIRST + roll(5) + roll(10) + roll(12) + roll(13)
    table.round(dice, ann=["attack bob", "desperate_effort"], bob=["desperate_effort"])
    attack = table.events("attack")[0]
    assert (attack.total, attack.against, attack.outcome) == (12, 13, "miss")
    assert table.forecasts["desperate_effort"].chance == pytest.approx(56 / 216)


def test_desperate_effort_must_accept_the_reroll():
    table = duel().round(RED_FIRST + hit(7) + roll(3), ann=["attack bob", "desperate_effort"])
    assert table.events("roll", "damage_check")[-1].total == 3


def test_no_desperate_effort_with_an_edge_bonus_even_a_cancelled_one():
    table = duel(hero({"proficient": False}))
    table.round(RED_FIRST + roll(13, -1) + roll(10) + roll(3), ann=["attack bob"])
    assert not table.was_offered("ann", "desperate_effort")


def rough_road(ann):
    return duel(ann, None, road("a", "b", "c", b={"terrain": "rough"}), ("a", "c"))


def test_a_run_through_rough_terrain_needs_coordination_but_a_walk_does_not():
    ann = hero(cunning=1, skills={"coordination": "adept"})
    assert rough_road(ann).round(RED_FIRST + roll(10), ann=["run c"]).where("ann") == "c"
    assert rough_road(ann).round(RED_FIRST, ann=["walk b", "walk c"]).where("ann") == "c"


def test_a_failed_run_ends_knocked_down_in_the_terrain_with_the_turn_over():
    table = rough_road(hero()).round(RED_FIRST + roll(11, -1), ann=["run c", "attack bob"])
    assert (table.where("ann"), table["ann"].count("knocked_down"), table.events("lapse")) == (
        "b",
        1,
        [],
    )
    dice = BLUE_FIRST + roll(10) + roll(10, -1) + roll(3, 1) + miss(-1) + miss(-1)
    table.round(dice, bob=["walk b", "attack ann"], ann=["await bob", "stand", "await bob"])
    assert table["ann"].count("knocked_down") == 0


def test_dangerous_terrain_costs_a_point_more_and_hurts_on_entering_and_staying():
    board = road("a", "b", "c", b={"terrain": "dangerous", "difficulty": 12})
    table = duel(hero(endurance=9, skills={"coordination": "proficient"}), None, board, ("a", "c"))
    table.round(RED_FIRST + roll(9), ann=["walk b"])
    assert (table.events("action")[0].amount, table["ann"].damage_taken) == (2, 2)
    assert table.round(RED_FIRST + roll(11)).round(RED_FIRST + roll(12))["ann"].damage_taken == 3
