import numpy as np
import pytest
from duels import DUEL, GHOUL_HP, printed

import affray
from affray.results.figures import Figure, moments
from affray.runner.totals import Variant
from affray.studies.target_search import TargetSearch

WINS = Figure("wins", "red")
MOST = 500


class Coin(Variant):
    """Half of its battles share their luck with the other coins'."""

    def __init__(self, chance, shared, own):
        luck = np.where(own.random(MOST) < 0.5, shared, own.random(MOST))
        self.tosses = (luck < chance).astype(np.int8)
        self.tossed = 0

    battles = property(lambda self: self.tossed)

    def values(self, figure):
        return self.tosses[: self.tossed]

    def estimate(self, figure, z=1.96):
        return figure.estimate(*moments(self.values(figure)), z)


def run_search(chances, target, seed):
    """The search, its answer, and a full sweep's."""
    dice = np.random.default_rng(seed)
    shared = dice.random(MOST)
    coins = [Coin(chance, shared, dice) for chance in chances]
    search = TargetSearch(len(coins), coins.__getitem__, WINS, target, MOST)
    steps = search.plan()
    try:
        while True:
            for coin, tosses in next(steps).items():
                coin.tossed = tosses
    except StopIteration as stop:
        return (
            search,
            stop.value,
            int(np.argmin([abs(coin.tosses.mean() - target) for coin in coins])),
        )


def falling(middle, width, size=20):
    return 1 / (1 + np.exp((np.arange(size) - middle) / width))


@pytest.mark.parametrize("width", [0.3, 1, 2.5])
def test_the_search_agrees_with_a_sweep_for_a_third_of_the_battles(width):
    agreed = alarms = 0
    for seed in range(60):
        search, answer, swept = run_search(falling(2 + seed / 4, width), 0.7, seed)
        assert sum(coin.battles for coin in search.tried.values()) <= 20 * MOST / 3
        assert search.tried[answer].battles == MOST
        assert abs(answer - swept) <= 1
        agreed += answer == swept
        alarms += search.turning_point() is not None
    assert (agreed >= 57, alarms) == (True, 0)


def test_a_flat_response_stays_within_the_budget():
    for seed in range(20):
        search, _, _ = run_search([0.5] * 20, 0.5, seed)
        assert sum(coin.battles for coin in search.tried.values()) <= 20 * MOST / 3


def test_a_long_range_is_halved():
    chances = falling(700, 60, 2000)
    for seed in range(8):
        search, answer, _ = run_search(chances, 0.5, seed)
        assert abs(chances[answer] - 0.5) < 0.08
        assert len(search.tried) <= 30


def test_the_search_finds_a_peak_and_says_that_there_is_one():
    chances = 0.2 + 0.5 * np.exp(-(((np.arange(20) - 8) / 4) ** 2))
    found = [run_search(chances, 0.9, seed) for seed in range(20)]
    assert sum(search.turning_point() is not None for search, _, _ in found) >= 18
    assert sum(abs(answer - 8) <= 2 for _, answer, _ in found) >= 19


def test_on_real_battles():
    found = printed("balance", f"--vary {GHOUL_HP}=6..44:2 --target red=70% -n 200")
    sweep = affray.sweep(DUEL, {GHOUL_HP: "6..44:2"}, 200, seed=1, jobs=1).summary
    best = min(sweep["variants"], key=lambda each: abs(each["outcomes"]["red"]["rate"] - 0.7))
    assert found["value"] == best["set"][GHOUL_HP]
    assert all(found[key] == best["outcomes"]["red"][key] for key in ("rate", "low", "high"))
    assert (
        found["battles"] == affray.Balance(found["folder"]).battles.num_rows <= sweep["battles"] / 3
    )
    assert (found["is_in_reach"], found["is_monotonic"]) == (True, True)


def test_a_target_out_of_reach():
    balance = affray.balance(DUEL, {GHOUL_HP: range(2, 9)}, {"red": 0.1}, 100, seed=1, jobs=1)
    assert (balance.summary["value"], balance.summary["is_in_reach"]) == (8, False)
    assert "out of reach" in str(balance)


def test_a_response_that_turns():
    balance = affray.balance(DUEL, {GHOUL_HP: [60, 24, 2, 70]}, None, 100, seed=1, jobs=1)
    assert (balance.summary["value"], balance.summary["is_monotonic"]) == (24, False)
    assert "not monotonic" in balance.summary["verdict"]


def test_another_figure():
    found = printed("balance", "--vary max_rounds=1..9 --target rounds=2 -n 60")
    assert found["value"] == 2
    assert found["low"] <= found["rate"] == pytest.approx(2, abs=0.1)
