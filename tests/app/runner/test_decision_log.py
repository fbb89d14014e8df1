import json
from pathlib import Path

import duckdb
import numpy as np
import pytest
from duels import DUEL

import affray
from affray import rules


@pytest.mark.parametrize(
    "scenario", [*(f"{name}-arena" for name in rules.NAMES), "rhod-barrow-day"]
)
def test_logging_decisions_changes_no_battle(scenario):
    keywords = {"seed": 1, "jobs": 1, "overrides": {"max_rounds": 2}}
    plain, logged = (
        affray.run(scenario, 1, log=log, **keywords) for log in ("summary", "decisions")
    )
    assert logged.events.equals(plain.events)
    for row in logged.decisions.to_pylist():
        assert 0 <= row["choice"] < len(row["options"]) == len(row["names"]) > 1
    with pytest.raises(affray.InputError, match="--log decisions"):
        _ = plain.decisions


def test_the_logged_rows_are_what_an_environment_shows():
    agents = {"red": "random", "blue": "random"}
    overrides = {"max_rounds": 2}
    run = affray.run(
        "terra-arena", 2, seed=2, jobs=1, log="decisions", agents=agents, overrides=overrides
    )
    environment = affray.env("terra-arena", overrides=overrides)
    for row in run.decisions.to_pylist():
        if row["step"] == 0:
            environment.reset(seed=2, options={"battle": row["battle"]})
        seen = environment.last()[0]
        assert environment.agent_selection == row["side"]
        assert np.array_equal(seen["options"][seen["action_mask"] == 1], row["options"])
        assert np.array_equal(seen["units"], row["units"])
        assert np.array_equal(seen["situation"], row["situation"])
        environment.step(row["choice"])
    assert run.decisions.num_rows > 10


def test_choices_and_outcomes():
    affray.run(DUEL, 30, seed=1, jobs=2, log="decisions", out="out")
    query = """select count(*) filter (names[choice + 1] = 'attack'),
        bool_and((outcome = 1) = (winner = side))
        from 'out/decisions/*.parquet' join 'out/battles/*.parquet' using (battle)"""
    attacks = (
        duckdb.connect().sql("select sum(attacks) from 'out/units/*.parquet'").fetchall()[0][0]
    )
    assert duckdb.connect().sql(query).fetchall() == [(attacks, True)]
    features = json.loads(Path("out/run.json").read_text())["features"]
    assert tuple(features["options"]) == affray.FEATURES.options
    affray.run(DUEL, 1, out="out", overwrite=True)
    assert not Path("out/decisions").exists()
