import pytest
from typer.testing import CliRunner

import affray
from affray import rules
from affray.cli import app


@pytest.mark.parametrize("system", rules.NAMES)
def test_explaining_changes_nothing_and_the_best_score_is_chosen(system):
    agents = {"red": "tactician", "blue": "basic"}
    run = affray.run(f"{system}-arena", 1, seed=1, agents=agents, overrides={"max_rounds": 2})
    explained = affray.replay(run, explain=True)
    assert explained.events.equals(run.events)
    told = [line for line in explained.text.splitlines() if not line.startswith("    ?")]
    assert told == affray.replay(run).text.splitlines()
    decisions = {}
    for row in explained.decisions.to_pylist():
        decisions.setdefault(row["decision"], []).append(row)
    assert {rows[0]["agent"] for rows in decisions.values()} == {"tactician", "basic"}
    for rows in decisions.values():
        (chosen,) = (row for row in rows if row["chosen"])
        scores = [row["score"] for row in rows if row["score"] is not None]
        assert not scores if chosen["agent"] == "basic" else chosen["score"] > max(scores) - 1e-4


def test_the_command_shows_scores_forecasts_and_what_was_passed_over():
    affray.run("shroud-arena", 1, seed=1, out="out", overrides={"max_rounds": 3})
    text = CliRunner().invoke(app, ["replay", "out", "--explain"]).stdout
    assert all(each in text for each in ("(tactician) chooses", "> +0.", "harm ", "not scored: "))
