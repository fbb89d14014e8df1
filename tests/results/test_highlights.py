import json

import duckdb
import pytest
from duels import DUEL
from typer.testing import CliRunner

import affray
from affray.api import run as running
from affray.cli import app
from affray.runner import shards


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(running, "SAMPLED_BATTLES", 1)
    monkeypatch.setattr(shards, "MOST_BATTLES_A_SHARD", 7)
    return affray.run(DUEL, 61, seed=4, jobs=1, out="run")


def change(run, edit):
    path = run.folder / "run.json"
    manifest = json.loads(path.read_text())
    edit(manifest)
    path.write_text(json.dumps(manifest))


def test_each_highlight_is_what_it_says(run):
    rows = duckdb.sql(
        """select b.battle, winner, rounds, health from 'run/battles/*.parquet' b
        join 'run/units/*.parquet' u on b.battle = u.battle and side = winner order by 1"""
    ).fetchall()
    typical, closest, upset, longest = (
        rows[affray.replay(run, name).battle] for name in ("typical", "closest", "upset", "longest")
    )
    favourite = max(("red", "blue"), key=[row[1] for row in rows].count)
    lengths = sorted(row[2] for row in rows if row[1] == favourite)
    assert typical[1:3] == (favourite, lengths[(len(lengths) - 1) // 2])
    assert closest[3] == min(row[3] for row in rows)
    assert upset[1] != favourite
    assert longest[2] == max(row[2] for row in rows)


def test_their_events_outlive_a_change_of_the_rules(run):
    before = affray.replay(run, "longest")
    assert (before.is_repeatable, before.notes, before.battle > 0) == (True, [], True)
    change(run, lambda kept: kept["scenario"]["creatures"]["ghoul"].update(hp=90))
    change(run, lambda kept: kept["rules"].update(version=0))
    after = affray.replay(run, "longest")
    assert (after.is_repeatable, after.events) == (False, before.events)
    assert "rules of Shroud went from version 0" in after.text
    assert "from version 0" in after.html
    with pytest.raises(affray.InputError, match="no longer plays as it was stored"):
        affray.replay(run, "longest", explain=True)


def test_stored_events_replay_even_if_the_scenario_no_longer_loads(run):
    change(run, lambda kept: kept["scenario"].update(system="forgotten"))
    told = affray.replay(run, "typical")
    assert told.is_repeatable is None
    assert "cannot be played again" in told.notes[0]
    assert "Won by" in told.html


def test_without_an_upset_it_says_so():
    run = affray.run(DUEL, 3, seed=1, jobs=1, overrides={"sides.red.units.warrior.count": 5})
    told = affray.replay(run, "upset")
    assert told.battle == affray.replay(run, "closest").battle
    assert "no upset" in told.text
    result = CliRunner().invoke(app, ["replay", str(run.folder), "--battle", "typcal"])
    assert (result.exit_code, "did you mean 'typical'" in result.stderr) == (2, True)
