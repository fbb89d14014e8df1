"""The dice chapter, with its worked examples."""

import icepool
import pytest
from tabletop import grid
from winterdawn_table import (
    KNIFE,
    duel,
    mos,
    new_round,
    results,
    skirmish,
    strike,
    turn,
    warrior,
)

from affray.rules.winterdawn.dice_allocation import attempt, price_of
from affray.rules.winterdawn.hooks import ACTION
from affray.rules.winterdawn.pools import die_for, mos_of, skill_test
from affray.sim.core.units import FIGHTING, FLEEING


def running(table, dice, *wishes, difficulty=1, bonus=0, malus=0):
    test = skill_test(table.battle, table["ann"], "running", ACTION)
    test.difficulty = difficulty
    test.bonus += bonus
    test.malus += malus
    with table.script(dice, ann=wishes):
        return attempt(table.battle, test)


def test_example_rank_two_in_a_group_of_one_with_an_attribute_of_seven_is_4d6():
    table = duel(warrior(strength=7, skills={"athleticism": 1, "running": 2}))
    test = skill_test(table.battle, table["ann"], "running", ACTION)
    assert (test.dice(), test.sides) == (4, 6)


def test_the_die_is_the_largest_allowed_and_the_better_attribute_serves():
    assert [die_for(score) for score in (4, 5, 9, 11, 19, 20, 30)] == [4, 4, 8, 10, 12, 20, 20]
    table = duel(warrior(agility=6, strength=12))
    assert skill_test(table.battle, table["ann"], "brawling", ACTION).sides == 12


def test_mos_by_face_agree_with_icepool():
    steps = icepool.d20.map(lambda face: sum(face >= step for step in (4, 8, 12, 16, 20)))
    assert mos_of(3, 20).chances == pytest.approx([float(p) for p in (3 @ steps).probabilities()])
    assert (
        running(duel(warrior(strength=20, skills={"running": 3})), [3, 7, 16, 20]) == 0 + 1 + 4 + 5
    )


@pytest.mark.parametrize(
    ("difficulty", "outcome"), [(3, "success"), (5, "success"), (7, "failure")]
)
def test_examples_five_mos_against_a_difficulty(difficulty, outcome):
    table = duel(warrior(skills={"running": 3}))
    assert running(table, mos(5, 4), difficulty=difficulty) == 5
    assert table.events("roll")[-1].outcome == outcome


def test_examples_a_bonus_is_a_die_and_a_malus_is_mos():
    assert running(duel(), [8, 4], bonus=1) == 3
    assert running(duel(warrior(skills={"running": 2})), mos(3), malus=2) == 1


def test_example_a_tie_keeps_things_as_they_were():
    table = strike(duel(), 2, 2)
    assert [table[name].spirit for name in ("ann", "bob")] == [24, 24]


def test_example_half_cover_overflows_into_both_fighters_dice():
    board = grid("..c..", c={"cover": "half", "blocked": True})
    table = skirmish({"ann": (warrior(), [1, 0])}, {"bob": (warrior(rank=0), [3, 0])}, board)
    turn(table, "ann", "attack bob", dice=mos(1) + mos(0, 1) + mos(1, 2) + mos(2, 1))
    assert (results(table), table["ann"].spirit) == ((1, 2), 23)


def test_example_a_stab_in_the_back_of_one_who_does_not_roll_gains_two_dice():
    table = duel(warrior(KNIFE), warrior(KNIFE), apart=1)
    table["bob"].facing = 0
    turn(table, "ann", "attack bob", "decline", dice=mos(1) + mos(3, 2), bob=["commit_dice x0"])
    assert results(table) == (4, 0)


def test_example_an_attribute_of_two_is_two_more_dice_and_two_mos_less():
    assert running(duel(warrior(strength=2)), [4, 4, 1]) == 0


@pytest.mark.parametrize(
    ("dice", "wishes", "spirit"),
    [([4, 8], [], 13), ([8, 1], [], 10), ([8], ["commit_dice x1"], 10)],
)
def test_a_flawless_success_needs_the_whole_pool_and_a_mos_on_every_die(dice, wishes, spirit):
    table = duel(warrior(skills={"running": 1}))
    table["ann"].spirit = 10
    running(table, dice, *wishes)
    assert table["ann"].spirit == spirit


@pytest.mark.parametrize(("ego", "spirit"), [(8, 24), (4, 22), (1, 22)])
def test_example_a_complete_failure_on_one_die_tests_ego_against_the_rank(ego, spirit):
    table = duel(warrior(skills={"athleticism": 2}))
    running(table, [1, ego], "commit_dice x1")
    assert table["ann"].spirit == spirit


def test_example_buying_dice_for_a_pool_of_four():
    assert [price_of(4, bought) for bought in (1, 2, 3, 4)] == [4, 9, 15, 22]
    table = duel(warrior(constitution=40, skills={"running": 3}))
    assert running(table, mos(9, 8), "buy_dice x4") == 9
    assert table["ann"].spirit == 56 - 22
    assert not table.was_offered("ann", "buy_dice x5")


def test_spirit_caps_a_pool():
    table = duel(warrior(skills={"running": 5}))
    table["ann"].spirit = 2
    assert running(table, [8, 1]) == 2


def test_an_exchange_costs_spirit_then_rewards_then_tests_ego():
    table = duel()
    table["ann"].spirit = 10
    turn(table, "ann", "attack bob", "decline", dice=[4, 4, 4, 1, 1, 1, 4])
    assert [(row.detail, row.amount) for row in table.events("resource")] == [
        ("hits", -3),
        ("flawless_success", 3),
        ("complete_failure", -2),
    ]


@pytest.mark.parametrize(("breaks", "status"), [(True, FLEEING), (False, FIGHTING)])
def test_no_spirit_breaks(breaks, status):
    table = duel(rulings={"spirit_breaks": breaks})
    table["bob"].spirit = 3
    assert strike(table, 4, 1, wishes=["decline"])["bob"].status == status


@pytest.mark.parametrize(("switch", "spirit"), [(True, 23), (False, 24)])
def test_an_ally_falling_in_sight_costs_spirit(switch, spirit):
    blue = {"bob": (warrior(), [4, 2]), "cat": (warrior(), [9, 2])}
    table = skirmish({"ann": (warrior(), [2, 2])}, blue, rulings={"ally_falls": switch})
    assert strike(table, 4, 1, mos(6), [1])["cat"].spirit == spirit


def test_a_win_brings_a_surge_of_spirit():
    table = duel(warrior(skills={"resist_fatigue": 1}), basic=["ann"])
    table["ann"].spirit = 10
    with table.script(mos(4) + mos(1) + mos(6) + [1] + mos(3, 2)):
        table.battle.advance()
    assert (table.battle.winner, table["ann"].spirit) == (0, 16)


def test_example_calling_on_prudence_with_two_dice_bought():
    table = duel(warrior(courage="lack"), apart=9)
    turn(table, "ann", "call_on_virtue prudent x2", "run", dice=[10, 9, 1, *mos(2, 5)])
    assert (table["ann"].spirit, table["ann"].count("prudent")) == (21, 4)
    assert not table.was_offered("ann", "call_on_virtue x9")
    table["ann"].position = table["bob"].position - 2
    turn(new_round(table), "ann", "attack bob", dice=mos(4) + mos(1))
    assert results(table) == (0, 1)


@pytest.mark.parametrize(("status", "spirit"), [(FLEEING, 22), (FIGHTING, 2)])
def test_example_the_virtue_s_die_is_regained_or_lost_at_the_end(status, spirit):
    table = turn(
        duel(warrior(courage="lack"), apart=9), "ann", "call_on_virtue prudent x0", dice=[1]
    )
    table["ann"].spirit, table["ann"].status = 12, status
    table.battle.rules.close(table.battle)
    assert table["ann"].spirit == spirit


def test_daring_adds_dice_to_attacks():
    table = turn(
        duel(bob=warrior(size="large")),
        "ann",
        "call_on_virtue daring x0",
        "attack bob",
        dice=[8, *mos(2, 5), *mos(2)],
    )
    assert len(table.events("attack")[0].faces) == 5


@pytest.mark.parametrize(
    ("own", "foes", "fled", "is_daring"),
    [
        (["medium"], ["medium"], 0, False),
        (["medium"], ["medium"] * 2, 0, True),
        (["medium"], ["medium"] * 2, 1, False),
        (["medium"] * 2, ["medium"] * 3, 0, False),
        (["medium"] * 2, ["mini"] * 4, 0, True),
        (["medium", "huge", "medium"], ["large"], 0, True),
        (["medium", "huge"], ["large", "medium"], 1, False),
        (["large"], ["large"], 0, False),
    ],
)
def test_daring_needs_an_overwhelming_force(own, foes, fled, is_daring):
    red = {f"r{at}": (warrior(size=size), [0, at]) for at, size in enumerate(own)}
    blue = {f"b{at}": (warrior(size=size), [9, at]) for at, size in enumerate(foes)}
    table = skirmish(red, blue)
    if fled:
        table.battle.set_status(table["b0"], FLEEING, "no_spirit")
    assert turn(table, "r0").was_offered("r0", "call_on_virtue daring") == is_daring
    assert table.was_offered("r0", "call_on_virtue prudent")


def test_the_switch_turns_virtues_off():
    table = duel(bob=warrior(size="large"), rulings={"virtues": False})
    assert not turn(table, "ann").was_offered("ann", "call_on_virtue")


@pytest.mark.parametrize(("spirit", "stun_limit", "most"), [(15, 9, 2), (14, 9, 1), (24, 5, 1)])
def test_bought_dice_are_capped_by_the_spirit_left_and_by_a_stun(spirit, stun_limit, most):
    table = duel(warrior(skills={"running": 3}))
    table["ann"].spirit, table["ann"].stun_limit = spirit, stun_limit
    running(table, mos(1, 4 + most), f"buy_dice x{most}")
    assert not table.was_offered("ann", f"buy_dice x{most + 1}")
