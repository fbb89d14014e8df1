from concurrent.futures import ThreadPoolExecutor

import pytest
from duels import DUEL, RED_WINS
from engines import slow

import affray
from affray.results.intervals import margin_of

LOPSIDED = {"creatures.ghoul.hp": 10}


def test_a_run_stops_at_the_same_battle_with_any_number_of_jobs():
    def run(**how):
        return affray.run(DUEL, precision=1.2, seed=4, overrides=LOPSIDED, **how)

    alone = run(jobs=1)
    with ThreadPoolExecutor(4) as threads:
        others = [run(jobs=2), run(jobs=4, executor=threads)]
    assert all(other.battles.equals(alone.battles) for other in others)
    assert 1000 < alone.summary["battles"] == alone.battles.num_rows < 6000
    assert margin_of(alone.summary["outcomes"]["red"]) <= 0.012
    with pytest.raises(affray.InputError, match="--battle"):
        affray.replay(alone, alone.summary["battles"])


def test_a_run_says_when_the_most_battles_stopped_it():
    with pytest.warns(affray.ScenarioWarning, match="-n stopped it"):
        assert affray.run(DUEL, 50, precision=1, jobs=1).summary["battles"] == 50


@pytest.mark.parametrize("precision", [0, -1, 51, float("nan"), "1", True])
def test_a_senseless_precision_is_refused(precision):
    with pytest.raises(affray.InputError, match="--precision"):
        affray.run(DUEL, precision=precision)


@slow
@pytest.mark.parametrize("rule", [{"battles": 300}, {"precision": 5}])
def test_intervals_cover_the_reference_odds(rule):
    runs = (
        affray.run(DUEL, seed=seed, jobs=1, out="out", overwrite=True, **rule)
        for seed in range(150)
    )
    wins = [run.summary["outcomes"]["red"] for run in runs]
    assert 135 <= sum(each["low"] <= RED_WINS <= each["high"] for each in wins) < 150
