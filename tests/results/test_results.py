import json
import re

import duckdb
import pyarrow as pa
import pytest
from paths import TESTS

import affray
from affray.results.intervals import wilson

DUEL = TESTS / "fights" / "rhod-duel.toml"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return affray.run("rhod-warehouse-raid", 60, seed=3, out=tmp_path_factory.mktemp("run"))


def query(run, sql):
    datasets = {
        name: f"read_parquet('{run.folder}/{name}/*.parquet')"
        for name in ("battles", "units", "events")
    }
    return duckdb.sql(sql.format(**datasets)).fetchall()


def test_wilson_intervals():
    # Newcombe (1998), Statistics in Medicine 17, examples for the score method.
    assert [round(wilson(81, 263)[end], 4) for end in ("low", "high")] == [0.2553, 0.3662]
    assert [round(wilson(0, 20)[end], 4) for end in ("low", "high")] == [0, 0.1611]


def test_the_summary_equals_the_parquet(run):
    wins = dict(query(run, "select coalesce(winner, 'draw'), count(*) from {battles} group by 1"))
    assert wins == {
        side: won["count"] for side, won in run.summary["outcomes"].items() if won["count"]
    }
    rounds = run.summary["rounds"]
    assert query(run, "select avg(rounds), stddev(rounds) from {battles}")[0] == pytest.approx(
        (rounds["mean"], rounds["sd"])
    )
    for unit in run.summary["units"]:
        sql = """
            select count_if(status in ('dead', 'down')), count_if(status like 'fle%'), avg(health)
            from {units} where unit = """
        found = query(run, sql + repr(unit["unit"]))[0]
        assert found == pytest.approx(
            (unit["falls"]["count"], unit["flees"]["count"], unit["health"])
        )


def test_the_units_totals_equal_their_events(run):
    sql = """
        select count(*), count_if(
            attacks = (select count(*) from {events} e
                where kind = 'attack' and e.battle = u.battle and actor = unit)
            and damage_taken = (select coalesce(sum(amount), 0) from {events} e
                where kind = 'damage' and e.battle = u.battle and target = unit))
        from {units} u"""
    assert query(run, sql) == [(600, 600)]


def test_every_cause_is_an_earlier_event_and_damage_has_its_dice(run):
    assert query(run, "select count(*) from {events} where cause >= seq") == [(0,)]
    sql = """
        select distinct cause.kind, len(e.dice) from {events} e join {events} cause
        on (cause.variant, cause.battle, cause.encounter, cause.seq)
            = (e.variant, e.battle, e.encounter, e.cause)
        where e.kind = 'damage'"""
    assert query(run, sql) == [("attack", 1)]


def test_names_are_stored_as_text(run):
    assert (
        run.battles.schema.field("winner").type
        == run.events.schema.field("kind").type
        == pa.string()
    )


def test_the_manifest(run):
    manifest = json.loads((run.folder / "run.json").read_text())
    assert (manifest["format"], manifest["seed"], manifest["complete"]) == (1, 3, True)
    assert manifest["agents"] == {"tactician": {"version": 2}}
    assert affray.run(manifest["scenario"], 3, seed=3).units.equals(run.units[:30])


def test_narration_tells_each_roll_under_its_cause():
    told = affray.replay(affray.run(DUEL, 1, seed=1))
    attack = next(row for row in told.events.to_pylist() if row["outcome"] == "hit")
    lines = told.text.splitlines()
    form = "    {actor} attacks {target} with {name}: {dice} for {total} against {against} ("
    line = next(each for each in lines if each.startswith(form.format(**attack)))
    assert line.endswith("), and hits")
    assert lines[lines.index(line) + 1].startswith(f"      {attack['target']} takes")
    assert lines[-1].startswith("Won by ")


def test_users_names_stay_text():
    name = "[bold]<b>&"
    run = affray.run(
        DUEL, 2, overrides={"sides.red.units": {name: {"creature": "soldier", "at": [0, 0]}}}
    )
    assert name in str(run)
    assert "[bold]&lt;b&gt;&amp;" in run._repr_html_()
    assert "<b>" not in affray.replay(run)._repr_html_()


def test_a_reaction_is_told_under_its_cause_and_a_move_as_one_line():
    lines = affray.replay(affray.run(DUEL.with_name("winterdawn-approach.toml"), 1, seed=1)).text
    lines = lines.splitlines()
    at = next(at for at, line in enumerate(lines) if "makes an attack of opportunity" in line)
    assert re.fullmatch(r" {4}\S+ approaches \S+, from \S+ to \S+", lines[at - 1])
    assert re.match(r" {6}\S+ makes", lines[at])
    assert re.match(r" {8}\S+ attacks .*: \[\d", lines[at + 1])


def test_a_board_is_drawn_with_its_units():
    drawn = str(affray.check("rhod-toll-bridge", show=True))
    assert "  4 . R . . . . . x x x x" in drawn
    assert "party: K knight, R ranger, S surgeon" in drawn
    assert "ditch (cover), leads to road" in str(affray.check("heroes3d6-gatehouse", show=True))
