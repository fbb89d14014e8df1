import json
from math import log10, sqrt

import numpy as np
import pytest
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.results.ratings import POINTS_A_LOGIT, bradley_terry


def test_equals_split_exactly_because_both_seats_have_the_same_dice():
    result = affray.tournament(
        ["rhod-toll-bridge", "terra-ash-waste"], ["basic", "basic()"], 40, seed=1
    )
    for match in result.matches.to_pylist():
        assert (match["rate"], match["won"] + match["lost"] + match["drawn"]) == (0.5, 40)
    assert result.ratings["rating"].to_pylist() == pytest.approx([0, 0], abs=1e-6)


def test_a_match_is_two_runs_with_the_seats_swapped():
    line = "tournament shroud-vigil --agents basic,random -n 60 --seed 3 --json"
    (match,) = json.loads(CliRunner().invoke(app, line.split()).stdout)["matches"]
    wins = [
        affray.run("shroud-vigil", 30, seed=3, agents={ours: "basic", theirs: "random"}).summary[
            "outcomes"
        ][ours]["count"]
        for ours, theirs in (("party", "dead"), ("dead", "party"))
    ]
    assert match["won"] == sum(wins)
    assert match["low"] < match["rate"] < match["high"]


def test_agents_with_settings_are_listed_and_a_match_of_draws_has_no_rate():
    agents = "brute(skill=0.5, focus=2),basic,random"
    line = ["tournament", "terra-arena", "--agents", agents, "-n", "2", "--set", "max_rounds=1"]
    assert "brute(skill=0.5, focus=2)" in CliRunner().invoke(app, line).stdout
    result = affray.tournament("terra-arena", ["basic", "random"], 2, overrides={"max_rounds": 1})
    assert result.matches["rate"].to_pylist() == [None]


def test_two_players_ratings_are_their_log_odds():
    one, other = bradley_terry(np.array([[0, 299.5], [99.5, 0]]))
    assert one["rating"] - other["rating"] == pytest.approx(400 * log10(3))
    error = POINTS_A_LOGIT * sqrt(1 / 300 + 1 / 100) / 2
    assert one["high"] - one["rating"] == pytest.approx(1.96 * error, rel=1e-3)


def test_ratings_recover_the_strengths_behind_the_wins():
    strengths = np.array([1.0, 10.0, 100.0])
    wins = 1e7 * strengths[:, None] / (strengths[:, None] + strengths) * (1 - np.eye(3))
    assert [row["rating"] for row in bradley_terry(wins)] == pytest.approx([-400, 0, 400], abs=0.1)
