import pytest
from tabletop import grid, road, set_up
from winterdawn_table import BOW, FIELD, duel, mos, new_round, results, skirmish, turn, warrior

from affray.sim.core.options import Forecast


def order(table):
    return [table.names[row.actor] for row in table.events("turn")]


def opening(ann=None, bob=None, apart=9, **options):
    return set_up(
        "winterdawn",
        {"ann": (ann or warrior(), [2, 2])},
        {"bob": (bob or warrior(), [2 + apart, 2])},
        FIELD,
        **options,
    )


def test_initiative_is_reflex_plus_perception_and_counts_down():
    table = opening().round([8, 1, 8, 4]).round()
    assert (table["ann"].initiative, table["bob"].initiative, order(table)) == (
        2,
        3,
        ["bob", "ann"] * 2,
    )


def test_equal_initiative_goes_by_spirit_and_then_by_chance_each_round():
    assert order(opening(bob=warrior(persona=9)).round([1] * 4)) == ["bob", "ann"]
    table = opening().round([1] * 4)
    for _ in range(29):
        table.round()
    assert 5 < order(table)[::2].count("ann") < 25


def test_example_initiative_three_can_wait_until_minus_three_for_one_round():
    table = opening().round([8, 4, 1, 1], ann=["hold"])
    assert not table.was_offered("bob", "hold")
    assert order(table.round()) == ["ann", "bob", "ann", "ann", "bob"]


def test_example_a_split_turn_shares_the_larger_pool():
    table = opening(warrior(rank=5, skills={"insult_intimidation": 4}), apart=2)
    dice = [8, 8, 1, 1, *mos(1, 4), 4, *mos(1, 2), *mos(1)]
    table.round(dice, ann=["intimidate bob", "commit_dice x4", "hold", "attack bob"])
    assert len(table.events("attack")[0].faces) == 2


def test_example_a_dodge_of_two_dice_leaves_one_for_an_attack_of_opportunity():
    blue = {"bob": (warrior(BOW), [7, 2]), "cat": (warrior(), [5, 2])}
    table = skirmish({"ann": (warrior(skills={"reflex": 1}), [2, 2])}, blue)
    turn(table, "bob", "attack ann", dice=mos(1) + mos(1, 2))
    turn(table, "cat", "approach ann", dice=mos(1, 1 + 1) + mos(1), ann=["attack_of_opportunity"])
    assert results(table) == (1, 1)


def test_example_the_surprised_pay_for_initiative_from_their_pools():
    ann = warrior(skills={"perception": 2, "reflex": 1})
    table = opening(ann, apart=2, extras={"red": {"surprised": True}}, basic=["bob"])
    dice = [*mos(3, 2), *mos(3, 2), 1, 1, *mos(1, 1), *mos(1), *mos(1), *mos(1, 1)]
    table.round(dice, ann=["commit_dice x2", "commit_dice x2", "attack bob"])
    assert [len(row.faces) for row in table.events("attack")] == [1, 3]


def test_reassessing_must_keep_the_new_initiative():
    assert turn(duel(), "ann", "reassess", dice=[4, 1])["ann"].initiative == 1


@pytest.mark.parametrize(
    ("terrain", "metres"), [("open", 9), ("minor", 6), ("medium", 4), ("severe", 3), ("extreme", 2)]
)
def test_the_grades_of_terrain(terrain, metres):
    board = grid("t" * 20, t={"terrain": terrain})
    table = skirmish(
        {"ann": (warrior(), [0, 0])}, {"bob": (warrior(), [19, 0])}, board, basic=["ann"]
    )
    assert turn(table, "ann").where("ann") == f"{metres},0"


def test_example_three_mos_of_running_cover_twenty_two_metres():
    table = skirmish(
        {"ann": (warrior(skills={"running": 2}), [0, 0])},
        {"bob": (warrior(), [29, 0])},
        grid("." * 30),
    )
    assert turn(table, "ann", "run", "move advance", dice=mos(3)).where("ann") == "22,0"


@pytest.mark.parametrize(("terrain", "needed"), [("minor", 1), ("medium", 2), ("severe", 3)])
def test_examples_running_on_difficult_terrain_uses_mos_not_to_fall(terrain, needed):
    def falls(total):
        board = grid("t" * 20, t={"terrain": terrain})
        table = skirmish(
            {"ann": (warrior(skills={"running": 2}), [0, 0])}, {"bob": (warrior(), [19, 0])}, board
        )
        return turn(table, "ann", "run", dice=mos(total) + [8] * (total == 0))["ann"].count("prone")

    assert (falls(needed - 1), falls(needed)) == (1, 0)


def test_example_nobody_runs_on_extreme_terrain():
    table = skirmish(
        {"ann": (warrior(), [0, 0])},
        {"bob": (warrior(), [4, 0])},
        grid("t....", t={"terrain": "extreme"}),
    )
    assert not turn(table, "ann").was_offered("ann", "run")


def test_going_prone_crawling_standing_and_kicking_up():
    def reached(*wishes, dice=(), is_prone=True):
        table = skirmish(
            {"ann": (warrior(skills={"acrobatics": 2}), [0, 0])},
            {"bob": (warrior(), [19, 0])},
            grid("." * 20),
        )
        if is_prone:
            new_round(turn(table, "ann", "go_prone"))
        return turn(table, "ann", *wishes, "move advance", dice=dice).where("ann")

    assert reached("go_prone", is_prone=False) == "3,0"
    assert reached() == "4,0"
    assert reached("stand") == "4,0"
    assert reached("kick_up", dice=mos(3)) == "7,0"


def test_a_charge_adds_unused_running_mos_and_both_count_as_attackers():
    table = duel(warrior(rank=5, skills={"running": 5}), apart=13, basic=["bob"])
    opportunity = mos(1, 4) + mos(2, 6) + [1]
    turn(table, "ann", "charge bob", dice=[*mos(4), *opportunity, *mos(2), *mos(0, 5)])
    assert results(table) == (2 + 3, 0)
    assert not table.was_offered("ann", "disarm")
    assert not turn(duel(apart=8), "ann").was_offered("ann", "charge")


def test_among_areas_a_second_attacker_has_the_flank_and_a_third_the_rear():
    red = {name: (warrior(), "a") for name in ("ann", "cat", "dan")}
    table = skirmish(red, {"bob": (warrior(rank=8), "a")}, road("a"))
    for name, total in (("ann", 4), ("cat", 3), ("dan", 2)):
        turn(table, name, "attack bob", dice=mos(total) + mos(4), bob=["commit_dice x3"])
        assert results(table) == (total, total)


def test_among_areas_even_the_slow_cover_one_a_turn():
    table = skirmish(
        {"ann": (warrior(speed=4), "a")}, {"bob": (warrior(), "c")}, road(*"abc"), basic=["ann"]
    )
    assert turn(table, "ann").where("ann") == "b"


def test_among_areas_the_risk_of_a_move_counts_the_second_guard_s_flank():
    def risk(*guards, attackers=(), spent=0):
        ann = warrior(injuries={"lines": 2, "minor": 30})
        blue = {name: (warrior(), "a") for name in guards}
        table = skirmish({"ann": (ann, "a")}, blue, road("a", "b"))
        table["ann"].attackers, table["ann"].reaction_dice = list(attackers), spent
        forecast = Forecast()
        table.battle.rules.forecast_walk(table.battle, table["ann"], [1], forecast)
        return forecast.risk

    from_the_flank = risk("bob", attackers=[9], spent=3)
    assert from_the_flank > risk("bob", spent=3)
    assert risk("bob", "cat") == pytest.approx(risk("bob") + from_the_flank)


def test_the_surprised_can_take_a_stance_or_charge_with_the_dice_that_are_left():
    ann = warrior(skills={"running": 2})
    table = opening(ann, extras={"red": {"surprised": True}})
    table.round([8, 8, 1, 1, *mos(2, 2)], ann=["defensive_stance"])
    assert table["ann"].count("on_guard") == 2
    assert table.was_offered("ann", "charge")
