import numpy as np
import pytest

from affray.results import wording
from affray.results.figures import Figure
from affray.results.intervals import battles_for, margin_of, mean_of, separate_rates, wilson
from affray.runner.options import check_stopping_rule


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


@pytest.mark.parametrize("chance", [0.003, 0.02, 0.1, 0.3, 0.5, 0.9])
@pytest.mark.parametrize("points", [1, 3])
def test_stopping_at_a_precision_keeps_the_coverage(chance, points):
    rule, dice, covered = check_stopping_rule(None, points, 0), np.random.default_rng(1), 0
    for _ in range(1000):
        played = won = 0
        while not played or rule.needed(played, [wilson(won, played)]) > played:
            shard = min(250, rule.most - played)
            played, won = played + shard, won + int(dice.binomial(shard, chance))
        assert margin_of(wilson(won, played)) <= points / 100
        covered += covers(wilson(won, played), chance)
    assert covered >= 925


@pytest.mark.parametrize("margin", [0.002, 0.01, 0.05, 0.2, 0.5])
def test_no_rate_needs_more_battles_than_an_even_one(margin):
    battles = battles_for(margin)
    counts = {round(share * battles) for share in np.linspace(0, 1, 501)}
    assert max(margin_of(wilson(count, battles)) for count in counts) <= margin + 1e-12


@pytest.mark.parametrize(("gain", "loss"), [(0.0, 0.0), (0.01, 0.0), (0.05, 0.05), (0.3, 0.1)])
def test_a_paired_change_is_covered(gain, loss):
    dice, covered = np.random.default_rng(2), 0
    for _ in range(1000):
        steps = dice.choice([1, -1, 0], 200, p=[gain, loss, 1 - gain - loss])
        before, after = (steps < 0).astype(np.int8), (steps > 0).astype(np.int8)
        covered += covers(Figure("draw").change(before, after), gain - loss)
    assert covered >= 935


def test_a_mean_has_student_s_interval():
    found = mean_of(10, sum(range(10)), sum(each**2 for each in range(10)))
    assert found["high"] - 4.5 == pytest.approx(2.262 * 3.0277 / 10**0.5, abs=0.005)


def test_newcombe_s_own_example():
    found = separate_rates(wilson(48, 80), wilson(56, 70))
    assert (found["low"], found["high"]) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_figures_of_different_battles_are_not_paired():
    assert Figure("first_wins").change(np.array([1, -1, 0]), np.array([1, 0, 0])) is None


def test_the_unseen_and_the_certain_are_shown_with_a_bound():
    assert wording.with_interval(wilson(0, 10_000)) == "0% (under 0.039%)"
    assert wording.with_interval(wilson(10_000, 10_000)) == "100% (over 99.961%)"
    assert wording.chance(wilson(0, 100)) == "<3.7%"
    assert Figure("health", "red").estimate(100, 0, 0)["high"] == wilson(0, 100)["high"]
