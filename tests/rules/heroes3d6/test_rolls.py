import icepool
import pytest
from heroes_table import duel

from affray.rules.heroes3d6.hooks import Roll
from affray.rules.heroes3d6.rolls import chance_to_pass, check, oppose, thresholds, totals


def plain_roll(table, needed=0, bonuses=0, penalties=0):
    roll = Roll("test", table["ann"], table["ann"], 0, 0)
    roll.needed, roll.edge_bonuses, roll.edge_penalties = needed, bonuses, penalties
    return roll


@pytest.mark.parametrize(
    ("bonuses", "penalties", "dice", "total"),
    [
        (1, 0, [3, 4, 2, 3], 10),
        (0, 1, [3, 4, 2, 3], 8),
        (1, 2, [3, 4, 2, 3], 8),
        (2, 0, [1, 6, 1, 5, 4], 15),
        (1, 1, [1, 2, 3], 6),
    ],
)
def test_the_book_s_examples_of_edge(bonuses, penalties, dice, total):
    table = duel()
    with table.script(dice):
        assert check(table.battle, plain_roll(table, 0, bonuses, penalties)) == total


@pytest.mark.parametrize(
    ("dice", "levels"),
    [([5, 5, 4], 1), ([5, 4, 4], 0), ([3, 3, 3], 0), ([3, 3, 2], -1), ([6, 6, 5], 2)],
)
def test_the_book_s_example_of_critical_thresholds_at_difficulty_eleven(dice, levels):
    table = duel()
    with table.script(dice):
        margin = check(table.battle, plain_roll(table, 11))
    assert (thresholds(margin) if margin >= 0 else -thresholds(-margin)) == levels


@pytest.mark.parametrize(
    ("difficulty", "chance"), [(11, 0.5), (13, 0.26), (9, 0.74), (7, 0.91), (18, 0.005)]
)
def test_the_book_s_chances(difficulty, chance):
    assert chance_to_pass(plain_roll(duel(), difficulty)) == pytest.approx(chance, abs=0.004)


def test_the_initiator_wins_a_tie():
    table = duel()
    with table.script([3, 3, 4, 4, 3, 3]):
        assert oppose(table.battle, plain_roll(table), plain_roll(table)) == 0


@pytest.mark.parametrize("edge", [-3, -1, 0, 2])
def test_edge_agrees_with_icepool(edge):
    dice = icepool.d6.pool(3 + abs(edge))
    exact = (dice.highest(3) if edge > 0 else dice.lowest(3)).sum()
    ours = totals(plain_roll(duel(), 0, max(edge, 0), max(-edge, 0)))
    assert ours.chances == pytest.approx(
        [float(exact.probability(total)) for total in range(3, 19)]
    )
